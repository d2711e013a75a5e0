#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <span>
#include <vector>

#include "dice/graph.hpp"

namespace oddsmith::lang {

using dice::Outcome;
using ItemList = boost::container::small_vector<Outcome, 10>;

/// The items of a sequence, shared by all the values that hold it.
///
/// What is left of a deck is held as that deck and the cards that were taken, so that a draw costs the same from six
/// packs as from one. Its items are listed only if something asks for them.
class SharedSequence {
 public:
  using Pointer = boost::intrusive_ptr<SharedSequence>;

  SharedSequence(ItemList&& items, Budget& budget);

  [[nodiscard]] std::size_t size() const { return deck_ ? deck_->size() - stored_.size() : stored_.size(); }
  [[nodiscard]] std::span<const Outcome> items() { return deck_ ? list_cards_left() : stored(); }
  [[nodiscard]] bool is_all_zeros();

  /// The die that has the items as its faces.
  const dice::Die& die(dice::Graph& graph, Span where);

  /// These items, less the first that equals each of `taken`.
  Pointer without(std::span<const Outcome> taken, dice::Graph& graph, Span where);

  /// Whether the two members below may be called, as only one value refers to it.
  [[nodiscard]] bool can_change() const { return references_ == 1 && !deck_; }
  /// Takes other items of the same number.
  void overwrite(std::span<const Outcome> items);
  void extend(std::span<const Outcome> more);

  [[nodiscard]] std::size_t hash();
  /// What is left of a deck equals only what is left of an equal deck.
  bool operator==(const SharedSequence& other) const;

  /// The bytes that it holds without counting them against the budget.
  [[nodiscard]] std::size_t uncounted_bytes() const;

  friend void intrusive_ptr_add_ref(SharedSequence* sequence) { ++sequence->references_; }
  friend void intrusive_ptr_release(SharedSequence* sequence) {
    if (--sequence->references_ == 0) sequence->destroy();
  }

 private:
  [[nodiscard]] std::span<const Outcome> stored() const { return {stored_.data(), stored_.size()}; }
  std::span<const Outcome> list_cards_left();
  /// Of a deck whose die has been made.
  [[nodiscard]] std::int64_t copies_of(Outcome card) const;
  void destroy();

  std::size_t references_ = 0;
  std::size_t hash_ = 0;  ///< 0 until it is needed.
  ItemList stored_;       ///< The items, or with a `deck_` the cards taken from it, ascending.
  Pointer deck_;
  std::vector<Outcome> cards_left_;
  dice::Die die_;
  Reservation memory_;
};

}  // namespace oddsmith::lang
