#include "report/chart.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "report/formats.hpp"
#include "report/rows.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

constexpr std::size_t narrowest_bar = 5;
constexpr std::size_t chance_width = 8;

std::size_t fraction_width(const Output& output) {
  return std::max(std::string_view("exactly").size(), 2 * output.distribution.total().size() + 1);
}

/// What one output shows in each row.
class Cells {
 public:
  Cells(const Output& output, View view, bool exact, const Rows& rows)
      : table_(output.distribution), view_(view), rows_(rows), chances_(table_, view) {
    if (exact) fractions_ = fractions_of(table_, view);
  }

  /// None where the output has nothing to show.
  [[nodiscard]] std::optional<Probability> chance(const Rows::Row& row, Rows::Slice slice) const {
    if (view_ != View::exactly) {
      const auto index = tail_index(slice);
      return index ? std::optional(chances_[*index]) : std::nullopt;
    }
    if (slice.begin == slice.end) return std::nullopt;
    Probability sum = chances_[slice.begin];
    for (std::size_t i = slice.begin + 1; i < slice.end; ++i) sum += chances_[i];
    const auto outcomes = table_.outcomes();
    if (row.at_start && rows_.open_below() && !table_.min()) sum = table_.at_most(outcomes[slice.end - 1]);
    if (row.at_end && rows_.open_above() && !table_.max()) sum = table_.at_least(outcomes[slice.begin]);
    return sum;
  }

  [[nodiscard]] bool certain(Rows::Slice slice) const {
    const bool from_start = view_ == View::at_most || (slice.begin == 0 && table_.min());
    const bool to_end = view_ == View::at_least || (slice.end == table_.size() && table_.max());
    return from_start && to_end;
  }

  /// Empty for a row of several outcomes. Rows must come in order.
  [[nodiscard]] std::string fraction(Rows::Slice slice) const {
    if (view_ != View::exactly) return fractions_(*tail_index(slice)).to_string();
    return slice.end - slice.begin == 1 ? fractions_(slice.begin).to_string() : "";
  }

 private:
  [[nodiscard]] std::optional<std::size_t> tail_index(Rows::Slice slice) const {
    if (view_ == View::at_least) return slice.begin < table_.size() ? std::optional(slice.begin) : std::nullopt;
    return slice.end > 0 ? std::optional(slice.end - 1) : std::nullopt;
  }

  const Distribution& table_;
  View view_;
  const Rows& rows_;
  Chances chances_;
  Fractions fractions_;
};

class Chart {
 public:
  Chart(std::span<const Series> series, const Style& style, bool exact)
      : series_(series), style_(style), exact_(exact), outputs_(outputs_of(series)), rows_(outputs_, !style.all_rows) {
    cells_.reserve(series.size());
    for (const Output* output : outputs_) cells_.emplace_back(*output, style.view, exact, rows_);
    measure();
  }

