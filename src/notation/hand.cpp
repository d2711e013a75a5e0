#include "notation/hand.hpp"

#include <algorithm>
#include <map>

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

/// The extras of a hand, counted face by face from one end.
class FaceCounts {
 public:
  FaceCounts(const Builder& build, const Extras& extras, bool from_top)
      : build_(build), extras_(extras), from_top_(from_top), faces_(build.solver.outcomes(extras.die)) {
    if (from_top) std::ranges::reverse(faces_);
    if (faces_.size() == 1) return;
    // One roll of a run: an extra die, or else the end of the run, which shows as a face beyond all the others.
    const Die end = build.graph.constant(dice::apply(Operator::add, faces_[0], from_top ? 1 : -1, build.where));
    roll_ = build.given(build.graph.lookup(extras.source, extras.again, build.where),
                        [end, die = extras.die](Outcome again) { return again != 0 ? die : end; });
  }

  [[nodiscard]] std::span<const Outcome> faces() const { return faces_; }

  /// How many extras show this face, but at most `most`, given that `placed` of them show earlier ones. Pass over the
  /// rolls of later faces: a streak of this one then stops at an earlier face, or where a run ends.
  [[nodiscard]] Die showing(std::size_t face, std::int64_t placed, std::int64_t most) const {
    if (faces_.size() == 1) return build_.binary(Operator::minimum, count_of(build_, extras_), most);
    const Outcome value = faces_[face];
    const Staircase seen =
        from_top_ ? Staircase::between(value, dice::highest_outcome) : Staircase::between(dice::lowest_outcome, value);
    const Die count = count_hits(build_, build_.graph.filter(roll_, seen, build_.where),
                                 Staircase::between(value, value), extras_.runs + placed);
    return build_.binary(Operator::minimum, count, most);
  }

 private:
  Builder build_;
  Extras extras_;
  bool from_top_;
  std::vector<Outcome> faces_;
  Die roll_;
};

/// Adds to a hand the `most` extras that lie nearest one end, and plays on. That has finitely many cases.
Die with_nearest_extras(const Builder& build, const std::shared_ptr<const FaceCounts>& counts, std::size_t face,
                        std::int64_t placed, std::int64_t most, const Hand& hand, const Play& play) {
  if (placed == most || face == counts->faces().size()) return play(hand);
  return build.given(counts->showing(face, placed, most - placed), [=](Outcome more) {
    Hand larger = hand;
    larger.add(more, build.graph.constant(counts->faces()[face]));
    return with_nearest_extras(build, counts, face + 1, placed + more, most, larger, play);
  });
}

/// The same for a keep of fixed top places, where every extra beats every other die. Only the number of places that
/// earlier faces have filled then matters, so the cases do not multiply.
class TopPlaces : public std::enable_shared_from_this<TopPlaces> {
 public:
  TopPlaces(const Builder& build, Hand hand, Places places)
      : build_(build), hand_(std::move(hand)), places_(places), counts_(build, hand_.extras[0], true) {}

  /// The kept total of the dice that show none of the top `face` faces, when `placed` dice show one of them.
  Die below(std::size_t face, std::int64_t placed) {
    const std::int64_t left = places_.first + places_.count - placed;
    if (left <= 0) return build_.graph.constant(0);
    if (face == counts_.faces().size()) return keep(build_, hand_, {places_.first - placed, places_.count});
    if (const auto known = known_.find({face, placed}); known != known_.end()) return known->second;
    const Die die =
        build_.given(counts_.showing(face, placed, left), [self = shared_from_this(), face, placed](Outcome more) {
          const Builder& build = self->build_;
          const std::int64_t kept = std::max<std::int64_t>(0, placed + more - std::max(placed, self->places_.first));
          return build.binary(Operator::add, self->below(face + 1, placed + more),
                              dice::apply(Operator::multiply, kept, self->counts_.faces()[face], build.where));
        });
    return known_[{face, placed}] = die;
  }

