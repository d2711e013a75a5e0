#include "play/forward.hpp"

#include <boost/container/small_vector.hpp>

#include "play/equations.hpp"

namespace oddsmith::play {
namespace {

template <class Mass>
class Forward {
 public:
  Forward(World& world, const PolicyGraph& policy, bool has_results)
      : world_(world),
        policy_(policy),
        has_results_(has_results),
        memory_(world.budget, policy.vertices.size() * sizeof(Shares)),
        shares_(policy.vertices.size()),
        equations_(world.budget) {}

  std::optional<Results<Mass>> run(Node root) {
    shares_[policy_.places[root]].push_back({{1, 0}, Mass(1.0)});
    for (std::size_t end = policy_.vertices.size(); end > 0;) {
      const std::size_t cycle = policy_.vertices[end - 1].cycle;
      const std::size_t begin = end - std::max<std::size_t>(cycle, 1);
      if (cycle != 0 && !circulate(begin, end)) return std::nullopt;
      while (end > begin) {
        if (!pass_on(--end, begin)) return std::nullopt;
      }
    }
    return Results<Mass>{{ends_.begin(), ends_.end()}, steps_};
  }

 private:
  using Number = std::conditional_t<is_fraction<Mass>, mpq_class, double>;

  /// What has happened on the way: the whole result is `offset + scale * (the result from here)`.
  struct Way {
    Word scale;
    Word offset;
    auto operator<=>(const Way&) const = default;
  };
  struct Share {
    Way way;
    Mass mass;
  };
  using Shares = boost::container::small_vector<Share, 1>;  ///< Ascending.

  [[gnu::always_inline]] Way onward(Way way, const Edge& edge) {
    using enum dice::Operator;
    if (edge.is_plain() || !has_results_) return way;
    Boxes& boxes = world_.boxes;
    const Word added = way.scale == 1 ? edge.offset : boxes.apply(multiply, way.scale, edge.offset, {});
    return {edge.scale == 1 ? way.scale : boxes.apply(multiply, way.scale, edge.scale, {}),
            way.offset == 0 ? added : boxes.apply(add, way.offset, added, {})};
  }

  /// Sends on what has come to a node, but not to the others of its cycle, which start at `first`.
  bool pass_on(std::size_t place, std::size_t first) {
    if (shares_[place].empty()) return true;
    const PolicyGraph::Vertex& vertex = policy_.vertices[place];
    if (vertex.fork == Fork::sum && has_results_) return false;
    const Shares& shares = shares_[place];
    for (const Share& share : vertex.is_step ? std::span(shares.data(), shares.size()) : std::span<const Share>()) {
      if constexpr (is_fraction<Mass>) {
        steps_ += share.mass.get_d();
      } else {
        steps_ += share.mass.value();
      }
    }
    for (const Edge& edge : policy_.edges_of(place)) {
      const Mass chance(weight_of<Number>(world_, vertex.fork, edge));
      if (edge.to == the_end) {
        for (const auto& [way, mass] : shares) ends_[onward(way, edge).offset] += mass * chance;
      } else if (edge.to < first_state) {
        return false;
      } else if (policy_.places[edge.to] < first) {
        pour(shares, edge, chance, shares_[policy_.places[edge.to]]);
      }
    }
    std::uint64_t cost = 4;
    if constexpr (is_fraction<Mass>) cost = 2 * cost_of(shares[0].mass);
    world_.budget.spend(cost * shares.size() * policy_.edges_of(place).size());
    if (shares.size() > 1 || is_fraction<Mass>) {
      memory_.resize(memory_.bytes() - std::min(memory_.bytes(), (shares.size() - 1) * share_bytes));
      shares_[place] = Shares();
      shares_[place].shrink_to_fit();
    }
    return true;
  }

  [[gnu::always_inline]] void pour(const Shares& shares, const Edge& edge, const Mass& chance, Shares& into) {
    if (shares.size() == 1 && into.size() <= 1) {
      const Way way = onward(shares[0].way, edge);
      if (into.empty()) return void(into.push_back({way, shares[0].mass * chance}));
      if (into[0].way == way) return void(into[0].mass += shares[0].mass * chance);
    }
    merge(shares, edge, chance, into);
  }

