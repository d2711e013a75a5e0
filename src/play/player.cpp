// Decides which calls are compiled, and which pass answers each.

#include "play/player.hpp"

#include "base/format.hpp"
#include "exact/engine_over.hpp"
#include "exact/tables/distribution_data.hpp"
#include "play/chain.hpp"
#include "play/forward.hpp"
#include "play/library.hpp"
#include "play/shortcuts.hpp"

namespace oddsmith::play {
namespace {

using lang::Value;

/// A bet with more states than this is solved in floating point. Fractions would take minutes.
constexpr Node most_exact_bet_states = 50'000;
constexpr Node most_exact_dealt_states = 500;  ///< Each of these stands for a game of its own.

class Player final : public lang::Player {
 public:
  Player(lang::Interpreter& interpreter, std::string_view text)
      : options_(interpreter.options()),
        world_(interpreter, interpreter.operations().solver.exact_engine()),
        library_(world_, text) {}

  Answer play(const Call& call, bool needs_table) override {
    const Swap order(world_.highest_first, world_.interpreter.settings().highest_first);
    const Swap cut(world_.cut_a_tail, false);
    const bool samples = !needs_table && world_.operations.solver.samples();
    try {
      if (!is_worthwhile(call.function, samples)) return {.declines = true};
      Problem problem = problem_of(call);
      if (samples) return walk(call, std::move(problem));
      const bool by_means = options_.means_only && call.is_outermost && !needs_table && !call.function.settles &&
                            call.function.results().has_mean;
      const std::optional<lang::Criterion>& criterion = problem.code->criterion;
      problem.strategy = options_.strategy && criterion && !needs_table ? &filters : nullptr;
      if (by_means && criterion.value_or(lang::Criterion()) == lang::Criterion())
        return average(call, std::move(problem));
      if (world_.engine.has_counts() && !is_better_exactly(*problem.code)) return {.declines = true};
      return tabulate(call, std::move(problem), !needs_table && call.is_outermost);
    } catch (const Unsupported& unsupported) {
      const Traits& traits = library_.survey().traits(call.function);
      const bool is_play = traits.rolls || traits.chooses || call.function.results().has_mean;
      if ((options_.explain && is_play) || (options_.strategy && traits.chooses)) {
        const char* const loss = options_.strategy ? "has no strategy" : "is not compiled";
        notes.push_back({fmt::format("this call {}, because {}", loss, unsupported.why),
                         unsupported.where.known() ? unsupported.where : call.where});
      }
      return {.declines = true};
    }
  }

  std::string best_move(const Call& call) override {
    const Swap order(world_.highest_first, world_.interpreter.settings().highest_first);
    try {
      Problem problem = problem_of(call);
      problem.settings.naming = true;
      const auto [session, root] = session_for(std::move(problem), advisers_);
      Solution<double>& solution = *session->solution;
      if (solution.backward.solve(root).lost > 1e-12) throw Unsupported{"play may never end"};
      Array<Edge> edges(world_.budget);
      for (Node node = root; node >= first_state; node = edges[0].to, edges.shorten(0)) {
        if (is_choice(solution.machine.expand(node, edges)))
          return solution.machine.option_name(edges[solution.backward.taken(node)].tag);
        if (edges.size() != 1) break;
      }
      throw Unsupported{"it does not start with a choice"};
    } catch (const Unsupported& unsupported) {
      fail(call.where, fmt::format("this call has no best move, because {}", unsupported.why));
    }
  }

  [[nodiscard]] std::optional<double> mean_steps(const dice::Die& die) const override {
    const auto found = steps_.find(die.get());
    return found != steps_.end() ? std::optional(found->second.second) : std::nullopt;
  }

 private:
  using Sessions = std::map<const lang::Function*, std::shared_ptr<Session>>;

