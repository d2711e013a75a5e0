#include "notation/fractions.hpp"

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>

namespace oddsmith::notation {
namespace {

// A larger denominator would leave too little room for the numerators.
constexpr std::int64_t largest_denominator = std::int64_t{1} << 31;

Staircase negatives() { return Staircase::between(dice::lowest_outcome, -1); }

/// Numbers fractions in the order in which they turn up.
class Listing {
 public:
  explicit Listing(Budget& budget) : memory_(budget) {}

  Outcome index_of(const Ratio& fraction) {
    const auto [entry, added] = indexes_.try_emplace({fraction.numerator, fraction.denominator}, fractions.size());
    if (added) {
      memory_.grow(128);
      fractions.push_back(fraction);
    }
    return entry->second;
  }

  std::vector<Ratio> fractions;

 private:
  boost::unordered_flat_map<std::pair<Outcome, Outcome>, Outcome> indexes_;
  Reservation memory_;
};

/// The way that always works: the operator on each pair of values.
Value pair_by_pair(const Builder& build, const Chain::Link& link, const Value& left, const Value& right) {
  const auto listing = dice::is_comparison(link.op) ? nullptr : std::make_shared<Listing>(build.graph.budget());
  const std::array<dice::Argument, 2> arguments{
      {{left.die, dice::Argument::Reading::total}, {right.die, dice::Argument::Reading::total}}};
  const Die die = build.expand(arguments, [=](std::span<const dice::Drawn> drawn) {
    build.graph.budget().spend(100);
    const Ratio result = apply(link, left.meaning(drawn[0].total), right.meaning(drawn[1].total));
    return dice::Branch{.number = listing ? listing->index_of(result) : result.numerator, .die = {}};
  });
  if (!listing) return {die};
  return {die, 1, {listing, &listing->fractions}};
}

template <class ToWhole>
Die value_by_value(const Builder& build, const Value& value, ToWhole to_whole) {
  const dice::Argument argument{value.die, dice::Argument::Reading::total};
  return build.expand({&argument, 1}, [=](std::span<const dice::Drawn> drawn) {
    return dice::Branch{.number = to_whole(value.meaning(drawn[0].total)), .die = {}};
  });
}

/// 0 if the product is too large.
std::int64_t denominator_product(std::int64_t a, std::int64_t b) {
  return __int128_t{a} * b <= largest_denominator ? a * b : 0;
}

std::int64_t common_denominator(std::int64_t a, std::int64_t b) { return denominator_product(a / std::gcd(a, b), b); }

/// 1 / `divisor`, if one denominator serves.
std::optional<Value> reciprocal(const Builder& build, const Value& divisor) {
  constexpr Outcome widest_range = 10'000;
  const dice::Bounds bounds = divisor.die->bounds;
  if (divisor.die->constant()) {
    return constant(build, apply(Operator::divide, Ratio{1}, divisor.meaning(bounds.low), build.where));
  }
  if (bounds.low < -widest_range || bounds.high > widest_range) return std::nullopt;
  const std::vector<Outcome> outcomes = build.solver.outcomes(divisor.die);
  std::int64_t denominator = 1;
  for (const Outcome outcome : outcomes) {
    denominator = common_denominator(denominator, std::abs(outcome));
    if (denominator == 0) return std::nullopt;
  }
  Staircase numerators;
  for (const Outcome outcome : outcomes) numerators.set_from(outcome, denominator / outcome * divisor.denominator);
  return Value{build.graph.lookup(divisor.die, std::move(numerators), build.where), denominator};
}

std::optional<Value> product(const Builder& build, const Value& left, const Value& right) {
  const std::int64_t denominator = denominator_product(left.denominator, right.denominator);
  if (denominator == 0) return std::nullopt;
  return Value{build.binary(Operator::multiply, left.die, right.die), denominator};
}

std::optional<Value> power(const Builder& build, const Value& base, const Die& exponent) {
  if (build.can_show(exponent, negatives()) || !(base.whole() || exponent->constant())) return std::nullopt;
  Outcome denominator = 1;
  if (!base.whole() && !dice::try_power(base.denominator, exponent->bounds.low, denominator)) return std::nullopt;
  if (denominator > largest_denominator) return std::nullopt;
  return Value{build.binary(Operator::power, base.die, exponent), denominator};
}

std::optional<Value> over_one_denominator(const Builder& build, Operator op, const Value& left, const Value& right) {
  if (op == Operator::multiply) return product(build, left, right);
  if (op == Operator::power) return power(build, left, right.die);
  if (op == Operator::divide) {
    const auto inverse = reciprocal(build, right);
    return inverse ? product(build, left, *inverse) : std::nullopt;
  }
  std::array sides{left, right};
  if (!share_denominator(build, sides)) return std::nullopt;
  return Value{build.binary(op, sides[0].die, sides[1].die), dice::is_comparison(op) ? 1 : sides[0].denominator};
}

/// `die / denominator`, rounded down. The nodes' division truncates, which is right only above 0.
Die rounded_down(const Builder& build, const Die& die, Outcome denominator) {
  const bool liftable = die->bounds.low > -largest_denominator;
  if (liftable || !build.can_show(die, negatives())) {
    const Outcome lift = liftable && die->bounds.low < 0 ? 1 - die->bounds.low / denominator : 0;
    const Die lifted =
        build.binary(Operator::add, die, dice::apply(Operator::multiply, lift, denominator, build.where));
    return build.binary(Operator::subtract, build.binary(Operator::divide, lifted, denominator), lift);
  }
  return build.given(build.graph.lookup(die, negatives(), build.where), [=](Outcome negative) {
    const Die side = build.graph.filter(die, negative != 0 ? negatives() : complement(negatives()), build.where);
    return build.binary(Operator::divide, build.binary(Operator::subtract, side, negative * (denominator - 1)),
                        denominator);
  });
}

/// The remainder that has the sign of the divisor.
Value floored_remainder(const Builder& build, const Chain::Link& link, const Value& left, const Value& right) {
  std::array sides{left, right};
  if (!share_denominator(build, sides)) return pair_by_pair(build, link, left, right);
  const Die remainder = build.given(sides[1].die, [build, dividend = sides[0].die](Outcome divisor) {
    const Die lifted = build.binary(Operator::add, build.binary(Operator::remainder, dividend, divisor), divisor);
    return build.binary(Operator::remainder, lifted, divisor);
  });
  return {remainder, sides[0].denominator};
}

}  // namespace

Value constant(const Builder& build, const Ratio& number) {
  return {build.graph.constant(number.numerator), number.denominator};
}

Value apply(const Builder& build, Operator op, const Value& left, const Value& right) {
  if (left.die->constant() && right.die->constant()) {
    const Ratio a = left.meaning(left.die->bounds.low);
    return constant(build, apply(op, a, right.meaning(right.die->bounds.low), build.where));
  }
  const Value operand = op == Operator::power ? Value{exponent_of(build, right)} : right;
  if (!left.listed && !operand.listed) {
    if (const auto result = over_one_denominator(build, op, left, operand)) return *result;
  }
  return pair_by_pair(build, {op, build.where}, left, operand);
}

Value apply(const Builder& build, const Chain::Link& link, const Value& left, const Value& right) {
  if (link.floored && link.op == Operator::remainder) {
    const auto can_be_negative = [&](const Value& value) {
      return value.listed || build.can_show(value.die, negatives());
    };
    if (can_be_negative(left) || can_be_negative(right)) return floored_remainder(build, link, left, right);
  }
  const Value result = apply(build, link.op, left, right);
  return link.floored && link.op == Operator::divide ? apply(build, Function::floor, result) : result;
}

Value apply(const Builder& build, Function function, const Value& value) {
  const Value zero = constant(build, {});
  if (function == Function::negate) return apply(build, Operator::subtract, zero, value);
  if (function == Function::abs) {
    if (value.listed) return pair_by_pair(build, {Operator::distance, build.where}, value, zero);
    return {build.binary(Operator::distance, value.die, 0), value.denominator};
  }
  if (function == Function::sign && !value.listed) {
    return {build.binary(Operator::minimum, build.binary(Operator::maximum, value.die, -1), 1)};
  }
  if (value.whole()) return value;
  if (value.listed) {
    return {
        value_by_value(build, value, [function](const Ratio& each) { return apply(function, each, {}).numerator; })};
  }
  if (function == Function::truncate) return {build.binary(Operator::divide, value.die, value.denominator)};
  const Outcome offset = function == Function::floor  ? 0
                         : function == Function::ceil ? value.denominator - 1
                                                      : value.denominator / 2;
  return {rounded_down(build, build.binary(Operator::add, value.die, offset), value.denominator)};
}

bool share_denominator(const Builder& build, std::span<Value> values) {
  std::int64_t denominator = 1;
  for (const Value& value : values) {
    denominator = value.listed ? 0 : common_denominator(denominator, value.denominator);
    if (denominator == 0) return false;
  }
  for (Value& value : values) {
    value = {build.binary(Operator::multiply, value.die, denominator / value.denominator), denominator};
  }
  return true;
}

void require_divisor(const Builder& build, const Value& divisor) {
  const Die numerators =
      divisor.listed ? value_by_value(build, divisor, [](const Ratio& each) { return each.numerator; }) : divisor.die;
  if (!build.can_show(numerators, Staircase::between(0, 0))) return;
  if (numerators->constant()) fail(build.where, "this divisor is 0");
  fail(build.where, "this divisor can be 0", "keep it away from 0, as with max(1, ...)");
}

Die exponent_of(const Builder& build, const Value& value) {
  if (value.whole()) return value.die;
  return value_by_value(build, value, [where = build.where](const Ratio& exponent) {
    apply(Operator::power, Ratio{1}, exponent, where);
    return exponent.numerator;
  });
}

Die quantity_of(const Builder& build, const Value& value, std::string_view of_what) {
  if (value.whole() && !build.can_show(value.die, negatives())) return value.die;
  return value_by_value(build, value,
                        [of_what, where = build.where](const Ratio& each) { return quantity(each, of_what, where); });
}

}  // namespace oddsmith::notation
