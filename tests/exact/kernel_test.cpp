// The layers under the engine: weights, the accumulator, and each named algorithm against a plain one.

#include <random>

#include "exact/keeps/keep.hpp"
#include "exact/sums/convolve.hpp"
#include "exact/sums/power.hpp"
#include "exact/sums/window_powers.hpp"
#include "exact/support.hpp"
#include "exact/tables/accumulator.hpp"
#include "exact/tables/distribution_data.hpp"
#include "exact/weights/big.hpp"
#include "simd/dispatch.hpp"

namespace oddsmith::exact::testing {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;
using ::testing::AssertionSuccess;

mpz_class pick_integer() {
  const std::int64_t bits = std::array{0, 1, 31, 62, 63, 64, 65, 128, 400}[pick(0, 8)];
  return (mpz_class(pick(1, 3)) << bits) - pick(0, 1) * pick(0, 1);
}

AssertionResult close(std::span<const Real> actual, std::span<const Real> expected, double tolerance) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    if (expected[i].is_zero() ? actual[i].is_zero() : std::abs((actual[i] / expected[i]).value() - 1) <= tolerance)
      continue;
    return AssertionFailure() << actual[i].to_string() << " at " << i << " is not " << expected[i].to_string();
  }
  return AssertionSuccess();
}

template <class W, class Method>
std::vector<W> product(const std::vector<W>& a, const std::vector<W>& b, Method method) {
  Budget budget;
  std::vector<W> out(a.size() + b.size() - 1);
  method(a, b, out, budget);
  return out;
}

TEST(Natural, AgreesWithGmp) {
  for (int round = 0; round < 5; ++round) {
    for_all([]() -> AssertionResult {
      const mpz_class x = pick_integer(), y = pick_integer(), z = pick_integer();
      const Natural a = from_gmp(x), b = from_gmp(y), c = from_gmp(z);
      Natural sum = a;
      add_product(sum, b, c);
      Natural twice = sum;
      twice += twice;
      const bool right = to_gmp(a) == x && to_gmp(a + b) == x + y && to_gmp(a * b) == x * y &&
                         to_gmp(sum) == x + y * z && to_gmp(twice) == 2 * (x + y * z) && a + b - b == a &&
                         (b.is_zero() || a * b / b == a) && to_gmp(gcd(a, b)) == gcd(x, y) && (a < b) == (x < y);
      return AssertionResult(right);
    });
  }
}

