#pragma once

#include <functional>
#include <optional>

#include "flags.hpp"
#include "oddsmith/simulation.hpp"

namespace oddsmith::cli {

/// --simulate, and the flags that go with it.
class SimulationFlags {
 public:
  /// The flags of `limits` must have been declared. A time limit that is given applies to a simulation too.
  void declare(Flags& flags, const Limits& limits);

  /// None if the answer is to be worked out.
  [[nodiscard]] std::optional<Simulation> take(bool exact) const;

 private:
  Simulation simulation_;
  std::optional<std::uint64_t> trials_;
};

/// Calls `solve`, and adds to a refusal that a simulation may still answer.
Report suggesting_simulation(const std::function<Report()>& solve);

/// For after the report of a simulation has been written.
void refuse_if_timed_out(const Trials& trials);

}  // namespace oddsmith::cli
