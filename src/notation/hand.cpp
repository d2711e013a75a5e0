#include "notation/hand.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace oddsmith::notation {
namespace {

std::int64_t size_of(const Builder& build, const Hand& hand) {
  std::int64_t size = 0;
  for (const auto& group : hand.groups) size = dice::apply(Operator::add, size, group.count, build.where);
  return size;
}

Die keep(const Builder& build, const Hand& hand, Places places) {
  const dice::Keep::Run run{places.first, places.count, 1};
  return build.graph.keep(pool_of(build, hand), {&run, 1}, build.where);
}

/// How often `die` shows one of `hits` before it has shown something else `runs` times.
Die count_hits(const Builder& build, const Die& die, const Staircase& hits, std::int64_t runs) {
  const Die one_run = build.graph.explode(build.graph.lookup(die, hits, build.where), Staircase::between(1, 1),
                                          dice::Explode::endless, build.where);
  return build.graph.pool(runs, one_run, build.where);
}

Die count_of(const Builder& build, const Extras& extras) {
  return count_hits(build, extras.source, extras.again, extras.runs);
}

Die total_of(const Builder& build, const Die& count, const Die& die) {
  return die->constant() ? build.binary(Operator::multiply, count, die) : build.graph.repeat(count, die, build.where);
}

/// A keep of the top places when every extra die beats the rest. The extras fill those places face by face, from the
/// highest, and each count matters only up to the places left. So nothing endless is left to sum.
class TopPlaces : public std::enable_shared_from_this<TopPlaces> {
 public:
  TopPlaces(const Builder& build, Hand hand, Places places)
      : build_(build), hand_(std::move(hand)), places_(places), faces_(build.solver.outcomes(extras().die)) {}

  /// The kept total of the dice that show none of the top `face` faces, when `placed` dice show one of them.
  Die below(std::size_t face, std::int64_t placed) {
    const std::int64_t left = places_.first + places_.count - placed;
    if (left <= 0) return build_.graph.constant(0);
    if (face == faces_.size()) return keep(build_, hand_, {places_.first - placed, places_.count});
    if (const auto known = known_.find({face, placed}); known != known_.end()) return known->second;

    const Outcome value = faces_[faces_.size() - 1 - face];
    const Die count = build_.binary(Operator::minimum, count_showing(face, placed), left);
    return known_[{face, placed}] = build_.given(count, [self = shared_from_this(), face, placed, value](Outcome more) {
      const Builder& build = self->build_;
      const std::int64_t kept = std::max<std::int64_t>(0, placed + more - std::max(placed, self->places_.first));
      return build.binary(Operator::add, self->below(face + 1, placed + more),
                          dice::apply(Operator::multiply, kept, value, build.where));
    });
  }

 private:
  [[nodiscard]] const Extras& extras() const { return hand_.extras[0]; }

  /// Pass over the rolls that explode on lower faces. A run of this face then ends at a last die or a higher face.
  [[nodiscard]] Die count_showing(std::size_t face, std::int64_t placed) const {
    if (faces_.size() == 1) return count_of(build_, extras());
    const Outcome value = faces_[faces_.size() - 1 - face];
    const Staircase seen =
        complement(extras().again).combined(Operator::either, Staircase::between(value, dice::highest_outcome));
    return count_hits(build_, build_.graph.filter(extras().source, seen, build_.where),
                      Staircase::between(value, value), extras().runs + placed);
  }

  Builder build_;
  Hand hand_;
  Places places_;
  std::vector<Outcome> faces_;
  std::map<std::pair<std::size_t, std::int64_t>, Die> known_;
};

/// A keep with finitely many cases, for the usual hand whose extras are no lower than any other die. Null where there
/// is no such way.
Die keep_below_extras(const Builder& build, const Hand& hand, std::span<const Modifier> selections) {
  if (hand.extras.size() != 1) return {};
  const Extras& extras = hand.extras[0];
  const std::vector<Outcome> faces = build.solver.outcomes(extras.die);
  const Staircase higher = complement(Staircase::between(dice::lowest_outcome, faces.front()));
  if (std::ranges::any_of(hand.groups, [&](const auto& group) { return build.can_show(group.die, higher); })) return {};

  // The places among endlessly many dice, and whether the fewest that there can be are treated alike.
  constexpr std::int64_t many = std::int64_t{1} << 60;
  const std::int64_t size = size_of(build, hand);
  const Places places = kept_places(selections, many);
  const Places fewest = kept_places(selections, size);
  const std::int64_t below = many - places.first - places.count;
  if (places.count == 0) return build.graph.constant(0);
  if (places.first > many / 2) {
    return fewest == Places{size - below - places.count, places.count} ? keep(build, hand, fewest) : Die();
  }
  if (below > many / 2) {
    const std::int64_t first = std::min(places.first, size);
    const bool alike = fewest == Places{first, std::min(places.count, size - first)} &&
                       (first + fewest.count == places.first + places.count || selections.size() == 1);
    const bool plain = faces.size() == 1 || extras.die == build.graph.filter(extras.source, extras.again, build.where);
    return alike && plain ? std::make_shared<TopPlaces>(build, hand, places)->below(0, 0) : Die();
  }
  if (below > size || (places.first > 0 && faces.size() > 1)) return {};
  const Die count = count_of(build, extras);
  const std::int64_t above = places.first;
  return build.given(
      above == 0 ? build.graph.constant(0) : build.binary(Operator::minimum, count, above), [=](Outcome dropped) {
        const Die rest = keep(build, hand, {above - dropped, size - below - (above - dropped)});
        if (dropped < above) return rest;
        const Die enough =
            above == 0 ? count
                       : build.graph.filter(count, Staircase::between(above, dice::highest_outcome), build.where);
        return build.binary(Operator::add, rest,
                            total_of(build, build.binary(Operator::subtract, enough, above), extras.die));
      });
}

/// The same steps, with each outcome taken to the lowest of its step, or to the highest in the first step.
Staircase coarsened(const Staircase& scores) {
  const auto steps = scores.steps();
  Staircase coarse(steps[1].from - 1);
  for (const auto& step : steps.subspan(1)) coarse.set_from(step.from, step.from);
  return coarse;
}

}  // namespace

