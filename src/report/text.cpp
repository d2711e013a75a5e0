// The layout of a text report: headings, figures, and which outputs share a chart.

#include <algorithm>
#include <array>
#include <utility>

#include "base/format.hpp"
#include "lang/shape.hpp"
#include "report/chart.hpp"
#include "report/figures.hpp"
#include "report/formats.hpp"
#include "report/rows.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

// Cyan, yellow, magenta, green, blue and red: neighbours differ in lightness as well as in hue.
constexpr std::array<std::string_view, 6> palette{"36", "33", "35", "32", "34", "31"};
constexpr std::size_t longest_heading = 16;
constexpr std::size_t longest_reading = 1000;

std::string end_text(const std::optional<Ratio>& end, const char* endless) {
  return end ? format_value(*end) : endless;
}

std::array<std::string, 3> quartiles_of(const Output& output) {
  return {format_value(*output.quantile(0.25)), format_value(*output.quantile(0.5)),
          format_value(*output.quantile(0.75))};
}

bool is_constant(const Output& output) { return output.is_numeric() && output.distribution.size() == 1; }

class Page {
 public:
  Page(const Report& report, const Style& style, Writer& out) : report_(report), style_(style), out_(out) {}

  void write() {
    const std::span<const Output> outputs = report_.outputs;
    if (outputs.size() == 1 && style_.view != View::summary && !is_answer(outputs[0])) {
      return write_alone(outputs[0], outputs[0].name, 0);
    }
    write_readings();
    write_answers();
    write_summary();
    if (style_.view == View::summary) return;

    std::vector<Series> waiting;
    for (std::size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].distribution.empty() || is_constant(outputs[i]) || is_answer(outputs[i]))
        continue;  // The summary says it all.
      Series series{&outputs[i], heading_of(i), palette[i % palette.size()]};
      if (!waiting.empty() && !fits_beside(waiting, series)) write_together(std::exchange(waiting, {}));
      waiting.push_back(std::move(series));
    }
    if (!waiting.empty()) write_together(waiting);
  }

 private:
  void start_section() {
    if (std::exchange(started_, true)) out_ << '\n';
  }

  void write_line(std::string_view text, std::string_view ink = {}) {
    write_wrapped(out_, text, style_.width, ink, style_.colour);
  }

  [[nodiscard]] bool is_answer(const Output& output) const { return has_answers_ && output.is_yes_or_no(); }

  /// Long names do not fit over a column, so the outputs are then numbered.
  [[nodiscard]] bool numbered() const {
    return report_.outputs.size() > 1 && style_.view != View::summary &&
           longest_name_ > (out_.is_markdown ? 4 : 1) * longest_heading;
  }

  [[nodiscard]] std::string heading_of(std::size_t index) const {
    const std::string name = printable(report_.outputs[index].name);
    return numbered() || name.empty() ? fmt::format("#{}", index + 1) : name;
  }

  [[nodiscard]] bool fits_beside(std::span<const Series> others, const Series& series) const {
    std::size_t width = 12 + least_width(series, report_.exact);
    for (const Series& other : others) {
      if (!can_share_rows(*other.output, *series.output)) return false;
      width += least_width(other, report_.exact);
    }
    return width <= style_.width;
  }

  void write_together(std::span<const Series> series) {
    const Output& first = *series[0].output;
    if (series.size() == 1) return write_alone(first, first.name, &first - report_.outputs.data());
    start_section();
    for (const Series& each : numbered() ? series : series.first(0)) {
      write_line(each.heading + "  " + printable(each.output->name), each.ink);
    }
    write_chart(out_, series, style_, report_.exact);
  }

  void write_alone(const Output& output, const std::string& name, std::size_t index) {
    start_section();
    write_line(printable(name), ink::bold);
    if (report_.outputs.size() == 1) write_line(shortened(output.reading, longest_reading), ink::faint);
    if (output.distribution.empty()) return write_line("no outcomes: this is the empty die");
    if (output.is_tuple()) {
      out_ << '\n';
      write_joint(out_, output, style_, report_.exact);
      for (const Output& field : output.marginals) write_alone(field, name + ": " + field.name, index);
      return;
    }
    if (output.is_numeric()) write_figures(output);
    out_ << '\n';
    const Series alone{&output, "", palette[index % palette.size()]};
    write_chart(out_, {&alone, 1}, style_, report_.exact);
  }

  /// Markdown would close up spaces.
  [[nodiscard]] std::string_view gap() const { return out_.is_markdown ? " · " : "   "; }

  void write_figures(const Output& output) {
    const auto [lower, median, upper] = quartiles_of(output);
    std::vector<std::pair<std::string, std::string>> figures{
        {"mean", figure_text(output.mean(), output.sd())},
        {"sd", figure_text(output.sd(), {})},
        {"range", end_text(output.min(), "-∞") + " to " + end_text(output.max(), "∞")},
        {"quartiles", fmt::format("{}, {}, {}", lower, median, upper)}};
    for (const double percent : style_.percentiles)
      figures.emplace_back(fmt::format("{}% within", percent), format_value(*output.quantile(percent / 100)));
    std::size_t used = 0;
    for (const auto& [name, value] : figures) {
      const std::size_t width = name.size() + 1 + columns_of(value);
      if (used > 0 && used + 3 + width > style_.width) out_ << '\n', used = 0;
      out_ << (used > 0 ? gap() : "") << painted(name, ink::faint, style_.colour) << ' ' << value;
      used += (used > 0 ? 3 : 0) + width;
    }
    out_ << '\n';
    if (!report_.exact) return;
    if (out_.is_markdown) out_ << '\n';
    const auto text = [](const std::optional<Fraction>& figure) { return figure ? figure->to_string() : "unknown"; };
    out_ << painted("exact mean ", ink::faint, style_.colour) << text(output.exact_mean())
         << painted(std::string(gap()) + "exact variance ", ink::faint, style_.colour) << text(output.exact_variance())
         << '\n';
  }

  /// A row for each label, with its chance where a mean would be.
  void add_label_rows(TextTable& table, const Output& output, const std::string& name) const {
    const Distribution& labels = output.distribution;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      table << shortened(name, 30) + " = " + shortened(printable(output.text(labels.outcomes()[i])), 24)
            << format_chance(labels.probabilities()[i], labels.size() == 1);
      for (std::size_t blank = 0; blank < 6 + style_.percentiles.size(); ++blank) table << "";
      if (report_.exact) table << labels.exact_probability(i).to_string();
    }
  }

  void add_summary_row(TextTable& table, const Output& output, const std::string& name) const {
    for (const Output& field : output.marginals) add_summary_row(table, field, name + ": " + printable(field.name));
    if (style_.view == View::summary && output.has_labels()) add_label_rows(table, output, name);
    if (!has_figures(output) && !output.distribution.empty()) return;
    table << shortened(name, std::max<std::size_t>(style_.width, 80) - 44);
    if (output.distribution.empty()) {
      table << "empty";
      for (std::size_t i = (report_.exact ? 7 : 6) + style_.percentiles.size(); i > 0; --i) table << "";
      return;
    }
    table << figure_text(output.mean(), output.sd()) << figure_text(output.sd(), {}) << end_text(output.min(), "-∞");
    for (const std::string& quartile : quartiles_of(output)) table << quartile;
    table << end_text(output.max(), "∞");
    for (const double percent : style_.percentiles) table << format_value(*output.quantile(percent / 100));
    if (!report_.exact) return;
    const auto mean = output.exact_mean();
    table << (mean ? mean->to_string() : "unknown");
  }

  void write_readings() {
    for (const Output& output : report_.outputs) {
      if (output.reading.empty()) continue;
      write_line(printable(output.name) + ": " + shortened(output.reading, longest_reading), ink::faint);
      started_ = true;
    }
  }

  /// One line for each yes-or-no output, with no heading but in Markdown, which needs one.
  void write_answers() {
    if (!has_answers_) return;
    start_section();
    std::vector<TextTable::Column> columns{
        {.heading = "", .left = true, .ink = ink::bold}, {"chance"}, {.heading = "", .left = true}};
    if (report_.exact) columns.push_back({.heading = "exactly", .left = true});
    TextTable table(out_, std::move(columns), style_.colour);
    table.leave_out_headings();
    for (const Output& output : report_.outputs) {
      if (!is_answer(output)) continue;
      const Distribution& answers = output.distribution;
      const bool can_be = output.max() == Ratio(1);
      const Probability chance = can_be ? answers.probabilities().back() : Probability();
      table << shortened(printable(output.name), std::max<std::size_t>(style_.width, 80) - 28)
            << format_chance(chance, can_be && answers.size() == 1)
            << (answers.size() == 2 ? one_in(chance)
                : can_be            ? "always"
                                    : "never");
      if (report_.exact) table << (can_be ? answers.exact_probability(answers.size() - 1).to_string() : "0");
    }
    table.finish();
  }

  void write_summary() {
    bool any_row = false;
    for (const Output& output : report_.outputs) {
      if (is_answer(output)) continue;
      const std::string name = printable(output.name);
      longest_name_ = std::max(longest_name_, columns_of(name));
      any_row |= output.is_numeric() || std::ranges::any_of(output.marginals, has_figures);
    }
    if (!any_row && style_.view != View::summary) return;

    start_section();
    std::vector<TextTable::Column> columns{{.heading = "", .left = true, .ink = ink::bold}};
    for (const char* heading : {"mean", "sd", "min", "25%", "50%", "75%", "max"}) columns.push_back({heading});
    for (const double percent : style_.percentiles) columns.push_back({fmt::format("{}%", percent)});
    if (report_.exact) columns.push_back({.heading = "exact mean", .left = true});
    TextTable table(out_, std::move(columns), style_.colour);
    for (std::size_t i = 0; i < report_.outputs.size(); ++i) {
      const Output& output = report_.outputs[i];
      if (is_answer(output)) continue;
      add_summary_row(table, output, (numbered() ? heading_of(i) + "  " : "") + printable(output.name));
    }
    table.finish();
  }

  const Report& report_;
  const Style& style_;
  Writer& out_;
  bool has_answers_ = answers_in_one_line(report_, style_);
  std::size_t longest_name_ = 0;
  bool started_ = false;
};

}  // namespace

void write_tables_text(const Report& report, const Style& style, Writer& out) { Page(report, style, out).write(); }

}  // namespace oddsmith::report
