// A simulation as JSON and as CSV.

#include "report/shares.hpp"

namespace oddsmith::report {
namespace {

std::int64_t as_number(std::uint64_t count) { return static_cast<std::int64_t>(count); }

void write_json_interval(Writer& out, const std::optional<Interval>& interval) {
  if (interval) {
    out << '[' << interval->low << ", " << interval->high << ']';
  } else {
    out << "null";
  }
}

void write_or(Writer& out, const std::optional<double>& figure, const char* none) {
  figure ? out << *figure : out << none;
}

/// The columns of an output's row in the summary, before those of the trials.
void write_summary(Writer& out, const Output& output) {
  const auto& [counts, reach, interval, comparison] = *output.sample;
  const auto bound = [&](double Interval::* end) {
    return output.sample->mean_interval ? std::optional((*output.sample->mean_interval).*end) : std::nullopt;
  };
  for (const auto& figure : {output.mean(), bound(&Interval::low), bound(&Interval::high), output.sd()})
    write_or(out << ',', figure, "");
  if (!comparison) return;
  write_or(out << ',', comparison->exact.mean(), "");
  out << ',' << comparison->fit.p_value;
}

/// `ending` finishes each row.
void write_rows(Writer& out, const Output& output, const std::string& name, View view, const std::string& ending) {
  if (view == View::summary) {
    write_summary(out << csv_text(name), output);
    out << ending;
  } else {
    std::vector<const Output*> outputs{&output};
    std::optional<ExactChances> exact;
    if (const auto& comparison = output.sample->comparison) {
      outputs.push_back(&comparison->exact);
      exact.emplace(comparison->exact.distribution, view);
    }
    Shares shares(output, view);
    const std::string start = csv_text(name) + ',';
    Rows(outputs, false).for_each([&](const Rows::Row& row) {
      output.is_numeric() ? out << start << row.first : out << start << csv_text(output.text(row.first.numerator));
      const std::uint64_t count = shares.count(row.slices[0]);
      const auto [low, high] = shares.interval(count);
      out << ',' << shares.share(count) << ',' << as_number(count) << ',' << low << ',' << high;
      if (exact) out << ',' << exact->of(row.slices[1]);
      out << ending;
    });
  }
  for (const Output& field : output.marginals) write_rows(out, field, name + ": " + field.name, view, ending);
}

}  // namespace

void write_json_trials(Writer& out, const Trials& trials) {
  out << ",\n \"seed\": \"" << trials.seed.to_string() << "\", \"trials\": " << as_number(trials.count())
      << ", \"trial_ranges\": ";
  write_json_array(out, trials.ranges.size(), [&](std::size_t i) {
    out << '[' << as_number(trials.ranges[i].first) << ", " << as_number(trials.ranges[i].end() - 1) << ']';
  });
  if (trials.ending == Trials::Ending::cancelled) out << R"(, "stopped": "interrupted")";
  if (trials.ending == Trials::Ending::timed_out) out << R"(, "stopped": "time limit")";
}

void write_json_sample(Writer& out, const Output& output) {
  const Sample& sample = *output.sample;
  const std::size_t size = sample.counts.size();
  Shares shares(output, View::exactly);
  out << ",\n  \"counts\": ";
  write_json_array(out, size, [&](std::size_t i) { out << as_number(sample.counts[i]); });
  out << ",\n  \"intervals\": ";
  write_json_array(out, size, [&](std::size_t i) { write_json_interval(out, shares.interval(sample.counts[i])); });
  write_json_interval(out << ",\n  \"mean_interval\": ", sample.mean_interval);
  if (!sample.comparison) return;
  const Fit& fit = sample.comparison->fit;
  write_or(out << ",\n  \"comparison\": {\"mean\": ", sample.comparison->exact.mean(), "null");
  out << ", \"chi_square\": " << fit.chi_square << ", \"degrees_of_freedom\": " << fit.degrees
      << ", \"p_value\": " << fit.p_value << ", \"probabilities\": ";
  write_json_array(out, size, [&](std::size_t i) { out << sample.comparison->chances[i]; });
  out << '}';
}

void write_simulation_csv(const Report& report, View view, Writer& out) {
  const bool compared = !report.outputs.empty() && report.outputs[0].sample->comparison;
  if (view == View::summary) {
    out << "output,mean,mean_low,mean_high,sd" << (compared ? ",exact_mean,p_value" : "");
  } else {
    out << "output,outcome,"
        << (view == View::exactly    ? "probability"
            : view == View::at_least ? "at_least"
                                     : "at_most")
        << ",count,low,high" << (compared ? ",exact" : "");
  }
  out << ",trials,seed\n";
  const std::string ending =
      ',' + std::to_string(report.trials->count()) + ',' + report.trials->seed.to_string() + '\n';
  for (const Output& output : report.outputs) write_rows(out, output, output.name, view, ending);
}

}  // namespace oddsmith::report
