// Which charts a sweep gets.

#include <algorithm>

#include "base/format.hpp"
#include "report/svg/picture.hpp"
#include "report/sweep.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report::svg {
namespace {

std::optional<double> height_of(const std::optional<Sweep::Point>& point) {
  return point ? std::optional(point->value) : std::nullopt;
}

/// The chance of a label stands in for its mean.
Axis axis_of(const Sweep& sweep, const Sweep::Series& series) {
  return {series.is_share && sweep.figure == "mean" ? "chance" : sweep.figure, series.is_share};
}

void add_lines(Picture& picture, const Sweep& sweep, const std::vector<std::size_t>& members, Plot plot) {
  plot.x = {sweep.variables[0].name};
  plot.y = axis_of(sweep, sweep.series[members[0]]);
  for (const std::size_t member : members) {
    const Sweep::Series& series = sweep.series[member];
    Curve& curve = plot.curves.emplace_back(Curve{series.name});
    for (std::size_t i = 0; i < series.points.size(); ++i) {
      curve.points.push_back({sweep.value(i, 0).value(), height_of(series.points[i])});
    }
  }
  picture.add(plot);
}

/// Series go on one chart if they are in the same units.
void add_all_lines(Picture& picture, const Sweep& sweep) {
  for (const bool shares : {false, true}) {
    std::vector<std::vector<std::size_t>> charts;
    for (std::size_t i = 0; i < sweep.series.size(); ++i) {
      if (sweep.series[i].is_share != shares) continue;
      if (charts.empty() || charts.back().size() == Plot::most_curves) charts.emplace_back();
      charts.back().push_back(i);
    }
    for (const std::vector<std::size_t>& members : charts) {
      const Sweep::Series* alone = members.size() == 1 ? &sweep.series[members[0]] : nullptr;
      add_lines(picture, sweep, members, {{title_of(sweep, alone)}, {}, {}});
    }
  }
}

HeatMap heat_map_of(const Sweep& sweep, const Sweep::Series& series) {
  const auto side = [](const Setting& variable) {
    HeatMap::Side made{variable.name};
    for (const Ratio& value : variable.values) made.names.push_back(value.decimal());
    return made;
  };
  HeatMap map{{title_of(sweep, &series)}, side(sweep.variables[0]), side(sweep.variables[1]), axis_of(sweep, series)};
  std::ranges::transform(series.points, std::back_inserter(map.cells), height_of);
  return map;
}

}  // namespace

void draw(const Sweep& sweep, Writer& out) {
  if (sweep.variables.size() > 2) {
    throw Error(Error::Kind::usage,
                fmt::format("a chart has room for two variables, and {} are swept", sweep.variables.size()),
                "give each of the others one value");
  }
  Picture picture;
  if (!sweep.solutions.empty()) {
    for (const Sweep::Solution& solution : sweep.solutions) {
      add_lines(picture, sweep, solution.series,
                {.caption = {solution.condition, {answer_text(sweep, solution)}},
                 .x = {},
                 .y = {},
                 .target = solution.target});
    }
  } else if (sweep.variables.size() == 2) {
    for (const Sweep::Series& series : sweep.series) picture.add(heat_map_of(sweep, series));
  } else if (sweep.variables.size() == 1) {
    add_all_lines(picture, sweep);
  } else {
    const bool shares = std::ranges::all_of(sweep.series, &Sweep::Series::is_share);
    BarList list{{title_of(sweep, nullptr)}, {sweep.figure, shares}, sweep.game.empty() ? "output" : "bet"};
    for (const Sweep::Series& series : sweep.series) {
      list.bars.push_back({series.name, height_of(series.points[0]).value_or(0), point_text(sweep, series, 0)});
    }
    picture.add(list);
  }
  if (sweep.trials) picture.add_remark(trials_text(*sweep.trials));
  picture.write(out);
}

}  // namespace oddsmith::report::svg
