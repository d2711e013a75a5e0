#include "exact/tables/operate.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "exact/sums/sum.hpp"
#include "exact/tables/accumulator.hpp"
#include "exact/weights/total_weight.hpp"

namespace oddsmith::exact {
namespace {

template <class W>
Table<W> truth(W no, W yes) {
  Table<W> table;
  table.reserve(2);
  table.append(0, std::move(no));
  table.append(1, std::move(yes));
  table.recount();
  return table;
}

/// Calls `visit(outcome, weight in a, weight in b)` for the outcomes of both dice, from the lowest or the highest.
template <class W, class Visit>
void walk_together(const Table<W>& a, const Table<W>& b, bool ascending, Budget& budget, Visit visit) {
  const W none;
  const std::uint64_t steps = 5 * product_steps(a.total, b.total);
  budget.foresee("this comparison", 0.1 * steps * std::min(a.size(), b.size()), 0);
  for (std::size_t done_a = 0, done_b = 0; done_a < a.size() || done_b < b.size();) {
    const std::size_t i = ascending ? done_a : a.size() - 1 - done_a;
    const std::size_t j = ascending ? done_b : b.size() - 1 - done_b;
    bool in_a = done_a < a.size();
    bool in_b = done_b < b.size();
    if (in_a && in_b && a.outcomes[i] != b.outcomes[j]) {
      in_a = (a.outcomes[i] < b.outcomes[j]) == ascending;
      in_b = !in_a;
    }
    visit(in_a ? a.outcomes[i] : b.outcomes[j], in_a ? a.weights[i] : none, in_b ? b.weights[j] : none);
    done_a += in_a;
    done_b += in_b;
    budget.spend(steps);
  }
}

template <class W>
Table<W> compare(Operator op, const Table<W>& a, const Table<W>& b, Budget& budget) {
  LongSum<W> lower_a, lower_b, less, equal, greater;
  walk_together(a, b, true, budget, [&](Outcome, const W& in_a, const W& in_b) {
    if (!in_a.is_zero()) greater += in_a * lower_b.value();
    if (!in_b.is_zero()) less += in_b * lower_a.value();
    if (!in_a.is_zero() && !in_b.is_zero()) equal += in_a * in_b;
    lower_a += in_a;
    lower_b += in_b;
  });
  W answers[2];
  answers[dice::apply(op, 0, 1, {})] += less.value();
  answers[dice::apply(op, 0, 0, {})] += equal.value();
  answers[dice::apply(op, 1, 0, {})] += greater.value();
  return truth(std::move(answers[0]), std::move(answers[1]));
}

template <class W>
Table<W> extreme(bool highest, const Table<W>& a, const Table<W>& b, Budget& budget) {
  const double most = std::min(1.0 * a.size() + b.size(), 1.0 + std::max(a.width(), b.width()));
  budget.foresee("this table", 0, table_bytes<W>(most, words(a.total) + words(b.total) - 1));
  Table<W> result;
  result.reserve(static_cast<std::size_t>(most));
  LongSum<W> beaten_a, beaten_b;
  walk_together(a, b, highest, budget, [&](Outcome outcome, const W& in_a, const W& in_b) {
    beaten_b += in_b;
    result.append(outcome, in_a * beaten_b.value() + in_b * beaten_a.value());
    beaten_a += in_a;
  });
  if (!highest) {
    std::ranges::reverse(result.outcomes);
    std::ranges::reverse(result.weights);
  }
  result.recount();
  return result;
}

template <class W>
Table<W> is_true(const Table<W>& die) {
  LongSum<W> answers[2];
  for (std::size_t i = 0; i < die.size(); ++i) answers[die.outcomes[i] != 0] += die.weights[i];
  return truth(answers[0].value(), answers[1].value());
}

/// Merges neighbours that have the same outcome.
template <class W>
Table<W> without_repeats(Table<W> table) {
  auto& [outcomes, weights, total] = table;
  std::size_t size = std::ranges::adjacent_find(outcomes) - outcomes.begin();
  if (size == outcomes.size()) return table;
  for (std::size_t begin = size, end = 0; begin < outcomes.size(); begin = end, ++size) {
    for (end = begin + 1; end < outcomes.size() && outcomes[end] == outcomes[begin];) ++end;
    outcomes[size] = outcomes[begin];
    weights[size] = end == begin + 1 ? weights[begin] : total_weight(std::span<const W>(&weights[begin], end - begin));
  }
  outcomes.resize(size);
  weights.resize(size);
  if (outcomes.capacity() > 2 * size + 64) {
    outcomes.shrink_to_fit();
    weights.shrink_to_fit();
  }
  return table;
}

/// `change` applied to each outcome. Most changes keep or reverse the order, and then nothing needs sorting.
template <class W, class Change>
Table<W> transform(const Table<W>& die, Budget& budget, Change change) {
  budget.foresee("this table", 0, table_bytes<W>(die.size(), 1));
  budget.spend(5 * die.size());
  std::vector<Outcome> outcomes(die.size());
  std::ranges::transform(die.outcomes, outcomes.begin(), change);
  if (std::ranges::is_sorted(outcomes)) return without_repeats<W>({std::move(outcomes), die.weights, die.total});
  if (std::ranges::is_sorted(outcomes, std::greater())) {
    std::ranges::reverse(outcomes);
    return without_repeats<W>({std::move(outcomes), {die.weights.rbegin(), die.weights.rend()}, die.total});
  }
  Accumulator<W> sums(budget);
  const auto [low, high] = std::ranges::minmax(outcomes);
  sums.expect(low, high, die.size());
  for (std::size_t i = 0; i < die.size(); ++i) sums.add(outcomes[i], die.weights[i]);
  return sums.take();
}

/// Whether the gaps of `coarse` are wider than all of `fine`, as between the fields of a tuple.
template <class W>
bool sums_stay_apart(const Table<W>& coarse, const Table<W>& fine) {
  const auto too_close = [&](Outcome low, Outcome high) { return distance(low, high) <= fine.width(); };
  return std::ranges::adjacent_find(coarse.outcomes, too_close) == coarse.outcomes.end();
}

/// Such sums come out in order, and all differ.
template <class W>
Table<W> add_apart(const Table<W>& coarse, const Table<W>& fine, Budget& budget) {
  budget.foresee("this sum", 0, table_bytes<W>(1.0 * coarse.size() * fine.size(), words(coarse.total * fine.total)));
  Table<W> sum;
  sum.reserve(coarse.size() * fine.size());
  for (std::size_t i = 0; i < coarse.size(); ++i) {
    for (std::size_t j = 0; j < fine.size(); ++j) {
      sum.append(coarse.outcomes[i] + fine.outcomes[j], coarse.weights[i] * fine.weights[j]);
    }
    budget.spend(fine.size() * (4 + product_steps(coarse.total, fine.total)));
  }
  sum.recount();
  return sum;
}

/// A staircase for outcomes that ascend.
class Climber {
 public:
  explicit Climber(const dice::Staircase& staircase) : steps_(staircase.steps()) {}
  Outcome operator()(Outcome outcome) {
    while (steps_.size() > 1 && steps_[1].from <= outcome) steps_ = steps_.subspan(1);
    return steps_[0].value;
  }

