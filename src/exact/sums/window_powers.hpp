#pragma once

#include <span>

#include "base/budget.hpp"
#include "exact/weights/weight.hpp"

namespace oddsmith::exact {

/// Adds to `out` the sum over j of `factors[j] (x + x^2 + ... + x^width)^j`, by Horner's rule with SIMD and the same
/// result on every processor. No factor is 0. Returns false, and adds nothing, if `width` neighbouring weights lie too
/// far apart for plain doubles.
bool add_window_powers(std::span<const Real> factors, std::size_t width, std::span<Real> out, Budget& budget);

}  // namespace oddsmith::exact
