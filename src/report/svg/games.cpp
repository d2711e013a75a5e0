// Which charts a game gets.

#include "base/format.hpp"
#include "report/game.hpp"
#include "report/svg/picture.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report::svg {
namespace {

template <class Item, class Share>
BarList shares_of(const std::vector<Item>& items, Caption caption, std::string axis, std::string rows, Share share) {
  BarList list{std::move(caption), {std::move(axis), true}, std::move(rows)};
  for (const Item& item : items) list.bars.push_back({item.name, share(item), format_percent(share(item))});
  return list;
}

Plot bands_of(const Rounds& rounds) {
  Plot plot{{"net result as play goes on"}, {"rounds"}, {"net result"}};
  for (auto share = Band::shown.rbegin(); share != Band::shown.rend(); ++share) {
    Curve& curve =
        plot.curves.emplace_back(Curve{format_figure(100 * Band::shares[*share]) + "% of players", {{0, 0}}});
    curve.name += " do no better";
    for (const Band& band : rounds.bands) {
      curve.points.push_back({static_cast<double>(band.rounds), band.quantiles[*share].value()});
    }
  }
  return plot;
}

void add_bet(Picture& picture, const Game& game, const Bet& bet, const Style& style) {
  std::string figures;
  const auto say = [&](std::string_view name, const Figure& figure, const std::string& text) {
    if (!figure.is_known()) return;
    figures += fmt::format("{}{}{} {}", figures.empty() ? "" : ", ",
                           figure.basis == Basis::simulated ? "simulated " : "", name, text);
  };
  say("edge", bet.edge, format_percent(bet.edge.value));
  say("return to player", bet.return_to_player, format_percent(bet.return_to_player.value));
  if (bet.variance.is_known()) say("sd", bet.variance, format_figure(bet.sd));
  BarList chances{{game.name + ": " + bet.name, {figures}},
                  {bet.paytable == Basis::simulated ? "simulated chance" : "chance", true},
                  "line"};
  for (const PayLine& line : bet.lines) {
    const std::string chance = format_chance(line.probability, bet.lines.size() == 1);
    chances.bars.push_back({line.name, line.probability.value(), chance + ", " + line.pay});
  }
  if (bet.machine) {
    BarList shares{chances.caption, {"return to player", true}, "win"};
    for (const Machine::Part& part : bet.machine->parts) {
      for (const Machine::Row& row : part.rows) {
        shares.bars.push_back({part.name + ": " + row_text(row), row.share.value, format_percent(row.share.value)});
      }
    }
    picture.add(shares.bars.empty() ? shares_of(bet.machine->parts, chances.caption, "return to player", "part",
                                                [](const Machine::Part& part) { return part.share.value; })
                                    : shares);
  } else {
    picture.add(chances);
    picture.add(shares_of(bet.lines, {"where the return comes from"}, "return to player", "line",
                          [](const PayLine& line) { return line.share.value; }));
  }
  if (!bet.rounds) return;
  const Output* net = &bet.rounds->net;
  Plot plot = plot_of({&net, 1}, style);
  plot.caption.title = fmt::format("net result of {} rounds", format_count(static_cast<double>(game.rounds)));
  plot.x.label = "net result";
  picture.add(plot);
  if (bet.rounds->bands.size() > 1) picture.add(bands_of(*bet.rounds));
}

}  // namespace

void draw(const Game& game, const Style& style, Writer& out) {
  Picture picture;
  const auto add_shares = [&](std::string title, std::string axis, auto share) {
    picture.add(shares_of(game.bets, {std::move(title)}, std::move(axis), "bet", share));
  };
  if (game.bets.size() == 1 && (game.bets[0].machine || !game.bets[0].lines.empty())) {
    add_bet(picture, game, game.bets[0], style);
  } else {
    add_shares(game.name, game.bets[0].edge.basis == Basis::simulated ? "simulated house edge" : "house edge",
               [](const Bet& bet) { return bet.edge.value; });
  }
  if (game.bankroll != 0) {
    add_shares(fmt::format("from a bankroll of {}", game.bankroll), "risk of ruin",
               [](const Bet& bet) { return bet.ruin->ruin.value(); });
  } else if (game.rounds != 0 && game.bets.size() > 1) {
    add_shares(fmt::format("after {} rounds", format_count(static_cast<double>(game.rounds))), "chance of being ahead",
               [](const Bet& bet) { return bet.rounds->bands.back().ahead.value(); });
  }
  if (game.trials) {
    add_shares("simulated", "house edge", [](const Bet& bet) { return bet.simulated->edge; });
    picture.add_remark(trials_text(*game.trials));
  }
  picture.write(out);
}

}  // namespace oddsmith::report::svg
