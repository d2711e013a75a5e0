// The sheet of a slot machine, for people.

#include <cmath>

#include "base/format.hpp"
#include "report/game.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

class MachinePage {
 public:
  MachinePage(const Bet& bet, const Style& style, Writer& out)
      : bet_(bet), sheet_(*bet.machine), style_(style), out_(out) {}

  void write() {
    write_figures();
    if (has_features()) write_features();
    for (const Machine::Part& part : sheet_.parts) write_rows(part);
    write_sizes();
    write_bands();
  }

 private:
  static constexpr std::size_t longest_text = 40;
  static constexpr std::size_t most_rows = 80;

  [[nodiscard]] bool has_features() const { return sheet_.parts.size() > 1; }

  static std::string text_of(std::string_view text) { return shortened(printable(text), longest_text); }
  static std::string fraction_of(const Figure& figure) { return text_of(figure.exact.to_string()); }
  static std::string percent(const Figure& share) {
    return share.is_known() && share.value != 0 ? format_percent(share.value) : "";
  }
  static std::string rarity(const Figure& rate) {
    return rate.is_known() && rate.value != 0 ? format_length(1 / rate.value) : "";
  }
  static std::string chance(const Figure& it) {
    return it.is_known() ? format_chance(Probability(it.value), it.value == 1) : "";
  }

  TextTable table(std::string first, std::vector<TextTable::Column> columns) {
    out_ << '\n';
    columns.insert(columns.begin(), {.heading = std::move(first), .left = true, .ink = ink::bold});
    return {out_, std::move(columns), style_.colour};
  }

  void remark(std::string_view text) { write_wrapped(out_, text, style_.width, ink::faint, style_.colour); }

  void write_figures() {
    TextTable rows(out_, {{.heading = "", .left = true, .ink = ink::bold}, {""}, {.heading = "", .left = true}},
                   style_.colour);
    const std::string base = has_features() ? "base " : "";
    rows << "return to player" << format_percent(bet_.return_to_player.value) << fraction_of(bet_.return_to_player);
    for (const Machine::Part& part : std::span(sheet_.parts).first(has_features() ? sheet_.parts.size() : 0)) {
      rows << "  " + text_of(part.name) << format_percent(part.share.value) << fraction_of(part.share);
    }
    rows << "house edge" << format_percent(bet_.edge.value) << fraction_of(bet_.edge);
    rows << base + "hit frequency" << chance(sheet_.hit_frequency) << fraction_of(sheet_.hit_frequency);
    rows << "  below the stake" << chance(sheet_.sizes[1].base_chance) << fraction_of(sheet_.sizes[1].base_chance);
    if (sheet_.top_win != 0) {
      rows << "top " + base + "win" << grouped(std::to_string(sheet_.top_win))
           << one_in(Probability(sheet_.top_win_chance.value));
    }
    rows << "standard deviation" << format_figure(bet_.sd) << "of a whole round, in stakes";
    if (has_features()) rows << "  base game" << format_figure(std::sqrt(sheet_.base_variance.value)) << "";
    rows << "volatility index" << format_figure(bet_.volatility_index) << "at 90% confidence";
    rows << "stake" << grouped(std::to_string(bet_.stake)) << "";
    rows << base + "cycle" << grouped(sheet_.total_ways) << "";
    rows.finish();
  }

  void write_features() {
    TextTable rows = table("feature", {{"base chance"}, {"1 in"}, {"mean plays"}, {"mean win"}, {"return"}});
    for (const Machine::Part& part : std::span(sheet_.parts).subspan(1)) {
      rows << text_of(part.name) << chance(part.chance) << rarity(part.chance.value != 0 ? part.chance : part.awards)
           << format_figure(part.plays_per_award.value) << format_length(part.win_per_award.value)
           << percent(part.share);
    }
    rows.finish();
  }

  void write_rows(const Machine::Part& part) {
    if (part.rows.empty()) return;
    const bool is_base = &part == sheet_.parts.data();
    std::vector<TextTable::Column> columns{{"mean pay"}, {"1 in"}, {"return"}};
    if (is_base) columns.insert(columns.begin() + 1, {"hits in cycle"});
    TextTable rows = table(text_of(part.name), std::move(columns));
    const std::size_t shown = style_.all_rows ? part.rows.size() : std::min(part.rows.size(), most_rows);
    for (const Machine::Row& row : std::span(part.rows).first(shown)) {
      rows << text_of(row_text(row)) << format_length(row.pay.value);
      if (is_base) rows << (row.ways.find('/') == std::string::npos ? grouped(row.ways) : row.ways);
      rows << rarity(row.hits) << percent(row.share);
    }
    rows.finish();
    if (shown < part.rows.size()) remark(fmt::format("{} more rows are left out.", grouped(part.rows.size() - shown)));
  }

  void write_sizes() {
    const bool both = has_features() && sheet_.sizes[0].chance.is_known();
    const std::string base = has_features() ? "base " : "";
    std::vector<TextTable::Column> columns{{base + "chance"}, {base + "return"}};
    if (both) columns.insert(columns.end(), {{"round chance"}, {"round return"}});
    TextTable rows = table("win, in stakes", std::move(columns));
    for (const Machine::Size& size : sheet_.sizes) {
      if (size.base_chance.value == 0 && (!both || size.chance.value == 0)) continue;
      rows << (!size.below       ? fmt::format("{} or more", size.from)
               : size.below == 0 ? "nothing"
               : size.from == 0  ? fmt::format("under {}", *size.below)
                                 : fmt::format("{} to under {}", size.from, *size.below));
      rows << chance(size.base_chance) << percent(size.base_share);
      if (both) rows << chance(size.chance) << percent(size.share);
    }
    rows.finish();
  }

  void write_bands() {
    TextTable rows = table("rounds", {{"return from"}, {"to"}});
    for (const auto& [rounds, low, high] : sheet_.bands)
      rows << grouped(rounds) << format_percent(low) << format_percent(high);
    rows.finish();
    out_ << '\n';
    remark("These are 95% bands by the normal approximation, which is poor for few rounds.");
  }

  const Bet& bet_;
  const Machine& sheet_;
  const Style& style_;
  Writer& out_;
};

}  // namespace

std::string row_text(const Machine::Row& row) {
  if (row.symbol.empty()) return row.name.empty() ? "other wins" : row.name;
  return fmt::format("{}{}{} × {}", row.name, row.name.empty() ? "" : ": ", row.run, row.symbol);
}

void write_machine_text(const Bet& bet, const Style& style, Writer& out) { MachinePage(bet, style, out).write(); }

}  // namespace oddsmith::report
