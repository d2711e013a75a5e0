#pragma once

#include <deque>

#include "play/policy_graph.hpp"

namespace oddsmith::play {

/// A policy graph as the exact engine's own states, for the tables that have no end: the engine knows how much of one
/// to list. It must outlive the solving of its dice.
class Chain {
 public:
  Chain(World& world, std::unique_ptr<PolicyGraph> policy, lang::EncodingId encoding, Span where)
      : world_(world), policy_(std::move(policy)), encoding_(encoding), where_(where), memory_(world.budget) {}

  /// The result of a node, times `scale`.
  dice::Die die_of(Node node, Word scale);

 private:
  class State;

  dice::Die unfold(Node node, Word scale);
  dice::Die coded(const lang::Value& result);

  World& world_;
  std::unique_ptr<PolicyGraph> policy_;
  lang::EncodingId encoding_;
  Span where_;
  Reservation memory_;
  boost::unordered_flat_map<std::pair<Node, Word>, dice::Die> states_;
};

/// These fractions as whole numbers in the same proportion.
std::vector<exact::Natural> in_proportion(std::span<const mpq_class> fractions);

}  // namespace oddsmith::play
