#include "lang/interpreter.hpp"

namespace oddsmith::lang {

Value Interpreter::evaluate_compound(const Expression& node) {
  using enum Expression::Kind;
  switch (node.kind) {
    case constant:
      if (!constants_[node.index].is_set()) constants_[node.index] = evaluate(node.operands[0]);
      return constants_[node.index];
    case sequence: return evaluate_sequence(node);
    case negate: return operations_.negate(evaluate(node.operands[0]), node.span);
    case logical_not: return operations_.logical_not(evaluate(node.operands[0]), node.span);
    case length: return Operations::length(evaluate(node.operands[0]));
    case die: return operations_.die(evaluate(node.operands[0]), node.span);
    case label: return Value(node.index, label_shape);
    case tuple: return evaluate_tuple(node);
    case field: return operations_.field(evaluate(node.operands[0]), tree_.fields[node.index], node.span);
    default: fail_unset(node.index, node.span);  // `evaluate` and `append` take all else.
  }
}

Value Interpreter::evaluate_chain(const Expression& chain) {
  budget_.spend(4 * chain.operands.size());
  Outcome left = 0;
  Value other_left;
  bool is_plain = evaluate_plain(chain.operands[0], left, other_left);
  for (const Expression& operand : std::span(chain.operands).subspan(1)) {
    Outcome right = 0;
    Value other_right;
    const bool right_is_plain = evaluate_plain(operand, right, other_right);
    if (is_plain && right_is_plain && operand.joint.kind == Expression::Joint::Kind::scalar) [[likely]] {
      left = dice::apply(operand.joint.op, left, right, operand.joint.span);
      continue;
    }
    if (is_plain) other_left = Value(left);
    if (right_is_plain) other_right = Value(right);
    other_left = join(chain, operand, other_left, other_right);
    is_plain = other_left.is_plain_number();
    if (is_plain) left = other_left.number();
  }
  return is_plain ? Value(left) : std::move(other_left);
}

Value Interpreter::join(const Expression& chain, const Expression& operand, const Value& left, const Value& right) {
  using Kind = Expression::Joint::Kind;
  const Expression::Joint& joint = operand.joint;
  if (joint.kind == Kind::scalar) return operations_.binary(joint.op, left, right, joint.span);
  if (joint.kind == Kind::at && left.is_plain_number() && right.is_sequence()) {
    return Operations::item(right, left.number());
  }
  if (joint.kind == Kind::at) return operations_.at(left, right, settings().highest_first, joint.span);
  return operations_.dice(left, right, chain.span.through(operand.span));
}

Value Interpreter::evaluate_sequence(const Expression& node) {
  ItemList items;
  ShapeId shape = unknown_shape;
  for (const Expression& item : node.operands) append(item, items, shape);
  shape = items.empty() ? number_shape : Shapes::settle(shape);
  return operations_.sequence(std::move(items), shape);
}

std::pair<Outcome, Outcome> Interpreter::bounds_of(const Expression& range) {
  const auto bound = [&](const Expression& side) {
    return operations_.plain_number(evaluate(side), "the end of a range", side.span);
  };
  const Outcome low = bound(range.operands[0]);
  return {low, bound(range.operands[1])};
}

void Interpreter::make_room(ItemList& items, double more) {
  const double size = static_cast<double>(items.size()) + more;
  if (size <= static_cast<double>(items.capacity())) return;
  // Growing needs the old storage and the new at once.
  const double capacity = std::max({size, 1.5 * static_cast<double>(items.capacity())});
  budget_.foresee("this sequence", size, sizeof(Outcome) * (capacity + static_cast<double>(items.capacity())));
  items.reserve(static_cast<std::size_t>(capacity));
}

void Interpreter::append(const Expression& item, ItemList& items, ShapeId& shape) {
  if (item.kind == Expression::Kind::range) {
    const auto [low, high] = bounds_of(item);
    if (low > high) return;
    const std::uint64_t last = static_cast<std::uint64_t>(high) - low;
    make_room(items, static_cast<double>(last) + 1);
    for (std::uint64_t i = 0; i <= last; ++i) items.push_back(low + static_cast<Outcome>(i));
    shape = operations_.shapes.join(shape, number_shape, item.span);
  } else if (item.kind == Expression::Kind::repeat) {
    const std::size_t first = items.size();
    append(item.operands[0], items, shape);
    const std::size_t length = items.size() - first;
    const Expression& count = item.operands[1];
    const Outcome times = std::max<Outcome>(0, operations_.plain_number(evaluate(count), "a repeat count", count.span));
    make_room(items, static_cast<double>(length) * static_cast<double>(times - 1));
    items.resize(first + length * times);
    for (std::size_t i = first + length; i < items.size(); ++i) items[i] = items[i - length];
  } else {
    const Value value = evaluate(item);
    if (value.is_number() && value.shape() == shape && items.size() < items.capacity()) {
      return items.push_back(value.number());
    }
    std::vector<Outcome> totals;
    if (value.is_die() && !value.die()->empty()) {
      totals = operations_.solver.outcomes(operations_.total(value, item.span));
    }
    const std::span<const Outcome> more = value.is_die() ? totals : value.items();
    make_room(items, static_cast<double>(more.size()));
    items.insert(items.end(), more.begin(), more.end());
    if (shape != value.shape()) shape = operations_.shapes.join(shape, Shapes::of(value), item.span);
  }
}

Value Interpreter::evaluate_tuple(const Expression& node) {
  Values values;
  for (const Expression& operand : node.operands) values.push_back(evaluate(operand));
  return operations_.tuple(tree_, node.index, {values.data(), values.size()}, node.span);
}

}  // namespace oddsmith::lang
