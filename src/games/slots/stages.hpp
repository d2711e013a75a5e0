#pragma once

// A machine as a branching process. Each distinct call is a stage, which wins some credits and awards other stages.

#include <functional>
#include <map>

#include "exact/weights/big.hpp"
#include "lang/machine/machine.hpp"
#include "oddsmith/distribution.hpp"

namespace oddsmith::games {

/// Gives the exact distribution of a die.
using Solve = std::function<Distribution(const dice::Die&)>;

struct Stage {
  struct Award {
    std::size_t stage;
    std::string feature;  ///< Empty for one that belongs to whatever awards it.
    std::int64_t count;

    auto operator<=>(const Award&) const = default;
  };

  /// The endings that award the same.
  struct Branch {
    std::vector<Award> awards;
    std::vector<std::pair<std::int64_t, mpz_class>> wins;  ///< Ascending, with their ways.
  };

  /// A `wins` statement, or one row of the paytable that it pays by.
  struct Source {
    std::uint32_t line;
    std::string name;
    std::string symbol = {};
    std::int32_t run = 0;

    auto operator<=>(const Source&) const = default;
  };
  /// Means, for one play of the stage.
  struct Yield {
    mpq_class hits;
    mpq_class paid;
  };

  std::vector<Branch> branches;
  mpz_class total = 1;      ///< Of the ways.
  std::uint64_t stops = 0;  ///< In how many ways its reels can fall, if it has any.
  std::map<Source, Yield> sources;
};

/// The first is the bet's own block.
std::vector<Stage> stages_of(lang::machine::Machine& machine, const Solve& solve, Budget& budget);

/// How one run of a call can end, with counts that add up to `total`.
struct Endings {
  /// False if the call has added to what it asks.
  bool find(lang::machine::Machine& machine, std::uint32_t call, lang::machine::Asked& asked, const reels::Spin* spin,
            reels::Key key, const Solve& solve);

  std::vector<std::pair<dice::Outcome, mpz_class>> counts;
  mpz_class total = 1;
};

/// The sum of two amounts, unless it would overflow.
inline std::int64_t add_credits(std::int64_t a, std::int64_t b) {
  if (a > INT64_MAX - b) fail({}, "the wins of a round do not fit in 64 bits");
  return a + b;
}

}  // namespace oddsmith::games
