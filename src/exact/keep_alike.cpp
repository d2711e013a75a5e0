#include <algorithm>
#include <tuple>

#include "exact/accumulator.hpp"
#include "exact/convolve.hpp"
#include "exact/keep.hpp"

namespace oddsmith::exact {
namespace {

/// The weights of finishing the kept places at one face. `(*this)[j]` is for `count - j` dice of which at least
/// `end - j` take the face, and the others a later one.
///
/// With `spare = count - end`, that means at most `spare` later ones. So each further die multiplies the weight by
/// `here + later`, less the ways in which it is the one too many: `excess[i] = C(spare + i, i) later^(spare+1) here^i`.
template <class W>
class Finishes {
 public:
  Finishes(std::int64_t count, std::int64_t end, Budget& budget)
      : spare_(count - end), end_(end), budget_(budget), cells_(2 * end + 2) {}

  const W& operator[](std::int64_t dealt) const { return cells_[end_ - dealt]; }

  void at_face(const W& here, const W& later) {
    const std::span<W> finish(cells_.data(), end_ + 1);
    const std::span<W> excess(cells_.data() + end_ + 1, end_ + 1);
    const W either = here + later;
    finish[0] = power(either, spare_);
    excess[0] = power(later, spare_ + 1);
    budget_.spend(20 + product_steps(finish[0], finish[0]));
    W unlimited = is_exact<W> ? W() : finish[0];
    for (std::int64_t i = 0; i < end_; ++i) {
      finish[i + 1] = difference(finish[i] * either, excess[i]);
      excess[i + 1] = rescaled(excess[i] * here, spare_ + i + 1, i + 1);
      if constexpr (!is_exact<W>) unlimited *= either;
      budget_.spend(10 + 4 * product_steps(finish[i], either));
    }
    if constexpr (!is_exact<W>) {
      // Where subtracting has cost ten bits, run the recurrence the other way, from a series that converges quickly.
      if (finish[end_] * Real(1024) >= unlimited) return;
      const Real share = here / either;
      Real sum;
      Real term = excess[end_] / either;
      for (std::int64_t i = end_ + 1; term > sum * Real(0x1p-64); ++i) {
        sum += term;
        term = rescaled(term * share, spare_ + i, i);
        budget_.spend(10);
      }
      finish[end_] = sum;
      for (std::int64_t i = end_ - 1; i > 0; --i) finish[i] = (finish[i + 1] + excess[i]) / either;
    }
  }

