#include <gtest/gtest.h>

#include <cmath>

#include "oddsmith/edge.hpp"

namespace oddsmith {
namespace {

void expect_chances_met(const Bet& bet, double trials) {
  for (std::size_t i = 0; i < bet.lines.size(); ++i) {
    const double expected = bet.lines[i].probability.value() * trials;
    EXPECT_NEAR(bet.simulated->counts[i], expected, 5 * std::sqrt(expected) + 2)
        << bet.name << ": " << bet.lines[i].name;
  }
}

TEST(SimulatedBets, MeetTheirExactChances) {
  for (const BundledGame& game : bundled_games()) {
    for (const Bet& bet : edge(game.name, {.trials = {0, 20'000}, .seed = 1}).bets) expect_chances_met(bet, 20'000);
  }
}

TEST(SimulatedBets, MayRecur) {
  const char* text = R"(function: point { roll R: 2d6  pays 9 to 5 if R = 4  loses if R = 7  play [point] }
                        bet "b" { play [point] })";
  expect_chances_met(edge(text, {.trials = {0, 20'000}, .seed = 1}).bets[0], 20'000);
}

TEST(SimulatedBets, SplitOverRunsThreadsAndMachines) {
  const auto simulate = [](TrialRange trials, std::uint64_t runs, unsigned threads) {
    EdgeOptions options{.bets = {"pass-odds-2x"}, .trials = trials, .runs = runs, .seed = 7};
    options.limits.threads = threads;
    return edge("craps", options).bets[0];
  };
  const Bet whole = simulate({0, 600'000}, 1, 1);
  const Bet runs = simulate({0, 200'000}, 3, 4);
  EXPECT_EQ(runs.simulated->counts, whole.simulated->counts);
  EXPECT_EQ(runs.runs.at(2).counts, simulate({400'000, 200'000}, 1, 2).simulated->counts);
  EXPECT_EQ(whole.summarise(whole.simulated->counts).interval, runs.simulated->interval);
}

TEST(SimulatedBets, AllowForAJackpotThatNeverCame) {
  const Bet bet = edge("lotto-6-49", {.trials = {0, 10'000}, .seed = 1}).bets[0];
  EXPECT_EQ(bet.simulated->counts[0], 0);
  EXPECT_LT(bet.simulated->interval.low, bet.edge.value);
}

}  // namespace
}  // namespace oddsmith
