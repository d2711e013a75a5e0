#include "simulation_flags.hpp"

#include <charconv>
#include <cmath>

#include "base/format.hpp"
#include "common_flags.hpp"

namespace oddsmith::cli {
namespace {

double parse_precision(const std::string& text) {
  double precision = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), precision);
  if (error != std::errc() || end != text.data() + text.size() || !(precision > 0) || !std::isfinite(precision)) {
    misuse(fmt::format("'{}' is not a precision", text), "give a number above 0, such as 0.001");
  }
  return precision;
}

}  // namespace

void SimulationFlags::declare(Flags& flags, const Limits& limits) {
  flags.option("--simulate", "TRIALS", "Really roll the dice this many times, such as 1e9",
               [this](const std::string& text) {
                 trials_ = parse_count(text);
                 if (trials_ == 0) misuse("a simulation needs at least one trial");
               });
  flags.option("--precision", "MARGIN", "Simulate until each mean is known to within this (95%)",
               [this](const std::string& text) { simulation_.precision = parse_precision(text); });
  flags.toggle("--compare", "Test a simulation against the exact answer", simulation_.compare);
  flags.option("--seed", "N", "Replay the simulation of this seed, a number of up to 256 bits",
               [this](const std::string& text) { simulation_.seed = Seed::parse(text); });
  flags.option("--first-trial", "N", "Start a simulation at this trial number (default: 0)",
               [this](const std::string& text) { simulation_.trials.first = parse_count(text); });
  flags.toggle("--always-defer", "In a simulation, run no function ahead of the trials", simulation_.always_defer);
  flags.on("--time-limit", [this, &limits] { simulation_.seconds = limits.seconds; });
}

std::optional<Simulation> SimulationFlags::take(bool exact) const {
  if (!trials_ && simulation_.precision == 0) {
    if (simulation_.compare || simulation_.trials.first != 0) {
      misuse(fmt::format("{} is for a simulation", simulation_.compare ? "--compare" : "--first-trial"),
             "add --simulate 1e6");
    }
    return std::nullopt;
  }
  if (exact)
    misuse("an answer cannot be both exact and simulated", "for both side by side, use --compare in place of --exact");
  Simulation simulation = simulation_;
  simulation.trials.count = trials_.value_or(std::uint64_t{1} << 62);
  return simulation;
}

Report suggesting_simulation(const std::function<Report()>& solve) {
  try {
    return solve();
  } catch (Error& error) {
    if (error.kind == Error::Kind::limit && error.mend.find("-limit ") != std::string::npos) {
      error.mend += "; or estimate the answer with --simulate 1e6";
    }
    throw;
  }
}

void refuse_if_timed_out(const Trials& trials) {
  if (trials.ending != Trials::Ending::timed_out) return;
  throw Error(Error::Kind::limit, "the simulation went over the time limit, so only the trials above were run",
              "raise it with --time-limit SECONDS, or leave that out");
}

}  // namespace oddsmith::cli
