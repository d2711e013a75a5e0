#include <gtest/gtest.h>
#include <sodium.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "oddsmith/error.hpp"
#include "oddsmith/random.hpp"
#include "random/chacha.hpp"
#include "support.hpp"

namespace oddsmith {
namespace {

static_assert(std::uniform_random_bit_generator<Rng>);

constexpr std::string_view largest_seed =
    "115792089237316195423570985008687907853269984665640564039457584007913129639935";

TEST(Seed, ReadsAndPrintsDecimals) {
  for (const std::string_view text : {std::string_view("0"), {"42"}, {"18446744073709551616"}, largest_seed}) {
    EXPECT_EQ(Seed::parse(text).to_string(), text);
  }
  EXPECT_EQ(Seed::parse("007"), Seed(7));
  EXPECT_EQ(Seed::parse("18446744073709551618").words, (std::array<std::uint64_t, 4>{2, 1, 0, 0}));
}

TEST(Seed, RefusesAnythingElse) {
  std::string too_large(largest_seed);
  ++too_large.back();
  for (const std::string& text : {std::string(), {"-1"}, {"1e9"}, {"0x10"}, {" 1"}, too_large}) {
    EXPECT_THROW(Seed::parse(text), Error) << text;
  }
}

TEST(Seed, FromTheSystemIsFreshInEveryWord) {
  const Seed a = Seed::from_system();
  const Seed b = Seed::from_system();
  for (std::size_t i = 0; i < a.words.size(); ++i) EXPECT_NE(a.words[i], b.words[i]);
}

TEST(ChaCha, MatchesLibsodiumAtTwentyRounds) {
  ASSERT_GE(sodium_init(), 0);
  const Seed key = Rng(1).draw_seed();
  const std::uint64_t nonce = 0x0123456789ABCDEF;
  constexpr std::size_t batches = 3;
  // The second start carries into the high word of the block counter.
  for (const std::uint64_t first : {0ULL, (1ULL << 28) - 1, 1ULL << 56}) {
    std::vector<std::uint32_t> blocks(batches * 256);
    auto* const bytes = reinterpret_cast<unsigned char*>(blocks.data());
    crypto_stream_chacha20_xor_ic(bytes, bytes, batches * random::batch_bytes,
                                  reinterpret_cast<const unsigned char*>(&nonce), first * random::batch_blocks,
                                  reinterpret_cast<const unsigned char*>(key.words.data()));
    std::vector<std::uint32_t> interleaved(blocks.size());
    for (std::size_t i = 0; i < blocks.size(); ++i) interleaved[i] = blocks[i / 256 * 256 + i % 16 * 16 + i / 16 % 16];
    on_every_target([&] {
      std::vector<std::uint32_t> ours(blocks.size());
      random::chacha_batches(key, nonce, first, batches, reinterpret_cast<std::byte*>(ours.data()), 20);
      EXPECT_EQ(ours, interleaved);
    });
  }
}

TEST(Rng, SeeksToAnyPosition) {
  Rng rng(3, 9);
  std::vector<std::uint64_t> words(700);
  std::ranges::generate(words, std::ref(rng));
  for (const std::uint64_t position : {699, 0, 1, 127, 128, 129, 256, 5}) {
    rng.seek(position);
    EXPECT_EQ(rng.position(), position);
    EXPECT_EQ(rng(), words[position]);
  }
  rng.discard(300);
  EXPECT_EQ(rng(), words[306]);
  rng.seek(UINT64_MAX);
  rng();
  EXPECT_EQ(rng(), words[0]);
}

TEST(Rng, FillsWithTheSameWordsFromAnyPosition) {
  for (const std::size_t start : {0, 1, 127, 128}) {
    for (const std::size_t size : {1, 7, 8, 1023, 1024, 1025, 5000}) {
      Rng bulk(5);
      bulk.seek(start);
      Rng single = bulk;
      std::vector<std::uint8_t> bytes(size);
      bulk.fill(bytes);
      std::vector<std::uint64_t> words((size + 7) / 8);
      std::ranges::generate(words, std::ref(single));
      EXPECT_EQ(std::memcmp(bytes.data(), words.data(), size), 0);
      EXPECT_EQ(bulk, single);
      EXPECT_EQ(bulk(), single());
    }
  }
}

TEST(Rng, StreamsAndSeedsDiffer) {
  EXPECT_NE(Rng(1, 0)(), Rng(1, 1)());
  EXPECT_NE(Rng(1, 0)(), Rng(1, 1ULL << 32)());
  EXPECT_NE(Rng(1)(), Rng(2)());
  EXPECT_NE(Rng()(), Rng()());
}

TEST(Rng, DrivesStandardDistributions) {
  Rng rng(1);
  std::normal_distribution<double> normal(10, 1);
  double sum = 0;
  for (int i = 0; i < 10'000; ++i) sum += normal(rng);
  EXPECT_NEAR(sum / 10'000, 10, 0.05);
}

TEST(Rng, BetweenCoversTheWidestRange) {
  Rng rng(1);
  EXPECT_EQ(rng.between(-3, -3), -3);
  Rng copy = rng;
  EXPECT_EQ(static_cast<std::uint64_t>(rng.between(INT64_MIN, INT64_MAX)), copy() ^ (1ULL << 63));
}

template <class Lane>
std::vector<std::uint64_t> plain_fill_below(Rng& rng, std::size_t size, std::uint64_t bound) {
  constexpr __uint128_t words = __uint128_t{1} << (8 * sizeof(Lane));
  std::vector<std::uint64_t> numbers;
  while (numbers.size() < size) {
    std::vector<Lane> lanes(std::min<std::size_t>(1024, size - numbers.size()));
    rng.fill(lanes);
    for (const __uint128_t lane : lanes) {
      numbers.push_back(lane * bound % words < words % bound ? rng.below(bound) : lane * bound / words);
    }
  }
  return numbers;
}

TEST(Rng, FillsBelowABoundAsThePlainMethodDoes) {
  constexpr std::size_t size = 3001;
  for (const std::uint64_t bound :
       {1ULL, 6ULL, 993ULL, 1024ULL, 1025ULL, 253'000'000ULL, 1ULL << 28, (1ULL << 28) + 1, 1ULL << 32, 3ULL << 62}) {
    Rng plain(8);
    const auto expected = bound <= 1 << 10   ? plain_fill_below<std::uint16_t>(plain, size, bound)
                          : bound <= 1 << 28 ? plain_fill_below<std::uint32_t>(plain, size, bound)
                                             : plain_fill_below<std::uint64_t>(plain, size, bound);
    on_every_target([&] {
      Rng rng(8);
      std::vector<std::uint64_t> wide(size);
      rng.fill_below(wide, bound);
      EXPECT_EQ(wide, expected) << bound;
      EXPECT_EQ(rng, plain);
      std::vector<std::uint32_t> narrow(size);
      if (bound > 1ULL << 32) {
        EXPECT_THROW(rng.fill_below(narrow, bound), Error);
      } else {
        Rng(8).fill_below(narrow, bound);
        EXPECT_TRUE(std::ranges::equal(narrow, expected)) << bound;
      }
    });
  }
}

}  // namespace
}  // namespace oddsmith
