#include "play/boxes.hpp"

#include <bit>

#include "lang/values/sequence_builder.hpp"

namespace oddsmith::play {
namespace {

using lang::Value;

// Shorter sequences are often equal to ones that were made another way, and should then be one box.
constexpr Word shortest_packed_deck = 12;

std::array<Word, 3> key_of(const Deck& deck, std::uint64_t gone) {
  return {deck.whole, static_cast<Word>(gone >> 32), static_cast<Word>(gone)};
}

}  // namespace

Boxes::Boxes(lang::Operations& operations)
    : operations_(operations),
      budget_(operations.graph.budget()),
      memory_(budget_),
      boxes_(budget_),
      items_(budget_),
      values_(1),
      remnants_(3, budget_),
      results_(3, budget_) {
  boxes_.push_back({Kind::unset});
  items_.push_back(0);
}

Word Boxes::add(const Box& box) {
  if (boxes_.size() == first_subset - first_box) throw Unsupported{"it has too many values"};
  boxes_.push_back(box);
  return first_box + static_cast<Word>(boxes_.size() - 1);
}

Word Boxes::box(const Value& value) {
  if (value.is_number() && value.number() < first_box && is_small(value.number()))
    return static_cast<Word>(value.number());
  if (!value.is_set()) return unset;
  if (const auto found = words_.find(value); found != words_.end()) return found->second;
  Box made{value.is_die() ? Kind::die : value.is_scalar() ? Kind::scalar : Kind::sequence};
  if (value.is_sequence()) {
    if (value.item_count() >= static_cast<std::size_t>(first_box)) throw Unsupported{"a sequence is too long"};
    made.length = static_cast<Word>(value.item_count());
    memory_.grow(value.sequence().uncounted_bytes());
  }
  made.value = values_.size();
  made.magnitude = static_cast<float>(magnitude_of(value));
  memory_.grow(6 * sizeof(Value));
  budget_.spend(100);
  values_.push_back(value);
  return words_[value] = add(made);
}

double Boxes::magnitude_of(const Value& value) const {
  if (value.is_die()) return value.die()->size;
  double most = value.item_count();
  for (const dice::Outcome code : value.is_scalar() ? value.items() : value.sequence().stored()) {
    const bool is_spelled = value.encoding() == lang::as_interned;
    for (const dice::Outcome number : is_spelled ? operations_.codec.datum(code).words() : std::span(&code, 1)) {
      most = std::max(most, std::abs(static_cast<double>(number)));
    }
  }
  return most;
}

Value Boxes::open(Word word) {
  if (is_small(word)) return Value(word);
  if (!is_box(word)) throw Unsupported{"the result of a call that leads on is used for more than adding up"};
  if (at(word).value == unopened && word != unset) {
    Value left = operations_.without(open(at(word).deck->whole), cards_gone(word), {});
    memory_.grow(2 * sizeof(Value) + left.sequence().uncounted_bytes());
    at(word).value = values_.size();
    words_.emplace(left, word);
    values_.push_back(std::move(left));
  }
  return values_[at(word).value];
}

Value Boxes::cards_gone(Word sequence) {
  lang::SequenceBuilder cards(operations_.codec, budget_);
  for (const Deck::Kind& kind : at(sequence).deck->kinds) {
    for (std::int64_t i = kind.left(at(sequence).gone); i < kind.copies; ++i) cards.add(open(kind.card));
  }
  return cards.take();
}

std::uint32_t Boxes::list(Word sequence) {
  const Value whole = open(sequence);
  const std::uint32_t first = items_.size();
  for (const dice::Outcome code : whole.items())
    items_.push_back(box(operations_.codec.decode(code, whole.encoding())));
  return at(sequence).items = first;
}

Word Boxes::find_held(Word sequence) {
  const Word held = gone(sequence) == 0
                        ? box(open(sequence).in_form(lang::Form::held))
                        : left_of(deck(this->held(deck(sequence).whole)), gone(sequence), length(sequence));
  if (sequence < first_subset) stored(sequence).held = held;
  return held;
}

const Deck& Boxes::make_deck(Word sequence) {
  const Value whole = open(sequence);
  Deck deck{sequence, {}, {}};
  bool has_fractions = false;
  if (whole.item_count() != 0) {
    const dice::Faces faces = lang::Operations::faces_of(whole.sequence().die(operations_.graph, {}));
    for (std::size_t i = 0; i < faces.outcomes.size(); ++i) {
      const Value card = operations_.codec.decode(faces.outcomes[i], whole.encoding());
      has_fractions |= !card.is_number() && operations_.codec.ratio_of(card);
      deck.kinds.push_back({.card = box(card), .copies = faces.copies[i]});
    }
  }
  memory_.grow(sizeof(Deck) + 2 * sizeof(Deck::Kind) * deck.kinds.size());
  std::ranges::sort(deck.kinds, [&](Word a, Word b) { return precedes(a, b); }, &Deck::Kind::card);
  int bits = 0;
  for (const Deck::Kind& kind : deck.kinds) bits += std::bit_width(static_cast<std::uint64_t>(kind.copies));
  deck.packs = bits <= 64 && !has_fractions && length(sequence) >= shortest_packed_deck;
  for (std::uint32_t i = 0; deck.packs && i < deck.kinds.size(); ++i) {
    Deck::Kind& kind = deck.kinds[i];
    const auto width = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(kind.copies)));
    kind.shift = bits -= width;
    kind.mask = (std::uint64_t{1} << width) - 1;
    deck.places[kind.card] = i;
  }
  Deck& kept = decks_.emplace_back(std::move(deck));
  const bool is_set = kept.packs && std::ssize(kept.kinds) == length(sequence) && length(sequence) <= subset_bits;
  if (is_set && std::ssize(sets_) < (first_term - first_subset) >> subset_bits) {
    kept.subsets = first_subset + (static_cast<Word>(sets_.size()) << subset_bits);
    sets_.push_back({&kept, length(sequence), whole.form() == lang::Form::held});
  }
  return *(stored(sequence).deck = &kept);
}

