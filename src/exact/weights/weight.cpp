#include "exact/weights/weight.hpp"

#include <algorithm>
#include <cmath>

#include "base/extended.hpp"

namespace oddsmith::exact {
namespace {

struct Leading {
  Extended digits;
  std::int64_t exponent;
};

Leading leading_limbs(const Natural& number) {
  Natural::Limb spare = 0;
  const auto limbs = number.limbs(spare);
  if (limbs.size() < 2) return {limbs.empty() ? Extended{0} : limbs[0], 0};
  return {limbs.back() * Extended{0x1p64} + limbs[limbs.size() - 2], 64 * static_cast<std::int64_t>(limbs.size() - 2)};
}

}  // namespace

Real difference(const Real& a, const Real& b) {
  if (!(b < a)) return {};
  const double taken = Real::from_parts(b.significand(), b.is_zero() ? 0 : b.exponent() - a.exponent()).value();
  return Real::from_parts(1, a.exponent()) * Real(a.significand() - taken);
}

Real ratio(const Natural& part, const Natural& whole) {
  if (whole.bits() <= 53 && part.bits() <= 53) return weight_of<Real>(part.word()) / weight_of<Real>(whole.word());
  const Leading top = leading_limbs(part);
  const Leading bottom = leading_limbs(whole);
  return {static_cast<double>(top.digits / bottom.digits), top.exponent - bottom.exponent};
}

double words_of_power(const Natural& base, double exponent) {
  const double bits = base.small() ? std::log2(std::max(1.0, 1.0 * base.word())) : 1.0 * base.bits();
  return std::max(1.0, bits * exponent / 64);
}

double product_steps(double a, double b) {
  // GMP's three ranges: schoolbook, Toom-Cook and FFT.
  const double shorter = std::min(a, b);
  if (shorter <= 32) return 1 + 0.5 * a * b;
  return std::max(a, b) * std::min(3 * std::sqrt(shorter), 10 * std::log2(shorter));
}

}  // namespace oddsmith::exact
