#include "notation/facts.hpp"

#include <algorithm>
#include <limits>

#include "notation/rules.hpp"

namespace oddsmith::notation {
namespace {

using Parts = std::span<const Expression>;
using Modifiers = std::span<const Modifier>;

Parts parts_of(const Expression& expression) {
  return match<Parts>(
      expression.form, [](const Chain& chain) { return Parts(chain.operands); },
      [](const Call& call) { return Parts(call.arguments); }, [](const Group& group) { return Parts(group.members); },
      [](AnyOf<Ratio, Dice>) { return Parts(); });
}

Modifiers modifiers_of(const Expression& expression) {
  return match<Modifiers>(
      expression.form, [](const Dice& dice) { return Modifiers(dice.modifiers); },
      [](const Group& group) { return Modifiers(group.modifiers); },
      [](AnyOf<Ratio, Chain, Call>) { return Modifiers(); });
}

Ratio constant_total(const Group& group, std::vector<Ratio> members, Span where) {
  std::ranges::sort(members, std::greater());
  const dice::Places places = kept_places(group.modifiers, std::ssize(members));
  Ratio total;
  for (const Ratio& member : std::span(members).subspan(places.first, places.count)) {
    total = apply(Operator::add, total, worth(group.modifiers, member, member, {}), where);
  }
  return total;
}

}  // namespace

std::optional<Ratio> constant_of(const Expression& expression) {
  if (const auto* number = expression.as<Ratio>()) return *number;
  if (expression.is<Dice>() || std::ranges::any_of(modifiers_of(expression), &Modifier::is<Filter>)) return {};
  std::vector<Ratio> parts;
  for (const Expression& part : parts_of(expression)) {
    const auto value = constant_of(part);
    if (!value) return {};
    parts.push_back(*value);
  }
  if (const auto* group = expression.as<Group>()) return constant_total(*group, std::move(parts), expression.where);
  const auto* call = expression.as<Call>();
  if (call != nullptr && parts.size() == 1) return apply(call->function, parts[0], expression.where);
  Ratio value = parts[0];
  for (std::size_t i = 1; i < parts.size(); ++i) {
    value = call != nullptr ? apply(operator_of(call->function), value, parts[i], expression.where)
                            : apply(expression.as<Chain>()->links[i - 1], value, parts[i]);
  }
  return value;
}

bool can_be_fraction(const Expression& expression) {
  const auto any_part = [&] { return std::ranges::any_of(parts_of(expression), can_be_fraction); };
  const auto splits = [](const Chain::Link& link) {
    return (link.op == Operator::divide && !link.floored) || link.op == Operator::power;
  };
  return match<bool>(
      expression.form, [](const Ratio& number) { return !number.whole(); },
      [&](const Call& call) { return !gives_whole(call.function) && any_part(); },
      [&](const Chain& chain) { return std::ranges::any_of(chain.links, splits) || any_part(); },
      [&](AnyOf<Dice, Group>) { return any_part(); });
}

bool has_modifiers(const Expression& expression) {
  return !modifiers_of(expression).empty() || std::ranges::any_of(parts_of(expression), has_modifiers);
}

std::int64_t most_kept(const Expression& term) {
  const std::span<const Modifier> modifiers = modifiers_of(term);
  std::int64_t size = std::numeric_limits<std::int64_t>::max();
  if (const auto* dice = term.as<Dice>()) {
    if (!dice->rolled_count && std::ranges::none_of(modifiers, adds_dice)) size = dice->count;
  } else if (const Group& group = *term.as<Group>(); group.members.size() > 1 && !group.pooled) {
    size = std::ssize(group.members);
  } else if (group.members.size() == 1 && loose_dice(group.members[0]) < 2) {
    size = 1;
  }
  return kept_places(modifiers, size).count;
}

int loose_dice(const Expression& expression) {
  if (std::ranges::any_of(modifiers_of(expression), &Modifier::is<Matches>)) return 1;
  const auto in_parts = [&] {
    int count = 0;
    for (const Expression& part : parts_of(expression)) count = std::min(count + loose_dice(part), 2);
    return count;
  };
  return match<int>(
      expression.form, [&](const Dice&) { return static_cast<int>(std::min<std::int64_t>(most_kept(expression), 2)); },
      [](const Group&) { return 1; }, [&](const Chain& chain) { return chain.inline_roll ? 0 : in_parts(); },
      [&](AnyOf<Ratio, Call>) { return in_parts(); });
}

}  // namespace oddsmith::notation
