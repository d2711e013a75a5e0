#include "games/spread.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>

#include "base/format.hpp"
#include "games/rows.hpp"

namespace oddsmith::games {
namespace {

/// How often one step is taken, among the rounds that the more remote ones leave.
struct Layer {
  Layer(const Increment& step, double others, std::int64_t rounds, Budget& budget) : size(step.size), memory(budget) {
    const double odds = step.chance / others;
    const double share = step.chance / (step.chance + others);
    const double count = 34 * std::sqrt(static_cast<double>(rounds) * share * (1 - share));
    budget.foresee(fmt::format("the table of {} rounds", format_count(rounds)), count, sizeof(double) * count);
    memory.resize(sizeof(double) * static_cast<std::size_t>(count));

    // Outward from the likeliest count, each by its ratio to the last.
    fewest = most = std::min(rounds, static_cast<std::int64_t>(static_cast<double>(rounds + 1) * share));
    for (; most < rounds && chances.back() >= Window::negligible; ++most) {
      chances.push_back(chances.back() * odds * static_cast<double>(rounds - most) / static_cast<double>(most + 1));
    }
    for (; fewest > 0 && chances.front() >= Window::negligible; --fewest) {
      chances.push_front(chances.front() / odds * static_cast<double>(fewest) /
                         static_cast<double>(rounds - fewest + 1));
    }
    const double total = std::accumulate(chances.begin(), chances.end(), 0.0);
    for (double& chance : chances) chance /= total;
  }

  std::int64_t size;
  std::int64_t fewest = 0;
  std::int64_t most = 0;
  std::deque<double> chances{1};
  Reservation memory;
};

double total_chance(std::span<const Increment> steps) {
  double total = 0;
  for (const Increment& step : steps) total += step.chance;
  return total;
}

/// Mixes in one more step. `walk` has taken only `others`, in all the rounds that the layer never takes.
std::vector<Window> add_layer(const Layer& layer, std::span<const Increment> others, Window walk, bool may_part,
                              Budget& budget) {
  Increments steps(others.begin(), others.end());
  const double total = total_chance(others);
  for (Increment& step : steps) step.chance /= total;

  const std::int64_t turns = layer.most - layer.fewest;
  const std::int64_t lowest = steps.front().size;
  const std::int64_t highest = steps.back().size;
  const std::int64_t width = walk.high() - walk.low();
  budget.foresee("the table of these rounds", 0.1 * turns * width * steps.size(), 0);
  // A jackpot can be so remote that the results with different numbers of it never meet.
  const std::int64_t gap = std::max(layer.size - highest, lowest - layer.size) - width - turns * (highest - lowest);
  const bool parts = may_part && gap * static_cast<double>(sizeof(double)) > Window::own_bytes;

  std::vector<Window> mixed;
  if (parts) {
    budget.foresee("the table of these rounds", 0,
                   (turns + 1.0) * (Window::own_bytes + sizeof(double) * (width + 1.0)));
    mixed.reserve(turns + 1);
  } else {
    const std::int64_t base = layer.fewest * layer.size;
    mixed.emplace_back(budget).reset(base + walk.low() + turns * std::min(lowest, layer.size),
                                     base + walk.high() + turns * std::max(highest, layer.size));
  }
  for (std::int64_t count = layer.most; count >= layer.fewest; --count) {
    if (count != layer.most) walk.advance(steps);
    const std::int64_t low = walk.low() + count * layer.size;
    if (parts) mixed.emplace_back(budget).reset(low, walk.high() + count * layer.size);
    add_scaled(walk.chances(), layer.chances[count - layer.fewest], &mixed.back().chances()[low - mixed.back().low()]);
  }
  for (Window& window : mixed) window.trim();
  std::erase_if(mixed, [](const Window& window) { return window.empty(); });
  std::ranges::sort(mixed, {}, &Window::low);
  return mixed;
}

}  // namespace

std::vector<Window> spread(std::span<const Increment> steps, std::int64_t rounds, Budget& budget) {
  std::deque<std::pair<Layer, std::span<const Increment>>> layers;
  while (steps.size() > 1) {
    const double mean = mean_of(steps) / total_chance(steps);
    const bool top = static_cast<double>(steps.back().size) - mean >= mean - static_cast<double>(steps.front().size);
    const Increment& remote = top ? steps.back() : steps.front();
    steps = top ? steps.first(steps.size() - 1) : steps.subspan(1);
    rounds -= layers.emplace_back(Layer(remote, total_chance(steps), rounds, budget), steps).first.most;
    budget.spend(3 * steps.size());
  }

  std::vector<Window> windows;
  windows.emplace_back(budget).reset(rounds * steps[0].size, rounds * steps[0].size);
  windows[0].chances()[0] = 1;
  for (; !layers.empty(); layers.pop_back()) {
    const auto& [layer, others] = layers.back();
    windows = add_layer(layer, others, std::move(windows[0]), layers.size() == 1, budget);
  }
  return windows;
}

}  // namespace oddsmith::games
