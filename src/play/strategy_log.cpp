#include "play/strategy_log.hpp"

#include <set>

namespace oddsmith::play {
namespace {

/// A function as it is defined, with its parameters in their places.
std::string heading_of(const lang::Function& function, const lang::Tree& tree) {
  if (function.is_top_level) return "";
  std::string heading;
  auto parameter = function.parameters.begin();
  for (const char letter : tree.calls[function.name]) {
    letter == '_' ? heading += tree.variables[parameter++->slot] : heading += letter;
  }
  return heading.starts_with('(') ? "" : heading;
}

}  // namespace

/// Sequences match in any order, and whole fractions match numbers.
bool StrategyLog::matches(std::size_t filter, Word word) {
  const auto [place, is_new] = matches_.try_emplace({filter, word}, false);
  if (!is_new || world_.boxes.is_die(word) || word == unset) return place->second;
  const auto items_of = [&](const lang::Value& value) {
    std::multiset<std::string> items;
    const lang::Codec& codec = world_.operations.codec;
    for (const dice::Outcome code : value.items())
      items.insert(codec.vocabulary().text(codec.spelled(code, value.encoding())));
    return items;
  };
  const lang::Value value = world_.boxes.open(word);
  return place->second = value.item_count() == filters_[filter].value.item_count() &&
                         items_of(value) == items_of(filters_[filter].value);
}

std::optional<std::size_t> StrategyLog::passed(const Machine& machine, Node state) {
  const std::vector<Register>& live = machine.point(state)->live;
  std::size_t count = 0;
  for (std::size_t filter = 0; filter < filters_.size(); ++filter) {
    for (std::size_t i = 0; i < live.size(); ++i) {
      if (machine.code.slots[live[i]] != filters_[filter].slot) continue;
      if (!matches(filter, machine.key(state)[i])) return std::nullopt;
      ++count;
    }
  }
  return count;
}

bool StrategyLog::wants(const Machine& machine, Node state) {
  if (machine.point(state) == nullptr || passed(machine, state) != filters_.size()) return false;
  return is_whole_ &= size_ < Strategy::most_positions;
}

bool StrategyLog::may_want_from(const Machine& machine, Node state) { return is_whole_ && passed(machine, state); }

void StrategyLog::add(const Machine& machine, Node choice, Fork fork, std::vector<Option> options, std::uint32_t best) {
  const Node state = machine.position_of(choice);
  memory_.grow(512 + 128 * options.size());
  ++size_;
  Chart& chart = charts_[machine.point(state)];
  chart.minimises = fork == Fork::worst;
  chart.entries.push_back({state, std::move(options), best});
}

lang::Choices StrategyLog::listed(const Machine& machine, const Point& point, Chart& chart) {
  const lang::Tree& tree = world_.interpreter.tree();
  Boxes& boxes = world_.boxes;
  const auto word = [&](const Entry& entry, std::size_t column) { return machine.key(entry.state)[column]; };
  const auto slot = [&](std::size_t column) { return machine.code.slots[point.live[column]]; };
  // Sorts the positions, and gives the number of those that look like the one before.
  const auto sort_by = [&](const std::vector<std::size_t>& columns) {
    const auto precedes = [&](const Entry& a, const Entry& b) {
      const auto differs = std::ranges::find_if(columns, [&](std::size_t i) { return word(a, i) != word(b, i); });
      return differs != columns.end() && boxes.precedes(word(a, *differs), word(b, *differs));
    };
    std::ranges::stable_sort(chart.entries, precedes);
    std::size_t alike = 0;
    for (std::size_t i = 1; i < chart.entries.size(); ++i) alike += !precedes(chart.entries[i - 1], chart.entries[i]);
    return alike;
  };

  // Parameters are shown, in their order, and so is what is asked about. Any other variable, and then what is left of a
  // deck, is shown only if it tells more positions apart.
  const auto& parameters = point.function->parameters;
  const auto place_of = [&](std::size_t i) { return std::ranges::find(parameters, slot(i), &lang::Parameter::slot); };
  std::vector<std::size_t> columns;
  std::vector<std::size_t> spare;
  std::vector<std::size_t> decks;
  for (std::size_t i = 0; i < point.live.size(); ++i) {
    if (slot(i) == lang::Names::absent || tree.variables[slot(i)].starts_with('(')) continue;
    if (std::ranges::count(point.counters, point.live[i]) != 0) continue;
    const auto is_deck = [&](const Entry& it) {
      return boxes.is_sequence(word(it, i)) && boxes.length(word(it, i)) > 20;
    };
    const bool is_shown =
        place_of(i) != parameters.end() || std::ranges::count(filters_, slot(i), &lang::Filter::slot) != 0;
    (std::ranges::any_of(chart.entries, is_deck) ? decks : is_shown ? columns : spare).push_back(i);
  }
  std::ranges::stable_sort(columns, {}, place_of);
  spare.insert(spare.end(), decks.begin(), decks.end());
  std::size_t alike = sort_by(columns);
  for (auto next = spare.begin(); alike != 0 && next != spare.end(); ++next) {
    columns.push_back(*next);
    const std::size_t before = std::exchange(alike, sort_by(columns));
    if (alike == before) columns.pop_back();
  }

  Strategy strategy{
      .name = heading_of(*point.function, tree), .output = {}, .minimises = chart.minimises, .is_whole = is_whole_};
  for (const std::size_t column : columns) strategy.variables.push_back(tree.variables[slot(column)]);
  for (const Entry& entry : chart.entries) {
    Strategy::Position& position = strategy.positions.emplace_back();
    for (const std::size_t column : columns) position.values.push_back(boxes.text(word(entry, column)));
    for (const auto& [name, mean] : entry.options) position.options.push_back({machine.option_name(name), mean});
    position.best = entry.best;
    world_.budget.spend(1000);
  }
  return {std::move(strategy), point.where};
}

std::vector<lang::Choices> StrategyLog::tables(const Machine& machine) {
  std::vector<lang::Choices> all;
  all.reserve(charts_.size());
  for (auto& [point, chart] : charts_) all.push_back(listed(machine, *point, chart));
  // Those that make a chart come first.
  std::ranges::stable_sort(
      all, {}, [](const lang::Choices& it) { return std::pair(it.strategy.variables.size() > 3, it.where.begin); });
  return all;
}

}  // namespace oddsmith::play
