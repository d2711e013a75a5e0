#include "sample/survey.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

namespace oddsmith::sampling {
namespace {

// By Hoeffding's inequality a sum strays this many spreads from its mean with a chance under 1e-21.
constexpr double spreads_from_mean = 5;

struct Facts {
  double dice = 0;
  double spread = 0;  ///< The width of its range, or for a sum the root of the summed squares of its terms' spreads.
};

using Known = boost::unordered_flat_map<const dice::Node*, Facts>;

Facts facts_of(const dice::Node& node, const Known& known) {
  const auto of = [&](const dice::Die& die) { return known.at(die.get()); };
  const double width = static_cast<double>(node.bounds.high) - static_cast<double>(node.bounds.low);
  Facts facts{node.depth == 0 ? 1.0 : 0.0, width};
  const auto add_operands = [&] {
    dice::for_each_operand(node.recipe, [&](const dice::Die& operand) { facts.dice += of(operand).dice; });
  };
  match(
      node.recipe,
      [&](const dice::Pool& pool) {
        double squares = 0;
        for (const auto& group : pool.groups) {
          facts.dice += group.count * of(group.die).dice;
          squares += group.count * std::pow(of(group.die).spread, 2);
        }
        facts.spread = std::min(width, std::sqrt(squares));
      },
      [&](const dice::Choose& choice) { facts.dice = std::min(of(choice.first).dice, of(choice.second).dice); },
      [&](const dice::Repeat& it) {
        facts.dice = of(it.count).dice + std::max<double>(it.count->bounds.low, 0) * of(it.die).dice;
      },
      [&](const dice::Binary& binary) {
        add_operands();
        if (binary.op != dice::Operator::add && binary.op != dice::Operator::subtract) return;
        facts.spread = std::min(width, std::hypot(of(binary.left).spread, of(binary.right).spread));
      },
      [&](AnyOf<dice::Empty, dice::Range, dice::Faces, dice::Keep, dice::Lookup, dice::Map, dice::Filter, dice::Explode,
                dice::State, dice::Steps, dice::Expansion, dice::Mixture>) { add_operands(); });
  facts.dice = std::min(facts.dice, 1e200);
  return facts;
}

}  // namespace

Survey survey(const dice::Die& die) {
  Known known;
  for (std::vector<const dice::Node*> waiting{die.get()}; !waiting.empty();) {
    const dice::Node& node = *waiting.back();
    const std::size_t size = waiting.size();
    dice::for_each_operand(node.recipe, [&](const dice::Die& operand) {
      if (!known.contains(operand.get())) waiting.push_back(operand.get());
    });
    if (waiting.size() > size) continue;
    known.emplace(&node, facts_of(node, known));
    waiting.pop_back();
  }
  const Facts facts = known.at(die.get());
  Survey found{facts.dice, {.from_mean = spreads_from_mean * facts.spread}};
  // Arithmetic on a die of unknown range gives bounds that are vast, and say nothing.
  const dice::Outcome vast = dice::Outcome{1} << (die->deferred || die->endless ? 32 : 62);
  if (die->bounds.tight || die->bounds.low > -vast) found.reach.low = static_cast<double>(die->bounds.low);
  if (die->bounds.tight || die->bounds.high < vast) found.reach.high = static_cast<double>(die->bounds.high);
  return found;
}

}  // namespace oddsmith::sampling
