#pragma once

#include <cstdint>

namespace oddsmith {

/// Trials are numbered from 0, and the outcome of each depends only on the seed and its number.
struct TrialRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;

  [[nodiscard]] std::uint64_t end() const { return first + count; }
  friend bool operator==(const TrialRange&, const TrialRange&) = default;
};

/// A 95% confidence interval.
struct Interval {
  double low = 0;
  double high = 0;

  friend bool operator==(const Interval&, const Interval&) = default;
};

}  // namespace oddsmith
