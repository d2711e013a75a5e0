#pragma once

#include <gtest/gtest.h>

#include <cstdint>

#include "base/hash.hpp"
#include "simd/dispatch.hpp"

namespace oddsmith {

/// Runs `check` once for each instruction set that this processor has.
template <class Check>
void on_every_target(Check check) {
  const auto targets = simd::supported_targets();
  for (const simd::Target& target : targets) {
    SCOPED_TRACE(target.name);
    simd::use_target(target);
    check();
  }
  simd::use_target(targets.front());
}

/// One word that stands for a long output.
template <class Numbers>
std::uint64_t digest(const Numbers& numbers) {
  std::uint64_t hash = 0;
  for (const auto number : numbers) hash = mix_hash(hash, static_cast<std::uint64_t>(number));
  return hash;
}

}  // namespace oddsmith
