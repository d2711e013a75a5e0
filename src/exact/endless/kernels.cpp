#include "exact/endless/kernels.hpp"

#include <bit>
#include <numeric>

#include "exact/sums/sum.hpp"
#include "exact/tables/mixer.hpp"

namespace oddsmith::exact {
namespace {

Window up_to(Edge high) { return {-infinity, high}; }

/// `sums[i]` is the weight of the outcomes from the ith up.
template <class W>
std::vector<W> upper_sums(const Table<W>& die) {
  std::vector<W> sums(die.size() + 1);
  for (std::size_t i = die.size(); i-- > 0;) sums[i] = sums[i + 1] + die.weights[i];
  return sums;
}

/// The weight of `count` dice that each have the weight `in` or `out`, at most `most_out` of them the latter.
template <class W>
W ways_with_few_out(std::int64_t count, std::int64_t most_out, const W& in, const W& out, Budget& budget) {
  if (out.is_zero()) most_out = 0;
  W sum = weight_of<W>(1);
  W term = sum;
  for (std::int64_t outs = 1; outs <= most_out; ++outs) {
    term = rescaled(term * out, count - outs + 1, outs);
    sum = sum * in + term;
    budget.spend(3 * product_steps(term, out));
  }
  return sum * power(in, count - most_out);
}

}  // namespace

template <class W>
Table<W> clamped(const Table<W>& die, const Window& window) {
  const Window edges = window.clamped(Window::of(die));
  const Outcome low = outcome_at(edges.low);
  const Outcome high = outcome_at(edges.high);
  Table<W> result{{}, {}, die.total};
  for (std::size_t i = 0; i < die.size();) {
    const Outcome outcome = std::clamp(die.outcomes[i], low, high);
    LongSum<W> weight;
    for (; i < die.size() && std::clamp(die.outcomes[i], low, high) == outcome; ++i) weight += die.weights[i];
    result.append(outcome, weight.value());
  }
  return result;
}

template <class W>
Table<W> clamped_sum(std::int64_t count, const Table<W>& die, const Window& rest, const Window& window, Budget& budget,
                     Span where) {
  const Window each = Window::of(die);
  if (window.less(rest).holds(each * count)) return sum_of(count, die, budget, where);
  const auto settled = [&](const Table<W>& sum, std::int64_t dice) {
    Table<W> result = clamped(sum, window.less(rest + each * (count - dice)));
    result.reduce(budget);
    return result;
  };
  Table<W> sum = die;
  for (int bit = std::bit_width(static_cast<std::uint64_t>(count)) - 2; bit >= 0; --bit) {
    const std::int64_t dice = count >> bit;
    sum = settled(add(sum, sum, budget, where), dice - dice % 2);
    if (dice % 2 == 1) sum = settled(add(sum, die, budget, where), dice);
  }
  return sum;
}

template <class W>
Table<W> clamped_repeat(const Table<W>& count, const Table<W>& die, Outcome high, Budget& budget, Span where) {
  Mixer<W> mixer(budget);
  Table<W> sum = Table<W>::constant(0);
  for (std::size_t i = 0; i < count.size(); ++i) {
    if (const std::int64_t more = count.outcomes[i] - (i == 0 ? 0 : count.outcomes[i - 1]); more > 0) {
      sum = clamped(add(sum, clamped_sum(more, die, {0, 0}, up_to(high), budget, where), budget, where), up_to(high));
      sum.reduce(budget);
    }
    mixer.add(sum, count.weights[i]);
  }
  return mixer.take();
}

template <class W>
Table<W> clamped_product(const Table<W>& a, const Table<W>& b, Outcome high, Budget& budget) {
  const std::vector<W> beyond = upper_sums(b);
  Accumulator<W> sums(budget);
  for (std::size_t i = 0; i < a.size(); ++i) {
    std::size_t j = 0;
    for (; j < b.size() && __int128_t{a.outcomes[i]} * b.outcomes[j] < high; ++j) {
      sums.add(a.outcomes[i] * b.outcomes[j], a.weights[i], b.weights[j]);
    }
    if (j < b.size()) sums.add(high, a.weights[i], beyond[j]);
  }
  return sums.take();
}

template <class W>
Table<W> saturated_power(const Table<W>& base, const Table<W>& exponent, Budget& budget, Span where) {
  Accumulator<W> sums(budget);
  for (std::size_t i = 0; i < base.size(); ++i) {
    for (std::size_t j = 0; j < exponent.size(); ++j) {
      const Outcome x = base.outcomes[i];
      const Outcome y = exponent.outcomes[j];
      Outcome result = 0;
      if (!dice::try_power(x, y, result)) {
        if (x == 0) dice::fail_to_apply(Operator::power, x, y, where);
        result = x < 0 && y % 2 != 0 ? dice::lowest_outcome : dice::highest_outcome;
      }
      sums.add(result, base.weights[i], exponent.weights[j]);
    }
  }
  return sums.take();
}

template <class W>
Table<W> clamped_explosion(const Table<W>& going, const Table<W>& stopping, Outcome high, Budget& budget, Span where) {
  // `visits[i]` is the weight of the runs of exploding rolls that add up to exactly `i * stride`. Each is a sum over
  // the last roll. Counts start high enough for every division by the die's total to come out even.
  const W total = going.total + stopping.total;
  const auto stride = std::gcd<std::uint64_t, std::uint64_t>(going.stride(), going.low());
  const std::uint64_t room = std::max<std::uint64_t>(distance(stopping.low(), high), 1);
  const std::uint64_t length = (room - 1) / stride + 1;
  const std::uint64_t most_rolls = room / going.low();
  const double words = words_of_power(total, most_rolls + 1.0);
  budget.foresee("following this explosion far enough", 2.0 * length * going.size() * words,
                 2 * table_bytes<W>(length, words));
  const Reservation held(budget, table_bytes<W>(length, words));

  std::vector<W> visits(length);
  visits[0] = is_exact<W> ? power(total, most_rolls) : weight_of<W>(1);
  LongSum<W> escaped;
  for (std::size_t i = 0; i < length; ++i) {
    if (visits[i].is_zero()) continue;
    if (i > 0) visits[i] /= total;
    budget.spend(3 * going.size() * product_steps(visits[i], total));
    for (std::size_t face = 0; face < going.size(); ++face) {
      const std::uint64_t step = going.outcomes[face] / stride;
      if (step < length - i) {
        add_product(visits[i + step], visits[i], going.weights[face]);
      } else {
        escaped += visits[i] * going.weights[face];
      }
    }
  }
  Table<W> runs = Table<W>::from_row(0, stride, std::move(visits), {});
  runs.recount();
  Table<W> result = clamped(add(runs, stopping, budget, where), up_to(high));
  if (result.high() >= high) {
    result.weights.back() += escaped.value();
  } else {
    result.append(high, escaped.value());
  }
  result.recount();
  return result;
}

template <class W>
Table<W> clamped_highest(std::int64_t kept, std::int64_t count, const Table<W>& die, Outcome high, Budget& budget,
                         Span where) {
  // Condition on the face of the lowest die that is kept, and on how many are above it. Only the first few faces
  // leave the total short of `high`.
  const std::vector<W> upper = upper_sums(die);
  const double words = words_of_power(die.total, count);
  budget.foresee("keeping these exploding dice", 1.0 * kept * std::max<double>(die.size(), count - kept) * words,
                 table_bytes<W>(die.size(), words));
  Accumulator<W> sums(budget);
  W lower;
  std::size_t face = 0;
  for (; face < die.size() && __int128_t{die.outcomes[face]} * kept < high; lower += die.weights[face++]) {
    const Outcome floor = dice::apply(Operator::multiply, die.outcomes[face], kept, where);
    const Window room = up_to(static_cast<Edge>(high) - floor);
    Table<W> excess{{}, {}, upper[face + 1]};
    for (std::size_t i = face + 1; i < die.size(); ++i)
      excess.append(die.outcomes[i] - die.outcomes[face], die.weights[i]);
    excess = clamped(excess, room);

    Table<W> sum = Table<W>::constant(0);
    W choices = weight_of<W>(1);
    for (std::int64_t above = 0; above < (excess.empty() ? 1 : kept); ++above) {
      if (above > 0) {
        sum = clamped(add(sum, excess, budget, where), room);
        choices = rescaled(choices, count - above + 1, above);
      }
      const W rest = ways_with_few_out(count - above, count - kept, die.weights[face], lower, budget);
      sums.add_shifted(sum, floor, choices * rest, where);
    }
  }
  if (face < die.size()) sums.add(high, ways_with_few_out(count, count - kept, upper[face], lower, budget));
  return sums.take();
}

#define INSTANTIATE(W)                                                                                       \
  template Table<W> clamped(const Table<W>&, const Window&);                                                 \
  template Table<W> clamped_sum(std::int64_t, const Table<W>&, const Window&, const Window&, Budget&, Span); \
  template Table<W> clamped_repeat(const Table<W>&, const Table<W>&, Outcome, Budget&, Span);                \
  template Table<W> clamped_product(const Table<W>&, const Table<W>&, Outcome, Budget&);                     \
  template Table<W> saturated_power(const Table<W>&, const Table<W>&, Budget&, Span);                        \
  template Table<W> clamped_explosion(const Table<W>&, const Table<W>&, Outcome, Budget&, Span);             \
  template Table<W> clamped_highest(std::int64_t, std::int64_t, const Table<W>&, Outcome, Budget&, Span);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
