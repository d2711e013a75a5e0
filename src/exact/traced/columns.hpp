#pragma once

#include "circuit/trace.hpp"
#include "exact/rolls/odometer.hpp"

namespace oddsmith::exact {

/// About what `run_columns` costs for one branch, on one thread.
double column_steps(const circuit::Circuit& circuit, std::span<const circuit::Id> terms);

/// The weight of each result of a trace that gives numbers, by running its circuit on every branch. Nothing if a
/// branch is lost. Threads share the branches, and the results are added in order, so their number changes nothing.
template <class W>
std::optional<Table<W>> run_columns(circuit::Trace& trace, Odometer<W>& odometer, double steps);

}  // namespace oddsmith::exact
