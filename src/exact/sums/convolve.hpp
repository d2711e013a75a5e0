#pragma once

// Products of rows: polynomials given by all their coefficients, zeros included. The first and last are not 0.

#include <span>
#include <vector>

#include "base/budget.hpp"
#include "exact/weights/weight.hpp"

namespace oddsmith::exact {

/// Adds the product to `out`, which is all zeros and has `a.size() + b.size() - 1` places. Picks among the rest.
template <class W>
void convolve(std::span<const W> a, std::span<const W> b, std::span<W> out, Budget& budget);

/// A low estimate of what `convolve` takes for rows of these lengths, whose weights have up to these many words.
template <class W>
double convolve_steps(double a_length, double a_words, double b_length, double b_words);

template <class W>
void convolve_schoolbook(std::span<const W> a, std::span<const W> b, std::span<W> out, Budget& budget);

/// The product with a row of `width` ones, in three additions a place whatever the width.
template <class W>
void convolve_window(std::span<const W> a, std::size_t width, std::span<W> out, Budget& budget);

/// Cuts the rows into blocks that plain doubles can hold, and multiplies those with SIMD.
void convolve_blocks(std::span<const Real> a, std::span<const Real> b, std::span<Real> out, Budget& budget);

/// The same, but leaves out the products that are too small to matter to their sum, and then proves that they were.
void convolve_band(std::span<const Real> a, std::span<const Real> b, std::span<Real> out, Budget& budget);

/// Packs each row into one integer, and lets GMP multiply those (Kronecker substitution).
void convolve_packed(std::span<const Natural> a, std::span<const Natural> b, std::span<Natural> out, Budget& budget);

/// Whether all the weights are equal.
template <class W>
bool is_level(std::span<const W> row) {
  for (const W& weight : row) {
    if (weight != row.front()) return false;
  }
  return true;
}

}  // namespace oddsmith::exact