Die pool_of(const Builder& build, const Hand& hand) {
  if (hand.groups.empty()) return build.graph.constant(0);
  std::vector<Die> pools;
  pools.reserve(hand.groups.size());
  for (const auto& group : hand.groups) pools.push_back(build.graph.pool(group.count, group.die, build.where));
  return pools.size() == 1 ? pools[0] : build.graph.mixed_pool(pools, build.where);
}

Die total(const Builder& build, const Hand& hand) {
  Die sum = pool_of(build, hand);
  for (const Extras& extras : hand.extras) {
    sum = build.binary(Operator::add, sum, total_of(build, count_of(build, extras), extras.die));
  }
  return sum;
}

Die with_extras_counted(const Builder& build, Hand hand, const Play& play) {
  if (hand.extras.empty()) return play(std::move(hand));
  const Extras extras = std::move(hand.extras.back());
  hand.extras.pop_back();
  return build.given(count_of(build, extras), [=](Outcome count) {
    Hand counted = hand;
    counted.add(count, extras.die);
    return with_extras_counted(build, std::move(counted), play);
  });
}

Die with_kept_dice(const Builder& build, Hand hand, std::span<const Modifier> selections, const Play& play) {
  return with_extras_counted(build, std::move(hand), [=](const Hand& counted) {
    const Places places = kept_places(selections, size_of(build, counted));
    if (places.count == 0) return play({});
    const auto play_on = [=](std::span<const Outcome> dice) {
      Hand kept;
      for (auto run = dice.begin(); run != dice.end();) {
        const auto end = std::upper_bound(run, dice.end(), *run, std::greater());
        kept.add(end - run, build.graph.constant(*run));
        run = end;
      }
      return play(std::move(kept));
    };
    if (places.count == 1)
      return build.given(keep(build, counted, places), [=](Outcome die) { return play_on({&die, 1}); });
    const dice::Argument roll{pool_of(build, counted), dice::Argument::Reading::roll};
    return build.expand({&roll, 1}, [=](std::span<const dice::Drawn> drawn) {
      return dice::Branch{.die = play_on(drawn[0].roll.subspan(places.first, places.count))};
    });
  });
}

Die kept_total(const Builder& build, Hand hand, std::span<const Modifier> selections, const Staircase* scores) {
  const auto look_up = [build](Hand& dice, const Staircase& table) {
    dice.change_each([&](const Die& die) { return build.graph.lookup(die, table, build.where); });
  };
  if (scores != nullptr) {
    // Scores that rise with the faces sort as the faces do. Those that fall do so once they are negated.
    if (selections.empty() || std::ranges::is_sorted(scores->steps(), {}, &Staircase::Step::value)) {
      look_up(hand, *scores);
    } else if (std::ranges::is_sorted(scores->steps(), std::greater(), &Staircase::Step::value)) {
      const Staircase negated = Staircase(0).combined(Operator::subtract, *scores);
      return build.binary(Operator::subtract, build.graph.constant(0),
                          kept_total(build, std::move(hand), selections, &negated));
    } else {
      look_up(hand, coarsened(*scores));
      return with_kept_dice(build, std::move(hand), selections, [build, scores = *scores](Hand kept) {
        return kept_total(build, std::move(kept), {}, &scores);
      });
    }
  }
  if (selections.empty()) return total(build, hand);
  if (Die die = keep_below_extras(build, hand, selections)) return die;
  return with_extras_counted(build, std::move(hand), [=](const Hand& counted) {
    return keep(build, counted, kept_places(selections, size_of(build, counted)));
  });
}

}  // namespace oddsmith::notation
