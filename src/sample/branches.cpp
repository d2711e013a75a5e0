// Nodes whose trials go different ways: filters, which redraw some, and expansions.

#include <algorithm>
#include <boost/container/small_vector.hpp>

#include "base/format.hpp"
#include "sample/memo_table.hpp"
#include "sample/roller.hpp"

namespace oddsmith::sampling {
namespace {

constexpr std::size_t most_numbers_at_once = 64 * column_capacity;
constexpr std::size_t most_searched_parts = 16;

struct Group {
  MemoTable::Id id;
  Places trials;
};

/// The trials whose branch is a die, grouped by that die. The groups come in the order of their first trials.
std::vector<Group> group_by_part(const MemoTable& table, const Column& ids) {
  std::vector<Group> groups;
  if (table.parts().size() <= most_searched_parts) {
    for (const MemoTable::Id id : table.parts()) {
      if (Places trials(ids, id); trials.size() != 0) groups.push_back({id, std::move(trials)});
    }
  } else {
    std::vector<std::uint64_t> keys;
    for (std::size_t trial = 0; trial < ids.size(); ++trial) {
      if (table.results()[ids[trial]].die) keys.push_back(ids[trial] << 16 | trial);
    }
    if (ids.width() == Width::wide || ids.extent().span() > 4 * keys.size()) {
      std::ranges::sort(keys);
    } else {
      std::vector<std::uint16_t> starts(ids.extent().span() + 2);
      const auto offset = [&](std::uint64_t key) { return ids.extent().offset_of(key >> 16); };
      for (const std::uint64_t key : keys) ++starts[offset(key) + 1];
      for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
      for (const std::uint64_t key : std::vector(keys)) keys[starts[offset(key)]++] = key;
    }
    const std::vector<std::uint16_t> trials(keys.begin(), keys.end());
    for (std::size_t begin = 0, end = 0; begin < keys.size(); begin = end) {
      const auto id = static_cast<MemoTable::Id>(keys[begin] >> 16);
      while (end < keys.size() && keys[end] >> 16 == id) ++end;
      groups.push_back({id, Places(ids.shelf(), std::span(trials).subspan(begin, end - begin))});
    }
  }
  std::ranges::sort(groups, {}, [](const Group& group) { return group.trials.all()[0]; });
  return groups;
}

}  // namespace

void refuse_rejections(Span where) {
  refuse(where,
         fmt::format("{} rolls in a row were turned down here, so this may never end", format_count(most_rejections)),
         "a condition that is this rare needs the exact answer");
}

Column Roller::first_accepted(std::size_t trials, const Draw& draw,
                              const std::function<Places(const Column&)>& accepted, Span where) {
  boost::container::small_vector<Column, 4> pieces;
  std::uint64_t tried = 0;
  std::uint64_t fruitless = 0;
  for (std::size_t have = 0; have < trials;) {
    // After the first draw the rate is known, and a few too many are cheaper than another round.
    const std::uint64_t expected = (trials - have) * (tried + 1) / (have + 1);
    Column drawn = draw(tried == 0 ? trials : std::min<std::uint64_t>(expected + expected / 8 + 1, column_capacity));
    Places kept = accepted(drawn);
    if (tried == 0 && kept.size() == trials) return drawn;
    tried += drawn.size();
    fruitless = kept.size() == 0 ? fruitless + drawn.size() : 0;
    if (fruitless >= most_rejections) refuse_rejections(where);
    kept.shorten(std::min(kept.size(), trials - have));
    if (kept.size() != 0) pieces.push_back(gathered(drawn, kept));
    have += kept.size();
  }
  return concatenated({pieces.data(), pieces.size()});
}

Column Roller::roll_filter(const dice::Node& die, std::size_t trials) {
  const dice::Filter& filter = *die.as<dice::Filter>();
  Column kept = first_accepted(
      trials, [&](std::size_t size) { return lend(*filter.die, size); },
      [&](const Column& drawn) { return Places(looked_up(drawn, filter.accepted), 0, true); }, die.where);
  return confined(std::move(kept), die.bounds);
}

Column Roller::roll_branches(const dice::Expansion& call, std::size_t trials) {
  MemoTable& table = MemoTable::of(call);
  if (trials > 1 && table.row_length() > most_numbers_at_once / trials) {
    const std::array halves{roll_branches(call, trials / 2), roll_branches(call, trials - trials / 2)};
    return concatenated(halves);
  }
  boost::container::small_vector<Column, 8> columns;
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    const dice::Node& die = *call.arguments[i].die;
    if (table.lengths()[i] > 1) {
      for (Column& rank : roll_sorted(die, trials)) columns.push_back(std::move(rank));
    } else {
      columns.push_back(i + 1 < call.arguments.size() ? roll(die, trials) : lend(die, trials));
    }
  }
  return table.ids_of({columns.data(), columns.size()});
}

