#pragma once

// Trials are rolled in blocks, each from a stream of its own. The first blocks are small and double in size, so that a
// short run of a slow program rolls little more than it was asked to.

#include <algorithm>
#include <bit>
#include <cstdint>

#include "oddsmith/trials.hpp"

namespace oddsmith::sampling {

inline constexpr std::uint64_t smallest_block = 16;
inline constexpr std::uint64_t largest_block = 1 << 16;

/// The number of the last trial is less than this.
inline constexpr std::uint64_t most_trials = std::uint64_t{1} << 63;

/// The block that holds a trial.
constexpr TrialRange block_of(std::uint64_t trial) {
  const std::uint64_t size = std::clamp(std::bit_floor(trial), smallest_block, largest_block);
  return {trial - trial % size, size};
}

}  // namespace oddsmith::sampling
