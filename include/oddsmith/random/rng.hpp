#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "oddsmith/random/uniform.hpp"

namespace oddsmith {

static_assert(std::endian::native == std::endian::little, "Words are cut into lanes by their bytes in memory.");

/// A number of up to 256 bits that fixes every draw. Whoever knows it can replay them, or predict them.
struct Seed {
  std::array<std::uint64_t, 4> words{};  ///< Least significant first.

  constexpr Seed() = default;
  constexpr Seed(std::uint64_t number) : words{number} {}

  /// 256 fresh bits from the operating system.
  static Seed from_system();

  /// Reads a decimal number. Throws an `Error` of kind `usage` for anything else, or one of more than 256 bits.
  static Seed parse(std::string_view decimal);

  /// The decimal number.
  [[nodiscard]] std::string to_string() const;

  friend bool operator==(const Seed&, const Seed&) = default;
};

/// The generator: ChaCha8, as a standard uniform random bit generator of 64-bit words.
///
///     oddsmith::Rng rng(42);
///     const auto die = rng.between(1, 6);
///
/// A seed has 2^64 independent streams of 2^64 words each. They are the same on every platform and in every release.
/// Making a generator and seeking cost next to nothing; words are then made 128 at a time.
/// One generator serves one thread at a time, and a copy goes on to give the same words as the original.
class Rng {
 public:
  using result_type = std::uint64_t;

  /// Words made at a time. `fill` is fastest on whole batches, from a position that is a multiple of this.
  static constexpr std::size_t batch_words = 128;

  /// Seeds from the operating system.
  Rng() : Rng(Seed::from_system()) {}
  explicit Rng(const Seed& seed, std::uint64_t stream = 0) : seed_(seed), stream_(stream) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }

  result_type operator()() {
    if (used_ == Used{batch_words}) [[unlikely]]
      refill();
    const auto index = static_cast<std::size_t>(used_);
    used_ = Used{index + 1};
    return batch_[index];
  }

  /// One of 0 to `bound` - 1, each exactly as likely. A bound of 0 stands for 2^64.
  std::uint64_t below(std::uint64_t bound) { return detail::uniform_below(*this, bound); }

  /// One of `low` to `high`, both included. Needs `low` <= `high`.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    const auto start = static_cast<std::uint64_t>(low);
    return static_cast<std::int64_t>(start + below(static_cast<std::uint64_t>(high) - start + 1));
  }

  /// The next bytes of the stream, each word's low byte first. What is left of the last word is dropped.
  void fill(std::span<std::byte> bytes);
  void fill(std::span<std::uint8_t> lanes) { fill(std::as_writable_bytes(lanes)); }
  void fill(std::span<std::uint16_t> lanes) { fill(std::as_writable_bytes(lanes)); }
  void fill(std::span<std::uint32_t> lanes) { fill(std::as_writable_bytes(lanes)); }
  void fill(std::span<std::uint64_t> words) { fill(std::as_writable_bytes(words)); }

  /// Many numbers below `bound`, each exactly as likely, several to a word. A bound of 0 stands for 2^64.
  /// Both forms give the same numbers, which are not those of repeated calls to `below`.
  /// The 32-bit form throws an `Error` if the bound is over 2^32.
  void fill_below(std::span<std::uint32_t> numbers, std::uint64_t bound);
  void fill_below(std::span<std::uint64_t> numbers, std::uint64_t bound);

  /// Draws a seed, whose numbered streams can be handed to tasks that run in any order.
  Seed draw_seed() {
    Seed seed;
    for (std::uint64_t& word : seed.words) word = (*this)();
    return seed;
  }

  [[nodiscard]] const Seed& seed() const { return seed_; }
  [[nodiscard]] std::uint64_t stream() const { return stream_; }

  /// How many words of the stream come before the next one.
  [[nodiscard]] std::uint64_t position() const { return batch_end_ - batch_words + static_cast<std::size_t>(used_); }

  /// Moves to any position, in constant time.
  void seek(std::uint64_t position);
  void discard(std::uint64_t words) { seek(position() + words); }

  friend bool operator==(const Rng& a, const Rng& b) {
    return a.seed_ == b.seed_ && a.stream_ == b.stream_ && a.position() == b.position();
  }

 private:
  // A type of its own, so that a loop which stores integers need not assume that it overwrote this count.
  enum class Used : std::size_t {};

  void refill();

  alignas(64) std::array<std::uint64_t, batch_words> batch_;
  Seed seed_;
  std::uint64_t stream_;
  std::uint64_t batch_end_ = 0;  ///< The position just past `batch_`.
  Used used_{batch_words};
};

}  // namespace oddsmith
