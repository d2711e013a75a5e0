#include "notation/rules.hpp"

#include <algorithm>
#include <numeric>
#include <set>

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

bool can_be_unique(const Dice& dice, const Unique& unique, const Sides& sides) {
  if (unique.once || (!unique.tests.empty() && can_show(sides, complement(passing(unique.tests, sides))))) return true;
  if (sides.listed.empty()) return dice.count <= Wide{sides.high} - sides.low + 1;
  return dice.count <= std::ssize(std::set(sides.listed.begin(), sides.listed.end()));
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
  for (const Outcome edge : edges) {
    // The lowest outcome has no negative, so the next one stands for it.
    table.set_from(edge, value_at(Ratio{std::max(edge, dice::lowest_outcome + 1), denominator}));
  }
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

Ratio apply(const Chain::Link& link, const Ratio& a, const Ratio& b) {
  const Ratio result = apply(link.op, a, b, link.where);
  if (!link.floored) return result;
  if (link.op == Operator::divide) return apply(Function::floor, result, link.where);
  const bool signs_differ = result.numerator != 0 && (result.numerator < 0) != (b.numerator < 0);
  return signs_differ ? apply(Operator::add, result, b, link.where) : result;
}

Ratio apply(Function function, const Ratio& value, Span where) {
  const Wide numerator = value.numerator;
  const Wide denominator = value.denominator;
  switch (function) {
    case Function::floor: return rounded_down(numerator, denominator);
    case Function::ceil: return rounded_down(numerator + denominator - 1, denominator);
    case Function::round: return rounded_down(2 * numerator + denominator, 2 * denominator);
    case Function::truncate: return {value.numerator / value.denominator};
    case Function::sign: return {std::clamp<Outcome>(value.numerator, -1, 1)};
    default: return function == Function::abs && numerator >= 0 ? value : apply(Operator::subtract, {}, value, where);
  }
}

std::int64_t quantity(const Ratio& value, std::string_view of_what, Span where) {
  if (value.whole() && value.numerator >= 0) return value.numerator;
  fail(where, fmt::format("the number of {} can be {}", of_what, value.to_string()),
       value.whole() ? "keep it at 0 or more with max(0, ...)" : "make it whole with floor(), ceil() or round()");
}

Outcome bound_of(const Test& test, const Sides& sides) {
  if (test.against == Test::Against::top_face) return sides.high;
  return test.against == Test::Against::bottom_face ? sides.low : test.bound;
}

bool goes_by_rank(const Tests& tests) { return std::ranges::any_of(tests, &Test::by_rank); }

bool passes(const Tests& tests, const Ratio& face, const Sides& sides, Rank rank) {
  return std::ranges::any_of(tests, [&](const Test& test) {
    switch (test.against) {
      case Test::Against::parity: return (face.numerator & 1) == test.bound;
      case Test::Against::highest: return rank.above < test.bound;
      case Test::Against::lowest: return rank.below < test.bound;
      default: break;
    }
    const Outcome bound = bound_of(test, sides);
    return (face.whole() ? dice::apply(test.op, face.numerator, bound, {})
                         : apply(test.op, face, {bound}, {}).numerator) != 0;
  });
}

bool is_a_match(const Matches& matches, Outcome face, std::int64_t size, const Sides& sides) {
  return size >= matches.size && (matches.tests.empty() || passes(matches.tests, {face}, sides));
}

bool adds_dice(const Modifier& modifier) {
  const auto* explosion = modifier.as<Explosion>();
  return explosion != nullptr && !explosion->compound;
}

bool looks_at_several(const Modifier& modifier) {
  return match<bool>(
      modifier.rule, [](const Reroll& reroll) { return reroll.cap || goes_by_rank(reroll.tests); },
      [](const Explosion& explosion) { return explosion.cap || goes_by_rank(explosion.tests); },
      [](const Filter& filter) { return goes_by_rank(filter.tests); },
      [](AnyOf<Unique, Selection, Matches>) { return true; }, [](AnyOf<Clamp, Count>) { return false; });
}

bool values(const Modifier& modifier) {
  return match<bool>(
      modifier.rule, [](const Clamp& clamp) { return clamp.keeps_face; }, [](const Count&) { return true; },
      [](AnyOf<Reroll, Explosion, Unique, Selection, Filter, Matches>) { return false; });
}

Ratio worth(std::span<const Modifier> modifiers, const Ratio& face, Ratio value, const Sides& sides) {
  bool missed = false;
  bool failed = false;
  for (const Modifier& modifier : modifiers) {
    if (!values(modifier)) continue;
    if (const auto* clamp = modifier.as<Clamp>()) {
      if (apply(clamp->op, face, {clamp->bound}, {}) != face) value = {clamp->bound};
      continue;
    }
    const Count& count = *modifier.as<Count>();
    const bool passed = count.tests.empty() ? missed : passes(count.tests, face, sides);
    if (count.kind == Count::Kind::take_one) {
      value.numerator -= passed ? 1 : 0;
    } else if (count.kind == Count::Kind::successes) {
      value = {passed ? 1 : 0};
      missed = !passed;
      failed &= !passed || count.tests[0].against == Test::Against::parity;  // As Foundry has it.
    } else {
      missed &= !passed;
      failed = passed || (failed && count.kind != Count::Kind::failures);
      if (count.kind == Count::Kind::failures) value = {passed ? 1 : 0};
      if (failed && count.kind == Count::Kind::minus_one) value = {-1};
      if (failed && count.kind == Count::Kind::negated) value = apply(Function::negate, face, modifier.where);
    }
  }
  return value;
}

bool is_a_tally(std::span<const Modifier> modifiers) {
  bool tally = false;
  for (const Modifier& modifier : modifiers) {
    if (!values(modifier)) continue;
    const auto* count = modifier.as<Count>();
    tally = count != nullptr && count->kind != Count::Kind::negated && (tally || count->kind <= Count::Kind::failures);
  }
  return tally;
}

Staircase passing(const Tests& tests, const Sides& sides, std::int64_t denominator) {
  return tabulate(tests, sides, denominator, [&](const Ratio& face) { return passes(tests, face, sides) ? 1 : 0; });
}

std::optional<Staircase> scoring(std::span<const Modifier> modifiers, const Sides& sides, std::int64_t denominator) {
  Tests all;
  for (const Modifier& modifier : modifiers) {
    if (const auto* count = modifier.as<Count>()) all.insert(all.end(), count->tests.begin(), count->tests.end());
  }
  if (!is_a_tally(modifiers) || std::ranges::find(all, Test::Against::parity, &Test::against) != all.end()) return {};
  return tabulate(all, sides, denominator,
                  [&](const Ratio& face) { return worth(modifiers, face, face, sides).numerator; });
}

bool can_show(const Sides& sides, const Staircase& set) {
  if (sides.listed.empty()) return set.image({sides.low, sides.high}).high != 0;
  return std::ranges::any_of(sides.listed, [&](Outcome face) { return set(face) != 0; });
}

void require_an_end(const Dice& dice, const Sides& sides) {
  Staircase standing(1);
  for (const Modifier& modifier : dice.modifiers) {
    const auto never_ends = [&](const char* why, const char* mend) {
      fail(modifier.where, fmt::format("this roll can never end: {}", why), mend);
    };
    match(
        modifier.rule,
        [&](const Reroll& reroll) {
          if (reroll.once || reroll.cap) return;
          const Staircase stops = complement(passing(reroll.tests, sides));
          if (!can_show(sides, stops)) never_ends("every face is rerolled", "to reroll only once, write ro");
          if (dice.rerolls_extras) standing = stops;
        },
        [&](const Explosion& explosion) {
          if (explosion.once || explosion.cap || goes_by_rank(explosion.tests)) return;
          if (can_show(sides, standing.combined(Operator::greater, passing(explosion.tests, sides)))) return;
          never_ends("every face that can come up explodes", "explode on fewer faces, or only once");
        },
        [&](const Unique& unique) {
          if (!can_be_unique(dice, unique, sides))
            never_ends("there are more dice than faces", "to reroll only once, write uo");
        },
        [](AnyOf<Clamp, Selection, Filter, Count, Matches>) {});
  }
}

void require_few_modifiers(std::size_t count, Span where) {
  constexpr std::size_t most = 100;
  if (count > most) refuse(where, fmt::format("more than {} modifiers", most));
}

dice::Selections selections_among(std::span<const Modifier> modifiers) {
  dice::Selections selections;
  for (const Modifier& modifier : modifiers) {
    if (const auto* selection = modifier.as<Selection>()) selections.push_back(*selection);
  }
  return selections;
}

}  // namespace oddsmith::notation
