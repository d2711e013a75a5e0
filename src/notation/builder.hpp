#pragma once

#include <functional>
#include <vector>

#include "dice/graph.hpp"
#include "dice/solver.hpp"
#include "notation/rules.hpp"

namespace oddsmith::notation {

using dice::Die;

/// Makes nodes for one place in the text. It is a small value, which the bodies of expansions carry with them.
struct Builder {
  using Then = std::function<dice::Branch(std::span<const dice::Drawn>)>;

  dice::Graph& graph;
  dice::Solver& solver;
  Span where;

  [[nodiscard]] Builder at(Span span) const { return {graph, solver, span}; }

  /// `left op right`, with no node for adding 0 or for multiplying or dividing by 1.
  [[nodiscard]] Die binary(Operator op, const Die& left, const Die& right) const;
  [[nodiscard]] Die binary(Operator op, const Die& left, Outcome right) const {
    return binary(op, left, graph.constant(right));
  }

  /// The die as one die, even if it is a pool.
  [[nodiscard]] Die single(const Die& die) const { return graph.pool(1, die, where); }

  [[nodiscard]] bool can_show(const Die& die, const Staircase& set) const;

  /// Rolls the arguments and goes on with `then`, which may run after this returns, and so must own what it uses.
  [[nodiscard]] Die expand(std::span<const dice::Argument> arguments, Then then) const;
  [[nodiscard]] Die given(const Die& die, std::function<Die(Outcome)> then) const;
};

}  // namespace oddsmith::notation
