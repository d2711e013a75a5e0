#pragma once

#include <optional>

#include "circuit/trace.hpp"
#include "exact/rolls/odometer.hpp"

namespace oddsmith::exact {

/// The results of a body that only adds up some places of its sorted dice, as `{1..3}@[sort {A, B}]` does, which is how
/// AnyDice programs keep from a mixed pool. Nothing for any other body.
template <class W>
std::optional<Table<W>> solve_as_keep(const circuit::Trace& trace, const Arguments<W>& arguments, Budget& budget);

}  // namespace oddsmith::exact
