#pragma once

#include <span>
#include <vector>

#include "dice/node.hpp"
#include "sample/column.hpp"

namespace oddsmith::sampling {

/// For each argument, how many numbers it shows.
std::vector<std::size_t> lengths_of(std::span<const dice::Argument> arguments);
/// For each argument, an extent that holds each of its numbers.
std::vector<Extent> extents_of(std::span<const dice::Argument> arguments);
/// How many rows there are with these numbers in each argument, when each roll is sorted.
double count_rows(std::span<const std::size_t> lengths, std::span<const Extent> extents);

/// A cell for each row of arguments within some extents, found by arithmetic alone. A sorted roll counts as its rank
/// among sorted rolls, so 8d10 takes 24,310 cells and not 10^8.
class Grid {
 public:
  explicit Grid(Budget& budget) : memory_(budget) {}

  /// Grows to hold these rows too, if that takes at most `most_cells`, and returns whether it holds them. Growing sets
  /// every cell to 0.
  bool cover(std::span<const std::size_t> lengths, std::span<const Extent> extents, std::size_t most_cells);
  bool cover(std::span<const std::size_t> lengths, std::span<const Column> columns, std::size_t most_cells);

  /// Null for a row that it does not hold.
  std::uint32_t* cell(std::span<const Outcome> row) {
    if (cells_.empty()) return nullptr;
    std::size_t index = 0;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const Axis& axis = axes_[i];
      const std::uint64_t offset = axis.extent.offset_of(row[i]);
      if (offset > axis.extent.span()) return nullptr;
      index += axis.terms.empty() ? offset * axis.stride : axis.terms[offset];
    }
    return &cells_[index];
  }

  /// The cell of each trial, none of them over `highest`. The columns must be covered, and keep their numbers.
  Column look_up(std::span<Column> columns, std::uint32_t highest) const;

 private:
  /// What one number of a row adds to the index: a term, or if there are none, a multiple of the stride.
  struct Axis {
    Extent extent;
    std::size_t stride;
    std::vector<std::uint16_t> terms;
  };

  [[nodiscard]] Column indexes(std::span<Column> columns) const;

  std::vector<Extent> extents_;
  std::vector<Axis> axes_;
  std::vector<std::uint32_t> cells_;
  Reservation memory_;
};

}  // namespace oddsmith::sampling
