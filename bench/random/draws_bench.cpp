#include <benchmark/benchmark.h>

#include <algorithm>
#include <numeric>
#include <pcg_random.hpp>
#include <string>
#include <vector>

#include "oddsmith/random.hpp"
#include "peers.hpp"
#include "simd/dispatch.hpp"

namespace oddsmith {
namespace {

using Numbers = std::vector<std::uint32_t>;

/// Times `work` on an array of `size` numbers, with a generator of its own.
template <class Number = std::uint32_t, class Generator, class Work>
void add(const std::string& name, std::size_t size, const simd::Target& target, const Generator& first, Work work) {
  benchmark::RegisterBenchmark(name.c_str(), [=](benchmark::State& state) {
    simd::use_target(target);
    std::vector<Number> numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0);
    Generator generator = first;
    for (auto _ : state) {
      work(numbers, generator);
      benchmark::DoNotOptimize(numbers.data());
      benchmark::ClobberMemory();
    }
  });
}

constexpr std::size_t lottery_rows = 10'000;
constexpr std::size_t shuffle_sizes[] = {52, 10'000, 1'000'000, 100'000'000};
constexpr std::size_t naive_sizes[] = {10, 100, 1000, 10'000};

void add_ours(const simd::Target& target) {
  const std::string prefix = std::string(target.name) + "/";
  const Rng first(1);
  for (const std::size_t size : shuffle_sizes) {
    add(prefix + "shuffle/" + std::to_string(size), size, target, first,
        [](Numbers& all, Rng& rng) { shuffle(all, rng); });
  }
  for (const std::size_t size : naive_sizes) {
    add(prefix + "distinct/" + std::to_string(size), size, target, first,
        [](Numbers& all, Rng& rng) { sample(all, all.size(), rng); });
  }
  add(prefix + "shuffle_two_threads", 100'000'000, target, first, [](Numbers& all, Rng& rng) { shuffle(all, rng, 2); });
  add(prefix + "dense", 1'000'000, target, first, [](Numbers& picks, Rng& rng) { sample(picks, 10'000'000, rng); });
  add<std::uint64_t>(prefix + "sparse", 1'000'000, target, first,
                     [](auto& picks, Rng& rng) { sample(picks, 1'000'000'000'000, rng); });
  add(prefix + "lottery", 6 * lottery_rows, target, first,
      [](Numbers& rows, Rng& rng) { sample_many(rows, 6, 49, rng); });
  add<std::uint64_t>(prefix + "words", 1024, target, first, [](auto& words, Rng& rng) { rng.fill(words); });
}

void add_peers(const simd::Target& any) {
  for (const std::size_t size : shuffle_sizes) {
    add("std/" + std::to_string(size), size, any, pcg64(1),
        [](Numbers& all, pcg64& words) { std::shuffle(all.begin(), all.end(), words); });
    add("batched/" + std::to_string(size), size, any, peers::Lehmer128{}, peers::batched_shuffle);
  }
  for (const std::size_t size : naive_sizes) {
    add("retry/" + std::to_string(size), size, any, std::pair(std::vector<char>(), peers::Lehmer128{}),
        [](Numbers& all, auto& state) { peers::draw_and_retry(all, state.first, state.second); });
  }
  add("scalar_lottery", 6 * lottery_rows, any, peers::Xoshiro256PlusPlus{}, peers::six_of_49);
}

}  // namespace
}  // namespace oddsmith

int main(int argc, char** argv) {
  const auto targets = oddsmith::simd::supported_targets();
  for (const auto& target : targets) oddsmith::add_ours(target);
  oddsmith::add_peers(targets.front());
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
