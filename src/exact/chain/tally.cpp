// The distribution of a chain's result.
//
// Probability is kept apart by the sum that it has gathered so far. Each sum in turn flows until it meets a toll, which
// moves it to other sums, or an exit. A sum that can only end beyond the window is settled at once.

#include <map>

#include "exact/chain/chain.hpp"

namespace oddsmith::exact {
namespace {

template <class W>
Table<W> table_of(const std::map<Outcome, Chance<W>>& chances) {
  Table<W> table;
  if constexpr (is_exact<W>) {
    Natural common(1);
    for (const auto& [outcome, chance] : chances) common *= chance.below / gcd(common, chance.below);
    for (const auto& [outcome, chance] : chances) table.append(outcome, chance.above * (common / chance.below));
  } else {
    for (const auto& [outcome, chance] : chances) table.append(outcome, chance);
  }
  table.recount();
  return table;
}

}  // namespace

template <class W>
class Chain<W>::Tally {
 public:
  Tally(Chain& chain, const Window& window, Endless<W>& parts)
      : chain_(chain), window_(window), parts_(parts), memory_(chain.budget_), additions_(chain.network_.size()) {}

  Part<W> run(const Real& tolerance) {
    if (std::ranges::any_of(chain_.visits_, [&](const Visits& visit) { return chain_.is_toll(visit.vertex); })) {
      sweep(tolerance);
    } else {
      for (const Visits& visit : chain_.visits_) pass_on(0, visit);
    }
    return parts_.finished(table_of<W>(result_), window_, error_);
  }

 private:
  using Visits = typename Flow<W>::Visits;
  using Additions = std::vector<std::pair<Outcome, Chance<W>>>;

  static Additions additions_of(const Table<W>& table) {
    Additions additions;
    additions.reserve(table.size());
    for (std::size_t i = 0; i < table.size(); ++i) {
      additions.emplace_back(table.outcomes[i], chance_of(table.weights[i], table.total));
    }
    return additions;
  }

  /// The part of the network in which a sum stays the same. A toll that adds 0 belongs to it, or a cycle through such
  /// a toll would never run dry. Whatever else a toll adds leaves by one more vertex, at the end.
  Network<W> level_network() {
    const Network<W>& whole = chain_.network_;
    Network<W> level;
    for (Vertex vertex = 0; vertex < whole.size(); ++vertex) {
      const dice::Die& adds = chain_.stations_[vertex].adds;
      if (!chain_.is_toll(vertex)) {
        for (const auto& edge : whole.edges(vertex)) level.add_edge(edge.to, edge.chance);
      } else if (parts_.reach(adds).holds({0, 0})) {
        for (auto& [sign, chance] : additions_of(*parts_.part(adds, {-1, 1}).table)) {
          level.add_edge(sign == 0 ? chain_.after_toll(vertex) : whole.size(), std::move(chance));
        }
      }
      level.finish_vertex();
    }
    level.finish_vertex();
    return level;
  }

  void sweep(const Real& tolerance) {
    const Network<W> network = level_network();
    Flow<W> flow(network, chain_.budget_);
    const Window reach = chain_.reach();
    const bool downward = chain_.cycles_down_ || (!chain_.cycles_up_ && reach.high <= -reach.low);
    waiting_[0].push_back({0, certainty<W>()});
    for (Outcome sum = 0; !waiting_.empty();) {
      auto level = downward ? waiting_.upper_bound(sum) : waiting_.lower_bound(sum);
      // Where a sweep runs out, what is left went the other way.
      if (level == (downward ? waiting_.begin() : waiting_.end())) level = downward ? waiting_.end() : waiting_.begin();
      if (downward) --level;
      sum = level->first;
      const std::vector<Visits> arrivals = std::move(waiting_.extract(level).mapped());
      held_ -= arrivals.size();
      if (chain_.cycles_up_ && chain_.cycles_down_ && cut_off(arrivals, tolerance)) continue;
      for (const auto& [vertex, chance] : arrivals) flow.pour(vertex, chance);
      for (const Visits& visit : flow.drain()) {
        if (visit.vertex < chain_.network_.size()) pass_on(sum, visit);
      }
      memory_.resize(128 * result_.size() + 64 * held_);
    }
  }

  /// Sums that go both ways can come back from any distance, so they end only by becoming negligible.
  bool cut_off(const std::vector<Visits>& arrivals, const Real& tolerance) {
    Real chance;
    for (const Visits& arrival : arrivals) chance += rounded(arrival.mean);
    if (chance > tolerance * Real(1e-6)) return false;
    error_ += chance;
    return true;
  }

  /// Takes what reached a vertex with this sum on to the sums that the vertex makes of it.
  void pass_on(Outcome sum, const Visits& visit) {
    const dice::Die& adds = chain_.stations_[visit.vertex].adds;
    if (!adds) return;
    const bool ends = chain_.is_exit(visit.vertex);
    const Window before{static_cast<Edge>(sum), static_cast<Edge>(sum)};
    const Window others = ends ? before : before + chain_.reaches_[chain_.after_toll(visit.vertex)];
    Additions& additions = additions_[visit.vertex];
    if (adds->endless) {
      const Part<W> added = parts_.part(adds, window_.less(others).hull({-1, 1}));
      error_ += added.error * rounded(visit.mean);
      additions = additions_of(*added.table);
    } else if (additions.empty()) {
      additions = additions_of(*chain_.engine_.table(adds));
    }

    for (const auto& [added, share] : additions) {
      if (added == 0 && !ends) continue;
      Chance<W> chance = visit.mean * share;
      chain_.budget_.spend(20 + steps_of(chance));
      if (const bool above = others.low + added >= window_.high; above || others.high + added <= window_.low) {
        result_[outcome_at(above ? window_.high : window_.low)] += chance;
      } else if (const Outcome total = dice::apply(Operator::add, sum, added, chain_.where_); ends) {
        result_[total] += chance;
      } else {
        waiting_[total].push_back({chain_.after_toll(visit.vertex), std::move(chance)});
        ++held_;
      }
    }
  }

  Chain& chain_;
  Window window_;
  Endless<W>& parts_;
  Reservation memory_;
  std::vector<Additions> additions_;
  std::map<Outcome, std::vector<Visits>> waiting_;
  std::size_t held_ = 1;
  std::map<Outcome, Chance<W>> result_;
  Real error_;
};

template <class W>
Part<W> Chain<W>::part(const Window& window, const Real& tolerance, Endless<W>& parts) {
  if (is_exact<W> && cycles_up_ && cycles_down_) refuse_inexact(where_);
  return Tally(*this, window, parts).run(tolerance);
}

template Part<Real> Chain<Real>::part(const Window&, const Real&, Endless<Real>&);
template Part<Natural> Chain<Natural>::part(const Window&, const Real&, Endless<Natural>&);

}  // namespace oddsmith::exact
