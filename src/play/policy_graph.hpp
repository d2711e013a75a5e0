#pragma once

#include "play/machine.hpp"

namespace oddsmith::play {

/// A game's graph once its choices are made. Each node comes after all that it leads to, but for those that lead back.
struct PolicyGraph {
  struct Vertex {
    Node node;
    std::uint32_t end;    ///< Of its edges.
    std::uint32_t cycle;  ///< For the last of some nodes that lead back to each other, how many they are. Else 0.
    Fork fork;            ///< Chance or a sum.
    bool is_step;
  };

  explicit PolicyGraph(Budget& budget) : vertices(budget), edges(budget), places(budget) {}

  [[nodiscard]] std::span<const Edge> edges_of(std::size_t place) const {
    return edges.between(place == 0 ? 0 : vertices[place - 1].end, vertices[place].end);
  }

  Array<Vertex> vertices;
  Array<Edge> edges;
  Array<std::uint32_t> places;  ///< Of each node among the vertices.
};

}  // namespace oddsmith::play
