// Oddsmith's timer for whole programs, on one thread. __init__.py describes what it reads and prints.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>

#include "exact/engine.hpp"
#include "lang/program.hpp"
#include "oddsmith/request.hpp"

namespace {

using oddsmith::exact::Arithmetic;

/// All that a shell asks of the library, as bench/wasm times it.
void answer(const std::string& text) {
  oddsmith::RunRequest request;
  request.program = text;
  request.limits.threads = 1;
  request.style = {.format = oddsmith::Format::csv, .view = oddsmith::View::summary};
  request.answer({[](std::string_view) {}});
}

void solve(const std::string& text, Arithmetic arithmetic) {
  oddsmith::Limits limits;
  limits.threads = 1;
  oddsmith::Budget budget(limits);
  oddsmith::dice::Graph graph(budget);
  const auto engine = oddsmith::exact::make_engine(graph, arithmetic);
  oddsmith::lang::Options options;
  options.anydice = true;  // Eurydice stops at those depths too.
  oddsmith::lang::Program program(text, graph, *engine, options);
  for (const auto& output : program.run()) engine->distribution(output.die);
}

double best_seconds(const std::string& text, std::string_view mode) {
  double best = 1e9;
  // A request is repeated as often as bench/wasm/time_programs.mjs repeats it.
  const auto until = std::chrono::steady_clock::now() + std::chrono::milliseconds(100);
  const auto wants = [&](int run) {
    if (mode == "--request") return run < 2 || (run < 200 && std::chrono::steady_clock::now() < until);
    return run < 3 && (run == 0 || best < 0.005);
  };
  for (int run = 0; wants(run); ++run) {
    const auto start = std::chrono::steady_clock::now();
    mode == "--request" ? answer(text) : solve(text, mode == "--exact" ? Arithmetic::integer : Arithmetic::floating);
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

int main(int count, char** arguments) {
  const std::string_view mode = count > 1 ? arguments[1] : "";
  for (std::string text; std::getline(std::cin, text, '\0');) {
    try {
      std::cout << best_seconds(text, mode) << '\n';
    } catch (const std::exception&) {
      std::cout << "failed\n";
    }
    std::cout.flush();
  }
}
