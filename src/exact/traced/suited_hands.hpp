#pragma once

// Where swapping suits changes no result, one hand stands for all those that swaps make of it. The 133,784,560 hands
// of seven cards then make 6,009,159.

#include "exact/rolls/rolls.hpp"

namespace oddsmith::exact {

/// For each suit, the places of its faces, counted from the highest face of the deck.
using Suits = std::vector<std::vector<std::uint32_t>>;

/// How many hands stand for the others. It is infinite where they cannot be listed.
template <class W>
double count_suited_hands(const Dice<W>& hand, const Suits& suits);

/// Each is sorted highest first, but they come in no order.
template <class W>
std::unique_ptr<Rolls<W>> make_suited_hands(const Dice<W>& hand, const Suits& suits, Budget& budget);

}  // namespace oddsmith::exact