  /// Functions over pools, and short runs of rolls, are better traced.
  bool is_worthwhile(const lang::Function& function, bool samples) {
    const Traits& traits = library_.survey().traits(function);
    if (!library_.survey().is_played(function) && !(samples && traits.own_draws > 1)) return false;
    if (!(traits.recurses || traits.chooses || traits.repeats || traits.loops || traits.averages ||
          (samples && traits.own_draws > 1)))
      return false;
    if (world_.interpreter.settings().calls.most == lang::Settings::unlimited) return true;
    // Every level of the recursion asks again, and a throw costs more than most calls.
    if (options_.explain || options_.strategy) throw Unsupported{"a depth is set for calls"};
    return false;
  }

  /// The exact engine's own chains share denominators, and so are quicker with counts wherever they apply.
  static bool is_better_exactly(const Code& code) {
    return code.criterion || code.scales || code.counts || !code.traits.recurses;
  }

  Problem problem_of(const Call& call) {
    Problem problem{library_.code(call.function), {}};
    for (const Value& argument : call.arguments) problem.arguments.push_back(world_.boxes.box(argument));
    for (const play::Call::Argument& read :
         std::span(problem.code->calls[0].arguments).subspan(call.arguments.size())) {
      problem.arguments.push_back(world_.boxes.box(world_.interpreter.variables[problem.code->slots[read.to]]));
    }
    const std::optional<lang::Criterion>& criterion = problem.code->criterion;
    problem.settings.needed = criterion && (options_.strategy || problem.code->scales || problem.code->minimises ||
                                            *criterion != lang::Criterion());
    problem.settings.naming = options_.strategy;
    problem.aims.means = criterion.has_value();
    return problem;
  }

  /// Null if the call rolls and chooses nothing, so that its result need not be a die.
  std::unique_ptr<Solution<double>> solved(const Problem& problem) {
    std::unique_ptr<Solution<double>> found = solve(world_, problem);
    if (found->root == the_end) return nullptr;
    if (!found->machine.has_forked && !found->machine.has_averaged) throw Unsupported{"it rolls nothing"};
    return found;
  }

  template <class Number>
  void keep_strategy(const Solution<Number>& solution) {
    if (solution.log) std::ranges::move(solution.log->tables(solution.machine), std::back_inserter(choices));
  }

  Answer average(const Call& call, Problem problem) {
    problem.settings.subgames = true;
    problem.aims.means = problem.aims.variances = true;
    const auto rough = solved(problem);
    if (!rough) return {};
    const mpq_class unit(exact::to_gmp(std::max<dice::Outcome>(world_.operations.codec.denominator(call.encoding), 1)));
    const auto answer = [&](const auto& solution) {
      keep_strategy(solution);
      exact::Moments moments{mpq_class(solution.figures.mean) * unit, std::nullopt, world_.engine.has_counts()};
      if (solution.has_variance) moments.variance = mpq_class(solution.figures.variance) * unit * unit;
      return Answer{.shortcut = std::make_shared<Averaged>(std::move(moments))};
    };
    if (!std::isfinite(rough->figures.mean + rough->figures.variance)) throw Unsupported{"its mean is too large"};
    if (!world_.engine.has_counts()) return answer(*rough);
    return answer(*solve_exactly(world_, problem, *rough));
  }

  Answer tabulate(const Call& call, Problem problem, bool may_estimate) {
    problem.keeps_policy = true;
    // A table of endlessly many states is the tree-walker's, which goes by their chances and so can stop sooner.
    if (!problem.settings.needed) problem.settings.most_states_past_bound = 1'000'000;
    const bool is_bet = call.function.settles && may_estimate;
    if (is_bet) world_.stakes.clear();
    const auto rough = solved(problem);
    if (!rough) return {};
    if (rough->figures.lost != 0) throw Unsupported{"it has endlessly many states"};
    if (rough->machine.has_averaged && !is_bet) throw Unsupported{"it gives only an average"};
    if (world_.cut_a_tail) throw Unsupported{"it rolls an endless die"};
    if (!world_.engine.has_counts()) return table_of<exact::Real>(call, *rough);
    const Machine& machine = rough->machine;
    const bool is_large = machine.size() > (machine.has_dealt ? most_exact_dealt_states : most_exact_bet_states);
    if (is_bet && (machine.has_averaged || is_large)) return estimate(call, *rough);
    return table_of<exact::Natural>(call, *solve_exactly(world_, problem, *rough));
  }

