#pragma once

#include <cstdint>
#include <vector>

#include "oddsmith/trials.hpp"

namespace oddsmith::sampling {

/// How often each outcome of one die came up. The empty die has none.
struct Counts {
  std::vector<std::int64_t> outcomes;  ///< Ascending.
  std::vector<std::uint64_t> counts;   ///< None is 0.
  Reach reach;

  /// Adds the counts of other trials of the same die.
  void merge(const Counts& other);
};

}  // namespace oddsmith::sampling
