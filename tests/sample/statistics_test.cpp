#include "sample/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "oddsmith/simulation.hpp"

namespace oddsmith {
namespace {

/// The chance of at most `count` hits.
double binomial_at_most(std::uint64_t count, std::uint64_t trials, long double chance) {
  long double log_term = trials * std::log1p(-chance);
  long double sum = 0;
  for (std::uint64_t k = 0; k <= count; ++k) {
    sum += std::exp(log_term);
    log_term += std::log(static_cast<long double>(trials - k) / (k + 1) * chance / (1 - chance));
  }
  return static_cast<double>(sum);
}

TEST(ChanceInterval, LeavesOneFortiethInEachTail) {
  const std::vector<std::pair<std::uint64_t, std::uint64_t>> cases{{1, 2},
                                                                   {3, 10},
                                                                   {9, 10},
                                                                   {1, 1000},
                                                                   {40, 1'000'000},
                                                                   {2, 10'000'000'000'000},
                                                                   {5000, 10'000'000'000'000},
                                                                   {90'000, 1'000'000'000},
                                                                   {150'000, 1'000'000}};
  for (const auto& [count, trials] : cases) {
    const auto [low, high] = chance_interval(count, trials);
    EXPECT_NEAR(binomial_at_most(count, trials, high), 0.025, 1e-5) << count << " of " << trials;
    EXPECT_NEAR(binomial_at_most(count - 1, trials, low), 0.975, 1e-5) << count << " of " << trials;
  }
}

TEST(ChanceInterval, AllowsForWhatWasNeverOrAlwaysSeen) {
  const double edge = 1 - std::pow(0.025, 0.001);
  EXPECT_EQ(chance_interval(0, 1000).low, 0);
  EXPECT_NEAR(chance_interval(0, 1000).high, edge, 1e-12);
  EXPECT_NEAR(chance_interval(1000, 1000).low, 1 - edge, 1e-12);
  EXPECT_EQ(chance_interval(1000, 1000).high, 1);
}

TEST(MeanInterval, OfZerosAndOnesIsThatOfTheChance) {
  for (const std::uint64_t ones : {0, 1, 7, 500, 999, 1000}) {
    const Interval mean = sampling::mean_interval(std::vector{0.0, 1.0}, std::vector{1000 - ones, ones}, {0, 1});
    EXPECT_NEAR(mean.low, chance_interval(ones, 1000).low, 1e-9) << ones;
    EXPECT_NEAR(mean.high, chance_interval(ones, 1000).high, 1e-9) << ones;
  }
}

TEST(MeanInterval, IsTheNormalOneForManyTrials) {
  for (const char* text : {"3d6", "d6!", "1000d6", "floor(d6!/3)"}) {
    const Output output = simulate(text, {.trials = {0, 200'000}, .seed = 1}).outputs[0];
    const auto [low, high] = *output.sample->mean_interval;
    EXPECT_NEAR((high - low) / (2 * 1.96 * *output.sd() / std::sqrt(200'000)), 1, 0.03) << text;
  }
}

TEST(MeanInterval, CoversTheMeanEvenWithARareJackpot) {
  for (const char* text : {"3d6", "d6!", "d6+(d2000=1)*5000", "d6-(d200=1)*500"}) {
    const double mean = *dist(text).outputs[0].mean();
    int covered = 0;
    for (std::uint64_t seed = 0; seed < 400; ++seed) {
      const auto [low, high] = *simulate(text, {.trials = {0, 512}, .seed = seed}).outputs[0].sample->mean_interval;
      covered += low <= mean && mean <= high;
    }
    EXPECT_GE(covered, 368) << text;
  }
}

TEST(Fit, IsPearsonsTest) {
  // With two degrees of freedom the p-value is exp(-chi-square / 2).
  const Fit fit =
      sampling::goodness_of_fit(std::vector<std::uint64_t>{110, 90, 199, 1}, std::vector{0.25, 0.25, 0.499, 0.001});
  EXPECT_EQ(fit.degrees, 2);
  EXPECT_NEAR(fit.chi_square, 2, 1e-9);
  EXPECT_NEAR(fit.p_value, std::exp(-1), 1e-9);
}

}  // namespace
}  // namespace oddsmith
