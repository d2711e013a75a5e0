#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "base/budget.hpp"
#include "dice/operators.hpp"
#include "exact/weights/weight.hpp"

namespace oddsmith::exact {

using dice::Operator;
using dice::Outcome;

/// `high - low`, which may not fit in an Outcome.
inline std::uint64_t distance(Outcome low, Outcome high) {
  return static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
}

/// The outcome `steps` above `low`, which the caller knows to exist.
inline Outcome advanced(Outcome low, std::uint64_t steps) { return static_cast<Outcome>(low + steps); }

/// A solved die. The chance of an outcome is its weight over the total, in both arithmetics: Real weights stay whole
/// numbers while they are small, so everyday results are rounded only once.
template <class W>
struct Table {
  std::vector<Outcome> outcomes;  ///< Ascending.
  std::vector<W> weights;         ///< None is 0.
  W total;

  [[nodiscard]] std::size_t size() const { return outcomes.size(); }
  [[nodiscard]] bool empty() const { return outcomes.empty(); }
  [[nodiscard]] Outcome low() const { return outcomes.front(); }
  [[nodiscard]] Outcome high() const { return outcomes.back(); }
  [[nodiscard]] std::uint64_t width() const { return distance(low(), high()); }
  [[nodiscard]] bool gapless() const { return width() == size() - 1; }
  /// The greatest common divisor of the gaps; 0 for a constant.
  [[nodiscard]] std::uint64_t stride() const;
  [[nodiscard]] std::size_t bytes() const;

  void reserve(std::size_t size) {
    outcomes.reserve(size);
    weights.reserve(size);
  }
  /// Adds an outcome above all the others, unless its weight is 0. `recount` must follow.
  void append(Outcome outcome, W weight) {
    if (weight.is_zero()) return;
    outcomes.push_back(outcome);
    weights.push_back(std::move(weight));
  }
  void recount();

  /// Keeps the weights from growing without need. Counts lose their common factor; Reals are divided by their total
  /// unless the table is a small one of whole numbers.
  void reduce(Budget& budget);

  static Table constant(Outcome value) { return {{value}, {weight_of<W>(1)}, weight_of<W>(1)}; }
  static Table uniform(Outcome low, Outcome high, Budget& budget);

  /// The table with `row[i]` at `low + i * stride`, without the zeros.
  static Table from_row(Outcome low, std::uint64_t stride, std::vector<W> row, W total);
  /// The reverse, with zeros in the gaps. The result is in `spare` if there are any.
  std::span<const W> row(std::uint64_t stride, std::vector<W>& spare) const;
};

template <class W>
using SharedTable = std::shared_ptr<const Table<W>>;

/// Makes the weights of a Real table its probabilities.
void divide_by_total(Table<Real>& table);

/// Refuses exact counts of so many words that GMP, which cannot be interrupted, would stall on them. Loops that feed a
/// die back into itself get there in a few dozen rounds.
void foresee_counts(double words, const Budget& budget);

/// About what a table takes whose weights have up to `words` words.
template <class W>
double table_bytes(double outcomes, double words) {
  return outcomes * (sizeof(Outcome) + sizeof(W) + (words > 1 ? 24 + 4 * words : 0));
}

extern template struct Table<Real>;
extern template struct Table<Natural>;

}  // namespace oddsmith::exact
