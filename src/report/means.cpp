// The mean view, as text and as CSV.

#include "base/format.hpp"
#include "oddsmith/simulation.hpp"
#include "report/figures.hpp"
#include "report/formats.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report {
namespace {

/// Calls `numbers(part, name)` for an output of numbers or each such field of a tuple, and `label(part, index, name)`
/// for each label, whose chance stands in for a mean.
void for_each_mean(const Output& output, const std::string& name, const auto& numbers, const auto& label) {
  for (const Output& field : output.marginals) for_each_mean(field, name + ": " + field.name, numbers, label);
  if (output.is_numeric()) numbers(output, name);
  for (std::size_t i = 0; output.has_labels() && i < output.distribution.size(); ++i) {
    label(output, i, name + " = " + output.text(output.distribution.outcomes()[i]));
  }
}

/// A mean is all that the reader gets, so it has more digits than one beside a table.
std::string long_mean(const Output& output) {
  const std::optional<double> mean = output.mean();
  if (!mean) return output.means || !output.distribution.empty() ? "unknown" : "empty";
  if (output.sample || std::abs(*mean) < 1e-11 * output.sd().value_or(0)) return figure_text(mean, output.sd());
  return fmt::format("{:.{}g}", *mean, std::abs(*mean) < 1e9 ? 9 : 16);
}

std::string mean_range(const Output& output) {
  if (!output.sample || !output.sample->mean_interval) return "";
  return format_figure(output.sample->mean_interval->low) + " to " + format_figure(output.sample->mean_interval->high);
}

}  // namespace

void write_means_text(const Report& report, const Style& style, Writer& out) {
  std::vector<TextTable::Column> columns{{.heading = "", .left = true, .ink = ink::bold}, {"mean"}, {"sd"}};
  if (report.exact) columns.push_back({.heading = "exact mean", .left = true});
  if (report.trials) columns.push_back({.heading = "95% interval of the mean", .left = true});
  TextTable table(out, std::move(columns), style.colour);
  const auto start_row = [&](const std::string& name) -> TextTable& {
    return table << shortened(printable(name), std::max<std::size_t>(style.width, 80) - 28);
  };
  const auto numbers = [&](const Output& part, const std::string& name) {
    start_row(name) << long_mean(part) << (part.sd() ? format_figure(*part.sd()) : "");
    if (report.exact) table << (part.exact_mean() ? part.exact_mean()->to_string() : "unknown");
    if (report.trials) table << mean_range(part);
  };
  const auto label = [&](const Output& part, std::size_t index, const std::string& name) {
    const Distribution& labels = part.distribution;
    start_row(name) << format_chance(labels.probabilities()[index], labels.size() == 1) << "";
    if (report.exact) table << labels.exact_probability(index).to_string();
    if (report.trials) table << "";
  };
  for (const Output& output : report.outputs) for_each_mean(output, output.name, numbers, label);
  table.finish();
  if (report.trials) write_seed(out << '\n', *report.trials, style.colour);
}

void write_means_csv(const Report& report, const Style& style, Writer& out) {
  const LastColumns last(report, style);
  out << "output,mean,sd" << (report.exact ? ",numerator,denominator" : "") << last.headings();
  for (const Output& output : report.outputs) {
    const auto end_row = [&](const std::optional<Fraction>& exact) {
      if (report.exact) out << (exact ? ',' + exact->numerator + ',' + exact->denominator : ",,");
      out << last.cells(output, output);
    };
    const auto numbers = [&](const Output& part, const std::string& name) {
      out << csv_text(name);
      for (const std::optional<double>& figure : {part.mean(), part.sd()}) figure ? out << ',' << *figure : out << ',';
      end_row(report.exact ? part.exact_mean() : std::nullopt);
    };
    const auto label = [&](const Output& part, std::size_t index, const std::string& name) {
      out << csv_text(name) << ',' << part.distribution.probabilities()[index] << ',';
      end_row(report.exact ? std::optional(part.distribution.exact_probability(index)) : std::nullopt);
    };
    for_each_mean(output, output.name, numbers, label);
  }
}

}  // namespace oddsmith::report
