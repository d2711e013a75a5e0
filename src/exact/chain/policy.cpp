// Best play in a chain: policy iteration, one component at a time from the last. Where play cannot come back to a
// choice, that is a single comparison.

#include <algorithm>
#include <deque>
#include <functional>

#include "exact/chain/chain.hpp"
#include "exact/tables/moments.hpp"

namespace oddsmith::exact {
namespace {

/// Rounding can make two policies take turns for ever, so after this many rounds ties get wider, again and again.
constexpr int rounds_for_a_margin = 64;

}  // namespace

template <class W>
class Chain<W>::Policy {
 public:
  Policy(Chain& chain, Endless<W>& parts)
      : chain_(chain),
        network_(chain.network_),
        parts_(parts),
        components_(network_),
        values_(network_.size()),
        taken_(network_.size()) {
    for (std::uint32_t component = components_.size(); component-- > 0;) settle(component);
  }

  /// The edges that are left once a vertex has chosen.
  [[nodiscard]] auto edges(Vertex vertex) const {
    return chain_.vertices_[vertex].undecided ? network_.edges(vertex).subspan(taken_[vertex], 1)
                                              : network_.edges(vertex);
  }
  [[nodiscard]] bool takes_second(Vertex vertex) const { return taken_[vertex] == 1; }

 private:
  [[nodiscard]] bool beats(const Balance<W>& a, const Balance<W>& b) const {
    const Chance<W> for_a = a.gain + b.loss;
    Chance<W> for_b = b.gain + a.loss;
    if constexpr (!is_exact<W>) for_b += Real(margins_ * tie_margin((for_a + for_b).value()));
    return for_a > for_b;
  }

  [[nodiscard]] const Balance<W>& option(Vertex choice, int index) const {
    return values_[network_.edges(choice)[index].to];
  }

  void settle(std::uint32_t component) {
    const std::span<const Vertex> members = components_[component];
    std::vector<Vertex> choices;
    std::ranges::copy_if(members, std::back_inserter(choices), [&](Vertex v) { return chain_.vertices_[v].undecided; });
    const auto stays = [&](const auto& edge) { return components_.of(edge.to) == component; };
    if (members.size() == 1 && std::ranges::none_of(network_.edges(members[0]), stays)) {
      if (!choices.empty()) taken_[members[0]] = beats(option(members[0], 1), option(members[0], 0));
      values_[members[0]] = earned_at(members[0], component);
      return;
    }
    // Where there is no way out the values stay 0. If play gets there, the chain reports it.
    if (!head_for_exits(component, {})) return;
    const Swap usual(margins_, 1.0);
    int rounds = 0;
    for (bool changed = true; changed;) {
      if (++rounds % rounds_for_a_margin == 0) margins_ *= 2;
      evaluate(component);
      changed = false;
      for (const Vertex choice : choices) {
        if (!beats(option(choice, 1 - taken_[choice]), option(choice, taken_[choice]))) continue;
        taken_[choice] ^= 1;
        changed = true;
      }
    }
    // The first option wins a tie, unless that would keep play going for ever.
    for (const Vertex choice : choices) taken_[choice] = beats(option(choice, 1), option(choice, 0));
    head_for_exits(component, [&](Vertex choice) { return !beats(option(choice, 0), option(choice, 1)); });
  }

  /// Changes as few choices as it must for play to be able to leave the component from everywhere. Returns whether
  /// it can. `may_switch` limits which choices change; empty, it allows all.
  bool head_for_exits(std::uint32_t component, const std::function<bool(Vertex)>& may_switch) {
    const std::span<const Vertex> members = components_[component];
    std::vector<std::vector<Vertex>> sources(members.size());
    std::vector<bool> leaves(members.size());
    std::deque<Vertex> frontier;  // Vertices that lead out as they are, then choices that would if they switched.
    const auto offer = [&](Vertex from, Vertex to) {
      if (!chain_.vertices_[from].undecided || edges(from)[0].to == to) {
        frontier.push_front(from);
      } else if (!may_switch || (taken_[from] == 0 && may_switch(from))) {
        frontier.push_back(from | switch_bit);
      }
    };
    for (const Vertex vertex : members) {
      for (const auto& edge : network_.edges(vertex)) {
        components_.of(edge.to) == component ? sources[components_.place(edge.to)].push_back(vertex)
                                             : offer(vertex, edge.to);
      }
    }
    const bool any = !frontier.empty();
    while (!frontier.empty()) {
      const Vertex vertex = frontier.front() & ~switch_bit;
      const bool switches = vertex != frontier.front();
      frontier.pop_front();
      if (leaves[components_.place(vertex)]) continue;
      leaves[components_.place(vertex)] = true;
      taken_[vertex] ^= static_cast<std::uint8_t>(switches);
      for (const Vertex source : sources[components_.place(vertex)]) offer(source, vertex);
    }
    return any;
  }

  /// What a visit earns by itself, and through the edges that leave the component.
  Balance<W> earned_at(Vertex vertex, std::uint32_t component) {
    Balance<W> earned = chain_.mean_at(vertex, parts_);
    for (const auto& edge : edges(vertex)) {
      if (components_.of(edge.to) == component) continue;
      earned.gain += edge.chance * values_[edge.to].gain;
      earned.loss += edge.chance * values_[edge.to].loss;
      chain_.budget_.spend(steps_of(earned.gain));
    }
    return earned;
  }

  void evaluate(std::uint32_t component) {
    const std::span<const Vertex> members = components_[component];
    const Elimination<W> elimination(component_of<W>(*this, components_, component), chain_.budget_);
    if (elimination.traps()) {
      chain_.fail_within(members, "best play never stops here, because going on is always better", {});
    }
    std::vector<Chance<W>> gains;
    std::vector<Chance<W>> losses;
    for (const Vertex vertex : members) {
      auto [gain, loss] = earned_at(vertex, component);
      gains.push_back(std::move(gain));
      losses.push_back(std::move(loss));
    }
    elimination.sum_earnings(gains);
    elimination.sum_earnings(losses);
    for (std::size_t i = 0; i < members.size(); ++i) values_[members[i]] = {std::move(gains[i]), std::move(losses[i])};
  }

  static constexpr Vertex switch_bit = Vertex{1} << 31;

  Chain& chain_;
  const Network<W>& network_;
  Endless<W>& parts_;
  Components components_;
  std::vector<Balance<W>> values_;  ///< The mean of all that is added from each vertex on.
  std::vector<std::uint8_t> taken_;
  double margins_ = 1;
};

template <class W>
void Chain<W>::decide(Endless<W>& parts) {
  if (std::ranges::none_of(vertices_, &VertexInfo::undecided)) return;
  const Policy policy(*this, parts);
  Network<W> decided;
  for (Vertex vertex = 0; vertex < network_.size(); ++vertex) {
    for (const auto& edge : policy.edges(vertex)) decided.add_edge(edge.to, edge.chance);
    decided.finish_vertex();
    if (!vertices_[vertex].undecided) continue;
    const dice::Node& node = *vertices_[vertex].node;
    if (!node.attachment) node.attachment = std::make_unique<Solution<W>>();
    Solution<W>::of(node)->choice =
        policy.takes_second(vertex) ? node.as<dice::Choose>()->second : node.as<dice::Choose>()->first;
  }
  network_ = std::move(decided);
}

template void Chain<Real>::decide(Endless<Real>&);
template void Chain<Natural>::decide(Endless<Natural>&);

}  // namespace oddsmith::exact
