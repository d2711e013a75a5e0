// A simulation as text: each figure with its interval, and beside it any exact answer.

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "report/chart.hpp"
#include "report/shares.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

constexpr std::size_t longest_list = 60;
constexpr std::size_t widest_bar = 60;
constexpr double suspect_p_value = 0.001;

/// Enough decimals to show the width of an interval to about two digits.
int decimals_for(double width) {
  return width > 0 ? std::clamp(1 - static_cast<int>(std::floor(std::log10(width))), 0, 15) : 0;
}

/// Writes chances to the digits that this many trials can tell apart.
class Percent {
 public:
  explicit Percent(std::uint64_t trials) : decimals_(std::max(1, decimals_for(200 / std::sqrt(trials)))) {}

  [[nodiscard]] std::string operator()(const Probability& chance) const {
    const double percent = 100 * chance.value();
    if (chance.is_zero()) return "0";
    if (percent < 0.01) return format_chance(chance, false);
    // Only certainty may read as 100%.
    return fmt::format("{:.{}f}%", percent, std::max(decimals_, decimals_for(std::min(percent, 100 - percent))));
  }
  [[nodiscard]] std::string operator()(double chance) const { return (*this)(Probability(chance)); }

 private:
  int decimals_;
};

struct MeanText {
  explicit MeanText(const Output& output) {
    const auto& interval = output.sample->mean_interval;
    if (!output.mean()) return;
    const auto text = [decimals = interval ? decimals_for(interval->high - interval->low) : 0](double figure) {
      return decimals == 0 ? format_figure(figure) : fmt::format("{:.{}f}", figure, decimals);
    };
    mean = text(*output.mean());
    range = interval ? text(interval->low) + " to " + text(interval->high) : "unknown";
    sd = format_figure(*output.sd());
    if (const auto& comparison = output.sample->comparison) {
      exact = comparison->exact.mean() ? text(*comparison->exact.mean()) : "unknown";
    }
  }

  std::string mean;
  std::string range;
  std::string sd;
  std::string exact;
};

std::string verdict_of(const Fit& fit) {
  if (fit.degrees == 0)
    return fit.p_value == 0 ? "fit: an impossible outcome came up" : "fit: too few outcomes or trials to test";
  return fmt::format("fit: chi-square {:.1f} on {} degree{} of freedom, p = {:.2g}; {}", fit.chi_square, fit.degrees,
                     fit.degrees == 1 ? "" : "s", fit.p_value,
                     fit.p_value >= suspect_p_value ? "they agree" : "chance alone would seldom give this");
}

class SimulationPage {
 public:
  SimulationPage(const Report& report, const Style& style, Writer& out) : report_(report), style_(style), out_(out) {}

  void write() {
    write_trials();
    if (report_.outputs.size() > 1 || style_.view == View::summary || !style_.percentiles.empty()) write_summary();
    if (style_.view == View::summary) return;
    for (const Output& output : report_.outputs) write_output(output, printable(output.name));
  }

 private:
  void write_line(std::string_view text, std::string_view ink = {}) {
    write_wrapped(out_, text, style_.width, ink, style_.colour);
  }

  void write_trials() {
    const Trials& trials = *report_.trials;
    std::string text = grouped(trials.count()) + (trials.count() == 1 ? " trial" : " trials");
    if (const TrialRange range = trials.ranges.front(); range.first != 0 && trials.ranges.size() == 1) {
      text += fmt::format(", numbers {} to {}", grouped(range.first), grouped(range.end() - 1));
    }
    if (trials.ending == Trials::Ending::cancelled) text += ", then interrupted";
    if (trials.ending == Trials::Ending::timed_out) text += ", then out of time";
    write_line(text);
    write_seed(out_, trials, style_.colour);
  }

  void add_percentiles(TextTable& table, const Output& output) const {
    for (const double percent : style_.percentiles) {
      const auto value = output.quantile(percent / 100);
      table << (value ? format_value(*value) : "");
    }
  }

  void add_summary_row(TextTable& table, const Output& output, const std::string& name) const {
    const MeanText text(output);
    table << shortened(name, 30) << (output.distribution.empty() ? "empty" : text.mean) << text.range << text.sd;
    if (const auto& comparison = output.sample->comparison)
      table << text.exact << fmt::format("{:.2g}", comparison->fit.p_value);
    add_percentiles(table, output);
    if (style_.view == View::summary && output.has_labels()) add_label_rows(table, output, shortened(name, 30));
    for (const Output& field : output.marginals) add_summary_row(table, field, name + ": " + printable(field.name));
  }

  void add_label_rows(TextTable& table, const Output& output, const std::string& name) const {
    const auto& comparison = output.sample->comparison;
    Shares shares(output, View::exactly);
    const Percent percent(shares.trials());
    for (std::size_t i = 0; i < output.distribution.size(); ++i) {
      const std::uint64_t count = output.sample->counts[i];
      const auto [low, high] = shares.interval(count);
      table << name + " = " + shortened(printable(output.text(output.distribution.outcomes()[i])), 24)
            << percent(shares.share(count)) << percent(low) + " to " + percent(high) << "";
      if (comparison) table << percent(comparison->chances[i]) << "";
      add_percentiles(table, output);
    }
  }

