#include <algorithm>
#include <tuple>

#include "exact/keeps/keep.hpp"
#include "exact/sums/convolve.hpp"
#include "exact/sums/window_powers.hpp"
#include "exact/tables/accumulator.hpp"
#include "exact/weights/big.hpp"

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

/// With a given face at the last kept place, the weights of `j` dice beating it, for each `j` short of `kept`. Those
/// dice themselves are not in the weights: the sums are those of the better faces, to the power `j`.
template <class W>
class Leads {
 public:
  Leads(std::int64_t count, std::int64_t kept, std::span<const W> row, Budget& budget)
      : kept(kept), row(row), finish_(count, kept, budget), choices_(kept, weight_of<W>(1)) {
    for (std::int64_t j = 1; j < kept; ++j) choices_[j] = rescaled(choices_[j - 1], count - j + 1, j);
  }

  /// Calls `visit(face)` for each face of the die, while `[]` is for that face.
  template <class Visit>
  void for_each_face(Visit visit) {
    LongSum<W> later;
    for (std::size_t face = 0; face < row.size(); later += row[face++]) {
      if (row[face].is_zero()) continue;
      finish_.at_face(row[face], later.value());
      visit(face);
    }
  }
  W operator[](std::int64_t j) const { return choices_[j] * finish_[j]; }

  const std::int64_t kept;
  const std::span<const W> row;

 private:
  Finishes<W> finish_;
  std::vector<W> choices_;
};

/// Whether `add_window_powers` is worth its setting up.
template <class W>
bool suits_window_powers(std::int64_t kept, std::span<const W> row) {
  return !is_exact<W> && kept >= 24 && is_level(row);
}

bool add_fair_polynomial(const Leads<Real>& leads, std::size_t width, std::span<Real> out, Budget& budget) {
  std::vector<Real> factors;
  Real weight(1);
  for (std::int64_t j = 0; j < leads.kept; ++j, weight *= leads.row[0]) factors.push_back(leads[j] * weight);
  return add_window_powers(factors, width, out, budget);
}

template <class W>
void add_polynomials(Leads<W>& leads, std::span<W> result, Budget& budget) {
  const std::span<const W> row = leads.row;
  // Horner's rule does least, but carries the long weights of the leads through every product.
  const bool by_powers = is_exact<W> && !is_level(row) && leads.kept * words(row[0]) < row.size();
  std::vector<W> scratch(2 * result.size());
  std::span<W> above(scratch.data(), result.size());
  std::span<W> next(scratch.data() + result.size(), result.size());
  [[maybe_unused]] const bool in_lanes = suits_window_powers(leads.kept, row);
  leads.for_each_face([&](std::size_t face) {
    if constexpr (!is_exact<W>) {
      const std::size_t width = row.size() - 1 - face;
      if (in_lanes && width > 0 && add_fair_polynomial(leads, width, result.subspan(leads.kept * face), budget)) return;
    }
    std::size_t gap = 1;
    while (face + gap < row.size() && row[face + gap].is_zero()) ++gap;
    const std::span<const W> better = row.subspan(face + gap);
    const std::int64_t terms = better.empty() ? 1 : leads.kept;
    std::size_t length = 1;
    const auto multiply = [&] {
      const std::size_t longer = length + gap + better.size() - 1;
      std::fill_n(next.begin(), longer, W());
      convolve<W>(above.first(length), better, next.subspan(gap, longer - gap), budget);
      std::swap(above, next);
      length = longer;
    };
    const auto add_to_result = [&](const W& times) {
      for (std::size_t i = 0; i < length; ++i) add_product(result[leads.kept * face + i], above[i], times);
    };
    above[0] = by_powers ? weight_of<W>(1) : leads[terms - 1];
    for (std::int64_t j = 1; j < terms; ++j) {
      if (by_powers) add_to_result(leads[j - 1]);
      multiply();
      if (!by_powers) above[0] = leads[terms - 1 - j];
    }
    add_to_result(by_powers ? leads[terms - 1] : weight_of<W>(1));
  });
}

/// For a fair die in integers. Its `m` better faces are x (1 - x^m) / (1 - x). A power of the numerator has few terms,
/// and dividing by 1 - x is a running sum, which all the faces can share.
void add_series(Leads<Natural>& leads, std::span<Natural> result, Budget& budget) {
  const std::size_t kept = leads.kept;
  std::vector<Natural> weights;
  leads.for_each_face([&](std::size_t) {
    for (std::size_t j = 0; j < kept; ++j) weights.push_back(leads[j]);
  });
  std::vector<mpz_class> series(result.size());
  std::vector<mpz_class> binomials(kept, 1);
  for (std::size_t j = kept; j-- > 0;) {
    for (std::size_t i = 1; i <= j; ++i) binomials[i] = -binomials[i - 1] * to_gmp(j - i + 1) / to_gmp(i);
    for (std::size_t face = 0; face < leads.row.size(); ++face) {
      const Natural& weight = weights[face * kept + j];
      const std::size_t better = leads.row.size() - 1 - face;
      for (std::size_t i = 0, at = kept * face + j; i <= j && at < series.size(); ++i, at += better) {
        mpz_addmul(series[at].get_mpz_t(), GmpView(weight), binomials[i].get_mpz_t());
      }
      budget.spend((j + 1) * (20 + words(weight) * (2 + j / 64)));
    }
    for (std::size_t at = 1; j > 0 && at < series.size(); ++at) series[at] += series[at - 1];
  }
  std::ranges::transform(series, result.begin(), from_gmp);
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
  std::vector<W> spare;
  const std::span<const W> row = last_face_first(die.row(stride, spare), places, spare);
  const bool by_series = is_exact<W> && row.size() >= 8 && sums >= 100 && is_level(row);
  const double passes = by_series ? 1 : die.size() / (suits_window_powers(kept, row) ? 48.0 : 4.0);
  budget.foresee("keeping these dice", sums * kept * passes * (1 + words / 4), bytes);
  const Reservation held(budget, static_cast<std::size_t>(bytes) / 4096 * 4096);

  Leads<W> leads(dice.count, kept, row, budget);
  std::vector<W> result(static_cast<std::size_t>(sums));
  if constexpr (is_exact<W>) {
    if (by_series) add_series(leads, result, budget);
  }
  if (!by_series) add_polynomials<W>(leads, result, budget);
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
#undef INSTANTIATE

}  // namespace oddsmith::exact
