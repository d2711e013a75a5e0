#include <algorithm>
#include <map>

#include "exact/accumulator.hpp"
#include "exact/keep.hpp"

namespace oddsmith::exact {
namespace {

/// A die's outcomes on either side of one face.
template <class W>
struct Split {
  Split(const Table<W>& die, Outcome face, const Places& places) {
    LongSum<W> after;
    for (std::size_t i = 0; i < die.size(); ++i) {
      const Outcome outcome = die.outcomes[i];
      if (outcome == face) {
        at = die.weights[i];
      } else if ((outcome > face) != places.highest_first()) {
        after += die.weights[i];
      } else {
        before.append(places.leading() ? places.gain(0, 1, outcome) : 0, die.weights[i]);
      }
    }
    later = after.value();
    if (places.leading() || before.empty()) return;
    before.recount();
    before = {{0}, {before.total}, before.total};
  }

  Table<W> before;  ///< What each adds to the sum.
  W at;
  W later;
};

}  // namespace

template <class W>
Table<W> keep_dealing(std::span<const Dice<W>> pool, const Places& places, Budget& budget) {
  Dealer<W> dealer(pool, places.highest_first(), budget);
  struct Sums {
    std::int64_t dealt;
    Accumulator<W> kept;
  };
  // Dealing lowers a state, so going up through them meets each before anything is added to it.
  std::map<typename Dealer<W>::Left, Sums> states;
  Reservation memory(budget);
  const auto sums_at = [&](auto state, std::int64_t dealt) -> Accumulator<W>& {
    auto place = states.lower_bound(state);
    if (place == states.end() || place->first != state) {
      place = states.emplace_hint(place, state, Sums{dealt, Accumulator<W>(budget)});
      memory.resize(states.size() * (sizeof(Sums) + 2048));
    }
    budget.spend(50);
    return place->second.kept;
  };
  sums_at(dealer.all(), 0).add(0, weight_of<W>(1));

  Accumulator<W> result(budget);
  for (std::size_t face = 0; face < dealer.faces().size(); ++face) {
    const Outcome value = dealer.faces()[face];
    for (std::size_t group = 0; group < dealer.groups(); ++group) {
      for (auto place = states.begin(); place != states.end();) {
        const auto& [state, sums] = *place;
        const std::int64_t left = dealer.left(state, group);
        const std::int64_t wanted = places.end() - sums.dealt;
        const auto [least, most] = dealer.options(group, face, left);
        for (std::int64_t k = std::max<std::int64_t>(least, 1); k <= most && k < wanted; ++k) {
          sums_at(dealer.after(state, group, k), sums.dealt + k)
              .add_shifted(sums.kept, places.gain(sums.dealt, sums.dealt + k, value), dealer.ways(group, face, left, k),
                           places.where());
        }
        if (most >= wanted) {
          W finish;
          for (std::int64_t k = std::max(least, wanted); k <= most; ++k) {
            add_product(finish, dealer.ways(group, face, left, k), dealer.rest(group, face + 1, left - k));
          }
          for (std::size_t other = 0; other < dealer.groups(); ++other) {
            if (other != group)
              finish *= dealer.rest(other, other < group ? face + 1 : face, dealer.left(state, other));
          }
          result.add_shifted(sums.kept, places.gain(sums.dealt, places.end(), value), finish, places.where());
        }
        budget.spend(10);
        place = least > 0 ? states.erase(place) : std::next(place);
      }
    }
  }
  return result.take();
}

template <class W>
Table<W> keep_unlike(std::span<const Dice<W>> pool, const Places& places, Budget& budget) {
  const std::vector<Outcome> faces = faces_of(pool, places.highest_first());
  const std::int64_t end = places.end();
  double count = 0;
  for (const Dice<W>& group : pool) count += group.count;
  const double cells = end * (end + 1.0);
  budget.foresee("keeping these dice", 5 * faces.size() * count * cells * words_of_pool(pool, budget),
                 2 * cells * sizeof(Accumulator<W>));

  Accumulator<W> result(budget);
  for (const Outcome face : faces) {
    // The sums of the dice before this face, by their number and by the number at it, as far as that is needed.
    const auto cell = [&](std::int64_t before, std::int64_t at) {
      return before * (end + 1) + std::min(at, end - before);
    };
    std::vector<Accumulator<W>> sums;
    sums.reserve(static_cast<std::size_t>(cells));
    while (sums.size() < cells) sums.emplace_back(budget);
    sums[0].add(0, weight_of<W>(1));
    for (const Dice<W>& group : pool) {
      const Split<W> die(*group.die, face, places);
      for (std::int64_t i = 0; i < group.count; ++i) {
        for (std::int64_t before = end - 1; before >= 0; --before) {
          for (std::int64_t at = end - before; at >= 0; --at) {
            Accumulator<W>& from = sums[cell(before, at)];
            if (from.untouched()) continue;
            for (std::size_t k = 0; k < die.before.size() && before + 1 < end; ++k) {
              sums[cell(before + 1, at)].add_shifted(from, die.before.outcomes[k], die.before.weights[k],
                                                     places.where());
            }
            const bool enough = at == end - before;
            if (!enough && !die.at.is_zero()) sums[cell(before, at + 1)].add_shifted(from, 0, die.at, places.where());
            from.scale(enough ? die.at + die.later : die.later);
          }
        }
      }
    }
    for (std::int64_t before = 0; before < end; ++before) {
      result.add_shifted(sums[cell(before, end)], places.gain(before, end, face), weight_of<W>(1), places.where());
    }
  }
  return result.take();
}

#define INSTANTIATE(W)                                                              \
  template Table<W> keep_dealing(std::span<const Dice<W>>, const Places&, Budget&); \
  template Table<W> keep_unlike(std::span<const Dice<W>>, const Places&, Budget&);
INSTANTIATE(Real)
INSTANTIATE(Natural)

}  // namespace oddsmith::exact
