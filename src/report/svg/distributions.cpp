// Which charts a report gets.

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "report/chart.hpp"
#include "report/figures.hpp"
#include "report/formats.hpp"
#include "report/rows.hpp"
#include "report/svg/picture.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report::svg {
namespace {

using Group = std::vector<const Output*>;

constexpr std::size_t longest_whole_curve = 40;  // Longer ones lose their far tails.
constexpr std::size_t most_places = 300;
constexpr std::size_t longest_bar_list = 60;

/// The places of the outcomes that are drawn.
Rows::Slice drawn_part(const Output& output, bool all) {
  const Distribution& table = output.distribution;
  if (all || (table.size() <= longest_whole_curve && table.unlisted().is_zero())) return {0, table.size()};
  const auto place = [&](double share) { return *table.index_of(*table.quantile(share)); };
  return {place(Rows::share_of_a_tail), place(1 - Rows::share_of_a_tail) + 1};
}

/// With a `step`, each point stands for the outcomes within one.
Curve curve_of(const Output& output, Rows::Slice part, View view, double step) {
  const Chances chances(output.distribution, view);
  Curve curve{output.name};
  double last_step = NAN;
  for (std::size_t i = part.begin; i < part.end; ++i) {
    const double x = output.value(output.distribution.outcomes()[i]).value();
    const double y = chances[i].value();
    if (step == 0) {
      curve.points.push_back({x, y});
    } else if (const double at = std::ceil(x / step); std::exchange(last_step, at) != at) {
      curve.points.push_back({view == View::exactly ? (at - 0.5) * step : x, y});
    } else if (view == View::exactly) {
      curve.points.back().y = curve.points.back().y.value_or(0) + y;
    }
  }
  return curve;
}

std::string figures_line(const Output& output, const Style& style) {
  std::string line = fmt::format("mean {}, sd {}, median {}", figure_text(output.mean(), output.sd()),
                                 figure_text(output.sd(), {}), format_value(*output.quantile(0.5)));
  for (const double percent : style.percentiles)
    line += fmt::format(", {}% within {}", percent, format_value(*output.quantile(percent / 100)));
  return line;
}

/// A line must come down to 0 over an impossible outcome, such as the 6 of an exploding die.
void mark_gaps(Curve& curve) {
  const std::vector<Curve::Point> points = std::exchange(curve.points, {});
  double spacing = INFINITY;
  for (std::size_t i = 1; i < points.size(); ++i) spacing = std::min(spacing, points[i].x - points[i - 1].x);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double gap = i == 0 ? 0 : points[i].x - points[i - 1].x;
    if (gap > 1.5 * spacing) curve.points.push_back({points[i - 1].x + spacing, 0});
    if (gap > 2.5 * spacing) curve.points.push_back({points[i].x - spacing, 0});
    curve.points.push_back(points[i]);
  }
}

BarList::Bar chance_bar(std::string name, const Probability& chance, bool certain) {
  return {std::move(name), chance.value(), format_chance(chance, certain)};
}

BarList labels_of(const Output& output, const std::string& name, const Style& style) {
  const Distribution& table = output.distribution;
  const View view = style.view == View::at_least || style.view == View::at_most ? style.view : View::exactly;
  const Chances chances(table, view);
  const char* axis = view == View::exactly    ? "chance"
                     : view == View::at_least ? "chance of at least"
                                              : "chance of at most";
  BarList list{{name}, {axis, true}, "outcome"};
  const std::vector<std::size_t> shown = likeliest(table, style.all_rows ? table.size() : longest_bar_list);
  if (shown.size() < table.size()) {
    list.caption.lines.push_back(
        fmt::format("The {} likeliest of {} outcomes.", shown.size(), format_count(static_cast<double>(table.size()))));
  }
  for (const std::size_t i : shown) {
    const bool certain =
        table.size() == 1 || (view != View::exactly && i == (view == View::at_least ? 0 : table.size() - 1));
    list.bars.push_back(chance_bar(output.text(table.outcomes()[i]), chances[i], certain));
  }
  return list;
}

HeatMap joint_of(const Output& output, const std::string& name) {
  const auto side = [](const Output& field) {
    HeatMap::Side made{field.name};
    for (const std::int64_t outcome : field.distribution.outcomes()) made.names.push_back(field.text(outcome));
    return made;
  };
  HeatMap map{{name}, side(output.marginals[0]), side(output.marginals[1]), {"chance", true}};
  map.cells.resize(map.down.names.size() * map.across.names.size());
  const Distribution& table = output.distribution;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const auto place = [&](std::size_t field) {
      return output.marginals[field].distribution.index_of(output.field(table.outcomes()[i], field));
    };
    const auto row = place(0);
    const auto column = place(1);
    if (row && column) map.cells[*row * map.across.names.size() + *column] = table.probabilities()[i].value();
  }
  return map;
}

