#pragma once

#include <compare>
#include <cstdint>
#include <string>

namespace oddsmith {

/// The value of an outcome, which notation such as `d6/2` can make a fraction. It is in lowest terms, and the
/// denominator is positive.
struct Ratio {
  std::int64_t numerator = 0;
  std::int64_t denominator = 1;

  [[nodiscard]] bool whole() const { return denominator == 1; }
  [[nodiscard]] double value() const { return static_cast<double>(numerator) / static_cast<double>(denominator); }

  /// "7/2", or "3" for a whole number.
  [[nodiscard]] std::string to_string() const {
    return whole() ? std::to_string(numerator) : std::to_string(numerator) + '/' + std::to_string(denominator);
  }

  friend bool operator==(const Ratio&, const Ratio&) = default;
  friend std::strong_ordering operator<=>(const Ratio& a, const Ratio& b) {
    if (a.denominator == b.denominator) return a.numerator <=> b.numerator;
    return __int128_t{a.numerator} * b.denominator <=> __int128_t{b.numerator} * a.denominator;
  }
};

}  // namespace oddsmith
