#pragma once

// What the operators and modifiers mean, for the lowering and the roller alike.

#include "dice/staircase.hpp"
#include "notation/syntax.hpp"

namespace oddsmith::notation {

using dice::Staircase;

/// In lowest terms. Fails if that does not fit in 64 bits.
Ratio make_ratio(__int128_t numerator, __int128_t denominator, Span where);

/// Exact arithmetic. Comparisons give 1 or 0.
Ratio apply(Operator op, const Ratio& a, const Ratio& b, Span where);

/// For a function of one argument.
Ratio apply(Function function, const Ratio& value, Span where);

/// The operator that `min` or `max` folds its arguments with.
inline Operator operator_of(Function function) {
  return function == Function::min ? Operator::minimum : Operator::maximum;
}

/// A number of dice or of sides. Fails unless it is whole and not negative.
std::int64_t quantity(const Ratio& value, std::string_view of_what, Span where);

bool passes(const Tests& tests, const Ratio& value, const Sides& sides);
int score(const Count& count, const Ratio& value, const Sides& sides);

/// `passes` and `score` for every outcome at once. An outcome stands for itself divided by `denominator`.
Staircase passing(const Tests& tests, const Sides& sides);
Staircase scoring(const Count& count, const Sides& sides, std::int64_t denominator = 1);

Staircase complement(const Staircase& set);
bool can_show(const Sides& sides, const Staircase& set);

/// Fails if a reroll or an explosion of these dice would go on for ever.
void require_an_end(const Dice& dice, const Sides& sides);

/// Neighbouring places among sorted dice. 0 is the highest.
struct Places {
  std::int64_t first;
  std::int64_t count;
  bool operator==(const Places&) const = default;
};

/// The places that the selections among `modifiers` leave of `size` dice.
Places kept_places(std::span<const Modifier> modifiers, std::int64_t size);

}  // namespace oddsmith::notation