  /// Ways mostly keep their order along an edge, so one pass finds the place of each.
  void merge(const Shares& shares, const Edge& edge, const Mass& chance, Shares& into) {
    const std::size_t known = into.size();
    std::size_t place = known;
    for (const Share& share : shares) {
      const Way way = onward(share.way, edge);
      if (place >= known || into[place].way != way) {
        place = std::ranges::lower_bound(into.begin(), into.begin() + known, way, {}, &Share::way) - into.begin();
      }
      if (place < known && into[place].way == way) {
        into[place++].mass += share.mass * chance;
      } else {
        into.push_back({way, share.mass * chance});
      }
    }
    if (into.size() == known) return;
    memory_.grow((into.size() - known) * share_bytes);
    const auto precedes = [](const Share& a, const Share& b) { return a.way < b.way; };
    if (!std::is_sorted(into.begin() + known, into.end(), precedes))
      std::sort(into.begin() + known, into.end(), precedes);
    if (known != 0 && precedes(into[known], into[known - 1]))
      std::inplace_merge(into.begin(), into.begin() + known, into.end(), precedes);
  }

  /// Turns what flows into a cycle into the visits to each of its nodes, by each way.
  bool circulate(std::size_t begin, std::size_t end) {
    const auto stays = [&](const Edge& edge) { return edge.to >= first_state && policy_.places[edge.to] >= begin; };
    const auto find = [&](std::size_t place, Way way) {
      return std::ranges::lower_bound(shares_[place], way, {}, &Share::way);
    };
    waiting_.clear();
    for (std::size_t place = begin; place < end; ++place) {
      for (const Share& share : shares_[place]) waiting_.emplace_back(place, share.way);
    }
    if (waiting_.empty()) return true;
    // Two players who take turns come round by two ways. Play that adds as it goes has no end of them.
    const std::size_t most_ways = 4 * waiting_.size();
    while (!waiting_.empty()) {
      const auto [place, way] = waiting_.back();
      waiting_.pop_back();
      world_.budget.spend(20 * policy_.edges_of(place).size());
      for (const Edge& edge : policy_.edges_of(place)) {
        if (!stays(edge)) continue;
        const std::size_t to = policy_.places[edge.to];
        const Way next = onward(way, edge);
        const auto found = find(to, next);
        if (found != shares_[to].end() && found->way == next) continue;
        if (shares_[to].size() >= most_ways || !is_small(next.scale)) return false;
        memory_.grow(shares_[to].empty() ? 0 : share_bytes);
        shares_[to].insert(found, {next, Mass()});
        waiting_.emplace_back(to, next);
      }
    }

    rows_.assign(1, 0);
    for (std::size_t place = begin; place < end; ++place) rows_.push_back(rows_.back() + shares_[place].size());
    equations_.clear();
    masses_.clear();
    for (std::size_t place = begin; place < end; ++place) {
      const Fork fork = policy_.vertices[place].fork;
      for (Share& share : shares_[place]) {
        Number leak = fork == Fork::sum ? 1 : 0;
        for (const Edge& edge : policy_.edges_of(place)) {
          const auto& weight = weight_of<Number>(world_, fork, edge);
          if (stays(edge)) {
            const std::size_t to = policy_.places[edge.to];
            equations_.add(rows_[to - begin] + (find(to, onward(share.way, edge)) - shares_[to].begin()), weight);
          }
          leak += weight * ((fork == Fork::sum ? 0 : 1) - stays(edge));
        }
        const bool has_exit = leak > 0;
        equations_.end_row(std::move(leak), has_exit);
        masses_.push_back(std::move(share.mass));
      }
    }
    if (equations_.factorise(50.0 * equations_.entries() + 1e6) != Equations<Number>::Verdict::solvable) return false;
    equations_.template count_visits<Mass>(masses_);
    auto visits = masses_.begin();
    for (std::size_t place = begin; place < end; ++place) {
      for (Share& share : shares_[place]) share.mass = std::move(*visits++);
    }
    return true;
  }

  static constexpr std::size_t share_bytes = (is_fraction<Mass> ? 6 : 2) * sizeof(Share);

  World& world_;
  const PolicyGraph& policy_;
  bool has_results_;
  Reservation memory_;
  std::vector<Shares> shares_;  ///< By place.
  boost::unordered_flat_map<Word, Mass> ends_;
  double steps_ = 0;

  // The cycle in hand.
  Equations<Number> equations_;
  std::vector<std::pair<std::size_t, Way>> waiting_;
  std::vector<std::uint32_t> rows_;
  std::vector<Mass> masses_;
};

}  // namespace

template <class Mass>
std::optional<Results<Mass>> follow(World& world, const PolicyGraph& policy, Node root) {
  return Forward<Mass>(world, policy, true).run(root);
}

std::optional<double> count_steps(World& world, const PolicyGraph& policy, Node root) {
  const auto results = Forward<Probability>(world, policy, false).run(root);
  return results ? std::optional(results->steps) : std::nullopt;
}

template std::optional<Results<Probability>> follow(World&, const PolicyGraph&, Node);
template std::optional<Results<mpq_class>> follow(World&, const PolicyGraph&, Node);

}  // namespace oddsmith::play
