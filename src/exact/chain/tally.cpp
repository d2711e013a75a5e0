// The distribution of a chain's result.
//
// Probability is kept apart by the sum that it has gathered so far. Each sum in turn flows until it meets a reward,
// which moves it to other sums, or an exit. A sum that can only end beyond the window is settled at once.

#include <map>

#include "exact/chain/chain.hpp"

namespace oddsmith::exact {

template <class W>
class Chain<W>::Tally {
 public:
  Tally(Chain& chain, const Window& window, Endless<W>& parts)
      : chain_(chain), window_(window), parts_(parts), memory_(chain.budget_), stops_(chain.network_.size()) {}

  Part<W> run(const Real& tolerance) {
    if (std::ranges::any_of(chain_.visits_, [&](const Visits& visit) { return chain_.has_reward(visit.vertex); })) {
      sweep(tolerance);
    } else {
      for (const auto& [vertex, visits] : chain_.visits_) {
        if (chain_.vertices_[vertex].adds) pass_on(0, vertex, visits);
      }
    }
    return parts_.finished(table_of<W>(result_), window_, error_ + chain_.beyond_);
  }

 private:
  using Additions = std::vector<std::pair<Outcome, Chance<W>>>;
  using Wide = __int128_t;

  /// What a vertex that adds something does to a sum.
  struct Stop {
    Additions additions;
    /// A sum that leaves it at or beyond these can only end beyond the window.
    Wide floor = 0;
    Wide ceiling = 0;
    std::optional<Vertex> next;
    bool known = false;  ///< What an endless die adds must be worked out for each sum.
  };

  /// Its chance is `share` over the denominator of the level that it came from.
  struct Arrival {
    Vertex vertex;
    std::uint32_t level;
    Chance<W> share;
  };
  using Waiting = std::map<Outcome, std::vector<Arrival>>;

  static Additions additions_of(const Table<W>& table) {
    Additions additions;
    additions.reserve(table.size());
    for (std::size_t i = 0; i < table.size(); ++i) {
      additions.emplace_back(table.outcomes[i], chance_of(table.weights[i], table.total));
    }
    return additions;
  }

