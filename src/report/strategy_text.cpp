// A strategy for people: a grid, a list, or the options of one position.

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "report/strategy.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

class StrategyPage {
 public:
  StrategyPage(const Strategy& strategy, const Style& style, Writer& out)
      : strategy_(strategy), layout_(strategy), style_(style), out_(out) {}

  void write() {
    write_line(layout_.title(), ink::bold);
    write_line(layout_.whereabouts(), ink::faint);
    if (strategy_.positions.empty()) return write_line("Play reaches no such position.");
    if (strategy_.positions.size() == 1 && strategy_.is_whole) return write_options(strategy_.positions[0]);
    if (layout_.varying.size() < 2 || layout_.grids.empty()) return write_list();

    for (const Grid& grid : layout_.grids) write_grid(grid);
    write_legend();
    write_line(fmt::format("For the mean of each move, fix {} with {}.", layout_.varying_names(), style_.at_name),
               ink::faint);
  }

 private:
  using Grid = StrategyLayout::Grid;
  using Position = Strategy::Position;

  static constexpr std::size_t longest_list = 30;
  static constexpr std::size_t longest_grid = 120;
  static constexpr std::size_t longest_unmerged_grid = 24;
  static constexpr std::size_t most_option_columns = 4;
  // Black on cyan, yellow, green, magenta, white and red, and then on their bright forms.
  static constexpr std::array<std::string_view, 12> inks{"30;46",  "30;43",  "30;42",  "30;45",  "30;47",  "30;41",
                                                         "30;106", "30;103", "30;102", "30;105", "30;107", "30;101"};

  /// Rows of a grid that have the same moves.
  struct Row {
    std::string name;
    std::size_t first;
  };

  static std::string shown(std::string_view text) { return shortened(printable(text), 64); }

  void write_line(const std::string& text, std::string_view ink = {}) {
    write_wrapped(out_, printable(text), style_.width, ink, style_.colour);
  }

  [[nodiscard]] std::size_t shown_of(std::size_t count, std::size_t most) const {
    return style_.all_rows ? count : std::min(count, most);
  }

  void write_options(const Position& position) {
    TextTable table(out_ << '\n', {{.heading = "move", .left = true, .ink = ink::bold}, {"mean"}, {"cost"}},
                    style_.colour);
    const std::vector<std::size_t> order = ranked(position);
    const std::size_t count = shown_of(order.size(), longest_list);
    for (const std::size_t i : std::span(order).first(count)) {
      table << shown(position.options[i].name) << mean_text(position.options[i].mean)
            << (i == position.best ? "best" : mean_text(cost_of(position, i)));
    }
    table.finish();
    if (count == order.size()) return;
    write_line(fmt::format("These are the best {} of {} moves; {} lists each.", count, grouped(order.size()),
                           style_.all_rows_name),
               ink::faint);
  }

  /// The names of the options, if they are few enough for a column each, and tell the options apart.
  [[nodiscard]] static std::vector<std::string_view> option_columns(std::span<const Position> positions) {
    std::vector<std::string_view> names;
    for (const Position& position : positions) {
      for (const Strategy::Option& option : position.options) {
        if (std::ranges::count(names, option.name) == 0) names.emplace_back(option.name);
        if (names.size() > most_option_columns) return {};
        if (std::ranges::count(position.options, option.name, &Strategy::Option::name) > 1) return {};
      }
    }
    return names;
  }

  /// A list that must be cut short passes over the positions that have only one move.
  [[nodiscard]] std::vector<Position> listed() const {
    const std::vector<Position>& all = strategy_.positions;
    const std::size_t count = shown_of(all.size(), longest_list);
    const auto has_choice = [](const Position& position) { return position.options.size() > 1; };
    const bool skips = count < all.size() && std::ranges::any_of(all, has_choice);
    std::vector<Position> positions;
    for (auto each = all.begin(); each != all.end() && positions.size() < count; ++each) {
      if (!skips || has_choice(*each)) positions.push_back(*each);
    }
    return positions;
  }

