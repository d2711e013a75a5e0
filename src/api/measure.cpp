#include "api/measure.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "csv/decimal.hpp"
#include "exact/weights/big.hpp"

namespace oddsmith::api {
namespace {

using MaybePoint = std::optional<Sweep::Point>;

/// Unlike a sum that rounds to 1, this has its fraction.
Sweep::Point certainty() { return {1, Fraction{"1", "1"}}; }

/// The chance of the values above `bound`, or below it, and if `or_at` of itself too.
Sweep::Point tail_of(const Output& output, const Ratio& bound, bool above, bool or_at) {
  const Distribution& table = output.distribution;
  const auto outcomes = table.outcomes();
  const auto is_lower = [&](std::int64_t outcome) {
    return above == or_at ? output.value(outcome) < bound : output.value(outcome) <= bound;
  };
  const std::size_t lower = std::ranges::partition_point(outcomes, is_lower) - outcomes.begin();
  // Beyond the last outcome, there is only what an endless die leaves unlisted: too little to show.
  if (lower == (above ? outcomes.size() : 0)) {
    const bool ends = (above ? table.max() : table.min()).has_value();
    return {0, ends ? std::optional(Fraction()) : std::nullopt};
  }
  if (above ? lower == 0 && table.min() : lower == outcomes.size() && table.max()) return certainty();
  const std::int64_t edge = outcomes[above ? lower : lower - 1];
  Sweep::Point tail{(above ? table.at_least(edge) : table.at_most(edge)).value()};
  if (table.is_exact()) tail.exact = above ? table.exact_at_least(edge) : table.exact_at_most(edge);
  return tail;
}

Sweep::Point chance_of_value(const Output& output, const Ratio& value) {
  const Distribution& table = output.distribution;
  const auto outcomes = table.outcomes();
  const auto found = std::ranges::lower_bound(outcomes, value, {}, [&](std::int64_t it) { return output.value(it); });
  if (found != outcomes.end() && output.value(*found) == value) return chance_at(table, found - outcomes.begin());
  return {0, table.unlisted().is_zero() ? std::optional(Fraction()) : std::nullopt};
}

/// The two tails are added, as taking the chance of 0 from 1 would lose a small one.
Sweep::Point chance_of_any(const Output& output) {
  if (chance_of_value(output, {}).exact == Fraction()) return certainty();
  const Sweep::Point low = tail_of(output, {}, false, false);
  const Sweep::Point high = tail_of(output, {}, true, false);
  if (!low.exact || !high.exact) return {low.value + high.value};
  const mpq_class sum = mpq_class(low.exact->to_string()) + mpq_class(high.exact->to_string());
  return {low.value + high.value, Fraction{sum.get_num().get_str(), sum.get_den().get_str()}};
}

MaybePoint mean_point(const Output& output) {
  if (!output.mean()) return std::nullopt;
  // What is this small beside the spread is rounding error.
  const double mean = std::abs(*output.mean()) < 1e-11 * output.sd().value_or(0) ? 0 : *output.mean();
  if (output.means ? !output.means->exact_mean : !output.distribution.is_exact()) return Sweep::Point{mean};
  return Sweep::Point{*output.mean(), output.exact_mean()};
}

MaybePoint point_of_figure(const Figure& figure) {
  if (!figure.is_known()) return std::nullopt;
  return Sweep::Point{figure.value, figure.is_exact() ? std::optional(figure.exact) : std::nullopt};
}

Measure<Output> percentile(std::string name, double percent) {
  return {std::move(name), false, [percent](const Output& it) { return point_of(it.quantile(percent / 100)); }};
}

std::optional<Ratio> number_after(std::string_view start, std::string_view words) {
  return words.starts_with(start) ? csv::parse_ratio(words.substr(start.size())) : std::nullopt;
}

[[noreturn]] void fail_unknown_figure(std::string_view words, std::string_view figures) {
  throw Error(Error::Kind::usage, fmt::format("'{:.80}' is not a figure", words),
              fmt::format("use one of: {}", figures));
}

}  // namespace

MaybePoint point_of(const std::optional<Ratio>& value) {
  if (!value) return std::nullopt;
  return Sweep::Point{value->value(), Fraction{std::to_string(value->numerator), std::to_string(value->denominator)}};
}

Sweep::Point chance_at(const Distribution& distribution, std::size_t index) {
  if (distribution.size() == 1 && distribution.unlisted().is_zero()) return certainty();
  return {distribution.probabilities()[index].value(),
          distribution.is_exact() ? std::optional(distribution.exact_probability(index)) : std::nullopt};
}

template <>
std::optional<Measure<Output>> find_measure(std::string_view words) {
  using Found = Measure<Output>;
  if (words == "mean") return Found{"mean", false, mean_point};
  if (words == "chance") return Found{"chance", true, chance_of_any};
  if (words == "median") return percentile("median", 50);
  if (words == "min") return Found{"min", false, [](const Output& it) { return point_of(it.min()); }};
  if (words == "max") return Found{"max", false, [](const Output& it) { return point_of(it.max()); }};
  if (words == "sd") {
    return Found{"sd", false,
                 [](const Output& it) { return it.sd() ? MaybePoint(Sweep::Point{*it.sd()}) : std::nullopt; }};
  }
  if (const auto percent = number_after("p", words); percent && *percent > Ratio{0} && *percent < Ratio{100}) {
    if (!words.ends_with('%')) return percentile(std::string(words), percent->value());
  }
  for (const std::string_view start : {"at least ", "at most ", "exactly "}) {
    const auto bound = number_after(start, words);
    if (!bound) continue;
    return Found{fmt::format("chance of {}{}", start, bound->decimal()), true, [=](const Output& it) {
                   return start == "exactly " ? chance_of_value(it, *bound)
                                              : tail_of(it, *bound, start == "at least ", true);
                 }};
  }
  return std::nullopt;
}

template <>
std::optional<Measure<Bet>> find_measure(std::string_view words) {
  constexpr std::array<std::pair<std::string_view, Figure Bet::*>, 5> shares{{{"edge", &Bet::edge},
                                                                              {"return", &Bet::return_to_player},
                                                                              {"win", &Bet::win},
                                                                              {"push", &Bet::push},
                                                                              {"loss", &Bet::loss}}};
  const auto rounded = [words](bool is_share, auto figure) {
    return Measure<Bet>{std::string(words), is_share, [figure](const Bet& bet) { return Sweep::Point{figure(bet)}; }};
  };
  for (const auto& [name, member] : shares) {
    if (words != name) continue;
    return Measure<Bet>{std::string(name), true,
                        [share = member](const Bet& bet) { return point_of_figure(bet.*share); }};
  }
  if (words == "sd") {
    return Measure<Bet>{"sd", false, [](const Bet& bet) {
                          return point_of_figure(Figure::inexact(bet.sd, std::max(bet.variance.basis, Basis::rounded)));
                        }};
  }
  if (words == "ahead") return rounded(true, [](const Bet& bet) { return bet.rounds->bands.back().ahead.value(); });
  if (words == "ruin") return rounded(true, [](const Bet& bet) { return bet.ruin->ruin.value(); });
  if (words == "goal") return rounded(true, [](const Bet& bet) { return bet.ruin->goal.value(); });
  return std::nullopt;
}

Measure<Output> measure_of_outputs(std::string_view words) {
  if (auto found = find_measure<Output>(words)) return std::move(*found);
  fail_unknown_figure(words, "mean, sd, min, max, median, p90, chance, 'at least 10', 'at most 10', 'exactly 10'");
}

Measure<Bet> measure_of_bets(std::string_view words, const EdgeOptions& options) {
  const auto require = [](bool holds, const std::string& message, Remedy remedy) {
    if (!holds) throw Error(Error::Kind::usage, message, "", {std::move(remedy)});
  };
  const bool plays = options.rounds != 0 || options.bankroll != 0;
  if (words.empty()) words = options.bankroll != 0 ? "ruin" : plays ? "ahead" : "edge";
  auto found = find_measure<Bet>(words);
  if (!found) fail_unknown_figure(words, "edge, return, win, push, loss, sd, ahead, ruin, goal");
  require(words != "ahead" || options.rounds != 0, "being ahead needs a number of rounds", Remedy::set("rounds"));
  require(words != "ahead" || options.bankroll == 0, "being ahead is for play with no bankroll",
          Remedy::unset("bankroll"));
  require(words != "ruin" || options.bankroll != 0, "ruin needs a bankroll", Remedy::set("bankroll"));
  require(words != "goal" || options.goal != 0, "this figure needs a goal", Remedy::set("goal"));
  return std::move(*found);
}

}  // namespace oddsmith::api
