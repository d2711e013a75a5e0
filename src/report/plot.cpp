#include "report/plot.hpp"

#include <algorithm>
#include <numeric>

#include "base/budget.hpp"
#include "exact/tables/regroup.hpp"
#include "report/strategy.hpp"

namespace oddsmith::report {
namespace {

using Places = std::vector<std::size_t>;

constexpr double far_tail = 1e-6;
constexpr std::size_t points_in_all = 24'000;
constexpr std::size_t most_cells = 10'000;
constexpr std::size_t most_paired_fields = 4;
constexpr std::size_t outputs_in_a_page = 100;

std::span<const Output> page_of(std::span<const Output> outputs, std::optional<std::uint64_t> page) {
  if (!page || outputs.empty()) return outputs;
  const std::uint64_t pages = (outputs.size() - 1) / outputs_in_a_page + 1;
  const auto rest = outputs.subspan((std::clamp<std::uint64_t>(*page, 1, pages) - 1) * outputs_in_a_page);
  return rest.first(std::min(rest.size(), outputs_in_a_page));
}

/// Adds the places from `begin` to `end`, or if they are more than `most`, the ends and the peak and trough of each
/// stretch. A line through those covers the same pixels as one through them all.
void add_places(Places& places, std::span<const Probability> chances, std::size_t begin, std::size_t end,
                std::size_t most) {
  const std::size_t size = end - begin;
  if (size <= most) {
    for (std::size_t place = begin; place < end; ++place) places.push_back(place);
    return;
  }
  const auto add = [&](std::size_t place) {
    if (places.empty() || places.back() < place) places.push_back(place);
  };
  add(begin);
  for (std::size_t stretch = 0, stretches = most / 2; stretch < stretches; ++stretch) {
    const auto [low, high] = std::minmax_element(chances.begin() + begin + size * stretch / stretches,
                                                 chances.begin() + begin + size * (stretch + 1) / stretches);
    add(std::min(low, high) - chances.begin());
    add(std::max(low, high) - chances.begin());
  }
  add(end - 1);
}

class Plot {
 public:
  Plot(const Report& report, View view, const Focus& focus, const Limits& limits, const Sink& sink)
      : report_(report),
        outputs_(page_of(report.outputs, focus.page)),
        view_(view),
        focus_(focus),
        most_points_(std::clamp<std::size_t>(points_in_all / (outputs_.size() + 1), 100, 1200)),
        budget_(limits),
        out_(sink) {}

  void write() {
    JsonObject json(out_);
    json.add("output_count", report_.outputs.size());
    json.list("outputs", outputs_, [&](const Output& output) { write_output(output); });
    add_strategies(json, out_, report_.strategies);
    add_notes(json, out_, report_.notes);
    json.close();
    (out_ << '\n').flush();
  }

 private:
  [[nodiscard]] Places places_of(const Output& output) const {
    const Distribution& table = output.distribution;
    Places places;
    if (table.size() <= most_points_) return add_places(places, {}, 0, table.size(), most_points_), places;

    const auto outcomes = table.outcomes();
    const auto place_at = [&](const std::optional<double>& bound, double share) -> std::size_t {
      if (!bound || !output.is_numeric()) return *table.index_of(table.quantile(share).value_or(outcomes.back()));
      const auto below = [&](std::int64_t outcome) { return output.value(outcome).value() < *bound; };
      return std::ranges::partition_point(outcomes, below) - outcomes.begin();
    };
    const std::size_t begin = place_at(focus_.from, far_tail);
    const std::size_t end = std::clamp(place_at(focus_.to, 1 - far_tail) + 1, begin, table.size());
    add_places(places, table.probabilities(), 0, begin, most_points_ / 4);
    add_places(places, table.probabilities(), begin, end, most_points_);
    add_places(places, table.probabilities(), end, table.size(), most_points_ / 4);
    return places;
  }

