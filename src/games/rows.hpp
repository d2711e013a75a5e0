#pragma once

// SIMD kernels on rows of doubles. None fuses or reorders its sums, so every processor gives the same result.

#include <cstddef>
#include <span>

namespace oddsmith::games {

/// A row, times a factor.
struct Scaled {
  const double* row;
  double factor;
};

/// Sets `out` to the sum of the terms. One of them may be `out` itself.
void combine(std::span<const Scaled> terms, std::span<double> out);

inline void add_scaled(std::span<const double> row, double factor, double* out) {
  // Most walks have steps so short that the call would cost more than the work.
  if (row.size() < 4) {
    for (const double chance : row) *out++ += factor * chance;
    return;
  }
  const Scaled terms[]{{out, 1}, {row.data(), factor}};
  combine(terms, {out, row.size()});
}

double sum_of(std::span<const double> row);

}  // namespace oddsmith::games
