#pragma once

// The sampling pass. It rolls each die and draws each card, and remembers where that led, so a branch runs its code
// only the first time that it is taken. Nothing is solved but the choices.
//
// Which words of the random stream a trial uses does not depend on what has been remembered.

#include "dice/shortcut.hpp"
#include "play/backward.hpp"

namespace oddsmith::play {

class Walk {
 public:
  Walk(Machine& machine, Backward<double>& chooser);

  /// Whether play from here is sure to roll or to choose.
  bool forks_at_once(Node root);

  /// Plays from `root` once for each result.
  void play(Node root, dice::Dealer& dealer, std::span<Word> results);

 private:
  static constexpr Node unresolved = -1;
  /// Marks a hop that is more than a small sum on the way to a listed roll. Its trial is finished by itself.
  static constexpr Node hard = 1U << 31;

  /// An edge, carried on through the nodes that have one way on.
  struct Hop {
    Node to;
    Word scale;
    Word offset;
  };
  /// Of Walker's alias table (1977): one word of the stream picks a cell, and then it or the other.
  struct Cell {
    std::uint64_t below;
    std::uint32_t other;
    Word value;
  };
  enum class Kind : std::uint8_t { unknown, listed, rolled, passing, chosen, sum };
  struct Row {
    std::uint32_t cells = 0;  ///< Or the place of its die, if it is rolled.
    std::uint32_t count = 0;
    std::uint32_t hops = 0;
    Kind kind = Kind::unknown;
  };
  struct Trial {
    Word sum;  ///< It stays small, as do the offsets of hops that are not hard.
    Node at;
    Word last;  ///< The offset of the edge by which it has ended.
    std::uint32_t place;
  };
  struct Rolled {
    lang::Value die;
    Reading reading;
  };

  const Row& row_of(Node node);
  Row make_row(Node node);
  Row make_roll(Machine::Roll roll);
  Row make_alias_table(std::span<const Branch> branches);
  Hop resolved(const Edge& edge);
  Hop follow(Node node, Word value);
  Hop joined(Hop first, Hop second);
  [[gnu::always_inline]] static inline std::uint32_t place_of_hop(const Row& at, const Cell* cells,
                                                                  std::uint64_t random);
  Hop hop_at(Node node, std::uint32_t place);
  [[nodiscard]] bool is_easy(const Hop& hop) const;
  /// Gives the number of trials that go on.
  std::size_t step_all(std::span<Trial> trials, dice::Dealer& dealer);
  /// Takes the results of those that have ended, and gives the others.
  std::span<Trial> retire(std::span<Trial> trials, std::span<Word> results);
  Word finish(Hop way, dice::Dealer& dealer);
  Word add_up(Node sum, dice::Dealer& dealer);

  Machine& machine_;
  World& world_;
  Backward<double>& chooser_;
  Array<Row> rows_;  ///< By node.
  Array<Hop> hops_;
  Array<Cell> cells_;
  Array<Edge> sums_;
  std::deque<Rolled> dice_;
  boost::unordered_flat_map<std::pair<Word, Reading>, Row> rolls_;
  Array<Hop> followed_hops_;
  KeyTable followed_;  ///< The place of the hop for a node and a value, where the die is rolled.
  int depth_ = 0;
};

}  // namespace oddsmith::play
