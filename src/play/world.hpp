#pragma once

#include <map>
#include <set>

#include "exact/engine.hpp"
#include "exact/weights/big.hpp"
#include "lang/interpreter.hpp"
#include "play/boxes.hpp"

namespace oddsmith::play {

/// What a roll gives its variable.
enum class Reading : std::uint8_t {
  total,
  roll,  ///< The sorted dice, as a `:s` parameter gets them.
  held,  ///< The same, as `roll dice` does.
  card,  ///< One card of a deck.
};

/// One way in which a roll can fall.
struct Branch {
  double chance;
  Word value;
  std::uint32_t fraction;  ///< Its chance among `World::fractions`, where the engine is exact.
};

/// What all the compiled code of one run shares: its values, and the odds of its dice.
class World {
 public:
  World(lang::Interpreter& interpreter, exact::Engine& engine);

  /// The branches of a die's box, ascending. `needed` says that the tree-walker could not take over, so that even a
  /// very long list is worth making, and an endless die may lose its far tail.
  const std::vector<Branch>& branches(Word die, Reading reading, bool needed);
  /// The same for the cards of a sequence.
  void list_cards(Word deck, bool exactly, std::vector<Branch>& cards);

  /// One die, whose outcomes `word_of` turns into what the roll gives.
  lang::Value as_one_die(Word die, Reading reading, std::size_t most_rolls = SIZE_MAX);
  Word word_of(dice::Outcome outcome, lang::EncodingId encoding, Reading reading);

  /// The number that a choice goes by, for one result.
  Ratio worth(const lang::Criterion& criterion, Word result) {
    if (criterion.measure == lang::Criterion::Measure::pay)
      stakes.insert(interpreter.settlement(boxes.open(result)).stake);
    return interpreter.worth(criterion, boxes.open(result), {});
  }

  /// The place of a fraction among `fractions`.
  std::uint32_t place_of(const mpq_class& fraction);

  lang::Interpreter& interpreter;
  lang::Operations& operations;
  exact::Engine& engine;
  Budget& budget;
  Boxes boxes;
  std::deque<mpq_class> fractions{1};
  bool highest_first = true;
  std::set<dice::Outcome> stakes;  ///< Of the rounds that have been weighed or averaged.
  bool cut_a_tail = false;         ///< Whether `branches` has left out anything.

 private:
  struct Listed {
    std::vector<Branch> branches;
    bool is_cut = false;
  };

  struct Sorting {
    lang::Form form;
    bool descends;
    std::shared_ptr<std::size_t> rolls_left;
  };

  lang::Value total_of(const lang::Value& dice);
  lang::Value sorted_rolls(const lang::Value& pool, const Sorting& sorting);
  template <class W>
  Listed list(const lang::Value& die, Reading reading, bool needed);

  Reservation memory_;
  boost::unordered_flat_map<std::tuple<Word, Reading, bool>, std::unique_ptr<Listed>> branches_;  ///< And by the order.
  std::map<mpq_class, std::uint32_t> places_;
};

}  // namespace oddsmith::play
