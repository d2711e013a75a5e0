#include "games/slots/stages.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "exact/tables/distribution_data.hpp"
#include "games/paytable.hpp"

namespace oddsmith::games {
namespace {

using lang::machine::Machine;
using lang::machine::Prize;

constexpr std::size_t most_stages = 100'000;

mpz_class wide_to_gmp(__int128_t number) {
  return (exact::to_gmp(static_cast<std::int64_t>(number >> 64)) << 64) +
         exact::to_gmp(static_cast<std::uint64_t>(number));
}

/// Runs one call for every key of its spin.
class StageRun {
 public:
  StageRun(Machine& machine, std::uint32_t call, const Solve& solve, Budget& budget)
      : machine_(machine), call_(call), solve_(solve), budget_(budget), memory_(budget) {
    // One spin shows most of what is asked, and costs far less than counting them all.
    const auto ignore = [](const lang::Value&) {};
    do {
      do spin_ = machine.spin_for(asked_);
      while (!machine.run(call, asked_, spin_, spin_ != nullptr ? spin_->key_at(0) : 0, ignore));
    } while (!run_every_key());
  }

  /// `stage_for` numbers a call.
  Stage stage(const std::function<std::size_t(std::uint32_t)>& stage_for) {
    Stage stage;
    for (const auto& [total, ways] : ways_) stage.total = lcm(stage.total, total);
    std::map<std::vector<Prize>, std::map<std::int64_t, mpz_class>> branches;
    std::map<Prize, std::pair<mpz_class, mpz_class>> sources;
    std::vector<Prize> awards;
    for (const auto& [total, endings] : ways_) {
      const mpz_class factor = stage.total / total;
      for (const auto& [ending, count] : endings) {
        const mpz_class ways = count * factor;
        std::int64_t win = 0;
        awards.clear();
        for (const Prize& prize : machine_.prizes_of(call_, ending)) {
          if (prize.call != 0) {
            awards.push_back(prize);
            continue;
          }
          win = add_credits(win, prize.amount);
          auto& [hits, paid] = sources[source_of(prize)];
          hits += ways;
          paid += ways * exact::to_gmp(prize.amount);
        }
        branches[awards][win] += ways;
        budget_.spend(500);
      }
    }
    if (spin_ != nullptr) {
      stage.stops = spin_->stops();
      stage.total *= exact::to_gmp(stage.stops);
    }

    for (auto& [prizes, wins] : branches) {
      Stage::Branch& branch = stage.branches.emplace_back();
      for (const Prize& it : prizes) branch.awards.push_back({stage_for(it.call), machine_.name_of(it), it.amount});
      std::ranges::move(wins, std::back_inserter(branch.wins));
    }
    for (const auto& [source, sums] : sources) {
      if (add_rows(source, stage)) continue;
      Stage::Yield& yield = stage.sources[{source.line, machine_.name_of(source)}];
      yield.hits += quotient(sums.first, stage.total);
      yield.paid += quotient(sums.second, stage.total);
    }
    return stage;
  }

 private:
  static Prize source_of(const Prize& win) { return {win.line, win.name_values, 0, 0}; }

  bool run_every_key() {
    budget_.foresee(fmt::format("looking at each of {} windows", format_count(asked_.least_keys)),
                    1000 * asked_.least_keys, 100 * asked_.least_keys);
    ways_.clear();
    seen_.clear();
    const std::vector<reels::Count> no_spin{{0, 1}};
    for (const auto& [key, stops] : spin_ != nullptr ? spin_->counts() : no_spin) {
      Endings endings;
      if (!endings.find(machine_, call_, asked_, spin_, key, solve_)) return false;
      auto& ways = ways_[endings.total];
      for (const auto& [ending, count] : endings.counts) {
        ways[ending] += count * exact::to_gmp(stops);
        seen_.emplace_back(key, ending);
      }
      memory_.resize(256 * seen_.size());
    }
    return true;
  }

