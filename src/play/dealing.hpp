#pragma once

// A function that does nothing with its deck but draw from it, as a blackjack dealer does, goes the same ways whatever
// is left of that deck. Only their chances differ. So it is explored once, on the whole deck, and each remnant then
// costs one multiplication for each edge.

#include "play/machine.hpp"

namespace oddsmith::play {

class Dealing {
 public:
  /// Null unless one argument of the code's own call is only ever drawn from.
  static std::shared_ptr<Dealing> of(World& world, std::shared_ptr<Code> code);

  Dealing(World& world, std::shared_ptr<Code> code, std::size_t deck, std::vector<bool> holds_deck);

  /// The results of the call, given a word for each argument, which it may change. None where it is better solved by
  /// itself.
  std::span<const Branch> branches(std::span<Word> arguments);

 private:
  /// Slots hold chances: first those of the states, then those of the results.
  struct Plan {
    struct Inflow {
      std::uint32_t from;    ///< A slot.
      std::uint32_t factor;  ///< In `factors`.
    };
    struct Slot {
      std::uint32_t end;   ///< Of its inflows.
      std::int32_t drawn;  ///< How many cards are gone where one is drawn, or else -1.
    };
    std::vector<Slot> slots;
    std::vector<Inflow> inflows;
    std::vector<Word> results;
    /// For each kind of card and each number of them that are drawn, how many are left. Then the fixed chances.
    std::vector<double> factors;
    std::uint32_t most_drawn = 0;
  };

  std::optional<Plan> make_plan(std::span<const Word> arguments);
  void weigh(Plan& plan, Word deck);

  World& world_;
  std::shared_ptr<Code> code_;
  std::size_t deck_;              ///< Its place among the arguments.
  std::vector<bool> holds_deck_;  ///< For each register.
  Reservation memory_;
  std::deque<std::optional<Plan>> plans_;
  KeyTable planned_;        ///< The place in `plans_` for the arguments, with the whole deck.
  KeyTable weighed_;        ///< The place in `branches_` for a remnant and the place of a plan.
  Array<Branch> branches_;  ///< Each list comes after one whose value is its length.
  std::vector<double> chances_;
  std::vector<double> shares_;
};

}  // namespace oddsmith::play