 private:
  Builder build_;
  Hand hand_;
  Places places_;
  FaceCounts counts_;
  std::map<std::pair<std::size_t, std::int64_t>, Die> known_;
};

bool extras_beat_the_rest(const Builder& build, const Hand& hand) {
  if (hand.extras.size() != 1) return false;
  const Outcome lowest = build.solver.outcomes(hand.extras[0].die).front();
  const Staircase higher = complement(Staircase::between(dice::lowest_outcome, lowest));
  return std::ranges::none_of(hand.groups, [&](const auto& group) { return build.can_show(group.die, higher); });
}

/// The total without the `above` highest and `below` lowest dice, where every extra beats every other die. The extras
/// must be alike unless none is dropped.
Die without_ends(const Builder& build, const Hand& hand, std::int64_t above, std::int64_t below) {
  const Extras& extras = hand.extras[0];
  const std::int64_t size = size_of(build, hand);
  const Die count = count_of(build, extras);
  const auto others = [=](std::int64_t dropped) { return keep(build, hand, {dropped, size - below - dropped}); };
  if (above == 0) return build.binary(Operator::add, others(0), total_of(build, count, extras.die));
  return build.given(build.binary(Operator::minimum, count, above), [=](Outcome dropped) {
    if (dropped < above) return others(above - dropped);
    const Die enough = build.graph.filter(count, Staircase::between(above, dice::highest_outcome), build.where);
    return build.binary(Operator::add, others(0),
                        total_of(build, build.binary(Operator::subtract, enough, above), extras.die));
  });
}

/// A keep of a hand with extras that does not go through their endless numbers. Null where there is no such way.
Die keep_with_extras(const Builder& build, Hand hand, std::span<const Modifier> selections) {
  // Among a great many dice, the kept places are near the top, near the bottom, or all but a few.
  constexpr std::int64_t many = std::int64_t{1} << 60;
  const Places places = kept_places(selections, many);
  if (places.count == 0) return build.graph.constant(0);
  const std::int64_t below = many - places.first - places.count;
  const bool near_top = below > many / 2;
  const bool near_bottom = places.first > many / 2;
  const std::int64_t size = size_of(build, hand);
  const bool on_top = extras_beat_the_rest(build, hand);
  if (!near_top && !near_bottom) {
    const bool alike = places.first == 0 || build.solver.outcomes(hand.extras[0].die).size() == 1;
    return on_top && alike && below <= size ? without_ends(build, hand, places.first, below) : Die();
  }

  // Whether even the fewest dice that there can be fill those places.
  const Places fewest = kept_places(selections, size);
  const bool filled = fewest == Places{near_top ? places.first : size - below - places.count, places.count};
  if (on_top && near_bottom && filled) return keep(build, hand, fewest);
  if (on_top && near_top && (filled || selections.size() == 1)) {
    return std::make_shared<TopPlaces>(build, std::move(hand), places)->below(0, 0);
  }
  std::int64_t most = (near_top ? places.first : below) + places.count;
  for (const Modifier& selection : filled ? selections.first(0) : selections) {
    most = dice::apply(Operator::add, most, selection.as<Selection>()->count, build.where);
  }
  const auto counts = std::make_shared<const FaceCounts>(build, hand.extras.back(), near_top);
  hand.extras.pop_back();
  return with_nearest_extras(build, counts, 0, 0, most, hand,
                             [=](Hand larger) { return kept_total(build, std::move(larger), selections, nullptr); });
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
    if (places.count == size_of(build, counted)) return play(counted);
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
  if (Die die = hand.extras.empty() ? Die() : keep_with_extras(build, hand, selections)) return die;
  return with_extras_counted(build, std::move(hand), [=](const Hand& counted) {
    return keep(build, counted, kept_places(selections, size_of(build, counted)));
  });
}

}  // namespace oddsmith::notation
