// Pools. A small one is a column for each of its dice, sorted by a network of minima and maxima. In a large one the
// dice of a single trial fill columns of their own, and are counted by face.

#include <algorithm>
#include <numeric>

#include "oddsmith/random/sample.hpp"
#include "sample/roller.hpp"

namespace oddsmith::sampling {
namespace {

using dice::Operator;

// A network costs the number of dice times the number of places, and dealing by columns the square of the hand.
constexpr double largest_network = 16'384;
constexpr std::int64_t largest_hand_in_columns = 128;

bool has_large_hand(const dice::Node& pool) {
  return std::ranges::any_of(pool.as<dice::Pool>()->groups,
                             [](const auto& group) { return group.dealt && group.count > largest_hand_in_columns; });
}

bool suits_network(const dice::Node& pool, std::int64_t places) {
  return (places <= 32 || static_cast<double>(pool.size) * places <= largest_network) && !has_large_hand(pool);
}

/// The total of some places of a roll, whose outcomes come highest first with the number of dice that show each.
Outcome total_of(std::span<const std::pair<Outcome, std::int64_t>> showing, std::span<const dice::Keep::Run> runs,
                 Span where) {
  Outcome total = 0;
  auto face = showing.begin();
  std::int64_t passed = 0;
  for (const auto& [first, count, times] : runs) {
    for (std::int64_t place = first; place < first + count;) {
      while (passed + face->second <= place) passed += face++->second;
      const std::int64_t end = std::min(passed + face->second, first + count);
      const Outcome sum = dice::apply(Operator::multiply, face->first, end - place, where);
      total = dice::apply(Operator::add, total, dice::apply(Operator::multiply, sum, times, where), where);
      place = end;
    }
  }
  return total;
}

}  // namespace

/// Each column that is visited may be borrowed.
void Roller::for_each_die(const dice::Node& pool, std::size_t trials, const std::function<void(Column)>& visit) {
  const auto together = static_cast<std::int64_t>(column_capacity / trials);
  for (const auto& group : pool.as<dice::Pool>()->groups) {
    if (group.dealt) deal(group, trials, visit);
    for (std::int64_t left = group.dealt ? 0 : group.count; left > 0; left -= together) {
      const std::int64_t count = std::min(left, together);
      Column dice = lend(*group.die, count * trials);
      if (count == 1) {
        visit(std::move(dice));
      } else {
        for (std::int64_t i = 0; i < count; ++i) visit(dice.part(i * trials, trials));
      }
    }
  }
}

void Roller::deal(const dice::Pool::Group& hand, std::size_t trials, const std::function<void(Column)>& visit) {
  // A card is drawn by its place among those that are left. Putting back the earlier cards, last first, turns that
  // into its place in the whole deck.
  std::vector<Column> draws;
  for (std::int64_t i = 0; i < hand.count; ++i) {
    budget_.spend(i * (20 + trials / 8));
    visit(lend_faces(*hand.die, [&](Extent deck) {
      draws.push_back(owned(tray_.roll({deck.low, deck.high - i}, trials)));
      draws.back() = rebased(std::move(draws.back()), deck);
      Column card = owned(draws.back().view());
      for (std::int64_t earlier = i - 1; earlier >= 0; --earlier) {
        kernels::pair(kernels::Pairing::skip, deck.width(), card.lanes(), card.lanes(), draws[earlier].lanes(), 0,
                      trials);
      }
      return card;
    }));
  }
}

Roller::Showing Roller::roll_once(const dice::Node& pool) {
  Showing showing;
  Reservation memory(budget_);
  const auto tidy = [&] {
    std::ranges::sort(showing, std::greater());
    auto last = showing.begin();
    for (auto face = last + 1; face < showing.end(); ++face) {
      if (face->first == last->first) {
        last->second += face->second;
      } else {
        *++last = *face;
      }
    }
    showing.erase(last + 1, showing.end());
  };
  const Sink note = [&](Outcome outcome, std::uint64_t dice) {
    if (showing.size() == showing.capacity() && showing.size() >= column_capacity) {
      tidy();
      memory.resize(3 * showing.size() * sizeof showing[0]);
      showing.reserve(2 * showing.size());
    }
    showing.emplace_back(outcome, dice);
  };
  for (const auto& [count, die, dealt] : pool.as<dice::Pool>()->groups) {
    Histogram histogram(note, std::min<std::int64_t>(count, 1 << 16));
    if (dealt) {
      const Reservation cards_memory(budget_, 32 * static_cast<std::size_t>(std::min<std::int64_t>(count, 1LL << 50)));
      budget_.spend(5 * count);
      histogram.add(lend_faces(*die, [&, size = count](Extent deck) {
        std::vector<std::uint64_t> places(size);
        oddsmith::sample(places, deck.span() + 1, tray_.rng());
        return Column::generate(shelf_, size, [&](std::size_t i) { return deck.at(places[i]); });
      }));
    }
    for (std::int64_t left = dealt ? 0 : count; left > 0; left -= column_capacity) {
      histogram.add(lend(*die, std::min<std::int64_t>(left, column_capacity)));
      if (left % (std::int64_t{1} << 30) < std::int64_t{column_capacity}) histogram.flush();
    }
    histogram.flush();
  }
  tidy();
  return showing;
}

Column Roller::roll_total(const dice::Node& pool, std::size_t trials) {
  if (has_large_hand(pool) || (trials < 32 && pool.size > 64)) {
    const dice::Keep::Run all{0, pool.size, 1};
    return Column::generate(shelf_, trials,
                            [&](std::size_t) { return total_of(roll_once(pool), {&all, 1}, pool.where); });
  }
  Sum sum(pool.where);
  for_each_die(pool, trials, [&](Column die) { sum.add(std::move(die)); });
  return sum.take();
}

Column Roller::roll_keep(const dice::Node& die, std::size_t trials) {
  const auto& runs = die.as<dice::Keep>()->runs;
  const dice::Node& pool = *die.as<dice::Keep>()->pool;
  const std::int64_t above = runs.front().first;
  const std::int64_t below = pool.size - runs.back().first - runs.back().count;
  // Where few dice are left out, all at one end, it is quicker to find those and take them off the total.
  const bool subtracts = runs.size() == 1 && runs[0].times == 1 && (above == 0 || below == 0) &&
                         above + below < runs[0].count && pool.bounds.known();
  const bool highest = subtracts ? above != 0 : below >= above;
  const std::int64_t places = subtracts ? above + below : pool.size - std::max(above, below);
  if (!suits_network(pool, places)) {
    return Column::generate(shelf_, trials, [&](std::size_t) { return total_of(roll_once(pool), runs, die.where); });
  }

  Ranking ranking(places, highest);
  Sum all(die.where);
  for_each_die(pool, trials, [&](Column one) {
    ranking.add(one.view());
    if (subtracts) all.add(std::move(one));
  });
  std::vector<Column> ranks = ranking.take();
  Sum sum(die.where);
  if (subtracts) {
    for (Column& rank : ranks) sum.add(std::move(rank));
    return confined(apply(Operator::subtract, all.take(), sum.take(), die.where), die.bounds);
  }
  for (const auto& [first, count, times] : runs) {
    for (std::int64_t place = first; place < first + count; ++place) {
      Column rank = std::move(ranks[highest ? place : pool.size - 1 - place]);
      if (times != 1)
        rank = apply(Operator::multiply, std::move(rank), Column::filled(shelf_, trials, times), die.where);
      sum.add(std::move(rank));
    }
  }
  return sum.take();
}

std::vector<Column> Roller::roll_sorted(const dice::Node& pool, std::size_t trials) {
  if (suits_network(pool, pool.size)) {
    Ranking ranking(pool.size, true);
    for_each_die(pool, trials, [&](Column die) { ranking.add(std::move(die)); });
    return ranking.take();
  }
  budget_.foresee("one sorted roll of this pool", 0, (8.0 * trials + 700) * pool.size);
  const std::size_t size = pool.size;
  std::vector<Outcome> by_place(size * trials);
  for (std::size_t trial = 0; trial < trials; ++trial) {
    std::size_t place = 0;
    for (const auto& [outcome, dice] : roll_once(pool)) {
      for (std::int64_t i = 0; i < dice; ++i) by_place[place++ * trials + trial] = outcome;
    }
  }
  std::vector<Column> ranks;
  ranks.reserve(size);
  for (std::size_t place = 0; place < size; ++place)
    ranks.push_back(Column::of(shelf_, {&by_place[place * trials], trials}));
  return ranks;
}

}  // namespace oddsmith::sampling
