#include "circuit/code.hpp"

namespace oddsmith::circuit {

using Action = Instruction::Action;

std::uint32_t Compiler::compile(Id id) {
  const Term& term = circuit_[id];
  if (term.kind == Kind::slot) return term.number;
  if (const auto* known = slots_.find(id)) return *known;
  return slots_.set(id, term.kind == Kind::sum ? compile_sum(id) : compile_other(id));
}

std::uint32_t Compiler::compile_sum(Id id) {
  Outcome offset = circuit_[id].number;
  const Operand* plain = nullptr;
  for (const Operand& part : circuit_.operands(id)) {
    if (circuit_[part.id].fixed()) {
      offset = wrapped(offset, part.times, circuit_[part.id].low);
    } else if (part.times == 1) {
      plain = &part;
    }
  }
  std::uint32_t total = plain != nullptr ? compile(plain->id) : emit({.action = Action::constant, .number = offset});
  if (plain != nullptr && offset != 0) total = emit({.action = Action::offset, .a = total, .number = offset});
  for (const Operand& part : circuit_.operands(id)) {
    if (&part == plain || circuit_[part.id].fixed()) continue;
    total = emit({.action = Action::add_times, .a = total, .b = compile(part.id), .number = part.times});
  }
  return total;
}

std::uint32_t Compiler::compile_other(Id id) {
  const Term& term = circuit_[id];
  const auto part = [&](std::size_t which) { return compile(circuit_.operand(id, which)); };
  switch (term.kind) {
    case Kind::entry: return emit({.action = Action::entry, .a = part(0), .number = term.table});
    case Kind::at_least_zero: return emit({.action = Action::at_least_zero, .a = part(0)});
    case Kind::is_zero: return emit({.action = Action::is_zero, .a = part(0)});
    case Kind::select: return emit({.action = Action::select, .a = part(0), .b = part(1), .c = part(2)});
    case Kind::binary: return emit({.action = Action::binary, .op = term.op, .a = part(0), .b = part(1)});
    case Kind::maximum:
    case Kind::minimum: {
      const Action action = term.kind == Kind::maximum ? Action::maximum : Action::minimum;
      std::uint32_t best = part(0);
      for (std::size_t i = 1; i < term.count; ++i) best = emit({.action = action, .a = best, .b = part(i)});
      return best;
    }
    default: return emit({.action = Action::constant, .number = term.number});
  }
}

}  // namespace oddsmith::circuit
