#include "oddsmith/edge.hpp"

#include <algorithm>
#include <cmath>

#include "api/edge_simulation.hpp"
#include "api/game_variants.hpp"
#include "api/variant_runner.hpp"
#include "base/format.hpp"
#include "base/utf8.hpp"
#include "dice/shortcut.hpp"
#include "games/lattice.hpp"
#include "games/paytable.hpp"
#include "games/slots/sheet.hpp"

namespace oddsmith {
namespace {

constexpr std::uint64_t most_band_steps = 1000;
constexpr std::uint64_t most_runs = 100'000;

void check(const EdgeOptions& options) {
  const auto require = [](bool holds, const std::string& message, std::vector<Remedy> remedies = {}) {
    if (!holds) throw Error(Error::Kind::usage, message, "", std::move(remedies));
  };
  require(options.bankroll != 0 || options.goal == 0, "a goal needs a bankroll", {Remedy::set("bankroll")});
  require(options.bankroll == 0 || options.goal != 0 || options.rounds != 0, "play from a bankroll needs an end",
          {Remedy::set("goal"), Remedy::set("rounds")});
  require(options.goal == 0 || options.goal > options.bankroll,
          "the goal must be above the bankroll: it is the whole bankroll to reach, not the profit");
  require(options.band_steps <= most_band_steps, fmt::format("there can be at most {} bands", most_band_steps));
  require(options.band_steps == 0 || options.rounds != 0, "bands need a number of rounds", {Remedy::set("rounds")});
  require(options.runs >= 1 && options.runs <= most_runs, fmt::format("there must be from 1 to {} runs", most_runs));
  require(options.trials.count != 0 || (options.runs == 1 && options.trials.first == 0),
          "runs and trial numbers are for a simulation", {Remedy::set("simulate", "1e6")});
  require(options.trials.count <= (UINT64_MAX - options.trials.first) / options.runs, "there are too many trials");
}

[[noreturn]] void fail_unknown_bet(std::string_view name, const std::vector<std::string>& names) {
  std::string list;
  for (std::size_t i = 0; i < names.size() && list.size() < 1000; ++i) list += (i == 0 ? "" : ", ") + names[i];
  throw Error(Error::Kind::input, fmt::format("there is no bet '{:.80}'", name), "the bets are " + list);
}

std::vector<api::Variant> variants_of_game(const EdgeOptions& options) {
  Options program{
      .settings = options.settings, .read_file = options.read_file, .strategy = options.strategy, .at = options.at};
  for (const auto& [name, value] : options.variables) program.settings.push_back({name, {value}});
  return api::variants_of(program);
}

/// Finds many places in a text without counting its lines for each.
class Locator {
 public:
  explicit Locator(const Source& source) : source_(source) {
    for (std::size_t end = 0; (end = source.text.find('\n', end)) != std::string_view::npos;) starts_.push_back(++end);
  }

  Location operator()(Span span) const {
    const auto line = std::ranges::upper_bound(starts_, span.begin) - 1;
    Location place = Source{source_.name, source_.text.substr(*line)}.locate({span.begin - *line, span.end - *line});
    place.line += line - starts_.begin();
    return place;
  }

 private:
  Source source_;
  std::vector<std::uint32_t> starts_{0};
};

/// The figures of a paytable, with the places of its pays.
Bet described(const games::Paytable& paytable, std::span<const lang::PayLine> written, const Locator& locate) {
  Bet bet = games::figures_of(paytable);
  for (std::size_t i = 0; i < paytable.rows.size(); ++i) {
    const std::size_t line = paytable.rows[i].line;
    if (written[line].implicit) continue;
    const bool again = i > 0 && paytable.rows[i - 1].line == line;
    bet.lines[i].pay_location = again ? bet.lines[i - 1].pay_location : locate(written[line].pay);
  }
  return bet;
}

/// Notes the name of each bet that a game makes, and tells whether it is asked for.
class BetNames {
 public:
  explicit BetNames(const EdgeOptions& options) : wanted_(options.bets) {}

