// Reading any text as a table: of loot, of reels, of pays, of lines, and of entrants.

#include "checks.hpp"
#include "oddsmith/random/draw.hpp"

using namespace oddsmith;
using namespace oddsmith::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view text(data, size);
  const FileReader read = [&](const std::string&) { return std::string(text); };
  for (const char* program : {R"(T: table "t" output dT)", R"(T: table "t" output [weigh T by T.rate].item)"}) {
    if (const auto report = attempt([&] { return run(program, {.limits = tight_limits(), .read_file = read}); }))
      expect_sound(*report);
  }
  for (const char* game :
       {R"(bet "reels" { spin table "t" showing 2 wins [showing "A"] })",
        R"(R: {"A", "B", "W"} bet "pays" { spin (R, R, R) showing 1 wins [prizes by (on: "ways", pays: table "t")] })",
        R"(R: {"A", "B"} bet "lines" { spin (R, R) showing 2 wins [prizes by (on: table "t", pays: ("A", 1, 2))] })"}) {
    check_game(game, read);
  }
  attempt([&] { return Raffle::parse(text).reading.summary(); });
  return 0;
}
