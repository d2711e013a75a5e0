// At the top of a die only the counts matter, not which trial gave what. So a branch needs only the number of trials
// that take it, and a redraw only the number that were turned down.

#include <algorithm>

#include "base/swap.hpp"
#include "sample/memo_table.hpp"
#include "sample/roller.hpp"

namespace oddsmith::sampling {
namespace {

// Below this, another round of redraws would cost more than picking out the accepted trials.
constexpr std::size_t fewest_in_a_round = 256;

/// Calls `work(size)` for columns that make up the trials.
template <class Work>
void by_columns(std::size_t trials, Work work) {
  for (std::size_t done = 0; done < trials; done += column_capacity) work(std::min(column_capacity, trials - done));
}

/// Calls `round(trials)`, which returns how many it turned down, on those again until few are left. Returns how many.
template <class Round>
std::size_t redraw(std::size_t trials, Span where, Round round) {
  for (std::uint64_t fruitless = 0; trials >= fewest_in_a_round;) {
    const std::size_t left = round(trials);
    fruitless = left == trials ? fruitless + trials : 0;
    if (fruitless >= most_rejections) refuse_rejections(where);
    trials = left;
  }
  return trials;
}

}  // namespace

void Roller::count(const dice::Node& die, std::size_t trials, const Sink& sink) {
  if (die.constant()) return sink(die.bounds.low, trials);
  // One fresh stack for all the trials is far cheaper than one for each that goes deep.
  if (budget_.has_outgrown_own_stack()) return budget_.on_fresh_stack([&] { count(die, trials, sink); });
  // The two ways use the generator differently, so the size of a compiler's stack frames must not choose between them.
  constexpr int deepest_count = 200;
  if (trials >= fewest_in_a_round / 8 && count_depth_ < deepest_count) {
    const Swap deeper(count_depth_, count_depth_ + 1);
    if (die.is<dice::Expansion>()) return count_expansion(die, trials, sink);
    if (die.is<dice::Filter>()) return count_filter(die, trials, sink);
    if (die.is<dice::Choose>()) return count(sampler_.chosen(die), trials, sink);
    // A function of one die is best applied to the counts, where that die branches or the function may spread it out.
    const auto through = [&](const dice::Die& inner, auto function) {
      count(*inner, trials, [&](Outcome outcome, std::uint64_t times) { sink(function(outcome), times); });
    };
    const auto is_worth = [&](const dice::Die& inner) {
      return inner->deferred ||
             Extent{inner->bounds.low, inner->bounds.high}.span() <= Extent{die.bounds.low, die.bounds.high}.span();
    };
    if (const auto* lookup = die.as<dice::Lookup>(); lookup && is_worth(lookup->die)) {
      return through(lookup->die, std::cref(lookup->table));
    }
    if (const auto* map = die.as<dice::Map>(); map && map->right->constant()) {
      const auto apply = [&](Outcome outcome) { return map->mapping->apply(outcome, map->right->bounds.low); };
      return blaming(die.where, [&] { through(map->left, apply); });
    }
    if (const auto* pool = die.as<dice::Pool>(); pool && die.size == 1)
      return count(*pool->groups[0].die, trials, sink);
    if (const auto* binary = die.as<dice::Binary>()) {
      const auto apply = [&](Outcome a, Outcome b) { return dice::apply(binary->op, a, b, die.where); };
      if (binary->right->constant() && is_worth(binary->left)) {
        return through(binary->left, [&](Outcome outcome) { return apply(outcome, binary->right->bounds.low); });
      }
      if (binary->left->constant() && is_worth(binary->right)) {
        return through(binary->right, [&](Outcome outcome) { return apply(binary->left->bounds.low, outcome); });
      }
    }
  }
  Histogram histogram(sink, trials);
  by_columns(trials, [&](std::size_t size) { histogram.add(lend(die, size)); });
  histogram.flush();
}

void Roller::count_filter(const dice::Node& die, std::size_t trials, const Sink& sink) {
  const dice::Filter& filter = *die.as<dice::Filter>();
  std::size_t rejected = 0;
  const Sink sift = [&](Outcome outcome, std::uint64_t times) {
    if (filter.accepted(outcome) != 0) return sink(outcome, times);
    rejected += times;
  };
  trials = redraw(trials, die.where, [&](std::size_t size) {
    count(*filter.die, size, sift);
    return std::exchange(rejected, 0);
  });
  Histogram rest(sink, trials);
  if (trials != 0) rest.add(roll_filter(die, trials));
  rest.flush();
}

void Roller::count_expansion(const dice::Node& die, std::size_t trials, const Sink& sink) {
  trials = redraw(count_attempts(die, trials, sink), die.where,
                  [&](std::size_t size) { return count_attempts(die, size, sink); });
  Histogram rest(sink, trials);
  if (trials != 0) rest.add(roll_expansion(die, trials));
  rest.flush();
}

std::size_t Roller::count_attempts(const dice::Node& die, std::size_t trials, const Sink& sink) {
  if (budget_.needs_stack()) return budget_.with_stack([&] { return count_attempts(die, trials, sink); });
  std::size_t rejected = 0;
  const dice::Expansion& call = *die.as<dice::Expansion>();
  const MemoTable& table = MemoTable::of(call);
  std::size_t dropped = 0;
  boost::unordered_flat_map<MemoTable::Id, std::size_t> taking;  // For each branch that is a die.
  const Sink sort = [&](Outcome id, std::uint64_t times) {
    const dice::Branch& result = table.results()[id];
    if (result.dropped) {
      (id == MemoTable::rejected ? rejected : dropped) += times;
    } else if (result.die) {
      taking[id] += times;
    } else {
      sink(result.number, times);
    }
  };

  // The dice must be rolled in an order that does not depend on what the table held before.
  std::vector<MemoTable::Id> order;
  if (table.complete) order.assign(table.parts().begin(), table.parts().end());
  Histogram histogram(sort, trials);
  const auto add = [&](const Column& ids) {
    for (std::size_t trial = 0; trial < ids.size() && order.size() < table.parts().size(); ++trial) {
      const auto id = static_cast<MemoTable::Id>(ids[trial]);
      if (table.results()[id].die && taking.try_emplace(id, 0).second) order.push_back(id);
    }
    histogram.add(ids);
  };
  trials = redraw(trials, die.where, [&](std::size_t round) {
    by_columns(round, [&](std::size_t size) { add(roll_branches(call, size)); });
    histogram.flush();
    return std::exchange(dropped, 0);
  });
  if (trials != 0) add(roll_kept_branches(die, trials));
  histogram.flush();
  for (const MemoTable::Id id : order) {
    const auto found = taking.find(id);
    if (found == taking.end()) continue;
    const dice::Node& part = *table.results()[id].die;
    if (as_partial(part) == nullptr) {
      count(part, found->second, sink);
    } else if (found->second >= fewest_in_a_round / 8) {
      rejected += count_attempts(part, found->second, sink);
    } else if (found->second != 0) {
      std::vector<std::uint16_t> turned_down;
      const Column outcomes = attempt(part, found->second, turned_down);
      for (std::size_t trial = 0; trial < outcomes.size(); ++trial) {
        std::ranges::count(turned_down, trial) == 0 ? sink(outcomes[trial], 1) : void(++rejected);
      }
    }
  }
  return rejected;
}

}  // namespace oddsmith::sampling
