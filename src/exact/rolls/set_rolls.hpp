#pragma once

// Where all faces are alike and only the sizes of the sets of equal dice matter, one roll stands for all that have the
// same sizes. Seven cards of thirteen ranks then make 11 hands, not 49,205.

#include "exact/rolls/rolls.hpp"

namespace oddsmith::exact {

/// Whether the pool is a modest number of one fair die, or a hand from a deck with as many of each card.
template <class W>
bool has_like_faces(std::span<const Dice<W>> pool);

/// One roll for each partition of the dice into sets, with the weight of all those rolls.
template <class W>
std::unique_ptr<Rolls<W>> make_set_rolls(const Dice<W>& dice, bool highest_first, Budget& budget);

template <class W>
double count_set_rolls(const Dice<W>& dice);

}  // namespace oddsmith::exact
