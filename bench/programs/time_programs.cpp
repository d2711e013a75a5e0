// Oddsmith's timer for whole programs, on one thread. __init__.py describes what it reads and prints.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>

#include "exact/engine.hpp"
#include "lang/program.hpp"

namespace {

using oddsmith::exact::Arithmetic;

void solve(const std::string& text, Arithmetic arithmetic) {
  oddsmith::Limits limits;
  limits.threads = 1;
  oddsmith::Budget budget(limits);
  oddsmith::dice::Graph graph(budget);
  const auto engine = oddsmith::exact::make_engine(graph, arithmetic);
  oddsmith::lang::Program program(text, graph, *engine);
  for (const auto& output : program.run()) engine->distribution(output.die);
}

double best_seconds(const std::string& text, Arithmetic arithmetic) {
  double best = 1e9;
  for (int run = 0; run < 3 && (run == 0 || best < 0.005); ++run) {
    const auto start = std::chrono::steady_clock::now();
    solve(text, arithmetic);
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

int main(int count, char** arguments) {
  const bool exact = count > 1 && std::string(arguments[1]) == "--exact";
  const Arithmetic arithmetic = exact ? Arithmetic::integer : Arithmetic::floating;
  for (std::string text; std::getline(std::cin, text, '\0');) {
    try {
      std::cout << best_seconds(text, arithmetic) << '\n';
    } catch (const std::exception&) {
      std::cout << "failed\n";
    }
    std::cout.flush();
  }
}
