#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "oddsmith/report.hpp"
#include "report/writer.hpp"

namespace oddsmith::report {

/// Aligned columns of printable text. It holds a page of rows at a time, so a table of any length streams. Columns
/// are as wide as their widest cell so far.
class TextTable {
 public:
  struct Column {
    std::string heading;
    bool left = false;           ///< Or else aligned to the right.
    std::string_view ink = {};   ///< Of the cells.
    std::size_t width = 0;       ///< At least.
    std::size_t gap_before = 2;  ///< Spaces.
  };

  static constexpr std::size_t widest_bar = 80;

  TextTable(Writer& out, std::vector<Column> columns, bool colour);

  /// Before any row. Markdown keeps them, as it has no table without.
  void leave_out_headings();

  /// Fills the next cell. A row ends when it is full.
  TextTable& operator<<(std::string_view cell);

  /// Fills the next cell with a bar over `share` of `width` columns, to an eighth of a column.
  TextTable& bar(double share, std::size_t width);

  /// Must be called at the end.
  void finish();

 private:
  struct Cell {
    std::size_t bytes;
    std::size_t width;
  };

  TextTable& end_cell(Cell cell);
  void write_page();
  void write_markdown_page();

  Writer& out_;
  std::vector<Column> columns_;
  bool colour_;
  bool headed_ = false;
  std::size_t column_ = 0;
  std::string text_;
  std::vector<Cell> cells_;
};

/// A probability for people: "12.500%", or under 0.01% the plain number, "7.06e-779". Only certainty is "100.000%".
std::string format_chance(const Probability& chance, bool certain);

/// A figure to about six digits, without trailing zeros.
std::string format_figure(double figure);

/// A share of any sign: "-2.703%". Only the whole is "100.000%".
std::string format_percent(double share);

/// "13,983,816"
std::string grouped(std::string digits);
std::string grouped(std::uint64_t count);

/// A figure that may run into millions, with its digits grouped.
std::string format_length(double length);

/// "1 in 36", to about six digits.
std::string one_in(const Probability& chance);

/// "1,000,000 trials, seed 7"
std::string trials_text(const Trials& trials);

/// On one line, however long.
void write_seed(Writer& out, const Trials& trials, bool colour);

/// Writes printable text in lines of at most `width` columns, broken at spaces.
void write_wrapped(Writer& out, std::string_view text, std::size_t width, std::string_view ink, bool colour);

}  // namespace oddsmith::report
