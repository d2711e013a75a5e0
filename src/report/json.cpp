#include "report/formats.hpp"

namespace oddsmith::report {
namespace {

template <class Number>
void write_figure(Writer& out, std::string_view key, const std::optional<Number>& figure) {
  out << ", \"" << key << "\": ";
  if (!figure) {
    out << "null";
  } else if constexpr (std::is_same_v<Number, Fraction>) {
    out << '"' << figure->to_string() << '"';
  } else {
    out << *figure;
  }
}

void write_outcome(Writer& out, const Output& output, std::int64_t outcome) {
  if (output.is_numeric()) {
    out << output.value(outcome);
  } else if (output.is_tuple()) {
    write_json_array(out, output.marginals.size(),
                     [&](std::size_t i) { write_outcome(out, output.marginals[i], output.field(outcome, i)); });
  } else {
    write_json_string(out, output.text(outcome));
  }
}

void write_exact(Writer& out, const Output& output) {
  const Distribution& table = output.distribution;
  out << ",\n  \"exact\": {\"counts\": ";
  write_json_array(out, table.size(), [&](std::size_t i) { out << '"' << table.count(i) << '"'; });
  out << ", \"total\": \"" << table.total() << '"';
  write_figure(out, "mean", output.exact_mean());
  write_figure(out, "variance", output.exact_variance());
  if (output.is_fractional()) {
    out << ", \"outcomes\": ";
    write_json_array(out, table.size(), [&](std::size_t i) { out << '"' << output.text(table.outcomes()[i]) << '"'; });
  }
  out << '}';
}

void write_output(Writer& out, const Output& output, const Report& report) {
  const auto outcomes = output.distribution.outcomes();
  const auto probabilities = output.distribution.probabilities();
  out << "\n {\"name\": ";
  write_json_string(out, output.name);
  if (!output.reading.empty()) write_json_string(out << ", \"reading\": ", output.reading);
  write_figure(out, "mean", output.mean());
  write_figure(out, "sd", output.sd());
  write_figure(out, "min", output.min());
  write_figure(out, "max", output.max());
  out << ",\n  \"outcomes\": ";
  write_json_array(out, outcomes.size(), [&](std::size_t i) { write_outcome(out, output, outcomes[i]); });
  out << ",\n  \"probabilities\": ";
  write_json_array(out, outcomes.size(), [&](std::size_t i) { out << probabilities[i]; });
  if (const Probability rest = output.distribution.unlisted(); !rest.is_zero()) out << ",\n  \"unlisted\": " << rest;
  if (report.exact) write_exact(out, output);
  if (output.sample) write_json_sample(out, output);
  if (output.is_tuple()) {
    out << ",\n  \"marginals\": ";
    write_json_array(out, output.marginals.size(),
                     [&](std::size_t i) { write_output(out, output.marginals[i], report); });
  }
  out << '}';
}

void write_note(Writer& out, const Note& note) {
  write_json_string(out << "{\"text\": ", note.text);
  if (note.location) {
    out << ", \"line\": " << static_cast<std::int64_t>(note.location->line)
        << ", \"column\": " << static_cast<std::int64_t>(note.location->column);
  }
  out << '}';
}

}  // namespace

void write_json(const Report& report, Writer& out) {
  out << "{\"outputs\": ";
  write_json_array(out, report.outputs.size(), [&](std::size_t i) { write_output(out, report.outputs[i], report); });
  if (report.trials) write_json_trials(out, *report.trials);
  if (!report.notes.empty()) {
    out << ",\n \"notes\": ";
    write_json_array(out, report.notes.size(), [&](std::size_t i) { write_note(out, report.notes[i]); });
  }
  out << "}\n";
}

}  // namespace oddsmith::report
