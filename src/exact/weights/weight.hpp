#pragma once

// Kernels are written once over a weight type W, which is Real or Natural. Both have +, *, / (for Natural only where
// it comes out even), comparison and `is_zero`, and the functions below. A Real is 0 only if it is so exactly, so which
// outcomes are possible never depends on rounding. Kernels keep the tails right by never subtracting.

#include <cstdint>
#include <type_traits>

#include "exact/weights/natural.hpp"
#include "oddsmith/probability.hpp"

namespace oddsmith::exact {

using Real = Probability;

template <class W>
inline constexpr bool is_exact = std::is_same_v<W, Natural>;

template <class W>
W weight_of(std::uint64_t count) {
  if constexpr (is_exact<W>) {
    return Natural(count);
  } else {
    return Real::from_parts(static_cast<double>(count), 0);
  }
}

inline void add_product(Real& sum, const Real& a, const Real& b) { sum.add_product(a, b); }

/// `a - b`, where `a` is not less. The Real one is only as accurate as `b` is small beside `a`.
inline Natural difference(const Natural& a, const Natural& b) { return a - b; }
Real difference(const Real& a, const Real& b);

/// `part / whole`, rounded.
Real ratio(const Natural& part, const Natural& whole);
inline Real ratio(const Real& part, const Real& whole) { return part / whole; }

template <class W>
W power(W base, std::uint64_t exponent) {
  W result = exponent % 2 == 1 ? base : weight_of<W>(1);
  while ((exponent /= 2) != 0) {
    base *= base;
    if (exponent % 2 == 1) result *= base;
  }
  return result;
}

/// `value * times / over`, which must be whole for a Natural.
template <class W>
W rescaled(const W& value, std::uint64_t times, std::uint64_t over) {
  return value * weight_of<W>(times) / weight_of<W>(over);
}

/// What a weight holds outside itself.
inline std::size_t heap_bytes(const Natural& weight) { return weight.heap_bytes(); }
inline std::size_t heap_bytes(const Real&) { return 0; }

/// The words in a weight, or in its power. Costs are estimated from these.
inline std::size_t words(const Natural& weight) { return weight.size(); }
inline std::size_t words(const Real&) { return 1; }
double words_of_power(const Natural& base, double exponent);
inline double words_of_power(const Real&, double) { return 1; }

/// About the nanoseconds that it takes to multiply numbers of these many words.
double product_steps(double a, double b);

template <class W>
std::uint64_t product_steps(const W& a, const W& b) {
  const std::uint64_t plain = words(a) * words(b);
  return plain < 1024 ? plain + 1 : static_cast<std::uint64_t>(product_steps(1.0 * words(a), 1.0 * words(b)));
}

/// A sum whose rounding error stays small over billions of terms, because they are first added in small batches.
template <class W>
class LongSum {
 public:
  LongSum& operator+=(const W& term) {
    recent_ += term;
    if (!is_exact<W> && ++terms_ % 4096 == 0) settled_ += std::exchange(recent_, W());
    return *this;
  }
  /// The left operand is copied, and a copy of what was only just written stalls the processor.
  [[nodiscard]] W value() const { return settled_ + recent_; }

 private:
  W recent_;
  W settled_;
  std::uint32_t terms_ = 0;
};

}  // namespace oddsmith::exact
