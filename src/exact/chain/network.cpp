#include "exact/chain/network.hpp"

#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

namespace oddsmith::exact {

void Components::find(Vertex vertices, const std::vector<std::pair<Vertex, Vertex>>& edges) {
  const boost::compressed_sparse_row_graph<> graph(boost::edges_are_sorted, edges.begin(), edges.end(), vertices);
  component_.resize(vertices);
  const std::uint32_t count = boost::strong_components(
      graph, boost::make_iterator_property_map(component_.begin(), get(boost::vertex_index, graph)));

  starts_.assign(count + 1, 0);
  place_.resize(vertices);
  for (Vertex vertex = 0; vertex < vertices; ++vertex) {
    component_[vertex] = count - 1 - component_[vertex];  // Tarjan's algorithm finds the last ones first.
    place_[vertex] = starts_[component_[vertex] + 1]++;
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  members_.resize(vertices);
  for (Vertex vertex = 0; vertex < vertices; ++vertex) members_[starts_[component_[vertex]] + place_[vertex]] = vertex;
}

}  // namespace oddsmith::exact