TEST(Probability, GoesFarBelowDoubles) {
  const Probability tiny = power(Probability(0.5), 1'000'000);
  EXPECT_EQ(tiny.value(), 0);
  EXPECT_EQ(tiny.decimal().exponent, -301030);
  EXPECT_NEAR(tiny.decimal().digits, 1.0100340591980302, 1e-14);
  EXPECT_DOUBLE_EQ(tiny.log(), -1e6 * std::log(2));
  EXPECT_EQ(tiny + tiny, Probability(1, -999'999));
  EXPECT_EQ(tiny + Probability(0.25), Probability(0.25));
  EXPECT_LT(Probability(), tiny);
  EXPECT_EQ(Probability(0.125).to_string(), "0.125");
  EXPECT_EQ(Probability(1e-300).value(), 1e-300);
}

TEST(Probability, StopsAtItsLeastExponent) {
  Probability chance(0.5);
  for (int i = 0; i < 200; ++i) chance *= chance;
  EXPECT_FALSE(chance.is_zero());
  EXPECT_EQ(chance.exponent(), -Probability::exponent_limit);
}

TEST(Accumulator, AddsOutcomesFromAnywhere) {
  for_all([] {
    std::mt19937_64 random(pick(0, 1 << 30));
    const std::uint64_t spread = std::uint64_t{1} << pick(1, 20);
    const Outcome origin = std::array<Outcome, 3>{0, dice::lowest_outcome, dice::highest_outcome - 100}[pick(0, 2)];
    Budget budget;
    Accumulator<Natural> sums(budget);
    Counts expected;
    for (std::int64_t i = pick(1, 1500); i > 0; --i) {
      const Outcome outcome = advanced(random() % 50 == 0 ? -5000 : origin, random() % spread);
      sums.add(outcome, Natural(i));
      expected[outcome] += i;
    }
    Table<Natural> table = sums.take();
    table.reduce(budget);
    return matches(distribution_of(std::make_shared<const Table<Natural>>(table)), expected);
  });
}

TEST(Accumulator, DoesNotDriftOverMillionsOfTerms) {
  Budget budget;
  Accumulator<Real> sums(budget);
  const Real tenth(0.1);
  for (int i = 0; i < 5'000'000; ++i) sums.add(0, tenth);
  EXPECT_NEAR(sums.take().total.value() / 500'000, 1, 1e-11);
}

TEST(Convolve, PackingAndWindowsAgreeWithSchoolbook) {
  for_all([]() -> AssertionResult {
    std::vector<Natural> a(pick(1, 12)), b(pick(1, 12));
    for (Natural& weight : a) weight = from_gmp(pick_integer());
    for (Natural& weight : b) weight = from_gmp(pick_integer());
    const std::vector<Natural> ones(b.size(), Natural(1));
    const auto window = [](auto& row, auto& level, auto& out, Budget& budget) {
      convolve_window<Natural>(row, level.size(), out, budget);
    };
    return AssertionResult(product(a, b, convolve_packed) == product(a, b, convolve_schoolbook<Natural>) &&
                           product(a, ones, window) == product(a, ones, convolve_schoolbook<Natural>));
  });
}

/// A bell, with random notches and holes.
std::vector<Real> ragged_row(std::size_t size, double steepness, int notches, std::mt19937_64& random) {
  std::vector<Real> row(size);
  for (std::size_t i = 0; i < size; ++i) {
    const double away = i - size / 3.0;
    row[i] = Real(1 + random() % 100 / 100.0, -std::llround(steepness * away * away));
  }
  for (int i = 0; i < notches; ++i) row[1 + random() % (size - 2)] *= Real(random() % 2, -(random() % 2000));
  return row;
}

TEST(Convolve, BlocksAndBandsAgreeWithSchoolbook) {
  std::mt19937_64 random(1);
  for (const double steepness : {0.0, 0.002, 0.05, 3.0, 1e12}) {
    for (const int notches : {0, 3, 900}) {
      const auto a = ragged_row(1700, steepness, notches, random);
      const auto b = ragged_row(1000, steepness / 2, notches, random);
      const auto expected = product(a, b, convolve_schoolbook<Real>);
      EXPECT_TRUE(close(product(a, b, convolve_blocks), expected, 1e-13)) << steepness << ' ' << notches;
      EXPECT_TRUE(close(product(a, b, convolve_band), expected, 1e-13)) << steepness << ' ' << notches;
    }
  }
}

TEST(Convolve, GivesTheSameBitsOnEveryProcessor) {
  std::mt19937_64 random(2);
  const auto a = ragged_row(900, 0.01, 5, random);
  const auto b = ragged_row(77, 0.1, 5, random);
  const auto expected = product(a, b, convolve_blocks);
  for (const auto& target : simd::supported_targets()) {
    simd::use_target(target);
    EXPECT_EQ(product(a, b, convolve_blocks), expected) << target.name;
  }
  simd::use_target(simd::supported_targets().front());
}

TEST(Power, MillerAgreesWithSchoolbook) {
  for_all([]() -> AssertionResult {
    std::vector<Natural> row(pick(2, 6));
    const bool large = pick(0, 1) == 1;
    for (Natural& weight : row) weight = large ? from_gmp(pick_integer()) : Natural(pick(0, 9));
    row.front() += Natural(1);
    row.back() += Natural(1);
    const std::int64_t count = pick(1, 40);
    std::vector<Natural> expected = row;
    for (int i = 1; i < count; ++i) expected = product(expected, row, convolve_schoolbook<Natural>);
    Budget budget;
    return AssertionResult(miller_power(row, count, budget) == expected);
  });
}

TEST(Power, FairRecurrenceHoldsItsAccuracy) {
  Budget budget;
  for (const auto& [count, sides] : std::vector<std::pair<int, int>>{{20000, 2},
                                                                     {10000, 3},
                                                                     {8000, 6},
                                                                     {1000, 100},
                                                                     {2100, 100},
                                                                     {60, 3000},
                                                                     {8, 25000},
                                                                     {4, 60000},
                                                                     {5, 200000}}) {
    const Row<Natural> counts = fair_power<Natural>(sides, count, budget);
    std::vector<Real> expected;
    expected.reserve(counts.weights.size());
    for (const Natural& ways : counts.weights) expected.push_back(ratio(ways, counts.total));
    EXPECT_TRUE(close(fair_power<Real>(sides, count, budget).weights, expected, 2e-11)) << count << 'd' << sides;
  }
}

TEST(Keep, AllMethodsAgreeOnLargerPools) {
  for_all([]() -> AssertionResult {
    Budget budget;
    const auto pick_dice = [](std::int64_t most) {
      Table<Natural> die;
      for (std::int64_t face = pick(-2, 1), end = face + pick(2, 6); face < end; ++face)
        die.append(face, Natural(pick(1, 3)));
      die.recount();
      return Dice<Natural>{pick(2, most), std::make_shared<const Table<Natural>>(die), {}};
    };
    const auto same = [](const Table<Natural>& a, const Table<Natural>& b) {
      return a.outcomes == b.outcomes && a.weights == b.weights;
    };
    const std::vector<Dice<Natural>> pool{pick_dice(30), pick_dice(5), pick_dice(5)};
    const std::int64_t kept = pick(1, std::min<std::int64_t>(pool[0].count - 1, 7));
    const std::int64_t size = pool[0].count + pool[1].count + pool[2].count;
    const bool highest = pick(0, 1) == 1;

    const dice::Keep::Run of_one{highest ? 0 : pool[0].count - kept, kept, 1};
    const Places alike({&of_one, 1}, pool[0].count, {});
    const Table<Natural> expected = keep_dealing<Natural>({pool.data(), 1}, alike, budget);
    if (!same(keep_alike(pool[0], alike, budget), expected)) return AssertionFailure() << "keep_alike";
    if (!same(keep_leading(pool[0], alike, budget), expected)) return AssertionFailure() << "keep_leading";

    for (const dice::Keep::Run run : {dice::Keep::Run{highest ? 0 : size - kept, kept, 2}, {pick(0, size - 1), 1, 3}}) {
      const Places places({&run, 1}, size, {});
      if (!same(keep_unlike<Natural>(pool, places, budget), keep_dealing<Natural>(pool, places, budget))) {
        return AssertionFailure() << "keep_unlike";
      }
    }
    return AssertionSuccess();
  });
}

template <class W>
Dice<W> fair_dice(std::int64_t count, Outcome low, Outcome high) {
  Budget budget;
  return {count, std::make_shared<const Table<W>>(Table<W>::uniform(low, high, budget)), {}};
}

TEST(WindowPowers, AgreeWithTheSchoolbookAndOnEveryTarget) {
  for_all([] {
    Budget budget;
    const auto width = static_cast<std::size_t>(pick(1, 9));
    std::vector<Real> factors(pick(1, 40));
    const std::int64_t slope = pick(-60, 60);
    for (std::int64_t j = 0; j < std::ssize(factors); ++j) factors[j] = Real(1.0 * pick(1, 99), slope * j - 5000);
    std::vector<Real> window(width + 1, Real(1)), power{Real(1)}, expected((factors.size() - 1) * width + 1);
    window[0] = Real();
    for (const Real& factor : factors) {
      for (std::size_t i = 0; i < power.size(); ++i) expected[i] += factor * power[i];
      std::vector<Real> next(power.size() + width);
      convolve_schoolbook<Real>(power, window, next, budget);
      power = next;
    }
    std::vector<std::vector<Real>> results;
    for (const simd::Target& target : simd::supported_targets()) {
      simd::use_target(target);
      if (!add_window_powers(factors, width, results.emplace_back(expected.size()), budget) ||
          results.back() != results[0]) {
        return AssertionFailure() << target.name;
      }
    }
    simd::use_target(simd::supported_targets()[0]);
    return close(results[0], expected, 1e-13);
  });
}

TEST(WindowPowers, LeaveWhatDoublesCannotHold) {
  Budget budget;
  std::vector<Real> out(7);
  EXPECT_FALSE(add_window_powers(std::vector{Real(1), Real(1, -2000), Real(1)}, 3, out, budget));
  EXPECT_TRUE(std::ranges::all_of(out, &Real::is_zero));
}

TEST(Keep, FairDiceBySeriesAgreeWithDealing) {
  for_all([] {
    Budget budget;
    const Dice<Natural> dice = fair_dice<Natural>(pick(12, 30), pick(-3, 1), pick(14, 24));
    const std::int64_t kept = pick(8, 11);
    const dice::Keep::Run run{pick(0, 1) * (dice.count - kept), kept, 1};
    const Places places({&run, 1}, dice.count, {});
    return AssertionResult(keep_leading(dice, places, budget).weights ==
                           keep_dealing<Natural>({&dice, 1}, places, budget).weights);
  });
}

TEST(Keep, UnlikeDiceAgreeWithDealingInEveryKindOfNumber) {
  Budget budget;
  // The weights fit 128 bits and a double, or only a double, or neither; and the last dice have many faces.
  for (const auto& [count, sides] : {std::pair{4, 12}, {20, 12}, {200, 8}, {3, 70}}) {
    const auto pool_of = [&]<class W>(const W&) {
      return std::vector{fair_dice<W>(count, 1, sides), fair_dice<W>(count, 2, 5), fair_dice<W>(2, -1, 7)};
    };
    for (const std::int64_t first : {0, 2 * count - 2}) {
      const dice::Keep::Run run{first, 4, 1};
      const Places places({&run, 1}, 2 * count + 2, {});
      const Table<Natural> expected = keep_dealing<Natural>(pool_of(Natural()), places, budget);
      EXPECT_EQ(keep_unlike<Natural>(pool_of(Natural()), places, budget).weights, expected.weights) << count;
      const Table<Real> rounded = keep_unlike<Real>(pool_of(Real()), places, budget);
      ASSERT_EQ(rounded.outcomes, expected.outcomes) << count;
      for (std::size_t i = 0; i < rounded.size(); ++i) {
        const Real chance = rounded.weights[i] / rounded.total;
        EXPECT_NEAR((chance / ratio(expected.weights[i], expected.total)).value(), 1, 1e-12) << count;
      }
    }
  }
}

}  // namespace
}  // namespace oddsmith::exact::testing
