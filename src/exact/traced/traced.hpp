#pragma once

#include "exact/rolls/branches.hpp"
#include "exact/rolls/odometer.hpp"

namespace oddsmith::exact {

/// Solves a call through the circuit of its body. Gives false, with nothing added to `branches`, where trying every
/// roll is the only way or the cheaper one.
template <class W>
bool solve_traced(Odometer<W>& odometer, dice::Body& body, Branches<W>& branches, Budget& budget);

}  // namespace oddsmith::exact
