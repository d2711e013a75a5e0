#pragma once

#include "circuit/circuit.hpp"

namespace oddsmith::circuit {

/// Remakes the terms under `id`, as far down as `touches(term)`. `change(term, again)` may give what replaces a term,
/// and `again(part)` rewrites a part for it. `marks` holds what has been remade, and may be kept for other roots. A
/// constant that turns up becomes a datum.
template <class AnyMarks, class Touches, class Change>
Id rewrite(Circuit& circuit, AnyMarks& marks, Id id, const Touches& touches, const Change& change) {
  if (!touches(id)) return id;
  if (const auto* known = marks.find(id)) return *known;
  const auto again = [&](Id part) { return rewrite(circuit, marks, part, touches, change); };
  Id result = zero;
  if (const std::optional<Id> changed = change(id, again)) {
    result = *changed;
  } else if (const Id test = circuit[id].kind == Kind::select ? again(circuit.operand(id, 0)) : id;
             circuit[test].fixed()) {
    result = again(circuit.operand(id, circuit[test].low != 0 ? 1 : 2));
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

/// The same for every pending term, once.
template <class Change>
Id rewrite(Circuit& circuit, Id root, const Change& change) {
  Marks marks;
  return rewrite(circuit, marks, root, [&](Id id) { return circuit[id].pending; }, change);
}

}  // namespace oddsmith::circuit
