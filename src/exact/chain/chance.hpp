#pragma once

#include "exact/weights/big.hpp"
#include "exact/weights/weight.hpp"

namespace oddsmith::exact {

/// A fraction that is not negative. Sums keep the least common denominator, but cancel only when asked to: along most
/// chains there is little to cancel, and looking for it would be most of the work.
struct BigRatio {
  Natural above;
  Natural below{1};

  [[nodiscard]] bool is_zero() const { return above.is_zero(); }

  /// `sum += a * b`.
  friend void add_product(BigRatio& sum, const BigRatio& a, const BigRatio& b) {
    if (a.is_zero() || b.is_zero()) return;
    const Natural below = a.below * b.below;
    if (sum.is_zero()) sum.below = below;
    if (below == sum.below) return add_product(sum.above, a.above, b.above);
    const Natural common = gcd(sum.below, below);
    const Natural more = sum.below / common;
    if (const Natural missing = below / common; !missing.is_one()) sum = {sum.above * missing, sum.below * missing};
    add_product(sum.above, a.above, b.above * more);
  }
  BigRatio& operator+=(const BigRatio& other) {
    if (is_zero()) return *this = other;
    add_product(*this, other, {Natural(1)});
    return *this;
  }
  friend BigRatio operator+(BigRatio a, const BigRatio& b) { return std::move(a += b); }
  friend BigRatio operator*(const BigRatio& a, const BigRatio& b) { return {a.above * b.above, a.below * b.below}; }
  friend BigRatio operator/(const BigRatio& a, const BigRatio& b) { return {a.above * b.below, a.below * b.above}; }
  friend bool operator>(const BigRatio& a, const BigRatio& b) { return a.above * b.below > b.above * a.below; }
};

/// Chains divide, so they need more than a table's weights: fractions, where those are integers.
template <class W>
using Chance = std::conditional_t<is_exact<W>, BigRatio, Real>;

inline BigRatio cancelled(const BigRatio& ratio) {
  if (ratio.is_zero()) return {};
  const Natural common = gcd(ratio.above, ratio.below);
  return common.is_one() ? ratio : BigRatio{ratio.above / common, ratio.below / common};
}
inline Real cancelled(const Real& real) { return real; }

inline BigRatio chance_of(const Natural& part, const Natural& whole) { return cancelled({part, whole}); }
inline Real chance_of(const Real& part, const Real& whole) { return part / whole; }

template <class W>
Chance<W> certainty() {
  return chance_of(weight_of<W>(1), weight_of<W>(1));
}

inline Real rounded(const BigRatio& chance) { return ratio(chance.above, chance.below); }
inline Real rounded(const Real& chance) { return chance; }

inline mpq_class to_fraction(const BigRatio& chance) { return to_fraction(chance.above) / to_fraction(chance.below); }

/// About the nanoseconds of one operation on it, and what it holds outside itself.
inline std::uint64_t steps_of(const BigRatio& ratio) {
  return 30 + words(ratio.above) + 20 * product_steps(ratio.below, ratio.below);
}
inline std::uint64_t steps_of(const Real&) { return 5; }
inline std::size_t heap_bytes(const BigRatio& ratio) { return ratio.above.heap_bytes() + ratio.below.heap_bytes(); }

}  // namespace oddsmith::exact
