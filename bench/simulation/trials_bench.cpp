// Each iteration is a whole call, from the text to the report. Names end in the number of trials.

#include <benchmark/benchmark.h>

#include <string>

#include "oddsmith/simulation.hpp"
#include "scalar.hpp"
#include "simd/dispatch.hpp"

namespace oddsmith {
namespace {

constexpr const char* craps = R"(
function: pass line {
  roll POINT: 2d6
  if POINT = 7 | POINT = 11 { result: 1 }
  if POINT <= 3 | POINT = 12 { result: -1 }
  roll TOTAL: 2d6 until TOTAL = POINT | TOTAL = 7
  if TOTAL = POINT { result: 1 }
  result: -1
}
output [pass line])";

constexpr const char* best_set = R"(
function: best set in ROLL:s {
  BEST: 0
  loop FACE over {1..10} { BEST: [highest of BEST and FACE * (ROLL = FACE)] }
  result: BEST
}
output [best set in 8d10])";

struct Work {
  std::string name;
  std::string text;
  std::uint64_t trials;  ///< Ours. The scalar loop runs an eighth as many.
  void (*scalar)(std::uint64_t, peers::Tally&);
};

void add_ours(const std::string& prefix, const Work& work, std::uint64_t trials, const simd::Target& target,
              unsigned threads) {
  const std::string name = prefix + "/" + work.name + "/" + std::to_string(trials);
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    simd::use_target(target);
    const Simulation simulation{.trials = {0, trials}, .seed = 1};
    Options options;
    options.limits.threads = threads;
    const bool is_program = work.text.find("output") != std::string::npos;
    for (auto _ : state) {
      benchmark::DoNotOptimize(is_program ? simulate_program(work.text, simulation, options)
                                          : simulate(work.text, simulation, options));
    }
  })->UseRealTime();
}

void add_scalar(const Work& work) {
  const std::string name = "scalar/" + work.name + "/" + std::to_string(work.trials / 8);
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    peers::Tally tally{};
    for (auto _ : state) {
      work.scalar(work.trials / 8, tally);
      benchmark::DoNotOptimize(tally);
    }
  })->UseRealTime();
}

}  // namespace
}  // namespace oddsmith

int main(int argc, char** argv) {
  using namespace oddsmith;
  const Work works[] = {{"chuck", "3d6cs=6", 200'000'000, peers::chuck_a_luck},
                        {"keep", "4d6kh3", 200'000'000, peers::best_three_of_four},
                        {"craps", craps, 100'000'000, peers::pass_line},
                        {"hundred", "100d6", 10'000'000, peers::hundred_dice},
                        {"explode", "10d10!!kh5", 20'000'000, peers::roll_and_keep},
                        {"function", best_set, 200'000'000, peers::best_set}};
  const auto targets = simd::supported_targets();
  for (const Work& work : works) {
    for (const auto& target : targets) add_ours(std::string(target.name), work, work.trials, target, 1);
    add_scalar(work);
  }
  add_ours("one_thread", works[1], 1'000'000'000, targets.front(), 1);
  add_ours("two_threads", works[1], 1'000'000'000, targets.front(), 2);
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
