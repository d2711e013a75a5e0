#pragma once

#include "exact/tables/table.hpp"
#include "games/paytable.hpp"
#include "games/walk.hpp"

namespace oddsmith::games {

/// The net result of one round, as a whole number of the largest unit that measures all of them.
struct Lattice {
  explicit Lattice(const Paytable& paytable);

  /// Refuses so many rounds that their total could overflow.
  void check_rounds(std::uint64_t rounds) const;

  Ratio unit;
  exact::Table<exact::Natural> ways;
  Increments steps;
  mpz_class most_staked;
};

/// The numbers of rounds, below the last, that get a band.
std::vector<std::int64_t> stops_before(std::int64_t rounds, std::uint64_t equal_steps);

/// How many units down the bankroll of `options` is ruined, and how many up it is at its goal.
std::pair<std::int64_t, std::optional<std::int64_t>> barriers_of(const Ratio& unit, const mpz_class& most_staked,
                                                                 const EdgeOptions& options);

/// The net result of many rounds.
Rounds play_rounds(const Lattice& lattice, const EdgeOptions& options, Budget& budget);

/// Play from the bankroll of `options`, to its goal or for its rounds.
Ruin play_bankroll(const Lattice& lattice, const EdgeOptions& options, Budget& budget);

}  // namespace oddsmith::games
