// The result of a chain that adds up tuples on the way.
//
// Their codes have no order, so there is no window to stop at. Probability is kept apart by the sum so far, and goes
// from one reward to the next in waves, until a sum has become too rare to matter.

#include <boost/unordered/unordered_flat_map.hpp>

#include "exact/chain/chain.hpp"

namespace oddsmith::exact {

template <class W>
Table<W> Chain<W>::table_of_values(Endless<W>& parts, Real& error) {
  constexpr std::size_t bytes_per_entry = 128;
  bool may_cut = !beyond_.is_zero();  // Finitely many sums are followed in full.
  Network<W> between_rewards;
  std::vector<SharedTable<W>> added(network_.size());
  for (Vertex vertex = 0; vertex < network_.size(); ++vertex) {
    if (!has_reward(vertex)) {
      for (const auto& edge : network_.edges(vertex)) between_rewards.add_edge(edge.to, edge.chance);
    } else {
      may_cut |= flow_->components()[flow_->components().of(vertex)].size() > 1;
    }
    between_rewards.finish_vertex();
  }
  if (is_exact<W> && may_cut) refuse_inexact(where_);
  for (const auto& [vertex, visits] : visits_) {
    if (!vertices_[vertex].adds) continue;
    Real of_one;
    added[vertex] = engine_.table(parts.finite(vertices_[vertex].adds, 1, of_one));
    error += of_one * rounded(visits);
  }
  error += beyond_;

  using Arrivals = std::map<Vertex, Chance<W>>;
  using Wave = boost::unordered_flat_map<Outcome, Arrivals>;
  Flow<W> flow(between_rewards, budget_);
  Reservation memory(budget_);
  std::map<Outcome, Chance<W>> result;
  Wave next;
  const auto pass_on = [&](std::optional<Outcome> sum, const Arrivals& arrivals) {
    for (const auto& [vertex, chance] : arrivals) flow.pour(vertex, chance, certainty<W>());
    flow.drain([&](Vertex vertex, const Chance<W>& visits) {
      const SharedTable<W>& die = added[vertex];
      for (std::size_t i = 0; die && i < die->size(); ++i) {
        budget_.spend(100 + steps_of(visits));
        const Outcome total = sum ? sum_->apply(*sum, die->outcomes[i]) : die->outcomes[i];
        add_product(is_exit(vertex) ? result[total] : next[total][after_reward(vertex)], visits,
                    chance_of(die->weights[i], die->total));
      }
    });
    memory.resize(bytes_per_entry * (result.size() + 4 * next.size()));
  };
  const Real least = engine_.endeavour.cut * Real(100);
  for (pass_on(std::nullopt, {{0, certainty<W>()}}); !next.empty();) {
    for (const auto& [sum, arrivals] : std::exchange(next, {})) {
      Real chance;
      for (const auto& arrival : arrivals) chance += rounded(arrival.second);
      may_cut&& chance < least ? void(error += chance) : pass_on(sum, arrivals);
    }
  }
  return table_of<W>(result);
}

template Table<Real> Chain<Real>::table_of_values(Endless<Real>&, Real&);
template Table<Natural> Chain<Natural>::table_of_values(Endless<Natural>&, Real&);

}  // namespace oddsmith::exact
