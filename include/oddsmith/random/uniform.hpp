#pragma once

// Turning random words into bounded integers without bias. It is written over the type of the word, so that tests can
// feed a narrow version every word there is.

#include <cstdint>
#include <limits>

namespace oddsmith::detail {

template <class Word>
struct Product {
  Word high;
  Word low;
};

template <class Word>
constexpr Product<Word> multiply(Word a, Word b) {
  constexpr int bits = std::numeric_limits<Word>::digits;
  if constexpr (bits < 64) {
    const std::uint64_t product = std::uint64_t{a} * b;
    return {static_cast<Word>(product >> bits), static_cast<Word>(product)};
  } else {
    const __uint128_t product = __uint128_t{a} * b;
    return {static_cast<Word>(product >> bits), static_cast<Word>(product)};
  }
}

/// 2^bits modulo `bound`: how many words must be rejected for the rest to divide evenly among the results.
template <class Word>
constexpr Word surplus(Word bound) {
  return static_cast<Word>(Word{0} - bound) % bound;
}

/// Lemire's method. The high half of word × bound is the result. The words that give one result have low halves
/// `bound` apart, so rejecting the low halves under `surplus` leaves every result the same number of words.
template <class Words, class Word = typename Words::result_type>
Word uniform_below(Words& words, Word bound) {
  if (bound == 0) [[unlikely]]
    return words();
  Product<Word> product = multiply<Word>(words(), bound);
  if (product.low < bound) [[unlikely]] {  // The surplus is less than the bound, so the division is seldom needed.
    const Word rejected = surplus(bound);
    while (product.low < rejected) product = multiply<Word>(words(), bound);
  }
  return product.high;
}

}  // namespace oddsmith::detail
