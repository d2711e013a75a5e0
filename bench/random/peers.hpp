#pragma once

// What an expert would write instead of calling us. The generators are the fastest in common use, and predictable.

#include <array>
#include <bit>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "oddsmith/random/uniform.hpp"

namespace peers {

using oddsmith::detail::falling_product;
using oddsmith::detail::surplus;
using oddsmith::detail::take_digits;
using Word = std::uint64_t;

struct Lehmer128 {
  __uint128_t state = 0x9E3779B97F4A7C15;

  Word operator()() { return static_cast<Word>((state *= 0xDA942042E4DD58B5) >> 64); }
};

struct Xoshiro256PlusPlus {
  std::array<Word, 4> s{0x9E3779B97F4A7C15, 0xD6E8FEB86659FD93, 0xDA942042E4DD58B5, 1};

  Word operator()() {
    const Word result = std::rotl(s[0] + s[3], 23) + s[0];
    const Word shifted = s[1] << 17;
    s[2] ^= s[0], s[3] ^= s[1], s[1] ^= s[2], s[0] ^= s[3];
    s[2] ^= shifted, s[3] = std::rotl(s[3], 45);
    return result;
  }
};

template <std::size_t count>
[[gnu::always_inline]] inline void batches(std::uint32_t* items, Word& left, Word stop, Word bound, Lehmer128& words) {
  for (; left > stop; left -= count) {
    std::array<Word, count> digits;
    if (Word rest = take_digits(words(), left, digits); rest < bound) [[unlikely]] {
      bound = falling_product(left, count);
      for (const Word rejected = surplus(bound); rest < rejected;) rest = take_digits(words(), left, digits);
    }
#pragma GCC unroll 6
    for (std::size_t i = 0; i < count; ++i) std::swap(items[left - 1 - i], items[digits[i]]);
  }
}

/// Brackett-Rozinsky and Lemire, "Batched Ranged Random Integer Generation", for up to 2^30 items.
[[gnu::noinline]] inline void batched_shuffle(std::span<std::uint32_t> items, Lehmer128& generator) {
  Lehmer128 words = generator;  // So that it stays in registers.
  Word left = items.size();
  batches<2>(items.data(), left, 1 << 19, 1ULL << 60, words);
  batches<3>(items.data(), left, 1 << 14, 1ULL << 57, words);
  batches<4>(items.data(), left, 1 << 11, 1ULL << 56, words);
  batches<5>(items.data(), left, 1 << 9, 1ULL << 55, words);
  batches<6>(items.data(), left, 6, 1ULL << 54, words);
  batches<1>(items.data(), left, 1, 6, words);
  generator = words;
}

/// One word and six swaps for each draw, in a deck that never needs sorting again.
[[gnu::noinline]] inline void six_of_49(std::span<std::uint32_t> rows, Xoshiro256PlusPlus& generator) {
  constexpr Word rejected = surplus(falling_product<Word>(49, 6));
  Xoshiro256PlusPlus words = generator;
  std::array<std::uint32_t, 49> deck;
  std::iota(deck.begin(), deck.end(), 0);
  for (std::size_t at = 0; at < rows.size(); at += 6) {
    std::array<Word, 6> digits;
    while (take_digits<Word>(words(), 49, digits) < rejected) {
    }
#pragma GCC unroll 6
    for (std::size_t i = 0; i < 6; ++i) {
      std::swap(deck[i], deck[i + digits[i]]);
      rows[at + i] = deck[i];
    }
  }
  generator = words;
}

/// The naive way to N distinct numbers below N, at its best: a fast generator, and a flag for each number.
inline void draw_and_retry(std::span<std::uint32_t> numbers, std::vector<char>& taken, Lehmer128& words) {
  taken.assign(numbers.size(), 0);
  for (std::uint32_t& number : numbers) {
    do {
      number = static_cast<std::uint32_t>(oddsmith::detail::uniform_below(words, Word{numbers.size()}));
    } while (std::exchange(taken[number], 1) != 0);
  }
}

}  // namespace peers
