#pragma once

#include <functional>

#include "command.hpp"
#include "simulation_flags.hpp"

namespace oddsmith::cli {

/// What `dist` and `run` share: the flags for how to answer and how to show it.
class Question : public Action {
 protected:
  void declare_common(Flags& flags);

  /// Solves or simulates under a watch, then writes the report, and its notes to standard error.
  void answer(const std::function<Report()>& solve, const std::function<Report(const Simulation&)>& simulate,
              Stream& out);

  Options options_;

 private:
  SimulationFlags simulation_;
  Style style_ = terminal_style();
};

}  // namespace oddsmith::cli