Column Roller::roll_kept_branches(const dice::Node& die, std::size_t trials) {
  const dice::Expansion& call = *die.as<dice::Expansion>();
  if (MemoTable::of(call).complete && !MemoTable::of(call).drops()) return roll_branches(call, trials);
  return first_accepted(
      trials, [&](std::size_t size) { return roll_branches(call, size); },
      [](const Column& ids) { return Places(ids, MemoTable::dropped, true); }, die.where);
}

Column Roller::roll_expansion(const dice::Node& die, std::size_t trials) {
  const MemoTable& table = MemoTable::of(*die.as<dice::Expansion>());
  std::vector<std::uint16_t> rejected;
  if (table.complete && !table.rejects()) return attempt(die, trials, rejected);
  const auto accepted = [&](const Column& drawn) {
    std::vector<bool> is_out(drawn.size());
    for (const std::uint16_t trial : std::exchange(rejected, {})) is_out[trial] = true;
    std::vector<std::uint16_t> kept;
    for (std::size_t trial = 0; trial < drawn.size(); ++trial) {
      if (!is_out[trial]) kept.push_back(trial);
    }
    return Places(shelf_, kept);
  };
  // Most calls reject nothing, and then they need no list of what is kept.
  Column first = owned(attempt(die, trials, rejected));
  if (rejected.empty()) return first;
  const auto draw = [&, again = false](std::size_t size) mutable {
    return std::exchange(again, true) ? attempt(die, size, rejected) : std::move(first);
  };
  return first_accepted(trials, draw, accepted, die.where);
}

Column Roller::attempt(const dice::Node& die, std::size_t trials, std::vector<std::uint16_t>& rejected) {
  if (budget_.needs_stack()) return budget_.with_stack([&] { return attempt(die, trials, rejected); });
  const MemoTable& table = MemoTable::of(*die.as<dice::Expansion>());
  const Column ids = roll_kept_branches(die, trials);
  if (trials == 1) {
    const dice::Branch only = table.results()[ids[0]];
    if (only.dropped) rejected.push_back(0);
    if (!only.die) return Column::filled(shelf_, 1, only.number);
    return as_partial(*only.die) != nullptr ? attempt(*only.die, 1, rejected) : lend(*only.die, 1);
  }
  if (table.rejects()) {
    const Places turned_down(ids, MemoTable::rejected);
    rejected.insert(rejected.end(), turned_down.all().begin(), turned_down.all().end());
  }
  const std::vector<Group> groups = group_by_part(table, ids);
  // Until its die is rolled, a trial holds a number that is unlikely to widen the extent.
  const Outcome filler = std::clamp<Outcome>(0, die.bounds.low, die.bounds.high);
  Column outcomes = mapped(ids, [&, results = table.results()](Outcome id) {
    return results[id].die || results[id].dropped ? filler : results[id].number;
  });
  for (const auto& [id, taking] : groups) {
    const dice::Node& part = *table.results()[id].die;
    const std::size_t first = rejected.size();
    put_at(outcomes, taking,
           as_partial(part) != nullptr ? attempt(part, taking.size(), rejected) : lend(part, taking.size()));
    for (std::uint16_t& trial : std::span(rejected).subspan(first)) trial = taking.all()[trial];
  }
  return outcomes;
}

}  // namespace oddsmith::sampling
