// The half of Graph that owns nodes: sharing equal ones, and sweeping.

#include <boost/unordered/unordered_flat_set.hpp>

#include "base/hash.hpp"
#include "dice/graph.hpp"

namespace oddsmith::dice {
namespace {

// Unused nodes are kept for a while, because a function's next branch tends to make them again.
constexpr std::size_t nodes_between_sweeps = 1 << 16;
constexpr std::size_t bytes_between_sweeps = 64 << 20;

/// Calls `take(number)` for everything in a recipe but its operands.
template <class Take>
void for_each_number(const Recipe& recipe, Take take) {
  const auto take_steps = [&](const Staircase& staircase) {
    for (const auto& step : staircase.steps()) take(step.from), take(step.value);
  };
  match(
      recipe, [&](const Empty& empty) { take(empty.size); },
      [&](const Range& range) { take(range.low), take(range.high); },
      [&](const Faces& faces) {
        for (std::size_t i = 0; i < faces.outcomes.size(); ++i) take(faces.outcomes[i]), take(faces.copies[i]);
      },
      [&](const Pool& pool) {
        for (const auto& group : pool.groups) take(group.count), take(group.dealt);
      },
      [&](const Keep& keep) {
        for (const auto& run : keep.runs) take(run.first), take(run.count), take(run.times);
      },
      [&](const Binary& binary) { take(static_cast<int>(binary.op)); },
      [&](const Lookup& lookup) { take_steps(lookup.table); },
      [&](const Map& map) {
        for (const std::int64_t number : map.mapping->key) take(number);
      },
      [&](const Filter& filter) { take_steps(filter.accepted); },
      [&](const Explode& explode) { take_steps(explode.again), take(explode.depth); },
      [](AnyOf<Repeat, Choose, State, Steps, Expansion, Mixture>) {});
}

std::size_t footprint(const Node& node) {
  std::size_t words = 8;  // The allocator's header, and the slots in the store.
  for_each_number(node.recipe, [&](std::int64_t) { ++words; });
  for_each_operand(node.recipe, [&](const Die&) { ++words; });
  return sizeof(Node) + 8 * words;
}

struct Candidate {
  const Recipe& recipe;
  std::size_t hash;
};

struct NodeHash {
  using is_transparent = void;
  std::size_t operator()(const Node* node) const { return node->hash; }
  std::size_t operator()(const Candidate& candidate) const { return candidate.hash; }
};

struct NodeEqual {
  using is_transparent = void;
  bool operator()(const Node* a, const Node* b) const { return a == b; }
  bool operator()(const Candidate& a, const Node* b) const { return a.hash == b->hash && a.recipe == b->recipe; }
};

}  // namespace

struct Graph::Store {
  std::vector<std::unique_ptr<Node>> nodes;  ///< Oldest first, so operands come before their users.
  boost::unordered_flat_set<const Node*, NodeHash, NodeEqual> shared;
  Reservation memory;
  std::size_t unique_count = 0;
  bool has_states = false;
  std::size_t sweep_at_nodes = nodes_between_sweeps;
  std::size_t sweep_at_bytes = 0;

  void plan_sweep(const Budget& budget) {
    sweep_at_nodes = 2 * nodes.size() + nodes_between_sweeps;
    const std::size_t used = budget.used_bytes();
    sweep_at_bytes = used + std::min(used + bytes_between_sweeps, budget.free_bytes() / 4 + 4096);
  }

  Die add(Graph& graph, Recipe&& recipe, Bounds bounds, std::int64_t size, Span where, std::size_t hash) {
    graph.budget_.spend(100);
    if (nodes.size() >= sweep_at_nodes || graph.budget_.used_bytes() >= sweep_at_bytes) graph.sweep();
    auto node = std::make_unique<Node>();
    node->recipe = std::move(recipe);
    node->bounds = bounds;
    node->size = size;
    node->where = where;
    node->hash = hash;
    match(
        node->recipe, [&](const State&) { node->open = has_states = true; },
        // Once there are states, a body that has not run yet may lead to one.
        [&](const Expansion&) { node->deferred = true, node->open = has_states; },
        [&](const Explode& explode) { node->endless = explode.depth == Explode::endless; },
        [&](const Mixture& mixture) { node->endless = mixture.cut_short; },
        [](AnyOf<Empty, Range, Faces, Pool, Keep, Repeat, Binary, Lookup, Map, Filter, Choose, Steps>) {});
    node->endless |= node->open;
    for_each_operand(node->recipe, [&](const Die& operand) {
      node->deferred |= operand->deferred;
      node->depth = std::max(node->depth, operand->depth + 1);
      node->open |= operand->open;
      node->endless |= operand->endless;
    });
    memory.grow(footprint(*node));
    return Die(nodes.emplace_back(std::move(node)).get());
  }
};

Graph::Graph(Budget& budget) : budget_(budget), store_(std::make_unique<Store>()) {
  store_->memory = Reservation(budget);
  store_->plan_sweep(budget);
}

Graph::~Graph() {
  // States form cycles, so every handle is let go before any node is freed.
  for (const auto& node : store_->nodes) {
    node->attachment.reset();
    node->recipe = Recipe{};
  }
}

Die Graph::shared(Recipe recipe, Bounds bounds, Span where, std::int64_t size) {
  std::size_t hash = recipe.index();
  for_each_number(recipe, [&](std::int64_t number) { hash = mix_hash(hash, number); });
  for_each_operand(recipe, [&](const Die& operand) { hash = mix_hash(hash, operand->hash); });
  if (const auto found = store_->shared.find(Candidate{recipe, hash}); found != store_->shared.end()) {
    return Die(*found);
  }
  Die die = store_->add(*this, std::move(recipe), bounds, size, where, hash);
  store_->shared.insert(die.get());
  return die;
}

Die Graph::unique(Recipe recipe, Bounds bounds, Span where) {
  const std::size_t hash = mix_hash(recipe.index(), ++store_->unique_count);
  return store_->add(*this, std::move(recipe), bounds, 1, where, hash);
}

void Graph::expect_states() { store_->has_states = true; }

void Graph::sweep() {
  // Newest first: freeing a node lets go of its operands, which the same pass then reaches. Nothing recurses.
  auto& nodes = store_->nodes;
  std::size_t freed = 0;
  for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
    if ((*node)->handles != 0) continue;
    store_->shared.erase(node->get());
    freed += footprint(**node);
    node->reset();
  }
  std::erase(nodes, nullptr);
  ranges_ = pools_ = {};
  store_->memory.resize(store_->memory.bytes() - freed);
  store_->plan_sweep(budget_);
}

}  // namespace oddsmith::dice