  void write_list() {
    const std::vector<Position> positions = listed();
    std::vector<TextTable::Column> columns;
    columns.reserve(layout_.varying.size() + most_option_columns + 2);
    for (const auto& side : layout_.varying) {
      columns.push_back({.heading = shown(strategy_.variables[side.variable]), .left = !is_number(side.values[0])});
    }
    const std::vector<std::string_view> names = option_columns(positions);
    columns.push_back({.heading = "best", .left = true, .ink = ink::bold});
    for (const std::string_view name : names) columns.push_back({shown(name)});
    if (names.empty()) columns.insert(columns.end(), {{"mean"}, {.heading = "next best", .left = true}});
    columns.push_back({names.empty() ? "cost" : "cost of next best"});

    TextTable table(out_ << '\n', std::move(columns), style_.colour);
    for (const Position& position : positions) {
      for (const auto& side : layout_.varying) table << shown(unquoted(position.values[side.variable]));
      const auto& options = position.options;
      table << shown(options[position.best].name);
      for (const std::string_view name : names) {
        const auto option = std::ranges::find(options, name, &Strategy::Option::name);
        table << (option == options.end() ? "" : mean_text(option->mean));
      }
      const std::optional<std::size_t> next = runner_up(position);
      if (names.empty()) table << mean_text(options[position.best].mean) << (next ? shown(options[*next].name) : "");
      table << (next ? mean_text(cost_of(position, *next)) : "");
    }
    table.finish();

    if (positions.size() == strategy_.positions.size() && strategy_.is_whole) return;
    const bool has_more = positions.size() < strategy_.positions.size();
    write_line(
        fmt::format("These are {} of {}{} positions. To narrow them, fix {} with {}{}.", grouped(positions.size()),
                    strategy_.is_whole ? "" : "over ", grouped(strategy_.positions.size()), layout_.varying_names(),
                    style_.at_name, has_more ? fmt::format("; {} lists more", style_.all_rows_name) : ""),
        ink::faint);
  }

  [[nodiscard]] std::vector<Row> rows_of(const Grid& grid) const {
    const auto cells = [&](std::size_t row) {
      return std::span(grid.cells).subspan(row * grid.columns.size(), grid.columns.size());
    };
    const auto is_alike = [&](const Position* a, const Position* b) {
      return a == nullptr || b == nullptr ? a == b : layout_.move_at(*a) == layout_.move_at(*b);
    };
    // Only between numbers can the reader tell what was left out.
    const bool merges =
        !style_.all_rows && grid.rows.size() > longest_unmerged_grid && std::ranges::all_of(grid.rows, is_number);
    std::vector<Row> rows;
    for (std::size_t first = 0, end = 1; first < grid.rows.size(); first = end++) {
      while (merges && end < grid.rows.size() && std::ranges::equal(cells(first), cells(end), is_alike)) ++end;
      rows.push_back({shown(unquoted(grid.rows[first])), first});
      if (end - first > 1) rows.back().name += " to " + shown(unquoted(grid.rows[end - 1]));
    }
    return rows;
  }

  void write_grid(const Grid& grid) {
    std::vector<Row> rows = rows_of(grid);
    const std::size_t all = rows.size();
    rows.resize(shown_of(all, longest_grid));
    out_ << '\n';
    if (!grid.title.empty()) write_line(grid.title, ink::bold);
    out_.is_markdown ? write_markdown_grid(grid, rows) : write_terminal_grid(grid, rows);
    if (rows.size() == all) return;
    write_line(fmt::format("These are {} of {} rows; {} lists each.", rows.size(), grouped(all), style_.all_rows_name),
               ink::faint);
  }

  void write_markdown_grid(const Grid& grid, std::span<const Row> rows) {
    std::vector<TextTable::Column> columns{{shown(layout_.down) + " \\ " + shown(layout_.across)}};
    for (const std::string_view value : grid.columns) columns.push_back({shown(unquoted(value))});
    TextTable table(out_, std::move(columns), false);
    for (const Row& row : rows) {
      table << row.name;
      for (const Position* cell : std::span(grid.cells).subspan(row.first * grid.columns.size(), grid.columns.size())) {
        table << (cell == nullptr ? "" : layout_.moves[layout_.move_at(*cell)].symbol);
      }
    }
    table.finish();
  }

