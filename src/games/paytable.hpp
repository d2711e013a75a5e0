#pragma once

#include <vector>

#include "exact/big.hpp"
#include "lang/program.hpp"
#include "oddsmith/edge.hpp"

namespace oddsmith::games {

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

  /// `settlements` is the exact distribution of the bet's die.
  Paytable(const lang::Program& program, const lang::Bet& bet, const Distribution& settlements);

  std::int64_t stake = 0;
  std::vector<Row> rows;  ///< In the order of the text, then by falling gain.
  mpz_class total;        ///< Of the ways.
};

/// The figures of one round. The places of its pays are left for the caller, who has the text.
Bet figures_of(const Paytable& paytable);

/// `part / whole`, in lowest terms.
mpq_class quotient(const mpz_class& part, const mpz_class& whole);
/// The absolute value, rounded.
Probability magnitude_of(const mpq_class& number);

}  // namespace oddsmith::games
