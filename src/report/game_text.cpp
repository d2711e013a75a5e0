// A game for people: one table across its bets, or all that is known of one.

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "report/chart.hpp"
#include "report/game.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

using Columns = std::vector<TextTable::Column>;

constexpr std::size_t longest_name = 40;

std::string name_text(std::string_view name) { return shortened(printable(name), longest_name); }

std::string chance_text(const Probability& chance) { return format_chance(chance, false); }

std::string percent_text(const Figure& share) { return share.is_known() ? format_percent(share.value) : ""; }

/// What stands beside a figure: its fraction, or the warning that it is an estimate.
std::string basis_text(const Figure& figure) {
  return figure.basis == Basis::simulated ? "simulated" : figure.exact.to_string();
}

/// In a table of several bets.
std::string starred(const std::string& text, const Figure& figure) {
  return !figure.is_known() ? "" : figure.basis == Basis::simulated ? text + '*' : text;
}

std::string chance_text(const Figure& chance) {
  if (!chance.is_known()) return "";
  return format_chance(Probability(chance.value), chance.exact == Fraction{"1", "1"});
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string odds_text(const Figure& pay) { return format_figure(pay.value) + " to 1"; }

bool is_simple(const PayLine& line) { return line.pay.find(" on ") == std::string::npos; }

/// "3 to 2", where no other part of the line needs the verb.
std::string pay_text(const PayLine& line) {
  return is_simple(line) && line.pay.starts_with("pays ") ? line.pay.substr(5) : line.pay;
}

/// In the line's own terms, so that it can be written in place of the pay.
std::string fair_text(const PayLine& line, const Bet& bet) {
  if (!line.fair_pay || line.fair_pay->value < 0) return "";
  const double gain = line.fair_pay->value * static_cast<double>(bet.stake);
  if (!is_simple(line)) return "net " + format_figure(gain);
  const double staked = line.staked.value;
  return line.pay.find(" for ") != std::string::npos ? format_figure(gain + staked) + " for " + format_figure(staked)
                                                     : format_figure(gain / staked) + " to 1";
}

std::string interval_text(const Simulated& run) {
  return format_percent(run.interval.low) + " to " + format_percent(run.interval.high);
}

TextTable::Column name_column(std::string heading) {
  return {.heading = std::move(heading), .left = true, .ink = ink::bold};
}

class GamePage {
 public:
  GamePage(const Game& game, const Style& style, Writer& out) : game_(game), style_(style), out_(out) {}

  void write() {
    if (game_.bets.empty()) return;
    const Bet& first = game_.bets.front();
    const bool alone = game_.bets.size() == 1;
    line(printable(alone ? game_.name + ": " + first.name : game_.name), ink::bold);
    if (alone) {
      if (!first.lines.empty()) write_paytable(first);
      first.machine ? write_machine_text(first, style_, out_) : write_figures(first);
    } else {
      write_bets();
    }
    if (first.rounds) alone ? write_rounds(first) : write_last_bands();
    if (first.ruin) write_bankroll();
    if ((first.rounds || first.ruin) &&
        std::ranges::any_of(game_.bets, [](const Bet& bet) { return bet.machine.has_value(); })) {
      line(fmt::format("A machine's chances below {} are given as 0.", Machine::accuracy), ink::faint);
    }
    if (first.simulated) alone ? write_runs(first) : write_simulated();
  }

 private:
  void line(std::string_view text, std::string_view ink = {}) {
    write_wrapped(out_, text, style_.width, ink, style_.colour);
  }

  void heading(std::string_view text) {
    out_ << '\n';
    line(text, ink::bold);
  }

  TextTable table(Columns columns) {
    out_ << '\n';
    return {out_, std::move(columns), style_.colour};
  }

  void write_bets() {
    const auto& bets = game_.bets;
    const bool pushes = std::ranges::any_of(bets, [](const Bet& bet) { return bet.push.value > 0; });
    const bool raises = std::ranges::any_of(bets, [](const Bet& bet) { return bet.mean_staked.value > bet.stake; });
    const auto share = [](const Figure& figure) { return starred(percent_text(figure), figure); };
    Columns columns{name_column("bet"), {"edge"}, {.heading = "exactly", .left = true}};
    if (pushes) columns.push_back({"resolved"});
    if (raises) columns.push_back({"staked"});
    if (!pushes) columns.push_back({"return"});
    columns.insert(columns.end(), {{"win"}, {"sd"}});
    TextTable rows = table(std::move(columns));
    for (const Bet& bet : bets) {
      rows << name_text(bet.name) << share(bet.edge) << shortened(bet.edge.exact.to_string(), longest_name);
      if (pushes) rows << share(bet.edge_per_resolved);
      if (raises) rows << share(bet.edge_per_staked);
      if (!pushes) rows << share(bet.return_to_player);
      rows << starred(chance_text(bet.win), bet.win) << starred(fmt::format("{:.3f}", bet.sd), bet.variance);
    }
    rows.finish();
    out_ << '\n';
    line("edge: the mean loss per unit of initial stake, with pushes counted as rounds", ink::faint);
    if (pushes) line("resolved: the same, with pushes left out", ink::faint);
    if (raises) line("staked: the mean loss per unit staked in all, raises included", ink::faint);
    if (std::ranges::any_of(bets, [](const Bet& bet) { return !bet.simulated_figures().empty(); })) {
      line("*: simulated", ink::faint);
    }
  }

  void write_paytable(const Bet& bet) {
    const bool seen = bet.paytable == Basis::simulated;
    const bool counts = seen || bet.paytable == Basis::exact;
    Columns columns{name_column(seen ? "simulated line" : "line"), {.heading = "pay", .left = true}};
    if (counts) columns.push_back({seen ? "count" : "ways"});
    columns.insert(columns.end(), {{"chance"}, {"return"}, {"fair at"}});
    TextTable rows = table(std::move(columns));
    double returned = 0;
    for (std::size_t i = 0; i < bet.lines.size(); ++i) {
      const PayLine& each = bet.lines[i];
      returned += each.share.value;
      rows << name_text(each.name) << pay_text(each);
      if (counts) rows << (seen ? grouped(bet.simulated->counts[i]) : grouped(each.ways));
      rows << format_chance(each.probability, bet.lines.size() == 1)
           << (each.share.value != 0 ? format_percent(each.share.value) : "") << fair_text(each, bet);
    }
    rows << "in all" << "";
    if (counts) rows << (seen ? grouped(game_.trials->count()) : grouped(bet.total_ways));
    rows << "100.000%" << format_percent(seen ? returned : bet.return_to_player.value) << "";
    rows.finish();
  }

  void write_figures(const Bet& bet) {
    TextTable rows(out_, {name_column(""), {""}, {.heading = "", .left = true}}, style_.colour);
    const auto share = [&](std::string_view name, const Figure& figure) {
      if (figure.is_known()) rows << name << format_percent(figure.value) << basis_text(figure);
    };
    const auto chance = [&](std::string_view name, const Figure& figure) {
      if (!figure.is_known()) return;
      rows << name << chance_text(figure) << (figure.value != 0 || !figure.is_exact() ? basis_text(figure) : "");
    };
    const auto remark = [](Basis basis, const std::string& text) {
      return basis == Basis::simulated ? "simulated, " + text : text;
    };
    share("edge per initial stake", bet.edge);
    share("edge per resolved bet", bet.edge_per_resolved);
    share("edge per unit staked", bet.edge_per_staked);
    share("return to player", bet.return_to_player);
    chance("win", bet.win);
    chance("push", bet.push);
    chance("loss", bet.loss);
    if (bet.mean_staked.value > 1) {
      rows << "mean amount staked" << format_figure(bet.mean_staked.value)
           << remark(bet.mean_staked.basis, fmt::format("from a stake of {}", bet.stake));
    }
    if (bet.variance.is_known()) {
      rows << "standard deviation" << format_figure(bet.sd) << remark(bet.variance.basis, "per initial stake");
      rows << "volatility index" << format_figure(bet.volatility_index)
           << remark(bet.variance.basis, "at 90% confidence");
    }
    if (const auto& top = bet.top_prize) {
      rows << "top prize" << odds_text(top->pay) << remark(bet.paytable, one_in(top->probability));
      if (top->fair_pay.value >= 0) {
        rows << "fair top prize" << odds_text(top->fair_pay) << remark(bet.paytable, "would leave no edge");
      }
    }
    rows.finish();
  }

  TextTable band_table(std::string heading) {
    Columns columns{{.heading = std::move(heading), .left = game_.bets.size() > 1, .ink = ink::bold}, {"ahead"}};
    for (const std::size_t i : Band::shown) columns.push_back({format_figure(100 * Band::shares[i]) + '%'});
    return table(std::move(columns));
  }

  static void add_band(TextTable& rows, const Band& band) {
    rows << format_chance(band.ahead, band.even.is_zero() && band.behind.is_zero());
    for (const std::size_t i : Band::shown) rows << format_value(band.quantiles[i]);
  }

  void write_last_bands() {
    heading("net result of " + counted(game_.rounds, "round"));
    TextTable rows = band_table("bet");
    for (const Bet& bet : game_.bets) add_band(rows << name_text(bet.name), bet.rounds->bands.back());
    rows.finish();
  }

  void write_rounds(const Bet& bet) {
    const Rounds& rounds = *bet.rounds;
    const Band& last = rounds.bands.back();
    heading("net result of " + counted(game_.rounds, "round"));
    line(fmt::format("mean {}   sd {}   ahead {}   even {}   behind {}", format_figure(rounds.mean),
                     format_figure(rounds.sd), chance_text(last.ahead), chance_text(last.even),
                     chance_text(last.behind)));
    if (bet.mean_staked.value == bet.stake) {
      const double staked = static_cast<double>(game_.rounds) * static_cast<double>(bet.stake);
      const auto returned = [&](std::size_t i) { return format_percent(1 + last.quantiles[i].value() / staked); };
      line(fmt::format("At least 95% of players get back from {} to {} of what they stake.",
                       returned(Band::shown.front()), returned(Band::shown.back())));
    }
    TextTable rows = band_table("rounds");
    for (const Band& band : rounds.bands) add_band(rows << grouped(band.rounds), band);
    rows.finish();

    out_ << '\n';
    const Series series{&rounds.net, "", "36"};
    write_chart(out_, {&series, 1}, style_, rounds.net.distribution.is_exact());
    if (!rounds.whole) line(fmt::format("Results rarer than {} are left out.", rounds.least), ink::faint);
  }

  void write_bankroll() {
    heading(fmt::format("from a bankroll of {}{}{}", grouped(game_.bankroll),
                        game_.goal != 0 ? " to a goal of " + grouped(game_.goal) : "",
                        game_.rounds != 0 ? ", for at most " + counted(game_.rounds, "round") : ""));
    Columns columns{name_column("bet"), {"risk of ruin"}, {"mean rounds"}};
    if (game_.goal != 0) columns.insert(columns.begin() + 2, {"goal first"});
    TextTable rows = table(std::move(columns));
    for (const Bet& bet : game_.bets) {
      rows << name_text(bet.name) << chance_text(bet.ruin->ruin);
      if (game_.goal != 0) rows << chance_text(bet.ruin->goal);
      rows << format_length(bet.ruin->rounds);
    }
    rows.finish();
  }

  void simulation_heading() {
    const std::size_t runs = game_.bets.front().runs.size();
    const Trials& trials = *game_.trials;
    if (trials.ending != Trials::Ending::complete) {
      heading("cut short after " + counted(trials.count(), "simulated round"));
    } else {
      heading((runs > 0 ? counted(runs, "run") + " of " : "") + counted(game_.trials_in_a_run, "simulated round"));
    }
    write_seed(out_, trials, style_.colour);
  }

  void write_simulated() {
    simulation_heading();
    const bool runs = !game_.bets.front().runs.empty();
    Columns columns{name_column("bet"), {"edge"}, {"simulated"}, {"95% interval"}};
    if (runs) columns.insert(columns.end(), {{"lowest"}, {"highest"}});
    TextTable rows = table(std::move(columns));
    for (const Bet& bet : game_.bets) {
      rows << name_text(bet.name) << (bet.edge.basis == Basis::simulated ? "" : percent_text(bet.edge))
           << format_percent(bet.simulated->edge) << interval_text(*bet.simulated);
      if (!runs) continue;
      const auto [lowest, highest] = std::ranges::minmax_element(bet.runs, {}, &Simulated::edge);
      rows << format_percent(lowest->edge) << format_percent(highest->edge);
    }
    rows.finish();
  }

  /// Each run's interval is drawn beside the exact edge.
  void write_runs(const Bet& bet) {
    simulation_heading();
    constexpr long half = 15;
    double reach =
        std::max(bet.edge.value - bet.simulated->interval.low, bet.simulated->interval.high - bet.edge.value);
    for (const Simulated& run : bet.runs) {
      reach = std::max({reach, bet.edge.value - run.interval.low, run.interval.high - bet.edge.value});
    }
    const auto column = [&](double edge) {
      return reach > 0 ? std::lround(half * (edge - bet.edge.value) / reach) : 0;
    };
    const auto drawing = [&](const Simulated& run) {
      std::string text;
      for (long at = -half; at <= std::max(0L, column(run.interval.high)); ++at) {
        const bool within = at >= column(run.interval.low) && at <= column(run.interval.high);
        text += at == column(run.edge) ? "●" : at == 0 ? (within ? "┼" : "│") : within ? "─" : " ";
      }
      return text;
    };

    TextTable rows =
        table({name_column("run"), {"edge"}, {"95% interval"}, {.heading = "", .left = true, .ink = "36"}});
    for (std::size_t i = 0; i < bet.runs.size(); ++i) {
      rows << std::to_string(i + 1) << format_percent(bet.runs[i].edge) << interval_text(bet.runs[i])
           << drawing(bet.runs[i]);
    }
    rows << (bet.runs.empty() ? "simulated" : "all") << format_percent(bet.simulated->edge)
         << interval_text(*bet.simulated) << drawing(*bet.simulated);
    if (bet.edge.basis != Basis::simulated) {
      rows << "exact" << format_percent(bet.edge.value) << bet.edge.exact.to_string() << std::string(half, ' ') + "│";
    }
    rows.finish();
  }

  const Game& game_;
  const Style& style_;
  Writer& out_;
};

}  // namespace

void write_text(const Game& game, const Style& style, Writer& out) { GamePage(game, style, out).write(); }

}  // namespace oddsmith::report
