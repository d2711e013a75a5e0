#pragma once

#include "notation/builder.hpp"

namespace oddsmith::notation {

/// The dice that endless explosions add to a hand, apart from the last die of each run. They all show faces that
/// explode, so only their number is endless: given that number, they are like dice and independent of the rest.
struct Extras {
  std::int64_t runs;  ///< How many dice began a run.
  Die source;         ///< What is rolled.
  Staircase again;    ///< The faces of `source` that explode.
  Die die;            ///< One extra die, as the modifiers so far have left it.
};

/// The dice of a term, part-way through its modifiers.
struct Hand {
  std::vector<dice::Pool::Group> groups;
  std::vector<Extras> extras = {};

  void add(std::int64_t count, const Die& die) {
    if (count > 0) groups.push_back({count, die});
  }

  template <class Change>
  void change_each(Change change) {
    for (auto& group : groups) group.die = change(group.die);
    for (auto& extra : extras) extra.die = change(extra.die);
  }
};

/// What is done with a hand. It may run later, and so must own what it uses.
using Play = std::function<Die(Hand)>;

/// The groups as one pool, which is the constant 0 if there are none.
Die pool_of(const Builder& build, const Hand& hand);

Die total(const Builder& build, const Hand& hand);

/// Rolls how many extras there are, and plays on with a hand that has only groups.
Die with_extras_counted(const Builder& build, Hand hand, const Play& play);

/// Rolls the hand, and plays on with the dice that the selections keep.
Die with_kept_dice(const Builder& build, Hand hand, std::span<const Modifier> selections, const Play& play);

/// The total of the dice that the selections keep, or with `scores` the total of their scores.
Die kept_total(const Builder& build, Hand hand, std::span<const Modifier> selections, const Staircase* scores);

}  // namespace oddsmith::notation
