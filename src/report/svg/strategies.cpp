// Which charts a strategy gets.

#include <cmath>

#include "base/format.hpp"
#include "report/strategy.hpp"
#include "report/svg/picture.hpp"
#include "report/text_table.hpp"

namespace oddsmith::report::svg {
namespace {

constexpr std::size_t most_ranked_options = 40;
constexpr std::size_t most_cells_with_tips = 2500;

BarList options_of(const Strategy::Position& position, Caption caption) {
  BarList list{std::move(caption), {"mean"}, "move"};
  for (const std::size_t i : ranked(position)) {
    const auto& [name, mean] = position.options[i];
    if (list.bars.size() < most_ranked_options && std::isfinite(mean))
      list.bars.push_back({name, mean, mean_text(mean)});
  }
  if (list.bars.size() < position.options.size()) {
    list.caption.lines.push_back(fmt::format("The best {} of {} moves.", list.bars.size(), position.options.size()));
  }
  return list;
}

KindMap map_of(const StrategyLayout& layout, const StrategyLayout::Grid& grid, Caption caption) {
  KindMap map{std::move(caption), {std::string(layout.down)}, {std::string(layout.across)}};
  if (!grid.title.empty()) map.caption.lines.push_back(grid.title);
  for (const std::string_view value : grid.rows) map.down.names.emplace_back(unquoted(value));
  for (const std::string_view value : grid.columns) map.across.names.emplace_back(unquoted(value));
  for (const auto& [name, symbol] : layout.moves) map.kinds.push_back({std::string(name), symbol});
  for (const Strategy::Position* position : grid.cells) {
    KindMap::Cell& cell = map.cells.emplace_back();
    if (position == nullptr) continue;
    cell.kind = layout.move_at(*position);
    if (grid.cells.size() > most_cells_with_tips) continue;
    for (const std::size_t i : ranked(*position)) {
      const auto& [name, mean] = position->options[i];
      if (cell.tip.size() < 200) cell.tip += (cell.tip.empty() ? "" : ", ") + name + ' ' + mean_text(mean);
    }
  }
  return map;
}

}  // namespace

void draw(std::span<const Strategy> strategies, const Style& style, Writer& out) {
  Picture picture;
  for (const Strategy& strategy : strategies) {
    const StrategyLayout layout(strategy);
    Caption caption{layout.title(), {layout.whereabouts()}};
    if (strategy.positions.size() == 1 && strategy.is_whole) {
      picture.add(options_of(strategy.positions[0], caption));
    } else if (layout.grids.empty()) {
      caption.lines.push_back(strategy.positions.empty()
                                  ? "Play reaches no such position."
                                  : fmt::format("For a chart, fix {} with {}.", layout.varying_names(), style.at_name));
      picture.add_caption(caption);
    }
    for (const StrategyLayout::Grid& grid : layout.grids) picture.add(map_of(layout, grid, caption));
  }
  picture.write(out);
}

}  // namespace oddsmith::report::svg
