#pragma once

// Turning random words into bounded integers without bias. It is written over the type of the word, so that tests can
// feed a narrow version every word there is.

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace oddsmith::detail {

template <class Word>
struct Product {
  Word high;
  Word low;
};

template <class Word>
inline Product<Word> multiply(Word a, Word b) {
  constexpr int bits = std::numeric_limits<Word>::digits;
  if constexpr (bits < 64) {
    const std::uint64_t product = std::uint64_t{a} * b;
    return {static_cast<Word>(product >> bits), static_cast<Word>(product)};
  } else {
#if defined(__x86_64__) && !defined(__clang__)
    // GCC passes a chain of 128-bit products through the stack, which makes a shuffle half as slow again.
    Product<Word> product;
    asm("mulq %3" : "=a"(product.low), "=d"(product.high) : "0"(a), "r"(b) : "cc");
    return product;
#else
    const __uint128_t product = __uint128_t{a} * b;
    return {static_cast<Word>(product >> bits), static_cast<Word>(product)};
#endif
  }
}

/// 2^bits modulo `bound`: how many words must be rejected for the rest to divide evenly among the results.
template <class Word>
constexpr Word surplus(Word bound) {
  return static_cast<Word>(Word{0} - bound) % bound;
}

/// Lemire's method makes the high half of word × bound the result. The words that give one result have low halves
/// `bound` apart, so rejecting the low halves under `surplus` leaves every result the same number of words.
/// This returns `word`, or else the first of `words` that is not rejected.
template <class Words, class Word>
inline Word first_fair(Word word, Word bound, Words& words) {
  const auto low_half = [&] { return static_cast<Word>(std::uint64_t{word} * bound); };
  if (low_half() >= bound) [[likely]]  // The surplus is less than the bound: this saves a division.
    return word;
  const Word rejected = surplus(bound);
  while (low_half() < rejected) word = words();
  return word;
}

/// One of 0 to `bound` - 1, or any word if `bound` is 0.
template <class Words, class Word>
inline Word uniform_below(Words& words, Word bound) {
  return bound == 0 ? words() : multiply(first_fair(words(), bound, words), bound).high;
}

/// Takes digits below `bound`, `bound` - 1 and so on out of one word, and returns what is left of it.
///
/// This is Lemire's method with the product of the bounds as its bound, and the result read in mixed radix
/// (Brackett-Rozinsky and Lemire, "Batched Ranged Random Integer Generation"). What is left is the low half.
template <class Word, std::size_t count>
inline Word take_digits(Word word, Word bound, std::array<Word, count>& digits) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) {
    const Product<Word> product = multiply<Word>(word, bound - i);
    digits[i] = product.high;
    word = product.low;
  }
  return word;
}

/// `bound` × (`bound` - 1) × ..., with `count` factors.
template <class Word>
constexpr Word falling_product(Word bound, std::size_t count) {
  Word product = 1;
  for (std::size_t i = 0; i < count; ++i) product *= bound - i;
  return product;
}

}  // namespace oddsmith::detail
