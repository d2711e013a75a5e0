// The figures of one round, from its paytable.

#include <algorithm>
#include <cmath>

#include "games/paytable.hpp"

namespace oddsmith::games {
namespace {

/// The point of the normal distribution with 5% beyond it, by which slot makers define the volatility index.
constexpr double normal_90 = 1.6448536269514722;

Figure figure_of(const mpq_class& number) { return {fraction_of(number), sgn(number) * chance_of(abs(number)).value()}; }

}  // namespace

Bet figures_of(const Paytable& paytable) {
  // These sums are over the ways, and are divided by their total at the end.
  mpq_class net;
  mpq_class squares;
  mpz_class staked;
  mpz_class wins;
  mpz_class pushes;
  for (const Paytable::Row& row : paytable.rows) {
    const mpq_class gain = row.net * row.ways;
    net += gain;
    squares += gain * row.net;
    staked += row.staked * row.ways;
    if (row.net >= 0) (row.net > 0 ? wins : pushes) += row.ways;
  }
  const mpz_class& total = paytable.total;
  const mpz_class stake = paytable.stake;
  const mpq_class edge = -net / (total * stake);

  Bet bet;
  bet.stake = paytable.stake;
  bet.total_ways = total.get_str();
  bet.edge = figure_of(edge);
  if (pushes != total) bet.edge_per_resolved = figure_of(-net / ((total - pushes) * stake));
  bet.edge_per_staked = figure_of(-net / staked);
  bet.return_to_player = figure_of(1 + net / staked);
  bet.mean_staked = figure_of(quotient(staked, total));
  bet.win = figure_of(quotient(wins, total));
  bet.push = figure_of(quotient(pushes, total));
  bet.loss = figure_of(quotient(total - wins - pushes, total));
  bet.variance = figure_of(squares / (total * stake * stake) - edge * edge);
  bet.sd = std::sqrt(bet.variance.value);
  bet.volatility_index = normal_90 * bet.sd;

  const auto fair_pay = [&](const mpq_class& gain, const mpz_class& ways) -> mpq_class {
    return (gain - net / ways) / stake;
  };
  bet.lines.reserve(paytable.rows.size());
  for (const Paytable::Row& row : paytable.rows) {
    const mpq_class chance = quotient(row.ways, total);
    bet.lines.push_back({row.name, row.pay, std::nullopt, figure_of(row.net), figure_of(row.staked), row.ways.get_str(),
                         fraction_of(chance), chance_of(chance), figure_of((row.net + row.staked) * row.ways / staked),
                         row.net > 0 ? std::optional(figure_of(fair_pay(row.net, row.ways))) : std::nullopt});
  }

  const mpq_class& top = std::ranges::max_element(paytable.rows, {}, &Paytable::Row::net)->net;
  if (top <= 0) return bet;
  mpz_class ways;
  for (const Paytable::Row& row : paytable.rows) {
    if (row.net == top) ways += row.ways;
  }
  const mpq_class chance = quotient(ways, total);
  bet.top_prize = {figure_of(top / stake), fraction_of(chance), chance_of(chance), figure_of(fair_pay(top, ways))};
  return bet;
}

}  // namespace oddsmith::games
