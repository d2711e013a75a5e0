// Seeded output is a promise to users: a raffle drawn today must replay in every later release.
// If a change makes a test here fail, the change is wrong. Never update these numbers.

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "oddsmith/random.hpp"
#include "support.hpp"

namespace oddsmith {
namespace {

using Numbers = std::vector<std::uint64_t>;

/// Checks the numbers that `make` fills in, and where it leaves the generator.
template <class Make>
void expect_frozen(std::uint64_t expected, std::size_t size, Make make) {
  on_every_target([&] {
    Rng rng(Seed::parse("31415926535897932384626433832795028841971693993751058209749445923078164062862"), 7);
    Numbers numbers(size + 1);
    make(std::span(numbers).first(size), rng);
    numbers.back() = rng.position();
    EXPECT_EQ(digest(numbers), expected) << size << " numbers";
  });
}

TEST(Frozen, Stream) {
  // The keystream of ChaCha8 under a zero key and nonce begins 3e 00 ef 2f 89 5f 40 d6.
  std::vector<std::uint32_t> lanes(17);
  Rng(0).fill(lanes);
  EXPECT_EQ(lanes[0], 0x2FEF003EU);
  EXPECT_EQ(lanes[16], 0xD6405F89U);
  expect_frozen(0x1A618AE626CCF363, 1000, [](auto numbers, Rng& rng) { rng.fill(numbers); });
}

TEST(Frozen, BoundedIntegers) {
  expect_frozen(0x87167B47B52F5F6E, 1000, [](auto numbers, Rng& rng) {
    for (auto& number : numbers) number = rng.below(3ULL << 62) + rng.between(-3, 3);
  });
  expect_frozen(0x0EFA12EF0E8EFB46, 3000, [](auto numbers, Rng& rng) { rng.fill_below(numbers, 993); });
  expect_frozen(0x7592D069116A524F, 3000, [](auto numbers, Rng& rng) { rng.fill_below(numbers, 253'000'000); });
  expect_frozen(0x2FCD281F5834B639, 3000, [](auto numbers, Rng& rng) { rng.fill_below(numbers, 3ULL << 62); });
}

TEST(Frozen, Shuffles) {
  const auto on = [](unsigned threads) { return [=](auto numbers, Rng& rng) { permutation(numbers, rng, threads); }; };
  expect_frozen(0x642D000659AA1B28, 52, on(1));
  expect_frozen(0xFA62A0F723FDF5FD, 1 << 20, on(1));
  for (const unsigned threads : {1, 2, 5}) expect_frozen(0x775FB1161AED2996, (1 << 20) + 1, on(threads));
  expect_frozen(0x8AA14ED8C7DA1A9E, 1 << 23, on(2));  // The smallest with two stripes.
  expect_frozen(0x61ED72980398DDA6, 2'000'000, [](auto numbers, Rng& rng) {
    std::iota(numbers.data(), numbers.data() + numbers.size(), 0);
    partial_shuffle(numbers, 101, rng);
  });
}

TEST(Frozen, Samples) {
  const auto of = [](std::uint64_t all) { return [=](auto numbers, Rng& rng) { sample(numbers, all, rng); }; };
  expect_frozen(0xD484D2EA66C47BB5, 6, of(256));
  expect_frozen(0x28C99C5A28E59D93, 6, of(257));
  expect_frozen(0xB6AF419D14FDFE82, 500, of(1000));
  expect_frozen(0x27B9F1A9485B1852, 501, of(1000));
  expect_frozen(0xC101095C812B32AD, 10'000, of(1'000'000));
  expect_frozen(0xBC981989E5895A83, 10'000, of(1'000'000'000'000));
  expect_frozen(0xDA9BEC672EBEDABB, 6000, [](auto rows, Rng& rng) { sample_many(rows, 6, 49, rng); });
  expect_frozen(0xE703A011F1EA113A, 320, [](auto rows, Rng& rng) { sample_many(rows, 32, 255, rng); });
  expect_frozen(0xA33247A3F392FE41, 330, [](auto rows, Rng& rng) { sample_many(rows, 33, 255, rng); });
}

TEST(Frozen, WeightsAndStreams) {
  expect_frozen(0x2CD940C7408B5569, 50, [](auto winners, Rng& rng) {
    Numbers weights(100);
    std::iota(weights.begin(), weights.end(), 0);
    WeightedSampler(weights).draw(winners, rng);
  });
  expect_frozen(0xB50260E7D8146F50, 10, [](auto numbers, Rng& rng) {
    Reservoir<std::uint64_t> kept(numbers.size());
    for (std::uint64_t item = 0; item < 1000; ++item) kept.offer(item, rng);
    std::ranges::copy(std::move(kept).finish(rng), numbers.begin());
  });
}

TEST(Frozen, Urns) {
  const auto from = [](const Urn& urn) {
    return [=](auto numbers, Rng& rng) {
      auto next = numbers.begin();
      urn.draw({.count = 6, .times = numbers.size() / 6}, rng,
               [&](auto picks) { next = std::ranges::copy(picks, next).out; });
    };
  };
  expect_frozen(0xD316095148540281, 150'000, from(Urn({1, 49}, {{13, 13}})));
  expect_frozen(0xD6BD31DA373FCC31, 60, from(Urn({INT64_MIN, INT64_MAX})));
}

}  // namespace
}  // namespace oddsmith
