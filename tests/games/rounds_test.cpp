// Many rounds and ruin, against closed formulas and plain methods.

#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "games/rows.hpp"
#include "games/ruin.hpp"
#include "oddsmith/edge.hpp"
#include "simd/dispatch.hpp"

namespace oddsmith::games {
namespace {

Bet play(const char* game, const char* bet, EdgeOptions options) {
  options.bets = {bet};
  return edge(game, options).bets.at(0);
}

testing::AssertionResult agree(const Probability& got, const Probability& wanted) {
  if (got.is_zero() || wanted.is_zero() ? got == wanted : std::abs((got / wanted).value() - 1) < 1e-9) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << got.to_string() << " is not " << wanted.to_string();
}

/// Follows every place, with no cuts.
Ruin plain_ruin(const Increments& steps, std::int64_t down, std::optional<std::int64_t> up, int rounds) {
  Ruin play;
  std::map<std::int64_t, Probability> places{{0, Probability(1)}};
  for (int round = 0; round < rounds; ++round) {
    for (const auto& [from, chance] : std::exchange(places, {})) {
      play.rounds += chance.value();
      for (const Increment& step : steps) {
        const std::int64_t to = from + step.size;
        (to <= -down ? play.ruin : up && to >= *up ? play.goal : places[to]) += chance * Probability(step.chance);
      }
    }
  }
  return play;
}

Increments random_steps(Rng& rng) {
  std::map<std::int64_t, double> weights{{-rng.between(1, 6), 1}, {rng.between(1, 9), 1}};
  for (int i = 0; i < 3; ++i) weights[rng.between(-4, 20)] += 1.0 / rng.between(1, 30);
  double total = 0;
  for (const auto& [size, weight] : weights) total += weight;
  Increments steps;
  for (const auto& [size, weight] : weights) steps.push_back({size, weight / total});
  return rng.between(0, 1) == 0 ? steps : mirrored(steps);
}

TEST(Rounds, AreCountedExactlyOnRequest) {
  const Rounds rounds = *play("roulette-european", "red-la-partage", {.rounds = 2, .exact_rounds = true}).rounds;
  const Distribution& table = rounds.net.distribution;
  EXPECT_EQ(rounds.net.text(table.outcomes()[1]), "-3/2");
  EXPECT_EQ(table.exact_probability(1).to_string(), "36/1369");
  EXPECT_TRUE(agree(rounds.bands.back().ahead, Probability(360.0 / 1369)));
}

TEST(Rounds, TheLikelyResultsAgreeWithTheWholeTable) {
  const std::vector<std::tuple<const char*, const char*, std::uint64_t>> cases{{"slots", "21-bell", 200},
                                                                               {"keno", "pick-6", 40},
                                                                               {"lotto-6-49", "fixed-prizes", 30},
                                                                               {"craps", "dont-pass-lay-6x", 2500},
                                                                               {"roulette-american", "red", 60'000},
                                                                               {"craps", "lay-4", 40'000}};
  for (const auto& [game, bet, count] : cases) {
    SCOPED_TRACE(bet);
    const Rounds likely = *play(game, bet, {.rounds = count}).rounds;
    const Rounds whole = *play(game, bet, {.rounds = count, .whole_table = true}).rounds;
    ASSERT_FALSE(likely.whole);
    const Distribution& table = whole.net.distribution;
    for (std::size_t i = 0; i < table.size(); ++i) {
      if (table.probabilities()[i].value() < 1.01 * Rounds::least_listed) continue;
      ASSERT_TRUE(agree(likely.net.distribution.probability(table.outcomes()[i]), table.probabilities()[i]));
    }
    EXPECT_EQ(likely.bands.back().quantiles, whole.bands.back().quantiles);
    EXPECT_TRUE(agree(likely.bands.back().ahead, whole.bands.back().ahead));
    EXPECT_TRUE(agree(likely.bands.back().even, whole.bands.back().even));
    EXPECT_TRUE(agree(likely.bands.back().behind, whole.bands.back().behind));
  }
}

TEST(Rounds, KenoBandsNeverLoseMoreThanTheStakes) {
  const Rounds rounds = *play("keno", "pick-10", {.rounds = 100, .band_steps = 4}).rounds;
  ASSERT_EQ(rounds.bands.size(), 4);
  for (const Band& band : rounds.bands) EXPECT_GE(band.quantiles.front().value(), -5.0 * band.rounds);
}

TEST(Ruin, AgreesWithTheClosedFormula) {
  for (const std::uint64_t bankroll : {20, 10'000}) {
    const Ruin ruin = *play("roulette-american", "red", {.bankroll = bankroll, .goal = 2 * bankroll}).ruin;
    const Probability odds = from_log(bankroll * std::log(18.0L / 20));
    const Probability goal = odds / (odds + Probability(1));
    EXPECT_TRUE(agree(ruin.goal, goal));
    EXPECT_NEAR(ruin.ruin.value(), 1 - goal.value(), 1e-9);
    EXPECT_NEAR(ruin.rounds / (19.0 * bankroll * (1 - 2 * goal.value())), 1, 1e-9);
  }
}

TEST(Ruin, ComesWhenTheBankrollCannotCoverARound) {
  const auto rounds = [](std::uint64_t bankroll) {
    return edge(R"(bet "b" { stake 2  raise 1  loses half })", {.bankroll = bankroll, .goal = 100})
        .bets[0]
        .ruin->rounds;
  };
  EXPECT_EQ(rounds(3), 1);
  EXPECT_EQ(rounds(6), 3);
  EXPECT_THROW(rounds(2), Error);
}

TEST(Ruin, AgreesWithPlainPlay) {
  Rng rng(1);
  Budget budget;
  for (int i = 0; i < 30; ++i) {
    const Increments steps = random_steps(rng);
    const std::int64_t down = rng.between(1, 14);
    const std::int64_t up = rng.between(1, 14);
    const auto check = [](const Ruin& got, const Ruin& wanted) {
      EXPECT_TRUE(agree(got.ruin, wanted.ruin));
      EXPECT_TRUE(agree(got.goal, wanted.goal));
      EXPECT_NEAR(got.rounds / wanted.rounds, 1, 1e-9);
    };
    check(play_to_goal(steps, down, up, budget), plain_ruin(steps, down, up, 600));
    check(play_for(steps, down, up, 9, budget), plain_ruin(steps, down, up, 9));
    check(play_for(steps, down, {}, 9, budget), plain_ruin(steps, down, {}, 9));
  }
}

TEST(Ruin, KeepsTheDigitsOfATinyRisk) {
  Budget budget;
  for (const Increments& steps :
       {Increments{{-2, 0.001}, {-1, 0.099}, {1, 0.9}}, Increments{{-1, 0.5}, {0, 0.1}, {2, 0.4}}}) {
    for (const std::int64_t down : {60, 140, 150}) {
      EXPECT_TRUE(agree(play_for(steps, down, {}, 150, budget).ruin, plain_ruin(steps, down, {}, 150).ruin)) << down;
    }
    const Increments mirror = mirrored(steps);
    EXPECT_TRUE(agree(play_for(mirror, 9, 130, 150, budget).goal, plain_ruin(mirror, 9, 130, 150).goal));
  }
}

TEST(Rows, AreTheSameOnEveryTarget) {
  Rng rng(2);
  std::vector<double> row(101);
  for (double& number : row) number = 1.0 / rng.between(1, 1000);
  const double sum = sum_of(row);
  for (const simd::Target& target : simd::supported_targets()) {
    simd::use_target(target);
    std::vector<double> out(row.size(), 1);
    add_scaled(row, 0.3, out.data());
    for (std::size_t i = 0; i < row.size(); ++i) ASSERT_EQ(out[i], 1 + 0.3 * row[i]) << target.name;
    EXPECT_EQ(sum_of(row), sum) << target.name;
  }
}

}  // namespace
}  // namespace oddsmith::games