  void write_summary() {
    std::vector<TextTable::Column> columns{
        {.heading = "", .left = true, .ink = ink::bold}, {"mean"}, {"95% interval"}, {"sd"}};
    if (!report_.outputs.empty() && report_.outputs[0].sample->comparison)
      columns.insert(columns.end(), {{"exact mean"}, {"fit p"}});
    for (const double percent : style_.percentiles) columns.push_back({fmt::format("{}%", percent)});
    TextTable table(out_ << '\n', std::move(columns), style_.colour);
    for (const Output& output : report_.outputs) add_summary_row(table, output, printable(output.name));
    table.finish();
  }

  void write_output(const Output& output, const std::string& name) {
    out_ << '\n';
    write_line(name, ink::bold);
    write_line(shortened(output.reading, 1000), ink::faint);
    if (output.distribution.empty()) return write_line("no outcomes: this is the empty die");
    const auto& comparison = output.sample->comparison;
    if (output.is_numeric()) {
      const MeanText text(output);
      write_line(fmt::format("mean {} (95% interval {}){}   sd {}", text.mean, text.range,
                             comparison ? "   exact mean " + text.exact : "", text.sd));
    }
    if (comparison) write_line(verdict_of(comparison->fit));
    out_ << '\n';
    write_counts(output);
    for (const Output& field : output.marginals) write_output(field, name + ": " + printable(field.name));
  }

  [[nodiscard]] static std::string label(const Output& output, const Rows::Row& row, View view) {
    if (!output.is_numeric()) return shortened(printable(output.text(row.first.numerator)), 40);
    if (view != View::exactly || row.first == row.last)
      return format_value(view == View::at_most ? row.last : row.first);
    return format_value(row.first) + " to " + format_value(row.last);
  }

  void write_counts(const Output& output) {
    const View view = output.is_tuple() ? View::exactly : style_.view;
    std::vector<const Output*> outputs{&output};
    std::optional<ExactChances> exact;
    std::vector<TextTable::Column> columns{{.heading = view == View::at_least  ? "at least"
                                                       : view == View::at_most ? "at most"
                                                                               : "outcome",
                                            .left = !output.is_numeric()},
                                           {"count"},
                                           {"share"},
                                           {"95% interval"}};
    if (const auto& comparison = output.sample->comparison; comparison && !comparison->exact.distribution.empty()) {
      outputs.push_back(&comparison->exact);
      exact.emplace(comparison->exact.distribution, view);
      columns.push_back({"exact"});
    }
    const Rows rows(outputs, !style_.all_rows);
    Shares shares(output, view);
    const Percent percent(shares.trials());

    std::uint64_t tallest = 0;
    std::size_t label_width = 8;
    rows.for_each([&](const Rows::Row& row) {
      tallest = std::max(tallest, shares.count(row.slices[0]));
      label_width = std::max(label_width, columns_of(label(output, row, view)));
    });
    const std::size_t chance_width = std::max<std::size_t>(percent(0.5).size(), 8);
    const std::size_t used =
        label_width + std::max<std::size_t>(grouped(tallest).size(), 5) + (exact ? 4 : 3) * (chance_width + 2) + 5;
    const std::size_t bar_width =
        out_.is_markdown ? 0 : std::min(widest_bar, style_.width - std::min(used, style_.width));
    if (bar_width >= 3) columns.push_back({.heading = "", .left = true, .ink = "36", .gap_before = 1});

    // Tuples cannot be folded into ranges, so a long list of them keeps only the likeliest.
    std::uint64_t least_shown = 0;
    if (output.is_tuple() && !style_.all_rows &&
        std::max(outputs[0]->distribution.size(), outputs.back()->distribution.size()) > longest_list) {
      std::vector<std::uint64_t> counts = output.sample->counts;
      std::ranges::sort(counts, std::greater());
      least_shown = counts.size() > longest_list ? counts[longest_list] + 1 : 1;
    }

    TextTable table(out_, std::move(columns), style_.colour);
    rows.for_each([&](const Rows::Row& row) {
      const std::uint64_t count = shares.count(row.slices[0]);
      if (count < least_shown) return;
      const auto [low, high] = shares.interval(count);
      table << label(output, row, view) << grouped(count) << percent(shares.share(count))
            << percent(low) + " to " + percent(high);
      if (exact) table << percent(exact->of(row.slices[1]));
      if (bar_width >= 3) table.bar(static_cast<double>(count) / static_cast<double>(tallest), bar_width);
    });
    table.finish();
    const std::string unfold = fmt::format("; {} lists each.", style_.all_rows_name);
    if (rows.folded()) write_line("Some rows stand for several outcomes" + unfold, ink::faint);
    if (least_shown > 0) write_line("Only the likeliest outcomes are shown" + unfold, ink::faint);
  }

  const Report& report_;
  const Style& style_;
  Writer& out_;
};

}  // namespace

void write_simulation_text(const Report& report, const Style& style, Writer& out) {
  SimulationPage(report, style, out).write();
}

}  // namespace oddsmith::report