 private:
  std::span<const dice::Staircase::Step> steps_;
};

/// How many windows hold all the outcomes. Packed tuples lie in a few clusters, far apart.
std::uint64_t windows_around(std::span<const Outcome> outcomes) {
  std::uint64_t count = 1;
  Outcome start = outcomes.front();
  for (const Outcome outcome : outcomes) {
    if (distance(start, outcome) >= window_outcomes) start = outcome, ++count;
  }
  return count;
}

}  // namespace

template <class W>
Table<W> operate_pairwise(Operator op, const Table<W>& a, const Table<W>& b, Budget& budget, Span where) {
  const double pairs = 1.0 * a.size() * b.size();
  budget.foresee("this operation on two dice", pairs * product_steps(a.total, b.total) / 2, 0);
  const dice::Bounds bounds = dice::apply(op, dice::Bounds{a.low(), a.high()}, dice::Bounds{b.low(), b.high()});
  if (op == Operator::add && bounds.known()) {
    if (sums_stay_apart(a, b)) return add_apart(a, b, budget);
    if (sums_stay_apart(b, a)) return add_apart(b, a, budget);
  }
  std::uint64_t windows = distance(bounds.low, bounds.high) / window_outcomes;
  if (op == Operator::add) windows = std::min(windows, 3 * windows_around(a.outcomes) * windows_around(b.outcomes));
  if ((op == Operator::add || op == Operator::multiply) && bounds.known() && windows > 2 && pairs > window_outcomes &&
      windows < 4 * std::max(a.size(), b.size())) {
    return a.size() < b.size() ? operate_by_windows(op, a, b, budget) : operate_by_windows(op, b, a, budget);
  }
  Accumulator<W> sums(budget);
  sums.expect(bounds.low, bounds.high, pairs);
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t j = 0; j < b.size(); ++j) {
      sums.add(dice::apply(op, a.outcomes[i], b.outcomes[j], where), a.weights[i], b.weights[j]);
    }
  }
  return sums.take();
}

