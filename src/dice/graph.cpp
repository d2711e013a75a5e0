// The half of Graph that builds nodes: each constructor's special cases, and its bounds.

#include "dice/graph.hpp"

#include <bit>
#include <functional>
#include <map>
#include <numeric>

#include "base/format.hpp"

namespace oddsmith::dice {
namespace {

Bounds exactly(Outcome value) { return {value, value, true}; }

Bounds scaled(const Bounds& bounds, std::int64_t times) { return apply(Operator::multiply, bounds, exactly(times)); }

Bounds added(const Bounds& a, const Bounds& b) {
  return a.known() && b.known() ? apply(Operator::add, a, b) : Bounds::unknown();
}

std::uint64_t count_cards(const Node& deck) {
  if (const auto* faces = deck.as<Faces>()) return std::reduce(faces->copies.begin(), faces->copies.end());
  return deck.empty() ? 0 : static_cast<std::uint64_t>(deck.bounds.high) - deck.bounds.low + 1;
}

/// The faces of a deck with `change` applied to each. Cards that become equal stay separate cards.
Faces changed_cards(const Node& deck, const std::function<Outcome(Outcome)>& change, Budget& budget) {
  std::map<Outcome, std::int64_t> copies;
  if (const auto* faces = deck.as<Faces>()) {
    for (std::size_t i = 0; i < faces->outcomes.size(); ++i) copies[change(faces->outcomes[i])] += faces->copies[i];
  } else {
    const std::uint64_t cards = count_cards(deck);
    budget.foresee("this deck", 10.0 * cards, 64.0 * cards);
    for (std::uint64_t i = 0; i < cards; ++i) ++copies[change(deck.bounds.low + static_cast<Outcome>(i))];
  }
  Faces changed;
  for (const auto& [outcome, count] : copies) {
    changed.outcomes.push_back(outcome);
    changed.copies.push_back(count);
  }
  return changed;
}

/// The like dice whose total a die is. For most dice that is the die itself, once.
Pool::Group like_dice(const Die& die) {
  const auto* pool = die->as<Pool>();
  if (pool == nullptr || pool->groups.size() != 1 || pool->groups[0].dealt) return {1, die};
  return pool->groups[0].count == 1 ? like_dice(pool->groups[0].die) : pool->groups[0];
}

/// Sorts runs, clips them to the pool, and adds up those that overlap.
std::vector<Keep::Run> tidy_runs(std::span<const Keep::Run> runs, std::int64_t size) {
  std::vector<std::pair<std::int64_t, std::int64_t>> edges;
  for (const auto& run : runs) {
    if (run.count <= 0 || run.first >= size) continue;
    const std::int64_t first = std::max<std::int64_t>(run.first, 0);
    const std::int64_t end =
        run.first < 0 ? std::min(run.first + run.count, size) : run.first + std::min(run.count, size - run.first);
    if (first < end) edges.insert(edges.end(), {{first, run.times}, {end, -run.times}});
  }
  std::ranges::sort(edges);
  std::vector<Keep::Run> tidy;
  std::int64_t times = 0;
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    times += edges[i].second;
    const std::int64_t count = edges[i + 1].first - edges[i].first;
    if (count == 0 || times == 0) continue;
    if (!tidy.empty() && tidy.back().times == times && tidy.back().first + tidy.back().count == edges[i].first) {
      tidy.back().count += count;
    } else {
      tidy.push_back({edges[i].first, count, times});
    }
  }
  return tidy;
}

}  // namespace

std::vector<Pool::Group> groups_of(const Die& die) {
  if (const auto* pool = die->as<Pool>()) return pool->groups;
  return {{1, die}};
}

Die Graph::empty(std::int64_t size) { return shared(Empty{size}, {}, {}, size); }

Die Graph::range(Outcome low, Outcome high, Span where) {
  if (low > high) return empty();
  return ranges_.find_or_make(low, high, [&] { return shared(Range{low, high}, {low, high, true}, where); });
}

