// Turns the nodes that a root can reach into the vertices of a chain.

#include <boost/unordered/unordered_flat_map.hpp>
#include <numeric>

#include "base/swap.hpp"
#include "exact/chain/chain.hpp"

namespace oddsmith::exact {
namespace {

using dice::Die;
using Law = dice::Mapping::Law;

// A chain that is still growing is looked at when it has this many vertices, and at each fourfold size. It is cut only
// at the look after one that allowed it, so that a finite chain is nearly always followed in full.
constexpr Vertex first_look = 1 << 14;

const dice::Mixture* as_branching(const dice::Node& node) {
  const auto* mixture = node.as<dice::Mixture>();
  return node.open && mixture != nullptr && !mixture->cut_short ? mixture : nullptr;
}

const dice::Map* as_open_map(const dice::Node& node, Law law) {
  const auto* map = node.as<dice::Map>();
  return node.open && map != nullptr && map->mapping->law == law ? map : nullptr;
}

/// The X in `0 + X`, or null.
const Die* plus_zero(const dice::Node& node) {
  const auto* sum = node.as<dice::Binary>();
  if (!node.open || sum == nullptr || sum->op != Operator::add) return nullptr;
  return sum->left->constant() && sum->left->bounds.low == 0 ? &sum->right : nullptr;
}

}  // namespace

bool starts_chain(const dice::Node& node) {
  return node.is<dice::State, dice::Steps>() || as_branching(node) != nullptr ||
         as_open_map(node, Law::additive) != nullptr ||
         (node.open && node.is<dice::Choose>() && node.as<dice::Choose>()->is_plain());
}

template <class W>
class Chain<W>::Explorer {
 public:
  Explorer(Chain& chain, Endless<W>& parts) : chain_(chain), graph_(chain.engine_.graph()), parts_(parts) {}

  void run(Die root) {
    if (const auto* steps = root->as<dice::Steps>()) counting_steps_ = true, root = steps->die;
    if (const auto* map = as_open_map(*root, Law::additive); map != nullptr && !counting_steps_) {
      lens_ = map->mapping, root = map->left;
    }
    vertex_of(root);
    arriving_[0] = 1;
    Vertex allowed = 0;
    for (Vertex vertex = 0, look = first_look; vertex < chain_.vertices_.size(); ++vertex) {
      if (vertex == look) {
        if (allowed != 0) return cut_at(allowed);
        if (may_cut_at(vertex)) allowed = vertex;
        look *= 4;
      }
      try {
        add(vertex);
      } catch (const dice::Overflow&) {
        // A counter may well overflow in a state that is too far out to matter.
        if (!may_cut_at(vertex)) throw;
        return cut_at(vertex);
      }
    }
  }

 private:
  void add(Vertex vertex) {
    const std::size_t edges = chain_.network_.all_edges.size();
    const Die node = chain_.vertices_[vertex].node;
    Die adds = link(vertex, node);
    chain_.vertices_[vertex].adds = std::move(adds);
    const std::size_t more = chain_.network_.all_edges.size() - edges;
    chain_.network_.finish_vertex();
    if constexpr (!is_exact<W>) {
      for (const auto& edge : chain_.network_.edges(vertex))
        arriving_[edge.to] += arriving_[vertex] * edge.chance.value();
    }
    chain_.memory_.grow(256 + 64 * more);
    chain_.budget_.spend(100 + 50 * more);
  }

  /// Leaves the vertices from `frontier` on with no edges.
  void end_at(Network<W>& network, Vertex frontier) const {
    network.starts.resize(frontier + 1);
    network.leaks.resize(frontier);
    network.all_edges.resize(network.starts.back());
    while (network.size() < chain_.vertices_.size()) network.finish_vertex();
  }

  /// Whether next to nothing gets to the vertices from `frontier` on. Counts cannot do without any.
  bool may_cut_at(Vertex frontier) {
    if constexpr (!is_exact<W>) {
      const Real cut = chain_.engine_.endeavour.cut;
      if (Real(std::reduce(arriving_.begin() + frontier, arriving_.end())) > cut) return false;
      Network<W> network = chain_.network_;
      end_at(network, frontier);
      // All flows to both options of a choice, which bounds what any play sends on, unless play can come back there.
      Flow<W> flow(network, chain_.budget_);
      for (Vertex vertex = 0; vertex < frontier; ++vertex) {
        if (chain_.vertices_[vertex].undecided && flow.components()[flow.components().of(vertex)].size() > 1)
          return false;
      }
      beyond_ = {};
      flow.pour(0, certainty<W>(), certainty<W>());
      flow.drain([&](Vertex vertex, const Real& visits) { beyond_ += vertex >= frontier ? visits : Real(); });
      return beyond_ <= cut;
    }
    return false;
  }