template <class W>
Table<W> operate_by_windows(Operator op, const Table<W>& a, const Table<W>& b, Budget& budget) {
  const bool product = op == Operator::multiply;
  std::vector<std::size_t> done(a.size());
  std::vector<W> sums(window_outcomes);
  std::vector<std::uint64_t> used(window_outcomes / 64);
  Table<W> result;
  Reservation memory(budget);
  std::size_t heap = 0;
  std::optional<Outcome> next = dice::apply(op, dice::Bounds{a.low(), a.high()}, dice::Bounds{b.low(), b.high()}).low;
  while (next) {
    const Outcome base = *std::exchange(next, std::nullopt);
    for (std::size_t i = 0; i < a.size(); ++i) {
      const Outcome x = a.outcomes[i];
      // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a copy can stay in registers while sums change.
      const W factor = a.weights[i];
      std::size_t count = done[i];
      for (; count < b.size(); ++count) {
        const std::size_t j = product && x < 0 ? b.size() - 1 - count : count;
        const Outcome outcome = product ? x * b.outcomes[j] : x + b.outcomes[j];
        const std::uint64_t slot = distance(base, outcome);
        if (slot >= window_outcomes) {
          next = std::min(outcome, next.value_or(outcome));
          break;
        }
        add_product(sums[slot], factor, b.weights[j]);
        used[slot / 64] |= std::uint64_t{1} << slot % 64;
      }
      budget.spend(2 + (count - done[i]) * product_steps(factor, b.total));
      done[i] = count;
    }
    for (std::size_t word = 0; word < used.size(); ++word) {
      for (; used[word] != 0; used[word] &= used[word] - 1) {
        const std::size_t slot = 64 * word + std::countr_zero(used[word]);
        heap += heap_bytes(sums[slot]);
        result.append(advanced(base, slot), std::exchange(sums[slot], W()));
      }
    }
    memory.resize(static_cast<std::size_t>(2 * table_bytes<W>(result.size() + window_outcomes, 1)) + heap);
  }
  result.recount();
  return result;
}

template <class W>
Table<W> operate(Operator op, const Table<W>& a, const Table<W>& b, Budget& budget, Span where) {
  if (op == Operator::add) return add(a, b, budget, where);
  if (dice::is_comparison(op)) return compare(op, a, b, budget);
  if (a.size() == 1 || b.size() == 1) {
    const bool on_right = b.size() == 1;
    const Outcome constant = on_right ? b.low() : a.low();
    return transform(on_right ? a : b, budget, [=](Outcome x) {
      return dice::apply(op, on_right ? x : constant, on_right ? constant : x, where);
    });
  }
  switch (op) {
    case Operator::subtract:
      if (b.low() == dice::lowest_outcome) break;
      dice::apply(op, a.low(), b.high(), where);
      dice::apply(op, a.high(), b.low(), where);
      return add(a, negated(b, budget, where), budget, where);
    case Operator::distance:
      if (!dice::apply(op, dice::Bounds{a.low(), a.high()}, dice::Bounds{b.low(), b.high()}).known()) break;
      return operate(op, operate(Operator::subtract, a, b, budget, where), Table<W>::constant(0), budget, where);
    case Operator::minimum: return extreme(false, a, b, budget);
    case Operator::maximum: return extreme(true, a, b, budget);
    case Operator::both:
    case Operator::either: return operate_pairwise(op, is_true(a), is_true(b), budget, where);
    default: break;
  }
  return operate_pairwise(op, a, b, budget, where);
}

template <class W>
Table<W> negated(const Table<W>& die, Budget& budget, Span where) {
  return transform(die, budget, [&](Outcome x) { return dice::apply(Operator::subtract, 0, x, where); });
}

template <class W>
Table<W> look_up(const Table<W>& die, const dice::Staircase& values, Budget& budget) {
  return transform(die, budget, Climber(values));
}

template <class W>
Table<W> filter(const Table<W>& die, const dice::Staircase& set, bool inside, Budget& budget) {
  budget.foresee("this table", 0, table_bytes<W>(die.size(), 1));
  budget.spend(5 * die.size());
  Table<W> kept;
  Climber contains(set);
  for (std::size_t i = 0; i < die.size(); ++i) {
    if ((contains(die.outcomes[i]) != 0) == inside) kept.append(die.outcomes[i], die.weights[i]);
  }
  kept.recount();
  return kept;
}

void fail_all_rerolled(Span where) { fail(where, "this roll can never end, because every outcome is rolled again"); }

template <class W>
Table<W> mapped(const dice::Mapping& mapping, const Table<W>& a, const Table<W>& b, Budget& budget) {
  constexpr std::uint64_t steps_per_pair = 20;
  budget.foresee("combining these dice", 1.0 * steps_per_pair * a.size() * b.size(), 0);
  Accumulator<W> sums(budget);
  for (std::size_t j = 0; j < b.size(); ++j) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      budget.spend(steps_per_pair);
      sums.add(mapping.apply(a.outcomes[i], b.outcomes[j]), a.weights[i], b.weights[j]);
    }
  }
  return sums.take();
}

#define INSTANTIATE(W)                                                                           \
  template Table<W> mapped(const dice::Mapping&, const Table<W>&, const Table<W>&, Budget&);     \
  template Table<W> operate(Operator, const Table<W>&, const Table<W>&, Budget&, Span);          \
  template Table<W> operate_pairwise(Operator, const Table<W>&, const Table<W>&, Budget&, Span); \
  template Table<W> operate_by_windows(Operator, const Table<W>&, const Table<W>&, Budget&);     \
  template Table<W> negated(const Table<W>&, Budget&, Span);                                     \
  template Table<W> look_up(const Table<W>&, const dice::Staircase&, Budget&);                   \
  template Table<W> filter(const Table<W>&, const dice::Staircase&, bool, Budget&);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
