#include "report/figures.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/text_table.hpp"

namespace oddsmith::report {

bool has_figures(const Output& output) { return output.is_numeric() && !output.distribution.empty(); }

std::string figure_text(const std::optional<double>& figure, const std::optional<double>& sd) {
  // What is this small beside the spread is rounding error.
  return !figure ? "unknown" : format_figure(std::abs(*figure) < 1e-11 * sd.value_or(0) ? 0 : *figure);
}

bool answers_in_one_line(const Report& report, const Style& style) {
  // A plain 0 or 1 is taken for an answer only among answers that can go either way.
  const auto is_open = [](const Output& output) { return output.is_yes_or_no() && output.distribution.size() == 2; };
  return style.view == View::exactly && !style.all_rows && style.percentiles.empty() &&
         std::ranges::any_of(report.outputs, is_open);
}

std::vector<std::size_t> likeliest(const Distribution& distribution, std::size_t count) {
  const auto chances = distribution.probabilities();
  std::vector<std::size_t> places(distribution.size());
  std::iota(places.begin(), places.end(), 0);
  if (places.size() <= count) return places;
  std::ranges::nth_element(
      places, places.begin() + static_cast<std::ptrdiff_t>(count),
      [&](std::size_t a, std::size_t b) { return chances[a] != chances[b] ? chances[a] > chances[b] : a < b; });
  places.resize(count);
  std::ranges::sort(places);
  return places;
}

}  // namespace oddsmith::report
