#pragma once

// Runs compiled code from one state to the next, and so spells out a game as a graph. The passes over that graph ask
// for each node's edges when they get to it, and keep only what they need.

#include "play/code.hpp"

namespace oddsmith::play {

// The nodes that every game has. None has any edges.
inline constexpr Node the_end = 0;   ///< An edge to it has the result as its offset.
inline constexpr Node nothing = 1;   ///< Its result is a net gain of 0.
inline constexpr Node frontier = 2;  ///< Stands for every state whose numbers are past the bound.
inline constexpr Node first_state = 3;

/// A way on from a node. Its result is `offset + scale * (the result of to)`.
struct Edge {
  double weight;  ///< Its chance, or in a sum how many times it is played.
  Node to;
  Word scale;
  Word offset;
  std::uint32_t tag;  ///< The place of its chance among the world's fractions, or of an option's name.

  [[nodiscard]] bool is_plain() const { return scale == 1 && offset == 0; }
};

enum class Fork : std::uint8_t { chance, best, worst, sum };
constexpr bool is_choice(Fork fork) { return fork == Fork::best || fork == Fork::worst; }

/// Thrown by code that looks at a symbol.
struct Inspected {};

class Machine {
 public:
  struct Settings {
    bool exact = false;     ///< Whether edges need their fractions.
    bool needed = false;    ///< As for `World::branches`.
    bool naming = false;    ///< Whether options need their names.
    bool subgames = false;  ///< Whether to stop at their points.
    Node most_states = first_box;
    Node most_states_past_bound = first_box;  ///< The same, once play has come to the frontier.
    double bound = std::numeric_limits<double>::infinity();
  };

  /// What a node starts with, if that is a roll.
  struct Roll {
    Word dice;
    Reading reading;
  };

  Machine(World& world, Code& code, Settings settings);

  /// Makes the code's own call. `words` has one for each argument of that. Gives `the_end` if it comes to no state.
  Node start(std::span<const Word> words);

  /// Adds a node's edges to `edges`.
  Fork expand(Node node, Array<Edge>& edges);
  /// The same for a state with symbols, whose values are in `symbols`.
  Fork expand(Node node, std::span<const Word> symbols, Array<Edge>& edges);

  /// For following one branch at a time. Nothing if the node is no roll.
  std::optional<Roll> roll_at(Node node);
  /// The edge for one value of the roll that `roll_at` has just given.
  Edge follow(Node node, Word value);
  /// Where play really goes from an average.
  Edge pass_over(Node node);

  /// The state at a point, with these values for its live registers.
  Node state(std::uint32_t point, std::span<const Word> key);
  /// Null for a node that is no state.
  [[nodiscard]] const Point* point(Node node) const {
    return nodes_[node].point < code.points.size() ? &code.points[nodes_[node].point] : nullptr;
  }
  [[nodiscard]] std::span<const Word> key(Node state) const {
    return keys_.between(nodes_[state].key, nodes_[state].key + point(state)->live.size());
  }
  /// The state in which a choice is made.
  [[nodiscard]] Node position_of(Node choice) const {
    return point(choice) != nullptr ? choice : forks_[nodes_[choice].key].position;
  }
  [[nodiscard]] const std::string& option_name(std::uint32_t tag) const { return names_[tag]; }
  [[nodiscard]] Node size() const { return nodes_.size(); }

  /// The symbol for a place of a key. It shows only what `coerced` must know of the value.
  Word symbol_for(std::size_t place, Word value);
  void pass_over_subgame(std::uint32_t point) { stops_[point] = false; }

  World& world;
  Code& code;
  Settings settings;
  bool has_averaged = false;
  bool has_dealt = false;
  bool has_forked = false;      ///< Whether anything has been rolled or chosen.
  double least_past_bound = 0;  ///< The least magnitude that has sent play to the frontier, or 0.

 private:
  static constexpr std::uint32_t fork_point = -1;
  static constexpr Word at_roll = KeyTable::vacant;
  static constexpr Word dealt = first_term;  ///< Stands for the dice of a roll whose branches are in `cards_`.
  static constexpr Word roll_again = KeyTable::vacant - 1;

  struct Place {
    std::uint32_t point;
    std::uint32_t key;  ///< In `keys_`, or for any other node than a state, in `forks_`.
  };
  struct Term {
    Node node;
    Word scale;
    Word offset;
  };
  struct Option {
    Word earlier;  ///< The choice so far, or `unset`.
    Word value;
    std::uint32_t name;
    std::uint32_t count;  ///< Of the options so far.
    bool minimises;
  };
  struct Recent {
    std::uint64_t first;
    std::uint64_t second;
    std::uint32_t call;
    Word result = unset;
  };
  /// What has come of each value of a point's roll, for each context: the values of its `carried` registers.
  struct RollMemo {
    KeyTable contexts;
    KeyTable results;
  };
  /// A node that an expression makes. Either it has edges, or it applies each outcome of a die to a term.
  struct Loose {
    Fork fork;
    Node position;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    Word die = unset;
    dice::Operator op = dice::Operator::add;
    Term term = {};
  };

