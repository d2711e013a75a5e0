// Rolls at the top level. A statement that depends on one cannot run at once, so it joins a script. An output that
// depends on the script is the function made of that script and a result.

#include "lang/interpreter.hpp"
#include "lang/syntax/rolls.hpp"

namespace oddsmith::lang {

/// Adds the statement to the script, if it belongs there.
bool Interpreter::hold(const Statement& statement) {
  held_.resize(variables_.size());
  const auto is_held = [&](Slot slot) -> bool { return held_[slot]; };
  std::vector<Slot> inputs = context_->analysis.reads(statement);
  const std::vector<Slot> writes = assigned_in({&statement});
  // An assignment inside an `if` or a loop may leave the old value.
  if (statement.kind == Statement::Kind::condition || statement.kind == Statement::Kind::loop) {
    inputs.insert(inputs.end(), writes.begin(), writes.end());
  }
  if (!statement.has_roll && std::ranges::none_of(inputs, is_held)) {
    for (const Slot slot : writes) held_[slot] = false;
    return false;
  }

  // The other variables may change before the script runs, so it starts from their values of now.
  for (const Slot slot : inputs) {
    if (is_held(slot) || !variables_[slot].is_set()) continue;
    Expression now;
    now.kind = Expression::Kind::constant;
    now.index = constants_.size();
    constants_.push_back(variables_[slot]);
    script_.push_back(&add_statement(tree_, Statement::Kind::assign, statement.span, std::move(now), slot));
  }
  script_.push_back(&statement);
  for (const Slot slot : writes) {
    held_[slot] = true;
    variables_[slot] = Value();
  }
  return true;
}

Value Interpreter::evaluate_with_rolls(const Statement& output) {
  const Span where = output.value.span;
  const std::size_t length = script_.size();
  if (length == 0 || !hold(add_statement(tree_, Statement::Kind::result, where, output.value))) {
    return evaluate(output.value);
  }
  Function& function = tree_.add_function();
  set_body(tree_, function, script_);
  script_.resize(length);
  variables_.resize(tree_.variables.size());

  Call call{function, {}, where};
  Value value = invoke(call);
  if (value.is_die() && value.die()->empty()) fail(where, "no roll meets the requirements above this output");
  return value;
}

}  // namespace oddsmith::lang
