#include "base/format.hpp"
#include "lang/interpreter.hpp"

namespace oddsmith::lang {
namespace {

/// A variable's die is settled when the chain of nodes behind it gets this long.
constexpr std::uint32_t longest_chain = 1024;

/// The range in `{A..B}`, or null for any other expression.
const Expression* lone_range(const Expression& node) {
  using enum Expression::Kind;
  if (node.kind == constant && !node.operands.empty()) return lone_range(node.operands[0]);
  const bool is_lone = node.kind == sequence && node.operands.size() == 1 && node.operands[0].kind == range;
  return is_lone ? node.operands.data() : nullptr;
}

}  // namespace

bool Interpreter::execute(const Block& block, Value& result) {
  work_ += block.size();
  budget_.spend(8 + 8 * block.size());
  const bool at_top_level = position_.depth == 0;
  for (const Statement* statement : block) {
    if (at_top_level) [[unlikely]] {
      execute_top_level(*statement);
    } else if (execute(*statement, result)) {
      return true;
    }
  }
  return false;
}

bool Interpreter::execute(const Statement& statement, Value& result) {
  switch (statement.kind) {
    case Statement::Kind::assign: {
      if (statement.value.kind == Expression::Kind::sequence && extend_in_place(statement)) return false;
      Value value = evaluate(statement.value);
      if (value.is_die() && value.die()->depth > longest_chain && value.die()->size == 1 && !value.die()->open) {
        value = Value(operations_.solver.settle(value.die()), value.shape());
      }
      variables_[statement.slot] = std::move(value);
      return false;
    }
    case Statement::Kind::condition:
      for (const auto& arm : statement.arms) {
        if (passes(arm.test)) return execute(arm.body, result);
      }
      return !statement.body.empty() && execute(statement.body, result);
    case Statement::Kind::loop: return execute_loop(statement, result);
    default: result = evaluate(statement.value); return true;  // The other kinds are lowered, or are top-level.
  }
}

/// `S: {S, X}` is how programs build a list, and copying `S` each time would take quadratic time. Gives false, with
/// nothing done, for any other assignment.
bool Interpreter::extend_in_place(const Statement& assignment) {
  constexpr std::size_t shortest = 32;
  const std::span<const Expression> parts = assignment.value.operands;
  if (parts.empty() || parts[0].kind != Expression::Kind::variable || parts[0].index != assignment.slot) return false;
  const Value& list = variables_[assignment.slot];
  if (!list.is_sequence() || list.item_count() < shortest || !list.sequence().can_change()) return false;
  ItemList more;
  ShapeId shape = Shapes::of(list);
  for (const Expression& part : parts.subspan(1)) append(part, more, shape);
  variables_[assignment.slot].extend({more.data(), more.size()}, Shapes::settle(shape), budget_);
  return true;
}

bool Interpreter::passes(const Expression& test) {
  const Value value = evaluate(test);
  if (!value.is_plain_number()) fail_to_test(test, value);
  return value.number() != 0;
}

bool Interpreter::execute_loop(const Statement& loop, Value& result) {
  const auto turn = [&](Value item) {
    variables_[loop.slot] = std::move(item);
    return execute(loop.body, result);
  };
  if (const Expression* range = lone_range(loop.value)) {
    const auto [low, high] = bounds_of(*range);
    for (Outcome item = low; item <= high; ++item) {
      if (turn(Value(item))) return true;
      if (item == high) break;  // It may be the highest number of all.
    }
    return false;
  }
  const Value items = evaluate(loop.value);
  if (!items.is_sequence()) {
    fail(loop.value.span, fmt::format("a loop needs a sequence, but this is a {}", items.is_die() ? "die" : "number"),
         items.is_die() ? "put braces around it to loop over its totals, or pass it to a function's :s parameter"
                        : "to count from 1 to N, write {1..N}");
  }
  return std::ranges::any_of(items.items(), [&](Outcome item) { return turn(Value(item, items.shape())); });
}

}  // namespace oddsmith::lang
