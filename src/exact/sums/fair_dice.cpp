#include "exact/sums/fair_dice.hpp"

#include <cmath>
#include <optional>

#include "base/extended.hpp"
#include "exact/tables/accumulator.hpp"

namespace oddsmith::exact {
namespace {

using dice::Node;

constexpr std::uint64_t widest_listed_die = 4096;
constexpr std::uint64_t fewest_summed_counts = 500;
constexpr std::uint64_t fewest_summed_chances = 4000;
constexpr int most_terms = 32;

const dice::Range* as_wide(const dice::Die& die) {
  const auto* range = die->as<dice::Range>();
  return range != nullptr && distance(range->low, range->high) > widest_listed_die ? range : nullptr;
}

/// The wide die that a node looks up or compares with a constant, or null.
const dice::Range* wide_operand(const Node& node) {
  if (const auto* lookup = node.as<dice::Lookup>()) return as_wide(lookup->die);
  const auto* test = node.as<dice::Binary>();
  if (test == nullptr || !dice::is_comparison(test->op)) return nullptr;
  return test->right->constant() ? as_wide(test->left) : test->left->constant() ? as_wide(test->right) : nullptr;
}

dice::Staircase staircase_of(const dice::Binary& test) {
  const bool on_right = test.right->constant();
  const Operator op = on_right ? test.op : dice::mirrored(test.op);
  const Outcome bound = (on_right ? test.right : test.left)->bounds.low;
  dice::Staircase passes(dice::apply(op, 0, 1, {}));
  passes.set_from(bound, dice::apply(op, 0, 0, {}));
  if (bound != dice::highest_outcome) passes.set_from(bound + 1, dice::apply(op, 1, 0, {}));
  return passes;
}

template <class W>
Table<W> count_steps(const dice::Range& die, const dice::Staircase& staircase, Budget& budget) {
  const auto steps = staircase.steps();
  Accumulator<W> sums(budget);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Outcome low = std::max(steps[i].from, die.low);
    const Outcome high = i + 1 < steps.size() ? std::min(steps[i + 1].from - 1, die.high) : die.high;
    if (low <= high) sums.add(steps[i].value, weight_of<W>(distance(low, high)) + weight_of<W>(1));
  }
  return sums.take();
}

/// Fair dice that are added or subtracted. Their weights are symmetric, so the signs only move the total.
struct FairSum {
  struct Kind {
    std::uint64_t sides;
    std::int64_t count;
  };

  template <class W>
  static std::optional<FairSum> of(const Node& node) {
    const std::uint64_t fewest = is_exact<W> ? fewest_summed_counts : fewest_summed_chances;
    if (!node.bounds.tight || distance(node.bounds.low, node.bounds.high) < fewest) return std::nullopt;
    FairSum sum;
    const bool suits = sum.gather(node) && sum.kinds.size() > 1 && (is_exact<W> || sum.suits_floating_point());
    return suits ? std::optional(sum) : std::nullopt;
  }

  /// Single dice are sooner added by windows. And the two sides of the recurrence cancel most at the middle, where
  /// their rounding errors add up over about one standard deviation.
  [[nodiscard]] bool suits_floating_point() const {
    double dice = 0, middle = 0, variance = 0;
    for (const auto& [sides, count] : kinds) {
      dice += count;
      middle += count * (sides - 1.0) / 2;
      variance += count * (1.0 * sides * sides - 1) / 12;
    }
    const double cancelling = dice * std::sqrt(variance) / middle;
    return std::ranges::count_if(kinds, [](const Kind& kind) { return kind.count > 1; }) > 1 &&
           cancelling * std::sqrt(variance) < 1e9;
  }

  bool gather(const Node& node) {
    if (++terms > most_terms) return false;
    if (const auto* die = node.as<dice::Range>()) return add(*die, 1), true;
    if (const auto* sum = node.as<dice::Binary>()) {
      return (sum->op == Operator::add || sum->op == Operator::subtract) && gather(*sum->left) && gather(*sum->right);
    }
    const auto* pool = node.as<dice::Pool>();
    return pool != nullptr && std::ranges::all_of(pool->groups, [&](const dice::Pool::Group& group) {
             const auto* die = group.die->as<dice::Range>();
             if (group.dealt || die == nullptr) return !group.dealt && group.count == 1 && gather(*group.die);
             return add(*die, group.count), true;
           });
  }

  void add(const dice::Range& die, std::int64_t count) {
    if (die.low != die.high) kinds.push_back({distance(die.low, die.high) + 1, count});
  }