  /// The multiple of an answer that a source always wins, if there is one.
  std::optional<mpq_class> multiple_of(const Prize& source, std::size_t question) {
    __int128_t some_won = 0;
    __int128_t some_answer = 0;
    for (const auto& [key, ending] : seen_) {
      std::int64_t won = 0;
      for (const Prize& prize : machine_.prizes_of(call_, ending)) {
        if (prize.call == 0 && source_of(prize) == source) won += prize.amount;
      }
      const std::int64_t answer = spin_->answer(question, key);
      if (some_answer == 0) some_won = won, some_answer = answer;
      if ((won == 0) != (answer == 0) || won * some_answer != answer * some_won) return std::nullopt;
      budget_.spend(30);
    }
    return quotient(wide_to_gmp(some_won), wide_to_gmp(some_answer));
  }

  /// Whatever function of its answers a stage pays, a source that is in proportion to one has that one's rows.
  bool add_rows(const Prize& source, Stage& stage) {
    for (std::size_t question = 0; question < asked_.questions.size(); ++question) {
      const std::optional<mpq_class> multiple = multiple_of(source, question);
      const std::vector<reels::Row> rows = multiple ? spin_->rows(question) : std::vector<reels::Row>();
      for (const auto& [symbol, run, hits, paid] : rows) {
        Stage::Yield& yield =
            stage.sources[{source.line, machine_.name_of(source), machine_.tables().text(symbol), run}];
        yield.hits += quotient(wide_to_gmp(hits), exact::to_gmp(stage.stops));
        yield.paid += quotient(wide_to_gmp(paid), exact::to_gmp(stage.stops)) * *multiple;
      }
      if (!rows.empty()) return true;
    }
    return false;
  }

  Machine& machine_;
  std::uint32_t call_;
  const Solve& solve_;
  Budget& budget_;
  Reservation memory_;
  lang::machine::Asked asked_;
  reels::Spin* spin_ = nullptr;
  /// For each total of the counts of a run's die, the ways of each ending.
  std::map<mpz_class, boost::unordered_flat_map<dice::Outcome, mpz_class>> ways_;
  std::vector<std::pair<reels::Key, dice::Outcome>> seen_;
};

}  // namespace

bool Endings::find(Machine& machine, std::uint32_t call, lang::machine::Asked& asked, const reels::Spin* spin,
                   reels::Key key, const Solve& solve) {
  lang::Value ending;
  std::optional<Distribution> solved;
  const auto use = [&](const lang::Value& value) {
    value.is_die() ? void(solved = solve(value.die())) : void(ending = value);
  };
  if (!machine.run(call, asked, spin, key, std::ref(use))) return false;
  if (!solved) return counts.emplace_back(ending.number(), 1), true;
  if (solved->empty() || !solved->unlisted().is_zero()) {
    fail(machine.where(), "a roll in this bet can have endlessly many results, or none",
         "let a function go on by awarding itself: \"again\" awards [that function]");
  }
  const auto& table = *solved->data().counts;
  total = exact::to_gmp(table.total);
  for (std::size_t i = 0; i < table.size(); ++i)
    counts.emplace_back(table.outcomes[i], exact::to_gmp(table.weights[i]));
  return true;
}

std::vector<Stage> stages_of(Machine& machine, const Solve& solve, Budget& budget) {
  std::vector<std::uint32_t> calls{Machine::first_call};
  std::map<std::uint32_t, std::size_t> numbers;
  const auto stage_for = [&](std::uint32_t call) {
    const auto [number, is_new] = numbers.try_emplace(call, calls.size());
    if (is_new) calls.push_back(call);
    return number->second;
  };
  Reservation memory(budget);
  std::vector<Stage> stages;
  while (stages.size() < calls.size()) {
    if (calls.size() > most_stages) {
      refuse({}, fmt::format("this bet awards more than {} different calls", format_count(most_stages)),
             "limit any parameter that keeps growing: [lowest of N + 1 and 100]");
    }
    stages.push_back(StageRun(machine, calls[stages.size()], solve, budget).stage(stage_for));
    for (const Stage::Branch& branch : stages.back().branches) memory.grow(256 + 96 * branch.wins.size());
  }
  return stages;
}

}  // namespace oddsmith::games
