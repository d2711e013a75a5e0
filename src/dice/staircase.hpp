#pragma once

#include <span>
#include <vector>

#include "dice/operators.hpp"

namespace oddsmith::dice {

/// A function of outcomes that is constant between steps. It serves as a set too: the outcomes where it is not 0.
class Staircase {
 public:
  struct Step {
    Outcome from;
    Outcome value;
    bool operator==(const Step&) const = default;
  };

  /// The function that is `value` everywhere.
  explicit Staircase(Outcome value = 0) : steps_{{lowest_outcome, value}} {}

  /// 1 from `low` to `high`, and 0 elsewhere.
  static Staircase between(Outcome low, Outcome high);

  /// How often each outcome occurs among `values`.
  static Staircase counting(std::span<const Outcome> values);

  /// Makes the function `value` from `from` upward. Calls must not descend.
  void set_from(Outcome from, Outcome value);

  /// `op` applied at each outcome.
  [[nodiscard]] Staircase combined(Operator op, const Staircase& other) const;

  [[nodiscard]] Outcome operator()(Outcome outcome) const {
    return std::prev(std::ranges::upper_bound(steps_, outcome, {}, &Step::from))->value;
  }

  /// The bounds of the values taken within `domain`.
  [[nodiscard]] Bounds image(const Bounds& domain) const;

  /// Ascending, and the first starts at the lowest outcome. Neighbours differ in value.
  [[nodiscard]] std::span<const Step> steps() const { return steps_; }

  bool operator==(const Staircase&) const = default;

 private:
  std::vector<Step> steps_;
};

}  // namespace oddsmith::dice
