#pragma once

#include <cstddef>
#include <cstdint>

#include "oddsmith/random/rng.hpp"

namespace oddsmith::random {

/// A batch is 16 ChaCha blocks, interleaved: word 0 of each block, then word 1 of each, and so on. A vector that holds
/// one block in each lane stores its words just so, whatever its width, and nothing has to be transposed.
inline constexpr std::size_t batch_blocks = 16;
inline constexpr std::size_t batch_bytes = batch_blocks * 64;

/// Writes `count` batches of the original ChaCha (a 64-bit block counter, then a 64-bit nonce), from batch `first` on.
/// `rounds` is even; tests raise it to 20 to compare with other implementations.
void chacha_batches(const Seed& key, std::uint64_t nonce, std::uint64_t first, std::size_t count, std::byte* out,
                    int rounds = 8);

}  // namespace oddsmith::random
