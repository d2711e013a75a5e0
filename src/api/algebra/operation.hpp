#pragma once

// A public `Die` is a handle to an operation. Unlike a node, an operation belongs to no graph, thread or arithmetic: it
// only says which nodes to make.

#include <array>
#include <mutex>
#include <string>

#include "dice/node.hpp"
#include "oddsmith/die.hpp"

namespace oddsmith::algebra {

namespace rule {

// These have no operands.
using dice::Faces;
using dice::Range;
struct Solved {
  Distribution table;
};
struct Notation {
  std::string text;
  Dialect dialect;
};

struct Pool {};       ///< `pool_size` of the operand.
struct MixedPool {};  ///< The dice of all the operands.
struct Hand {};       ///< `pool_size` cards of the operand.
struct Repeat {};     ///< The first operand says how many of the second.
struct Sum {};
struct Keep {
  std::int64_t skip;
  std::int64_t count;
};
struct Count {
  OutcomeSet outcomes;
};
struct Explode {
  std::optional<OutcomeSet> on;  ///< By default the highest outcome.
  std::int64_t depth;
};
struct Reroll {
  OutcomeSet on;
  bool once;
};
struct Binary {
  dice::Operator op;
  bool floored = false;  ///< A quotient is rounded down, and a remainder is what that leaves.
};

/// What a function gave for each branch in turn.
struct Map {
  struct Answer {
    enum class Kind : std::int64_t { number, die, again };
    Kind kind;
    std::int64_t number;  ///< For a die, its place among the operands.
  };
  std::size_t arguments;  ///< They are the first operands.
  dice::Argument::Reading reading;
  std::vector<Answer> answers;
};

}  // namespace rule

using Rule = std::variant<rule::Range, rule::Faces, rule::Solved, rule::Notation, rule::Pool, rule::MixedPool,
                          rule::Hand, rule::Repeat, rule::Sum, rule::Keep, rule::Count, rule::Explode, rule::Reroll,
                          rule::Binary, rule::Map>;

struct Operation {
  Operation(Rule rule, std::vector<Die> operands, std::optional<std::int64_t> pool_size)
      : rule(std::move(rule)), operands(std::move(operands)), pool_size(pool_size) {}
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation();

  [[nodiscard]] bool is_one_plain_die() const {
    return std::holds_alternative<rule::Range>(rule) || std::holds_alternative<rule::Faces>(rule);
  }
  /// Whether it tells the dice of this operand apart, and so needs more than its total.
  [[nodiscard]] bool needs_dice_of(std::size_t operand) const;

  /// The answer, if it has been solved in this mode.
  [[nodiscard]] std::optional<Distribution> recall(bool exact) const;
  void remember(const Distribution& answer, bool exact) const;
  /// Forgets the answer of an operand that only this operation can reach, so that a long chain holds one table.
  void forget_private(std::size_t operand) const;

  Rule rule;
  std::vector<Die> operands;
  std::optional<std::int64_t> pool_size;

 private:
  mutable std::mutex mutex_;
  mutable std::array<std::optional<Distribution>, 2> answers_;
};

inline Die die_of(Rule rule, std::vector<Die> operands = {}, std::optional<std::int64_t> pool_size = {}) {
  return Die(std::make_shared<Operation>(std::move(rule), std::move(operands), pool_size));
}

}  // namespace oddsmith::algebra
