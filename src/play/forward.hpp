#pragma once

// The forward pass: the table of a game whose choices are made.

#include <optional>

#include "play/policy_graph.hpp"

namespace oddsmith::play {

/// `Mass` is a `Probability`, or an exact fraction.
template <class Mass>
struct Results {
  std::vector<std::pair<Word, Mass>> chances;
  double steps = 0;  ///< The mean number of recursive calls that roll.
};

/// Nothing where play adds to its result as it goes round, or adds up two games.
template <class Mass>
std::optional<Results<Mass>> follow(World& world, const PolicyGraph& policy, Node root);

/// Only the steps, which any policy graph has.
std::optional<double> count_steps(World& world, const PolicyGraph& policy, Node root);

}  // namespace oddsmith::play
