#pragma once

#include <vector>

#include "exact/weights/big.hpp"
#include "lang/program.hpp"
#include "oddsmith/edge.hpp"

namespace oddsmith::games {

Ratio net_gain(const lang::Settlement& settlement, Span where);

[[noreturn]] void fail_on_rolled_stake(Span bet);

/// All the ways in which one round of a bet can end, in exact fractions.
struct Paytable {
  struct Row {
    std::size_t line;  ///< Its place among the program's pay lines.
    std::string name;
    std::string pay;
    mpq_class net;
    mpz_class staked;
    mpz_class ways;
    dice::Outcome outcome;  ///< Of the bet's die.
  };

  struct Entry {
    lang::Settlement settlement;
    mpz_class ways;
    dice::Outcome outcome;
  };

  /// `settlements` is the distribution of the bet's die, with counts or in floating point.
  Paytable(const lang::Program& program, const lang::Bet& bet, const Distribution& settlements);
  /// Unless the basis is `exact`, the ways are only in proportion to the chances.
  Paytable(std::vector<Entry> entries, Basis basis, std::span<const lang::PayLine> lines, Span bet);

  std::int64_t stake = 0;
  std::vector<Row> rows;  ///< In the order of the text, then by falling gain.
  mpz_class total;        ///< Of the ways.
  Basis basis = Basis::exact;
};

/// The figures of one round. The places of its pays are left for the caller, who has the text.
Bet figures_of(const Paytable& paytable);

/// A bet with no paytable, of which only some moments are known. Money is in the game's units.
struct Moments {
  std::int64_t stake = 1;
  Figure net = Figure::unknown();       ///< The mean gain.
  Figure staked = Figure::unknown();    ///< The mean of the stake with its raises.
  Figure variance = Figure::unknown();  ///< Of the gain.
};
Bet figures_of(const Moments& moments);

/// Gives `bet` the figures that it lacks and `other` has.
void complete(Bet& bet, Bet other);

Figure figure_of(const mpq_class& number);
/// `part / whole`, in lowest terms.
mpq_class quotient(const mpz_class& part, const mpz_class& whole);
/// The absolute value, rounded.
Probability magnitude_of(const mpq_class& number);

}  // namespace oddsmith::games