 private:
  std::int64_t spare_;
  std::int64_t end_;
  Budget& budget_;
  std::vector<W> cells_;
};

/// For each place in a row, the sum of the weights below it.
template <class W>
std::vector<W> weights_below(std::span<const W> row) {
  std::vector<W> below;
  below.reserve(row.size());
  LongSum<W> sum;
  for (const W& weight : row) {
    below.push_back(sum.value());
    sum += weight;
  }
  return below;
}

/// The weights of a die with the first face to be dealt at the back.
template <class W>
std::span<const W> last_face_first(std::span<const W> row, const Places& places, std::vector<W>& spare) {
  if (places.highest_first()) return row;
  spare = std::vector<W>(row.rbegin(), row.rend());
  return spare;
}

}  // namespace

template <class W>
Table<W> keep_leading(const Dice<W>& dice, const Places& places, Budget& budget) {
  const Table<W>& die = *dice.die;
  const std::int64_t kept = places.end();
  const std::uint64_t stride = die.stride();
  const Outcome lowest = places.gain(0, kept, die.low());
  std::ignore = places.gain(0, kept, die.high());  // It must fit too.

  const double words = words_of_pool<W>({&dice, 1}, budget);
  const double sums = 1.0 * kept * die.width() / stride + 1;
  const double bytes = 3 * table_bytes<W>(sums, words);
  budget.foresee("keeping these dice", sums * kept * die.size() / 4 * (1 + words / 4), bytes);
  const Reservation held(budget, static_cast<std::size_t>(bytes) / 4096 * 4096);

  std::vector<W> spare;
  const std::span<const W> row = last_face_first(die.row(stride, spare), places, spare);
  std::vector<W> result(static_cast<std::size_t>(sums));
  std::vector<W> scratch(2 * result.size() + kept);
  std::span<W> above(scratch.data(), result.size());
  std::span<W> next(scratch.data() + result.size(), result.size());
  const std::span<W> choices(scratch.data() + 2 * result.size(), kept);
  choices[0] = weight_of<W>(1);
  for (std::int64_t j = 1; j < kept; ++j) choices[j] = rescaled(choices[j - 1], dice.count - j + 1, j);

  Finishes<W> finish(dice.count, kept, budget);
  LongSum<W> later;
  for (std::size_t face = 0; face < row.size(); later += row[face++]) {
    if (row[face].is_zero()) continue;
    finish.at_face(row[face], later.value());
    std::size_t gap = 1;
    while (face + gap < row.size() && row[face + gap].is_zero()) ++gap;
    const std::span<const W> better = row.subspan(face + gap);

    // The sum over j of the ways for j dice to beat this face, times `better` to the power j, by Horner's rule.
    std::size_t length = 0;
    for (std::int64_t j = better.empty() ? 0 : kept - 1; j >= 0; --j) {
      const std::size_t longer = length == 0 ? 1 : length + gap + better.size() - 1;
      std::fill_n(next.begin(), longer, W());
      if (length != 0) convolve<W>(above.first(length), better, next.subspan(gap, longer - gap), budget);
      next[0] = choices[j] * finish[j];
      std::swap(above, next);
      length = longer;
    }
    for (std::size_t i = 0; i < length; ++i) result[kept * face + i] += above[i];
  }
  if (!places.highest_first()) std::ranges::reverse(result);
  Table<W> table = Table<W>::from_row(lowest, stride * places.times(), std::move(result), W());
  table.recount();
  return table;
}

template <class W>
Table<W> keep_alike(const Dice<W>& dice, const Places& places, Budget& budget) {
  const Table<W>& die = *dice.die;
  const std::int64_t first = places.first();
  const std::int64_t end = places.end();
  const double words = words_of_pool<W>({&dice, 1}, budget);
  const double inner = end - first - 1;
  budget.foresee("keeping these dice", die.size() * (5.0 * end + inner * (first + inner * die.size() / 8)) * words,
                 table_bytes<W>(2.0 * end + 3.0 * die.size(), words) + inner * sizeof(Accumulator<W>));

  std::vector<W> spare;
  const std::span<const W> weights = last_face_first<W>(die.weights, places, spare);
  const std::vector<W> later = weights_below(weights);
  Finishes<W> finish(dice.count, end, budget);
  Accumulator<W> result(budget);
  if (inner == 0 && places.times() == 1) result.expect(die.low(), die.high(), die.size());
  // For `first + 1` dice dealt, and on. With fewer, nothing is kept yet and a formula gives the weight.
  std::vector<Accumulator<W>> sums;
  sums.reserve(end - first - 1);
  for (std::int64_t j = first + 1; j < end; ++j) sums.emplace_back(budget);

  LongSum<W> earlier;
  for (std::size_t i = die.size(); i-- > 0; earlier += weights[i]) {
    const Outcome face = die.outcomes[places.highest_first() ? i : die.size() - 1 - i];
    finish.at_face(weights[i], later[i]);
    // Calls `give(target, gain, weight)` for each number of dice that can take this face after `dealt` others.
    const auto deal = [&](std::int64_t dealt, auto give) {
      give(result, places.gain(dealt, end, face), finish[dealt]);
      if (i == 0 || sums.empty()) return;
      W ways = weight_of<W>(1);
      for (std::int64_t to = dealt + 1; to < end; ++to) {
        ways = rescaled(ways * weights[i], dice.count - to + 1, to - dealt);
        budget.spend(5 + 3 * exact::words(ways));
        if (to > first) give(sums[to - first - 1], places.gain(dealt, to, face), ways);
      }
    };
    for (std::int64_t dealt = end - 1; dealt > first; --dealt) {
      deal(dealt, [&](Accumulator<W>& target, Outcome gain, const W& weight) {
        target.add_shifted(sums[dealt - first - 1], gain, weight, places.where());
      });
    }
    W before = weight_of<W>(1);
    for (std::int64_t dealt = 0; dealt <= first && !before.is_zero(); ++dealt) {
      deal(dealt, [&](Accumulator<W>& target, Outcome gain, const W& weight) { target.add(gain, before, weight); });
      before = rescaled(before * earlier.value(), dice.count - dealt, dealt + 1);
    }
  }
  return result.take();
}

#define INSTANTIATE(W)                                                    \
  template Table<W> keep_leading(const Dice<W>&, const Places&, Budget&); \
  template Table<W> keep_alike(const Dice<W>&, const Places&, Budget&);
INSTANTIATE(Real)
INSTANTIATE(Natural)

}  // namespace oddsmith::exact
