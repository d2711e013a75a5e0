#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <forward_list>

#include "api/algebra/operation.hpp"
#include "dice/builder.hpp"
#include "exact/engine.hpp"
#include "notation/syntax.hpp"

namespace oddsmith::algebra {

/// Makes the nodes of operations. It must outlive the use of those nodes.
class Lowering {
 public:
  /// For solving: it starts from the answers that operations have kept.
  Lowering(dice::Graph& graph, exact::Engine& engine, bool exact)
      : build_{graph, engine, {}}, engine_(&engine), exact_(exact) {}
  /// For rolling: it goes down to every die.
  Lowering(dice::Graph& graph, dice::Solver& solver) : build_{graph, solver, {}} {}

  /// A node with the same total, which `with_dice` has the same dice too.
  dice::Die lower(const Operation& root, bool with_dice = false);

  /// Lets go of the nodes made so far. While they are held, the engine keeps the table of each.
  void release_operands() { made_.clear(); }

  /// Lets go of the answers that it started from, where the new one is all that can be asked for.
  void forget_private_answers() const;

 private:
  using Key = std::pair<const Operation*, bool>;

  bool start_from_answer(const Key& key);
  dice::Die operand(const Operation& operation, std::size_t index) const;
  dice::Die make(const Operation& operation);
  dice::Die make_table(const Distribution& table) const;
  dice::Die make_notation(const rule::Notation& written);
  dice::Die make_map(const Operation& operation, const rule::Map& map) const;

  dice::Builder build_;
  exact::Engine* engine_ = nullptr;
  bool exact_ = false;
  std::forward_list<notation::Expression> expressions_;
  boost::unordered_flat_map<Key, dice::Die> made_;
  std::vector<std::pair<const Operation*, std::size_t>> recalled_;  ///< Operands whose answers were used.
};

/// A body that cannot be captured, and so sees the branches in one fixed order.
template <class Run>
class OrderedBody final : public dice::Body {
 public:
  explicit OrderedBody(Run run) : run_(std::move(run)) {}
  dice::Branch run(std::span<const dice::Drawn> arguments, std::size_t) override { return run_(arguments); }

 private:
  Run run_;
};

}  // namespace oddsmith::algebra
