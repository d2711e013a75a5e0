#include "oddsmith/random/rng.hpp"

#include <algorithm>
#include <cstring>

#include "random/chacha.hpp"

namespace oddsmith {

static_assert(Rng::batch_words * sizeof(std::uint64_t) == random::batch_bytes);

void Rng::refill() {
  random::chacha_batches(seed_, stream_, batch_end_ / batch_words, 1, reinterpret_cast<std::byte*>(batch_.data()));
  batch_end_ += batch_words;
  used_ = Used{0};
}

void Rng::seek(std::uint64_t position) {
  const std::size_t within = position % batch_words;
  batch_end_ = position - within;
  used_ = Used{batch_words};
  if (within == 0) return;
  refill();
  used_ = Used{within};
}

void Rng::fill(std::span<std::byte> bytes) {
  constexpr std::size_t word_bytes = sizeof(std::uint64_t);
  while (!bytes.empty()) {
    if (used_ == Used{batch_words}) {
      if (const std::size_t whole = bytes.size() / random::batch_bytes; whole > 0) {
        random::chacha_batches(seed_, stream_, batch_end_ / batch_words, whole, bytes.data());
        batch_end_ += whole * batch_words;
        bytes = bytes.subspan(whole * random::batch_bytes);
        continue;
      }
      refill();
    }
    const auto used = static_cast<std::size_t>(used_);
    const std::size_t size = std::min(bytes.size(), (batch_words - used) * word_bytes);
    std::memmove(bytes.data(), &batch_[used], size);  // GCC would inline a bounded memcpy as a slow `rep movs`.
    used_ = Used{used + (size + word_bytes - 1) / word_bytes};
    bytes = bytes.subspan(size);
  }
}

}  // namespace oddsmith