Die Graph::faces(std::span<const Outcome> faces, Span where) {
  budget_.spend(20 * faces.size());
  const Reservation scratch(budget_, 3 * faces.size_bytes());
  std::vector<Outcome> sorted(faces.begin(), faces.end());
  if (!std::ranges::is_sorted(sorted)) std::ranges::sort(sorted);
  Faces listed;
  for (const Outcome face : sorted) {
    if (listed.outcomes.empty() || listed.outcomes.back() != face) {
      listed.outcomes.push_back(face);
      listed.copies.push_back(0);
    }
    ++listed.copies.back();
  }
  return this->faces(std::move(listed), where);
}

Die Graph::faces(Faces listed, Span where) {
  if (listed.outcomes.empty()) return empty();
  budget_.spend(2 * listed.outcomes.size());
  const Bounds bounds{listed.outcomes.front(), listed.outcomes.back(), true};
  const bool gapless = static_cast<std::uint64_t>(bounds.high) - bounds.low == listed.outcomes.size() - 1;
  if (gapless && std::ranges::all_of(listed.copies, [](std::int64_t copies) { return copies == 1; })) {
    return range(bounds.low, bounds.high, where);
  }
  return shared(std::move(listed), bounds, where);
}

Die Graph::pool_of(std::vector<Pool::Group> groups, Span where) {
  if (groups.size() == 1 && groups[0].count == 1 && groups[0].die->size == 1) return groups[0].die;
  Bounds bounds = exactly(0);
  std::int64_t size = 0;
  for (const auto& group : groups) {
    bounds = added(bounds, scaled(group.die->bounds, group.count));
    bounds.tight &= !group.dealt;
    size = apply(Operator::add, size, group.count, where);
  }
  return shared(Pool{std::move(groups)}, bounds, where, size);
}

Die Graph::pool(std::int64_t count, const Die& die, Span where) {
  if (die->empty()) return empty();
  if (count == 0) return constant(0);
  if (count == 1 && die->size == 1) return die;
  if (count > 0) {
    return pools_.find_or_make(count, std::bit_cast<std::intptr_t>(die.get()),
                               [&] { return pool_of({{count, die}}, where); });
  }
  return pool_of({{apply(Operator::subtract, 0, count, where), negated(die, where)}}, where);
}

Die Graph::mixed_pool(std::span<const Die> dice, Span where) {
  std::vector<Pool::Group> groups;
  for (const Die& die : dice) {
    if (die->empty()) continue;
    for (Pool::Group& group : groups_of(die)) {
      const auto alike = std::ranges::find_if(
          groups, [&](const Pool::Group& other) { return other.die == group.die && !other.dealt && !group.dealt; });
      if (alike == groups.end()) {
        groups.push_back(std::move(group));
      } else {
        alike->count = apply(Operator::add, alike->count, group.count, where);
      }
    }
  }
  return groups.empty() ? empty() : pool_of(std::move(groups), where);
}

Die Graph::hand(std::int64_t count, const Die& deck, Span where) {
  const std::uint64_t cards = count_cards(*deck);
  if (count < 0 || static_cast<std::uint64_t>(count) > cards) {
    fail(where, fmt::format("cannot draw {} from a deck of {} card{}", count, cards, cards == 1 ? "" : "s"));
  }
  return count == 0 ? constant(0) : pool_of({{count, deck, true}}, where);
}

/// `change` takes a die to a die, and an outcome to an outcome.
template <class Change>
Die Graph::each_die(const Die& pool, Change change, Span where) {
  std::vector<Pool::Group> groups = groups_of(pool);
  for (auto& group : groups) {
    if (group.dealt) {
      Faces cards = changed_cards(*group.die, change, budget_);
      const Bounds bounds{cards.outcomes.front(), cards.outcomes.back(), true};
      group.die = shared(std::move(cards), bounds, where);
    } else {
      group.die = change(group.die);
    }
  }
  return pool_of(std::move(groups), where);
}

