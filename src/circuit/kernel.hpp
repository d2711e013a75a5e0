#pragma once

#include "circuit/code.hpp"

namespace oddsmith::circuit {

/// A circuit compiled to run on many branches side by side, in the narrowest lanes that its bounds allow. It only
/// reads the circuit, so any number of threads may run it at once.
struct Kernel {
  static constexpr std::size_t lanes = 128;

  /// `root` must hold no record.
  Kernel(Circuit& circuit, Id root);

  /// About what one branch costs.
  static double steps(const Circuit& circuit, std::span<const Id> terms);

  /// What one thread needs.
  [[nodiscard]] std::size_t bytes() const {
    return (columns + constants.size() + words.size() + rows) * lanes * sizeof(Outcome);
  }

  /// Works out the root for each branch. `dice` has `width` for each: the arguments in turn, each descending.
  void run(std::span<const Outcome> dice, std::span<Outcome> results) const;

  /// A source that is read. The faces of its dice fill the rows from `row` on.
  struct Reading {
    std::size_t source;
    std::size_t row;
    std::vector<std::uint32_t>
        below_top;  ///< The place of each face, by its distance from the highest, if they are few.
  };
  /// Tables side by side in the bits of one, so that they are looked up and added together.
  struct Word {
    std::size_t row;
    std::size_t dice;
    std::vector<std::uint64_t> table;
    int bits = 0;
  };
  /// An input, as a part of a word.
  struct Field {
    std::size_t word;
    int shift;
    std::uint64_t mask;
    Outcome base;
  };
  /// Its operands name columns, and after those constants.
  struct ColumnOp {
    std::optional<Field> field;  ///< What it reads in place of an instruction.
    Instruction instruction;
    std::uint32_t column = 0;
  };

  const Circuit& circuit;
  std::size_t width = 0;            ///< The dice in one branch.
  std::vector<std::size_t> starts;  ///< Of each argument in a branch.
  std::vector<Reading> readings;
  std::size_t rows = 0;
  std::vector<Word> words;
  std::vector<Outcome> constants;
  std::vector<ColumnOp> code;
  std::uint32_t columns = 0;
  std::uint32_t result = 0;
  int lane_bits = 64;

 private:
  Field add_field(const Term& input);
  void assign_columns(std::span<const Field> fields, std::span<const Instruction> instructions);
};

}  // namespace oddsmith::circuit
