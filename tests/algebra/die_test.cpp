#include "oddsmith/die.hpp"

#include <gmock/gmock.h>

#include <thread>

namespace oddsmith {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<std::string> rows_of(const Distribution& table) {
  std::vector<std::string> rows;
  rows.reserve(table.size());
  for (std::size_t i = 0; i < table.size(); ++i) {
    rows.push_back(std::to_string(table.outcomes()[i]) + ": " + table.exact_probability(i).to_string());
  }
  return rows;
}

void expect_as(const Die& die, std::string_view notation) {
  const Report expected = dist(notation, {.exact = true});
  EXPECT_EQ(rows_of(die.distribution({.exact = true})), rows_of(expected.outputs[0].distribution)) << notation;
  EXPECT_NEAR(*die.distribution().mean(), *expected.outputs[0].mean(), 1e-9) << notation;
}

void expect_error(const Die& die, const char* cause) {
  EXPECT_THAT([&] { return die.distribution(); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

TEST(Die, AgreesWithNotation) {
  expect_as(d(6).pool(3) + 2, "3d6+2");
  expect_as(2 * d(6) - d(4), "2*d6-d4");
  expect_as(d(6).pool(4).highest(3), "4d6kh3");
  expect_as(d(20).pool(2).lowest(), "2d20kl1");
  expect_as(d(6).pool(5).keep(1, 3), "5d6dh1dl1");
  expect_as(d(10).pool(6).count(OutcomeSet::at_least(8)), "6d10cs>=8");
  expect_as(d(6).repeat(d(4)), "(d4)d6");
  expect_as(d(6).explode(), "d6!");
  expect_as(d(6).pool(3).explode().highest(2), "3d6!!kh2");
  expect_as(d(6).pool(4).reroll({1}).highest(3), "4d6r1kh3");
  expect_as(d(6).pool(2).reroll({1, 2}, true), "2d6ro1ro2");
  expect_as(floor_divide(d(20) - 10, 3), "floor((d20-10)/3)");
  expect_as(Die::notation("4d6kh3") + 1, "4d6kh3+1");
}

TEST(Die, DividesAsIntegersDo) {
  expect_as(Die(-7) / 2, "-3");
  expect_as(Die(-7) % 2, "-1");
  expect_as(modulo(-7, 2), "1");
}

TEST(Die, DealsWithoutReplacement) {
  expect_as(d({1, 1, 2}).deal(3), "4");
  EXPECT_EQ(Die::range(1, 52).deal(2).count({1, 2, 3, 4}).distribution({.exact = true}).exact_at_least(2).to_string(),
            "1/221");
}

TEST(Die, CallsAFunctionOnceAndServesBothModes) {
  int calls = 0;
  const Die mapped = d(3).map([&](std::int64_t face) -> Die::Result {
    ++calls;
    if (face == 3) return Die::Again();
    return d(2) + 2 * (face - 1);
  });
  expect_as(mapped, "d4");
  EXPECT_EQ(calls, 3);
  expect_as(d(6).pool(3).map_rolls([](std::span<const std::int64_t> roll) { return roll.back(); }), "3d6kh1");
}

TEST(Die, KeepsFromAPoolThatIsTooLargeToSum) {
  EXPECT_EQ(d(1000).pool(1'000'000'000).highest().distribution().quantile(0.5), 1000);
}

TEST(Die, SolvesAndFreesALongChain) {
  Die chain = d(6);
  for (int i = 0; i < 100'000; ++i) chain = 7 - chain;
  EXPECT_DOUBLE_EQ(*chain.distribution().mean(), 3.5);
}

TEST(Die, IsSharedBetweenThreads) {
  const Die shared = d(6).pool(50);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 100; ++i) EXPECT_NEAR(*(i % 2 == 0 ? shared + 0 : shared).distribution().mean(), 175, 1e-9);
    });
  }
}

TEST(Die, NamesItsFaults) {
  expect_error(d(6) / (d(3) - 2), "divisor");
  expect_error(pow(2, d(3) - 2), "negative");
  expect_error(d(1).explode(), "never end");
  expect_error(d(2).reroll({1, 2}), "never end");
  expect_error(d(4).deal(5), "deck of 4");
  expect_error(Die::notation("d6/2"), "fraction");
  EXPECT_THROW(d(0), Error);
  EXPECT_THROW((void)(d(6) + d(6)).highest(), Error);
}

}  // namespace
}  // namespace oddsmith
