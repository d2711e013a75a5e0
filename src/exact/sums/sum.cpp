#include "exact/sums/sum.hpp"

#include <algorithm>
#include <numeric>

#include "base/format.hpp"
#include "exact/sums/convolve.hpp"
#include "exact/sums/power.hpp"
#include "exact/tables/mixer.hpp"
#include "exact/tables/operate.hpp"

namespace oddsmith::exact {
namespace {

/// What adding two dice takes, as rows on their common stride or else pair by pair.
template <class W>
struct SumPlan {
  SumPlan(const Table<W>& a, const Table<W>& b) : stride(std::max<std::uint64_t>(1, std::gcd(a.stride(), b.stride()))) {
    const double a_length = 1 + 1.0 * a.width() / stride;
    const double b_length = 1 + 1.0 * b.width() / stride;
    const double a_words = words(a.total);
    const double b_words = words(b.total);
    const auto fair = [](const Table<W>& die, double length) {
      return die.size() == length && is_level<W>(die.weights);
    };
    const double length = a_length + b_length - 1;
    const double as_rows = fair(a, a_length) || fair(b, b_length)
                               ? length * (a_words + b_words)
                               : convolve_steps<W>(a_length, a_words, b_length, b_words);
    const double as_pairs = 1.0 * a.size() * b.size() * product_steps(a_words, b_words);
    // Holes spoil the estimate for rows, so rows that are mostly holes must win even as a full product.
    const bool holed = length > 2.0 * (a.size() + b.size());
    rows = length + 1 == a.size() + b.size() ||
           (as_rows < as_pairs && (!holed || is_exact<W> || a_length * b_length < 24 * as_pairs));
    steps = rows ? as_rows : as_pairs;
    bytes = table_bytes<W>(rows ? length : a.size() + b.size(), is_exact<W> ? a_words + b_words - 1 : 1);
  }

