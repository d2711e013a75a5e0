#include "report/formats.hpp"

#include "exact/tails.hpp"

namespace oddsmith {

report::Chances::Chances(const Distribution& distribution, View view) : plain_(distribution.probabilities()) {
  if (view == View::at_least) tails_ = distribution.at_least();
  if (view == View::at_most) tails_ = distribution.at_most();
}

report::Fractions report::fractions_of(const Distribution& distribution, View view) {
  if (view == View::at_least || view == View::at_most) return exact::tails_of(distribution, view == View::at_least);
  return [distribution](std::size_t index) { return distribution.exact_probability(index); };
}

void write(const Report& report, const Style& style, const Sink& sink) {
  report::Writer out(sink);
  switch (style.format) {
    case Format::text: (report.trials ? report::write_simulation_text : report::write_text)(report, style, out); break;
    case Format::json: report::write_json(report, out); break;
    case Format::csv:
      (report.trials ? report::write_simulation_csv : report::write_csv)(report, style.view, out);
      break;
  }
  out.flush();
}

std::string to_string(const Report& report, const Style& style) {
  std::string text;
  write(report, style, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace oddsmith
