// Running a program: in every mode, without the speed-ups, and as a game.

#include "checks.hpp"
#include "oddsmith/edge.hpp"
#include "oddsmith/simulation.hpp"

using namespace oddsmith;
using namespace oddsmith::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  const Options options{.limits = tight_limits()};

  if (text.find("bet") != std::string_view::npos) {
    attempt([&] { return to_string(edge_of_text(text, {.rounds = 3, .limits = tight_limits()})); });
  }

  const auto solved = attempt([&] { return run(text, options); });
  if (!solved) return 0;
  expect_sound(*solved);

  Options plain = options;
  plain.exact = true;
  plain.memoise = false;
  plain.trace = false;
  if (const auto counted = attempt([&] { return run(text, plain); })) {
    expect_sound(*counted);
    expect_same(*solved, *counted);
  }

  const Simulation few{.trials = {0, 64}, .seed = 1, .seconds = options.limits.seconds};
  if (const auto simulated = attempt([&] { return simulate_program(text, few, options); })) {
    expect_possible(*simulated, *solved);
  }
  return 0;
}
