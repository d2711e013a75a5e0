#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <vector>

#include "exact/tables/table.hpp"

namespace oddsmith::exact {

/// Adds up weights by outcome, in any order. Outcomes that lie close together share an array, and stray ones go to a
/// hash map. It charges its own time and memory to the budget.
template <class W>
class Accumulator {
 public:
  explicit Accumulator(Budget& budget) : budget_(&budget), memory_(budget) {}

  /// Says that about `additions` will fall between `low` and `high`, so that the array can be made at once.
  void expect(Outcome low, Outcome high, double additions);

  void add(Outcome outcome, const W& weight) {
    update(outcome, words(weight), [&](W& sum) { sum += weight; });
  }
  void add(Outcome outcome, const W& weight, const W& factor) {
    update(outcome, product_steps(weight, factor), [&](W& sum) { add_product(sum, weight, factor); });
  }

  /// Adds all of `source`, with `shift` added to its outcomes and its weights times `factor`.
  void add_shifted(const Table<W>& source, Outcome shift, const W& factor, Span where);
  void add_shifted(const Accumulator& source, Outcome shift, const W& factor, Span where);

  /// Multiplies every weight so far.
  void scale(const W& factor);

  /// Whether nothing was ever added or expected.
  [[nodiscard]] bool untouched() const { return near_.empty(); }

  [[nodiscard]] W total() const {
    LongSum<W> sum;
    for (const W& weight : near_) sum += weight;
    for (const auto& [outcome, weight] : strays_) sum += weight;
    return carried_ ? sum.value() + carried_->total() : sum.value();
  }

  /// The sums, not reduced. This leaves the accumulator empty.
  Table<W> take();

 private:
  static constexpr std::int64_t additions_between_carries = 1 << 18;

  template <class Change>
  void update(Outcome outcome, std::uint64_t steps, Change change) {
    const std::uint64_t index = distance(base_, outcome);
    W& sum = index < near_.size() ? near_[index] : outside(outcome);
    if constexpr (is_exact<W>) {
      const std::size_t before = sum.heap_bytes();
      change(sum);
      if (sum.heap_bytes() != before) charge(sum.heap_bytes() - before);
    } else {
      change(sum);
      if (--additions_to_carry_ < 0) [[unlikely]]
        carry();
    }
    budget_->spend(steps);
  }

  W& outside(Outcome outcome);
  bool cover(Outcome low, Outcome high, std::uint64_t longest);
  void gather_strays();
  void add_row(Outcome low, std::span<const W> row, Outcome shift, const W& factor, Span where);
  void add_own_slots(const Accumulator& source, Outcome shift, const W& factor, Span where);
  void carry();
  void charge(std::size_t more_heap_bytes);

  Budget* budget_;
  Outcome base_ = 0;
  std::vector<W> near_;  ///< From `base_` up.
  boost::unordered_flat_map<Outcome, W> strays_;
  std::uint64_t longest_ = 1024;  ///< How far `near_` may grow, given how full it has been found.
  /// Real sums move here now and then, so that no long run of small terms is rounded against one large sum.
  std::unique_ptr<Accumulator> carried_;
  std::int64_t additions_to_carry_ = additions_between_carries;
  std::int64_t postponed_carries_ = 0;
  std::size_t heap_bytes_ = 0;
  Reservation memory_;
};

extern template class Accumulator<Real>;
extern template class Accumulator<Natural>;

}  // namespace oddsmith::exact
