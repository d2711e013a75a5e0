// Games that the tree-walker cannot solve, against figures that are found another way.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <map>

#include "oddsmith/edge.hpp"
#include "oddsmith/oddsmith.hpp"

namespace oddsmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Output means_of(const std::string& program, bool exact = false) {
  return run(program, {.exact = exact, .means_only = true}).outputs[0];
}

std::string error_of(const std::string& program, const Options& options = {}) {
  try {
    run(program, options);
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

const std::string pig = R"(
function: MINE:n against YOURS:n holding TURN:n {
  if MINE + TURN >= 12 { result: 1 }
  result: [best of [roll MINE YOURS TURN] named "roll" and 1 - [YOURS against MINE + TURN holding 0] named "hold"]
}
function: roll MINE:n YOURS:n TURN:n {
  roll DIE: d3
  if DIE = 1 { result: 1 - [YOURS against MINE holding 0] }
  result: [MINE against YOURS holding TURN + DIE]
}
output [0 against 0 holding 0])";

/// By value iteration over all the positions.
std::map<std::array<int, 3>, double> plain_pig() {
  std::map<std::array<int, 3>, double> chances;
  const auto at = [&](int mine, int yours, int turn) { return mine + turn >= 12 ? 1 : chances[{mine, yours, turn}]; };
  for (int sweep = 0; sweep < 200; ++sweep) {
    for (int mine = 0; mine < 12; ++mine) {
      for (int yours = 0; yours < 12; ++yours) {
        for (int turn = 11 - mine; turn >= 0; --turn) {
          const double rolled = (1 - at(yours, mine, 0) + at(mine, yours, turn + 2) + at(mine, yours, turn + 3)) / 3;
          chances[{mine, yours, turn}] = std::max(rolled, turn == 0 ? 0 : 1 - at(yours, mine + turn, 0));
        }
      }
    }
  }
  return chances;
}

TEST(Games, TwoPlayersTakeTurns) {
  auto chances = plain_pig();
  const double first = chances[{0, 0, 0}];
  EXPECT_NEAR(*means_of(pig).mean(), first, 1e-12);
  EXPECT_NEAR(run(pig).outputs[0].distribution.probability(1).value(), first, 1e-12);
  EXPECT_EQ(run(pig, {.exact = true}).outputs[0].exact_mean(), means_of(pig, true).exact_mean());
  EXPECT_NEAR(*simulate_program(pig, {.trials = {0, 40'000}, .seed = 1}).outputs[0].mean(), first, 0.0125);

  const Strategy strategy = run(pig, {.strategy = true}).strategies.at(0);
  EXPECT_EQ(strategy.name, "MINE against YOURS holding TURN");
  EXPECT_THAT(strategy.variables, ElementsAre("MINE", "YOURS", "TURN"));
  EXPECT_GT(strategy.positions.size(), 500U);
  for (const auto& [values, options, best] : strategy.positions) {
    const double wanted = chances[{std::stoi(values[0]), std::stoi(values[1]), std::stoi(values[2])}];
    EXPECT_NEAR(options[best].mean, wanted, 1e-12);
  }
}

TEST(Games, ScaleAndRepeatTheirOwnResults) {
  const auto exact_mean = [](const std::string& rest) {
    return means_of("function: f { roll R: d6  if R < 6 { result: R } " + rest + " } output [f]", true)
        .exact_mean()
        ->to_string();
  };
  EXPECT_EQ(exact_mean("result: 1 - [f]"), "16/7");
  EXPECT_EQ(exact_mean("REST: [f]  result: 1 - REST"), "16/7");
  EXPECT_EQ(exact_mean("result: 2 * [f]"), "15/4");
  EXPECT_EQ(exact_mean("result: 3d[f]"), "5");
  EXPECT_EQ(exact_mean("result: [f] + [f] + d3"), "17/4");
  EXPECT_EQ(exact_mean("result: 0.5 * [f]"), "30/11");
  // Here the mean has a bound, and the variance has none.
  const Output wild = means_of("function: f { roll R: d6  if R < 6 { result: R } result: 3 * [f] } output [f]");
  EXPECT_NEAR(*wild.mean(), 5, 1e-12);
  EXPECT_EQ(wild.sd(), std::nullopt);
}

TEST(Games, KeepACounterOutOfTheState) {
  const std::string wait = "N: 0  X: 0  while X != 6 { roll X: d6  N: N + 1 } output N";
  EXPECT_EQ(means_of(wait, true).exact_variance()->to_string(), "30");
  EXPECT_EQ(run(wait, {.exact = true}).outputs[0].distribution.exact_probability(2).to_string(), "25/216");
}

TEST(Games, MayHaveEndlesslyManyStates) {
  // The first time that a walk which falls on the whole is 3 lower. A step has mean -1/2 and variance 3/4.
  const Output steps =
      means_of(R"(function: from N:n { if N = 0 { result: 0 } roll S: d{-1:3, 1} result: 1 + [from N + S] }
                                   output [from 3])");
  EXPECT_NEAR(*steps.mean(), 6, 1e-11);
  EXPECT_NEAR(*steps.sd(), std::sqrt(3 * 0.75 * 8), 1e-9);
}

TEST(Games, SolveAWideWalk) {
  // From the middle of a square, each side is as likely to be reached first.
  const Output side = means_of(R"(function: at X:n and Y:n {
      if X = 0 | Y = 0 | X = 60 | Y = 60 { result: X = 0 }
      roll WAY: d4
      result: [at X + (WAY = 1) - (WAY = 2) and Y + (WAY = 3) - (WAY = 4)]
    } output [at 30 and 30])");
  EXPECT_NEAR(*side.mean(), 0.25, 1e-12);
}

TEST(Games, KeepTheirFarTails) {
  const Output ruin =
      run(R"(function: from N:n { if N = 0 | N = 1000 { result: N } roll S: d{-1:9, 1} result: [from N + S] }
                             output [from 1])")
          .outputs[0];
  EXPECT_NEAR(ruin.distribution.probability(1000).log(), std::log(8) - 1000 * std::log(9), 1e-9);
}

TEST(Games, SayWhenTheyNeverEnd) {
  const std::string endless = R"(set "maximum function depth" to "unlimited" )";
  EXPECT_THAT(error_of(endless + "function: f { result: [best of 4 and 1 + [f]] } output [f]"),
              HasSubstr("never stops"));
  EXPECT_THAT(error_of("X: 0  while X < 7 { roll X: d6 } output X"), HasSubstr("never end"));
}

TEST(Games, MakeUpNoMeanForAnOptionThatNeverEnds) {
  const std::string program =
      "function: f A:n { result: 5 + [f A - 1] } function: g { result: [best of 15 and [f 2]] } output [g]";
  EXPECT_EQ(means_of(program).mean(), run(program, {.compile = false}).outputs[0].mean());
}

TEST(Games, ReuseASubgame) {
  const std::string game = R"(
    function: turn with OPEN:s { if #OPEN = 0 { result: 0 } result: [keep {} with 2 in OPEN] }
    function: keep HELD:s with AGAIN:n in OPEN:s {
      roll dice NEW: (3 - #HELD)d4
      result: [face [sort {HELD, NEW}] with AGAIN in OPEN]
    }
    function: face DICE:s with AGAIN:n in OPEN:s {
      if AGAIN > 0 { result: [drop from DICE with AGAIN - 1 in OPEN] }
      BEST: d{}
      loop BOX over OPEN { BEST: [best of BEST and BOX * (DICE = BOX) + [turn with [OPEN without BOX]] named "[BOX]s"] }
      result: BEST
    }
    function: drop from DICE:s with AGAIN:n in OPEN:s {
      BEST: [keep DICE with AGAIN in OPEN]
      loop FACE over [faces in DICE] { BEST: [best of BEST and [drop from [DICE without FACE] with AGAIN in OPEN]] }
      result: BEST
    }
    output [turn with {1..4}])";
  const Output plain = run(game, {.compile = false}).outputs[0];
  EXPECT_NEAR(*means_of(game).mean(), *plain.mean(), 1e-11);
  EXPECT_NEAR(*means_of(game).sd(), *plain.sd(), 1e-11);
  EXPECT_NEAR(*simulate_program(game, {.trials = {0, 10'000}, .seed = 1}).outputs[0].mean(), *plain.mean(),
              *plain.sd() / 20);

  const auto asked = run(game, {.means_only = true, .at = {{"OPEN", "{4, 2}"}, {"DICE", "{2, 4, 2}"}}}).strategies;
  ASSERT_EQ(asked.size(), 2U);
  ASSERT_EQ(asked[0].positions.size(), 1U);
  const Strategy::Position& last_roll = asked[0].positions[0];
  EXPECT_EQ(last_roll.options.size(), 2U);
  EXPECT_EQ(last_roll.options[last_roll.best].name, "2s");
}

TEST(Games, DrawFromASet) {
  // Until all of 14 kinds have come: 14 times the harmonic number.
  const Output all =
      means_of(R"(function: need LEFT:s { if #LEFT = 0 { result: 0 } roll X: d14 result: 1 + [need [LEFT without X]] }
                                 output [need {1..14}])");
  EXPECT_NEAR(*all.mean(), 14 * 1171733.0 / 360360, 1e-11);
}

TEST(Games, ChooseByAField) {
  const std::string game = R"(function: dig {
      roll FIND: d4
      result: [best gold of (gold: FIND, days: 1) and (gold: 0, days: 1) + [dig] named "again" if FIND < 3]
    } output [dig])";
  const Report report = run(game, {.strategy = true});
  EXPECT_NEAR(*report.outputs[0].marginals[0].mean(), 3.5, 1e-9);
  EXPECT_NEAR(*report.outputs[0].marginals[1].mean(), 2, 1e-9);
  EXPECT_EQ(report.strategies.at(0).positions.size(), 4U);
}

TEST(Games, FindAPrizeThatIsFarOut) {
  const std::string finite = "function: f N:n { if N = 30 * 30 { result: 100 } result: [best of 1 and [f N + 1]] }";
  EXPECT_EQ(means_of(finite + " output [f 0]").mean(), 100);
  const std::string endless = R"(
    function: f N:n { if N = 30 * 30 { result: 90 } roll STEP: d2  result: [best of 1 and [f N + STEP]] })";
  // A walk by ones and twos lands on a distant square two times in three.
  EXPECT_NEAR(*means_of(endless + " output [f 0]").mean(), 90 * 2.0 / 3 + 1.0 / 3, 1e-9);
}

TEST(Games, AreExactWhereBestPlayStops) {
  const auto turn = [](const std::string& cap) {
    return R"(function: hold POT:n { result: [best of POT and [throw POT] named "roll")" + cap + R"(] }
      function: throw POT:n { roll FACE: d6  if FACE = 1 { result: 0 }  result: [hold POT + FACE] }
      output [hold 0])";
  };
  const auto busts = [](const std::string& program) {
    return run(program, {.exact = true}).outputs[0].distribution.exact_probability(0).to_string();
  };
  EXPECT_EQ(busts(turn("")), busts(turn(" if POT < 40")));
}

TEST(Games, NameTheirBestMove) {
  const std::string choice = R"(function: with N:n { result: [best of N named "keep" and d6 named "roll"] } )";
  const Output moves = run(choice + "roll N: d6  output [move of [with N]]", {.exact = true}).outputs[0];
  EXPECT_EQ(moves.distribution.exact_probability(0).to_string(), "1/2");
  EXPECT_THAT(error_of("function: f { result: d6 } output [move of [f]]"), HasSubstr("does not start with a choice"));
  EXPECT_THAT(error_of(choice + "output [with 2]", {.at = {{"M", "1"}}}), HasSubstr("no variable M"));
  EXPECT_THAT(error_of(choice + "output [with 2]", {.at = {{"N", "d6 +"}}}), HasSubstr("no value for N"));
  EXPECT_EQ(run("output [best of 3 and d6]", {.strategy = true}).strategies.at(0).positions.at(0).options.at(1).name,
            "d6");
}

TEST(Games, ReplayOnAnyNumberOfThreads) {
  const auto counts = [](unsigned threads) {
    const Report report = simulate_program(pig, {.trials = {0, 300'000}, .seed = 5},
                                           {.limits = {.threads = threads, .watcher = nullptr}});
    return report.outputs[0].distribution.count(0);
  };
  EXPECT_EQ(counts(1), counts(3));
}

TEST(Decisions, GoOnWhereNoOptionIsOpen) {
  const Game game = edge(R"(
    function: win { pays 1 to 1 }
    function: draw { pushes }
    bet "last" { roll R: d6  play [best of [win] named "a" if R > 4 and [draw] named "b" if R = 1 | R = 6] }
    bet "next" { roll R: d6  play [best of [win] named "a" if R > 3] if R != 6  pays 3 to 1 if R = 1 })");
  EXPECT_EQ(game["last"].edge.exact.to_string(), "1/6");
  EXPECT_EQ(game["next"].edge.exact.to_string(), "-1/3");
}

TEST(Decisions, GoByThePay) {
  const Game game = edge(R"(
    function: showdown MINE:n { raise 1  roll THEIRS: d10  pays 1 to 1 if MINE > THEIRS }
    function: fold { loses }
    bet "best" { roll MINE: d10  play [best of [showdown MINE] named "raise" and [fold] named "fold"] })",
                         {.strategy = true});
  // Raising on m gains 0.4 (m - 1) - 2, which beats folding from 4 on.
  EXPECT_EQ(game["best"].edge.exact.to_string(), "1/50");
  const Strategy::Position& three = game.strategies.at(0).positions.at(2);
  EXPECT_EQ(three.options[three.best].name, "fold");
  EXPECT_NEAR(three.options[0].mean, -1.2, 1e-12);
}

TEST(Decisions, AverageOnTheirOwnStake) {
  const Game game = edge_of_text(R"(
    function: long round { averages -1  loses }
    bet "small" { stake 2  roll R: d2  loses if R = 1  play [long round] }
    bet "large" { stake 10  play [long round] })");
  EXPECT_DOUBLE_EQ(game["small"].edge.value, 0.75);
  EXPECT_DOUBLE_EQ(game["large"].edge.value, 0.1);
  EXPECT_THAT([] { edge_of_text(R"(bet "b" { roll R: d2  stake R  averages -1 })"); },
              testing::ThrowsMessage<Error>(HasSubstr("depends on a roll")));
}

TEST(Decisions, MakeBlackjack) {
  // With two packs, what a hand does not see matters. The simulation deals every split hand from one shoe.
  const std::vector<EdgeOptions::Variable> rules{{"DECKS", 2}, {"RESPLIT_ACES", 1}};
  const Game game = edge("blackjack", {.variables = rules,
                                       .trials = {0, 100'000},
                                       .seed = 1,
                                       .limits = {.threads = 1, .watcher = nullptr},
                                       .exact_seconds = 600,
                                       .at = {{"UP", "6"}, {"HAND", "{8, 8}"}}});
  const Bet& bet = game["main"];
  EXPECT_EQ(bet.edge.basis, Basis::rounded);
  EXPECT_EQ(bet.variance.basis, Basis::simulated);
  EXPECT_NEAR(bet.simulated->edge, bet.edge.value, 5 * 1.16 / std::sqrt(100'000));
  const Strategy::Position& eights = game.strategies.at(0).positions.at(0);
  EXPECT_EQ(eights.options[eights.best].name, "split");
}

}  // namespace
}  // namespace oddsmith
