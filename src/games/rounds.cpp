// The net result of many rounds, and its bands.

#include <numeric>

#include "exact/sums/sum.hpp"
#include "exact/tables/distribution_data.hpp"
#include "games/lattice.hpp"
#include "games/spread.hpp"

namespace oddsmith::games {
namespace {

using exact::Real;
using exact::Table;

static_assert(Rounds::least_listed >= Window::trusted);

/// The totals of many steps, but for negligible tails.
class Totals {
 public:
  Totals(Increments steps, std::int64_t rounds, Budget& budget) : lowest_(rounds * steps.front().size) {
    // Even money moves by -1 or 1, so every other total is impossible. Those get no places.
    const std::int64_t lowest = steps.front().size;
    for (const Increment& step : steps) stride_ = std::gcd(stride_, step.size - lowest);
    for (Increment& step : steps) step.size = (step.size - lowest) / std::max<std::int64_t>(stride_, 1);
    windows_ = spread(steps, rounds, budget);
  }

  /// Calls `visit(total, chance)` in ascending order.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const Window& window : windows_) {
      std::int64_t place = window.low();
      for (const double chance : window.chances()) visit(lowest_ + stride_ * place++, chance);
    }
  }

 private:
  std::int64_t lowest_;
  std::int64_t stride_ = 0;
  std::vector<Window> windows_;
};

struct LowSide {
  Probability below;  ///< The chance of a total below 0, however small.
  Probability zero;
};

LowSide low_side(const Increments& steps, std::int64_t rounds, Budget& budget) {
  LowSide side;
  const Increment& lowest = steps.front();
  if (lowest.size >= 0)
    return {{}, lowest.size == 0 ? from_log(rounds * extended::log(Extended{lowest.chance})) : Real()};
  const Tilt tilt = Tilt::downward(steps, [](const Tilt& tried) { return mean_of(tried.steps) <= 0; });
  Totals(tilt.steps, rounds, budget).for_each([&](std::int64_t total, double chance) {
    if (total > 0 || chance == 0) return;
    (total < 0 ? side.below : side.zero) += Real(chance) * from_log(tilt.log_factor(rounds, total));
  });
  return side;
}

class Series {
 public:
  Series(const Lattice& lattice, Budget& budget) : lattice_(lattice), budget_(budget) {}

  /// Whether the table of all possible results is small.
  [[nodiscard]] bool is_small(std::int64_t rounds) const {
    const auto& ways = lattice_.ways;
    double multisets = 1;
    for (std::size_t i = 1; i < ways.size(); ++i) multisets *= (1.0 * rounds + i) / i;
    const std::uint64_t width = ways.width() / std::max<std::uint64_t>(1, ways.stride());
    return std::min(multisets, 1.0 * rounds * width + 1) <= Rounds::largest_whole_table;
  }

  template <class W>
  Output whole(std::int64_t rounds) {
    Table<W> round;
    for (std::size_t i = 0; i < lattice_.steps.size(); ++i) {
      const std::int64_t net = lattice_.steps[i].size * lattice_.unit.numerator;
      if constexpr (exact::is_exact<W>) {
        round.append(net, lattice_.ways.weights[i]);
      } else {
        round.append(net, Real(lattice_.steps[i].chance));
      }
    }
    round.recount();
    round.reduce(budget_);
    Table<W> sum = exact::sum_of(rounds, round, budget_, {});
    sum.reduce(budget_);
    return output_of(std::move(sum));
  }

  Output likely(std::int64_t rounds) {
    const Totals totals(lattice_.steps, rounds, budget_);
    std::size_t listed = 0;
    totals.for_each([&](std::int64_t, double chance) { listed += chance >= Rounds::least_listed; });
    const double bytes = exact::table_bytes<Real>(static_cast<double>(listed), 1);
    budget_.foresee("the table of these rounds", 0, bytes);
    const Reservation memory(budget_, static_cast<std::size_t>(bytes));
    Table<Real> sum{{}, {}, Real(1)};
    sum.reserve(listed);
    totals.for_each([&](std::int64_t total, double chance) {
      if (chance >= Rounds::least_listed) sum.append(total * lattice_.unit.numerator, Real(chance));
    });
    budget_.spend(10 * listed);
    return output_of(std::move(sum));
  }

  Band band(const Output& net, std::int64_t rounds, bool whole) {
    const Distribution& table = net.distribution;
    Band band{static_cast<std::uint64_t>(rounds), {}, table.at_least(1), table.probability(0), table.at_most(-1)};
    for (std::size_t i = 0; i < Band::shares.size(); ++i) band.quantiles[i] = *net.quantile(Band::shares[i]);
    if (whole) return band;

    // A side that is this unlikely may be mostly among the results that the table leaves out.
    const Real doubtful(1e-12);
    if (band.ahead < doubtful || band.behind < doubtful) {
      const bool losing = band.ahead < band.behind;
      const LowSide side = low_side(losing ? mirrored(lattice_.steps) : lattice_.steps, rounds, budget_);
      (losing ? band.ahead : band.behind) = side.below;
      band.even = side.zero;
    }
    return band;
  }

 private:
  template <class W>
  [[nodiscard]] Output output_of(Table<W> table) const {
    return {.name = "net result",
            .distribution = exact::distribution_of(std::make_shared<const Table<W>>(std::move(table))),
            .denominator = lattice_.unit.denominator};
  }

  const Lattice& lattice_;
  Budget& budget_;
};

}  // namespace

std::vector<std::int64_t> stops_before(std::int64_t rounds, std::uint64_t equal_steps) {
  std::vector<std::int64_t> stops;
  for (std::int64_t stop = 1; equal_steps == 0 && stop < rounds; stop *= 10) stops.push_back(stop);
  const std::int64_t steps = std::min<std::uint64_t>(equal_steps, rounds);
  for (std::int64_t i = 1; i < steps; ++i) stops.push_back(static_cast<std::int64_t>(__int128{rounds} * i / steps));
  return stops;
}

Rounds play_rounds(const Lattice& lattice, const EdgeOptions& options, Budget& budget) {
  lattice.check_rounds(options.rounds);
  const auto count = static_cast<std::int64_t>(options.rounds);
  Series series(lattice, budget);
  Rounds rounds;
  rounds.whole = options.exact_rounds || options.whole_table || series.is_small(count);
  rounds.net = options.exact_rounds ? series.whole<exact::Natural>(count)
               : rounds.whole       ? series.whole<Real>(count)
                                    : series.likely(count);
  const auto listed = static_cast<double>(rounds.net.distribution.size());
  const Reservation memory(budget, static_cast<std::size_t>(exact::table_bytes<Real>(listed, 1)));
  for (const std::int64_t stop : stops_before(count, options.band_steps)) {
    rounds.bands.push_back(series.band(series.likely(stop), stop, false));
  }
  rounds.bands.push_back(series.band(rounds.net, count, rounds.whole));
  return rounds;
}

}  // namespace oddsmith::games