  [[nodiscard]] bool is_wanted(const std::string& name) const {
    return wanted_.empty() || std::ranges::count(wanted_, name) > 0;
  }
  bool operator()(const std::string& name) { return names_.push_back(name), is_wanted(name); }
  [[nodiscard]] std::size_t size() const { return names_.size(); }

  void require_all_made() const {
    if (names_.empty()) fail({0, 0}, "this game makes none of its bets", "check the `if` or `loop` around them");
    for (const std::string& name : wanted_) {
      if (std::ranges::count(names_, name) == 0) fail_unknown_bet(name, names_);
    }
  }

 private:
  const std::vector<std::string>& wanted_;
  std::vector<std::string> names_;
};

Game game_for(const Source& source, const EdgeOptions& options) {
  Game game;
  game.name = source.name;
  game.rounds = options.rounds;
  game.bankroll = options.bankroll;
  game.goal = options.goal;
  game.trials_in_a_run = options.trials.count;
  return game;
}

void simulate(api::SolvedGame solved, bool has_machines, const EdgeOptions& options, Game& game) {
  const BetNames names(options);
  const Locator locate(solved.source);
  solved.wanted = [&](const std::string& name) { return names.is_wanted(name); };
  solved.describe = [&](const auto& paytable, auto written) { return described(paytable, written, locate); };
  const lang::Plan plan = solved.language.plan;
  solved.language.strategy = false;
  const Game exact = game;
  api::persisting(
      [&](const api::Approach& approach) {
        solved.language.plan = approach.plan;
        (has_machines ? api::simulate_machines : api::simulate_bets)(solved, options, game = exact);
      },
      {plan});
}

/// A game whose exact answer is out of reach.
Game simulate_alone(const Source& source, const lang::Options& language, bool has_machines,
                    const EdgeOptions& options) {
  Game game = game_for(source, options);
  simulate({source, language, {}, nullptr, {}, {}}, has_machines, options, game);
  for (const std::string& name : options.bets) std::ignore = game[name];
  game.notes.push_back({"the exact answer was out of reach, so every figure is simulated", {}, {}});
  return game;
}

class Analysis {
 public:
  Analysis(const Source& source, const EdgeOptions& options, api::Stage& stage, bool& has_machines)
      : source_(source),
        options_(options),
        stage_(stage),
        has_machines_(has_machines),
        budget_(stage.workspace.graph.budget()),
        results_(budget_),
        program_(stage.program) {}

  void solve() {
    BetNames names(options_);
    const std::vector<lang::Bet> bets = program_.run_bets(std::ref(names));
    names.require_all_made();
    const auto machines = std::ranges::count_if(bets, [](const lang::Bet& bet) { return bet.machine != nullptr; });
    has_machines_ = machines != 0;
    if (options_.trials.count != 0 && has_machines_ && machines != std::ssize(bets)) {
      throw Error(Error::Kind::usage, "machines and bets with pay lines are simulated apart", "",
                  {Remedy::set("bets")});
    }

    game_.bets.reserve(bets.size());
    paid_by_any_.resize(program_.pay_lines().size());
    for (const lang::Bet& bet : bets) blaming(bet.name_span, [&] { bet.machine ? add_machine(bet) : add(bet); });
    note_unshown_symbols(bets);
    for (std::size_t i = 0; bets.size() == names.size() && i < paid_by_any_.size(); ++i) {
      const lang::PayLine& line = program_.pay_lines()[i];
      if (line.shared && !line.implicit && !paid_by_any_[i]) note("no roll of any bet reaches this line", line.where);
    }
    for (lang::Note& remark : program_.notes()) {
      // AnyDice has no bets, so there is no need to say that its figures would differ.
      if (remark.remedies.empty()) note(std::move(remark.text), remark.where);
    }
  }

  /// Adds the simulation, if one is wanted.
  Game finish() {
    if (options_.strategy || !options_.at.empty()) api::require_strategies(game_.strategies, options_.at);
    if (options_.trials.count != 0) {
      simulate({source_, stage_.language, {}, &program_, std::move(outcomes_), {}}, has_machines_, options_, game_);
    }
    return std::move(game_);
  }

 private:
  void note(std::string text, Span where) {
    game_.notes.push_back({std::move(text), where.known() ? std::optional(locate_(where)) : std::nullopt});
  }