  void write_output(const Output& output) {
    budget_.spend(output.distribution.size() * 20);
    JsonObject json(out_, "\n ");
    json.add("name", output.name).add("reading", output.reading);
    json.add("kind", output.is_numeric() ? "number" : output.is_tuple() ? "tuple" : "label");
    json.add("size", output.distribution.size());
    json.add("mean", output.mean()).add("sd", output.sd()).add("min", output.min()).add("max", output.max());
    if (const auto mean = report_.exact ? output.exact_mean() : std::nullopt) json.add("exact_mean", *mean);
    if (output.is_numeric() && !output.distribution.empty()) {
      json.list("quantiles", std::array{far_tail, 0.01, 0.25, 0.5, 0.75, 0.99, 1 - far_tail}, [&](double share) {
        out_ << output.quantile(share).value_or(output.value(output.distribution.outcomes().back()));
      });
    }
    add_points(json, output, places_of(output));
    json.wrap().list("marginals", output.marginals, [&](const Output& field) { write_output(field); });
    json.wrap().list("joints", pairs_of(output), [&](auto pair) { write_joint(output, pair.first, pair.second); });
    json.close();
  }

  void add_points(JsonObject& json, const Output& output, const Places& places) {
    const Distribution& table = output.distribution;
    const auto add_column = [&](std::string_view name, const auto& value) {
      json.wrap().table(name, places.size(), [&](std::size_t i) { return value(places[i]); });
    };
    add_column("values", [&](std::size_t place) { return output.value(table.outcomes()[place]); });
    add_column("outcomes", [&](std::size_t place) { return output.text(table.outcomes()[place]); });
    for (const auto& [name, view] : {std::pair{"exactly", View::exactly}, std::pair{"at-least", View::at_least},
                                     std::pair{"at-most", View::at_most}}) {
      const Chances chances(table, view);
      // A reader of JSON numbers would take 7e-779 for 0.
      add_column(name, [&](std::size_t place) { return Quoted{chances[place]}; });
    }
    if (report_.exact) add_column("fractions", fractions_of(table, view_));
  }

  static std::vector<std::pair<std::size_t, std::size_t>> pairs_of(const Output& output) {
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    for (std::size_t second = 1; second < std::min(output.marginals.size(), most_paired_fields); ++second) {
      for (std::size_t first = 0; first < second; ++first) pairs.emplace_back(first, second);
    }
    return pairs;
  }

  /// The likeliest cells of the table of two fields.
  void write_joint(const Output& output, std::size_t first, std::size_t second) {
    const Output& rows = output.marginals[first];
    const Output& columns = output.marginals[second];
    const std::size_t width = columns.distribution.size();
    const auto cell_of = [&](std::int64_t outcome) {
      return static_cast<std::int64_t>(*rows.distribution.index_of(output.field(outcome, first)) * width +
                                       *columns.distribution.index_of(output.field(outcome, second)));
    };
    const Distribution joint = exact::regrouped(output.distribution, cell_of, budget_);
    const auto chances = joint.probabilities();
    Places places(joint.size());
    std::iota(places.begin(), places.end(), 0);
    if (places.size() > most_cells) {
      std::ranges::nth_element(places, places.begin() + most_cells,
                               [&](std::size_t a, std::size_t b) { return chances[a] > chances[b]; });
      places.resize(most_cells);
    }
    const auto write_field = [&](const Output& field, std::size_t place) {
      const std::int64_t outcome = field.distribution.outcomes()[place];
      write_json_string(out_ << field.value(outcome) << ", ", field.text(outcome));
    };
    JsonObject json(out_);
    json.add("fields", std::array{first, second}).add("size", joint.size());
    json.list("cells", places, [&](std::size_t place) {
      const auto cell = static_cast<std::size_t>(joint.outcomes()[place]);
      out_ << '[';
      write_field(rows, cell / width);
      out_ << ", ";
      write_field(columns, cell % width);
      write_json_value(out_ << ", ", Quoted{chances[place]});
      out_ << ']';
    });
    json.close();
  }

  const Report& report_;
  std::span<const Output> outputs_;
  View view_;
  Focus focus_;
  std::size_t most_points_;
  Budget budget_;
  Writer out_;
};

}  // namespace

void write_plot(const Report& report, View view, const Focus& focus, const Limits& limits, const Sink& sink) {
  Plot(report, view, focus, limits, sink).write();
}

}  // namespace oddsmith::report
