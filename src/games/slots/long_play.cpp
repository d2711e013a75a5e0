// Many rounds of a machine, and play from a bankroll. A transform's errors are absolute, so unlike those of a paytable,
// these chances do not keep their digits however small they are.

#include <numeric>

#include "base/format.hpp"
#include "exact/tables/distribution_data.hpp"
#include "games/lattice.hpp"
#include "games/rows.hpp"
#include "games/ruin.hpp"
#include "games/slots/total_win.hpp"

namespace oddsmith::games {
namespace {

constexpr double least_chance_of_a_total = 1e-15;

Probability rounded_chance(double chance) {
  return Probability(chance < Machine::accuracy ? 0 : std::min(chance, 1.0));
}

/// Ruin within some rounds. `wins` has the chances of a round's smaller wins; any other ends the risk.
Ruin play_by_transforms(std::span<const double> wins, std::int64_t stake, std::int64_t down, std::int64_t states,
                        bool has_goal, std::int64_t rounds, Budget& budget) {
  const Fourier fourier(static_cast<double>(states + std::ssize(wins)), budget);
  budget.foresee(fmt::format("playing {} bankrolls for {} rounds", format_count(states), format_count(rounds)),
                 has_goal ? 0 : 5.0 * static_cast<double>(rounds) * static_cast<double>(fourier.size()), 0);
  const Spectrum step = fourier.forward(wins);
  std::vector<double> playing(states);
  playing[down - 1] = 1;
  double ruin = 0;
  double risen = 0;
  double length = 0;
  double left = 1;
  for (std::int64_t round = 1; round <= rounds && left > 1e-15; ++round) {
    length += left;
    Spectrum spectrum = fourier.forward(playing);
    for (std::size_t i = 0; i < spectrum.size(); ++i) spectrum[i] = product(spectrum[i], step[i]);
    const std::vector<double> after = fourier.inverse(std::move(spectrum));
    std::copy_n(after.begin() + stake, states, playing.begin());
    const double fell = sum_of(std::span(after).first(stake));
    const double before = std::exchange(left, sum_of(playing));
    const double rose = before - fell - left;
    ruin += fell;
    risen += rose;
    if (!has_goal) length += rose * static_cast<double>(rounds - round);
    budget.report("playing every bankroll", static_cast<double>(round) / static_cast<double>(rounds));
  }
  budget.report({}, -1);
  return {rounded_chance(ruin), rounded_chance(has_goal ? risen : 0), length};
}

}  // namespace

Rounds play_rounds(const TotalWin& win, const Bet& bet, const EdgeOptions& options, Budget& budget) {
  if (options.whole_table || options.exact_rounds) {
    throw Error(Error::Kind::usage, "many rounds of a machine are worked out in floating point, for the likely results",
                "", {Remedy::unset(options.exact_rounds ? "exact" : "all")});
  }
  const TotalWin::Bounds bounds = win.bounds();
  const auto unit = static_cast<double>(win.unit());
  const auto places = [&](std::int64_t rounds) {
    const auto [low, high] = bounds.range(rounds);
    if (std::max(high, static_cast<double>(rounds) * static_cast<double>(bet.stake)) > 0x1p59) {
      refuse({},
             fmt::format("the result of {} rounds may not fit in 64 bits", format_count(static_cast<double>(rounds))));
    }
    return (high - low) / unit + 3;
  };
  const auto count = static_cast<std::int64_t>(std::min<std::uint64_t>(options.rounds, INT64_MAX));
  double widest = places(count);
  std::vector<std::int64_t> stops = stops_before(count, options.band_steps);
  for (const std::int64_t stop : stops) widest = std::max(widest, places(stop));
  stops.push_back(count);
  std::optional<Fourier> fourier(std::in_place, widest, budget);
  const Spectrum one_round = win.spectrum(*fourier);
  const Reservation memory(budget, sizeof(Complex) * one_round.size());

  Rounds rounds{.net = {}, .whole = false, .bands = {}, .least = least_chance_of_a_total};
  for (const std::int64_t stop : stops) {
    const double needed = places(stop);
    if (const auto size = static_cast<double>(fourier->size()); needed > size || 2 * needed <= size)
      fourier.emplace(needed, budget);
    const auto size = static_cast<std::int64_t>(fourier->size());
    Spectrum spectrum(size / 2 + 1);
    const std::size_t stride = (one_round.size() - 1) / (spectrum.size() - 1);
    // Most points vanish, and would get there through the slow numbers below the least normal one.
    const double least_norm = std::exp(-120 / static_cast<double>(stop));
    for (std::size_t i = 0; i < spectrum.size(); ++i) {
      const Complex point = one_round[i * stride] / one_round[0].real();
      if (std::norm(point) >= least_norm) spectrum[i] = power(point, stop);
    }
    const std::vector<double> chances = fourier->inverse(std::move(spectrum));

    exact::Table<exact::Real> table{{}, {}, exact::Real(1)};
    std::array<double, 3> sides{};
    const auto first = static_cast<std::int64_t>(bounds.range(stop).first / unit);
    for (std::int64_t total = first; total < first + size; ++total) {
      const double chance = chances[total & (size - 1)];
      const std::int64_t net = total * win.unit() - stop * bet.stake;
      sides[(net <= 0) + (net < 0)] += chance;
      if (chance >= rounds.least) table.append(net, exact::Real(chance));
    }
    budget.spend(10 * size);
    rounds.net = {
        .name = "net result",
        .distribution = exact::distribution_of(std::make_shared<const exact::Table<exact::Real>>(std::move(table)))};
    Band& band = rounds.bands.emplace_back(Band{static_cast<std::uint64_t>(stop),
                                                {},
                                                rounded_chance(sides[0]),
                                                rounded_chance(sides[1]),
                                                rounded_chance(sides[2])});
    for (std::size_t i = 0; i < Band::shares.size(); ++i) band.quantiles[i] = *rounds.net.quantile(Band::shares[i]);
  }
  return rounds;
}

Ruin play_bankroll(const TotalWin& win, const Bet& bet, const EdgeOptions& options, Budget& budget) {
  const std::int64_t unit = std::gcd(win.unit(), bet.stake);
  const std::int64_t stake = bet.stake / unit;
  const auto [down, goal] = barriers_of(Ratio(unit), exact::to_gmp(bet.stake), options);
  const auto rounds = static_cast<std::int64_t>(std::min<std::uint64_t>(options.rounds, INT64_MAX));
  std::int64_t up = goal.value_or(0);
  if (!goal) {
    // Whoever is too high to fall in all the rounds plays them all.
    const double safe = win.bounds().deepest_loss(rounds, bet.stake) / static_cast<double>(unit) + 1;
    if (static_cast<double>(down) > safe) return {{}, {}, static_cast<double>(rounds)};
    up = static_cast<std::int64_t>(std::min(safe, 0x1p59)) - down + 1;
  }
  const std::int64_t states = down + up - 1;
  const std::int64_t spacing = win.unit() / unit;
  budget.foresee(fmt::format("a walk among {} bankrolls", format_count(states)), 0,
                 64 * static_cast<double>(states + stake));
  const std::vector<double> chances = win.chances_below((states + stake - 1) / spacing + 1);
  if (rounds != 0) {
    std::vector<double> wins(states + stake);
    for (std::size_t i = 0; i < chances.size(); ++i) wins[i * spacing] = chances[i];
    return play_by_transforms(wins, stake, down, states, goal.has_value(), rounds, budget);
  }

  if (bet.variance.value == 0 && bet.edge.value == 0)
    fail({}, "every round of this bet is a push, so play to a goal never ends");
  Increments steps;
  double rest = 1;
  for (std::int64_t i = 0; i < std::ssize(chances); ++i) {
    if (chances[i] < least_chance_of_a_total) continue;
    steps.push_back({i * spacing - stake, chances[i]});
    rest -= chances[i];
  }
  if (rest > least_chance_of_a_total) steps.push_back({states, rest});
  const Ruin play = play_to_goal(steps, down, up, budget);
  return {rounded_chance(play.ruin.value()), rounded_chance(play.goal.value()), play.rounds};
}

}  // namespace oddsmith::games
