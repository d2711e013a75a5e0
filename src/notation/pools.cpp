#include "notation/pools.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/format.hpp"
#include "dice/rolling_again.hpp"

namespace oddsmith::notation {
namespace {

using dice::Again;
using Faces = std::span<const Outcome>;

// Dice that are rolled one after another each take a level of the stack.
constexpr std::int64_t most_dice_in_turn = 100;

void require_few_in_turn(std::int64_t count, Span where) {
  if (count > most_dice_in_turn)
    refuse(where, fmt::format("this rule is worked out for at most {} dice", most_dice_in_turn));
}

bool selects_or_values(const Modifier& modifier) { return modifier.is<Selection>() || values(modifier); }

/// Rolls dice one at a time, and rolls a repeat again. Rolls that hold the same faces share what follows.
class UniqueRolls : public std::enable_shared_from_this<UniqueRolls> {
 public:
  UniqueRolls(const Builder& build, std::int64_t count, Again repeats, Play play)
      : build_(build),
        count_(count),
        repeats_(std::move(repeats)),
        play_(std::move(play)),
        memory_(build.graph.budget()) {}

  /// `held` descends.
  Die after(const std::vector<Outcome>& held) {
    if (std::ssize(held) == count_) return play_(dice::showing(build_, held));
    if (const auto known = known_.find(held); known != known_.end()) return known->second;
    memory_.grow(100 + held.size() * sizeof(Outcome));
    Again again = repeats_;
    again.on = again.on.combined(Operator::both, Staircase::counting(held));
    const Die die =
        build_.given(dice::rerolled(build_, again.fresh, again), [self = shared_from_this(), held](Outcome face) {
          std::vector<Outcome> more = held;
          more.insert(std::ranges::upper_bound(more, face, std::greater()), face);
          return self->after(more);
        });
    return known_[held] = die;
  }

 private:
  Builder build_;
  std::int64_t count_;
  Again repeats_;
  Play play_;
  Reservation memory_;
  std::map<std::vector<Outcome>, Die> known_;
};

/// Applies the modifiers of a term in turn. It is a value, so that each branch of an expansion can go on from a copy.
struct Pipeline {
  Builder build;
  std::span<const Modifier> rest;
  std::shared_ptr<const Sides> sides;
  Die fresh = {};  ///< A newly rolled die.
  bool rerolls_extras = false;
  Play play = nullptr;
  std::int64_t denominator = 1;

  Die operator()(Handful dice) const {
    if (rest.empty() && play) return play(std::move(dice));
    if (!play && std::ranges::all_of(rest, selects_or_values)) return select_and_value(std::move(dice));
    Pipeline next = *this;
    next.rest = rest.subspan(1);
    return std::visit([&](const auto& rule) { return next.after(rule, std::move(dice)); }, rest[0].rule);
  }

 private:
  /// The modifier that `after` is applying, and those that follow.
  [[nodiscard]] std::span<const Modifier> from_this_one() const { return {rest.data() - 1, rest.size() + 1}; }

  [[nodiscard]] bool only_adds_up() const { return rest.empty() && !play; }

  [[nodiscard]] Die select_and_value(Handful dice) const {
    const dice::Selections selections = selections_among(rest);
    if (std::ranges::none_of(rest, values)) return kept_total(build, std::move(dice), selections, nullptr);
    if (const auto scores = scoring(rest, *sides, denominator)) {
      return kept_total(build, std::move(dice), selections, &*scores);
    }
    const Play add_up = [*this](Handful kept) { return total(build, valued(std::move(kept), rest)); };
    return selections.empty() ? add_up(std::move(dice)) : with_kept_dice(build, std::move(dice), selections, add_up);
  }

  [[nodiscard]] Handful valued(Handful dice, std::span<const Modifier> modifiers) const {
    const auto scores = scoring(modifiers, *sides);
    dice.change_each([&](const Die& die) {
      if (scores) return build.graph.lookup(die, *scores, build.where);
      return build.given(die, [build = build, modifiers, sides = sides](Outcome face) {
        return build.graph.constant(worth(modifiers, {face}, {face}, *sides).numerator);
      });
    });
    return dice;
  }

