// Running any text as a program, and as a game.

#include "checks.hpp"

using namespace oddsmith::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  if (text.find("bet") != std::string_view::npos) check_game(text);
  check_program(text);
  return 0;
}
