#include "games/walk.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numbers>

#include "games/rows.hpp"

namespace oddsmith::games {

Increments mirrored(std::span<const Increment> steps) {
  Increments mirror(steps.rbegin(), steps.rend());
  for (Increment& step : mirror) step.size = -step.size;
  return mirror;
}

double mean_of(std::span<const Increment> steps) {
  double mean = 0;
  for (const auto& [size, chance] : steps) mean += chance * static_cast<double>(size);
  return mean;
}

Tilt::Tilt(std::span<const Increment> original, double rate) : rate(rate) {
  // Measured from the lowest step, so that nothing overflows.
  const Extended lowest = original.front().size;
  const auto weight = [&](const Increment& step) { return step.chance * extended::exp(rate * (step.size - lowest)); };
  Extended before = 0;
  Extended after = 0;
  for (const Increment& step : original) before += step.chance, after += weight(step);
  for (const Increment& step : original) {
    if (const auto chance = static_cast<double>(weight(step) / after); chance > 0) steps.push_back({step.size, chance});
  }
  log_total = extended::log(after / before) + rate * lowest;
}

Tilt Tilt::downward(std::span<const Increment> steps, const std::function<bool(const Tilt&)>& enough) {
  double mild = 1e-18;
  double steep = 500;
  while (steep > mild * (1 + 1e-9)) {
    const double middle = std::sqrt(mild * steep);
    (enough(Tilt(steps, -middle)) ? steep : mild) = middle;
  }
  return {steps, -steep};
}

Probability from_log(Extended logarithm) {
  const Extended bits = logarithm / extended::ln2;
  const Extended whole = extended::floor(bits);
  return {std::exp2(static_cast<double>(bits - whole)), static_cast<std::int64_t>(std::max(whole, Extended{-0x1p61}))};
}

void Window::make_room(std::vector<double>& cells, std::size_t size) {
  if (size <= cells.size()) return;
  const std::size_t room = std::max(size, cells.size() + cells.size() / 2);
  budget_->foresee("the table of these rounds", 0, sizeof(double) * static_cast<double>(room - cells.size()));
  memory_.grow(sizeof(double) * (room - cells.size()));
  cells = std::vector<double>();
  cells.resize(room);
}

void Window::reset(std::int64_t low, std::int64_t high) {
  low_ = low;
  first_ = 0;
  size_ = high - low + 1;
  make_room(cells_, size_);
  std::ranges::fill(chances(), 0);
}

void Window::advance(std::span<const Increment> steps, std::int64_t lowest, std::int64_t highest) {
  lowest = std::max(lowest, low() + steps.front().size);
  highest = std::min(highest, high() + steps.back().size);
  const std::size_t size = empty() || lowest > highest ? 0 : highest - lowest + 1;
  make_room(spare_, size);

  // The steps that lead into a place from within the window are a run, which moves up as the place does.
  auto first = steps.begin();
  auto last = steps.begin();
  boost::container::small_vector<Scaled, 16> terms;
  for (std::int64_t place = lowest; size != 0 && place <= highest;) {
    while (last != steps.end() && low() + last->size <= place) ++last;
    while (high() + first->size < place) ++first;
    std::int64_t end = std::min(highest, high() + first->size) + 1;
    if (last != steps.end()) end = std::min(end, low() + last->size);
    terms.clear();
    for (auto step = first; step != last; ++step)
      terms.push_back({&chances()[place - step->size - low()], step->chance});
    combine({terms.data(), terms.size()}, {&spare_[place - lowest], static_cast<std::size_t>(end - place)});
    budget_->spend(10 + (end - place) * (terms.size() + 1) / 4);
    place = end;
  }
  std::swap(cells_, spare_);
  low_ = lowest;
  first_ = 0;
  size_ = size;
  trim();
}

void Window::trim() {
  while (!empty() && chances().back() < negligible) --size_;
  while (!empty() && chances().front() < negligible) ++first_, ++low_, --size_;
}

}  // namespace oddsmith::games