  /// Rolls the dice, and goes on with those whose answer to the tests is `wanted`, and the number of the others.
  [[nodiscard]] Die with_ranked(Handful dice, const Tests& tests, bool wanted,
                                std::function<Die(Handful, std::int64_t others)> then) const {
    return with_each_roll(build, std::move(dice), [*this, &tests, wanted, then = std::move(then)](Faces faces) {
      std::vector<Outcome> found;
      for (std::int64_t i = 0; i < std::ssize(faces); ++i) {
        const Rank rank{i, std::ssize(faces) - 1 - i};
        if (passes(tests, {faces[i], denominator}, *sides, rank) == wanted) found.push_back(faces[i]);
      }
      return then(dice::showing(build, found), std::ssize(faces) - std::ssize(found));
    });
  }

  Die after(const Reroll& reroll, Handful dice) const {
    if (goes_by_rank(reroll.tests)) {
      return with_ranked(std::move(dice), reroll.tests, false, [*this](Handful standing, std::int64_t rerolled) {
        standing.add(rerolled, fresh);
        return (*this)(std::move(standing));
      });
    }
    const Again again{passing(reroll.tests, *sides), fresh, reroll.once ? 1 : dice::Explode::endless, 0, reroll.cap};
    return with_rerolled(build, std::move(dice), again, [*this](Handful rerolled) {
      Pipeline next = *this;
      if (rerolls_extras && !rerolled.groups.empty()) next.fresh = rerolled.groups[0].die;
      return next(std::move(rerolled));
    });
  }

  Die after(const Explosion& explosion, Handful dice) const {
    if (goes_by_rank(explosion.tests)) return explode_by_rank({}, std::move(dice), explosion);
    const Again again{passing(explosion.tests, *sides), fresh, explosion.once ? 1 : dice::Explode::endless,
                      explosion.penetrating ? 1 : 0, explosion.cap};
    // Separate dice that are only added up come to the same as compounded ones.
    if (explosion.compound || (only_adds_up() && !explosion.cap)) {
      dice.change_each([&](const Die& die) { return compounded(build, die, again); });
      return (*this)(std::move(dice));
    }
    return with_exploded_apart(build, std::move(dice), again, *this);
  }

  /// A new die explodes if it pushes an older one out of the chosen places.
  [[nodiscard]] Die explode_by_rank(std::vector<Outcome> older, Handful newer, const Explosion& explosion) const {
    require_few_in_turn(std::ssize(older), build.where);
    return with_each_roll(build, std::move(newer), [*this, older = std::move(older), &explosion](Faces faces) {
      std::int64_t due = 0;
      for (std::int64_t i = 0; i < std::ssize(faces); ++i) {
        const auto [first, end] = std::ranges::equal_range(older, faces[i], std::greater());
        const Rank rank{i + (end - older.begin()), std::ssize(faces) - 1 - i + (older.end() - first)};
        due += passes(explosion.tests, {faces[i]}, *sides, rank) ? 1 : 0;
      }
      std::vector<Outcome> all;
      std::ranges::merge(older, faces, std::back_inserter(all), std::greater());
      Handful added;
      added.add(std::min(due, explosion.cap.value_or(due)), fresh);
      if (due > 0 && !explosion.once) return explode_by_rank(std::move(all), std::move(added), explosion);
      added.add(dice::showing(build, all));
      return (*this)(std::move(added));
    });
  }

  Die after(const Clamp& clamp, Handful dice) const {
    if (!clamp.keeps_face) {
      dice.change_each([&](const Die& die) { return build.binary(clamp.op, die, clamp.bound); });
      return (*this)(std::move(dice));
    }
    // Dice are yet to be added, which the clamp will not touch. Nothing later looks at two dice together, so each goes
    // on alone, and gets what the clamp gave it unless it is rerolled.
    dice.change_each([&](const Die& die) {
      return build.given(die, [*this](Outcome face) {
        const bool rerolled = std::ranges::any_of(rest, [&](const Modifier& later) {
          return later.is<Reroll>() && passes(later.as<Reroll>()->tests, {face}, *sides);
        });
        const Ratio gain = apply(Operator::subtract, worth(from_this_one(), {face}, {face}, *sides),
                                 worth(rest, {face}, {face}, *sides), build.where);
        return build.binary(Operator::add, (*this)(dice::showing(build, {&face, 1})), rerolled ? 0 : gain.numerator);
      });
    });
    return total(build, dice);
  }

