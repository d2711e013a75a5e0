#pragma once

#include "exact/tables/accumulator.hpp"

namespace oddsmith::exact {

/// Mixes whole dice, each with a share of the result. In integers their totals must be brought to a common multiple.
template <class W>
class Mixer {
 public:
  explicit Mixer(Budget& budget) : budget_(budget), sums_(budget) {}

  /// Announces the total of a die to come. It is optional, and saves rescaling what has been mixed by then.
  void admit(const W& total) {
    if constexpr (is_exact<W>) {
      if (total == scale_ || total.is_one()) return;
      foresee_counts(words(scale_), budget_);
      budget_.spend(10 * product_steps(scale_, total));
      const W missing = total / gcd(scale_, total);
      if (missing.is_one()) return;
      scale_ *= missing;
      sums_.scale(missing);
    }
  }

  /// Adds `die + shift`. An empty die adds nothing.
  void add(const Table<W>& die, const W& share, Outcome shift = 0, Span where = {}) {
    if (die.empty()) return;
    admit(die.total);
    sums_.add_shifted(die, shift, share * (scale_ / die.total), where);
  }

  /// Adds a die whose share is `share / divisor`.
  void add_divided(const Table<W>& die, const W& share, const W& divisor) {
    const W total = die.total * divisor;
    admit(total);
    sums_.add_shifted(die, 0, share * (scale_ / total), {});
  }

  /// Adds outcomes that each have their own share.
  void add_shares(const Accumulator<W>& shares) { sums_.add_shifted(shares, 0, scale_, {}); }

  [[nodiscard]] bool untouched() const { return sums_.untouched(); }

  /// The weight in the result of a share of 1.
  [[nodiscard]] const W& scale() const { return scale_; }

  Table<W> take() { return sums_.take(); }

 private:
  Budget& budget_;
  Accumulator<W> sums_;
  W scale_ = weight_of<W>(1);
};

}  // namespace oddsmith::exact
