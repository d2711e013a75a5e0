// Proofs by exhaustion: the library's own templates, on narrow words, are fed every word there is.

#include "oddsmith/random/uniform.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <vector>

#include "fairness.hpp"
#include "oddsmith/random.hpp"

namespace oddsmith {
namespace {

/// Gives one word, and after it a word that no bound here rejects.
template <class Word>
struct OneWord {
  using result_type = Word;
  Word word;
  int reads = 0;

  Word operator()() { return reads++ == 0 ? word : static_cast<Word>(-1); }
};

/// How many words give each result, among those that are accepted at once.
template <class Word, class Method>
std::vector<unsigned> words_per_result(unsigned bound, Method method) {
  std::vector<unsigned> counts(bound);
  for (unsigned word = 0; word <= static_cast<Word>(-1); ++word) {
    OneWord<Word> words{static_cast<Word>(word)};
    const Word result = method(words, static_cast<Word>(bound));
    if (words.reads == 1) ++counts.at(result);
  }
  return counts;
}

const auto lemire = [](auto& words, auto bound) { return detail::uniform_below(words, bound); };

TEST(EveryWord, GivesEachResultTheSameShare) {
  for (unsigned bound = 1; bound < 256; ++bound) {
    EXPECT_EQ(words_per_result<std::uint8_t>(bound, lemire), std::vector<unsigned>(bound, 256 / bound)) << bound;
  }
  for (const unsigned bound : {6, 49, 1000, 32'769, 65'535}) {
    EXPECT_EQ(words_per_result<std::uint16_t>(bound, lemire), std::vector<unsigned>(bound, 65'536 / bound)) << bound;
  }
}

TEST(EveryWord, ExposesAMethodThatDoesNotReject) {
  const auto planted = [](auto& words, auto bound) { return detail::multiply(words(), bound).high; };
  EXPECT_NE(words_per_result<std::uint8_t>(6, planted), std::vector<unsigned>(6, 256 / 6));
}

/// Runs `steps` on a deck with each 16-bit word. `reads` is how many words it takes if it rejects none.
template <class Steps>
void expect_equal_shares(std::uint16_t size, unsigned outcomes, int reads, Steps steps) {
  std::map<std::uint64_t, unsigned> counts;
  for (unsigned word = 0; word < 65'536; ++word) {
    std::array<std::uint8_t, 16> deck;
    std::iota(deck.begin(), deck.end(), 0);
    OneWord<std::uint16_t> words{static_cast<std::uint16_t>(word)};
    steps(detail::FisherYates<std::uint8_t*, OneWord<std::uint16_t>>{deck.data(), size, words});
    std::uint64_t order = 0;
    for (const std::uint8_t card : deck) order = order << 4 | card;
    if (words.reads == reads) ++counts[order];
  }
  EXPECT_EQ(counts.size(), outcomes);
  EXPECT_TRUE(std::ranges::all_of(counts, [&](const auto& each) { return each.second == 65'536 / outcomes; }));
}

TEST(EveryWord, GivesEachOrderTheSameShareInABatchOfSwaps) {
  expect_equal_shares(13, 13, 2, [](auto shuffle) { shuffle.template step_down_to<1>(12); });
  expect_equal_shares(13, 13 * 12, 2, [](auto shuffle) { shuffle.template step_down_to<2>(11); });
  expect_equal_shares(13, 13 * 12 * 11, 2, [](auto shuffle) { shuffle.template step_down_to<3>(10); });
  expect_equal_shares(9, 9 * 8 * 7 * 6, 2, [](auto shuffle) { shuffle.template step_down_to<4>(5); });
  expect_equal_shares(8, 8 * 7 * 6 * 5 * 4, 2, [](auto shuffle) { shuffle.template step_down_to<5>(3); });
  expect_equal_shares(7, 5040, 2, [](auto shuffle) { shuffle.template step_down_to<6>(1); });
  expect_equal_shares(6, 720, 1, [](auto shuffle) { shuffle.finish(1); });
}

/// Sorts numbers below a multiple of three by their remainder. Without rejection, a bound of three quarters of the
/// words gives one remainder half the time.
template <class Draw>
testing::AssertionResult thirds_are_fair(Draw draw) {
  std::vector<std::uint64_t> counts(3);
  for (int i = 0; i < 10'000; ++i) ++counts[draw() % 3];
  return fits(counts, {1. / 3, 1. / 3, 1. / 3});
}

TEST(Bounded, RejectsAtFullWidth) {
  Rng rng(1);
  constexpr std::uint64_t bound = 3ULL << 62;
  EXPECT_TRUE(thirds_are_fair([&] { return rng.below(bound); }));
  std::vector<std::uint64_t> numbers(10'000);
  rng.fill_below(numbers, bound);
  EXPECT_TRUE(thirds_are_fair([next = numbers.begin()]() mutable { return *next++; }));
  EXPECT_FALSE(thirds_are_fair([&] { return detail::multiply(rng(), bound).high; }));
}

TEST(Bounded, IsEvenInBulk) {
  Rng rng(2);
  for (const std::size_t bound : {6, 993, 1025}) {
    std::vector<std::uint32_t> numbers(200'000);
    rng.fill_below(numbers, bound);
    Orders orders(1, bound);
    for (const std::uint32_t& number : numbers) orders.add(&number);
    EXPECT_TRUE(orders.fair()) << bound;
  }
}

}  // namespace
}  // namespace oddsmith
