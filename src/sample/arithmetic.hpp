#pragma once

// Functions of columns, trial by trial. Where the extents show that nothing can overflow, the lanes are worked on as
// they are; otherwise each number is checked.

#include <algorithm>
#include <array>
#include <vector>

#include "dice/staircase.hpp"
#include "sample/column.hpp"

namespace oddsmith::sampling {

/// For a column of bytes: `table[number - low]`.
Column looked_up(const Column& column, std::span<const Outcome> table);

Column looked_up(const Column& column, const dice::Staircase& table);

/// `function` of each number. It may be called for any outcome in the extent, and in any order.
template <class Function>
Column mapped(const Column& column, Function function) {
  const Extent extent = column.extent();
  if (extent.width() != Width::byte || extent.span() >= column.size()) {
    return with_lane(extent.width(), [&]<class Lane>(Lane) {
      const Lane* const lanes = column.lanes<Lane>();
      return Column::generate(column.shelf(), column.size(),
                              [&](std::size_t i) { return function(extent.at(lanes[i])); });
    });
  }
  std::array<Outcome, 256> table;
  for (std::size_t i = 0; i <= extent.span(); ++i) table[i] = function(extent.at(i));
  return looked_up(column, {table.data(), extent.span() + 1});
}

Column apply(dice::Operator op, Column left, Column right, Span where);

/// The same numbers, in an extent no larger than bounds that are known to hold them.
Column confined(Column column, const dice::Bounds& bounds);

/// Adds up columns. Those of bytes are added in bytes for as long as they fit.
class Sum {
 public:
  explicit Sum(Span where) : where_(where) {}

  void add(Column term);
  /// Something must have been added.
  Column take();

 private:
  void carry();

  Span where_;
  Column recent_;
  Column earlier_;
};

/// The highest, or lowest, few of many columns, trial by trial.
class Ranking {
 public:
  Ranking(std::size_t places, bool highest) : places_(places), highest_(highest) { ranks_.reserve(places); }

  void add(Column entrant);
  /// From the extreme inward.
  std::vector<Column> take() { return std::move(ranks_); }

 private:
  std::size_t places_;
  bool highest_;
  std::vector<Column> ranks_;  ///< All in one extent.
};

}  // namespace oddsmith::sampling
