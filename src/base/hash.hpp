#pragma once

#include <cstdint>

namespace oddsmith {

/// Folds one more word into a hash. It is unsalted, so tables iterate alike in every run.
constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t word) {
  hash = (hash * 0xD6E8FEB86659FD93 + word + 1) * 0x9E3779B97F4A7C15;
  return hash ^ (hash >> 32);
}

}  // namespace oddsmith
