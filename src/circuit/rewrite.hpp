#pragma once

#include "circuit/circuit.hpp"

namespace oddsmith::circuit {

/// In place of some sources: every term that is pending, even one that reads no dice.
inline constexpr Set every_pending = ~Set{0};

/// Remakes the terms under `id` that read any of `sources`. `change(term, again)` may give what replaces a term, and
/// `again(part)` rewrites a part for it. `marks` holds what has been remade, and may be kept for other roots. A
/// constant that turns up becomes a datum.
template <class Change>
Id rewrite(Circuit& circuit, Marks& marks, Id id, Set sources, const Change& change) {
  if (sources == every_pending ? !circuit[id].pending : (circuit[id].sources & sources) == 0) return id;
  if (const auto* known = marks.find(id)) return *known;
  const auto again = [&](Id part) { return rewrite(circuit, marks, part, sources, change); };
  const Kind kind = circuit[id].kind;
  Id result = zero;
  if (const std::optional<Id> changed = change(id, again)) {
    result = *changed;
  } else if (kind == Kind::select && circuit[again(circuit.operand(id, 0))].fixed()) {
    result = again(circuit.operand(id, circuit[again(circuit.operand(id, 0))].low != 0 ? 1 : 2));
  } else {
    Operands operands = circuit.copy_operands(id);
    bool same = true;
    for (Operand& operand : operands) {
      const Id before = std::exchange(operand.id, again(operand.id));
      same &= before == operand.id;
    }
    result = same ? id : circuit.remade(id, operands);
  }
  return marks.set(id, circuit[result].kind == Kind::constant ? circuit.datum(circuit[result].number) : result);
}

}  // namespace oddsmith::circuit
