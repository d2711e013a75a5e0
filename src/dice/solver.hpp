#pragma once

#include <memory>
#include <span>
#include <vector>

#include "dice/node.hpp"

namespace oddsmith::circuit {
struct Trace;
}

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

/// How an expansion with many branches is solved.
struct Method {
  enum class Way : std::uint8_t {
    enumeration,  ///< The body runs on every branch.
    columns,      ///< Its circuit runs on every branch.
    sweep,        ///< Its circuit runs face by face.
  };
  Way way;
  double branches;
  double states = 0;  ///< The most that a sweep held at once.
  double runs = 0;    ///< Of the body. None where the circuit gives plain numbers by itself.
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

  /// Fills in the circuit of the body, if it has one that is worth making for so many branches. Such a body may then
  /// be run on just some branches, in any order.
  virtual bool trace(circuit::Trace& /*trace*/, double /*branches*/) { return false; }

  /// Told once, before any branch that counts is run, if there are many.
  virtual void chosen(const Method& /*method*/) {}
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
