#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

#include "fairness.hpp"
#include "oddsmith/error.hpp"
#include "oddsmith/random.hpp"
#include "random/watched.hpp"

namespace oddsmith {
namespace {

using Deck = std::vector<std::uint32_t>;

Deck in_order(std::size_t size) {
  Deck deck(size);
  std::iota(deck.begin(), deck.end(), 0);
  return deck;
}

Deck shuffled(std::size_t size, unsigned threads = 1) {
  Deck deck(size);
  Rng rng(1);
  permutation(deck, rng, threads);
  return deck;
}

/// Tests the first `count` places after `shuffle`.
template <class Shuffle>
testing::AssertionResult is_fair(std::size_t count, std::size_t size, int trials, Shuffle shuffle) {
  Rng rng(7);
  Orders orders(count, size);
  const Deck fresh = in_order(size);
  Deck deck;
  for (int trial = 0; trial < trials; ++trial) {
    deck = fresh;
    shuffle(deck, rng);
    orders.add(deck.data());
  }
  return orders.fair();
}

TEST(Shuffle, GivesEveryOrderAlike) {
  for (const std::size_t size : {2, 3, 4, 5, 6}) {
    EXPECT_TRUE(is_fair(size, size, 30'000, [](Deck& deck, Rng& rng) { shuffle(deck, rng); })) << size;
  }
}

TEST(Shuffle, IsFairAcrossBatches) {
  const auto last_three = [](Deck& deck, Rng& rng) {
    shuffle(deck, rng);
    std::ranges::reverse(deck);
  };
  EXPECT_TRUE(is_fair(3, 8, 20'000, last_three));
  EXPECT_TRUE(is_fair(3, 14, 40'000, last_three));
}

TEST(Shuffle, PartlyGivesEveryChoiceAlike) {
  EXPECT_TRUE(is_fair(3, 9, 30'000, [](Deck& deck, Rng& rng) { partial_shuffle(deck, 3, rng); }));
  EXPECT_TRUE(is_fair(4, 4, 10'000, [](Deck& deck, Rng& rng) { partial_shuffle(deck, 99, rng); }));
}

auto scattering(const detail::ShufflePlan& plan) {
  return [plan](Deck& deck, Rng& rng) {
    detail::scatter_shuffle(detail::ItemsAt(deck.data()), deck.size(), rng, 1, plan);
  };
}

TEST(Scatter, GivesEveryOrderAlike) {
  // Recursion down to single items, then Fisher-Yates in the buckets, then two stripes, then more buckets than items.
  EXPECT_TRUE(is_fair(4, 4, 3'000, scattering({.most_direct = 1, .buckets = 3, .least_stripe = 99})));
  EXPECT_TRUE(is_fair(6, 6, 15'000, scattering({.most_direct = 6, .buckets = 3, .least_stripe = 99})));
  EXPECT_TRUE(is_fair(6, 6, 15'000, scattering({.most_direct = 6, .buckets = 3, .least_stripe = 3})));
  EXPECT_TRUE(is_fair(4, 4, 3'000, scattering({.most_direct = 4, .buckets = 7, .least_stripe = 99})));
}

TEST(Scatter, IsFairWhereLabelsGoInGroups) {
  EXPECT_TRUE(is_fair(2, 30, 10'000, scattering({.most_direct = 30, .buckets = 3, .least_stripe = 99})));
  EXPECT_TRUE(is_fair(1, 100, 5'000, scattering({.most_direct = 100, .buckets = 3, .least_stripe = 25})));
}

TEST(PlantedBias, IsCaught) {
  const auto swap_with_any = [](Deck& deck, Rng& rng) {
    for (std::uint32_t& card : deck) std::swap(card, deck[rng.below(deck.size())]);
  };
  EXPECT_FALSE(is_fair(4, 4, 3'000, swap_with_any));
  const auto modulo_of_five_bits = [](Deck& deck, Rng& rng) {
    for (std::size_t i = 1; i < deck.size(); ++i) std::swap(deck[i], deck[rng() % 32 % (i + 1)]);
  };
  EXPECT_FALSE(is_fair(5, 5, 30'000, modulo_of_five_bits));
}

/// Leaves one bucket in four unshuffled.
struct LazyItems final : detail::Items {
  explicit LazyItems(Deck& deck) : real(deck.data()) {}
  void fisher_yates(std::size_t begin, std::size_t size, Rng& rng) const override {
    if (rng.below(4) != 0) real.fisher_yates(begin, size, rng);
  }
  std::size_t scatter(std::size_t source, std::span<const std::uint8_t> labels,
                      detail::Buckets& buckets) const override {
    return real.scatter(source, labels, buckets);
  }
  void swap_runs(std::size_t a, std::size_t b, std::size_t size) const override { real.swap_runs(a, b, size); }

  detail::ItemsAt<std::uint32_t*> real;
};

TEST(PlantedBias, IsCaughtInsideTheScatter) {
  EXPECT_FALSE(is_fair(4, 4, 6'000, [](Deck& deck, Rng& rng) {
    detail::scatter_shuffle(LazyItems(deck), deck.size(), rng, 1, {.most_direct = 4, .buckets = 3, .least_stripe = 99});
  }));
}

/// The frozen definition, with no batching of the swaps.
Deck plain_fisher_yates(std::size_t size, std::size_t count, Rng& rng) {
  Deck deck = in_order(size);
  const std::size_t stop = size - std::min(count, size - 1);
  std::uint64_t next = rng();
  for (std::size_t left = size, steps = 1; steps != 0; left -= steps) {
    steps = left > 1 << 20 ? 2 : left > 1 << 15 ? 3 : left > 1 << 12 ? 4 : left > 1 << 10 ? 5 : 6;
    const bool last = left < stop + steps;
    if (last) steps = left - stop;
    std::uint64_t product = 1;
    for (std::size_t i = 0; i < steps; ++i) product *= left - i;
    std::uint64_t word = last ? next : std::exchange(next, rng());
    while (word * product < (0 - product) % product) word = rng();
    auto number = static_cast<std::uint64_t>(__uint128_t{word} * product >> 64);
    for (std::size_t i = 0; i < steps; ++i) {
      product /= left - i;
      std::swap(deck[size - left + i], deck[size - left + i + number / product]);
      number %= product;
    }
    if (last) break;
  }
  return deck;
}

TEST(Shuffle, AgreesWithThePlainMethod) {
  for (const std::size_t size : {2, 6, 7, 52, 1024, 1025, 1029, 4097, 32'770, 1'048'580}) {
    for (const std::size_t count : {1, 5, 6, 13, 40'000}) {
      Rng plain(size);
      Rng rng(size);
      Deck deck = in_order(size);
      partial_shuffle(deck, count, rng);
      EXPECT_TRUE(deck == plain_fisher_yates(size, count, plain)) << count << " of " << size;
      EXPECT_EQ(rng, plain);
    }
  }
}

TEST(Shuffle, KeepsEveryItemAndIgnoresTheThreadCount) {
  for (const std::size_t size : {0, 1, 2, 1 << 20, (1 << 20) + 1, 9'000'001}) {
    const Deck deck = shuffled(size);
    std::vector<char> seen(size);
    char* const marks = seen.data();
    for (const std::uint32_t* card = deck.data(); card != deck.data() + size; ++card) marks[*card] = 1;
    EXPECT_EQ(std::ranges::find(seen, 0), seen.end()) << size;
    EXPECT_TRUE(deck == shuffled(size, 3)) << size;
  }
}

TEST(Shuffle, UnderABudgetGivesTheSameOrderOrStopsWithEveryItem) {
  constexpr std::size_t size = 9'000'000;  // Enough for two threads to scatter.
  const auto raw = [](Deck& deck) { return RawItems{deck.data(), deck.size(), sizeof deck[0], sizeof deck[0]}; };
  Deck plain = in_order(size);
  Deck watched = plain;
  Rng rng(1);
  Rng same(1);
  Budget ample({.seconds = Limits::no_time_limit, .threads = 2, .watcher = nullptr});
  shuffle(plain, rng);
  random::shuffle(raw(watched), same, ample);
  EXPECT_TRUE(watched == plain);

  Budget spent({.seconds = 0, .threads = 2, .watcher = nullptr});
  EXPECT_THROW(random::shuffle(raw(watched), same, spent), Error);
  std::vector<bool> seen(size);
  for (const std::uint32_t card : watched) seen[card] = true;
  EXPECT_EQ(std::ranges::count(seen, false), 0);
}

TEST(Shuffle, TakesAnyRange) {
  const Deck order = shuffled(100);
  std::deque<std::string> words;
  std::vector<std::unique_ptr<std::uint32_t>> owners;
  std::vector<bool> odd;
  std::uint32_t array[100];
  for (std::uint32_t i = 0; i < 100; ++i) {
    words.push_back(std::to_string(i));
    owners.push_back(std::make_unique<std::uint32_t>(i));
    odd.push_back(i % 2 == 1);
    array[99 - i] = i;
  }
  const auto shuffle_afresh = [](auto&& range) {
    Rng rng(1);
    EXPECT_EQ(shuffle(range, rng), std::ranges::end(range));
  };
  shuffle_afresh(words);
  shuffle_afresh(owners);
  shuffle_afresh(odd);
  shuffle_afresh(std::ranges::subrange(std::rbegin(array), std::rend(array)));
  for (std::size_t i = 0; i < 100; ++i) {
    EXPECT_EQ(words[i], std::to_string(order[i]));
    EXPECT_EQ(*owners[i], order[i]);
    EXPECT_EQ(odd[i], order[i] % 2 == 1);
    EXPECT_EQ(array[99 - i], order[i]);
  }
}

void expect_raw_order(const Deck& order, std::size_t item_bytes, std::ptrdiff_t stride) {
  const std::size_t step = std::abs(stride);
  std::vector<std::uint8_t> before(order.size() * step + 1);
  Rng(5).fill(before);
  std::vector<std::uint8_t> after = before;
  std::vector<std::uint8_t> expected = before;
  const std::ptrdiff_t first = 1 + (stride < 0 ? (order.size() - 1) * step : 0);  // Misaligned on purpose.
  for (std::ptrdiff_t i = 0; i < std::ssize(order); ++i) {
    std::memcpy(&expected[first + i * stride], &before[first + std::ptrdiff_t{order[i]} * stride], item_bytes);
  }
  Rng rng(1);
  shuffle(RawItems{&after[first], order.size(), item_bytes, stride}, rng, 2);
  EXPECT_TRUE(after == expected) << item_bytes << " bytes, " << stride << " apart";
}

TEST(Shuffle, GivesOneOrderForEveryItemSizeAndStride) {
  for (const std::ptrdiff_t bytes : {1, 2, 3, 4, 8, 16, 43}) {
    for (const std::ptrdiff_t stride : {bytes, bytes + 5, -bytes}) expect_raw_order(shuffled(1000), bytes, stride);
  }
  const Deck large = shuffled(1'100'000);
  expect_raw_order(large, 8, 8);
  expect_raw_order(large, 3, -4);
}

TEST(Permutation, IsTheSameInBothWidths) {
  for (const std::size_t size : {0, 1, 15, 16, 33, 1000}) {
    std::vector<std::uint64_t> wide(size);
    Rng rng(1);
    permutation(wide, rng);
    EXPECT_TRUE(std::ranges::equal(wide, shuffled(size))) << size;
  }
}

}  // namespace
}  // namespace oddsmith
