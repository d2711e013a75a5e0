// A sweep for people: a table with bars, a shaded grid, or the answer to a condition.

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/format.hpp"
#include "report/sweep.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

/// A column of a table, whole, so that it can be measured.
struct Strip {
  std::string heading;
  std::vector<std::string> cells = {};
  std::vector<double> bars = {};  ///< Shares of the longest, if it has any.

  [[nodiscard]] std::size_t width() const {
    std::size_t width = columns_of(heading);
    for (const std::string& cell : cells) width = std::max(width, columns_of(cell));
    return width + 2;
  }
};

std::pair<double, double> bounds_of(const Sweep::Series& series) {
  std::pair<double, double> bounds{INFINITY, -INFINITY};
  for (const auto& point : series.points) {
    if (point) bounds = {std::min(bounds.first, point->value), std::max(bounds.second, point->value)};
  }
  return bounds;
}

class SweepPage {
 public:
  SweepPage(const Sweep& sweep, const Style& style, Writer& out) : sweep_(sweep), style_(style), out_(out) {}

  void write() {
    if (!sweep_.solutions.empty()) {
      for (const Sweep::Solution& solution : sweep_.solutions) write_solution(solution);
    } else if (sweep_.variables.size() == 2) {
      for (const Sweep::Series& series : sweep_.series) write_grid(series);
    } else {
      write_rows();
    }
    if (sweep_.trials)
      write_wrapped(out_ << '\n', trials_text(*sweep_.trials), style_.width, ink::faint, style_.colour);
  }

 private:
  static constexpr std::size_t least_bar = 6;
  static constexpr std::size_t most_bar = 40;

  void write_heading(std::string_view text) {
    if (std::exchange(started_, true)) out_ << '\n';
    write_wrapped(out_, printable(text), style_.width, ink::bold, style_.colour);
  }

  [[nodiscard]] Strip strip_of(std::size_t variable, const std::vector<std::size_t>& variants) const {
    Strip strip{sweep_.variables[variable].name};
    for (const std::size_t variant : variants) strip.cells.push_back(sweep_.value(variant, variable).decimal());
    return strip;
  }

  [[nodiscard]] Strip strip_of(const Sweep::Series& series, const std::vector<std::size_t>& variants) const {
    Strip strip{shortened(printable(series.name), 40)};
    for (const std::size_t variant : variants) strip.cells.push_back(point_text(sweep_, series, variant));
    return strip;
  }

  /// As many tables as the strips need in order to fit, each starting with the `keys`.
  void write_tables(const std::vector<Strip>& keys, std::span<const Strip> strips) {
    while (!strips.empty()) {
      std::size_t used = 0;
      for (const Strip& key : keys) used += key.width();
      std::size_t count = 0;
      do used += strips[count++].width();
      while (count < strips.size() && used + strips[count].width() <= style_.width + 2);
      const std::size_t room = (style_.width - std::min(used, style_.width)) / count;
      write_table(keys, strips.first(count), room > least_bar && !out_.is_markdown ? std::min(room - 1, most_bar) : 0);
      strips = strips.subspan(count);
    }
  }

  void write_table(const std::vector<Strip>& keys, std::span<const Strip> strips, std::size_t bar_width) {
    const auto has_bars = [&](const Strip& strip) { return bar_width > 0 && !strip.bars.empty(); };
    std::vector<TextTable::Column> columns;
    columns.reserve(keys.size() + 2 * strips.size());
    for (const Strip& key : keys)
      columns.push_back({.heading = key.heading, .ink = ink::bold, .width = key.width() - 2});
    for (const Strip& strip : strips) {
      columns.push_back({.heading = strip.heading, .width = strip.width() - 2});
      if (!has_bars(strip)) continue;
      columns.push_back({.heading = "", .left = true, .ink = "36", .width = bar_width, .gap_before = 1});
    }
    TextTable table(out_ << '\n', std::move(columns), style_.colour);
    for (std::size_t row = 0; row < strips[0].cells.size(); ++row) {
      for (const Strip& key : keys) table << key.cells[row];
      for (const Strip& strip : strips) {
        table << strip.cells[row];
        if (has_bars(strip)) table.bar(strip.bars[row], bar_width);
      }
    }
    table.finish();
  }

