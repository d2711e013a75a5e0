// Reading a program, without running it.

#include "api/workspace.hpp"
#include "checks.hpp"
#include "lang/program.hpp"

using namespace oddsmith;
using namespace oddsmith::fuzz;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const Source source{"<input>", {data, size}};
  Budget budget(tight_limits());
  api::Workspace workspace(budget, false);
  try {
    source.locating([&] { const lang::Program program(source.text, workspace.graph, *workspace.engine); });
  } catch (const Error& error) {
    expect(error.location || error.kind == Error::Kind::limit, "a syntax error has a position");
  }
  return 0;
}
