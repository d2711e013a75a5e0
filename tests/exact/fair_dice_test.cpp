#include "exact/support.hpp"

namespace oddsmith::exact::testing {
namespace {

Faces faces_from(Outcome low, Outcome high) {
  Faces faces;
  for (Outcome face = low; face <= high; ++face) faces.push_back(face);
  return faces;
}

TEST(FairDice, OfSeveralKindsAddUpAsInTheSchoolbook) {
  for (const Operator op : {Operator::add, Operator::subtract}) {
    const Counts sixes = combine(Operator::add, sum_by_two_rows(60, faces_from(1, 6)), counts_of(faces_from(-2, 200)));
    const auto total = [&](Session& s) {
      const Die left = s.graph.binary(Operator::add, s.d(60, 6), s.graph.range(-2, 200), {});
      return s.graph.binary(op, left, s.d(31, 8), {});
    };
    EXPECT_TRUE(solves_to(total, combine(op, sixes, sum_by_two_rows(31, faces_from(1, 8)))));
  }
}

TEST(FairDice, ThatAreWideCompareAsIfListed) {
  const Counts wide = counts_of(faces_from(-10, 5000));
  for (const Operator op : {Operator::equal, Operator::not_equal, Operator::less, Operator::greater_equal}) {
    for (const Outcome bound :
         {dice::lowest_outcome, Outcome{-10}, Outcome{77}, Outcome{5000}, dice::highest_outcome}) {
      EXPECT_TRUE(solves_to(
          [&](Session& s) { return s.graph.binary(op, s.graph.range(-10, 5000), s.graph.constant(bound), {}); },
          combine(op, wide, counts_of({bound}))));
      EXPECT_TRUE(solves_to(
          [&](Session& s) { return s.graph.binary(op, s.graph.constant(bound), s.graph.range(-10, 5000), {}); },
          combine(op, counts_of({bound}), wide)));
    }
  }
}

TEST(FairDice, NeedNoTableToBeCounted) {
  const auto hits = [](Session& s) {
    return s.graph.count(s.d(1, 1'000'000'000'000), dice::Staircase::between(1, 4), {});
  };
  EXPECT_TRUE(solves_to(hits, {{0, 249'999'999'999L}, {1, 1}}));
}

TEST(Fractions, OfLongCountsAreInLowestTerms) {
  Session s(Arithmetic::integer);
  const Die rare = s.graph.lookup(s.d(5003), dice::Staircase::between(1, 6), {});
  const Distribution die = s.solve(s.graph.binary(Operator::add, s.d(120, 6), s.graph.pool(3, rare, {}), {}));
  for (std::size_t i = 0; i < die.size(); ++i) {
    mpq_class expected(die.count(i) + "/" + die.total());
    expected.canonicalize();
    ASSERT_EQ(die.exact_probability(i).to_string(), expected.get_str());
  }
}

}  // namespace
}  // namespace oddsmith::exact::testing
