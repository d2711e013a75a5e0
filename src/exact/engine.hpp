#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "dice/graph.hpp"
#include "dice/solver.hpp"
#include "oddsmith/distribution.hpp"

namespace oddsmith::exact {

/// What an engine computes with.
enum class Arithmetic : std::uint8_t {
  floating,  ///< Each probability within 1e-9 relative.
  integer,   ///< Counts of any size.
};

/// Solves the dice of one graph, on that graph's thread and budget. Solutions are kept in the nodes, so a graph can
/// have only one engine.
class Engine : public dice::Solver {
 public:
  virtual Distribution distribution(const dice::Die& die) = 0;

  /// The option that a `Choose` node takes.
  virtual dice::Die chosen(const dice::Die& choice) = 0;

  /// The mean number of states that endless play passes through. None for a die that is anything more than such play.
  virtual std::optional<double> mean_steps(const dice::Die& die) = 0;
};

/// The engine must be destroyed before its graph.
std::unique_ptr<Engine> make_engine(dice::Graph& graph, Arithmetic arithmetic);

}  // namespace oddsmith::exact
