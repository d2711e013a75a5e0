#include <algorithm>
#include <map>

#include "exact/keeps/keep.hpp"
#include "exact/tables/accumulator.hpp"

namespace oddsmith::exact {

template <class W>
Table<W> keep_dealing(std::span<const Dice<W>> pool, const Places& places, Budget& budget) {
  Dealer<W> dealer(pool, places.highest_first(), budget);
  // Any number of a group's dice may take one face, and the weight of each such number is kept.
  const double dice = std::ranges::max(pool, {}, &Dice<W>::count).count;
  budget.foresee("keeping these dice", 5 * dice, dice * sizeof(W));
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

template Table<Real> keep_dealing(std::span<const Dice<Real>>, const Places&, Budget&);
template Table<Natural> keep_dealing(std::span<const Dice<Natural>>, const Places&, Budget&);

}  // namespace oddsmith::exact
