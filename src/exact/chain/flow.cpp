#include "exact/chain/flow.hpp"

#include <algorithm>

namespace oddsmith::exact {

template <class W>
Flow<W>::Flow(const Network<W>& network, Budget& budget)
    : network_(network),
      budget_(budget),
      components_(network),
      eliminations_(components_.size()),
      inflow_(network.size()),
      waiting_(components_.size()) {}

template <class W>
void Flow<W>::pour(Vertex vertex, const Chance<W>& chance) {
  budget_.spend(steps_of(chance));
  inflow_[vertex] += chance;
  const std::uint32_t component = components_.of(vertex);
  if (!waiting_[component]) queue_.push(component);
  waiting_[component] = true;
}

template <class W>
auto Flow<W>::drain() -> std::vector<Visits> {
  std::vector<Visits> visits;
  Reservation memory(budget_);
  while (!queue_.empty()) {
    const std::uint32_t component = queue_.top();
    queue_.pop();
    waiting_[component] = false;
    const std::size_t first = visits.size();
    drain(component, visits);
    for (const auto& [vertex, mean] : std::span(visits).subspan(first)) {
      if constexpr (is_exact<W>) memory.grow(heap_bytes(mean));
      for (const auto& edge : network_.edges(vertex)) {
        if (components_.of(edge.to) != component) pour(edge.to, mean * edge.chance);
      }
    }
  }
  return visits;
}

template <class W>
void Flow<W>::drain(std::uint32_t component, std::vector<Visits>& visits) {
  const std::span<const Vertex> members = components_[component];
  const auto loops = [](Vertex vertex, const auto& edges) {
    return std::ranges::any_of(edges, [&](const auto& edge) { return edge.to == vertex; });
  };
  if (members.size() == 1 && !loops(members[0], network_.edges(members[0]))) {
    visits.push_back({members[0], std::exchange(inflow_[members[0]], {})});
    return;
  }

  auto& elimination = eliminations_[component];
  if (!elimination)
    elimination = std::make_unique<Elimination<W>>(component_of<W>(network_, components_, component), budget_);
  std::vector<Chance<W>> flow;
  flow.reserve(members.size());
  for (const Vertex vertex : members) flow.push_back(std::exchange(inflow_[vertex], {}));
  if (elimination->traps()) {
    for (const Chance<W>& chance : flow) trapped_ += chance;
    return;
  }
  elimination->count_visits(flow);
  for (std::size_t i = 0; i < members.size(); ++i) visits.push_back({members[i], std::move(flow[i])});
}

template class Flow<Real>;
template class Flow<Natural>;

}  // namespace oddsmith::exact
