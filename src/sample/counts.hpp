#pragma once

#include <cstdint>
#include <limits>
#include <vector>

namespace oddsmith::sample {

/// What is known of a die's outcomes without rolling it. An outcome that is too rare to have turned up can still move
/// the mean, and this says by how much at most.
struct Reach {
  static constexpr double unknown = std::numeric_limits<double>::infinity();
  double low = -unknown;
  double high = unknown;
  double from_mean = unknown;  ///< Outcomes further than this from the mean are too rare ever to matter.
};

/// How often each outcome of one die came up. The empty die has none.
struct Counts {
  std::vector<std::int64_t> outcomes;  ///< Ascending.
  std::vector<std::uint64_t> counts;   ///< None is 0.
  Reach reach;

  /// Adds the counts of other trials of the same die.
  void merge(const Counts& other);
};

}  // namespace oddsmith::sample