  /// Where the columns would not fit, they close up and their numbers are written downwards. What still does not fit
  /// goes in another band below.
  void write_terminal_grid(const Grid& grid, std::span<const Row> rows) {
    std::size_t margin = columns_of(shown(layout_.down));
    for (const Row& row : rows) margin = std::max(margin, columns_of(row.name));
    std::size_t symbol = 1;
    for (const auto& move : layout_.moves) symbol = std::max(symbol, move.symbol.size());
    std::vector<std::string> headings;
    std::size_t heading = 0;
    for (const std::string_view value : grid.columns) {
      heading = std::max(heading, columns_of(headings.emplace_back(shown(unquoted(value)))));
    }
    const std::size_t room = std::max(style_.width, margin + 12) - margin - 1;
    std::size_t cell = std::max({heading, symbol, std::size_t{2}}) + 1;
    const bool stacks = cell * headings.size() > room && heading <= 5 &&
                        std::ranges::all_of(headings, [](const auto& it) { return std::ranges::all_of(it, is_plain); });
    if (stacks) cell = symbol + (symbol > 1 || 2 * headings.size() <= room ? 1 : 0);

    const std::size_t band = std::max<std::size_t>(room / cell, 1);
    for (std::size_t begin = 0; begin < headings.size(); begin += band) {
      const auto names = std::span(headings).subspan(begin, std::min(band, headings.size() - begin));
      if (begin > 0) out_ << '\n';
      out_.spaces(margin + 1 + (cell > 1 ? 1 : 0));
      out_ << painted(shown(layout_.across), ink::faint, style_.colour) << '\n';
      for (std::size_t line = 0, lines = stacks ? heading : 1; line < lines; ++line) {
        std::string text = padded(line + 1 == lines ? shown(layout_.down) : "", margin) + ' ';
        for (const std::string& name : names)
          text += centred(stacks ? padded(name, heading).substr(line, 1) : name, cell);
        text.erase(text.find_last_not_of(' ') + 1);
        if (!text.empty()) out_ << painted(text, ink::faint, style_.colour) << '\n';
      }
      for (const Row& row : rows) {
        write_cells(padded(row.name, margin),
                    std::span(grid.cells).subspan(row.first * headings.size() + begin, names.size()), cell);
      }
    }
  }

  void write_cells(const std::string& name, std::span<const Position* const> cells, std::size_t width) {
    while (!cells.empty() && cells.back() == nullptr) cells = cells.first(cells.size() - 1);
    if (cells.empty()) return;
    std::string line = painted(name, ink::bold, style_.colour) + ' ';
    for (std::size_t i = 0; i < cells.size();) {
      if (cells[i] == nullptr) {
        line.append(width, ' '), ++i;
        continue;
      }
      const std::size_t move = layout_.move_at(*cells[i]);
      std::string run;
      for (; i < cells.size() && cells[i] != nullptr && layout_.move_at(*cells[i]) == move; ++i) {
        run += centred(layout_.moves[move].symbol, width);
      }
      line += painted(run, inks[move % inks.size()], style_.colour);
    }
    out_ << line.erase(line.find_last_not_of(' ') + 1) << '\n';
  }

  void write_legend() {
    std::string line;
    std::size_t used = 0;
    for (std::size_t i = 0; i < layout_.moves.size(); ++i) {
      const std::string& symbol = layout_.moves[i].symbol;
      const std::string name = shown(layout_.moves[i].name);
      const std::size_t width = symbol.size() + columns_of(name) + (style_.colour ? 6 : 4);
      if (used > 0) line += out_.is_markdown ? " · " : used + width > style_.width + 3 ? (used = 0, "\n") : "   ";
      line += style_.colour ? painted(' ' + symbol + ' ', inks[i % inks.size()], true) : symbol;
      line += ' ' + name;
      used += width;
    }
    out_.is_markdown ? write_line(line) : void(out_ << '\n' << line << '\n');
  }

  static std::string padded(const std::string& text, std::size_t width) {
    return std::string(width - std::min(width, columns_of(text)), ' ') + text;
  }

  /// It leans to the right, as numbers do.
  static std::string centred(const std::string& text, std::size_t width) {
    const std::size_t after = (width - std::min(width, columns_of(text))) / 2;
    return padded(text, width - after).append(after, ' ');
  }

  const Strategy& strategy_;
  StrategyLayout layout_;
  const Style& style_;
  Writer& out_;
};

}  // namespace

void write_text(const Strategy& strategy, const Style& style, Writer& out) {
  StrategyPage(strategy, style, out).write();
}

}  // namespace oddsmith::report
