#include "exact/tables/table.hpp"

#include <algorithm>
#include <numeric>

#include "base/format.hpp"
#include "exact/weights/total_weight.hpp"

namespace oddsmith::exact {
namespace {

// A longer Real table always holds probabilities, so that a Distribution can share it instead of making a copy.
constexpr std::size_t longest_whole_table = 4096;

// How many multiplications a greatest common divisor is worth.
constexpr double gcd_cost = 15;

void remove_common_factor(Table<Natural>& table, Budget& budget) {
  foresee_counts(table.total.size(), budget);
  Natural factor = std::min(table.weights.front(), table.weights.back());
  if (factor.is_one()) return;
  const auto leaves_none = [&](const Natural& weight) {
    budget.spend(gcd_cost * product_steps(factor, weight));
    factor = gcd(factor, weight);
    return factor.is_one();
  };
  // The total comes first, since neighbouring weights share most of their factors.
  if (leaves_none(table.total) || std::ranges::any_of(table.weights, leaves_none)) return;
  for (Natural& weight : table.weights) {
    budget.spend(product_steps(factor, weight));
    weight /= factor;
  }
  table.total /= factor;
}

}  // namespace

void foresee_counts(double words, const Budget& budget) {
  constexpr double digits_per_word = 19.27;
  constexpr double digits_per_second = 10'000;
  if (words > Natural::most_limbs) Natural::refuse_size();
  const double most = digits_per_second * std::max(60.0, budget.limits().seconds);
  if (words * digits_per_word <= most) return;
  refuse({},
         fmt::format("the exact counts here have about {} digits or more, over the {} that the time limit allows",
                     format_count(words * digits_per_word), format_count(most)),
         "", {Remedy::unset("exact"), Remedy::raise("time_limit")});
}

void divide_by_total(Table<Real>& table) {
  if (table.total == Real(1)) return;
  for (Real& weight : table.weights) weight /= table.total;
  table.total = Real(1);
}

template <class W>
std::uint64_t Table<W>::stride() const {
  if (gapless()) return size() > 1 ? 1 : 0;
  std::uint64_t common = 0;
  for (std::size_t i = 1; i < size() && common != 1; ++i) {
    const std::uint64_t gap = distance(outcomes[i - 1], outcomes[i]);
    if (gap != common) common = std::gcd(common, gap);
  }
  return common;
}

template <class W>
std::size_t Table<W>::bytes() const {
  std::size_t bytes = sizeof(Table) + outcomes.capacity() * sizeof(Outcome) + weights.capacity() * sizeof(W);
  if (words(total) > 1) {
    for (const W& weight : weights) bytes += heap_bytes(weight);
  }
  return bytes;
}

template <class W>
void Table<W>::recount() {
  total = total_weight(std::span<const W>(weights));
}

template <class W>
void Table<W>::reduce(Budget& budget) {
  if (empty()) return;
  if (size() == 1) {
    weights[0] = total = weight_of<W>(1);
  } else if constexpr (is_exact<W>) {
    remove_common_factor(*this, budget);
  } else if (size() > longest_whole_table || total < Real(1) || total > Real(0x1p53)) {
    divide_by_total(*this);
  }
}

template <class W>
Table<W> Table<W>::uniform(Outcome low, Outcome high, Budget& budget) {
  const double sides = 1.0 + distance(low, high);
  if (!budget.affords(2 * sides, table_bytes<W>(sides, 1))) {
    budget.foresee(fmt::format("a die with {} faces", format_count(sides)), 2 * sides, table_bytes<W>(sides, 1));
  }
  const std::size_t size = distance(low, high) + 1;
  budget.spend(2 * size);
  return from_row(low, 1, std::vector<W>(size, weight_of<W>(1)), weight_of<W>(size));
}

template <class W>
Table<W> Table<W>::from_row(Outcome low, std::uint64_t stride, std::vector<W> row, W total) {
  std::vector<Outcome> outcomes(row.size());
  std::size_t size = 0;
  for (Outcome outcome = low; size < row.size() && !row[size].is_zero(); outcome = advanced(outcome, stride)) {
    outcomes[size++] = outcome;
  }
  for (std::size_t i = size; i < row.size(); ++i) {
    if (row[i].is_zero()) continue;
    outcomes[size] = advanced(low, i * stride);
    row[size++] = std::move(row[i]);
  }
  outcomes.resize(size);
  row.resize(size);
  if (row.capacity() > 2 * size + 64) {
    outcomes.shrink_to_fit();
    row.shrink_to_fit();
  }
  return {std::move(outcomes), std::move(row), std::move(total)};
}

template <class W>
std::span<const W> Table<W>::row(std::uint64_t stride, std::vector<W>& spare) const {
  const std::size_t length = width() / stride + 1;
  if (length == size()) return weights;
  spare.assign(length, W());
  for (std::size_t i = 0; i < size(); ++i) spare[distance(low(), outcomes[i]) / stride] = weights[i];
  return spare;
}

template struct Table<Real>;
template struct Table<Natural>;

}  // namespace oddsmith::exact