Die Graph::negated(const Die& die, Span where) {
  struct Negate {
    Graph& graph;
    Span where;
    Outcome operator()(Outcome face) const { return apply(Operator::subtract, 0, face, where); }
    Die operator()(const Die& one) const {
      if (const auto* fair = one->as<Range>()) return graph.range((*this)(fair->high), (*this)(fair->low), where);
      return graph.binary(Operator::subtract, graph.constant(0), one, where);
    }
  };
  return die->empty() ? die : each_die(die, Negate{*this, where}, where);
}

Die Graph::scored(const Die& pool, const Staircase& score, Span where) {
  struct Score {
    Graph& graph;
    const Staircase& score;
    Span where;
    Outcome operator()(Outcome face) const { return score(face); }
    Die operator()(const Die& one) const { return graph.lookup(one, score, where); }
  };
  return pool->empty() ? empty() : each_die(pool, Score{*this, score, where}, where);
}

Die Graph::mapped(const Die& pool, const std::shared_ptr<const Mapping>& mapping, Span where) {
  struct Apply {
    Graph& graph;
    const std::shared_ptr<const Mapping>& mapping;
    Span where;
    Outcome operator()(Outcome face) const { return mapping->apply(face, 0); }
    Die operator()(const Die& one) const { return graph.map(one, graph.constant(0), mapping, where); }
  };
  return pool->empty() ? empty() : each_die(pool, Apply{*this, mapping, where}, where);
}

Die Graph::map(const Die& left, const Die& right, std::shared_ptr<const Mapping> mapping, Span where) {
  if (left->empty() || right->empty()) return empty();
  if (left->constant() && right->constant()) return constant(mapping->apply(left->bounds.low, right->bounds.low));
  const Bounds image = mapping->image;
  return shared(Map{left, right, std::move(mapping)}, image, where);
}

Die Graph::count(const Die& pool, const Staircase& score, Span where) {
  return this->pool(1, scored(pool, score, where), where);
}

Die Graph::keep(const Die& pool, std::span<const Keep::Run> runs, Span where) {
  if (pool->empty()) return empty();
  std::vector<Keep::Run> tidy = tidy_runs(runs, pool->size);
  if (tidy.empty()) return constant(0);
  if (tidy[0].count == pool->size) {
    const Die total = pool_of({{1, pool}}, where);
    return tidy[0].times == 1 ? total : binary(Operator::multiply, total, constant(tidy[0].times), where);
  }
  const auto& groups = pool->as<Pool>()->groups;
  Bounds each{highest_outcome, lowest_outcome, groups.size() == 1 && !groups[0].dealt && groups[0].die->bounds.tight};
  for (const auto& group : groups) {
    each.low = std::min(each.low, group.die->bounds.low);
    each.high = std::max(each.high, group.die->bounds.high);
  }
  Bounds bounds = exactly(0);
  for (const auto& run : tidy) bounds = added(bounds, scaled(scaled(each, run.count), run.times));
  return shared(Keep{pool, std::move(tidy)}, bounds, where);
}

Die Graph::keep_highest(const Die& pool, std::int64_t count, Span where) {
  const Keep::Run run{0, count, 1};
  return keep(pool, {&run, 1}, where);
}

Die Graph::keep_lowest(const Die& pool, std::int64_t count, Span where) {
  const Keep::Run run{pool->size - std::clamp<std::int64_t>(count, 0, pool->size), count, 1};
  return keep(pool, {&run, 1}, where);
}

Die Graph::counted(const Die& count, const Die& die, Span where) {
  if (count->empty() || die->empty()) return empty(1);
  return shared(Repeat{count, die}, apply(Operator::multiply, count->bounds, die->bounds), where);
}

Die Graph::repeat(const Die& count, const Die& die, Span where) {
  if (!count->constant() || die->empty()) return counted(count, die, where);
  return pool_of({{1, pool(count->bounds.low, die, where)}}, where);
}

