#include <cmath>

#include "exact/support.hpp"

namespace oddsmith::exact::testing {
namespace {

Distribution sum(std::int64_t count, Outcome sides, Arithmetic arithmetic = Arithmetic::floating) {
  Session s(arithmetic);
  return s.solve(s.d(count, sides));
}

TEST(Distribution, OutlivesItsRunAndGivesItsFigures) {
  for (const Arithmetic arithmetic : {Arithmetic::floating, Arithmetic::integer}) {
    const Distribution die = sum(3, 6, arithmetic);
    EXPECT_EQ(die.min(), 3);
    EXPECT_EQ(die.max(), 18);
    EXPECT_EQ(die.mean(), 10.5);
    EXPECT_DOUBLE_EQ(*die.sd(), std::sqrt(8.75));
    EXPECT_EQ(die.values()[7], 0.125);
    EXPECT_TRUE(die.probability(2).is_zero());
    EXPECT_DOUBLE_EQ(die.at_least(17).value(), 4.0 / 216);
    EXPECT_EQ(die.at_least()[0], Probability(1));
    EXPECT_DOUBLE_EQ(die.at_most()[1].value(), 4.0 / 216);
    EXPECT_EQ(die.quantile(0), 3);
    EXPECT_EQ(die.quantile(0.5), 10);
    EXPECT_EQ(die.quantile(0.75), 13);
    EXPECT_EQ(die.quantile(1), 18);
    EXPECT_TRUE(die.unlisted().is_zero());
  }
}

TEST(Distribution, GivesFractionsOnlyWhenExact) {
  const Distribution die = sum(2, 2, Arithmetic::integer);
  EXPECT_EQ(die.count(1), "2");
  EXPECT_EQ(die.total(), "4");
  EXPECT_EQ(die.exact_probability(1).to_string(), "1/2");
  EXPECT_EQ(die.exact_at_least(3).to_string(), "3/4");
  EXPECT_EQ(die.exact_at_most()[2].to_string(), "1");
  EXPECT_EQ(die.exact_mean()->to_string(), "3");
  EXPECT_EQ(die.exact_variance()->to_string(), "1/2");
  EXPECT_THROW(std::ignore = sum(2, 2).total(), Error);
}

TEST(Distribution, KeepsFarTails) {
  const Distribution die = sum(1000, 6);
  EXPECT_TRUE(die.probability(1000).to_string().starts_with("7.05910458616"));
  EXPECT_TRUE(die.probability(1000).to_string().ends_with("e-779"));
  EXPECT_NEAR((die.at_least(5999) / die.probability(6000)).value(), 1001, 1e-9);
  EXPECT_EQ(die.quantile(1), 6000);
}

TEST(Distribution, KeepsItsSpreadFarFromZero) {
  const Faces outcomes{dice::lowest_outcome, dice::lowest_outcome + 2};
  const Distribution die = Distribution::from_counts(outcomes, std::vector<std::uint64_t>{5, 5});
  EXPECT_EQ(die.sd(), 1);
  EXPECT_EQ(die.total(), "2");
  EXPECT_EQ(die.exact_mean()->to_string(), "-9223372036854775807");
}

TEST(Distribution, OfTheEmptyDieHasNoFigures) {
  Session s(Arithmetic::integer);
  const Distribution none = s.solve(s.graph.empty());
  EXPECT_TRUE(none.empty());
  EXPECT_FALSE(none.mean() || none.sd() || none.min() || none.quantile(0.5) || none.exact_mean());
  EXPECT_EQ(none.total(), "0");
  EXPECT_TRUE(Distribution().at_least(0).is_zero());
}

TEST(Distribution, TurnsDownOutcomesThatDoNotAscend) {
  EXPECT_THROW(Distribution::from_counts(Faces{2, 1}, std::vector<std::uint64_t>{1, 1}), Error);
}

}  // namespace
}  // namespace oddsmith::exact::testing
