#pragma once

#include <span>
#include <vector>

#include "base/budget.hpp"
#include "exact/chain/chance.hpp"

namespace oddsmith::exact {

using Vertex = std::uint32_t;

/// Vertices with the chances of moving between them.
template <class W>
struct Network {
  struct Edge {
    Vertex to;
    Chance<W> chance;
  };

  std::vector<std::uint32_t> starts{0};
  std::vector<Edge> all_edges;
  std::vector<Chance<W>> leaks;  ///< In a part of a larger network, the chance of leaving it from each vertex.

  [[nodiscard]] Vertex size() const { return leaks.size(); }
  [[nodiscard]] std::span<const Edge> edges(Vertex from) const {
    return {all_edges.data() + starts[from], all_edges.data() + starts[from + 1]};
  }

  /// Adds an edge to the vertex that `finish_vertex` will complete.
  void add_edge(Vertex to, Chance<W> chance) { all_edges.push_back({to, std::move(chance)}); }
  void finish_vertex(Chance<W> leak = {}) {
    starts.push_back(all_edges.size());
    leaks.push_back(std::move(leak));
  }
};

/// The strongly connected components of a network, ordered so that no edge leads to an earlier one.
class Components {
 public:
  template <class W>
  explicit Components(const Network<W>& network) {
    std::vector<std::pair<Vertex, Vertex>> edges;
    edges.reserve(network.all_edges.size());
    for (Vertex from = 0; from < network.size(); ++from) {
      for (const auto& edge : network.edges(from)) edges.emplace_back(from, edge.to);
    }
    find(network.size(), edges);
  }

  [[nodiscard]] std::uint32_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const Vertex> operator[](std::uint32_t component) const {
    return {members_.data() + starts_[component], members_.data() + starts_[component + 1]};
  }
  [[nodiscard]] std::uint32_t of(Vertex vertex) const { return component_[vertex]; }
  /// Where a vertex stands among the members of its component.
  [[nodiscard]] Vertex place(Vertex vertex) const { return place_[vertex]; }

 private:
  void find(Vertex vertices, const std::vector<std::pair<Vertex, Vertex>>& edges);

  std::vector<std::uint32_t> component_;
  std::vector<Vertex> place_;
  std::vector<Vertex> members_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace oddsmith::exact
