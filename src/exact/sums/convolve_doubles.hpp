#pragma once

#include <cstddef>

namespace oddsmith::exact {

/// How many doubles `convolve_doubles` may read before and after `b`, and write after `out`.
inline constexpr std::size_t convolve_margin = 64;

/// Sets `out` to the product of two rows, with SIMD. The margins of `b` must be 0. Each sum is taken in the order of
/// `a`, without fused multiply-adds, so the result is the same on every processor.
void convolve_doubles(const double* a, std::size_t a_size, const double* b, std::size_t b_size, double* out);

}  // namespace oddsmith::exact
