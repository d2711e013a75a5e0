#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <vector>

#include "exact/engine.hpp"
#include "sample/column.hpp"
#include "sample/simulator.hpp"

namespace oddsmith::sampling {

class MemoTable;

/// A die whose faces have weights: a draw below `ends.back()` shows the first face whose end is above it.
struct Weights {
  std::vector<Outcome> outcomes;
  std::vector<Outcome> ends;
};

/// The solver of a simulation. It solves next to nothing: an expansion becomes a node that is run as it is rolled.
/// What cannot be rolled goes to an exact engine of its own. It must be destroyed before its graph.
class Sampler final : public dice::Solver {
 public:
  Sampler(dice::Graph& graph, Settings settings);

  std::vector<Outcome> outcomes(const dice::Die& die) override;
  bool is_finite(const dice::Die& die) override;
  dice::Die expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first,
                   Span where) override;

  exact::Engine& exact_engine() override { return *engine_; }
  [[nodiscard]] bool samples() const override { return true; }

  /// Call it before any trial. What is made from then on depends on the trials, so it must all be made alike.
  void defer_from_now() { rows_to_spare_ = 0; }

  /// The option that a Choose node takes.
  const dice::Node& chosen(const dice::Node& choice);

  /// Of a Faces or a Mixture. They stay in place until the next call.
  const Weights& weights(const dice::Node& die);

  [[nodiscard]] std::span<const Span> solved_exactly() const { return solved_exactly_; }
  [[nodiscard]] Budget& budget() const { return graph_.budget(); }
  [[nodiscard]] Shelf& shelf() { return shelf_; }

 private:
  struct Settled {
    dice::Die die;  ///< Keeps the key from being swept.
    dice::Die option;
    Weights weights;
  };

  template <class Work>
  auto exactly(Work work) {
    return budget().within_seconds(exact_seconds_, work);
  }

  void run_every_row(const dice::Expansion& call, Span where, bool until_live);
  void probe(const dice::Expansion& call, Span where);

  dice::Graph& graph_;
  std::unique_ptr<exact::Engine> engine_;
  double exact_seconds_;
  Shelf shelf_;
  double rows_to_spare_;  ///< How many more may be run ahead of time.
  boost::unordered_flat_map<const dice::Node*, Settled> settled_;
  Reservation memory_;
  std::vector<Span> solved_exactly_;
};

}  // namespace oddsmith::sampling
