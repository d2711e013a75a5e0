#pragma once

#include <memory>

#include "lang/effects.hpp"
#include "lang/memo.hpp"
#include "lang/operations.hpp"

namespace oddsmith::lang {

class BranchMemo;

/// The shape of what a function's states give in endless play. Functions that hand play on to each other share one.
struct StateShape {
  ShapeId shape = unknown_shape;
  StateShape* same_as = nullptr;
  bool taken_for_numbers = false;  ///< The search for a result that shows the shape has failed.

  StateShape& shared() { return same_as != nullptr ? same_as->shared() : *this; }
};

/// The definitions and settings in force, with all that is known to follow from them. Changing either starts a new
/// context; calls that were captured keep the old one.
class Context {
 public:
  struct Facts {
    const Effects* effects = nullptr;
    MemoPolicy policy;
    bool memoised = false;           ///< The memo may hold a call of it...
    bool memoised_at_depth = false;  ///< ...that depended on the depth left.
    StateShape* states = nullptr;
    std::uint64_t untraced = 0;                      ///< How many of its expansions in a row had to try every branch.
    std::shared_ptr<BranchMemo> branches = nullptr;  ///< Of its latest expansion.
  };

  Context(const Tree& tree, Budget& budget, Definitions definitions, const Settings& settings)
      : definitions(std::move(definitions)),
        settings(settings),
        analysis(tree, this->definitions),
        results(budget, Memo::Retention::while_room),
        states(budget, Memo::Retention::always) {}

  /// The reference stays valid.
  Facts& facts(const Function& function) {
    if (function.number >= facts_.size()) facts_.resize(function.number + 1);
    std::unique_ptr<Facts>& facts = facts_[function.number];
    if (!facts) facts = std::make_unique<Facts>(&analysis.of(function));
    return *facts;
  }

  const Definitions definitions;
  const Settings settings;
  EffectAnalysis analysis;
  Memo results;
  Memo states;  ///< A state must stay one node, or a cycle through it would never close.

 private:
  std::vector<std::unique_ptr<Facts>> facts_;
};

}  // namespace oddsmith::lang
