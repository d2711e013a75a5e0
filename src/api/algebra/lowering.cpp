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

/// The set of these pairs of ends, whose low ends ascend.
Staircase set_of(std::span<const std::int64_t> ends) {
  Staircase set;
  for (std::size_t i = 0; i < ends.size();) {
    set.set_from(ends[i], 1);
    Outcome high = ends[i + 1];
    for (i += 2; i < ends.size() && ends[i] <= high; i += 2) high = std::max(high, ends[i + 1]);
    if (high != dice::highest_outcome) set.set_from(high + 1, 0);
  }
  return set;
}

Node listed_faces(dice::Graph& graph, std::span<const std::int64_t> pairs) {
  dice::Faces faces;
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    faces.outcomes.push_back(pairs[i]);
    faces.copies.push_back(pairs[i + 1]);
  }
  if (std::ranges::max(faces.copies) == 1) return graph.faces(faces.outcomes);
  const dice::Bounds bounds{faces.outcomes.front(), faces.outcomes.back(), true};
  return graph.unique(std::move(faces), bounds, {});
}

/// `rule` holds the depth, whether the top face explodes, and else the faces that do.
Node exploded(const Builder& build, const Node& die, std::span<const std::int64_t> rule) {
  const Staircase on =
      rule[1] != 0 ? Staircase::between(build.solver.maximum(die), dice::highest_outcome) : set_of(rule.subspan(2));
  return dice::compounded(build, die, {on, die, rule[0]});
}

/// `rule` holds whether it is only once, and the faces.
Node rerolled(const Builder& build, const Node& die, std::span<const std::int64_t> rule) {
  return dice::rerolled(build, die, {set_of(rule.subspan(1)), die, rule[0] != 0 ? 1 : dice::Explode::endless});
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
  if (engine_ == nullptr || needs_dice || operation->kind == Kind::range || operation->kind == Kind::faces)
    return false;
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
  const std::span<const std::int64_t> numbers = operation.numbers;
  if (operation.pool_size == 0) return graph.constant(0);
  const Node first = operation.operands.empty() ? Node() : operand(operation, 0);
  switch (operation.kind) {
    case Kind::range: return graph.range(numbers[0], numbers[1]);
    case Kind::faces: return listed_faces(graph, numbers);
    case Kind::table: return make_table(*operation.table);
    case Kind::notation: return make_notation(operation);
    case Kind::pool: return graph.pool(*operation.pool_size, first, {});
    case Kind::mixed_pool: {
      std::vector<Node> members;
      for (std::size_t i = 0; i < operation.operands.size(); ++i) {
        if (members.emplace_back(operand(operation, i))->empty()) return graph.empty();
      }
      return graph.mixed_pool(members, {});
    }
    case Kind::hand: return graph.hand(*operation.pool_size, first, {});
    case Kind::repeat: return graph.repeat(first, operand(operation, 1), {});
    case Kind::sum: return first;
    case Kind::keep: {
      const dice::Keep::Run run{numbers[0], numbers[1], 1};
      return graph.keep(first, {&run, 1}, {});
    }
    case Kind::count: return graph.count(first, set_of(numbers), {});
    case Kind::explode: return each_die(build_, first, [&](const Node& die) { return exploded(build_, die, numbers); });
    case Kind::reroll: return each_die(build_, first, [&](const Node& die) { return rerolled(build_, die, numbers); });
    case Kind::binary: return operated(build_, static_cast<Operator>(numbers[0]), first, operand(operation, 1));
    case Kind::floor_divide: return floored(build_, Operator::divide, first, operand(operation, 1));
    case Kind::modulo: return floored(build_, Operator::remainder, first, operand(operation, 1));
    case Kind::map_totals:
    case Kind::map_rolls: return make_map(operation);
  }
  __builtin_unreachable();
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

Node Lowering::make_notation(const Operation& operation) {
  return Source{"<expression>", operation.text}.locating([&] {
    const auto& tree =
        expressions_.emplace_front(notation::parse(operation.text, static_cast<Dialect>(operation.numbers[0])).roll);
    const notation::Lowered lowered = notation::lower(tree, build_.graph, build_.solver);
    if (lowered.denominator != 1 || !lowered.fractions.empty()) {
      fail(tree.where, "this can be a fraction, and a die shows whole numbers", "round it with floor, ceil or round");
    }
    return lowered.die;
  });
}

Node Lowering::make_map(const Operation& operation) const {
  using Reading = dice::Argument::Reading;
  std::vector<dice::Argument> arguments;
  for (std::int64_t i = 0; i < operation.numbers[0]; ++i) {
    arguments.push_back({operand(operation, i), operation.kind == Kind::map_rolls ? Reading::roll : Reading::total});
    if (arguments.back().die->empty()) return build_.graph.empty();
  }
  std::size_t next = 1;
  OrderedBody replay([&](std::span<const dice::Drawn>) {
    const auto answer = static_cast<Answer>(operation.numbers.at(next));
    const std::int64_t number = operation.numbers.at(next + 1);
    next += 2;
    const Node die = answer == Answer::die ? operand(operation, number) : Node();
    if (answer == Answer::again || (die && die->empty())) return dice::Branch{.die = {}, .dropped = true};
    return dice::Branch{.number = number, .die = die};
  });
  Node result = build_.solver.expand(arguments, replay, false, {});
  if (next != operation.numbers.size()) refuse({}, "a function of an endless die cannot be worked out in this way");
  return result;
}

}  // namespace oddsmith::algebra
