// Compiles statements, and puts in the points at which play becomes a state.

#include "lang/cards/cards.hpp"
#include "play/compiler.hpp"

namespace oddsmith::play {
namespace {

/// Whether a call fixes some of its arguments, and passes the others on as they are.
bool starts_afresh(const lang::Expression& node) {
  using enum lang::Expression::Kind;
  const auto variables = std::ranges::count(node.operands, variable, &lang::Expression::kind);
  const auto is_fixed = [](const lang::Expression& it) {
    return it.kind == number || it.kind == constant || it.kind == label;
  };
  return variables != 0 && variables + std::ranges::count_if(node.operands, is_fixed) == std::ssize(node.operands) &&
         variables < std::ssize(node.operands);
}

}  // namespace

void Compiler::compile_function(const Function& function) {
  const lang::Effects& effects = *code_->context->facts(function).effects;
  if (effects.carries) throw Unsupported{"it carries a variable from one roll to the next", function.span};
  if (effects.always_recurses && !code_->traits.chooses) throw Unsupported{"it always calls itself", function.span};
  if (function.pin || function.owner != nullptr) throw Unsupported{"a setting or a function changes between its rolls"};
  function_ = &function;
  linear_ = survey_.linear_variables(function);
  pending_.clear();
  temporaries_used_ = 0;
  progress_ = {};
  chooses_ = false;
  for_each_statement(function.source,
                     [&](const Statement& it) { chooses_ |= lang::has_choice(it.value, code_->context->definitions); });

  entries_[&function].prologue = code_->instructions.size();
  for (const auto& parameter : function.parameters) {
    using enum lang::Parameter::Type;
    if (parameter.type != number && parameter.type != sequence) continue;
    roll_if_die(variable(parameter.slot), parameter.type == number ? Reading::total : Reading::roll, function.span);
  }
  entries_[&function].body = code_->instructions.size();
  compile_block(function.source);
  emit({Op::fall_off});
}

void Compiler::compile_block(const lang::Block& block) {
  for (const Statement* statement : block) {
    const Swap temporaries(temporaries_used_, std::size_t{temporaries_used_});
    compile_statement(*statement);
  }
}

void Compiler::compile_statement(const Statement& statement) {
  switch (statement.kind) {
    case Statement::Kind::assign:
      pause_before(statement);
      if (linear_.contains(statement.slot) && may_be_pending(statement.value)) pending_.insert(statement.slot);
      return assign(variable(statement.slot), value(statement.value, linear_.contains(statement.slot)));
    case Statement::Kind::condition: return compile_condition(statement);
    case Statement::Kind::loop:
    case Statement::Kind::repeat: return compile_loop(statement);
    case Statement::Kind::result: return compile_result(statement);
    case Statement::Kind::average: return compile_average(statement);
    case Statement::Kind::roll: return compile_roll(statement);
    default: throw Unsupported{"it has a `require`", statement.span};
  }
}

void Compiler::compile_condition(const Statement& statement) {
  const Progress before = progress_;
  Progress after{true, true};
  const auto compile_arm = [&](const lang::Block& body) {
    compile_block(body);
    const Progress reached = std::exchange(progress_, before);
    if (!body.empty() && body.back()->kind == Statement::Kind::result) return false;
    after = {after.has_paused && reached.has_paused, after.has_rolled && reached.has_rolled};
    return true;
  };
  std::vector<std::size_t> exits;
  for (const auto& arm : statement.arms) {
    const std::size_t failed = test(arm.test);
    if (compile_arm(arm.body) && (&arm != &statement.arms.back() || !statement.body.empty())) {
      exits.push_back(code_->instructions.size());
      emit({Op::jump});
    }
    land(failed);
  }
  compile_arm(statement.body);
  for (const std::size_t exit : exits) land(exit);
  progress_ = after;
}

void Compiler::compile_loop(const Statement& statement) {
  if (!statement.has_roll) pause_before(statement);
  const Progress before = progress_;
  const bool counts = statement.kind == Statement::Kind::loop;
  const Expression* range = counts ? lang::Interpreter::lone_range(statement.value) : nullptr;
  const Register counter = temporary();
  const auto copy_of = [&](Register from) {
    return is_constant_[from] ? from : emit({.op = Op::move, .to = temporary(), .a = from});
  };
  if (counts) emit({.op = Op::move, .to = counter, .a = range != nullptr ? value(range->operands[0]) : constant(0)});
  const Register items = !counts ? 0 : copy_of(value(range != nullptr ? range->operands[1] : statement.value));

  const std::uint32_t start = code_->instructions.size();
  if (counts)
    emit({.op = Op::next, .detail = range != nullptr, .to = variable(statement.slot), .a = items, .b = counter});
  const std::size_t exit = counts ? start : test(statement.value);
  if (counts) loop_variables_.push_back(statement.slot);
  progress_.has_paused &= !statement.has_roll;
  compile_block(statement.body);
  if (counts) loop_variables_.pop_back();
  emit({.op = Op::jump, .target = start});
  land(exit);
  progress_ = {before.has_paused && !statement.has_roll, before.has_rolled};
}

void Compiler::compile_result(const Statement& statement) {
  const Function* callee = survey_.callee(statement.value);
  if (callee != nullptr && survey_.is_played(*callee)) {
    if (starts_afresh(statement.value)) pause(Point::Kind::subgame, statement.span);
    emit({.op = Op::tail_call, .index = call(statement.value)});
  } else {
    pause_before(statement);
    emit({.op = Op::result, .a = value(statement.value, true)});
  }
}

void Compiler::compile_average(const Statement& statement) {
  const std::size_t point = code_->points.size();
  pause(Point::Kind::average, statement.span);
  code_->criterion = {lang::Criterion::Measure::pay};
  const Swap averaging(averaging_, true);
  const Register mean = value(statement.value, true);
  const Register stake = variable(world_.interpreter.tree().variables.find(lang::stake_name));
  emit({.op = Op::result, .a = emit({.op = Op::gain, .to = temporary(), .a = mean, .b = stake})});
  code_->points[point].skip = code_->instructions.size();
}

void Compiler::compile_roll(const Statement& statement) {
  const Register held = variable(statement.slot);
  // What is staked is nearly always a plain number, and needs no state.
  if (statement.is_stake) {
    assign(held, value(statement.value));
    return roll_if_die(held, Reading::total, statement.span);
  }
  const Function* source = survey_.callee(statement.value);
  if (source != nullptr && (source->builtin == &lang::holding::offer || source->builtin == &lang::holding::ruled)) {
    throw Unsupported{"it holds cards and draws again", statement.span};
  }
  pause(Point::Kind::roll, statement.span);
  progress_ = {false, true};
  const Expression* deck =
      statement.each_die ? nullptr : deck_of_one_card(statement.value, code_->context->definitions);
  const Reading reading = deck != nullptr ? Reading::card : statement.each_die ? Reading::held : Reading::total;
  const bool deals = reading == Reading::total && compile_deal(statement.value);
  const std::size_t deal = code_->instructions.size() - 1;
  const Register dice = value(deck != nullptr ? *deck : statement.value);
  if (deals) land(deal), code_->instructions[deal].to = dice;
  emit({.op = Op::roll, .detail = static_cast<std::uint8_t>(reading), .to = held, .a = dice});
  if (statement.until.empty()) return;
  const std::size_t failed = test(statement.until[0]);
  const std::size_t passed = code_->instructions.size();
  emit({Op::jump});
  land(failed);
  emit({Op::again});
  land(passed);
}

bool Compiler::compile_deal(const Expression& rolled) {
  const Function* callee = survey_.callee(rolled);
  if (callee == nullptr || !survey_.is_played(*callee) || survey_.traits(*callee).draws == 0) return false;
  if (std::ranges::count(survey_.reach(*callee), function_) != 0) return false;
  Deal deal;
  std::shared_ptr<Code> dealer;
  try {
    dealer = library_.code(*callee);
    deal.dealing = library_.dealing(*callee);
  } catch (const Unsupported&) {
    return false;
  }
  // What the dealer takes for fixed must be so here too.
  const auto is_fixed = [&](const auto& global) { return is_constant_[variable(global.first)]; };
  if (!deal.dealing || !std::ranges::all_of(dealer->globals, is_fixed)) return false;
  for (const Expression& operand : rolled.operands) deal.arguments.push_back(value(operand));
  for (const Call::Argument& read : std::span(dealer->calls[0].arguments).subspan(rolled.operands.size())) {
    deal.arguments.push_back(variable(dealer->slots[read.to]));
  }
  code_->deals.push_back(std::move(deal));
  emit({.op = Op::deal, .index = static_cast<std::uint32_t>(code_->deals.size() - 1)});
  return true;
}

void Compiler::roll_if_die(Register variable, Reading reading, Span where) {
  const std::size_t plain = code_->instructions.size();
  emit({.op = Op::test_die, .a = variable});
  pause(Point::Kind::roll, where);
  emit({.op = Op::roll, .detail = static_cast<std::uint8_t>(reading), .to = variable, .a = variable});
  land(plain);
}

bool Compiler::leads_on(const Statement& statement) {
  bool found = false;
  for_each_statement({&statement}, [&](const Statement& it) {
    const bool adds_up =
        it.kind == Statement::Kind::result || (it.kind == Statement::Kind::assign && linear_.contains(it.slot));
    found |= adds_up && survey_.leads_on(it.value);
  });
  return found;
}

void Compiler::pause_before(const Statement& statement) {
  if (progress_.has_paused || !leads_on(statement)) return;
  progress_.has_paused = true;
  pause(chooses_ ? Point::Kind::position : Point::Kind::branch, statement.span);
}

Point& Compiler::pause(Point::Kind kind, Span where) {
  emit({.op = Op::pause, .index = static_cast<std::uint32_t>(code_->points.size())});
  Point point{kind, function_, where, static_cast<std::uint32_t>(code_->instructions.size())};
  point.is_step =
      kind == Point::Kind::roll && !progress_.has_rolled && code_->context->facts(*function_).effects->recursive;
  return code_->points.emplace_back(std::move(point));
}

/// A comparison and its jump are one instruction.
std::size_t Compiler::test(const Expression& node) {
  const Register tested = value(node);
  Instruction& last = code_->instructions.back();
  const bool differs = last.op == Op::other && last.detail == static_cast<std::uint8_t>(dice::Operator::not_equal);
  const Op fused = last.op == Op::equal        ? Op::test_equal
                   : last.op == Op::less       ? Op::test_less
                   : last.op == Op::less_equal ? Op::test_less_equal
                   : differs                   ? Op::test_not_equal
                                               : Op::test;
  if (fused != Op::test && last.to == tested && node.kind != Expression::Kind::variable) {
    last.op = fused;
    last.to = 0;
  } else {
    emit({.op = Op::test, .a = tested});
  }
  return code_->instructions.size() - 1;
}

}  // namespace oddsmith::play
