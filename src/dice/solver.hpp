#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dice/node.hpp"

namespace oddsmith::dice {

/// The outcome of a branch that fails a requirement. An enclosing Filter takes it out.
inline constexpr Outcome rejected_outcome = lowest_outcome;

/// What one argument shows in one branch of an expansion.
struct Drawn {
  Outcome total = 0;              ///< For an argument read as a total.
  std::span<const Outcome> roll;  ///< For one read as a roll: its dice, sorted.
};

/// What one branch gives: a die if there is one, else a number, unless it is dropped.
struct Branch {
  Outcome number = 0;
  Die die;  ///< Never the empty die.
  bool dropped = false;
};

/// The function that an expansion runs for each branch.
class Body {
 public:
  virtual ~Body() = default;

  /// Runs one branch. Only the first `changed` arguments differ from those of the previous run; all do at first.
  /// It may make nodes and call the solver again.
  virtual Branch run(std::span<const Drawn> arguments, std::size_t changed) = 0;

  /// A body that can be kept after the call returns, and run at any time, in any order, on the graph's thread. Null
  /// where that is impossible, as when state is carried between branches.
  virtual std::shared_ptr<Body> capture() { return nullptr; }
};

/// All that a front end may ask about dice. It can learn which outcomes are possible, never how likely they are.
class Solver {
 public:
  virtual ~Solver() = default;

  /// The possible outcomes, ascending.
  virtual std::vector<Outcome> outcomes(const Die& die) = 0;

  /// Runs `body` on every combination of the arguments, none of them empty, and mixes the results into one die.
  /// Dropped branches are left out and the rest renormalised; if none is left, the result is the empty die.
  ///
  /// A body that cannot be captured sees the branches in this order. The first argument varies fastest. Totals and
  /// the rolls of a single die ascend. Rolls of several dice are sorted as `highest_first` says, and come in
  /// lexicographic order from that extreme: {6,6}, {6,5}, ...
  virtual Die expand(std::span<const Argument> arguments, Body& body, bool highest_first, Span where) = 0;

  /// A die equal to this one that holds on to no operands, or else the die itself. Long loops call it so that the
  /// chain behind a variable can be freed.
  virtual Die settle(const Die& die) { return die; }

  /// The highest outcome of a die that is not empty.
  Outcome maximum(const Die& die) { return die->bounds.tight ? die->bounds.high : outcomes(die).back(); }
};

}  // namespace oddsmith::dice