Die Graph::binary(Operator op, const Die& left, const Die& right, Span where) {
  if (left->empty() || right->empty()) {
    const bool empty_is_zero = op == Operator::add || op == Operator::subtract || op == Operator::either;
    if (!empty_is_zero || (left->empty() && right->empty())) return empty();
    const Die& other = left->empty() ? right : left;
    if (op == Operator::either) return binary(op, other, constant(0), where);
    return op == Operator::subtract && left->empty() ? negated(other, where) : other;
  }
  if (left->constant() && right->constant()) return constant(apply(op, left->bounds.low, right->bounds.low, where));
  // A 0 on the left ends a recursion on the right.
  if (is_absorbed_by_zero(op) && left->may_hold_states() && !right->may_hold_states())
    return binary(op, right, left, where);
  if (op == Operator::add) {
    // 5d10 + 10d10 is the total of 15d10, which has a faster method than adding two tables, and rounds less.
    const auto [a, b] = std::pair(like_dice(left), like_dice(right));
    if (a.die == b.die && a.die->is<Range>()) {
      return pool(1, pool(apply(op, a.count, b.count, where), a.die, where), where);
    }
  }
  return shared(Binary{op, left, right}, apply(op, left->bounds, right->bounds), where);
}

Die Graph::lookup(const Die& die, Staircase table, Span where) {
  if (die->empty()) return empty();
  if (die->constant()) return constant(table(die->bounds.low));
  const Bounds bounds = table.image(die->bounds);
  return shared(Lookup{die, std::move(table)}, bounds, where);
}

Die Graph::filter(const Die& die, Staircase accepted, Span where) {
  if (die->empty()) return empty();
  Bounds bounds{die->bounds.low, die->bounds.high, false};
  const auto steps = accepted.steps();
  if (steps.size() > 1 && steps.front().value == 0) bounds.low = std::clamp(steps[1].from, bounds.low, bounds.high);
  if (steps.size() > 1 && steps.back().value == 0) {
    bounds.high = std::clamp(steps.back().from - 1, bounds.low, bounds.high);
  }
  return shared(Filter{die, std::move(accepted)}, bounds, where);
}

Die Graph::explode(const Die& die, Staircase again, std::int64_t depth, Span where) {
  if (die->empty()) return empty();
  Bounds bounds = Bounds::unknown();
  if (depth != Explode::endless) bounds = added(die->bounds, apply(Operator::multiply, die->bounds, {0, depth, false}));
  return shared(Explode{die, std::move(again), depth}, bounds, where);
}

Die Graph::choose(Choose choice, Span where) {
  const Die& first = choice.first;
  const Die& second = choice.second;
  if (first->empty() || second->empty() || first == second) return first->empty() ? second : first;
  const Bounds bounds{std::min(first->bounds.low, second->bounds.low),
                      std::max(first->bounds.high, second->bounds.high), false};
  return shared(std::move(choice), bounds, where);
}

Die Graph::steps(const Die& die, Span where) {
  if (die->empty()) return empty();
  return die->open || die->deferred ? shared(Steps{die}, {0, highest_outcome, false}, where) : constant(0);
}

Die Graph::rebuilt(const Die& die, const std::function<Die(const Die&)>& change) {
  const Span where = die->where;
  return match<Die>(
      die->recipe,
      [&](const Pool& it) {
        std::vector<Pool::Group> groups = it.groups;
        for (Pool::Group& group : groups) group.die = change(group.die);
        return pool_of(std::move(groups), where);
      },
      [&](const Keep& it) { return keep(change(it.pool), it.runs, where); },
      [&](const Repeat& it) { return counted(change(it.count), change(it.die), where); },
      [&](const Binary& it) { return binary(it.op, change(it.left), change(it.right), where); },
      [&](const Lookup& it) { return lookup(change(it.die), it.table, where); },
      [&](const Map& it) { return map(change(it.left), change(it.right), it.mapping, where); },
      [&](const Filter& it) { return filter(change(it.die), it.accepted, where); },
      [&](const Explode& it) { return explode(change(it.die), it.again, it.depth, where); },
      [&](const Choose& it) { return choose({change(it.first), change(it.second), it.minimises, it.worth}, where); },
      [&](AnyOf<Empty, Range, Faces, State, Steps, Expansion, Mixture>) { return die; });
}

}  // namespace oddsmith::dice
