#include "play/subgame.hpp"

#include "exact/tables/moments.hpp"

namespace oddsmith::play {
namespace {

constexpr std::size_t most_subgame_steps = 200'000;
constexpr std::size_t fewest_subgame_edges = 200;

}  // namespace

std::unique_ptr<Subgame> Subgame::explore(Machine& machine, Node root) {
  struct Visit {
    Node node;
    Fork fork;
    std::size_t begin;
    std::size_t next;
  };
  // Until the exits are counted, the slot of a vertex has this bit, and that of a node on the path is `open`.
  constexpr std::uint32_t vertex_bit = 1U << 31;
  constexpr std::uint32_t open = -1;
  auto made = std::make_unique<Subgame>();
  Array<Edge> edges(machine.world.budget);
  std::vector<Visit> path;
  boost::unordered_flat_map<Node, std::uint32_t> slots;
  const auto visit = [&](Node node) {
    const std::size_t begin = edges.size();
    const auto leads_on = [](const Edge& edge) { return edge.is_plain() && edge.to >= first_state; };
    try {
      const Fork fork = machine.expand(node, edges);
      const auto is_state = [&](const Edge& edge) { return leads_on(edge) && machine.point(edge.to) != nullptr; };
      if (fork != Fork::sum && std::ranges::all_of(edges.from(begin), is_state)) {
        slots[node] = open;
        return path.push_back({node, fork, begin, begin});
      }
    } catch (const Inspected&) {
      machine.world.budget.spend(2000);
    }
    edges.shorten(begin);
    slots[node] = made->exits_.size();
    made->exits_.push_back(node);
  };
  for (visit(root); !path.empty();) {
    Visit& last = path.back();
    if (last.next != edges.size()) {
      const Node to = edges[last.next++].to;
      const auto found = slots.find(to);
      if (slots.size() > most_subgame_steps || (found != slots.end() && found->second == open)) return nullptr;
      if (found == slots.end()) visit(to);
      continue;
    }
    for (const Edge& edge : edges.from(last.begin))
      made->targets_.push_back(slots[edge.to]), made->weights_.push_back(edge.weight);
    edges.shorten(last.begin);
    slots[last.node] = vertex_bit | made->vertices_.size();
    made->vertices_.push_back({last.fork, static_cast<std::uint32_t>(made->targets_.size())});
    path.pop_back();
  }
  if (made->targets_.size() < std::max(fewest_subgame_edges, 4 * made->exits_.size())) return nullptr;
  for (std::uint32_t& target : made->targets_)
    target = (target & vertex_bit) != 0 ? made->exits_.size() + target - vertex_bit : target;
  made->slots_.resize(made->exits_.size() + made->vertices_.size());
  made->memory_ = Reservation(machine.world.budget, 24 * (made->targets_.size() + made->slots_.size()));
  return made;
}

void Subgame::play(std::span<double> exits, double size) {
  double* const slots = slots_.data();
  const std::uint32_t* const targets = targets_.data();
  const double* const weights = weights_.data();
  double* next = std::ranges::copy(exits, slots).out;
  std::uint32_t edge = 0;
  for (const Vertex& vertex : vertices_) {
    if (vertex.fork == Fork::chance) {
      const auto term = [&](int i) { return weights[edge + i] * slots[targets[edge + i]]; };
      double mean = 0;
      for (; edge + 3 <= vertex.end; edge += 3) mean += term(0) + term(1) + term(2);
      for (; edge != vertex.end; ++edge) mean += term(0);
      *next++ = mean;
      continue;
    }
    const double sign = vertex.fork == Fork::best ? 1 : -1;
    double best = -HUGE_VAL;
    for (; edge != vertex.end; ++edge) best = std::max(best, sign * slots[targets[edge]]);
    *next++ = sign * best;
  }

  // Only the steps that play comes to need their choices, where the first option wins a tie.
  chances_.assign(slots_.size(), 0);
  chances_.back() = 1;
  for (std::size_t i = vertices_.size(); i-- > 0;) {
    const double chance = chances_[exits.size() + i];
    if (chance == 0) continue;
    edge = i == 0 ? 0 : vertices_[i - 1].end;
    if (vertices_[i].fork == Fork::chance) {
      for (; edge != vertices_[i].end; ++edge) chances_[targets[edge]] += chance * weights[edge];
      continue;
    }
    const double best = slots[exits.size() + i];
    const double margin = exact::tie_margin(2 * (size + std::abs(best)));
    while (std::abs(slots[targets[edge]] - best) > margin) ++edge;
    chances_[targets[edge]] += chance;
  }
  std::copy_n(chances_.begin(), exits.size(), exits.begin());
}

}  // namespace oddsmith::play
