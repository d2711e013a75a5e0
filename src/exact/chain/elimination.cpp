#include "exact/chain/elimination.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <queue>
#include <ranges>

namespace oddsmith::exact {
namespace {

/// What is left of a network while its vertices are taken out. Loops are dropped as they arise.
template <class W>
class Remainder {
 public:
  using Edge = typename Network<W>::Edge;
  struct Links {
    boost::container::small_vector<Edge, 2> out;
    boost::container::small_vector<Vertex, 4> in;
    Chance<W> leak;
    bool gone = false;
  };

  explicit Remainder(const Network<W>& network) : links(network.size()), slot_of_(network.size(), none) {
    for (Vertex from = 0; from < network.size(); ++from) {
      links[from].leak = network.leaks[from];
      add_edges(from, network.edges(from), certainty<W>());
    }
    for (Vertex vertex = 0; vertex < network.size(); ++vertex) requeue(vertex);
  }

  /// The vertex whose removal makes the fewest edges.
  Vertex cheapest() {
    for (;;) {
      const auto [cost, vertex] = queue_.top();
      queue_.pop();
      if (!links[vertex].gone && cost == cost_of(vertex)) return vertex;
    }
  }

  void requeue(Vertex vertex) { queue_.emplace(cost_of(vertex), vertex); }

  /// Removes an edge and returns its chance.
  Chance<W> cut(Vertex from, Vertex to) {
    auto& out = links[from].out;
    const auto edge = std::ranges::find(out, to, &Edge::to);
    Chance<W> chance = std::move(edge->chance);
    *edge = std::move(out.back());
    out.pop_back();
    return chance;
  }

  /// Returns how many edges are new.
  std::size_t add_edges(Vertex from, std::span<const Edge> edges, const Chance<W>& times) {
    auto& out = links[from].out;
    const std::size_t before = out.size();
    for (std::size_t i = 0; i < before; ++i) slot_of_[out[i].to] = i;
    for (const Edge& edge : edges) {
      if (edge.to == from) continue;
      if (slot_of_[edge.to] == none) {
        slot_of_[edge.to] = out.size();
        out.push_back({edge.to, {}});
        links[edge.to].in.push_back(from);
      }
      add_product(out[slot_of_[edge.to]].chance, times, edge.chance);
    }
    for (const Edge& edge : out) slot_of_[edge.to] = none;
    return out.size() - before;
  }

  std::vector<Links> links;

 private:
  static constexpr std::uint32_t none = -1;
  using Priority = std::pair<std::uint64_t, Vertex>;

  [[nodiscard]] std::uint64_t cost_of(Vertex vertex) const {
    return links[vertex].in.size() * links[vertex].out.size();
  }

  std::vector<std::uint32_t> slot_of_;
  std::priority_queue<Priority, std::vector<Priority>, std::greater<>> queue_;
};

}  // namespace

template <class W>
Elimination<W>::Elimination(const Network<W>& network, Budget& budget) : budget_(&budget), memory_(budget) {
  Reservation scratch(budget, 256 * network.size() + 2 * sizeof(Edge) * network.all_edges.size());
  Remainder<W> remainder(network);
  pivots_.reserve(network.size());
  while (pivots_.size() < network.size()) {
    const Vertex vertex = remainder.cheapest();
    auto& links = remainder.links[vertex];
    links.gone = true;
    Chance<W> leaving = links.leak;
    for (const Edge& edge : links.out) leaving += edge.chance;
    traps_ = leaving.is_zero();
    if (traps_) return;

    const auto first_in = static_cast<std::uint32_t>(edges_.size());
    for (const Vertex source : links.in) edges_.push_back({source, cancelled(remainder.cut(source, vertex))});
    const auto first_out = static_cast<std::uint32_t>(edges_.size());
    for (const Edge& edge : links.out) {
      edges_.push_back({edge.to, cancelled(edge.chance / leaving)});
      auto& sources = remainder.links[edge.to].in;
      sources.erase(std::ranges::find(sources, vertex));
    }
    const Chance<W> leak = cancelled(links.leak / leaving);
    const Pivot& pivot = pivots_.emplace_back(
        Pivot{vertex, cancelled(leaving), first_in, first_out, static_cast<std::uint32_t>(edges_.size())});
    links.out = {};

    const std::size_t edge_bytes = 2 * sizeof(Edge) + heap_bytes(leaving);
    memory_.grow(sizeof(Pivot) + edge_bytes * (pivot.end - first_in));
    for (const Edge& in : ways_in(pivot)) {
      budget.spend((1 + ways_out(pivot).size()) * steps_of(leaving) + remainder.links[in.to].out.size());
      scratch.grow(edge_bytes * remainder.add_edges(in.to, ways_out(pivot), in.chance));
      add_product(remainder.links[in.to].leak, in.chance, leak);
      remainder.requeue(in.to);
    }
    for (const Edge& out : ways_out(pivot)) remainder.requeue(out.to);
  }
}

/// In a large component fractions that are not cancelled grow with every vertex.
template <class W>
Chance<W> Elimination<W>::tidied(const Chance<W>& chance) const {
  constexpr std::size_t largest_untidy = 6;
  budget_->spend(steps_of(chance));
  return pivots_.size() > largest_untidy ? cancelled(chance) : chance;
}

template <class W>
void Elimination<W>::count_visits(std::span<Chance<W>> flow) const {
  for (const Pivot& pivot : pivots_) {
    if (flow[pivot.vertex].is_zero()) continue;
    const Chance<W> entering = flow[pivot.vertex] = tidied(flow[pivot.vertex]);
    for (const Edge& out : ways_out(pivot)) add_product(flow[out.to], entering, out.chance);
  }
  for (const Pivot& pivot : std::views::reverse(pivots_)) {
    for (const Edge& in : ways_in(pivot)) add_product(flow[pivot.vertex], flow[in.to], in.chance);
    flow[pivot.vertex] = tidied(flow[pivot.vertex] / pivot.leaving);
  }
}

template <class W>
void Elimination<W>::sum_earnings(std::span<Chance<W>> earnings) const {
  for (const Pivot& pivot : pivots_) {
    const Chance<W> until_left = earnings[pivot.vertex] = tidied(earnings[pivot.vertex] / pivot.leaving);
    for (const Edge& in : ways_in(pivot)) earnings[in.to] += in.chance * until_left;
  }
  for (const Pivot& pivot : std::views::reverse(pivots_)) {
    for (const Edge& out : ways_out(pivot)) earnings[pivot.vertex] += out.chance * earnings[out.to];
    earnings[pivot.vertex] = tidied(earnings[pivot.vertex]);
  }
}

template class Elimination<Real>;
template class Elimination<Natural>;

}  // namespace oddsmith::exact
