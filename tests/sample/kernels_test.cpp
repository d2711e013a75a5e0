#include "sample/kernels.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <vector>

#include "oddsmith/random/rng.hpp"
#include "random/support.hpp"
#include "sample/arithmetic.hpp"

namespace oddsmith::sampling {
namespace {

TEST(Dice, EveryWordTogetherGivesEachRollEquallyOften) {
  const std::vector<std::pair<int, int>> cases{{6, 5}, {10, 4}, {20, 3}, {3, 10}, {255, 2}};
  on_every_target([&] {
    for (const auto& [sides, digits] : cases) {
      int ways = 1;
      for (int i = 0; i < digits; ++i) ways *= sides;
      std::vector<std::uint16_t> words(65536 + kernels::padding);
      std::iota(words.begin(), words.end(), 0);
      const std::size_t fair = kernels::keep_fair_words(words.data(), 65536, ways, 65536 % ways);
      std::vector<std::uint8_t> dice(65536 * digits);
      kernels::take_digits(words.data(), 65536, sides, digits, dice.data());

      std::vector<int> seen(ways);
      for (std::size_t word = 0; word < fair; ++word) {
        const std::uint8_t* const first = &dice[word / 64 * 64 * digits + word % 32 * 2 + word % 64 / 32];
        int roll = 0;
        for (int digit = 0; digit < digits; ++digit) roll = roll * sides + first[64 * digit];
        ++seen.at(roll);
      }
      EXPECT_EQ(std::ranges::count(seen, 65536 / ways), ways) << sides;
    }
  });
}

TEST(Columns, GiveWhatTheOperatorsGiveTrialByTrial) {
  const std::vector<Extent> extents{
      {3, 3}, {1, 6}, {-4, 9}, {0, 255}, {-200, 200}, {1, 65536}, {-1'000'000, 1'000'000}};
  Budget budget;
  Shelf shelf(budget);
  Rng rng(1);
  const auto column_in = [&](Extent extent) {
    return Column::generate(shelf, 300, [&](std::size_t i) {
      return i == 0 ? extent.low : i == 1 ? extent.high : rng.between(extent.low, extent.high);
    });
  };
  on_every_target([&] {
    for (const Extent a : extents) {
      for (const Extent b : extents) {
        const Column left = column_in(a);
        const Column right = column_in(b);
        for (int code = 0; code <= static_cast<int>(dice::Operator::either); ++code) {
          const auto op = static_cast<dice::Operator>(code);
          if (!dice::apply(op, a.bounds(), b.bounds()).known()) continue;
          const Column result = apply(op, code % 2 == 0 ? left.view() : owned(left.view()), right.view(), {});
          std::size_t wrong = 0;
          for (std::size_t i = 0; i < left.size(); ++i) wrong += result[i] != dice::apply(op, left[i], right[i], {});
          EXPECT_EQ(wrong, 0) << "operator " << code << " up to " << a.high << " and " << b.high;
        }
      }
    }
  });
}

}  // namespace
}  // namespace oddsmith::sampling
