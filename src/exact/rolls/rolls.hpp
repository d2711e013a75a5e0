#pragma once

#include <memory>
#include <span>
#include <vector>

#include "exact/rolls/dealer.hpp"

namespace oddsmith::exact {

/// Steps through the sorted rolls of a pool, in lexicographic order from the extreme that is sorted first.
template <class W>
class Rolls {
 public:
  virtual ~Rolls() = default;

  /// Goes to the first roll.
  virtual void restart() = 0;
  /// Goes to the next roll, unless this was the last.
  virtual bool next() = 0;

  /// The same span for every roll.
  [[nodiscard]] std::span<const Outcome> roll() const { return roll_; }
  [[nodiscard]] const W& weight() const { return weight_; }

 protected:
  std::vector<Outcome> roll_;
  W weight_;
};

/// `restart` must come first.
template <class W>
std::unique_ptr<Rolls<W>> make_rolls(std::span<const Dice<W>> pool, bool highest_first, Budget& budget);

/// The number of sorted rolls of like dice or of a hand, and for several groups a bound on it. That can be
/// several times too high, but each such roll also takes many times longer to list.
template <class W>
double count_rolls(std::span<const Dice<W>> pool);

}  // namespace oddsmith::exact
