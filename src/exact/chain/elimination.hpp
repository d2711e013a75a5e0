#pragma once

#include "exact/chain/network.hpp"

namespace oddsmith::exact {

/// Solves a network by taking out its vertices one at a time, and joining each way in to each way out (Grassmann,
/// Taksar and Heyman, 1985). The chance of leaving a vertex is the sum of its ways out, never 1 less its loop, so
/// nothing is subtracted and the smallest chances keep their relative accuracy. The vertex that makes the fewest new
/// edges goes first, which keeps the network sparse.
template <class W>
class Elimination {
 public:
  Elimination(const Network<W>& network, Budget& budget);

  /// Whether play can be caught in here for ever. If so, nothing else may be called.
  [[nodiscard]] bool traps() const { return traps_; }

  /// Turns the chance of entering at each vertex into the mean number of visits to it.
  void count_visits(std::span<Chance<W>> flow) const;

  /// Turns what each visit to a vertex earns into the mean of all that is earned from there on.
  void sum_earnings(std::span<Chance<W>> earnings) const;

 private:
  using Edge = typename Network<W>::Edge;

  struct Pivot {
    Vertex vertex;
    Chance<W> leaving;
    std::uint32_t first_in;   ///< In `edges_`: the ways in, each with its source in `to`...
    std::uint32_t first_out;  ///< ...then the ways out, given that it is left.
    std::uint32_t end;
  };

  [[nodiscard]] std::span<const Edge> ways_in(const Pivot& pivot) const {
    return {edges_.data() + pivot.first_in, edges_.data() + pivot.first_out};
  }
  [[nodiscard]] std::span<const Edge> ways_out(const Pivot& pivot) const {
    return {edges_.data() + pivot.first_out, edges_.data() + pivot.end};
  }
  [[nodiscard]] Chance<W> tidied(const Chance<W>& chance) const;

  Budget* budget_;
  Reservation memory_;
  std::vector<Pivot> pivots_;
  std::vector<Edge> edges_;
  bool traps_ = false;
};

/// One component of a network as a network of its own, with the edges that leave it as leaks.
/// `network` is anything with `edges(vertex)`.
template <class W>
Network<W> component_of(const auto& network, const Components& components, std::uint32_t component) {
  Network<W> part;
  for (const Vertex vertex : components[component]) {
    Chance<W> leak;
    for (const auto& edge : network.edges(vertex)) {
      if (components.of(edge.to) == component) {
        part.add_edge(components.place(edge.to), edge.chance);
      } else {
        leak += edge.chance;
      }
    }
    part.finish_vertex(std::move(leak));
  }
  return part;
}

extern template class Elimination<Real>;
extern template class Elimination<Natural>;

}  // namespace oddsmith::exact