  std::vector<Kind> kinds;
  int terms = 0;
};

/// P is the product of ((1 - x^s) / (1 - x))^n over the kinds, and its logarithmic derivative gives
///   k p[k] = the sum over the kinds of n (p[k-1] + p[k-2] + ...) - n s (p[k-s] + p[k-2s] + ...).
/// Each bracket is a running sum, so a count costs a few operations for each kind, however many dice there are.
Table<Natural> count_totals(const FairSum& sum, const dice::Bounds& bounds, Budget& budget) {
  double words = 1;
  double running_sums = 0;
  for (const auto& [sides, count] : sum.kinds) {
    words += words_of_power(Natural(sides), count);
    running_sums += sides;
  }
  const double outcomes = 1.0 + distance(bounds.low, bounds.high);
  const double bytes = table_bytes<Natural>(outcomes + 2 * running_sums, words);
  budget.foresee("this sum", outcomes * words * sum.kinds.size() / 2, bytes);
  foresee_counts(words, budget);
  const Reservation held(budget, static_cast<std::size_t>(bytes));

  std::vector<Natural> row(static_cast<std::size_t>(outcomes));
  Natural dice;
  Natural total(1);
  std::vector<std::vector<Natural>> strided;
  for (const auto& [sides, count] : sum.kinds) {
    dice += Natural(count);
    total *= power(Natural(sides), count);
    strided.emplace_back(sides);
  }
  Natural all_before;
  for (std::size_t k = 0; 2 * k < row.size(); ++k) {
    Natural taken;
    for (std::size_t i = 0; i < strided.size(); ++i) {
      const auto& [sides, count] = sum.kinds[i];
      add_product(taken, strided[i][k % sides], Natural(count * sides));
    }
    row[row.size() - 1 - k] = row[k] = k == 0 ? Natural(1) : (all_before * dice - taken) / Natural(k);
    all_before += row[k];
    for (std::vector<Natural>& sums : strided) sums[k % sums.size()] += row[k];
    budget.spend((20 + 2 * row[k].size()) * (2 + strided.size()));
  }
  return Table<Natural>::from_row(bounds.low, 1, std::move(row), std::move(total));
}

/// A running sum that carries its rounding error on (Kahan), since the recurrence would meet that error at every step.
struct CarefulSum {
  void operator+=(Extended term) {
    term = term - excess;
    const Extended larger = value + term;
    excess = (larger - value) - term;
    value = larger;
  }
  void operator*=(Extended factor) { value *= factor, excess *= factor; }

  Extended value = 0;
  Extended excess = 0;
};

/// The same recurrence in floating point. It is stable up to the middle, as that of one kind is.
Table<Real> weigh_totals(const FairSum& sum, const dice::Bounds& bounds, Budget& budget) {
  struct Strided {
    Extended factor;
    std::vector<CarefulSum> sums;
    std::size_t place = 0;
  };
  double running_sums = 0;
  for (const auto& kind : sum.kinds) running_sums += kind.sides;
  const double outcomes = 1.0 + distance(bounds.low, bounds.high);
  const double bytes = table_bytes<Real>(outcomes, 1) + running_sums * sizeof(CarefulSum);
  budget.foresee("this sum", outcomes * sum.kinds.size(), bytes);
  const Reservation held(budget, static_cast<std::size_t>(bytes));

  Extended dice = 0;
  std::vector<Strided> kinds;
  for (const auto& [sides, count] : sum.kinds) {
    dice += count;
    kinds.push_back({static_cast<Extended>(count) * sides, std::vector<CarefulSum>(sides)});
  }
  std::vector<Real> row(static_cast<std::size_t>(outcomes));
  CarefulSum all_before;
  Extended weight = 1;
  std::int64_t exponent = 0;
  for (std::size_t k = 0; 2 * k < row.size(); ++k) {
    if (static_cast<double>(weight) >= 0x1p256) {
      weight *= 0x1p-512;
      all_before *= 0x1p-512;
      for (Strided& kind : kinds) {
        for (CarefulSum& each : kind.sums) each *= 0x1p-512;
      }
      exponent += Real::exponent_step;
      budget.spend(static_cast<std::uint64_t>(5 * running_sums));
    }
    row[row.size() - 1 - k] = row[k] = Real(static_cast<double>(weight)) * Real::from_parts(1, exponent);
    all_before += weight;
    Extended next = all_before.value * dice;
    for (Strided& kind : kinds) {
      kind.sums[kind.place] += weight;
      if (++kind.place == kind.sums.size()) kind.place = 0;
      next = next - kind.sums[kind.place].value * kind.factor;
    }
    weight = next / static_cast<double>(k + 1);
    budget.spend(10 + 10 * kinds.size());
  }
  Table<Real> table = Table<Real>::from_row(bounds.low, 1, std::move(row), Real());
  table.recount();
  return table;
}

}  // namespace

template <class W>
bool solves_from_sides(const Node& node) {
  return wide_operand(node) != nullptr || FairSum::of<W>(node);
}

template <class W>
Table<W> solve_from_sides(const Node& node, Budget& budget) {
  const dice::Range* die = wide_operand(node);
  if constexpr (is_exact<W>) {
    if (die == nullptr) return count_totals(*FairSum::of<W>(node), node.bounds, budget);
  } else {
    if (die == nullptr) return weigh_totals(*FairSum::of<W>(node), node.bounds, budget);
  }
  const auto* lookup = node.as<dice::Lookup>();
  return count_steps<W>(*die, lookup != nullptr ? lookup->table : staircase_of(*node.as<dice::Binary>()), budget);
}

template bool solves_from_sides<Real>(const Node&);
template bool solves_from_sides<Natural>(const Node&);
template Table<Real> solve_from_sides(const Node&, Budget&);
template Table<Natural> solve_from_sides(const Node&, Budget&);

}  // namespace oddsmith::exact
