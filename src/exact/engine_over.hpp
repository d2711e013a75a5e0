#pragma once

#include <vector>

#include "exact/engine.hpp"
#include "exact/rolls/dealer.hpp"
#include "exact/sums/summands.hpp"

namespace oddsmith::exact {

/// The chance that a partial expansion is not rejected.
template <class W>
struct Acceptance {
  W kept;
  W whole;
};

/// What the engine keeps in a node.
template <class W>
struct Solution final : dice::Attachment {
  SharedTable<W> table;   ///< Null for a Mixture that still has its parts.
  std::vector<W> shares;  ///< For such a Mixture, how likely each part is, in proportion to the others.
  std::shared_ptr<const Acceptance<W>> acceptance;  ///< Of a Mixture that is conditioned on this.
  Reservation memory;
  std::unique_ptr<dice::Attachment> endless;  ///< What `Endless` has learnt of a node that has no table.
  dice::Die choice;                           ///< The option that a Choose in a chain takes.
  std::uint32_t uses = 0;                     ///< By nodes that have been solved from it.

  static Solution* of(const dice::Node& node) { return static_cast<Solution*>(node.attachment.get()); }
};

/// The result of an expansion, with the share of its branches that it was not renormalised for losing.
struct Expanded {
  dice::Die die;
  Real share{1};
};

/// What the ways of solving endless dice, which call each other, know together.
struct Endeavour {
  Real cut;                    ///< How much of a tail may be left out.
  std::uint64_t cuts = 0;      ///< How often one has been.
  int chains = 0;              ///< That are being made, one within another.
  bool unfolding = false;      ///< Whether the body of a state is running.
  bool approximating = false;  ///< Whether states are being solved by iteration.
};

/// The engine for one type of weight.
template <class W>
class EngineOver final : public Engine {
 public:
  EngineOver(dice::Graph& graph, const Real& cut) : endeavour{cut}, graph_(graph), budget_(graph.budget()) {}

  std::vector<Outcome> outcomes(const dice::Die& die) override;
  bool is_finite(const dice::Die& die) override;
  dice::Die expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first,
                   Span where) override;
  dice::Die settle(const dice::Die& die) override;
  [[nodiscard]] bool has_counts() const override { return exact::is_exact<W>; }
  Distribution distribution(const dice::Die& die) override;
  std::optional<Means> means(const dice::Die& die) override;
  Distribution unordered_distribution(const dice::Die& die) override;
  dice::Die chosen(const dice::Die& choice) override;
  std::optional<double> mean_steps(const dice::Die& die) override;

  /// What a call that was kept comes to.
  dice::Die run(const dice::Expansion& call, Span where);
  /// Runs the body on every combination of arguments that are finite.
  Expanded expand_finite(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first, Span where);

  /// Solves a die, and whatever it needs. The table is reduced.
  SharedTable<W> table(const dice::Die& die) {
    if (!solved(*die)) solve(*die);
    return Solution<W>::of(*die)->table;
  }

  /// The groups of a pool, solved. Any other die is one group of one.
  std::vector<Dice<W>> pool(const dice::Die& die);

  /// A solved Mixture with this table, or the empty die.
  dice::Die die_of(Table<W> table, Span where);

  /// A Mixture that is not solved yet.
  dice::Die mixture(std::vector<dice::Die> parts, std::vector<W> shares, Span where);

  [[nodiscard]] static bool solved(const dice::Node& node) { return node.attachment && Solution<W>::of(node)->table; }
  [[nodiscard]] dice::Graph& graph() const { return graph_; }
  [[nodiscard]] Budget& budget() const { return budget_; }

  Endeavour endeavour;

 private:
  dice::Die expand_now(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first, Span where);
  void solve(const dice::Node& root);
  bool prefers_second(const dice::Choose& choice, bool endless);
  void attach(const dice::Node& node, SharedTable<W> table);
  SharedTable<W> share(Table<W> table);
  dice::Die die_of(SharedTable<W> table, Span where);

  /// Solves one node whose operands are solved.
  SharedTable<W> work_out(const dice::Node& node);
  Table<W> total_of(const dice::Pool::Group& group, Span where);
  Table<W> total_of(std::span<const Summand> terms, Span where);
  Dice<W> dice_of(const dice::Pool::Group& group);

  dice::Graph& graph_;
  Budget& budget_;
  bool reporting_ = false;  ///< Whether an expansion under way is reporting its progress.
};

}  // namespace oddsmith::exact