  std::uint64_t stride;
  bool rows;
  double steps;
  double bytes;
};

/// Refuses a sum that cannot fit, and holds the memory for one that can.
template <class W>
Reservation reserve_sum(std::int64_t count, double outcomes, double words, double steps_each, Budget& budget) {
  const double steps = outcomes * steps_each * words;
  const double bytes = table_bytes<W>(outcomes, words);
  if (!budget.affords(steps, bytes))
    budget.foresee(fmt::format("the sum of {} dice", format_count(count)), steps, bytes);
  foresee_counts(words, budget);
  return Reservation(budget, static_cast<std::size_t>(bytes) / 4096 * 4096);
}

/// The lowest total of `count` dice, once both ends are known to fit.
Outcome lowest_total(std::int64_t count, Outcome low, Outcome high, Span where) {
  dice::apply(Operator::multiply, count, high, where);
  return dice::apply(Operator::multiply, count, low, where);
}

/// Doubles the number of dice where that is cheaper than adding them one by one, as it is unless sums rarely coincide.
template <class W>
Table<W> sum_by_doubling(std::int64_t count, const Table<W>& die, Budget& budget, Span where) {
  if (count == 1) return die;
  Table<W> sum = sum_by_doubling(count / 2, die, budget, where);
  std::int64_t done = count / 2;
  Reservation held(budget, sum.bytes());
  if (SumPlan(sum, sum).steps <= 2.0 * done * SumPlan(sum, die).steps) {
    sum = add(sum, sum, budget, where);
    done *= 2;
  }
  for (; done < count; ++done) {
    held.resize(sum.bytes());
    sum = add(sum, die, budget, where);
  }
  if constexpr (!is_exact<W>) sum.reduce(budget);
  return sum;
}

/// Whether Miller's recurrence beats doubling: it does for many dice with few faces.
bool suits_miller(std::int64_t count, const Table<Natural>& die, double length) {
  double multisets = 1;
  for (std::size_t i = 1; i < die.size() && multisets < length; ++i) multisets *= (1.0 * count + i) / i;
  if (4 * multisets < length) return false;
  const double half_words = words_of_power(die.total, count / 2.0);
  const double recurrence = length * die.size() * (5 + product_steps(2 * half_words, 1.0 * words(die.total)));
  return recurrence < 3 * convolve_steps<Natural>(length / 2, half_words, length / 2, half_words);
}

}  // namespace

template <class W>
Table<W> add(const Table<W>& a, const Table<W>& b, Budget& budget, Span where) {
  const Outcome low = dice::apply(Operator::add, a.low(), b.low(), where);
  dice::apply(Operator::add, a.high(), b.high(), where);
  if (a.size() == 1 || b.size() == 1) {
    const Table<W>& constant = b.size() == 1 ? b : a;
    Table<W> sum = copy_of(b.size() == 1 ? a : b, budget);
    for (Outcome& outcome : sum.outcomes) outcome += constant.low();
    if (constant.total == weight_of<W>(1)) return sum;
    for (W& weight : sum.weights) {
      budget.spend(product_steps(weight, constant.total));
      weight *= constant.total;
    }
    sum.total *= constant.total;
    return sum;
  }
  const SumPlan plan(a, b);
  budget.foresee("this sum", plan.steps, plan.bytes);
  if (!plan.rows) return operate_pairwise(Operator::add, a, b, budget, where);

  const Reservation held(budget, static_cast<std::size_t>(plan.bytes) / 4096 * 4096);
  std::vector<W> spare_a;
  std::vector<W> spare_b;
  const auto row_a = a.row(plan.stride, spare_a);
  const auto row_b = &a == &b ? row_a : b.row(plan.stride, spare_b);
  std::vector<W> row(row_a.size() + row_b.size() - 1);
  convolve<W>(row_a, row_b, row, budget);
  Table<W> sum = Table<W>::from_row(low, plan.stride, std::move(row), a.total * b.total);
  if constexpr (!is_exact<W>) sum.recount();
  return sum;
}

template <class W>
Table<W> sum_of_fair(std::int64_t count, Outcome low, Outcome high, Budget& budget, Span where) {
  if (count == 1) return Table<W>::uniform(low, high, budget);
  const Outcome lowest = lowest_total(count, low, high, where);
  if (count == 0 || low == high) return Table<W>::constant(lowest);
  const std::uint64_t width = distance(low, high);
  const double words = words_of_power(weight_of<W>(width) + weight_of<W>(1), count);
  const Reservation held = reserve_sum<W>(count, 1.0 * count * width + 1, words, 1, budget);
  Row<W> row = fair_power<W>(width + 1, count, budget);
  return Table<W>::from_row(lowest, 1, std::move(row.weights), std::move(row.total));
}

template <class W>
Table<W> sum_of(std::int64_t count, const Table<W>& die, Budget& budget, Span where) {
  const Outcome lowest = lowest_total(count, die.low(), die.high(), where);
  if (count == 0 || die.size() == 1) return Table<W>::constant(lowest);
  if (count == 1) return copy_of(die, budget);
  const std::uint64_t stride = die.stride();
  const std::uint64_t width = die.width() / stride;
  const double words = words_of_power(die.total, count);
  const double fewest = 1.0 * count * (die.size() - 1) + 1;
  const bool fair = width + 1 == die.size() && is_level<W>(die.weights);
  if (fair || width == 1) {
    const Reservation held = reserve_sum<W>(count, fewest, words, 1, budget);
    Row<W> row =
        fair ? fair_power<W>(width + 1, count, budget) : binomial_power(die.weights[0], die.weights[1], count, budget);
    return Table<W>::from_row(lowest, stride, std::move(row.weights), std::move(row.total));
  }
  if constexpr (is_exact<W>) {
    if (const double length = 1.0 * count * width + 1; suits_miller(count, die, length)) {
      const Reservation held = reserve_sum<W>(count, length, words, die.size() / 4.0, budget);
      std::vector<W> spare;
      return Table<W>::from_row(lowest, stride, miller_power(die.row(stride, spare), count, budget),
                                power(die.total, count));
    }
  }
  reserve_sum<W>(count, fewest, words, convolve_steps<Real>(fewest / 2, 1, fewest / 2, 1) / fewest, budget);
  return sum_by_doubling(count, die, budget, where);
}

template <class W>
Table<W> repeat(const Table<W>& count, const Table<W>& die, Budget& budget, Span where) {
  const std::int64_t most = std::max(count.high(), dice::apply(Operator::subtract, 0, count.low(), where));
  double outcomes = 0;
  for (const Outcome rolls : count.outcomes) outcomes += std::abs(1.0 * rolls) * (die.size() - 1);
  const double longest = 1.0 * most * (die.size() - 1) + 1;
  reserve_sum<W>(most, longest, words_of_power(die.total, most), outcomes / longest, budget);

  Mixer<W> mixer(budget);
  if constexpr (is_exact<W>) mixer.admit(power(die.total, most));
  const bool fair = die.gapless() && is_level<W>(die.weights);
  Reservation held(budget);
  // Each sum builds on the one before, outward from no dice at all.
  const auto mix_in = [&](const Table<W>& each, std::ptrdiff_t first, std::ptrdiff_t end, int step) {
    Table<W> sum = Table<W>::constant(0);
    std::int64_t done = 0;
    for (std::ptrdiff_t i = first; i != end; i += step) {
      const std::int64_t rolls = std::abs(count.outcomes[i]);
      if (fair) {
        sum = sum_of(rolls, each, budget, where);
      } else {
        sum = add(sum, sum_of(rolls - done, each, budget, where), budget, where);
      }
      done = rolls;
      held.resize(sum.bytes());
      mixer.add(sum, count.weights[i]);
    }
  };
  const std::ptrdiff_t negatives = std::ranges::lower_bound(count.outcomes, 0) - count.outcomes.begin();
  if (negatives != 0) mix_in(negated(die, budget, where), negatives - 1, -1, -1);
  mix_in(die, negatives, std::ssize(count.outcomes), 1);
  return mixer.take();
}

template <class W>
Table<W> explode(const Table<W>& die, const dice::Staircase& again, std::int64_t depth, Budget& budget, Span where) {
  const Table<W> going = filter(die, again, true, budget);
  if (going.empty() || depth == 0) return copy_of(die, budget);
  const Table<W> stopping = filter(die, again, false, budget);
  if (stopping.empty()) return sum_of(dice::apply(Operator::add, depth, 1, where), die, budget, where);

  const double words = words_of_power(die.total, depth + 1.0);
  foresee_counts(words, budget);
  const double rounds = depth;
  const bool moves = going.low() != 0 || going.high() != 0;
  budget.foresee("this explosion", rounds * (100 + words * (stopping.size() + rounds * (going.size() - 1))),
                 table_bytes<W>(moves ? rounds : 1, words));

  // `sofar` is the rolls that have all exploded. In integers, `unrolled` counts the ways of the rolls never made.
  Accumulator<W> sums(budget);
  Table<W> sofar = Table<W>::constant(0);
  W unrolled = power(die.total, depth);
  Reservation held(budget);
  for (std::int64_t round = 0; round < depth; ++round) {
    sums.add_shifted(add(sofar, stopping, budget, where), 0, unrolled, where);
    sofar = add(sofar, going, budget, where);
    unrolled /= die.total;
    held.resize(sofar.bytes() / 4096 * 4096);
  }
  sums.add_shifted(add(sofar, die, budget, where), 0, unrolled, where);
  return sums.take();
}

#define INSTANTIATE(W)                                                          \
  template Table<W> add(const Table<W>&, const Table<W>&, Budget&, Span);       \
  template Table<W> sum_of(std::int64_t, const Table<W>&, Budget&, Span);       \
  template Table<W> sum_of_fair(std::int64_t, Outcome, Outcome, Budget&, Span); \
  template Table<W> repeat(const Table<W>&, const Table<W>&, Budget&, Span);    \
  template Table<W> explode(const Table<W>&, const dice::Staircase&, std::int64_t, Budget&, Span);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
