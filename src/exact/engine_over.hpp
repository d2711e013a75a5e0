#pragma once

#include <vector>

#include "exact/dealer.hpp"
#include "exact/engine.hpp"
#include "exact/summands.hpp"

namespace oddsmith::exact {

/// What the engine keeps in a node.
template <class W>
struct Solution final : dice::Attachment {
  SharedTable<W> table;   ///< Null for a Mixture that still has its parts.
  std::vector<W> shares;  ///< For such a Mixture, how likely each part is, in proportion to the others.
  Reservation memory;
  std::unique_ptr<dice::Attachment> endless;  ///< What `Endless` has learnt of a node that has no table.
  dice::Die choice;                           ///< The option that a Choose in a chain takes.
  std::uint32_t uses = 0;                     ///< By nodes that have been solved from it.

  static Solution* of(const dice::Node& node) { return static_cast<Solution*>(node.attachment.get()); }
};

/// The engine for one type of weight.
template <class W>
class EngineOver final : public Engine {
 public:
  explicit EngineOver(dice::Graph& graph) : graph_(graph), budget_(graph.budget()) {}

  std::vector<Outcome> outcomes(const dice::Die& die) override;
  dice::Die expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first,
                   Span where) override;
  dice::Die settle(const dice::Die& die) override;
  Distribution distribution(const dice::Die& die) override;
  dice::Die chosen(const dice::Die& choice) override;
  std::optional<double> mean_steps(const dice::Die& die) override;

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

 private:
  void solve(const dice::Node& root);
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
