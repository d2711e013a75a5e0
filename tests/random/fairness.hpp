#pragma once

// Chi-square tests over every outcome of a small input. Seeds are fixed, so a pass is never luck that runs out.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace oddsmith {

/// Pearson's statistic in standard deviations, by Wilson and Hilferty's cube root. Fails beyond 4.5, either way: a fair
/// source does so once in 150,000 tries. An outcome that is impossible must not appear at all.
inline testing::AssertionResult fits(const std::vector<std::uint64_t>& counts, const std::vector<double>& chances) {
  double trials = 0;
  for (const std::uint64_t count : counts) trials += static_cast<double>(count);
  double statistic = 0;
  double freedom = -1;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if (chances[i] == 0) {
      if (counts[i] != 0) return testing::AssertionFailure() << "the impossible outcome " << i << " came up";
      continue;
    }
    const double expected = trials * chances[i];
    statistic += std::pow(static_cast<double>(counts[i]) - expected, 2) / expected;
    ++freedom;
  }
  const double variance = 2 / (9 * freedom);
  const double deviations = (std::cbrt(statistic / freedom) - 1 + variance) / std::sqrt(variance);
  return (std::abs(deviations) < 4.5 ? testing::AssertionSuccess() : testing::AssertionFailure())
         << "chi-square " << statistic << " on " << freedom << " degrees of freedom";
}

/// Counts the ordered choices of `count` numbers below `population`.
class Orders {
 public:
  Orders(std::size_t count, std::size_t population)
      : count_(count), population_(population), counts_(static_cast<std::size_t>(std::pow(population, count))) {}

  template <class Number>
  void add(const Number* picks) {
    std::size_t cell = 0;
    for (std::size_t i = count_; i-- > 0;) cell = cell * population_ + static_cast<std::size_t>(picks[i]);
    ++counts_.at(cell);
  }

  /// Whether each pick was made from those left in proportion to its weight, or else evenly.
  [[nodiscard]] testing::AssertionResult fair(std::vector<double> weights = {}) const {
    if (weights.empty()) weights.assign(population_, 1);
    double total = 0;
    for (const double weight : weights) total += weight;
    std::vector<double> chances(counts_.size(), 1);
    for (std::size_t cell = 0; cell < counts_.size(); ++cell) {
      std::vector<double> left = weights;
      double sum = total;
      for (std::size_t i = 0, rest = cell; i < count_; ++i, rest /= population_) {
        double& weight = left[rest % population_];
        chances[cell] *= weight / sum;
        sum -= weight;
        weight = 0;
      }
    }
    return fits(counts_, chances);
  }

 private:
  std::size_t count_;
  std::size_t population_;
  std::vector<std::uint64_t> counts_;
};

}  // namespace oddsmith