Word Boxes::without(Word sequence, Word cards) {
  const std::uint64_t before = gone(sequence);
  Word left = length(sequence);
  if (before == 0 && left < shortest_packed_deck) return unset;
  const Deck& all = deck(sequence);
  if (!all.packs) return unset;
  std::uint64_t gone = before;
  const bool is_hand = is_sequence(cards);
  for (Word i = is_hand ? length(cards) : 1; i-- > 0;) {
    // Most decks are numbered from their first card on.
    const Word card = is_hand ? items(cards)[i] : cards;
    std::size_t place = static_cast<std::uint32_t>(card) - static_cast<std::uint32_t>(all.kinds[0].card);
    if (place >= all.kinds.size() || all.kinds[place].card != card) {
      const auto found = all.places.find(card);
      if (found == all.places.end()) return unset;
      place = found->second;
    }
    const Deck::Kind& kind = all.kinds[place];
    if (kind.left(gone) != 0) gone += std::uint64_t{1} << kind.shift, --left;
  }
  return gone == before ? sequence : left_of(all, gone, left);
}

void Boxes::expect_draws(Word sequence) {
  const Deck& all = deck(sequence);
  if (!all.packs || all.subsets != 0) return;
  for (const Deck::Kind& kind : all.kinds)
    remnants_.prefetch(key_of(all, gone(sequence) + (std::uint64_t{1} << kind.shift)));
}

Word Boxes::remnant(const Deck& deck, std::uint64_t gone, Word length) {
  const std::array key = key_of(deck, gone);
  Word word = remnants_.find(key);
  if (word != KeyTable::vacant) return word;
  word = add({.kind = Kind::sequence, .length = length, .deck = &deck, .gone = gone});
  remnants_.add(key.data(), word);
  return word;
}

Word Boxes::apply_boxed(dice::Operator op, Word a, Word b, Span where) {
  const std::array key{static_cast<Word>(op), a, b};
  Word result = results_.find(key);
  if (result != KeyTable::vacant) return result;
  result = box(operations_.binary(op, open(a), open(b), where));
  results_.add(key.data(), result);
  return result;
}

std::string Boxes::text(Word word) {
  if (is_die(word) || word == unset) return word == unset ? "no value" : "a die";
  const auto text_of = [&](const Value& value) {
    return operations_.codec.vocabulary().text(operations_.codec.spelled(value));
  };
  const bool is_mostly_left = is_sequence(word) && gone(word) != 0 && length(word) > shortest_packed_deck;
  return is_mostly_left ? "all but " + text_of(cards_gone(word)) : text_of(open(word));
}

bool Boxes::precedes(Word a, Word b) {
  if (are_small(a, b) || is_die(a) || is_die(b) || a == b || a == unset || b == unset) return a < b;
  if (is_sequence(a) && is_sequence(b) && length(a) != length(b)) return length(a) < length(b);
  if (is_sequence(a) && is_sequence(b) && gone(a) != 0 && gone(b) != 0 && &deck(a) == &deck(b))
    return gone(a) > gone(b);
  return lang::Datum(operations_.codec.spelled(open(a))) < lang::Datum(operations_.codec.spelled(open(b)));
}

}  // namespace oddsmith::play
