#pragma once

#include <functional>
#include <vector>

#include "lang/program.hpp"
#include "oddsmith/edge.hpp"

namespace oddsmith::api {

/// A game whose bets have been worked out, and what it takes to make their dice again.
struct SolvedGame {
  Source source;
  lang::Options language;
  lang::BetFilter wanted;
  const lang::Program& program;
  std::vector<std::vector<dice::Outcome>> outcomes;  ///< For each line of each bet.
};

/// Plays the bets with rolled dice, and adds what came of that to `game`.
void simulate_bets(const SolvedGame& solved, const EdgeOptions& options, Game& game);

}  // namespace oddsmith::api