void add_alone(Picture& picture, const Output& output, const std::string& name, const Style& style) {
  if (output.distribution.empty()) return picture.add(Plot{{name, {"no outcomes: this is the empty die"}}, {}, {}});
  if (output.has_labels()) return picture.add(labels_of(output, name, style));
  if (output.is_numeric()) {
    Plot plot = plot_of(Group{&output}, style);
    plot.caption.title = name;
    return picture.add(plot);
  }
  const auto is_short = [](const Output& field) { return field.distribution.size() <= longest_bar_list; };
  if (output.marginals.size() == 2 && std::ranges::all_of(output.marginals, is_short))
    picture.add(joint_of(output, name));
  for (const Output& field : output.marginals) add_alone(picture, field, name + ": " + field.name, style);
}

void add_means(BarList& list, const Output& output, const std::string& name) {
  for (const Output& field : output.marginals) add_means(list, field, name + ": " + field.name);
  if (const auto mean = output.mean()) list.bars.push_back({name, *mean, figure_text(mean, output.sd())});
}

}  // namespace

Plot plot_of(std::span<const Output* const> outputs, const Style& style) {
  const View view = style.view == View::at_least || style.view == View::at_most ? style.view : View::exactly;
  std::vector<Rows::Slice> parts;
  double step = 0;
  bool is_cut = false;
  for (const Output* output : outputs) {
    const auto [begin, end] = parts.emplace_back(drawn_part(*output, style.all_rows));
    const auto at = [&](std::size_t i) { return output->value(output->distribution.outcomes()[i]).value(); };
    is_cut |= end - begin < output->distribution.size();
    if (end - begin <= most_places || at(end - 1) == at(begin)) continue;
    step = std::max(step, static_cast<double>(round_step((at(end - 1) - at(begin)) / most_places)));
  }
  const std::string chance = view == View::at_least  ? "chance of at least this"
                             : view == View::at_most ? "chance of at most this"
                             : step == 0             ? "chance"
                                                     : "chance of each step of " + format_figure(step);
  Plot plot{{}, {"outcome"}, {chance, true}};
  plot.as_bars = outputs.size() == 1;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Output& output = *outputs[i];
    plot.caption.title += (i == 0 ? "" : ", ") + output.name;
    plot.caption.lines.push_back((plot.as_bars ? "" : output.name + ": ") + figures_line(output, style));
    plot.curves.push_back(curve_of(output, parts[i], view, step));
    if (!plot.as_bars && view == View::exactly) mark_gaps(plot.curves.back());
  }
  if (is_cut) plot.caption.lines.emplace_back("Tails of under 0.01% are not drawn.");
  return plot;
}

void draw(const Report& report, const Style& style, Writer& out) {
  Picture picture;
  BarList list{{"mean"}, {"mean"}, "output"};
  const bool as_means = style.view != View::exactly && style.view != View::at_least && style.view != View::at_most;
  const bool as_answers = answers_in_one_line(report, style);
  if (as_answers) list = {{"chance of a yes"}, {"chance", true}, "output"};
  std::vector<Group> groups;
  for (const Output& output : report.outputs) {
    if (as_means && !output.has_labels()) {
      add_means(list, output, output.name);
    } else if (as_answers && output.is_yes_or_no()) {
      const Probability chance = output.max() == Ratio(1) ? output.distribution.probabilities().back() : Probability();
      list.bars.push_back(chance_bar(output.name, chance, output.min() == Ratio{1}));
      if (output.distribution.size() > 1) list.bars.back().text += ", " + one_in(chance);
    } else {
      const auto can_join = [&](const Output* other) {
        return has_figures(output) && has_figures(*other) && can_share_rows(output, *other);
      };
      if (groups.empty() || groups.back().size() == Plot::most_curves ||
          !std::ranges::all_of(groups.back(), can_join)) {
        groups.emplace_back();
      }
      groups.back().push_back(&output);
    }
  }
  if (!list.bars.empty()) picture.add(list);
  for (const Group& group : groups) {
    group.size() == 1 ? add_alone(picture, *group[0], group[0]->name, style) : picture.add(plot_of(group, style));
  }
  if (report.trials) picture.add_remark(trials_text(*report.trials));
  picture.write(out);
}

}  // namespace oddsmith::report::svg
