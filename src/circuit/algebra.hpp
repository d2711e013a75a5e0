#pragma once

// What a tracer builds with. These look harder than a circuit's own makers for forms whose parts can be gathered in
// any order, such as sums and maxima, because those keep the states of a sweep few.

#include "circuit/circuit.hpp"

namespace oddsmith::circuit {

// A condition is a term that is 0 or 1.
Id truth(Circuit& circuit, Id number);
inline Id negation(Circuit& circuit, Id condition) { return circuit.sum({{condition, -1}}, 1); }
inline Id both(Circuit& circuit, Id a, Id b) { return b == one || a == b ? a : circuit.select(a, b, zero); }
inline Id either(Circuit& circuit, Id a, Id b) { return b == zero || a == b ? a : circuit.select(a, one, b); }

/// `left op right` for a comparison of bounded terms.
Id compare(Circuit& circuit, Operator op, Id left, Id right);

/// `left op right`, or nothing if it might overflow.
std::optional<Id> apply(Circuit& circuit, Operator op, Id left, Id right);

/// A select, with what both sides share taken out of it.
Id choose(Circuit& circuit, Id condition, Id chosen, Id otherwise);

/// Wherever a sum adds up something about every die of a source, makes that a tally.
Id with_tallies(Circuit& circuit, Id root);

}  // namespace oddsmith::circuit
