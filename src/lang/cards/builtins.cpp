#include <boost/unordered/unordered_flat_map.hpp>
#include <map>
#include <numeric>

#include "base/format.hpp"
#include "cards/deal.hpp"
#include "dice/builder.hpp"
#include "lang/cards/cards.hpp"
#include "lang/cards/spelling.hpp"

namespace oddsmith::lang {

/// The dice of the deals so far. Those that differ only in their suits share one, so that calls on them meet in the
/// memo.
struct CardCache {
  boost::unordered_flat_map<cards::Deal, Value> dice;
  std::map<std::vector<cards::Strength>, EncodingId> rankings;
  std::size_t bytes = 0;  ///< About what the dice keep alive.
};

namespace {

using cards::Card;
using cards::Deal;
using CardCall = Builtin::Call;
using Cards = std::vector<Card>;

constexpr std::size_t most_cached_bytes = 256 << 20;
constexpr std::size_t most_hands = 40;  // Their shares still have a common denominator.

Cards cards_in(const CardCall& call, const Value& value) {
  Cards found;
  found.reserve(value.item_count());
  for (const Outcome code : value.items())
    found.push_back(card_of(call.operations, code, value.encoding(), call.where));
  return found;
}

/// For built-ins that give cards, which an expansion could only add up.
const Value& without_dice(const CardCall& call, std::size_t index) {
  if (call.arguments[index].is_die()) {
    fail(call.where, "this needs a sequence, not dice", "make the deck first, and then draw from it");
  }
  return call.arguments[index];
}

int checked_rank(const CardCall& call, const Value& value) {
  const Outcome rank = call.operations.plain_number(value, "a rank", call.where);
  if (rank < cards::lowest_rank || rank > cards::ace) {
    fail(call.where, fmt::format("a rank is from 2 to 14, but this is {}", rank), "the jack is 11 and the ace 14");
  }
  return static_cast<int>(rank);
}

Value deck(const CardCall& call) {
  Cards all;
  const auto add = [&](int rank) {
    for (int suit = 0; suit < cards::suits; ++suit) all.push_back(*Card::of(rank, suit));
  };
  for (int rank = cards::lowest_rank; rank <= cards::ace && call.arguments.empty(); ++rank) add(rank);
  if (!call.arguments.empty()) {
    const Value& ranks = without_dice(call, 0);
    call.operations.graph.budget().foresee("this deck", 200.0 * ranks.item_count(), 100.0 * ranks.item_count());
    for (const Outcome code : ranks.items())
      add(checked_rank(call, call.operations.codec.decode(code, ranks.encoding())));
  }
  return sequence_of(call.operations, all);
}

Value with_wild(const CardCall& call) {
  Codec& codec = call.operations.codec;
  std::array<bool, Card::numbers> is_named{};
  const Value& named = without_dice(call, 1);
  for (const Outcome code : named.items()) {
    if (const Value item = codec.decode(code, named.encoding()); item.is_number()) {
      std::fill_n(is_named.begin() + Card::of(checked_rank(call, item), 0)->number(), cards::suits, true);
    } else {
      is_named[card_of(call.operations, code, named.encoding(), call.where).number()] = true;
    }
  }
  Cards all = cards_in(call, without_dice(call, 0));
  for (Card& card : all) {
    if (is_named[card.number()]) card.suit = cards::wild_suit;
  }
  return sequence_of(call.operations, all).in_form(call.arguments[0].form());
}

Value suited(const CardCall& call) { return Value(Outcome{cards::is_suited(cards_in(call, call.arguments[0]))}); }

Value wilds_in(const CardCall& call) {
  return Value(Outcome{std::ranges::count_if(cards_in(call, call.arguments[0]), &Card::is_wild)});
}

/// Adds cards to every hand of a deal. Gives false unless all that is left to chance is one draw from a deck.
bool add_to_deal(const CardCall& call, const Value& given, Deal& deal) {
  const auto give = [&](Card card, Outcome copies) {
    for (Cards& hand : deal.hands) hand.insert(hand.end(), copies, card);
  };
  if (!given.is_die()) {
    for (const Card card : cards_in(call, given)) give(card, 1);
    return true;
  }
  if (given.form() == Form::nothing) return true;
  if (given.encoding() <= as_labels) fail(call.where, "these dice do not show cards", "draw cards from [deck]");
  const auto card = [&](Outcome code) { return card_of(call.operations, code, given.encoding(), call.where); };
  for (const auto& [count, die, dealt] : dice::groups_of(given.die())) {
    if (die->constant()) {
      give(card(die->bounds.low), count);
      continue;
    }
    const bool is_deck = die->is<dice::Faces>() || die->is<dice::Range>();
    if (!is_deck || deal.count != 0 || (count > 1 && !dealt)) return false;
    const dice::Faces faces = Operations::faces_of(die);
    if (std::reduce(faces.copies.begin(), faces.copies.end()) > Deal::largest_deck) return false;
    for (std::size_t i = 0; i < faces.outcomes.size(); ++i) {
      deal.deck[card(faces.outcomes[i]).number()] = static_cast<std::int16_t>(faces.copies[i]);
    }
    deal.count = static_cast<int>(count);
  }
  return true;
}

/// Draws from the deck. `counted` is what that comes to.
dice::Die dealing(const CardCall& call, const Deal& deal, std::function<Outcome(std::span<const Card>)> outcome_of,
                  std::function<dice::Die()> counted) {
  dice::Faces deck;
  Cards faces;
  for (int number = 0; number < Card::numbers; ++number) {
    if (deal.deck[number] == 0) continue;
    deck.outcomes.push_back(std::ssize(faces));
    deck.copies.push_back(deal.deck[number]);
    faces.push_back(Card::numbered(number));
  }
  dice::Graph& graph = call.operations.graph;
  const dice::Argument dealt{graph.hand(deal.count, graph.faces(std::move(deck), call.where), call.where),
                             dice::Argument::Reading::roll};
  const auto then = [faces = std::move(faces), outcome_of = std::move(outcome_of)](std::span<const dice::Drawn> drawn) {
    std::array<Card, cards::largest_hand> cards;
    std::ranges::transform(drawn[0].roll, cards.begin(), [&](Outcome face) { return faces[face]; });
    return dice::Branch{outcome_of({cards.data(), drawn[0].roll.size()}), {}};
  };
  return dice::Builder{graph, call.operations.solver, call.where}.expand({&dealt, 1}, then, std::move(counted));
}

Value strength_value(Codec& codec, const Deal& deal, std::span<const Card> dealt) {
  return codec.value_of(spelled_strength(deal.strength_with(0, dealt)));
}

Value strength_die(const CardCall& call, const Deal& deal) {
  Operations& operations = call.operations;
  dice::Faces counts;
  std::vector<cards::Strength> strengths;
  for (const auto& [strength, ways] : deal.count_strengths(operations.graph.budget())) {
    counts.outcomes.push_back(std::ssize(strengths));
    counts.copies.push_back(ways);
    strengths.push_back(strength);
  }
  operations.card_cache->bytes += 64 * strengths.size();
  const auto [ranking, is_new] = operations.card_cache->rankings.try_emplace(std::move(strengths), as_numbers);
  if (ranking->second == as_numbers) {
    std::vector<Outcome> ids;
    ids.reserve(ranking->first.size());
    for (const cards::Strength strength : ranking->first) {
      ids.push_back(operations.codec.value_of(spelled_strength(strength)).number());
    }
    ranking->second = operations.codec.ranking(std::move(ids));
  }
  const auto rank_of = [deal, all = &ranking->first](std::span<const Card> dealt) -> Outcome {
    return std::ranges::lower_bound(*all, deal.strength_with(0, dealt)) - all->begin();
  };
  const auto counted = [die = operations.graph.faces(std::move(counts), call.where)] { return die; };
  return Value(dealing(call, deal, rank_of, counted), ranking->second);
}

Value share_value(Codec& codec, const Deal& deal, std::span<const Card> dealt) {
  const int sharers = deal.sharers_with(dealt);
  return codec.fraction(sharers == 0 ? Ratio(0) : Ratio(1, sharers));
}

Value share_die(const CardCall& call, const Deal& deal) {
  Outcome pot = 1;
  for (Outcome sharers = 2; sharers <= std::ssize(deal.hands); ++sharers) pot = std::lcm(pot, sharers);
  const auto share = [pot](Outcome sharers) { return sharers == 0 ? 0 : pot / sharers; };
  const auto counted = [deal, share, &graph = call.operations.graph, where = call.where] {
    const std::vector<std::int64_t> ways = deal.count_sharers(graph.budget());
    dice::Faces counts;
    for (Outcome i = std::ssize(ways); i > 0; --i) {
      const Outcome sharers = i % std::ssize(ways);  // None, and then from the most to one.
      if (ways[sharers] != 0) counts.outcomes.push_back(share(sharers)), counts.copies.push_back(ways[sharers]);
    }
    return graph.faces(std::move(counts), where);
  };
  const auto share_of = [deal, share](std::span<const Card> dealt) { return share(deal.sharers_with(dealt)); };
  return Value(dealing(call, deal, share_of, counted), call.operations.codec.scaling(pot));
}

Outcome cards_among(std::span<const Value> values) {
  Outcome count = 0;
  for (const Value& value : values) {
    const Outcome size = !value.is_die()                 ? std::ssize(value.items())
                         : value.form() == Form::nothing ? 0
                                                         : value.die()->size;
    count = dice::apply(Operator::add, count, size, {});
  }
  return count;
}

/// One hand comes to its strength, and several to the share of the first, once all have the `common` cards too.
Value completed(const CardCall& call, std::vector<Cards> hands, std::span<const Value> common) {
  Operations& operations = call.operations;
  if (std::ranges::any_of(common, [](const Value& it) { return it.is_die() && it.die()->empty(); })) {
    return Value(operations.graph.empty());
  }
  for (const Cards& hand : hands) {
    const Outcome size = std::ssize(hand) + cards_among(common);
    if (size < cards::smallest_hand || size > cards::largest_hand) {
      fail(call.where, fmt::format("a poker hand has from 3 to 7 cards, but this has {}", size));
    }
    if (hand.size() != hands[0].size()) {
      fail(call.where, fmt::format("one hand has {} cards and another {}", hands[0].size(), hand.size()));
    }
  }
  const auto value_of = hands.size() == 1 ? strength_value : share_value;
  Deal deal{.hands = hands};
  if (!std::ranges::all_of(common, [&](const Value& given) { return add_to_deal(call, given, deal); })) {
    std::vector<Value> pools;
    for (const Value& given : common)
      pools.push_back(operations.as_dice(given.in_form(given.is_die() ? given.form() : Form::held), call.where));
    const Value pool = operations.mixed_pool(pools, call.where);
    const auto of_roll = [&operations, value_of, deal = Deal{.hands = std::move(hands)}, encoding = pool.encoding(),
                          where = call.where](const dice::Drawn& drawn) {
      Cards dealt;
      for (const Outcome code : drawn.roll) dealt.push_back(card_of(operations, code, encoding, where));
      return value_of(operations.codec, deal, dealt);
    };
    return operations.ordered(operations.mix({pool.die(), dice::Argument::Reading::roll}, false, of_roll, call.where),
                              call.where);
  }
  if (deal.count == 0) return value_of(operations.codec, deal, {});

  if (!operations.card_cache) operations.card_cache = std::make_shared<CardCache>();
  CardCache& cache = *operations.card_cache;
  deal.normalise();
  if (const auto found = cache.dice.find(deal); found != cache.dice.end()) return found->second;
  if (cache.bytes > std::min(most_cached_bytes, operations.graph.budget().limits().bytes / 4)) {
    cache.dice.clear();
    cache.bytes = 0;
  }
  cache.bytes += 8 * sizeof(Deal);
  const Value die = hands.size() == 1 ? strength_die(call, deal) : share_die(call, deal);
  cache.dice.emplace(std::move(deal), die);
  return die;
}

Value poker(const CardCall& call) { return completed(call, {Cards()}, call.arguments); }

Value share(const CardCall& call) {
  if (call.arguments.size() > most_hands + 1)
    refuse(call.where, fmt::format("at most {} hands can share a pot", most_hands));
  std::vector<Cards> hands;
  for (const Value& hand : call.arguments.subspan(1)) hands.push_back(cards_in(call, hand));
  return completed(call, std::move(hands), call.arguments.first(1));
}

constexpr int gives_cards = Builtin::addition | Builtin::on_cards;
constexpr int measures_cards = Builtin::addition | Builtin::numeric;

constexpr std::array<Builtin, 7> all_card_builtins{{
    {"deck", "", deck, gives_cards},
    {"deck of _", "?", deck, gives_cards},
    {"_ with _ wild", "??", with_wild, gives_cards},
    {"poker _", "?+", poker, gives_cards | Builtin::picks_dice},
    {"share on _ of _ against _", "?ss+", share, gives_cards | Builtin::picks_dice},
    {"suited _", "s", suited, measures_cards},
    {"wilds in _", "s", wilds_in, measures_cards},
}};

}  // namespace

std::span<const Builtin> card_builtins() { return all_card_builtins; }

const Function* add_card_builtin(Tree& tree, std::string_view name) {
  const Function* builtin = add_builtin_among(all_card_builtins, tree, name);
  const auto defines = [&](const Statement& statement) {
    return statement.kind == Statement::Kind::define && statement.function->name == builtin->name;
  };
  if (builtin == nullptr || std::ranges::any_of(tree.statements, defines)) return nullptr;
  tree.has_cards = true;
  tree.has_fractions |= builtin->builtin->run == share;
  return builtin;
}

bool ignores_suits(const Builtin& builtin) {
  return builtin.run == poker || builtin.run == suited || builtin.run == wilds_in;
}

Card card_of(Operations& operations, Outcome code, EncodingId encoding, Span where) {
  Codec& codec = operations.codec;
  if (const std::optional<Card> card = as_card(codec.datum(codec.id_of(code, encoding)))) return *card;
  fail(where, fmt::format("{:.60} is not a card", codec.vocabulary().text(codec.spelled(code, encoding))),
       "write cards with no quotes, as As, Td or 7h, or draw them from [deck]");
}

Value sequence_of(Operations& operations, std::span<const Card> cards) {
  ItemList ids;
  for (const Card card : cards) ids.push_back(operations.codec.value_of(spelled_card(card)).number());
  return {std::move(ids), cards.empty() ? as_numbers : as_interned, operations.graph.budget()};
}

}  // namespace oddsmith::lang
