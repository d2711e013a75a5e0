// Each timing starts from the game's text.

#include <benchmark/benchmark.h>

#include "oddsmith/edge.hpp"

namespace {

using oddsmith::EdgeOptions;

void play(benchmark::State& state, const char* game, const EdgeOptions& options) {
  for ([[maybe_unused]] auto turn : state) benchmark::DoNotOptimize(oddsmith::edge(game, options));
}

}  // namespace

BENCHMARK_CAPTURE(play, slots_rounds, "slots", {.rounds = 10'000});
BENCHMARK_CAPTURE(play, keno_rounds, "keno", {.bets = {"pick-10"}, .rounds = 10'000});
BENCHMARK_CAPTURE(play, slots_goal, "slots", {.bankroll = 10'000, .goal = 11'000});
BENCHMARK_CAPTURE(play, red_goal, "roulette-american", {.bets = {"red"}, .bankroll = 10'000, .goal = 11'000});
BENCHMARK_CAPTURE(play, slots_session, "slots", {.rounds = 10'000, .bankroll = 100});
BENCHMARK_CAPTURE(play, baccarat, "baccarat", {});
BENCHMARK_CAPTURE(play, three_card_poker, "three-card-poker", {});
