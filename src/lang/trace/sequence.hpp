#pragma once

#include <optional>
#include <vector>

#include "circuit/algebra.hpp"

namespace oddsmith::lang::trace {

using circuit::Circuit;
using circuit::Id;
using dice::Operator;
using dice::Outcome;

struct Item {
  Id value;
  Id present = circuit::one;  ///< The condition under which it is in the sequence at all.
  bool operator==(const Item&) const = default;
};
using Items = std::vector<Item>;

/// A sequence whose items, and whose length, may depend on the dice. An operation gives nothing where it might
/// overflow, or where its circuit would be too large to be of use.
class Sequence {
 public:
  Sequence(Circuit& circuit, Items items);

  /// The sorted dice of a source.
  static Items roll(Circuit& circuit, std::size_t source, bool highest_first);
  static std::optional<Items> range(Circuit& circuit, Id low, Id high);
  /// `chosen` if the condition holds, else `otherwise`.
  static Items choose(Id condition, const Sequence& chosen, const Sequence& otherwise);

  [[nodiscard]] const Items& items() const { return items_; }
  /// Whether every item is always present.
  [[nodiscard]] bool solid() const { return solid_; }

  [[nodiscard]] Id length() const;
  [[nodiscard]] std::optional<Id> sum() const;
  /// How many items pass `item op bound`.
  [[nodiscard]] std::optional<Id> count(Operator op, Id bound) const;
  /// The lexicographic comparison.
  [[nodiscard]] std::optional<Id> compare(Operator op, const Sequence& other) const;
  /// The item at a place, counted from 1, or else 0.
  [[nodiscard]] std::optional<Id> at(Id place) const;
  [[nodiscard]] std::optional<Items> repeated(Id times) const;
  [[nodiscard]] std::optional<Items> sorted(bool highest_first) const;
  /// The distinct items, ascending.
  [[nodiscard]] std::optional<Items> faces() const;

 private:
  /// The items, in no order, as whole rolls and what is left over.
  struct Parts {
    struct Roll {
      std::size_t source;
      circuit::TableId table;
    };
    std::vector<Roll> rolls;
    Items rest;
  };

  const Parts& parts() const;
  [[nodiscard]] Id count_in_rolls(Operator op, Outcome bound) const;

  Circuit& circuit_;
  Items items_;
  bool solid_ = true;
  bool addable_ = true;  ///< Whether no sum of the items can overflow.
  mutable std::optional<Parts> parts_;
};

}  // namespace oddsmith::lang::trace
