#pragma once

#include "notation/hand.hpp"

namespace oddsmith::notation {

/// Rolls `count` dice with these sides, applies the modifiers of `dice`, and plays on with what is left. With no `play`
/// it gives their total.
Die lower_dice(const Builder& build, const Dice& dice, std::int64_t count, const Sides& sides, const Play& play);

/// The total of a hand after selections and perhaps a count. Its dice stand for themselves divided by `denominator`.
Die select_and_count(const Builder& build, Hand hand, std::span<const Modifier> modifiers, const Sides& sides,
                     std::int64_t denominator = 1);

}  // namespace oddsmith::notation
