#include "oddsmith/probability.hpp"

#include <algorithm>
#include <numbers>

#include "base/extended.hpp"
#include "base/format.hpp"

namespace oddsmith {

Probability::Probability(double significand, std::int64_t exponent) {
  if (significand == 0) return;
  if (const std::int64_t odd = exponent % exponent_step; odd != 0) {
    int own = 0;
    const double fraction = std::frexp(significand, &own);
    significand = std::ldexp(fraction, static_cast<int>((own + odd) % exponent_step));
    exponent += (own + odd) / exponent_step * exponent_step - odd;
  }
  for (; significand < floor && significand > 0; exponent -= exponent_step) significand *= step;
  for (; significand >= ceiling && std::isfinite(significand); exponent += exponent_step) significand *= 1 / step;
  significand_ = significand;
  exponent_ = std::clamp(exponent, -exponent_limit, exponent_limit);
}

double Probability::scaled_value() const {
  if (exponent_ < -2 * exponent_step) return 0;
  return std::ldexp(significand_, static_cast<int>(std::min(exponent_, 3 * exponent_step)));
}

double Probability::log() const { return std::log(significand_) + static_cast<double>(exponent_) * std::numbers::ln2; }

Probability::Decimal Probability::decimal() const {
  if (is_zero()) return {0, 0};
  // The fraction of exponent * log10(2) gives the digits, so the product is taken in fixed point, with 128 bits.
  constexpr std::uint64_t log10_2_high = 0x4D104D427DE7FBCC;
  constexpr std::uint64_t log10_2_low = 0x47C4ACD605BE48BC;
  int own = 0;
  const double near_one = 2 * std::frexp(significand_, &own);
  const __int128 twos = exponent_ + own - 1;
  const __int128 tens = twos * log10_2_high + (twos * log10_2_low >> 64);
  const Extended fraction = static_cast<std::uint64_t>(tens) * Extended{0x1p-64};
  // Tables print millions of these, and the extended power is twenty times slower than a corrected double one.
  const Extended exponent = fraction * extended::ln10;
  const auto rounded = static_cast<double>(exponent);
  const Extended digits = near_one * (1 + (exponent - rounded)) * std::exp(rounded);
  const auto whole = static_cast<std::int64_t>(tens >> 64);
  if (static_cast<double>(digits) < 10) return {static_cast<double>(digits), whole};
  return {std::max(1.0, static_cast<double>(digits / 10)), whole + 1};
}

std::string Probability::to_string() const {
  if (is_zero() || std::isnormal(value())) return fmt::format("{}", value());
  const auto [digits, tens] = decimal();
  return fmt::format("{}e{}", digits, tens);
}

}  // namespace oddsmith