  /// The part of the network in which a sum stays the same. A reward that adds 0 belongs to it, or a cycle through such
  /// a reward would never run dry. Whatever else a reward adds leaves by one more vertex, at the end.
  Network<W> level_network() {
    const Network<W>& whole = chain_.network_;
    Network<W> level;
    for (Vertex vertex = 0; vertex < whole.size(); ++vertex) {
      const dice::Die& adds = chain_.vertices_[vertex].adds;
      if (!chain_.has_reward(vertex)) {
        for (const auto& edge : whole.edges(vertex)) level.add_edge(edge.to, edge.chance);
      } else if (parts_.reach(adds).holds({0, 0})) {
        for (auto& [sign, chance] : additions_of(*parts_.part(adds, {-1, 1}).table)) {
          level.add_edge(sign == 0 ? chain_.after_reward(vertex) : whole.size(), std::move(chance));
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
    const Window reach = chain_.reaches_[0];
    const bool downward = chain_.cycles_down_ || (!chain_.cycles_up_ && reach.high <= -reach.low);
    waiting_[0].push_back({0, 0, certainty<W>()});
    for (Outcome sum = 0; !waiting_.empty();) {
      auto level = downward ? waiting_.upper_bound(sum) : waiting_.lower_bound(sum);
      // Where a sweep runs out, what is left went the other way.
      if (level == (downward ? waiting_.begin() : waiting_.end())) level = downward ? waiting_.end() : waiting_.begin();
      if (downward) --level;
      sum = level->first;
      auto taken = waiting_.extract(level);
      std::vector<Arrival>& arrivals = taken.mapped();
      latest_ = waiting_.end();
      held_ -= arrivals.size();
      if (chain_.cycles_up_ && chain_.cycles_down_ && cut_off(arrivals, tolerance)) continue;
      pour(arrivals, flow);
      arrivals.clear();
      spare_ = std::move(taken);
      flow.drain([&](Vertex vertex, const Chance<W>& visits) {
        if (vertex < stops_.size() && chain_.vertices_[vertex].adds) pass_on(sum, vertex, visits);
      });
      const std::size_t digits = heap_bytes(denominators_.back());
      memory_.resize((128 + 2 * digits) * result_.size() + (64 + digits) * held_ + digits * denominators_.size());
    }
  }

  /// In integers the arrivals are brought to one denominator, which is kept aside. Following them through the level
  /// then takes only the short denominators of its edges.
  void pour(std::span<Arrival> arrivals, Flow<W>& flow) {
    if constexpr (is_exact<W>) {
      Natural of_levels(1);
      Natural of_shares(1);
      for (std::size_t i = 0; i < arrivals.size(); ++i) {
        if (opens_batch(arrivals, i)) of_levels = lcm(of_levels, denominators_[arrivals[i].level]);
        of_shares = lcm(of_shares, arrivals[i].share.below);
      }
      // Uncancelled, the denominator would grow with the number of levels, not with the length of play. Looking for a
      // common factor is slow, so that waits until it has grown by a share.
      const Natural denominator = of_levels * of_shares;
      const bool cancels = words(denominator) > words_when_cancelled_ + words_when_cancelled_ / 4;
      Natural common = cancels ? denominator : Natural(1);
      Natural missing;
      for (std::size_t i = 0; i < arrivals.size(); ++i) {
        auto& [vertex, level, share] = arrivals[i];
        if (opens_batch(arrivals, i)) missing = of_levels / denominators_[level];
        share.above *= missing * (of_shares / share.below);
        common = gcd(common, share.above);
      }
      for (const Arrival& arrival : arrivals) flow.pour(arrival.vertex, {arrival.share.above / common}, {Natural(1)});
      denominators_.push_back(denominator / common);
      if (cancels) words_when_cancelled_ = words(denominators_.back());
    } else {
      for (const Arrival& arrival : arrivals) flow.pour(arrival.vertex, arrival.share, weight_of<W>(1));
    }
  }

  static bool opens_batch(std::span<const Arrival> arrivals, std::size_t i) {
    return i == 0 || arrivals[i].level != arrivals[i - 1].level;
  }

  /// Sums that go both ways can come back from any distance, so they end only by becoming negligible.
  bool cut_off(std::span<const Arrival> arrivals, const Real& tolerance) {
    Real chance;
    for (const Arrival& arrival : arrivals) chance += rounded(arrival.share);
    if (chance > tolerance * Real(1e-6)) return false;
    error_ += chance;
    return true;
  }

  /// What a share of the current level comes to.
  [[nodiscard]] Chance<W> chance_of_share(Chance<W> share) const {
    if constexpr (is_exact<W>) share.below *= denominators_.back();
    return share;
  }

  void learn(Stop& stop, Outcome sum, Vertex vertex, const Chance<W>& visits) {
    const dice::Die& adds = chain_.vertices_[vertex].adds;
    if (chain_.has_reward(vertex)) stop.next = chain_.after_reward(vertex);
    const Window rest = stop.next ? chain_.reaches_[*stop.next] : Window{0, 0};
    if (rest.low > rest.high) return void(stop.known = true);  // All that goes on from here meets the frontier.
    const Window open = window_.less(rest).clamped({-0x1p100, 0x1p100});
    stop.floor = static_cast<Wide>(open.low);
    stop.ceiling = static_cast<Wide>(open.high);
    stop.known = !adds->endless;
    const Part<W> added = stop.known ? Part<W>{chain_.engine_.table(adds)}
                                     : parts_.part(adds, window_.less(Window::at(sum) + rest).hull({-1, 1}));
    if (!added.error.is_zero()) error_ += added.error * rounded(chance_of_share(visits));
    stop.additions = additions_of(*added.table);
  }

  /// Takes what reached a vertex with this sum on to the sums that the vertex makes of it.
  void pass_on(Outcome sum, Vertex vertex, const Chance<W>& visits) {
    Stop& stop = stops_[vertex];
    if (!stop.known) learn(stop, sum, vertex, visits);
    const bool ends = !stop.next;
    chain_.budget_.spend(stop.additions.size() * (10 + steps_of(visits)));
    for (const auto& [added, chance] : stop.additions) {
      if (added == 0 && !ends) continue;
      if (const bool above = Wide{sum} + added >= stop.ceiling; above || Wide{sum} + added <= stop.floor) {
        settle(outcome_at(above ? window_.high : window_.low), visits * chance);
      } else if (const Outcome total = dice::apply(Operator::add, sum, added, chain_.where_); ends) {
        settle(total, visits * chance);
      } else {
        waiting_at(total).emplace_back(*stop.next, denominators_.size() - 1, visits * chance);
        ++held_;
      }
    }
  }

  void settle(Outcome outcome, Chance<W> share) { result_[outcome] += chance_of_share(std::move(share)); }

  /// Most rewards of a level lead to the same next one, which takes over the storage of the last.
  std::vector<Arrival>& waiting_at(Outcome sum) {
    return latest_ != waiting_.end() && latest_->first == sum ? latest_->second : find_waiting(sum);
  }

  std::vector<Arrival>& find_waiting(Outcome sum) {
    latest_ = waiting_.lower_bound(sum);
    if (latest_ != waiting_.end() && latest_->first == sum) return latest_->second;
    if (spare_.empty()) return (latest_ = waiting_.try_emplace(latest_, sum))->second;
    spare_.key() = sum;
    return (latest_ = waiting_.insert(latest_, std::exchange(spare_, {})))->second;
  }

  Chain& chain_;
  Window window_;
  Endless<W>& parts_;
  Reservation memory_;
  std::vector<Stop> stops_;
  Waiting waiting_;
  typename Waiting::iterator latest_ = waiting_.end();
  typename Waiting::node_type spare_;
  std::size_t held_ = 1;
  std::vector<W> denominators_{weight_of<W>(1)};  ///< Of each level so far. Reals need only the first.
  std::size_t words_when_cancelled_ = 1;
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
