#include <algorithm>

#include "base/format.hpp"
#include "report/chart.hpp"
#include "report/figures.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

constexpr std::size_t longest_joint_table = 60;

std::string field_text(const Output& field, std::int64_t outcome) {
  return shortened(printable(field.text(outcome)), 24);
}

std::string name_of(const Output& field) { return shortened(printable(field.name), 24); }

std::string cell_text(const Distribution& table, std::size_t index, bool exact) {
  return exact ? table.exact_probability(index).to_string()
               : format_chance(table.probabilities()[index], table.size() == 1);
}

/// Returns false, having written nothing, if the grid would not fit.
bool write_grid(Writer& out, const Output& output, const Style& style, bool exact) {
  const Output& down = output.marginals[0];
  const Output& across = output.marginals[1];
  if (across.distribution.size() > style.width || (down.distribution.size() > longest_joint_table && !style.all_rows)) {
    return false;
  }
  const Distribution& table = output.distribution;
  std::vector<TextTable::Column> columns{
      {.heading = name_of(down) + " \\ " + name_of(across), .left = !down.is_numeric()}};
  std::size_t width = columns_of(columns[0].heading);
  for (const std::int64_t outcome : across.distribution.outcomes()) {
    columns.push_back({.heading = field_text(across, outcome)});
    width += 2 + std::max(columns_of(columns.back().heading), exact ? 2 * table.total().size() + 1 : 7);
  }
  if (width > style.width) return false;

  // Tuples ascend as a grid is read.
  TextTable grid(out, std::move(columns), style.colour);
  const auto outcomes = table.outcomes();
  std::size_t next = 0;
  for (const std::int64_t row : down.distribution.outcomes()) {
    grid << field_text(down, row);
    for (const std::int64_t column : across.distribution.outcomes()) {
      const bool possible =
          next < outcomes.size() && output.field(outcomes[next], 0) == row && output.field(outcomes[next], 1) == column;
      grid << (possible ? cell_text(table, next++, exact) : "·");
    }
  }
  grid.finish();
  return true;
}

void write_list(Writer& out, const Output& output, const Style& style, bool exact) {
  const Distribution& table = output.distribution;
  const auto chances = table.probabilities();
  const std::vector<std::size_t> shown = likeliest(table, style.all_rows ? table.size() : longest_joint_table);
  Probability hidden;
  for (std::size_t i = 0; shown.size() < table.size() && i < table.size(); ++i) {
    if (!std::ranges::binary_search(shown, i)) hidden += chances[i];
  }

  std::vector<TextTable::Column> columns;
  columns.reserve(output.marginals.size() + 2);
  for (const Output& field : output.marginals)
    columns.push_back({.heading = name_of(field), .left = !field.is_numeric()});
  columns.push_back({.heading = "chance"});
  if (exact) columns.push_back({.heading = "exactly", .left = true});
  TextTable list(out, std::move(columns), style.colour);
  for (const std::size_t index : shown) {
    for (std::size_t i = 0; i < output.marginals.size(); ++i) {
      list << field_text(output.marginals[i], output.field(table.outcomes()[index], i));
    }
    list << cell_text(table, index, false);
    if (exact) list << cell_text(table, index, true);
  }
  list.finish();
  if (hidden.is_zero()) return;
  write_wrapped(
      out,
      fmt::format("These are the {} likeliest of {} outcomes. The rest come to {}; {} lists each.", shown.size(),
                  format_count(static_cast<double>(table.size())), format_chance(hidden, false), style.all_rows_name),
      style.width, ink::faint, style.colour);
}

}  // namespace

void write_joint(Writer& out, const Output& output, const Style& style, bool exact) {
  if (output.marginals.size() != 2 || !write_grid(out, output, style, exact)) write_list(out, output, style, exact);
}

}  // namespace oddsmith::report
