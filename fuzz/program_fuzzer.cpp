// Running any text as a program, and as a game.

#include "checks.hpp"
#include "oddsmith/edge.hpp"

using namespace oddsmith;
using namespace oddsmith::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  if (text.find("bet") != std::string_view::npos) {
    attempt([&] { return to_string(edge_of_text(text, {.rounds = 3, .limits = tight_limits()})); });
  }

  check_program(text);
  return 0;
}
