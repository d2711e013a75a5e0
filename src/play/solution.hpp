#pragma once

#include "play/backward.hpp"

namespace oddsmith::play {

/// One call of compiled code, with what is to be found of it.
struct Problem {
  std::shared_ptr<Code> code;
  std::vector<Word> arguments;
  Machine::Settings settings = {};
  Aims aims = {};
  bool keeps_policy = false;
  const std::vector<lang::Filter>* strategy = nullptr;  ///< Which positions to log, if any.
};

/// A backward pass from one call.
template <class Number>
struct Solution {
  Solution(World& world, const Problem& problem)
      : code(problem.code),
        machine(world, *code, problem.settings),
        policy(problem.keeps_policy ? std::make_unique<PolicyGraph>(world.budget) : nullptr),
        log(problem.strategy != nullptr ? std::make_unique<StrategyLog>(world, *problem.strategy) : nullptr),
        backward(machine, {problem.aims.means, problem.aims.variances, problem.aims.choices, policy.get(), log.get()}),
        root(machine.start(problem.arguments)) {}

  std::shared_ptr<Code> code;
  Machine machine;
  std::unique_ptr<PolicyGraph> policy;
  std::unique_ptr<StrategyLog> log;
  Backward<Number> backward;
  Node root;  ///< `the_end` if the call comes to no state.
  typename Backward<Number>::Figures figures;
  bool has_variance = false;
};

/// A game may have endlessly many states, as where a number can grow without end. So those with numbers past a bound
/// are left out, and the bound is doubled until that makes no difference.
std::unique_ptr<Solution<double>> solve(World& world, Problem problem);

/// Solves again in fractions. Best play must stay within the bound of the rough solution.
std::unique_ptr<Solution<mpq_class>> solve_exactly(World& world, Problem problem, const Solution<double>& rough);

}  // namespace oddsmith::play
