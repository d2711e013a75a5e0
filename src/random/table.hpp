#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.hpp"

namespace oddsmith::random {

/// In bytes. Spans have 32 bits.
inline constexpr std::size_t largest_table = std::size_t{1} << 30;

struct TableCell {
  std::string text;  ///< Without its quotes, and the blanks around it.
  Span span;
};

/// Reads delimited text row by row, with the quoting of CSV and any kind of line end.
/// With a space as the delimiter, a row is its last word and all that comes before.
class TableReader {
 public:
  TableReader(std::string_view text, char delimiter);

  /// Moves to the next row that is not blank. Returns false at the end, and throws a `Fault` for an unclosed quote.
  bool next();

  /// The last cell is not empty.
  [[nodiscard]] const std::vector<TableCell>& row() const { return row_; }

 private:
  void read_cell();
  void read_quoted(TableCell& cell);
  void split_last_word();
  [[nodiscard]] bool at_cell_end() const;

  std::string_view text_;
  char delimiter_;
  std::uint32_t at_ = 0;
  std::vector<TableCell> row_;
};

}  // namespace oddsmith::random