  void write_rows() {
    write_heading(title_of(sweep_, nullptr));
    std::vector<std::size_t> variants(sweep_.size());
    std::iota(variants.begin(), variants.end(), 0);
    std::vector<Strip> keys;
    keys.reserve(sweep_.variables.size());
    for (std::size_t i = 0; i < sweep_.variables.size(); ++i) keys.push_back(strip_of(i, variants));

    std::array<double, 2> highest{};  // Of plain numbers, and of shares.
    for (const Sweep::Series& series : sweep_.series) {
      highest[series.is_share ? 1 : 0] = std::max(highest[series.is_share ? 1 : 0], bounds_of(series).second);
    }
    std::vector<Strip> strips;
    for (const Sweep::Series& series : sweep_.series) {
      Strip& strip = strips.emplace_back(strip_of(series, variants));
      const double longest = highest[series.is_share ? 1 : 0];
      if (keys.empty() || longest <= 0 || bounds_of(series).first < 0) continue;
      for (const auto& point : series.points) strip.bars.push_back(point ? point->value / longest : 0);
    }
    write_tables(keys, strips);
  }

  void write_grid(const Sweep::Series& series) {
    constexpr std::array<std::string_view, 5> shades{"  ", " ░", " ▒", " ▓", " █"};
    write_heading(title_of(sweep_, &series));
    const auto [low, high] = bounds_of(series);
    const bool is_shaded = !out_.is_markdown && high - low > 1e-12 * std::abs(high);
    const Setting& across = sweep_.variables[1];
    std::vector<std::size_t> variants(sweep_.variables[0].values.size());
    std::vector<Strip> strips;
    for (std::size_t column = 0; column < across.values.size(); ++column) {
      for (std::size_t row = 0; row < variants.size(); ++row) variants[row] = row * across.values.size() + column;
      Strip& strip = strips.emplace_back(strip_of(series, variants));
      strip.heading = across.values[column].decimal();
      for (std::size_t row = 0; is_shaded && row < variants.size(); ++row) {
        const auto& point = series.points[variants[row]];
        strip.cells[row] += shades.at(point ? std::lround((point->value - low) / (high - low) * 4) : 0);
      }
    }
    Strip key = strip_of(0, variants);
    key.heading += " \\ " + across.name;
    write_tables({key}, strips);
  }

  void write_solution(const Sweep::Solution& solution) {
    write_heading(solution.condition);
    write_wrapped(out_, answer_text(sweep_, solution), style_.width, {}, false);
    std::vector<std::size_t> variants(sweep_.size());
    std::iota(variants.begin(), variants.end(), 0);
    if (!style_.all_rows) variants = solution.neighbours;
    std::vector<Strip> strips;
    strips.reserve(solution.series.size() + 1);
    for (const std::size_t series : solution.series) strips.push_back(strip_of(sweep_.series[series], variants));
    Strip& holds = strips.emplace_back(Strip{"holds"});
    for (const std::size_t variant : variants) holds.cells.emplace_back(solution.holds[variant] ? "yes" : "no");
    write_tables({strip_of(0, variants)}, strips);
  }

  const Sweep& sweep_;
  const Style& style_;
  Writer& out_;
  bool started_ = false;
};

}  // namespace

std::string title_of(const Sweep& sweep, const Sweep::Series* series) {
  std::string title = sweep.game.empty() ? "" : sweep.game + ": ";
  title += (series != nullptr ? series->name + ": " : "") + sweep.figure;
  for (std::size_t i = 0; i < sweep.variables.size(); ++i) {
    title += (i == 0 ? " by " : i + 1 == sweep.variables.size() ? " and " : ", ") + sweep.variables[i].name;
  }
  return title;
}

std::string answer_text(const Sweep& sweep, const Sweep::Solution& solution) {
  const std::string& name = sweep.variables[0].name;
  const auto at = [&](std::size_t variant) { return sweep.value(variant, 0).decimal(); };
  std::string holds;
  for (const auto& [first, last] : solution.ranges) {
    holds += holds.empty() ? "holds for " + name + ' ' : ", and ";
    holds += first == last ? "= " + at(first) : fmt::format("from {} to {}", at(first), at(last));
  }
  std::string passed;
  for (const std::size_t before : solution.crossings) {
    passed += passed.empty() ? "is passed between " + name + " = " : ", and between ";
    passed += fmt::format("{} and {}", at(before), at(before + 1));
  }
  if (!holds.empty() || !passed.empty()) return holds + (holds.empty() || passed.empty() ? "" : "; ") + passed;
  return fmt::format("holds for no {} tried, from {} to {}", name, at(0), at(sweep.size() - 1));
}

std::string point_text(const Sweep& sweep, const Sweep::Series& series, std::size_t variant) {
  const auto& point = series.points[variant];
  if (!point) return "·";
  if (sweep.exact && point->exact) return point->exact->to_string();
  if (!series.is_share) return format_figure(point->value);
  if (!sweep.game.empty()) return format_percent(point->value);
  return format_chance(Probability(point->value), point->exact == Fraction{"1", "1"});
}

void write_text(const Sweep& sweep, const Style& style, Writer& out) { SweepPage(sweep, style, out).write(); }

}  // namespace oddsmith::report
