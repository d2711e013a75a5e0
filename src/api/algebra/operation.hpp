#pragma once

// A public `Die` is a handle to an operation. Unlike a node, an operation belongs to no graph, thread or arithmetic: it
// only says which nodes to make.

#include <array>
#include <mutex>
#include <string>

#include "oddsmith/die.hpp"

namespace oddsmith::algebra {

/// Each says what an operation's `numbers` and `operands` hold.
enum class Kind : std::uint8_t {
  range,         ///< Low, high.
  faces,         ///< Pairs of an outcome and its copies, ascending.
  table,         ///< Only `table`.
  notation,      ///< The dialect, beside `text`.
  pool,          ///< `pool_size` of the operand.
  mixed_pool,    ///< The dice of all the operands.
  hand,          ///< `pool_size` cards of the operand.
  repeat,        ///< The first operand says how many of the second.
  sum,           ///< Of the operand.
  keep,          ///< How many to skip, how many to keep.
  count,         ///< Pairs of a low and a high outcome.
  explode,       ///< The depth, whether the highest outcome explodes, then such pairs.
  reroll,        ///< Whether only once, then such pairs.
  binary,        ///< The `dice::Operator`.
  floor_divide,  ///< Two operands.
  modulo,        ///< Two operands.
  map_totals,    ///< How many operands are arguments, then an `Answer` and a number for each branch in turn.
  map_rolls,     ///< The same.
};

/// What a function gave for one branch. For a die, the number is its place among the operands.
enum class Answer : std::uint8_t { number, die, again };

struct Operation {
  Operation(Kind kind, std::vector<std::int64_t> numbers, std::vector<Die> operands)
      : kind(kind), numbers(std::move(numbers)), operands(std::move(operands)) {}
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;
  ~Operation();

  /// Whether it tells the dice of this operand apart, and so needs more than its total.
  [[nodiscard]] bool needs_dice_of(std::size_t operand) const;

  /// The answer, if it has been solved in this mode.
  [[nodiscard]] std::optional<Distribution> recall(bool exact) const;
  void remember(const Distribution& answer, bool exact) const;
  /// Forgets the answer of an operand that only this operation can reach, so that a long chain holds one table.
  void forget_private(std::size_t operand) const;

  Kind kind;
  std::vector<std::int64_t> numbers;
  std::vector<Die> operands;
  std::optional<std::int64_t> pool_size;
  std::string text;
  std::optional<Distribution> table;

 private:
  mutable std::mutex mutex_;
  mutable std::array<std::optional<Distribution>, 2> answers_;
};

}  // namespace oddsmith::algebra
