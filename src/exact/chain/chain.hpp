#pragma once

// Endless play, as an absorbing Markov chain.
//
// From a root, the chain takes in every node that only passes probability on: states, mixtures, choices, and sums of
// such a node with a die that holds no state. Any other node is an exit. Probability then flows forward from the root,
// so the cost follows the number of states, not states times outcomes.
//
// Where new states keep coming, as with a counter, the chain ends at a frontier that play is all but sure not to reach.

#include <map>

#include "exact/chain/flow.hpp"
#include "exact/endless/endless.hpp"

namespace oddsmith::exact {

/// Whether a die is solved as a chain.
bool starts_chain(const dice::Node& node);

/// The table with these chances.
template <class W>
Table<W> table_of(const std::map<Outcome, Chance<W>>& chances) {
  Table<W> table;
  if constexpr (is_exact<W>) {
    Natural common(1);
    for (const auto& [outcome, chance] : chances) common = lcm(common, chance.below);
    for (const auto& [outcome, chance] : chances) table.append(outcome, chance.above * (common / chance.below));
  } else {
    for (const auto& [outcome, chance] : chances) table.append(outcome, chance);
  }
  table.recount();
  return table;
}

/// A signed number as two that are not, so that it can be summed with no subtraction.
template <class W>
struct Balance {
  Chance<W> gain;
  Chance<W> loss;
};

template <class W>
class Chain {
 public:
  /// Unfolds every state that `root` can reach, and settles the choices. Fails if play may never end.
  Chain(const dice::Die& root, EngineOver<W>& engine, Endless<W>& parts);

  [[nodiscard]] Window reach() const { return reach_; }
  /// The result, clamped to a closed window. Up to `tolerance` may be cut off, where sums go both up and down.
  Part<W> part(const Window& window, const Real& tolerance, Endless<W>& parts);
  Moments moments(Endless<W>& parts);
  [[nodiscard]] double mean_steps() const;

  /// Whether what is added on the way is not numbers. Then only `table_of_values` may be called.
  [[nodiscard]] bool sums_values() const { return sum_ != nullptr; }
  /// The result, less a chance that is added to `error`.
  Table<W> table_of_values(Endless<W>& parts, Real& error);

 private:
  /// What a vertex does to the result. Vertex 0 is the root.
  struct VertexInfo {
    dice::Die node;
    dice::Die adds;  ///< To the result, on each visit. An exit's die; nothing at the frontier and most others.
    bool undecided = false;
  };
  struct Visits {
    Vertex vertex;
    Chance<W> mean;
  };
  class Explorer;
  class Policy;
  class Tally;

  [[nodiscard]] bool is_exit(Vertex vertex) const { return network_.edges(vertex).empty(); }
  [[nodiscard]] bool has_reward(Vertex vertex) const { return vertices_[vertex].adds && !is_exit(vertex); }
  [[nodiscard]] Vertex after_reward(Vertex vertex) const { return network_.edges(vertex)[0].to; }

  void explore(const dice::Die& root, Endless<W>& parts);  // explore.cpp
  void decide(Endless<W>& parts);                          // policy.cpp
  void find_reaches(Endless<W>& parts);
  void open_reach_past_frontier(Endless<W>& parts);
  /// `members` are those of a component that play cannot, or will not, leave.
  [[noreturn]] void fail_within(std::span<const Vertex> members, const std::string& message, std::string mend) const;
  /// The mean of what a vertex adds.
  Balance<W> mean_at(Vertex vertex, Endless<W>& parts) const;

  EngineOver<W>& engine_;
  Budget& budget_;
  Span where_;
  Reservation memory_;
  std::vector<VertexInfo> vertices_;
  Network<W> network_;
  std::optional<Flow<W>> flow_;
  std::vector<Visits> visits_;
  std::vector<Window> reaches_;  ///< Of what is added from each vertex on.
  std::shared_ptr<const dice::Mapping> sum_;
  Window reach_;
  Real beyond_;               ///< A bound on the chance of reaching the frontier.
  bool cycles_up_ = false;    ///< Whether some cycle adds to the result,
  bool cycles_down_ = false;  ///< and whether one takes from it.
};

}  // namespace oddsmith::exact
