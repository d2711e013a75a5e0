#include "notation/rules.hpp"

#include <algorithm>
#include <numeric>

#include "base/format.hpp"

namespace oddsmith::notation {
namespace {

using Wide = __int128_t;

bool fits(Wide number) { return number > dice::lowest_outcome && number <= dice::highest_outcome; }

Wide common_factor(Wide a, Wide b) {
  while (!fits(a) || !fits(b)) {
    if (b == 0) return a < 0 ? -a : a;
    a %= b;
    std::swap(a, b);
  }
  return std::gcd(static_cast<std::int64_t>(a), static_cast<std::int64_t>(b));
}

Ratio rounded_down(Wide numerator, Wide denominator) {
  return {static_cast<Outcome>(numerator / denominator - (numerator % denominator < 0 ? 1 : 0))};
}

Ratio power(const Ratio& base, const Ratio& exponent, Span where) {
  if (!exponent.whole())
    fail(where, fmt::format("an exponent must be whole, and this can be {}", exponent.to_string()));
  const Outcome times = dice::apply(Operator::distance, exponent.numerator, 0, where);
  const Ratio raised{dice::apply(Operator::power, base.numerator, times, where),
                     dice::apply(Operator::power, base.denominator, times, where)};
  if (exponent.numerator >= 0) return raised;
  if (base.numerator == 0) dice::fail_to_apply(Operator::power, 0, exponent.numerator, where);
  return make_ratio(raised.denominator, raised.numerator, where);
}

Outcome bound_of(const Test& test, const Sides& sides) {
  if (test.against == Test::Against::bound) return test.bound;
  return test.against == Test::Against::top_face ? sides.high : sides.low;
}

/// `value_at` as a staircase, given that it changes only at the bounds of these tests.
template <class ValueAt>
Staircase tabulate(const Tests& tests, const Sides& sides, std::int64_t denominator, ValueAt value_at) {
  std::vector<Outcome> edges{dice::lowest_outcome};
  for (const Test& test : tests) {
    const Wide bound = Wide{bound_of(test, sides)} * denominator;
    for (const Wide edge : {bound, bound + 1}) {
      if (fits(edge)) edges.push_back(static_cast<Outcome>(edge));
    }
  }
  std::ranges::sort(edges);
  Staircase table;
  for (const Outcome edge : edges) table.set_from(edge, value_at(Ratio{edge, denominator}));
  return table;
}

}  // namespace

Ratio make_ratio(Wide numerator, Wide denominator, Span where) {
  const Wide factor = common_factor(numerator, denominator) * (denominator < 0 ? -1 : 1);
  numerator /= factor;
  denominator /= factor;
  if (!fits(numerator) || !fits(denominator)) {
    fail(where, "overflow: this fraction does not fit in 64 bits", "round its parts with floor(), ceil() or round()");
  }
  return {static_cast<Outcome>(numerator), static_cast<Outcome>(denominator)};
}

Ratio apply(Operator op, const Ratio& a, const Ratio& b, Span where) {
  if ((op == Operator::divide || op == Operator::remainder) && b.numerator == 0) fail(where, "this divisor can be 0");
  if (op == Operator::power) return power(a, b, where);
  if (a.whole() && b.whole() && op != Operator::divide) return {dice::apply(op, a.numerator, b.numerator, where)};
  const Wide left = Wide{a.numerator} * b.denominator;
  const Wide right = Wide{b.numerator} * a.denominator;
  const Wide common = Wide{a.denominator} * b.denominator;
  switch (op) {
    case Operator::add: return make_ratio(left + right, common, where);
    case Operator::subtract: return make_ratio(left - right, common, where);
    case Operator::multiply: return make_ratio(Wide{a.numerator} * b.numerator, common, where);
    case Operator::divide: return make_ratio(left, right, where);
    case Operator::remainder: return make_ratio(left % right, common, where);
    case Operator::distance: return make_ratio(left < right ? right - left : left - right, common, where);
    case Operator::minimum: return std::min(a, b);
    case Operator::maximum: return std::max(a, b);
    default: return {dice::apply(op, left > right ? 1 : 0, left < right ? 1 : 0, where)};
  }
}

Ratio apply(Function function, const Ratio& value, Span where) {
  const Wide numerator = value.numerator;
  const Wide denominator = value.denominator;
  switch (function) {
    case Function::floor: return rounded_down(numerator, denominator);
    case Function::ceil: return rounded_down(numerator + denominator - 1, denominator);
    case Function::round: return rounded_down(2 * numerator + denominator, 2 * denominator);
    default: return function == Function::abs && numerator >= 0 ? value : apply(Operator::subtract, {}, value, where);
  }
}

std::int64_t quantity(const Ratio& value, std::string_view of_what, Span where) {
  if (value.whole() && value.numerator >= 0) return value.numerator;
  fail(where, fmt::format("the number of {} can be {}", of_what, value.to_string()),
       value.whole() ? "keep it at 0 or more with max(0, ...)" : "make it whole with floor(), ceil() or round()");
}

bool passes(const Tests& tests, const Ratio& value, const Sides& sides) {
  return std::ranges::any_of(
      tests, [&](const Test& test) { return apply(test.op, value, Ratio{bound_of(test, sides)}, {}).numerator != 0; });
}

int score(const Count& count, const Ratio& value, const Sides& sides) {
  const bool failed = passes(count.failures, value, sides);
  const bool succeeded = passes(count.successes, value, sides) && !(failed && count.failure_wins);
  return (succeeded ? 1 : 0) - (failed ? 1 : 0);
}

Staircase passing(const Tests& tests, const Sides& sides) {
  return tabulate(tests, sides, 1, [&](const Ratio& value) { return passes(tests, value, sides) ? 1 : 0; });
}

Staircase scoring(const Count& count, const Sides& sides, std::int64_t denominator) {
  Tests all = count.successes;
  all.insert(all.end(), count.failures.begin(), count.failures.end());
  return tabulate(all, sides, denominator, [&](const Ratio& value) { return score(count, value, sides); });
}

Staircase complement(const Staircase& set) { return set.combined(Operator::equal, Staircase(0)); }

bool can_show(const Sides& sides, const Staircase& set) {
  if (sides.listed.empty()) return set.image({sides.low, sides.high}).high != 0;
  return std::ranges::any_of(sides.listed, [&](Outcome face) { return set(face) != 0; });
}

void require_an_end(const Dice& dice, const Sides& sides) {
  Staircase standing(1);
  for (const Modifier& modifier : dice.modifiers) {
    if (const auto* reroll = modifier.as<Reroll>(); reroll != nullptr && !reroll->once) {
      const Staircase stops = complement(passing(reroll->tests, sides));
      if (!can_show(sides, stops)) {
        fail(modifier.where, "this roll can never end: every face is rerolled", "to reroll only once, write ro for r");
      }
      if (dice.rerolls_extras) standing = stops;
    } else if (const auto* explosion = modifier.as<Explosion>(); explosion != nullptr && !explosion->once) {
      if (!can_show(sides, standing.combined(Operator::greater, passing(explosion->tests, sides)))) {
        fail(modifier.where, "this roll can never end: every face that can come up explodes",
             "to explode only once, write xo");
      }
    }
  }
}

Places kept_places(std::span<const Modifier> modifiers, std::int64_t size) {
  Places places{0, size};
  for (const Modifier& modifier : modifiers) {
    const auto* selection = modifier.as<Selection>();
    if (selection == nullptr) continue;
    const std::int64_t chosen = std::min(selection->count, places.count);
    const std::int64_t left = selection->keep ? chosen : places.count - chosen;
    if (selection->keep != selection->highest) places.first += places.count - left;
    places.count = left;
  }
  return places;
}

}  // namespace oddsmith::notation
