#include "exact/support.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

namespace oddsmith::exact::testing {

using ::testing::AssertionFailure;
using ::testing::AssertionResult;

void for_all(const std::function<AssertionResult()>& property) {
  EXPECT_TRUE(rc::check([&] {
    if (const AssertionResult result = property(); !result) RC_FAIL(result.message());
  }));
}

std::int64_t pick(std::int64_t low, std::int64_t high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

Faces pick_faces(int most) {
  const std::int64_t style = pick(0, 4);
  const Outcome low = pick(-5, 5);
  Faces faces(pick(1, most));
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Outcome step = style == 0 ? static_cast<Outcome>(i) : pick(0, most);
    faces[i] = low + (style == 3 ? 7 * step : style == 4 ? step % 3 + (step / 3 << 24) : step);
  }
  return faces;
}

AssertionResult matches(const Distribution& actual, const Counts& expected, double tolerance) {
  if (actual.size() != expected.size())
    return AssertionFailure() << actual.size() << " outcomes, not " << expected.size();
  mpz_class total;
  mpz_class factor;
  for (const auto& [outcome, count] : expected) {
    total += count;
    factor = gcd(factor, count);
  }
  long total_exponent = 0;
  const double total_digits = mpz_get_d_2exp(&total_exponent, total.get_mpz_t());
  std::size_t i = 0;
  for (const auto& [outcome, count] : expected) {
    if (actual.outcomes()[i] != outcome) return AssertionFailure() << "outcome " << outcome << " is missing";
    if (actual.is_exact() && mpz_class(actual.count(i, 16), 16) * factor != count) {
      return AssertionFailure() << "count of " << outcome << " is " << actual.count(i) << ", not " << count.get_str();
    }
    long exponent = 0;
    const double digits = mpz_get_d_2exp(&exponent, count.get_mpz_t());
    const Probability chance(digits / total_digits, exponent - total_exponent);
    if (const double error = (actual.probabilities()[i++] / chance).value() - 1; !(std::abs(error) <= tolerance)) {
      return AssertionFailure() << "chance of " << outcome << " is off by " << error;
    }
  }
  if (actual.is_exact() && mpz_class(actual.total()) * factor != total) return AssertionFailure() << "wrong total";
  return ::testing::AssertionSuccess();
}

AssertionResult solves_to(const std::function<Die(Session&)>& make, const Counts& expected, double tolerance) {
  for (const Arithmetic arithmetic : {Arithmetic::integer, Arithmetic::floating}) {
    Session session(arithmetic);
    if (AssertionResult result = matches(session.solve(make(session)), expected, tolerance); !result) {
      return result << (arithmetic == Arithmetic::integer ? " in integers" : " in floating point");
    }
  }
  return ::testing::AssertionSuccess();
}

Counts counts_of(const Faces& faces) {
  Counts counts;
  for (const Outcome face : faces) ++counts[face];
  return counts;
}

Counts combine(Operator op, const Counts& a, const Counts& b) {
  Counts result;
  for (const auto& [x, x_count] : a) {
    for (const auto& [y, y_count] : b) result[dice::apply(op, x, y, {})] += x_count * y_count;
  }
  return result;
}

Counts sum_by_recursion(int count, const Faces& faces) {
  const Outcome low = std::ranges::min(faces);
  const Outcome high = std::ranges::max(faces);
  std::map<std::pair<Outcome, int>, mpz_class> known;
  const std::function<mpz_class(Outcome, int)> ways = [&](Outcome sum, int dice) -> mpz_class {
    if (sum < dice * low || sum > dice * high) return 0;
    if (dice == 0) return 1;
    const auto [place, fresh] = known.try_emplace({sum, dice});
    if (fresh) {
      for (const Outcome face : faces) place->second += ways(sum - face, dice - 1);
    }
    return place->second;
  };
  Counts counts;
  for (Outcome sum = count * low; sum <= count * high; ++sum) {
    if (ways(sum, count) != 0) counts[sum] = ways(sum, count);
  }
  return counts;
}

Counts sum_by_two_rows(int count, const Faces& faces) {
  Counts row{{0, 1}};
  for (int die = 0; die < count; ++die) row = combine(Operator::add, row, counts_of(faces));
  return row;
}

std::vector<Group> pick_pool(bool mixed) {
  std::vector<Group> groups(mixed ? pick(1, 3) : 1);
  for (Group& group : groups) {
    group.faces = pick_faces(groups.size() == 3 ? 4 : 5);
    group.dealt = mixed && pick(0, 2) == 0;
    const std::int64_t most = groups.size() == 1 ? 5 : 2;
    group.count = pick(1, group.dealt ? std::min<std::int64_t>(most, group.faces.size()) : most);
  }
  return groups;
}

Die pool_of(Graph& graph, const std::vector<Group>& groups) {
  std::vector<Die> dice;
  dice.reserve(groups.size());
  for (const auto& [count, faces, dealt] : groups) {
    dice.push_back(dealt ? graph.hand(count, graph.faces(faces), {}) : graph.pool(count, graph.faces(faces), {}));
  }
  return graph.mixed_pool(dice, {});
}

std::map<Faces, mpz_class> all_rolls(const std::vector<Group>& groups) {
  std::map<Faces, mpz_class> rolls;
  Faces roll;
  const std::function<void(std::size_t, int, unsigned)> extend = [&](std::size_t group, int rolled, unsigned used) {
    if (group == groups.size()) {
      Faces sorted = roll;
      std::ranges::sort(sorted, std::greater());
      ++rolls[sorted];
    } else if (rolled == groups[group].count) {
      extend(group + 1, 0, 0);
    } else {
      for (std::size_t i = 0; i < groups[group].faces.size(); ++i) {
        if (groups[group].dealt && (used >> i) % 2 == 1) continue;
        roll.push_back(groups[group].faces[i]);
        extend(group, rolled + 1, used | 1U << i);
        roll.pop_back();
      }
    }
  };
  extend(0, 0, 0);
  return rolls;
}

}  // namespace oddsmith::exact::testing
