#pragma once

#include <optional>
#include <span>

#include "dice/operators.hpp"
#include "oddsmith/distribution.hpp"

namespace oddsmith {
class Rng;
namespace exact {
struct Moments;
}
}  // namespace oddsmith

namespace oddsmith::dice {

struct Node;

/// What a simulation lends to a shortcut that rolls.
class Dealer {
 public:
  virtual ~Dealer() = default;
  virtual Rng& rng() = 0;
  /// One outcome of any die.
  virtual Outcome roll(const Node& die) = 0;
};

/// A round of a bet, in floating point.
struct Estimate {
  double mean_gain;
  std::vector<Outcome> stakes;        ///< All the initial stakes that it may have.
  std::optional<Distribution> table;  ///< None where only the mean is known.
};

/// What a front end knows of a state without unfolding it, or can do more quickly.
class Shortcut {
 public:
  virtual ~Shortcut() = default;

  /// These two are null if they are not known.
  [[nodiscard]] virtual const exact::Moments* moments() const { return nullptr; }
  [[nodiscard]] virtual const Estimate* estimate() const { return nullptr; }

  /// Whether it can `roll`.
  [[nodiscard]] virtual bool rolls() const { return false; }
  virtual void roll(Dealer& /*dealer*/, std::span<Outcome> /*outcomes*/) {}
};

}  // namespace oddsmith::dice
