#include "notation/pools.hpp"

#include <algorithm>

namespace oddsmith::notation {
namespace {

bool selects_or_counts(const Modifier& modifier) {
  return modifier.as<Selection>() != nullptr || modifier.as<Count>() != nullptr;
}

/// Applies the modifiers of a term in turn. It is a value, so that each branch of an expansion can go on from a copy.
struct Course {
  Builder build;
  std::span<const Modifier> rest;
  std::shared_ptr<const Sides> sides;
  Die fresh;  ///< A newly rolled die.
  bool rerolls_extras;
  Play play;

  Die operator()(Hand hand) const {
    if (rest.empty() && play) return play(std::move(hand));
    if (!play && std::ranges::all_of(rest, selects_or_counts)) {
      return select_and_count(build, std::move(hand), rest, *sides);
    }
    Course next = *this;
    next.rest = rest.subspan(1);
    return std::visit([&](const auto& rule) { return next.after(rule, std::move(hand)); }, rest[0].rule);
  }

  /// `die`, but where it shows one of `set`, what `instead` makes of a die that shows only those.
  template <class Instead>
  [[nodiscard]] Die where_shown(const Die& die, const Staircase& set, Instead instead) const {
    if (!build.can_show(die, set)) return die;
    if (!build.can_show(die, complement(set))) return instead(die);
    const Die changed = instead(only(die, set));
    const Die unchanged = only(die, complement(set));
    return build.given(build.graph.lookup(die, set, build.where),
                       [=](Outcome shown) { return shown != 0 ? changed : unchanged; });
  }

  [[nodiscard]] Die only(const Die& die, const Staircase& set) const {
    if (!build.can_show(die, complement(set))) return die;
    const Die filtered = build.graph.filter(die, set, build.where);
    return filtered->bounds.low == filtered->bounds.high ? build.graph.constant(filtered->bounds.low) : filtered;
  }

  Die after(const Reroll& reroll, Hand hand) {
    const Staircase rerolled = passing(reroll.tests, *sides);
    const Die replacement = reroll.once ? fresh : only(fresh, complement(rerolled));
    const auto reroll_one = [&](const Die& die) {
      if (die == fresh && !reroll.once) return replacement;
      return where_shown(die, rerolled, [&](const Die&) { return replacement; });
    };
    hand.change_each(reroll_one);
    if (rerolls_extras) fresh = hand.groups.empty() ? fresh : hand.groups[0].die;
    return (*this)(std::move(hand));
  }

  Die after(const Clamp& clamp, Hand hand) const {
    hand.change_each([&](const Die& die) { return build.binary(clamp.op, die, clamp.bound); });
    return (*this)(std::move(hand));
  }

  Die after(const Count& count, Hand hand) const {
    const Staircase scores = scoring(count, *sides);
    hand.change_each([&](const Die& die) { return build.graph.lookup(die, scores, build.where); });
    return (*this)(std::move(hand));
  }

  Die after(const Selection&, Hand hand) {
    const Modifier* first = rest.data() - 1;
    while (!rest.empty() && rest[0].as<Selection>() != nullptr) rest = rest.subspan(1);
    return with_kept_dice(build, std::move(hand), {first, rest.data()}, *this);
  }

  Die after(const Explosion& explosion, Hand hand) const {
    const Staircase again = passing(explosion.tests, *sides);
    // Separate dice that are only added up come to the same as compounded ones.
    if (explosion.compound || (rest.empty() && !play)) {
      hand.change_each([&](const Die& die) { return compounded(die, explosion, again); });
      return (*this)(std::move(hand));
    }
    return with_extras_counted(build, std::move(hand), [*this, &explosion, again](const Hand& counted) {
      return explode_apart(counted, {}, explosion, again);
    });
  }

  [[nodiscard]] Die compounded(const Die& die, const Explosion& explosion, const Staircase& again) const {
    const std::int64_t depth = explosion.once ? 1 : dice::Explode::endless;
    if (!build.can_show(die, again)) return die;
    if (die == fresh && !explosion.penetrating) return build.graph.explode(die, again, depth, build.where);
    const Outcome loss = explosion.penetrating ? 1 : 0;
    Staircase lowered(again(dice::lowest_outcome));
    for (const auto& step : again.steps().subspan(1)) lowered.set_from(step.from - loss, step.value);
    const Die one_more = build.binary(Operator::subtract, fresh, loss);
    if (die == fresh) {  // Every roll loses 1, and the first gets it back.
      return build.binary(Operator::add, build.graph.explode(one_more, lowered, depth, build.where), loss);
    }
    const Die more = explosion.once ? one_more : build.graph.explode(one_more, lowered, depth, build.where);
    return where_shown(die, again, [&](const Die& shown) { return build.binary(Operator::add, shown, more); });
  }

  /// Adds `runs` newly rolled dice, each with the extras that it leads to.
  void add_runs(Hand& hand, std::int64_t runs, const Staircase& again, Outcome loss) const {
    if (runs == 0) return;
    hand.add(runs, build.binary(Operator::subtract, only(fresh, complement(again)), loss));
    if (!build.can_show(fresh, again)) return;
    hand.extras.push_back({runs, fresh, again, build.binary(Operator::subtract, only(fresh, again), loss)});
  }

  /// Moves the groups of `waiting` to `done`, one at a time, with the dice that their explosions add.
  [[nodiscard]] Die explode_apart(Hand waiting, Hand done, const Explosion& explosion, const Staircase& again) const {
    if (waiting.groups.empty()) return (*this)(std::move(done));
    const dice::Pool::Group group = waiting.groups.back();
    waiting.groups.pop_back();
    if (group.die == fresh && !explosion.once && !explosion.penetrating) {
      add_runs(done, group.count, again, 0);
      return explode_apart(std::move(waiting), std::move(done), explosion, again);
    }
    const Die exploding = build.graph.pool(group.count, build.graph.lookup(group.die, again, build.where), build.where);
    return build.given(exploding, [=, *this, &explosion](Outcome count) {
      const Outcome loss = explosion.penetrating ? 1 : 0;
      Hand hand = done;
      if (count < group.count) hand.add(group.count - count, only(group.die, complement(again)));
      if (count > 0) hand.add(count, only(group.die, again));
      if (explosion.once) {
        hand.add(count, build.binary(Operator::subtract, fresh, loss));
      } else {
        add_runs(hand, count, again, loss);
      }
      return explode_apart(waiting, std::move(hand), explosion, again);
    });
  }
};

}  // namespace

Die lower_dice(const Builder& build, const Dice& dice, std::int64_t count, const Sides& sides, const Play& play) {
  require_an_end(dice, sides);
  const Die fresh = sides.listed.empty() ? build.graph.range(sides.low, sides.high, build.where)
                                         : build.graph.faces(sides.listed, build.where);
  Hand hand;
  hand.add(count, fresh);
  const Course course{build, dice.modifiers, std::make_shared<Sides>(sides), fresh, dice.rerolls_extras, play};
  return course(std::move(hand));
}

Die select_and_count(const Builder& build, Hand hand, std::span<const Modifier> modifiers, const Sides& sides,
                     std::int64_t denominator) {
  const Count* count = modifiers.empty() ? nullptr : modifiers.back().as<Count>();
  if (count == nullptr) return kept_total(build, std::move(hand), modifiers, nullptr);
  const Staircase scores = scoring(*count, sides, denominator);
  return kept_total(build, std::move(hand), modifiers.first(modifiers.size() - 1), &scores);
}

}  // namespace oddsmith::notation
