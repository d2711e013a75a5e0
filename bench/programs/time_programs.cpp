// Oddsmith's timer for whole programs, on one thread. __init__.py describes what it reads and prints.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <string>

#include "exact/engine.hpp"
#include "lang/program.hpp"

namespace {

void solve(const std::string& text) {
  oddsmith::Limits limits;
  limits.threads = 1;
  oddsmith::Budget budget(limits);
  oddsmith::dice::Graph graph(budget);
  const auto engine = oddsmith::exact::make_engine(graph, oddsmith::exact::Arithmetic::floating);
  oddsmith::lang::Program program(text, graph, *engine);
  for (const auto& output : program.run()) engine->distribution(output.die);
}

double best_seconds(const std::string& text) {
  double best = 1e9;
  for (int run = 0; run < 3 && (run == 0 || best < 0.005); ++run) {
    const auto start = std::chrono::steady_clock::now();
    solve(text);
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return best;
}

}  // namespace

int main() {
  for (std::string text; std::getline(std::cin, text, '\0');) {
    try {
      std::cout << best_seconds(text) << '\n';
    } catch (const std::exception&) {
      std::cout << "failed\n";
    }
    std::cout.flush();
  }
}
