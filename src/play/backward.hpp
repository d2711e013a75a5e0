#pragma once

// The backward pass: means, variances and best choices.
//
// It searches depth first, and settles each strongly connected component as it is finished (Tarjan, 1972). Edges are
// kept only until then, so what stays of a state is its key and its figures.

#include "exact/tables/moments.hpp"
#include "play/equations.hpp"
#include "play/policy_graph.hpp"
#include "play/strategy_log.hpp"
#include "play/subgame.hpp"

namespace oddsmith::play {

/// What a backward pass is to find.
struct Aims {
  bool means = false;
  bool variances = false;
  bool choices = false;  ///< Whether to keep them, for `taken`.
  PolicyGraph* policy = nullptr;
  StrategyLog* strategies = nullptr;
};

template <class Number>
class Backward {
 public:
  struct Figures {
    Number mean{};
    Number variance{};
    float lost = 0;  ///< The chance that play from here never ends, or goes past the frontier.
    float size = 0;  ///< What the mean would be if nothing in it cancelled. Rounding errors go by this.
    std::uint32_t mark = unseen;
  };

  Backward(Machine& machine, Aims aims);

  /// Of a node, once all that it leads to is settled.
  const Figures& solve(Node root);
  /// The place of the best option of a choice that is settled.
  [[nodiscard]] std::uint32_t taken(Node choice) const { return taken_.at(choice); }
  /// False once a variance has turned out to have no bound.
  [[nodiscard]] bool has_variances() const { return aims_.variances; }

 private:
  // Any other mark is that of a node in a component that is not finished.
  static constexpr std::uint32_t unseen = 0;
  static constexpr std::uint32_t settled = -1;

  struct Member {
    Node node;
    Fork fork;
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t taken = 0;
  };
  struct Visit {
    Member member;
    std::uint32_t next;
    std::uint32_t earliest;  ///< The least mark of an unsettled node that it leads to.
    std::uint32_t first_member;
    Subgame* subgame;
  };
  enum class System : std::uint8_t { means, sizes, variances, chances };
  using Verdict = typename Equations<Number>::Verdict;

  [[nodiscard]] std::span<const Edge> edges_of(const Member& member) const {
    return edges_.between(member.begin, member.end);
  }
  [[nodiscard]] std::span<const Edge> edges_taken(const Member& member) const {
    return is_choice(member.fork) ? edges_of(member).subspan(member.taken, 1) : edges_of(member);
  }
  [[gnu::always_inline]] Number mean_of(const Edge& edge, const Figures& next) {
    return gauge_.offset(edge) + gauge_.scale(edge) * next.mean;
  }
  [[gnu::always_inline]] double size_of(const Edge& edge, const Figures& next) {
    if constexpr (is_fraction<Number>) return 0;
    return std::abs(rounded(gauge_.offset(edge))) + std::abs(rounded(gauge_.scale(edge))) * next.size;
  }
  [[nodiscard]] bool beats(Fork fork, const Number& a, const Number& b, double size) const {
    const Number lead = fork == Fork::best ? Number(a - b) : Number(b - a);
    if constexpr (is_fraction<Number>) {
      return lead > 0;
    } else {
      return lead > 0 && lead > exact::tie_margin(size + std::abs(a) + std::abs(b));
    }
  }

  // backward.cpp
  void make_room();
  void visit(Node node);
  void expand(Visit& visit, bool by_subgame);
  void finish();
  [[gnu::always_inline]] inline Figures weigh(Fork fork, std::span<const Edge> edges, const Figures* figures,
                                              std::uint32_t& taken);
  void record(std::span<const Member> members, bool is_cycle);
  Subgame* subgame_at(Node node);
  Figures weigh(Subgame& subgame, std::span<const Edge> exits);

  // cycles.cpp
  void settle_cycle();
  double size_of_cycle();
  bool find_best_play();
  bool improve(bool is_first, std::uint64_t round);
  bool head_for_exits(const std::function<bool(std::size_t member, std::uint32_t option)>& may_take);
  template <System Which>
  void set_up(bool is_factorised);
  template <System Which>
  Verdict solve_for();
  [[nodiscard]] bool is_member(Node node) const { return figures_[node].mark != settled; }
  [[nodiscard]] std::uint32_t place_of(Node member) const { return figures_[member].mark; }

  Machine& machine_;
  World& world_;
  Aims aims_;
  Gauge<Number> gauge_;
  Reservation memory_;
  std::conditional_t<is_fraction<Number>, std::vector<Figures>, Array<Figures>> figures_;
  bool has_traps_ = false;
  std::uint32_t marks_ = 0;
  Array<Visit> path_;
  Array<Member> members_;
  Array<Edge> edges_;
  boost::unordered_flat_map<Node, std::uint32_t> taken_;

  boost::unordered_flat_map<Node, std::unique_ptr<Subgame>> subgames_;  ///< By their states with symbols.
  std::vector<Figures> exits_;
  std::vector<double> shares_;

  // The cycle in hand.
  std::span<Member> cycle_;
  Equations<Number> equations_;
  std::vector<Number> unknowns_;
  bool is_factorised_ = false;  ///< Whether `equations_` serve for any system, with the choices as they are.
  bool is_unscaled_ = false;
  double cycle_size_ = 0;  ///< 0 where nothing in it cancels.
};

}  // namespace oddsmith::play
