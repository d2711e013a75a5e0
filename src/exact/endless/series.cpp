// Fractions for sums over a whole tail. The tails of exploding dice are geometric, so their probabilities obey linear
// recurrences, and so do those of their sums, maxima and quotients. Given a bound on a recurrence's order, finitely
// many probabilities determine all the rest.

#include "exact/endless/endless.hpp"
#include "exact/endless/recurrence.hpp"

namespace oddsmith::exact {
namespace {

constexpr double no_order = std::numeric_limits<double>::infinity();
constexpr double highest_bound = 1000;
constexpr std::int64_t most_kept_from = 128;

/// The weights of `length` outcomes in a row.
std::vector<mpz_class> terms_from(const Table<Natural>& table, Outcome low, std::size_t length) {
  std::vector<mpz_class> terms(length);
  for (std::size_t i = 0; i < table.size() && distance(low, table.outcomes[i]) < length; ++i) {
    terms[distance(low, table.outcomes[i])] = to_gmp(table.weights[i]);
  }
  return terms;
}

/// The number of products of at most `count` factors from `kinds` kinds.
double monomials(std::int64_t count, double kinds) {
  double ways = 1;
  for (std::int64_t i = 1; i <= count && ways <= highest_bound; ++i) ways *= (kinds + i) / i;
  return ways;
}

}  // namespace

template <class W>
double Endless<W>::order_of(const Die& die) {
  budget_.spend(100);
  const Window all = reach(die);
  if (all.closed()) return static_cast<double>(all.high - all.low + 1);
  if (all.open_below() || die->open) return no_order;
  if (const Die other = stand_in(die)) return order_of(other);
  if (budget_.needs_stack()) return budget_.with_stack([&] { return order_of(die); });
  const Level level(*this, die->where);
  // An operand's tail sums, counted from another outcome than its own lowest.
  const auto from = [&](Edge low, const Die& operand) {
    return order_of(operand) + static_cast<double>(std::max<Edge>(0, reach(operand).low - low));
  };

  return match<double>(
      die->recipe,
      [&](const dice::Explode& explode) {
        if (!reach(explode.die).closed()) return no_order;
        const Burst<W> burst = burst_of(explode, die->where);
        return std::max(1.0 * burst.going.high(), burst.stopping.width() + 1.0);
      },
      [&](const dice::Pool& pool) {
        double order = 0;
        for (const auto& group : pool.groups) order += group.count * order_of(group.die);
        return order;
      },
      [&](const dice::Keep& keep) {
        if (keep.runs.size() > 1 || keep.runs[0].count > 1 || keep.runs[0].times > 1) return no_order;
        double order = 1;  // The chance that a place beats an outcome is a polynomial in those of the dice.
        for (const auto& group : keep.groups()) order *= monomials(group.count, from(all.low, group.die));
        return order;
      },
      [&](const dice::Filter& filter) {
        return order_of(filter.die) +
               static_cast<double>(std::max<Edge>(0, filter.accepted.steps().back().from - all.low));
      },
      [&](const dice::Mixture& mixture) {
        double order = 0;
        for (const Die& each : mixture.parts) order += from(all.low, each);
        return order;
      },
      [&](const dice::Binary& binary) -> double {
        const auto& [op, left, right] = binary;
        if (op == Operator::add || op == Operator::subtract) return order_of(left) + order_of(right);
        if (op == Operator::minimum || op == Operator::maximum)
          return (from(all.low, left) + 1) * (from(all.low, right) + 1);
        if (op == Operator::multiply && (left->constant() || right->constant())) {
          const Die& factor = left->constant() ? left : right;
          return factor->bounds.low * order_of(left->constant() ? right : left);
        }
        if (op == Operator::divide && right->constant() && reach(left).low >= 0) return order_of(left) + 1;
        return no_order;
      },
      [](AnyOf<dice::Repeat, dice::Lookup>) { return no_order; }, [](SolvedElsewhere) { return no_order; });
}

template <class W>
std::optional<Moments> Endless<W>::series_moments(const Die& die) {
  if constexpr (is_exact<W>) {
    if (reach(die).closed()) return std::nullopt;
    if (const auto* keep = die->as<dice::Keep>()) {
      if (auto found = kept_moments(*keep, die->where)) return found;
    }
    if (const double order = order_of(die); order > 0 && order <= highest_bound) {
      const Edge low = reach(die).low;
      const auto length = static_cast<std::size_t>(2 * order + 2);
      const auto terms = terms_from(*part(die, {low, low + length}).table, outcome_at(low), length);
      if (const auto sums = sum_series(terms, budget_); sums && sums->plain != 0) {
        const mpq_class above = sums->first / sums->plain;
        return sum(fixed(outcome_at(low)), {above, sums->second / sums->plain - above * above, true});
      }
    }
  }
  return std::nullopt;
}

/// For like dice that explode on one face, and then beat all that did not. The dice that explode are that face plus
/// a smaller pool of the same kind, so each size of pool follows from the smaller ones.
template <class W>
std::optional<Moments> Endless<W>::kept_moments(const dice::Keep& keep, Span where) {
  if constexpr (is_exact<W>) {
    const auto& groups = keep.groups();
    const auto* explode = groups[0].die->as<dice::Explode>();
    if (groups.size() > 1 || groups[0].count > most_kept_from || explode == nullptr || !reach(explode->die).closed()) {
      return std::nullopt;
    }
    const Burst<W> burst = burst_of(*explode, where);
    const Outcome face = burst.going.low();
    if (burst.going.size() > 1 || face < 0 || burst.stopping.width() > static_cast<std::uint64_t>(face)) return {};

    dice::Graph& graph = engine_.graph();
    const Die last = engine_.die_of(burst.stopping, where);
    const mpz_class going = to_gmp(burst.going.total);
    const mpz_class stopping = to_gmp(burst.stopping.total);
    std::vector<Moments> pools{fixed(0)};
    std::vector<std::int64_t> places{0};  // How many kept places there are among the top dice.
    for (std::int64_t size = 1; size <= groups[0].count; ++size) {
      places.push_back(0);
      for (const auto& run : keep.runs)
        places.back() += std::clamp<std::int64_t>(size - run.first, 0, run.count) * run.times;
      Blend unless_all_explode;
      mpz_class ways;
      mpz_pow_ui(ways.get_mpz_t(), stopping.get_mpz_t(), size);
      mpz_class other_ways;
      for (std::int64_t exploded = 0; exploded < size; ++exploded) {
        budget_.spend(100 * size * size);
        std::vector<dice::Keep::Run> runs = keep.runs;
        for (auto& run : runs) run.first -= exploded;
        const Die rest = graph.keep(graph.pool(size - exploded, last, where), runs, where);
        unless_all_explode.add(ways, sum(sum(pools[exploded], fixed(face * places[exploded])), moments(rest)));
        other_ways += ways;
        ways = ways * going * to_gmp(size - exploded) / (stopping * to_gmp(exploded + 1));
      }
      const mpq_class odds = mpq_class(ways) / other_ways;
      pools.push_back(
          sum(repeated({odds, odds * (1 + odds), true}, fixed(face * places[size])), unless_all_explode.result()));
    }
    return pools.back();
  }
  return std::nullopt;
}

template <class W>
std::optional<Table<W>> Endless<W>::series_comparison(const dice::Binary& comparison) {
  if constexpr (is_exact<W>) {
    const auto& [op, left, right] = comparison;
    if (!reach(left).open_above() || !reach(right).open_above()) return std::nullopt;
    const Edge low = std::min(reach(left).low, reach(right).low);
    const double order =
        order_of(left) * order_of(right) + static_cast<double>(extended::abs(reach(left).low - reach(right).low));
    if (!(order <= highest_bound)) return std::nullopt;

    // Each contest is settled at the lower of the two rolls.
    const auto length = static_cast<std::size_t>(2 * order + 2);
    const SharedTable<W> a = part(left, {low, low + length}).table;
    const SharedTable<W> b = part(right, {low, low + length}).table;
    const std::vector<mpz_class> lefts = terms_from(*a, outcome_at(low), length);
    const std::vector<mpz_class> rights = terms_from(*b, outcome_at(low), length);
    mpz_class left_higher = to_gmp(a->total);
    mpz_class right_higher = to_gmp(b->total);
    const mpz_class total = left_higher * right_higher;
    const auto wins_at = [&](Outcome x, Outcome y) { return static_cast<int>(dice::apply(op, x, y, {})); };
    std::vector<mpz_class> wins(length);
    for (std::size_t i = 0; i < length; ++i) {
      left_higher -= lefts[i];
      right_higher -= rights[i];
      wins[i] = lefts[i] * rights[i] * wins_at(0, 0) + left_higher * rights[i] * wins_at(1, 0) +
                lefts[i] * right_higher * wins_at(0, 1);
    }
    if (const auto sums = sum_series(wins, budget_)) {
      const mpq_class chance = sums->plain / total;
      Table<W> result{{}, {}, from_gmp(chance.get_den())};
      result.append(0, from_gmp(chance.get_den() - chance.get_num()));
      result.append(1, from_gmp(chance.get_num()));
      return result;
    }
  }
  return std::nullopt;
}

#define INSTANTIATE(W)                                                    \
  template std::optional<Moments> Endless<W>::series_moments(const Die&); \
  template std::optional<Table<W>> Endless<W>::series_comparison(const dice::Binary&);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
