#pragma once

// Whatever is not a small number is boxed: equal values get one word, so states compare and hash as integers.
//
// What is left of a deck has a box of its own kind, which holds only how many cards of each kind are gone. So drawing
// costs the same from six packs as from one, and makes no sequence unless the program looks into it.

#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "lang/values/operations.hpp"
#include "play/array.hpp"
#include "play/key_table.hpp"

namespace oddsmith::play {

/// A sequence, as the kinds of card in it.
struct Deck {
  struct Kind {
    Word card;
    int shift = 0;  ///< Where the number that are gone lies among a box's bits.
    std::uint64_t mask = 0;
    std::int64_t copies;

    [[nodiscard]] std::int64_t left(std::uint64_t gone) const {
      return copies - static_cast<std::int64_t>(gone >> shift & mask);
    }
  };
  Word whole;
  std::vector<Kind> kinds;  ///< Ascending.
  boost::unordered_flat_map<Word, std::uint32_t> places;
  Word subsets = 0;    ///< If it is a few cards that all differ, the word for what is left is this plus the bits.
  bool packs = false;  ///< Whether what is left of it has boxes of that kind.
};

class Boxes {
 public:
  enum class Kind : std::uint8_t { unset, scalar, sequence, die };

  explicit Boxes(lang::Operations& operations);

  Word box(const lang::Value& value);
  Word box(std::int64_t number) { return is_small(number) ? static_cast<Word>(number) : box(lang::Value(number)); }
  /// Of a small number or a box.
  lang::Value open(Word word);

  [[nodiscard]] Kind kind(Word word) const {
    return !is_box(word) ? Kind::scalar : word >= first_subset ? Kind::sequence : stored(word).kind;
  }
  [[nodiscard]] bool is_sequence(Word word) const { return kind(word) == Kind::sequence; }
  [[nodiscard]] bool is_die(Word word) const { return kind(word) == Kind::die; }
  /// About the largest number in a value, or its length. A state with no bound on this may be one of endlessly many.
  [[nodiscard]] double magnitude(Word word) const {
    return is_small(word) ? std::abs(word) : is_box(word) && word < first_subset ? stored(word).magnitude : 0;
  }

  // These need a sequence.
  [[nodiscard]] Word length(Word sequence) const {
    return sequence < first_subset ? stored(sequence).length
                                   : set_of(sequence).length - count_bits(sequence & subset_mask);
  }
  /// They last until anything else is boxed.
  [[gnu::always_inline]] std::span<const Word> items(Word sequence) {
    const Box& box = at(sequence);
    const std::size_t size = box.length;
    const std::uint32_t first = box.items != 0 ? box.items : list(sequence);
    return {items_.data() + first, size};
  }
  /// The same, as dice that have been rolled.
  Word held(Word sequence) {
    const Word known = sequence < first_subset ? stored(sequence).held : set_of(sequence).is_held ? sequence : 0;
    return known != 0 ? known : find_held(sequence);
  }
  const Deck& deck(Word sequence) {
    const Deck* const known = sequence < first_subset ? stored(sequence).deck : set_of(sequence).deck;
    return known != nullptr ? *known : make_deck(sequence);
  }
  [[nodiscard]] std::uint64_t gone(Word sequence) const {
    return sequence < first_subset ? stored(sequence).gone : sequence & subset_mask;
  }
  /// `[SEQUENCE without CARDS]`, or `unset` where only the tree-walker can say.
  Word without(Word sequence, Word cards);

  /// Says that each kind of card will soon be taken from it in turn.
  void expect_draws(Word sequence);

  /// An operator of the language, on scalars and sequences.
  Word apply(dice::Operator op, Word a, Word b, Span where) {
    dice::Outcome result = 0;
    return are_small(a, b) && dice::try_apply(op, a, b, result) && is_small(result) ? static_cast<Word>(result)
                                                                                    : apply_boxed(op, a, b, where);
  }
  [[nodiscard]] std::optional<Ratio> ratio(Word word) { return operations_.codec.ratio_of(open(word)); }

  /// As a strategy shows it.
  std::string text(Word word);
  /// The order of the language, for scalars and sequences.
  bool precedes(Word a, Word b);

 private:
  static constexpr std::uint32_t unopened = 0;
  struct Box {
    Kind kind;
    Word length = 0;
    Word held = 0;
    std::uint32_t value = unopened;
    std::uint32_t items = 0;
    float magnitude = 0;
    const Deck* deck = nullptr;
    std::uint64_t gone = 0;
  };
  struct Hash {
    std::size_t operator()(const lang::Value& value) const { return value.hash(); }
  };

  struct Set {
    const Deck* deck;
    Word length;
    bool is_held;
  };
  static constexpr int subset_bits = 24;
  static constexpr Word subset_mask = (1 << subset_bits) - 1;

  /// Not every processor that runs this has an instruction for it, and the library's stand-in is a call.
  static Word count_bits(std::uint32_t bits) {
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return static_cast<Word>(((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24);
  }
  [[nodiscard]] const Set& set_of(Word subset) const { return sets_[(subset - first_subset) >> subset_bits]; }
  [[nodiscard]] Box& stored(Word word) const { return boxes_[word - first_box]; }
  /// A subset gets storage when something looks into it.
  Box& at(Word word) {
    if (word < first_subset) return stored(word);
    if (word != latest_subset_)
      latest_box_ = remnant(*set_of(word).deck, gone(word), length(word)), latest_subset_ = word;
    return stored(latest_box_);
  }
  Word remnant(const Deck& deck, std::uint64_t gone, Word length);
  Word add(const Box& box);
  [[nodiscard]] double magnitude_of(const lang::Value& value) const;
  std::uint32_t list(Word sequence);
  Word find_held(Word sequence);
  const Deck& make_deck(Word sequence);
  Word left_of(const Deck& deck, std::uint64_t gone, Word length) {
    return deck.subsets != 0 ? deck.subsets + static_cast<Word>(gone) : remnant(deck, gone, length);
  }
  lang::Value cards_gone(Word sequence);
  Word apply_boxed(dice::Operator op, Word a, Word b, Span where);

  lang::Operations& operations_;
  Budget& budget_;
  Reservation memory_;
  Array<Box> boxes_;
  Array<Word> items_;
  std::vector<lang::Value> values_;
  boost::unordered_flat_map<lang::Value, Word, Hash> words_;
  std::deque<Deck> decks_;
  std::vector<Set> sets_;
  Word latest_subset_ = 0;
  Word latest_box_ = 0;
  KeyTable remnants_;
  KeyTable results_;
};

}  // namespace oddsmith::play
