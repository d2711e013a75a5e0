#include "notation/braces.hpp"

#include <algorithm>

#include "notation/facts.hpp"
#include "notation/rules.hpp"

namespace oddsmith::notation {
namespace {

/// Dice that are added together, and numbers.
struct DiceSum {
  std::vector<Expression*> dice;
  Ratio bonus;
  const Expression* misfit = nullptr;  ///< A part that is neither.

  void add(Expression& part, bool subtracted) {
    auto* chain = std::get_if<Chain>(&part.form);
    const auto adds = [](const Chain::Link& link) { return link.op == Operator::add || link.op == Operator::subtract; };
    if (const auto* term = part.as<Dice>();
        term != nullptr && !subtracted && std::ranges::none_of(term->modifiers, &Modifier::is<Matches>)) {
      dice.push_back(&part);
    } else if (chain != nullptr && !chain->inline_roll && std::ranges::all_of(chain->links, adds)) {
      for (std::size_t i = 0; i < chain->operands.size(); ++i) {
        add(chain->operands[i], subtracted != (i > 0 && chain->links[i - 1].op == Operator::subtract));
      }
    } else if (const auto number = constant_of(part)) {
      bonus = apply(subtracted ? Operator::subtract : Operator::add, bonus, *number, part.where);
    } else if (misfit == nullptr) {
      misfit = &part;
    }
  }
};

/// Makes `{2d6+d8+1}kh2` a group of single dice. The numbers in it are added to the result, or before a count to each
/// die.
void pool_single_dice(Expression& term) {
  auto& group = std::get<Group>(term.form);
  DiceSum sum;
  sum.add(group.members[0], false);
  if (sum.misfit != nullptr || sum.dice.empty()) {
    if (sum.misfit == nullptr || loose_dice(group.members[0]) < 2) return;  // One die is its own subtotal.
    fail(sum.misfit->where, "to choose among single dice, the braces must hold dice that are added together",
         "separate subtotals with commas, as in {2d6+1, d12}kh1");
  }
  std::vector<Expression> dice;
  dice.reserve(sum.dice.size());
  for (Expression* each : sum.dice) dice.push_back(std::move(*each));
  group.members = std::move(dice);
  group.pooled = true;
  if (sum.bonus.numerator == 0) return;
  if (!group.modifiers.back().is<Count>()) {
    return link(term, true, {Operator::add, term.where}, {sum.bonus, term.where});
  }
  if (!sum.bonus.whole()) fail(term.where, "only a whole number can be added to each die");
  for (Modifier& modifier : group.modifiers) {
    auto* count = std::get_if<Count>(&modifier.rule);
    if (count == nullptr) continue;
    for (Test& test : count->tests) {
      test.bound = dice::apply(Operator::subtract, test.bound, sum.bonus.numerator, term.where);
    }
  }
}

}  // namespace

void settle_braces(Expression& term, Dialect dialect) {
  const Group& group = *term.as<Group>();
  if (group.modifiers.empty()) return;
  for (const Modifier& modifier : group.modifiers) {
    const auto* count = modifier.as<Count>();
    if (count == nullptr) continue;
    const auto vague = [](const Test& test) { return test.against != Test::Against::bound; };
    if (std::ranges::any_of(count->tests, vague) || !is_a_tally(group.modifiers)) {
      fail(modifier.where, "a count after braces needs a test", "write one such as cs>=8");
    }
  }
  // Foundry sees one subtotal where Roll20 sees the single dice.
  if (group.members.size() == 1 && dialect != Dialect::foundry) pool_single_dice(term);
}

}  // namespace oddsmith::notation
