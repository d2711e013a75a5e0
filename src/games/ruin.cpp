// Play from a bankroll for a limited number of rounds, followed round by round.

#include "games/ruin.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "games/lattice.hpp"
#include "games/rows.hpp"

namespace oddsmith::games {
namespace {

/// The chance of being from `low` to `high`.
double chance_within(const Window& window, std::int64_t low, std::int64_t high) {
  low = std::max(low, window.low());
  high = std::min(high, window.high());
  return low > high ? 0 : sum_of(window.chances().subspan(low - window.low(), high - low + 1));
}

std::int64_t longest_fall(std::span<const Increment> steps) { return std::max<std::int64_t>(0, -steps.front().size); }

/// The chance of ruin where it is too small for plain doubles to follow.
Probability rare_ruin(std::span<const Increment> steps, std::int64_t down, std::optional<std::int64_t> up,
                      std::int64_t rounds, Budget& budget) {
  const std::int64_t fall = longest_fall(steps);
  if (rounds * fall < down) return {};
  // Steep enough to get there in time, and, where the drift is upward, to favour the paths that get there early.
  const double pace = (0.5 - static_cast<double>(down)) / static_cast<double>(rounds);
  const Tilt tilt =
      Tilt::downward(steps, [&](const Tilt& tried) { return mean_of(tried.steps) <= pace && tried.log_total >= 0; });

  Probability ruin;
  Window window(budget);
  for (std::int64_t round = 0; round < rounds && !window.empty(); ++round) {
    for (std::int64_t place = std::min(window.high(), fall - down); place >= window.low(); --place) {
      double fatal = 0;
      for (const Increment& step : steps) fatal += place + step.size <= -down ? step.chance : 0;
      ruin += Probability(window.chances()[place - window.low()] * fatal) * from_log(tilt.log_factor(round, place));
      budget.spend(100);
    }
    window.advance(tilt.steps, 1 - down, std::min(up.value_or(INT64_MAX) - 1, (rounds - round - 1) * fall - down));
  }
  return ruin;
}

}  // namespace

Ruin play_for(std::span<const Increment> steps, std::int64_t down, std::optional<std::int64_t> up, std::int64_t rounds,
              Budget& budget) {
  Extended ruin = 0;
  Extended goal = 0;
  Extended length = 0;
  Window window(budget);
  for (std::int64_t round = 1; round <= rounds && !window.empty(); ++round) {
    // With no goal, whoever is too high to fall in the rounds that are left plays them all.
    const std::int64_t top = up ? *up : std::max(1 - down, (rounds - round) * longest_fall(steps) - down + 1);
    double fell = 0;
    double rose = 0;
    for (const auto& [size, chance] : steps) {
      fell += chance * chance_within(window, INT64_MIN, -down - size);
      rose += chance * chance_within(window, top - size, INT64_MAX);
    }
    ruin += fell;
    goal += up ? rose : 0;
    length += fell * static_cast<double>(round) + rose * static_cast<double>(up ? round : rounds);
    window.advance(steps, 1 - down, top - 1);
    budget.report("playing every bankroll", static_cast<double>(round) / static_cast<double>(rounds));
  }
  budget.report({}, -1);
  length += sum_of(window.chances()) * static_cast<double>(rounds);

  return {ruin < Window::trusted ? rare_ruin(steps, down, up, rounds, budget) : Probability(static_cast<double>(ruin)),
          up && goal < Window::trusted ? rare_ruin(mirrored(steps), *up, down, rounds, budget)
                                       : Probability(static_cast<double>(goal)),
          static_cast<double>(length)};
}

std::pair<std::int64_t, std::optional<std::int64_t>> barriers_of(const Ratio& unit, const mpz_class& most_staked,
                                                                 const EdgeOptions& options) {
  using exact::to_gmp;
  if (most_staked > to_gmp(options.bankroll)) {
    fail({}, fmt::format("a bankroll of {} cannot cover a round, which may stake {}", options.bankroll,
                         most_staked.get_str()));
  }
  // The fewest steps of the lattice that make more than `money`, or at least that.
  const auto steps_to = [&](const mpz_class& money, bool beyond) {
    const mpz_class count = (money * to_gmp(unit.denominator) - (beyond ? 0 : 1)) / to_gmp(unit.numerator) + 1;
    if (count > 0x1p59) refuse({}, "this bankroll or goal is too large to follow");
    return exact::to_int64(count);
  };
  const std::int64_t down = steps_to(to_gmp(options.bankroll) - most_staked, true);
  const auto up =
      options.goal != 0 ? std::optional(steps_to(to_gmp(options.goal - options.bankroll), false)) : std::nullopt;
  return {down, up};
}

Ruin play_bankroll(const Lattice& lattice, const EdgeOptions& options, Budget& budget) {
  const auto [down, up] = barriers_of(lattice.unit, lattice.most_staked, options);
  Ruin play;
  if (options.rounds != 0) {
    lattice.check_rounds(options.rounds);
    play = play_for(lattice.steps, down, up, static_cast<std::int64_t>(options.rounds), budget);
  } else if (lattice.steps.size() == 1 && lattice.steps[0].size == 0) {
    fail({}, "every round of this bet is a push, so play to a goal never ends");
  } else {
    play = play_to_goal(lattice.steps, down, *up, budget);
  }
  for (Probability* chance : {&play.ruin, &play.goal}) *chance = std::min(*chance, Probability(1));
  return play;
}

}  // namespace oddsmith::games
