#include "notation/lower.hpp"

#include <algorithm>
#include <numeric>

#include "notation/fractions.hpp"
#include "notation/pools.hpp"

namespace oddsmith::notation {
namespace {

Value value_of(const Builder& outer, const Expression& expression);

Die quantity_of(const Builder& build, const Expression& expression, std::string_view of_what) {
  return quantity_of(build.at(expression.where), value_of(build, expression), of_what);
}

Value divisor_of(const Builder& build, const Expression& expression) {
  Value divisor = value_of(build, expression);
  require_divisor(build.at(expression.where), divisor);
  return divisor;
}

bool divides(Operator op) { return op == Operator::divide || op == Operator::remainder; }

/// Whether the result is a sum over dice that never meet.
bool die_by_die(const Dice& dice) { return std::ranges::none_of(dice.modifiers, looks_at_several); }

Die roll(const Builder& build, const Dice& dice, const Play& play) {
  const Die count =
      dice.rolled_count ? quantity_of(build, *dice.rolled_count, "dice") : build.graph.constant(dice.count);
  const auto with_sides = [=, &dice](const Sides& sides) {
    if (dice.rolled_count && !play && die_by_die(dice)) {
      return build.graph.repeat(count, lower_dice(build, dice, 1, sides, nullptr), build.where);
    }
    return build.given(count, [=, &dice](Outcome rolled) { return lower_dice(build, dice, rolled, sides, play); });
  };
  if (!dice.rolled_sides) return with_sides(dice.sides);
  return build.given(quantity_of(build, *dice.rolled_sides, "sides"),
                     [=](Outcome sides) { return with_sides(Sides::numbered(sides)); });
}

/// Rolls the members of a pooled group from `next` on, and adds their dice to those gathered.
Die gather(const Builder& build, const Group& group, std::size_t next, const Handful& gathered) {
  if (next == group.members.size()) return lower_members(build, gathered, group.modifiers);
  const Expression& member = group.members[next];
  return roll(build.at(member.where), *member.as<Dice>(), [=, &group](Handful more) {
    more.add(gathered);
    return gather(build, group, next + 1, more);
  });
}

Value value_of(const Builder& build, const Ratio& number) { return constant(build, number); }

Value value_of(const Builder& build, const Dice& dice) { return {roll(build, dice, nullptr)}; }

Value value_of(const Builder& build, const Group& group) {
  constexpr std::size_t most_pooled_terms = 100;
  if (group.pooled && group.members.size() > most_pooled_terms) refuse(build.where, "a pool can join 100 terms");
  if (group.pooled) return {gather(build, group, 0, {})};
  std::vector<Value> subtotals;
  subtotals.reserve(group.members.size());
  for (const Expression& member : group.members) subtotals.push_back(value_of(build, member));
  if (!share_denominator(build, subtotals)) {
    refuse(build.where, "these subtotals have no common denominator under 2^31", "use max() or min(), or round them");
  }
  Handful members;
  for (const Value& subtotal : subtotals) members.add(1, subtotal.die);
  const std::int64_t denominator = subtotals[0].denominator;
  return {lower_members(build, std::move(members), group.modifiers, denominator),
          is_a_tally(group.modifiers) ? 1 : denominator};
}

Value value_of(const Builder& build, const Chain& chain) {
  Value value = value_of(build, chain.operands[0]);
  for (std::size_t i = 0; i < chain.links.size(); ++i) {
    const Chain::Link& link = chain.links[i];
    const Expression& operand = chain.operands[i + 1];
    value = apply(build.at(link.where), link, value,
                  divides(link.op) ? divisor_of(build, operand) : value_of(build, operand));
  }
  return value;
}

Value value_of(const Builder& build, const Call& call) {
  Value value = value_of(build, call.arguments[0]);
  if (call.arguments.size() == 1) return apply(build, call.function, value);
  for (const Expression& argument : std::span(call.arguments).subspan(1)) {
    value = apply(build, operator_of(call.function), value, value_of(build, argument));
  }
  return value;
}

Value value_of(const Builder& outer, const Expression& expression) {
  outer.graph.budget().spend(200);
  return std::visit([&](const auto& form) { return value_of(outer.at(expression.where), form); }, expression.form);
}

/// Renumbers listed fractions so that they ascend.
Lowered in_order(const Builder& build, const Value& value) {
  // A solver that keeps expansions for later has yet to list them, and any question about the die makes it do so. An
  // endless die then lists all but a far tail, whose rolls get the rank after the last.
  if (value.die->deferred)
    std::ignore = build.solver.outcomes(build.graph.lookup(value.die, Staircase::between(0, 0), build.where));
  const std::vector<Ratio>& listed = *value.listed;
  build.graph.budget().spend(200 * listed.size());
  // Their doubles spare most comparisons a look at the fractions, which lie far apart in memory.
  std::vector<std::pair<double, std::size_t>> order;
  order.reserve(listed.size());
  for (const Ratio& each : listed) order.emplace_back(each.value(), order.size());
  std::ranges::sort(order, [&](const auto& a, const auto& b) {
    return std::abs(a.first - b.first) > 1e-12 * std::abs(a.first) ? a.first < b.first
                                                                   : listed[a.second] < listed[b.second];
  });
  std::vector<Ratio> sorted;
  sorted.reserve(listed.size());
  std::vector<Outcome> rank_of(listed.size());
  for (const auto& [value, index] : order) rank_of[index] = std::ssize(sorted), sorted.push_back(listed[index]);
  Staircase ranks;
  for (Outcome index = 0; index < std::ssize(listed); ++index) ranks.set_from(index, rank_of[index]);
  if (value.die->deferred && value.die->endless) ranks.set_from(std::ssize(listed), std::ssize(listed));
  return {build.graph.lookup(value.die, std::move(ranks), build.where), 1, std::move(sorted)};
}

}  // namespace

Lowered lower(const Expression& expression, dice::Graph& graph, dice::Solver& solver) {
  const Builder build{graph, solver, expression.where};
  const Value value = value_of(build, expression);
  return value.listed ? in_order(build, value) : Lowered{value.die, value.denominator};
}

void require_defined(const Expression& expression, dice::Graph& graph, dice::Solver& solver) {
  const Builder build{graph, solver, expression.where};
  const auto require_each = [&](const std::vector<Expression>& parts) {
    for (const Expression& part : parts) require_defined(part, graph, solver);
  };
  match(
      expression.form, [](const Ratio&) {},
      [&](const Dice& dice) {
        if (dice.rolled_count) quantity_of(build, *dice.rolled_count, "dice");
        if (!dice.rolled_sides) return;
        // Small dice are the ones that can lack a face to stop on.
        const Die sides = build.binary(Operator::minimum, quantity_of(build, *dice.rolled_sides, "sides"), 1000);
        for (const Outcome count : solver.outcomes(sides)) {
          if (count < 1000) require_an_end(dice, Sides::numbered(count));
        }
      },
      [&](const Group& group) { require_each(group.members); }, [&](const Call& call) { require_each(call.arguments); },
      [&](const Chain& chain) {
        require_each(chain.operands);
        for (std::size_t i = 0; i < chain.links.size(); ++i) {
          const Expression& operand = chain.operands[i + 1];
          if (divides(chain.links[i].op)) divisor_of(build, operand);
          if (chain.links[i].op == Operator::power) exponent_of(build.at(operand.where), value_of(build, operand));
        }
      });
}

}  // namespace oddsmith::notation