  Die after(const Unique& unique, const Handful& dice) const {
    const std::int64_t count = size_of(build, dice);
    if (count < 2) return (*this)(dice);
    if (unique.once || !unique.tests.empty() || !sides->listed.empty()) {
      require_few_in_turn(count, build.where);
      const Again repeats{unique.tests.empty() ? Staircase(1) : passing(unique.tests, *sides), fresh,
                          unique.once ? 1 : dice::Explode::endless};
      return std::make_shared<UniqueRolls>(build, count, repeats, *this)->after({});
    }
    const Die cards = build.graph.hand(count, fresh, build.where);
    if (!play && std::ranges::all_of(rest, &Modifier::is<Selection>)) {
      return total_at(build, cards, kept_places(rest, count));
    }
    return build.given_roll(cards, [*this](Faces faces) { return (*this)(dice::showing(build, faces)); });
  }

  Die after(const Selection&, Handful dice) {
    const Modifier* first = from_this_one().data();
    while (!rest.empty() && rest[0].is<Selection>()) rest = rest.subspan(1);
    return with_kept_dice(build, std::move(dice), selections_among({first, rest.data()}), *this);
  }

  Die after(const Filter& filter, Handful dice) const {
    if (goes_by_rank(filter.tests)) {
      if (const Die ends = filter.keep && only_adds_up() ? both_ends(dice, filter.tests) : Die()) return ends;
      return with_ranked(std::move(dice), filter.tests, filter.keep,
                         [*this](Handful kept, std::int64_t) { return (*this)(std::move(kept)); });
    }
    const Staircase passed = passing(filter.tests, *sides, denominator);
    const Staircase dropped = filter.keep ? complement(passed) : passed;
    if (!only_adds_up()) {
      return with_split(build, std::move(dice), dropped,
                        [*this](const Handful&, Handful kept) { return (*this)(std::move(kept)); });
    }
    dice.change_each([&](const Die& die) {
      return build.where_shown(die, dropped, [&](const Die&) { return build.graph.constant(0); });
    });
    return total(build, dice);
  }

  /// The total of some highest and some lowest dice, or null if the tests ask for more than that.
  [[nodiscard]] Die both_ends(const Handful& dice, const Tests& tests) const {
    if (!dice.extras.empty() || !std::ranges::all_of(tests, &Test::by_rank)) return {};
    const std::int64_t size = size_of(build, dice);
    std::int64_t top = 0;
    std::int64_t bottom = 0;
    for (const Test& test : tests) {
      std::int64_t& end = test.against == Test::Against::highest ? top : bottom;
      end = std::clamp(test.bound, end, size);
    }
    bottom = std::min(bottom, size - top);
    const std::array<dice::Keep::Run, 2> runs{{{0, top, 1}, {size - bottom, bottom, 1}}};
    return build.graph.keep(pool_of(build, dice), runs, build.where);
  }

  Die after(const Count&, Handful dice) const { return play(valued(std::move(dice), from_this_one())); }

  Die after(const Matches& matches, Handful dice) const {
    const auto count_sets = [*this, &matches](Faces faces) {
      std::int64_t sets = 0;
      for (auto set = faces.begin(); set != faces.end();) {
        const auto end = std::upper_bound(set, faces.end(), *set, std::greater());
        sets += is_a_match(matches, *set, end - set, *sides) ? 1 : 0;
        set = end;
      }
      return build.graph.constant(sets);
    };
    return with_each_roll(build, std::move(dice), count_sets, matches.tests.empty());
  }
};

}  // namespace

Die lower_dice(const Builder& build, const Dice& dice, std::int64_t count, const Sides& sides, const Play& play) {
  require_an_end(dice, sides);
  const Die fresh = sides.listed.empty() ? build.graph.range(sides.low, sides.high, build.where)
                                         : build.graph.faces(sides.listed, build.where);
  Handful rolled;
  rolled.add(count, fresh);
  const Pipeline pipeline{build, dice.modifiers, std::make_shared<Sides>(sides), fresh, dice.rerolls_extras, play};
  return pipeline(std::move(rolled));
}

Die lower_members(const Builder& build, Handful members, std::span<const Modifier> modifiers,
                  std::int64_t denominator) {
  const Pipeline pipeline{
      .build = build, .rest = modifiers, .sides = std::make_shared<Sides>(), .denominator = denominator};
  return pipeline(std::move(members));
}

}  // namespace oddsmith::notation
