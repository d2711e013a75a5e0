#pragma once

// Much of a large game is one small game played again and again. A turn of Yahtzee has the same holds and rerolls
// whichever boxes are open, since those are only carried along until the dice are scored.
//
// So the turn is explored once, with symbols for what it carries. A state that looks at a symbol, or adds to the
// result, is an exit. For each set of real values only the exits are run again, and the rest is a list of weighted sums
// and choices.

#include <memory>

#include "play/machine.hpp"

namespace oddsmith::play {

class Subgame {
 public:
  /// Null unless it saves much, and play never comes back within it. `root` is a state with symbols.
  static std::unique_ptr<Subgame> explore(Machine& machine, Node root);

  [[nodiscard]] std::span<const Node> exits() const { return exits_; }

  /// Turns the mean of each exit into the chance that best play leaves by it. Means that differ by less than rounding
  /// could make of `size` tie.
  void play(std::span<double> exits, double size);

 private:
  /// Slots hold the figures of the exits, and then of the vertices.
  struct Vertex {
    Fork fork;
    std::uint32_t end;  ///< Of its edges.
  };

  std::vector<Node> exits_;
  std::vector<Vertex> vertices_;  ///< Each comes after those that it leads to, and the root is last.
  std::vector<std::uint32_t> targets_;
  std::vector<double> weights_;
  std::vector<double> slots_;
  std::vector<double> chances_;
  Reservation memory_;
};

}  // namespace oddsmith::play
