#include "lang/syntax/tree.hpp"

#include <algorithm>

namespace oddsmith::lang {
namespace {

void collect_assigned(const Block& block, std::vector<Slot>& slots) {
  using enum Statement::Kind;
  for (const Statement* statement : block) {
    if (statement->kind == assign || statement->kind == loop || statement->kind == roll) {
      slots.push_back(statement->slot);
    }
    for (const auto& arm : statement->arms) collect_assigned(arm.body, slots);
    collect_assigned(statement->body, slots);
  }
}

}  // namespace

std::vector<std::uint32_t>::const_iterator Names::place_of(std::string_view text) const {
  return std::ranges::lower_bound(sorted_, text, {}, [&](std::uint32_t i) { return std::string_view(texts_[i]); });
}

std::uint32_t Names::add(std::string_view text) {
  const auto place = place_of(text);
  if (place != sorted_.end() && texts_[*place] == text) return *place;
  sorted_.insert(place, size());
  texts_.emplace_back(text);
  return size() - 1;
}

std::uint32_t Names::find(std::string_view text) const {
  const auto place = place_of(text);
  return place != sorted_.end() && texts_[*place] == text ? *place : absent;
}

Expression make_number(Outcome number, Span span) {
  Expression expression;
  expression.number = number;
  expression.span = span;
  return expression;
}

Expression make_variable(Slot slot, Span span) {
  Expression expression;
  expression.kind = Expression::Kind::variable;
  expression.index = slot;
  expression.span = span;
  return expression;
}

Expression make_node(Expression::Kind kind, Span span, Expression operand) {
  Expression expression;
  expression.kind = kind;
  expression.span = span;
  expression.operands.push_back(std::move(operand));
  return expression;
}

Expression make_chain(Expression left, Expression::Joint joint, Expression right) {
  const Span span = left.span.through(right.span);
  if (left.kind != Expression::Kind::chain) left = make_node(Expression::Kind::chain, span, std::move(left));
  left.span = span;
  right.joint = joint;
  left.operands.push_back(std::move(right));
  return left;
}

Expression make_call(const Function& callee, Span span, std::vector<Expression> arguments) {
  Expression expression;
  expression.kind = Expression::Kind::call;
  expression.index = callee.name;
  expression.span = span;
  expression.callee = &callee;
  expression.operands = std::move(arguments);
  return expression;
}

Statement& add_statement(Tree& tree, Statement::Kind kind, Span span, Expression value, Slot slot) {
  Statement& statement = tree.statements.emplace_back();
  statement.kind = kind;
  statement.span = span;
  statement.value = std::move(value);
  statement.slot = slot;
  return statement;
}

std::vector<Slot> assigned_in(const Block& block) {
  std::vector<Slot> slots;
  collect_assigned(block, slots);
  std::ranges::sort(slots);
  slots.erase(std::unique(slots.begin(), slots.end()), slots.end());
  return slots;
}

}  // namespace oddsmith::lang
