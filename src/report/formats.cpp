#include "report/formats.hpp"

#include "exact/tables/tails.hpp"
#include "report/markdown.hpp"
#include "report/strategy.hpp"
#include "report/svg/picture.hpp"

namespace oddsmith {

report::Chances::Chances(const Distribution& distribution, View view) : plain_(distribution.probabilities()) {
  if (view == View::at_least) tails_ = distribution.at_least();
  if (view == View::at_most) tails_ = distribution.at_most();
}

report::Fractions report::fractions_of(const Distribution& distribution, View view) {
  if (view == View::at_least || view == View::at_most) return exact::tails_of(distribution, view == View::at_least);
  return [distribution](std::size_t index) { return distribution.exact_probability(index); };
}

void report::Formats::write(const Style& style, const Sink& sink) const {
  Writer out(sink);
  switch (style.format) {
    case Format::text: text(style, out); break;
    case Format::markdown: write_as_markdown(style, sink, text); break;
    case Format::json: json(out); break;
    case Format::csv: csv(out); break;
    case Format::svg: svg(out); break;
  }
  out.flush();
}

void write(const Report& report, const Style& asked, const Sink& sink) {
  using namespace report;
  Style style = asked;
  if (report.means_only) style.view = View::mean;
  const bool as_means = style.view == View::mean;
  const auto text = as_means ? write_means_text : report.trials ? write_simulation_text : write_tables_text;
  const auto csv = as_means ? write_means_csv : report.trials ? write_simulation_csv : write_tables_csv;
  const Formats formats{.text = [&](const Style& how, Writer& out) { text(report, how, out); },
                        .json = [&](Writer& out) { write_json(report, style, out); },
                        .csv = [&](Writer& out) { csv(report, style, out); },
                        .svg = [&](Writer& out) { svg::draw(report, style, out); }};
  with_strategies(formats, report.strategies, style).write(style, sink);
}

std::string to_string(const Report& report, const Style& style) {
  std::string text;
  write(report, style, [&](std::string_view piece) { text += piece; });
  return text;
}

}  // namespace oddsmith
