#include "play/solution.hpp"

namespace oddsmith::play {
namespace {

constexpr int most_fruitless_doublings = 12;

bool agree(double a, double b, double size) { return std::abs(a - b) <= 1e-12 * size; }

template <class Number>
std::unique_ptr<Solution<Number>> solve_once(World& world, const Problem& problem) {
  auto found = std::make_unique<Solution<Number>>(world, problem);
  found->figures = found->backward.solve(found->root);
  found->has_variance = found->backward.has_variances();
  return found;
}

/// An option that leads to the frontier counts for too little. It is then not taken, so no lost chance shows the cut.
/// This goes on doubling while that is cheap, and gives a bound at which the mean changes or the game is whole.
std::optional<double> telling_bound(World& world, Problem problem, const Solution<double>& found) {
  constexpr std::size_t most_bytes = 16 << 20;
  problem.strategy = nullptr;
  problem.keeps_policy = false;
  problem.settings.most_states_past_bound = 1'000'000;
  const std::size_t free_at_first = world.budget.free_bytes();
  double& bound = problem.settings.bound;
  try {
    for (double past = found.machine.least_past_bound; std::isfinite(past);) {
      bound = 2 * std::max(bound, past);
      const auto further = solve_once<double>(world, problem);
      past = further->machine.least_past_bound;
      if (past == 0 || !agree(further->figures.mean, found.figures.mean, found.figures.size)) return bound;
      if (world.budget.free_bytes() + most_bytes < free_at_first) break;
    }
  } catch (const Unsupported&) {
    world.budget.poll();
  } catch (const Error& error) {
    if (error.kind == Error::Kind::cancelled) throw;
    world.budget.poll();
  }
  return std::nullopt;
}

}  // namespace

std::unique_ptr<Solution<double>> solve(World& world, Problem problem) {
  double& bound = problem.settings.bound;
  if (problem.code->traits.recurses || problem.code->traits.repeats) {
    bound = problem.code->largest_constant;
    for (const Word argument : problem.arguments) bound = std::max(bound, world.boxes.magnitude(argument));
    bound = 2 * bound + 64;
  }
  Backward<double>::Figures before{.lost = 1};
  for (int fruitless = 0;;) {
    std::unique_ptr<Solution<double>> found;
    try {
      found = solve_once<double>(world, problem);
    } catch (const Error& error) {
      // The tree-walker knows when a number that overflows is too far out to matter, and when play has no end.
      if (before.mark == 0 || error.kind == Error::Kind::cancelled ||
          (error.kind == Error::Kind::limit && fruitless == 0))
        throw;
      world.budget.poll();
      throw Unsupported{"its numbers grow without end"};
    }
    const auto& now = found->figures;
    if (found->machine.least_past_bound == 0) {
      if (now.lost != 0) throw Unsupported{"play may never end"};
      found->machine.settings.bound = HUGE_VAL;
      return found;
    }
    // A table lists outcomes that are far less likely than any that a mean would notice.
    const float negligible = problem.keeps_policy ? 1e-30F : 1e-14F;
    if (before.lost <= negligible && now.lost <= negligible && agree(now.mean, before.mean, std::abs(now.mean))) {
      const auto telling = problem.code->criterion ? telling_bound(world, problem, *found) : std::nullopt;
      if (telling) {
        before = now;
        bound = *telling;
        continue;
      }
      found->has_variance &= agree(now.variance, before.variance, 100 * now.variance);
      return found;
    }
    fruitless = now.lost > 0.9 * before.lost || now.lost <= negligible ? fruitless + 1 : 0;
    if (fruitless == most_fruitless_doublings) throw Unsupported{"its numbers grow without end"};
    before = now;
    bound = 2 * std::max(bound, found->machine.least_past_bound);
  }
}

std::unique_ptr<Solution<mpq_class>> solve_exactly(World& world, Problem problem, const Solution<double>& rough) {
  if (rough.figures.lost != 0) throw Unsupported{"it has endlessly many states"};
  problem.settings.bound = rough.machine.settings.bound;
  problem.settings.exact = true;
  auto found = solve_once<mpq_class>(world, problem);
  if (found->figures.lost != 0) throw Unsupported{"it has endlessly many states"};
  return found;
}

}  // namespace oddsmith::play