  void add_average(const lang::Bet& made, const dice::Estimate& estimate) {
    if (options_.rounds != 0 || options_.bankroll != 0) {
      fail(made.name_span, "only the mean of this bet is known, as it `averages`, and many rounds need all its results",
           "", {Remedy::set("simulate", "1e6", "for its deviation")});
    }
    if (estimate.stakes.size() != 1) games::fail_on_rolled_stake(made.name_span);
    const games::Moments moments{estimate.stakes[0], Figure::inexact(estimate.mean_gain, Basis::rounded)};
    game_.bets.emplace_back(games::figures_of(moments)).name = made.name;
    outcomes_.emplace_back();
    paid_by_any_.assign(paid_by_any_.size(), true);
  }

  /// A slip in a symbol's name would otherwise only make it never pay.
  void note_unshown_symbols(std::span<const lang::Bet> bets) {
    const auto any = std::ranges::find_if(bets, [](const lang::Bet& bet) { return bet.machine != nullptr; });
    if (any == bets.end()) return;
    for (const std::string& symbol : any->machine->tables().unshown()) {
      note(fmt::format("the symbol \"{:.80}\" is on no reel that is spun", symbol), {});
    }
  }

  void add_machine(const lang::Bet& made) {
    const auto solve = [&](const dice::Die& die) { return stage_.workspace.solve(die, made.name_span); };
    const std::vector<games::Stage> stages = games::stages_of(*made.machine, solve, budget_);
    const games::TotalWin total(stages, budget_);
    Bet& bet = game_.bets.emplace_back(games::figures_of(stages, made.machine->stake(), total, budget_));
    bet.name = made.name;
    results_.grow(2 * sizeof(Machine::Win) * bet.machine->base_wins.size());
    if (options_.bankroll != 0) {
      bet.ruin = games::play_bankroll(total, bet, options_, budget_);
    } else if (options_.rounds != 0) {
      set_rounds(bet, games::play_rounds(total, bet, options_, budget_));
    }
  }

  void set_rounds(Bet& bet, Rounds rounds) {
    const auto count = static_cast<double>(options_.rounds);
    rounds.mean = 0 - bet.edge.value * bet.stake * count;
    rounds.sd = bet.sd * bet.stake * std::sqrt(count);
    results_.grow(api::bytes_of(rounds.net.distribution));
    bet.rounds = std::move(rounds);
  }

  void add(const lang::Bet& made) {
    stage_.kept.push_back(made.die);
    api::add_strategies(game_.strategies, made.choices, made.name, source_);
    const dice::Estimate* estimate = made.die->shortcut() != nullptr ? made.die->shortcut()->estimate() : nullptr;
    if (estimate != nullptr && !estimate->table) return add_average(made, *estimate);
    const games::Paytable paytable(
        program_, made, estimate != nullptr ? *estimate->table : stage_.workspace.solve(made.die, made.name_span));
    budget_.spend(2000 * paytable.rows.size() + program_.pay_lines().size());
    results_.grow(paytable.rows.size() * (2 * sizeof(PayLine) + 64 * mpz_size(paytable.total.get_mpz_t())));
    const std::vector<lang::PayLine>& written = program_.pay_lines();
    Bet& bet = game_.bets.emplace_back(described(paytable, written, locate_));
    bet.name = made.name;

    std::vector<bool> paid(written.size());
    std::vector<dice::Outcome>& outcomes = outcomes_.emplace_back();
    for (std::size_t i = 0; i < paytable.rows.size(); ++i) {
      const std::size_t line = paytable.rows[i].line;
      if (const auto& place = bet.lines[i].pay_location) results_.grow(place->text.size());
      outcomes.push_back(paytable.rows[i].outcome);
      paid[line] = paid_by_any_[line] = true;
    }
    for (std::size_t i = 0; i < written.size(); ++i) {
      const Span where = written[i].where;
      if (paid[i] || written[i].implicit || where.begin < made.whole.begin || where.end > made.whole.end) continue;
      note(fmt::format("no roll of \"{}\" reaches this line, so it can never pay", bet.name), where);
    }

    if (options_.rounds == 0 && options_.bankroll == 0) return;
    const games::Lattice lattice(paytable);
    if (options_.bankroll != 0) {
      bet.ruin = games::play_bankroll(lattice, options_, budget_);
    } else {
      set_rounds(bet, games::play_rounds(lattice, options_, budget_));
    }
  }