  void write(Writer& out) const {
    TextTable table(out, columns(), style_.colour);
    rows_.for_each([&](const Rows::Row& row) {
      table << label(row);
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        const auto chance = cells_[i].chance(row, row.slices[i]);
        table << (chance ? format_chance(*chance, cells_[i].certain(row.slices[i])) : "");
        if (exact_) table << (chance ? cells_[i].fraction(row.slices[i]) : "");
        if (bar_width_ > 0) table.bar(chance ? chance->value() / tallest_ : 0, bar_width_);
      }
    });
    table.finish();
    write_wrapped(out, footnote(), style_.width, ink::faint, style_.colour);
  }

 private:
  static std::vector<const Output*> outputs_of(std::span<const Series> series) {
    std::vector<const Output*> outputs;
    for (const Series& each : series) outputs.push_back(each.output);
    return outputs;
  }

  [[nodiscard]] std::string label(const Rows::Row& row) const {
    if (!outputs_[0]->is_numeric()) return shortened(printable(outputs_[0]->text(row.first.numerator)), 40);
    if (style_.view == View::at_most) return format_value(row.last);
    if (style_.view == View::at_least) return format_value(row.first);
    if (row.at_start && rows_.open_below()) return format_value(row.last) + " or less";
    if (row.at_end && rows_.open_above()) return format_value(row.first) + " or more";
    return row.first == row.last ? format_value(row.first) : format_value(row.first) + " to " + format_value(row.last);
  }

  /// Finds the scale of the bars, and the room that is left for them.
  void measure() {
    constexpr std::size_t rows_measured = 1000;
    std::size_t seen = 0;
    chance_widths_.assign(series_.size(), chance_width);
    rows_.for_each([&](const Rows::Row& row) {
      const bool measured = ++seen <= rows_measured || row.at_end;
      if (measured) label_width_ = std::max(label_width_, columns_of(label(row)));
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        const auto chance = cells_[i].chance(row, row.slices[i]);
        if (!chance) continue;
        tallest_ = std::max(tallest_, chance->value());
        if (measured) chance_widths_[i] = std::max(chance_widths_[i], format_chance(*chance, false).size());
      }
    });
    std::size_t used = label_width_;
    for (std::size_t i = 0; i < series_.size(); ++i) {
      chance_widths_[i] = std::max(chance_widths_[i], columns_of(series_[i].heading));
      used += 2 + chance_widths_[i] + (exact_ ? 2 + fraction_width(*outputs_[i]) : 0) + 1;
    }
    bar_width_ = std::min(TextTable::widest_bar, (style_.width - std::min(used, style_.width)) / series_.size());
    if (bar_width_ < 3 || style_.format == Format::markdown) bar_width_ = 0;
  }

  [[nodiscard]] std::vector<TextTable::Column> columns() const {
    const char* first = style_.view == View::at_least  ? "at least"
                        : style_.view == View::at_most ? "at most"
                                                       : "outcome";
    std::vector<TextTable::Column> columns{
        {.heading = first, .left = !outputs_[0]->is_numeric(), .width = label_width_}};
    for (std::size_t i = 0; i < series_.size(); ++i) {
      columns.push_back(
          {.heading = series_[i].heading.empty() ? "chance" : series_[i].heading, .width = chance_widths_[i]});
      if (exact_) columns.push_back({.heading = "exactly", .left = true});
      if (bar_width_ > 0) {
        columns.push_back({.heading = "", .left = true, .ink = series_[i].ink, .width = bar_width_, .gap_before = 1});
      }
    }
    return columns;
  }

  [[nodiscard]] std::string footnote() const {
    std::string text = rows_.folded()
                           ? fmt::format("Some rows stand for several outcomes; {} lists each. ", style_.all_rows_name)
                           : "";
    for (const Series& each : series_) {
      const Output& output = *each.output;
      const Distribution& table = output.distribution;
      if (table.unlisted().is_zero()) continue;
      const std::string low = table.min() ? "" : "down to " + output.text(table.outcomes().front());
      const std::string high = table.max() ? "" : "up to " + output.text(table.outcomes().back());
      text += fmt::format("{} without end. Worked out {}{}{}, which leaves {} unlisted. ",
                          each.heading.empty() ? "The outcomes go on" : each.heading + " goes on", low,
                          low.empty() || high.empty() ? "" : " and ", high, format_chance(table.unlisted(), false));
    }
    if (!text.empty()) text.pop_back();
    return text;
  }

  std::span<const Series> series_;
  const Style& style_;
  bool exact_;
  std::vector<const Output*> outputs_;
  Rows rows_;
  std::vector<Cells> cells_;
  double tallest_ = 0;
  std::size_t label_width_ = 8;
  std::vector<std::size_t> chance_widths_;
  std::size_t bar_width_ = 0;
};

}  // namespace

std::size_t least_width(const Series& series, bool exact) {
  return 2 + std::max(chance_width + 1, columns_of(series.heading)) + (exact ? 2 + fraction_width(*series.output) : 0) +
         1 + narrowest_bar;
}

void write_chart(Writer& out, std::span<const Series> series, const Style& style, bool exact) {
  Chart(series, style, exact).write(out);
}

std::string format_value(const Ratio& value) {
  const bool short_decimal = !value.whole() && 1000 % value.denominator == 0 && std::abs(value.value()) < 1e12;
  return short_decimal ? fmt::format("{}", value.value()) : value.to_string();
}

}  // namespace oddsmith::report
