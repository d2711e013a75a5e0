// The half of Die that only checks its arguments and writes them down.

#include <algorithm>

#include "api/algebra/operation.hpp"
#include "base/format.hpp"

namespace oddsmith {
namespace {

using algebra::die_of;
using dice::Operator;
namespace rule = algebra::rule;

Die binary(Operator op, const Die& a, const Die& b) { return die_of(rule::Binary{op}, {a, b}); }

void require_quantity(std::int64_t number, std::string_view of_what) {
  if (number < 0) fail({}, fmt::format("the number of {} cannot be {}", of_what, number));
}

}  // namespace

OutcomeSet::OutcomeSet(std::initializer_list<std::int64_t> outcomes) {
  for (const std::int64_t outcome : outcomes) ranges.push_back({outcome, outcome});
}

OutcomeSet OutcomeSet::between(std::int64_t low, std::int64_t high) {
  OutcomeSet set;
  set.ranges.push_back({low, high});
  return set;
}

Die::Die(std::int64_t number) : Die(range(number, number)) {}

Die::Die(const Distribution& distribution) : Die(die_of(rule::Solved{distribution})) {
  if (!distribution.empty() && !(distribution.min() && distribution.max() && distribution.unlisted().is_zero())) {
    fail({}, "this distribution lists only some of its outcomes, so nothing can be built on it",
         "do the rest in the program that made it");
  }
}

Die d(std::int64_t sides) {
  if (sides < 1) fail({}, fmt::format("a die cannot have {} sides", sides));
  return Die::range(1, sides);
}

Die Die::range(std::int64_t low, std::int64_t high) {
  if (low > high) fail({}, fmt::format("there are no faces from {} to {}", low, high));
  return die_of(rule::Range{low, high});
}

Die Die::faces(std::span<const std::int64_t> faces, std::span<const std::int64_t> copies) {
  if (!copies.empty() && copies.size() != faces.size()) fail({}, "each face needs its number of copies");
  std::vector<std::pair<std::int64_t, std::int64_t>> sorted;
  std::int64_t total = 0;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const std::int64_t count = copies.empty() ? 1 : copies[i];
    require_quantity(count, "copies of a face");
    if (!dice::try_apply(Operator::add, total, count, total)) refuse({}, "a die can have at most 2^63 - 1 faces");
    if (count > 0) sorted.emplace_back(faces[i], count);
  }
  if (sorted.empty()) fail({}, "a die needs at least one face");
  std::ranges::sort(sorted);
  rule::Faces listed;
  for (const auto& [face, count] : sorted) {
    if (listed.outcomes.empty() || listed.outcomes.back() != face)
      listed.outcomes.push_back(face), listed.copies.push_back(0);
    listed.copies.back() += count;
  }
  return die_of(std::move(listed));
}

Die Die::notation(std::string_view expression, Dialect dialect) {
  return die_of(rule::Notation{std::string(expression), dialect});
}

Die Die::pool(std::int64_t count) const {
  require_quantity(count, "dice");
  return die_of(rule::Pool{}, {*this}, count);
}

Die Die::pool_of(std::span<const Die> dice) {
  std::vector<Die> members;
  std::int64_t size = 0;
  for (const Die& die : dice) {
    size = dice::apply(Operator::add, size, die.pool_size().value_or(1), {});
    if (die.pool_size() != 0) members.push_back(die);
  }
  return die_of(rule::MixedPool{}, std::move(members), size);
}

Die Die::deal(std::int64_t count) const {
  if (!operation_->is_one_plain_die()) fail({}, "a deck must be a range or a list of cards");
  require_quantity(count, "cards");
  return die_of(rule::Hand{}, {*this}, count);
}

Die Die::repeat(const Die& count) const { return die_of(rule::Repeat{}, {count, *this}); }

std::optional<std::int64_t> Die::pool_size() const { return operation_->pool_size; }

Die Die::sum() const { return pool_size() ? die_of(rule::Sum{}, {*this}) : *this; }

Die Die::lowest(std::int64_t count) const {
  require_quantity(count, "dice to keep");
  return keep(std::max<std::int64_t>(pool_size().value_or(0) - count, 0), count);
}

Die Die::keep(std::int64_t skip, std::int64_t count) const {
  if (!pool_size()) fail({}, "this is one die or a total, so it has no dice to keep", "keep them from a pool");
  require_quantity(skip, "dice to skip");
  require_quantity(count, "dice to keep");
  return die_of(rule::Keep{skip, count}, {*this});
}

Die Die::count(const OutcomeSet& outcomes) const {
  return pool_size() == 0 ? Die(0) : die_of(rule::Count{outcomes}, {*this});
}

Die Die::explode(const std::optional<OutcomeSet>& on, std::optional<std::int64_t> depth) const {
  require_quantity(depth.value_or(0), "explosions");
  return die_of(rule::Explode{on, depth.value_or(dice::Explode::endless)}, {*this}, pool_size());
}

Die Die::reroll(const OutcomeSet& on, bool once) const { return die_of(rule::Reroll{on, once}, {*this}, pool_size()); }

Die operator+(const Die& a, const Die& b) { return binary(Operator::add, a, b); }
Die operator-(const Die& a, const Die& b) { return binary(Operator::subtract, a, b); }
Die operator*(const Die& a, const Die& b) { return binary(Operator::multiply, a, b); }
Die operator/(const Die& a, const Die& b) { return binary(Operator::divide, a, b); }
Die operator%(const Die& a, const Die& b) { return binary(Operator::remainder, a, b); }
Die floor_divide(const Die& a, const Die& b) { return die_of(rule::Binary{Operator::divide, true}, {a, b}); }
Die modulo(const Die& a, const Die& b) { return die_of(rule::Binary{Operator::remainder, true}, {a, b}); }
Die pow(const Die& base, const Die& exponent) { return binary(Operator::power, base, exponent); }
Die min(const Die& a, const Die& b) { return binary(Operator::minimum, a, b); }
Die max(const Die& a, const Die& b) { return binary(Operator::maximum, a, b); }
Die abs(const Die& a) { return binary(Operator::distance, a, 0); }
Die operator==(const Die& a, const Die& b) { return binary(Operator::equal, a, b); }
Die operator!=(const Die& a, const Die& b) { return binary(Operator::not_equal, a, b); }
Die operator<(const Die& a, const Die& b) { return binary(Operator::less, a, b); }
Die operator<=(const Die& a, const Die& b) { return binary(Operator::less_equal, a, b); }
Die operator>(const Die& a, const Die& b) { return binary(Operator::greater, a, b); }
Die operator>=(const Die& a, const Die& b) { return binary(Operator::greater_equal, a, b); }
Die operator&(const Die& a, const Die& b) { return binary(Operator::both, a, b); }
Die operator|(const Die& a, const Die& b) { return binary(Operator::either, a, b); }

}  // namespace oddsmith