  Source source_;
  Locator locate_{source_};
  const EdgeOptions& options_;
  api::Stage& stage_;
  bool& has_machines_;  ///< It outlives an analysis that fails.
  Budget& budget_;
  Reservation results_;
  lang::Program& program_;
  std::vector<bool> paid_by_any_;
  std::vector<std::vector<dice::Outcome>> outcomes_;
  Game game_ = game_for(source_, options_);
};

Game analyse(std::string_view game, bool is_text, const EdgeOptions& options) {
  for (const Setting& setting : options.settings) {
    if (setting.values.size() <= 1) continue;
    throw Error(Error::Kind::usage, fmt::format("{} is given several values", setting.name), "sweep_game takes those");
  }
  Game solved;
  api::for_each_variant(game, is_text, options, [&](Game only) { solved = std::move(only); });
  return solved;
}

}  // namespace

void api::for_each_variant(std::string_view game, bool is_text, const EdgeOptions& options,
                           const std::function<void(Game)>& visit) {
  // Any text with a bet has a brace.
  const bool is_name = !is_text && game.find_first_of("{\n") == std::string_view::npos;
  const Source source = is_name ? Source{game, bundled_game(game).text} : Source{options.source_name, game};
  check(options);
  source.locating([&] {
    require_utf8(source.text);
    const std::vector<Variant> variants = variants_of_game(options);
    const bool may_give_up = !options.strategy && options.at.empty() && options.trials.count != 0 &&
                             options.rounds == 0 && options.bankroll == 0;
    Limits limits = options.limits;
    if (may_give_up) limits.seconds = std::min(limits.seconds, options.exact_seconds);
    bool is_solved = false;
    bool has_machines = false;
    try {
      Budget budget(limits);
      VariantRunner runner(source.text, budget, true);
      for (const Variant& variant : variants) {
        runner.run(variant.language, [&](Stage& stage) {
          Analysis analysis(source, options, stage, has_machines);
          analysis.solve();
          is_solved = true;
          visit(analysis.finish());
        });
      }
    } catch (Error& error) {
      if (error.kind == Error::Kind::limit && !is_solved) {
        if (may_give_up) return visit(simulate_alone(source, variants[0].language, has_machines, options));
        if (options.rounds == 0 && options.bankroll == 0 && variants.size() == 1) {
          error.remedies.push_back(Remedy::set("simulate", "1e6", "for an estimate"));
        }
      }
      // The engine's advice is for `run`, which has a floating-point mode to fall back on.
      if (std::erase_if(error.remedies, [](const Remedy& remedy) { return remedy.name == "exact"; }) > 0) {
        error.mend =
            "limit the dice; or, for endless prizes, let a function award itself: wins N  \"again\" awards [that "
            "function]";
      }
      throw;
    }
  });
}

std::vector<std::string_view> Bet::simulated_figures() const {
  std::vector<std::string_view> names;
  for (const auto& [key, figure] : figures()) {
    if ((this->*figure).basis == Basis::simulated) names.push_back(key);
  }
  if (variance.basis == Basis::simulated) names.insert(names.end(), {"sd", "volatility_index"});
  if (paytable == Basis::simulated) names.insert(names.end(), {"lines", "top_prize"});
  return names;
}

const Bet& Game::operator[](std::string_view bet) const {
  const auto found = std::ranges::find(bets, bet, &Bet::name);
  if (found != bets.end()) return *found;
  std::vector<std::string> names(bets.size());
  std::ranges::transform(bets, names.begin(), &Bet::name);
  fail_unknown_bet(bet, names);
}

Game edge(std::string_view game, const EdgeOptions& options) { return analyse(game, false, options); }

Game edge_of_text(std::string_view text, const EdgeOptions& options) { return analyse(text, true, options); }

}  // namespace oddsmith