  // machine.cpp
  Word run(const Instruction* at);
  [[gnu::always_inline]] inline Word evaluate(std::uint32_t site, const Word* registers);
  Word evaluate_afresh(Site& site, const Word* registers);
  Word otherwise(const Instruction& it, const Word* registers);
  bool passes(Word word);
  [[gnu::always_inline]] inline const Instruction* enter(const Call& call, const Word* registers);
  Word coerced(Word word, lang::Parameter::Type type, bool holds);
  [[gnu::always_inline]] inline Word stop_at(std::uint32_t point, const Word* registers);
  [[gnu::always_inline]] inline Word recall(std::uint32_t call, const Word* registers);
  bool deal(const Deal& deal, const Word* registers);
  Word stop_counting(std::uint32_t point, Word* registers);
  Word stop_anew(std::uint32_t point, const Word* registers);

  // nodes.cpp
  Word resume(Node node);
  Fork expand_loaded(Node node, Word result, Array<Edge>& edges);
  void expand_roll(Node node, Array<Edge>& edges);
  Word context_at(std::uint32_t point);
  void condition_on(std::span<Edge> edges);
  Node add_node(Place place);

  // terms.cpp
  Word combine(const Instruction& it, Word a, Word b);
  std::uint32_t name_of(const Instruction& option, const Word* registers);
  [[gnu::always_inline]] Word add_option(const Instruction& it, const Word* registers) {
    const Word earlier = registers[it.a];
    const Word value = registers[it.b];
    const bool minimises = it.detail != 0;
    const bool has_earlier = is_option(earlier);
    if (boxes_.is_die(value) && boxes_.open(value).die()->empty()) return has_earlier ? earlier : value;
    // `BEST: [best of BEST and OPTION]` is one choice, however often it is made.
    const bool goes_on = !has_earlier && is_option(value) && options_[value - first_option].minimises == minimises;
    if (goes_on && !code.option_names[it.index].is_given) return value;
    options_.push_back({has_earlier ? earlier : unset, value, settings.naming ? name_of(it, registers) : 0,
                        has_earlier ? options_[earlier - first_option].count + 1 : 1, minimises});
    return first_option + static_cast<Word>(options_.size() - 1);
  }
  Word gain(const Instruction& it, Word word, Word stake);
  Term term_of(Word word);
  Term applied(dice::Operator op, Term term, Word scalar);
  [[gnu::always_inline]] Word word_of(Term term) {
    if (term.node == the_end) return term.offset;
    terms_.push_back(term);
    return first_term + static_cast<Word>(terms_.size() - 1);
  }
  Node add_loose(Loose loose, std::span<const Edge> edges = {});
  void list_options(Word choice, Array<Edge>& edges);
  [[gnu::always_inline]] Edge edge_to(Word word, double weight, std::uint32_t tag) {
    if (is_node(word)) return {weight, node_of(word), 1, 0, tag};
    const Term term = is_small(word)  ? Term{the_end, 1, word}
                      : is_term(word) ? terms_[word - first_term]
                                      : term_of(word);
    return {weight, term.node, term.scale, term.offset, tag};
  }

  Boxes& boxes_;
  Budget& budget_;
  std::vector<Word> own_;     ///< The registers of the state in hand,
  std::vector<Word> callee_;  ///< and of the call that it is making.
  std::vector<Word> scratch_;
  std::vector<KeyTable> states_;  ///< By point.
  std::vector<std::unique_ptr<RollMemo>> roll_memos_;
  std::vector<std::uint8_t> stops_;
  std::vector<std::pair<Word, const std::vector<Branch>*>> latest_;  ///< The die that each point last rolled.
  Array<Place> nodes_;
  Array<Word> keys_;
  Array<Loose> forks_;
  Array<Edge> loose_edges_;
  boost::unordered_flat_map<Word, Node> dice_;

  // These last for one branch.
  Array<Term> terms_;
  Array<Option> options_;
  Node current_ = the_end;
  const Instruction* roll_ = nullptr;
  Span where_;
  bool has_repeated_ = false;
  bool has_rolled_a_number_ = false;
  bool is_following_ = false;  ///< Whether one branch is wanted, of dice that are really rolled.

  std::vector<Recent> recent_;
  Word* recalled_ = nullptr;
  std::vector<Branch> cards_;
  std::vector<Word> kept_;
  std::vector<std::string> names_;
  std::map<std::vector<Word>, std::uint32_t> named_;
};

}  // namespace oddsmith::play
