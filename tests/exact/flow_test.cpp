#include <gtest/gtest.h>

#include <random>

#include "exact/chain/flow.hpp"

namespace oddsmith::exact {
namespace {

/// Up to four edges from each vertex, one of which leads on, so that all flow ends at the last.
Network<Real> random_network(Vertex size, std::mt19937& random) {
  Network<Real> network;
  for (Vertex from = 0; from + 1 < size; ++from) {
    const unsigned edges = 1 + random() % 4;
    for (unsigned i = 0; i < edges; ++i) {
      network.add_edge(i == 0 ? from + 1 + random() % (size - from - 1) : random() % size, Real(1.0 / edges));
    }
    network.finish_vertex();
  }
  network.finish_vertex();
  return network;
}

std::vector<double> visits_by_stepping(const Network<Real>& network) {
  std::vector<double> visits(network.size());
  std::vector<double> now(network.size());
  now[0] = 1;
  for (double left = 1; left > 1e-18;) {
    std::vector<double> next(network.size());
    left = 0;
    for (Vertex from = 0; from < network.size(); ++from) {
      visits[from] += now[from];
      left += now[from];
      for (const auto& edge : network.edges(from)) next[edge.to] += now[from] * edge.chance.value();
    }
    now = next;
  }
  return visits;
}

TEST(Flow, VisitsAsOftenAsSteppingDoes) {
  std::mt19937 random(1);
  Budget budget;
  for (int round = 0; round < 100; ++round) {
    const Network<Real> network = random_network(2 + random() % 20, random);
    Flow<Real> flow(network, budget);
    flow.pour(0, Real(1), Real(1));
    std::vector<double> found(network.size());
    flow.drain([&](Vertex vertex, const Real& mean) { found[vertex] = mean.value(); });
    const std::vector<double> expected = visits_by_stepping(network);
    for (Vertex vertex = 0; vertex < network.size(); ++vertex) {
      EXPECT_NEAR(found[vertex], expected[vertex], 1e-11 * expected[vertex]) << "round " << round;
    }
  }
}

TEST(Flow, KeepsTheAccuracyOfTinyChances) {
  // A walk that goes up one time in 1000 reaches 400 before 0 from 1 with chance 998 / (999^400 - 1).
  constexpr Vertex goal = 400;
  Network<Real> network;
  for (Vertex at = 0; at <= goal; ++at) {
    if (at != 0 && at != goal) network.add_edge(at + 1, Real(0.001)), network.add_edge(at - 1, Real(0.999));
    network.finish_vertex();
  }
  Budget budget;
  Flow<Real> flow(network, budget);
  flow.pour(1, Real(1), Real(1));
  std::vector<Real> visits(network.size());
  flow.drain([&](Vertex vertex, const Real& mean) { visits[vertex] = mean; });
  EXPECT_NEAR(visits[goal].log(), std::log(998) - goal * std::log(999), 1e-10);
}

}  // namespace
}  // namespace oddsmith::exact
