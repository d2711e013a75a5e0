#pragma once

// Many rounds of a bet are a random walk. These are its steps, and the row of chances that it moves through.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/extended.hpp"
#include "oddsmith/probability.hpp"

namespace oddsmith::games {

struct Increment {
  std::int64_t size;
  double chance;
};

/// Ascending and distinct in size, with chances that add up to 1.
using Increments = std::vector<Increment>;

Increments mirrored(std::span<const Increment> steps);
double mean_of(std::span<const Increment> steps);

/// A walk in which each step is `exp(rate * size)` times as likely, up to a common factor. That makes a rare event an
/// everyday one, which plain doubles can then follow.
struct Tilt {
  /// The mildest downward tilt that is `enough`, or a very steep one if none is.
  static Tilt downward(std::span<const Increment> steps, const std::function<bool(const Tilt&)>& enough);
  /// `rate` must not be positive.
  Tilt(std::span<const Increment> original, double rate);

  /// The logarithm of what turns the tilted chance of a path into its true one.
  [[nodiscard]] Extended log_factor(std::uint64_t rounds, std::int64_t place) const {
    return static_cast<Extended>(rounds) * log_total - static_cast<Extended>(rate) * place;
  }

  Increments steps;
  double rate;
  Extended log_total;
};

/// `exp(logarithm)`, beyond the range of a double.
Probability from_log(Extended logarithm);

/// The chances of the places from `low()` to `high()`. The rest have none, or a negligible one.
class Window {
 public:
  /// Chances below this are dropped at the ends.
  static constexpr double negligible = 1e-57;
  /// A sum of chances that is smaller than this may owe too much to what was dropped.
  static constexpr double trusted = 1e-30;
  /// What a window takes beside its chances, with the allocator's share.
  static constexpr std::size_t own_bytes = 144;

  /// Certain to be at 0.
  explicit Window(Budget& budget) : budget_(&budget), memory_(budget, own_bytes), cells_{1}, size_(1) {}

  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] std::int64_t low() const { return low_; }
  [[nodiscard]] std::int64_t high() const { return low_ + static_cast<std::int64_t>(size_) - 1; }
  [[nodiscard]] std::span<const double> chances() const { return {cells_.data() + first_, size_}; }
  [[nodiscard]] std::span<double> chances() { return {cells_.data() + first_, size_}; }

  /// Becomes zeros from `low` to `high`.
  void reset(std::int64_t low, std::int64_t high);
  /// Takes one step, and keeps the places from `lowest` to `highest`.
  void advance(std::span<const Increment> steps, std::int64_t lowest = INT64_MIN, std::int64_t highest = INT64_MAX);
  /// Drops the negligible ends.
  void trim();

 private:
  void make_room(std::vector<double>& cells, std::size_t size);

  Budget* budget_;
  Reservation memory_;
  std::vector<double> cells_;
  std::vector<double> spare_;
  std::size_t first_ = 0;
  std::size_t size_ = 0;
  std::int64_t low_ = 0;
};

}  // namespace oddsmith::games
