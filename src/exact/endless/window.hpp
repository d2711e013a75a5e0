#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/extended.hpp"
#include "exact/tables/table.hpp"

namespace oddsmith::exact {

/// An outcome, or an infinity.
using Edge = Extended;
inline constexpr Edge infinity = std::numeric_limits<double>::infinity();

/// The outcome nearest to an edge.
inline Outcome outcome_at(Edge edge) {
  return edge <= dice::lowest_outcome    ? dice::lowest_outcome
         : edge >= dice::highest_outcome ? dice::highest_outcome
                                         : static_cast<Outcome>(edge);
}

/// A range of outcomes, which may be open on either side.
struct Window {
  Edge low = -infinity;
  Edge high = infinity;

  /// What `hull` starts from.
  static Window none() { return {infinity, -infinity}; }

  static Window at(Outcome outcome) { return {static_cast<Edge>(outcome), static_cast<Edge>(outcome)}; }

  template <class W>
  static Window of(const Table<W>& table) {
    return {static_cast<Edge>(table.low()), static_cast<Edge>(table.high())};
  }

  [[nodiscard]] bool open_below() const { return extended::isinf(low); }
  [[nodiscard]] bool open_above() const { return extended::isinf(high); }
  [[nodiscard]] bool closed() const { return !open_below() && !open_above(); }
  [[nodiscard]] bool holds(const Window& other) const { return low <= other.low && other.high <= high; }
  /// The greatest distance from 0.
  [[nodiscard]] Edge magnitude() const { return std::max(-low, high); }

  [[nodiscard]] Window hull(const Window& other) const {
    return {std::min(low, other.low), std::max(high, other.high)};
  }
  [[nodiscard]] Window within(const Window& other) const {
    return {std::max(low, other.low), std::min(high, other.high)};
  }

  /// Where this one's outcomes go when they are clamped to `other`.
  [[nodiscard]] Window clamped(const Window& other) const {
    return {std::clamp(low, other.low, other.high), std::clamp(high, other.low, other.high)};
  }

  /// Where a term matters to a sum that is seen through this window, when the other terms add up to within `rest`.
  [[nodiscard]] Window less(const Window& rest) const { return {low - rest.high, high - rest.low}; }

  friend Window operator-(const Window& a) { return {-a.high, -a.low}; }
  friend Window operator+(const Window& a, const Window& b) { return {a.low + b.low, a.high + b.high}; }
  friend Window operator*(const Window& a, const Window& b) {
    const auto times = [](Edge x, Edge y) { return x == 0 || y == 0 ? Edge{0} : x * y; };
    const auto [low, high] =
        std::minmax({times(a.low, b.low), times(a.low, b.high), times(a.high, b.low), times(a.high, b.high)});
    return {low, high};
  }
  friend Window operator*(const Window& a, std::int64_t count) {
    return a * Window{static_cast<Edge>(count), static_cast<Edge>(count)};
  }
};

}  // namespace oddsmith::exact
