#include "oddsmith/edge.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "base/format.hpp"
#include "command.hpp"
#include "common_flags.hpp"
#include "report/writer.hpp"
#include "simulation_flags.hpp"
#include "watch.hpp"

namespace oddsmith::cli {
namespace {

EdgeOptions::Variable parse_variable(std::string_view text) {
  const std::size_t equals = text.find('=');
  EdgeOptions::Variable variable{std::string(text.substr(0, equals))};
  const std::string_view digits = text.substr(equals + 1);
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), variable.value);
  if (equals == 0 || equals == std::string_view::npos || error != std::errc() || end != digits.data() + digits.size()) {
    misuse(fmt::format("'{}' is not a setting", text), "give one such as DECKS=6");
  }
  return variable;
}

/// A bare word is taken for a bundled game, unless there is no such game and there is such a file.
bool names_file(const std::string& operand) {
  if (std::ranges::count(bundled_games(), operand, &BundledGame::name) > 0) return false;
  return operand == "-" || operand.find_first_of("./") != std::string::npos || ::access(operand.c_str(), F_OK) == 0;
}

void list_games(Format format, Stream& out) {
  const Sink sink = out.sink();
  report::Writer list(sink);
  const auto games = bundled_games();
  if (format == Format::json) {
    write_json_array(list << "{\"games\": ", games.size(), [&](std::size_t i) {
      write_json_string(list << "\n {\"name\": ", games[i].name);
      write_json_string(list << ", \"summary\": ", games[i].summary());
      list << '}';
    });
    list << "}\n";
  } else if (format == Format::csv) {
    list << "game,summary\n";
    for (const BundledGame& game : games) list << game.name << ',' << report::csv_text(game.summary()) << '\n';
  } else {
    for (const BundledGame& game : games) list << fmt::format("{:19}{}\n", game.name, game.summary());
  }
  list.flush();
}

class Edge : public Action {
  void declare(Flags& flags) override {
    const auto count = [&](std::string_view name, std::string_view value, std::string_view help,
                           std::uint64_t& target) {
      flags.option(name, value, help, [&target](const std::string& text) {
        target = parse_count(text);
        if (target == 0) misuse("it must be at least 1");
      });
    };
    flags.toggle("--list", "List the bundled games", list_);
    flags.toggle("--show", "Print a bundled game, to read or to copy and change", show_);
    flags.option("--bet", "NAME", "Report on this bet in full. Several are compared",
                 [this](const std::string& name) { options_.bets.push_back(name); });
    flags.option("-e", "TEXT", "Take the game from this text. Several are joined as lines",
                 [this](const std::string& line) { text_ = text_ ? *text_ + '\n' + line : line; });
    flags.option("--set", "NAME=VALUE", "Replace a variable's first value",
                 [this](const std::string& text) { options_.variables.push_back(parse_variable(text)); });
    count("--rounds", "N", "Give the net result of N rounds; with a bankroll, play at most N", options_.rounds);
    count("--bands", "K", "Give bands at K equal steps (default: at the powers of ten)", options_.band_steps);
    flags.toggle("--all", "List every net result, however many and rare", options_.whole_table);
    flags.toggle("--exact", "Give integer counts of the net results too", options_.exact_rounds);
    count("--bankroll", "B", "Give the risk of ruin from B units, with --goal or --rounds", options_.bankroll);
    count("--goal", "G", "Stop when the bankroll reaches G", options_.goal);
    count("--simulate", "TRIALS", "Also play this many rounds with rolled dice", options_.trials.count);
    count("--runs", "N", "Repeat the simulation, to show its spread", options_.runs);
    flags.option("--seed", "N", "Replay the simulation of this seed, a number of up to 256 bits",
                 [this](const std::string& text) { options_.seed = Seed::parse(text); });
    flags.option("--first-trial", "N", "Start a simulation at this round's number (default: 0)",
                 [this](const std::string& text) { options_.trials.first = parse_count(text); });
    add_format_flag(flags, style_.format);
    flags.choice("--sheet", "ROWS", "What a row of CSV stands for", sheet_,
                 {{"bets", Sheet::bets},
                  {"lines", Sheet::lines},
                  {"results", Sheet::results},
                  {"bands", Sheet::bands},
                  {"runs", Sheet::runs}});
    add_limit_flags(flags, options_.limits);
    flags.on("--time-limit", [this] { options_.simulation_seconds = options_.limits.seconds; });
  }

  void run(std::span<const std::string> operands, Stream& out) override {
    if (list_ && operands.empty() && !text_) return list_games(style_.format, out);
    if (operands.size() != (text_ ? 0 : 1)) {
      misuse("edge takes one game", "give a file, or one of the names that `oddsmith edge --list` prints");
    }
    if (!text_ && names_file(operands[0])) {
      text_ = read_file(operands[0], largest_program);
      options_.source_name = source_name(operands[0]);
    }
    if (show_ && text_) misuse("--show prints a bundled game", "`oddsmith edge --list` gives their names");
    if (show_) return out.write(bundled_game(operands[0]).text);
    if (sheet_ != Sheet::automatic) style_.format = Format::csv;
    style_.all_rows = options_.whole_table;

    const Game game = [&] {
      const Watch watch(options_.limits);
      return text_ ? edge_of_text(*text_, options_) : edge(bundled_game(operands[0]).name, options_);
    }();
    write(game, style_, out.sink(), sheet_);
    out.flush();
    note(game.notes);
    if (game.trials) refuse_if_timed_out(*game.trials);
  }

  EdgeOptions options_;
  Style style_ = terminal_style();
  Sheet sheet_ = Sheet::automatic;
  std::optional<std::string> text_;
  bool list_ = false;
  bool show_ = false;
};

}  // namespace

extern const Command edge_command{
    .name = "edge",
    .operands = "GAME | FILE",
    .summary = "Give the house edge of each bet of a game",
    .details =
        "GAME is one of the bundled games. FILE is a game of your own, or - for standard\n"
        "input: start from a copy that --show prints. The edge is the mean loss per unit\n"
        "of initial stake, as an exact fraction.",
    .examples =
        "oddsmith edge chuck-a-luck\n"
        "oddsmith edge chuck-a-luck --bet single-number --simulate 1e6 --runs 10\n"
        "oddsmith edge slots --rounds 10000\n"
        "oddsmith edge roulette-american --bet red --bankroll 20 --goal 40\n"
        "oddsmith edge craps --show > mine.dice",
    .start = start<Edge>};

}  // namespace oddsmith::cli