  template <class W, class Mass>
  exact::Table<W> listed(const Call& call, Results<Mass>& results) {
    std::map<dice::Outcome, Mass> chances;
    for (auto& [word, mass] : results.chances)
      chances[world_.operations.branch_of(world_.boxes.open(word), call.encoding, call.where).number] += mass;
    exact::Table<W> table;
    if constexpr (exact::is_exact<W>) {
      std::vector<mpq_class> fractions;
      fractions.reserve(chances.size());
      for (auto& [outcome, chance] : chances) table.outcomes.push_back(outcome), fractions.push_back(std::move(chance));
      table.weights = in_proportion(fractions);
    } else {
      for (const auto& [outcome, chance] : chances) table.append(outcome, chance);
    }
    table.recount();
    return table;
  }

  template <class W, class Number>
  Answer table_of(const Call& call, Solution<Number>& solution) {
    using Mass = std::conditional_t<exact::is_exact<W>, mpq_class, Probability>;
    Value die;
    std::optional<double> steps;
    if (std::optional<Results<Mass>> results = follow<Mass>(world_, *solution.policy, solution.root)) {
      die = Value(static_cast<exact::EngineOver<W>&>(world_.engine).die_of(listed<W>(call, *results), call.where),
                  call.encoding);
      die = world_.operations.ordered(die, call.where);
      steps = results->steps;
    } else {
      if (solution.machine.least_past_bound != 0) throw Unsupported{"it has endlessly many states"};
      steps = count_steps(world_, *solution.policy, solution.root);
      die = Value(
          chains_.emplace_back(world_, std::move(solution.policy), call.encoding, call.where).die_of(solution.root, 1),
          call.encoding);
    }
    keep_strategy(solution);
    if (call.is_outermost) steps_[die.die().get()] = {die.die(), steps.value_or(0)};
    return {.value = die};
  }

  Answer estimate(const Call& call, const Solution<double>& solution) {
    dice::Estimate made{solution.figures.mean, {world_.stakes.begin(), world_.stakes.end()}, {}};
    if (!solution.machine.has_averaged) {
      std::optional<Results<Probability>> results = follow<Probability>(world_, *solution.policy, solution.root);
      if (!results) throw Unsupported{"its table has no end"};
      const exact::Table<exact::Real> table = listed<exact::Real>(call, *results);
      made.table = Distribution::from_weights(table.outcomes, table.weights);
    }
    keep_strategy(solution);
    return {.shortcut = std::make_shared<Estimated>(std::move(made))};
  }

  /// Choices are settled from the first call on, so that a simulation counts their memory as its model's.
  std::pair<std::shared_ptr<Session>, Node> session_for(Problem problem, Sessions& sessions) {
    std::shared_ptr<Session>& session = sessions[problem.code->calls[0].callee];
    if (session && session->solution->code == problem.code)
      return {session, session->solution->machine.start(problem.arguments)};
    problem.settings.needed = problem.aims.choices = true;
    problem.settings.subgames = problem.aims.means && !problem.settings.naming;
    session = std::make_shared<Session>(problem.aims.means ? solve(world_, problem)
                                                           : std::make_unique<Solution<double>>(world_, problem));
    return {session, session->solution->root};
  }

  Answer walk(const Call& call, Problem problem) {
    problem.settings.naming = false;
    const auto [session, root] = session_for(std::move(problem), walks_);
    // A call that is settled without a roll must stay a number, which the tree-walker knows.
    const bool is_die = root != the_end && session->walk.forks_at_once(root);
    return {.shortcut = is_die ? std::make_shared<Walked>(session, root, call) : nullptr};
  }

  const lang::Options& options_;
  World world_;
  Library library_;
  Sessions walks_;
  Sessions advisers_;
  std::deque<Chain> chains_;
  std::map<const dice::Node*, std::pair<dice::Die, double>> steps_;
};

}  // namespace

std::unique_ptr<lang::Player> make_player(lang::Interpreter& interpreter, std::string_view text) {
  return std::make_unique<Player>(interpreter, text);
}

}  // namespace oddsmith::play
