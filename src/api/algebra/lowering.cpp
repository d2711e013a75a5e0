#include "api/algebra/lowering.hpp"

#include "dice/rolling_again.hpp"
#include "exact/engine_over.hpp"
#include "exact/tables/distribution_data.hpp"
#include "notation/fractions.hpp"
#include "notation/line.hpp"
#include "notation/lower.hpp"

namespace oddsmith::algebra {
namespace {

using dice::Builder;
using dice::Operator;
using dice::Outcome;
using dice::Staircase;
using Node = dice::Die;

Staircase negatives() { return Staircase::between(dice::lowest_outcome, -1); }

Staircase set_of(OutcomeSet outcomes) {
  std::erase_if(outcomes.ranges, [](const OutcomeSet::Range& range) { return range.low > range.high; });
  std::ranges::sort(outcomes.ranges, {}, &OutcomeSet::Range::low);
  Staircase set;
  for (auto range = outcomes.ranges.begin(); range != outcomes.ranges.end();) {
    set.set_from(range->low, 1);
    Outcome high = range->high;
    for (++range; range != outcomes.ranges.end() && range->low <= high; ++range) high = std::max(high, range->high);
    if (high != dice::highest_outcome) set.set_from(high + 1, 0);
  }
  return set;
}

Node listed_faces(dice::Graph& graph, const dice::Faces& faces) {
  if (std::ranges::max(faces.copies) == 1) return graph.faces(faces.outcomes);
  return graph.unique(faces, {faces.outcomes.front(), faces.outcomes.back(), true}, {});
}

Node exploded(const Builder& build, const Node& die, const rule::Explode& rule) {
  const Staircase on =
      rule.on ? set_of(*rule.on) : Staircase::between(build.solver.maximum(die), dice::highest_outcome);
  return dice::compounded(build, die, {on, die, rule.depth});
}

Node rerolled(const Builder& build, const Node& die, const rule::Reroll& rule) {
  return dice::rerolled(build, die, {set_of(rule.on), die, rule.once ? 1 : dice::Explode::endless});
}

Node operated(const Builder& build, Operator op, const Node& left, const Node& right) {
  if (left->empty() || right->empty()) return build.graph.empty();
  if (op == Operator::divide || op == Operator::remainder) notation::require_divisor(build, {right});
  if (op == Operator::power && build.can_show(right, negatives())) fail({}, "this exponent can be negative");
  return build.binary(op, left, right);
}

/// The quotient rounded down, or what that leaves. `op` is the operator that truncates.
Node floored(const Builder& build, Operator op, const Node& left, const Node& right) {
  Node truncated = operated(build, op, left, right);
  if (truncated->empty() || !(build.can_show(left, negatives()) || build.can_show(right, negatives())))
    return truncated;
  if (op == Operator::divide && right->constant() && right->bounds.low > 0) {
    return notation::apply(build, notation::Function::floor, {left, right->bounds.low}).die;
  }
  const std::array<dice::Argument, 2> sides{{{left, dice::Argument::Reading::total},  //
                                             {right, dice::Argument::Reading::total}}};
  return build.expand(sides, [op](std::span<const dice::Drawn> drawn) {
    const Outcome a = drawn[0].total;
    const Outcome b = drawn[1].total;
    const Outcome rest = dice::apply(Operator::remainder, a, b, {});
    const bool went_up = rest != 0 && (rest < 0) != (b < 0);
    const Outcome mend = op == Operator::divide ? -1 : b;
    return dice::Branch{.number = dice::apply(op, a, b, {}) + (went_up ? mend : 0), .die = {}};
  });
}

}  // namespace

Node Lowering::lower(const Operation& root, bool with_dice) {
  // Loops build chains far deeper than the call stack, so the operations that wait for operands are in a list.
  const Key wanted{&root, with_dice};
  std::vector<Key> waiting;
  waiting.reserve(16);
  if (!start_from_answer(wanted)) waiting.push_back(wanted);
  while (!waiting.empty()) {
    const auto [operation, needs_dice] = waiting.back();
    const std::size_t waited = waiting.size();
    build_.graph.budget().spend(50);
    for (std::size_t i = 0; i < operation->operands.size(); ++i) {
      const Key key{&operation->operands[i].operation(), operation->needs_dice_of(i)};
      if (made_.contains(key)) continue;
      start_from_answer(key) ? recalled_.push_back({operation, i}) : waiting.push_back(key);
    }
    if (waiting.size() > waited) continue;
    if (!made_.contains(waiting.back())) {
      Node node = make(*operation);
      made_.emplace(waiting.back(), operation->pool_size || node->size == 1 ? std::move(node) : build_.single(node));
    }
    waiting.pop_back();
  }
  return made_.at(wanted);
}

bool Lowering::start_from_answer(const Key& key) {
  // The engine has faster ways with small and plain dice than with their tables.
  constexpr std::size_t fewest_outcomes = 32;
  const auto [operation, needs_dice] = key;
  if (engine_ == nullptr || needs_dice || operation->is_one_plain_die()) return false;
  const std::optional<Distribution> answer = operation->recall(exact_);
  if (!answer || answer->size() < fewest_outcomes || answer->data().whole) return false;
  made_.emplace(key, make_table(*answer));
  return true;
}

void Lowering::forget_private_answers() const {
  for (const auto& [operation, index] : recalled_) operation->forget_private(index);
}

Node Lowering::operand(const Operation& operation, std::size_t index) const {
  return made_.at({&operation.operands[index].operation(), operation.needs_dice_of(index)});
}

Node Lowering::make(const Operation& operation) {
  dice::Graph& graph = build_.graph;
  if (operation.pool_size == 0) return graph.constant(0);
  const Node first = operation.operands.empty() ? Node() : operand(operation, 0);
  return match<Node>(
      operation.rule, [&](const rule::Range& range) { return graph.range(range.low, range.high); },
      [&](const rule::Faces& faces) { return listed_faces(graph, faces); },
      [&](const rule::Solved& solved) { return make_table(solved.table); },
      [&](const rule::Notation& written) { return make_notation(written); },
      [&](rule::Pool) { return graph.pool(*operation.pool_size, first, {}); },
      [&](rule::MixedPool) {
        std::vector<Node> members;
        for (std::size_t i = 0; i < operation.operands.size(); ++i) {
          if (members.emplace_back(operand(operation, i))->empty()) return graph.empty();
        }
        return graph.mixed_pool(members, {});
      },
      [&](rule::Hand) { return graph.hand(*operation.pool_size, first, {}); },
      [&](rule::Repeat) { return graph.repeat(first, operand(operation, 1), {}); },
      [&](rule::Sum) { return Node(first); },
      [&](const rule::Keep& keep) {
        const dice::Keep::Run run{keep.skip, keep.count, 1};
        return graph.keep(first, {&run, 1}, {});
      },
      [&](const rule::Count& count) { return graph.count(first, set_of(count.outcomes), {}); },
      [&](const rule::Explode& it) {
        return each_die(build_, first, [&](const Node& die) { return exploded(build_, die, it); });
      },
      [&](const rule::Reroll& it) {
        return each_die(build_, first, [&](const Node& die) { return rerolled(build_, die, it); });
      },
      [&](const rule::Binary& it) {
        return (it.floored ? floored : operated)(build_, it.op, first, operand(operation, 1));
      },
      [&](const rule::Map& map) { return make_map(operation, map); });
}

Node Lowering::make_table(const Distribution& table) const {
  if (table.empty()) return build_.graph.empty();
  if (engine_ == nullptr) fail({}, "a distribution that a program made cannot be rolled", "simulate the program");
  if (exact_) {
    if (!table.is_exact()) {
      fail({}, "this is built on a distribution that was solved in floating point", "solve that one in exact mode");
    }
    return static_cast<exact::EngineOver<exact::Natural>*>(engine_)->die_of(*table.data().counts, {});
  }
  const auto outcomes = table.outcomes();
  const auto chances = table.probabilities();
  exact::Table<exact::Real> copy{{outcomes.begin(), outcomes.end()}, {chances.begin(), chances.end()}, exact::Real(1)};
  return static_cast<exact::EngineOver<exact::Real>*>(engine_)->die_of(std::move(copy), {});
}

Node Lowering::make_notation(const rule::Notation& written) {
  return Source{"<expression>", written.text}.locating([&] {
    const auto& tree = expressions_.emplace_front(notation::parse(written.text, written.dialect).roll);
    const notation::Lowered lowered = notation::lower(tree, build_.graph, build_.solver);
    if (lowered.denominator != 1 || !lowered.fractions.empty()) {
      fail(tree.where, "this can be a fraction, and a die shows whole numbers", "round it with floor, ceil or round");
    }
    return lowered.die;
  });
}

Node Lowering::make_map(const Operation& operation, const rule::Map& map) const {
  using Kind = rule::Map::Answer::Kind;
  std::vector<dice::Argument> arguments;
  for (std::size_t i = 0; i < map.arguments; ++i) {
    arguments.push_back({operand(operation, i), map.reading});
    if (arguments.back().die->empty()) return build_.graph.empty();
  }
  std::size_t next = 0;
  OrderedBody replay([&](std::span<const dice::Drawn>) {
    const auto [kind, number] = map.answers.at(next++);
    const Node die = kind == Kind::die ? operand(operation, number) : Node();
    if (kind == Kind::again || (die && die->empty())) return dice::Branch{.die = {}, .dropped = true};
    return dice::Branch{.number = number, .die = die};
  });
  Node result = build_.solver.expand(arguments, replay, false, {});
  if (next != map.answers.size()) refuse({}, "a function of an endless die cannot be worked out in this way");
  return result;
}

}  // namespace oddsmith::algebra