  void cut_at(Vertex frontier) {
    end_at(chain_.network_, frontier);
    for (VertexInfo& info : std::span(chain_.vertices_).subspan(frontier)) info.adds = {}, info.undecided = false;
    chain_.beyond_ = beyond_;
    ++chain_.engine_.endeavour.cuts;
  }

  Vertex vertex_of(const Die& node) {
    if (node->is<dice::Expansion>()) return vertex_of(parts_.stand_in(node));
    if (const Die* same = plus_zero(*node)) return vertex_of(*same);
    const auto [entry, is_new] = vertices_.try_emplace(node.get(), chain_.vertices_.size());
    if (is_new) {
      chain_.vertices_.push_back({node, {}});
      arriving_.push_back(0);
    }
    return entry->second;
  }

  void pass_to(const Die& next) { chain_.network_.add_edge(vertex_of(next), certainty<W>()); }

  /// What a die adds to the result.
  Die seen(const Die& die) {
    if (counting_steps_) return graph_.constant(0);
    if (!lens_) return die;
    // An exit that holds states must not start this same chain again.
    if (die->open) return parts_.mapped({die, graph_.constant(0), lens_}, die->where);
    return graph_.map(die, graph_.constant(0), lens_, die->where);
  }

  /// Adds a vertex's edges, and returns what it adds to the result.
  Die link(Vertex vertex, const Die& node) {
    if (const auto* state = node->as<dice::State>()) {
      const Die unfolded = [&] {
        const Swap unfolding(chain_.engine_.endeavour.unfolding, true);
        return state->call->unfold();
      }();
      if (!counting_steps_ && as_branching(*unfolded) != nullptr) return link(vertex, unfolded);
      pass_to(unfolded);
      return counting_steps_ ? graph_.constant(1) : Die();
    }
    if (const auto* mixture = as_branching(*node)) {
      const std::vector<W>& weights = Solution<W>::of(*node)->shares;
      W total;
      for (const W& weight : weights) total += weight;
      for (std::size_t i = 0; i < weights.size(); ++i) {
        chain_.network_.add_edge(vertex_of(mixture->parts[i]), chance_of(weights[i], total));
      }
      return {};
    }
    if (!node->open) return seen(node);

    if (const auto* choice = node->as<dice::Choose>()) {
      const Solution<W>* solution = Solution<W>::of(*node);
      if (counting_steps_ || !choice->is_plain() || (solution != nullptr && solution->choice)) {
        pass_to(chain_.engine_.chosen(node));
      } else {
        pass_to(choice->first);
        pass_to(choice->second);
        chain_.vertices_[vertex].undecided = true;
      }
      return {};
    }
    const auto pass_through = [&](const Die& left, const Die& right) {
      pass_to(left->open ? left : right);
      return counting_steps_ ? Die() : seen(left->open ? right : left);
    };
    if (const auto* sum = node->as<dice::Binary>(); sum != nullptr && sum->left->open != sum->right->open) {
      if (sum->op == Operator::add) return pass_through(sum->left, sum->right);
      if (sum->op == Operator::subtract && sum->left->open) {
        return pass_through(sum->left, graph_.negated(sum->right, node->where));
      }
    }
    if (const auto* sum = as_open_map(*node, Law::sum); sum != nullptr && sum->left->open != sum->right->open) {
      if (!lens_ && !counting_steps_) chain_.sum_ = sum->mapping;
      return pass_through(sum->left, sum->right);
    }
    if (!counting_steps_) return seen(node);
    fail(node->where, "steps cannot be counted through this",
         "give each recursive call back as the result, or add to it");
  }

  Chain& chain_;
  dice::Graph& graph_;
  Endless<W>& parts_;
  bool counting_steps_ = false;
  std::shared_ptr<const dice::Mapping> lens_;  ///< Picks the number that is followed, where results are tuples.
  boost::unordered_flat_map<const dice::Node*, Vertex> vertices_;
  std::vector<double> arriving_;  ///< A lower bound on the visits to each vertex: what comes by the vertices before it.
  Real beyond_;
};

template <class W>
void Chain<W>::explore(const Die& root, Endless<W>& parts) {
  try {
    Explorer(*this, parts).run(root);
  } catch (Fault& fault) {
    constexpr std::size_t suspiciously_many = 100'000;
    if (fault.kind == Error::Kind::limit && vertices_.size() > suspiciously_many) {
      fault.mend = "each set of arguments is a state: if one only counts up, write 1 + [call] instead";
    }
    throw;
  }
}

template void Chain<Real>::explore(const Die&, Endless<Real>&);
template void Chain<Natural>::explore(const Die&, Endless<Natural>&);

}  // namespace oddsmith::exact
