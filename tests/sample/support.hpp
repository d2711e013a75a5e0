#pragma once

#include <gtest/gtest.h>

#include <string>

#include "oddsmith/simulation.hpp"

namespace oddsmith {

/// Simulates a program, or if the text has no `output`, dice notation.
inline Report simulate_text(const std::string& text, const Simulation& simulation, const Options& options = {}) {
  return text.find("output") != std::string::npos ? simulate_program(text, simulation, options)
                                                  : simulate(text, simulation, options);
}

inline Options on_threads(unsigned threads) {
  Options options;
  options.limits.threads = threads;
  return options;
}

/// Everything that a report says.
inline std::string json_of(const Report& report) { return to_string(report, {.format = Format::json}); }

/// The error that `work` must throw.
template <class Work>
Error error_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  }
  ADD_FAILURE() << "nothing was thrown";
  return {Error::Kind::cancelled, "nothing was thrown"};
}

}  // namespace oddsmith
