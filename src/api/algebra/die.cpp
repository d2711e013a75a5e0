// The half of Die that only checks its arguments and writes them down.

#include <algorithm>

#include "api/algebra/operation.hpp"
#include "base/format.hpp"
#include "dice/node.hpp"

namespace oddsmith {
namespace {

using algebra::Kind;
using algebra::Operation;
using dice::Operator;
using Numbers = std::vector<std::int64_t>;

Die make(Kind kind, Numbers numbers, std::vector<Die> operands = {}, std::optional<std::int64_t> pool_size = {}) {
  auto operation = std::make_shared<Operation>(kind, std::move(numbers), std::move(operands));
  operation->pool_size = pool_size;
  return Die(std::move(operation));
}

Die binary(Operator op, const Die& a, const Die& b) { return make(Kind::binary, {static_cast<int>(op)}, {a, b}); }

void require_quantity(std::int64_t number, std::string_view of_what) {
  if (number < 0) fail({}, fmt::format("the number of {} cannot be {}", of_what, number));
}

/// `numbers`, followed by the ends of each range.
Numbers with_set(Numbers numbers, OutcomeSet set) {
  std::ranges::sort(set.ranges, {}, &OutcomeSet::Range::low);
  for (const auto& [low, high] : set.ranges) {
    if (low <= high) numbers.insert(numbers.end(), {low, high});
  }
  return numbers;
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

Die::Die(const Distribution& distribution) {
  if (!distribution.empty() && !(distribution.min() && distribution.max() && distribution.unlisted().is_zero())) {
    fail({}, "this distribution lists only some of its outcomes, so nothing can be built on it",
         "do the rest in the program that made it");
  }
  auto operation = std::make_shared<Operation>(Kind::table, Numbers(), std::vector<Die>());
  operation->table = distribution;
  operation_ = std::move(operation);
}

Die d(std::int64_t sides) {
  if (sides < 1) fail({}, fmt::format("a die cannot have {} sides", sides));
  return Die::range(1, sides);
}

Die Die::range(std::int64_t low, std::int64_t high) {
  if (low > high) fail({}, fmt::format("there are no faces from {} to {}", low, high));
  return make(Kind::range, {low, high});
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
  Numbers pairs;
  for (const auto& [face, count] : sorted) {
    if (pairs.empty() || pairs[pairs.size() - 2] != face) pairs.insert(pairs.end(), {face, 0});
    pairs.back() += count;
  }
  return make(Kind::faces, std::move(pairs));
}

Die Die::notation(std::string_view expression, Dialect dialect) {
  auto operation = std::make_shared<Operation>(Kind::notation, Numbers{static_cast<int>(dialect)}, std::vector<Die>());
  operation->text = expression;
  return Die(std::move(operation));
}

Die Die::pool(std::int64_t count) const {
  require_quantity(count, "dice");
  return make(Kind::pool, {}, {*this}, count);
}

Die Die::pool_of(std::span<const Die> dice) {
  std::vector<Die> members;
  std::int64_t size = 0;
  for (const Die& die : dice) {
    size = dice::apply(Operator::add, size, die.pool_size().value_or(1), {});
    if (die.pool_size() != 0) members.push_back(die);
  }
  return make(Kind::mixed_pool, {}, std::move(members), size);
}

Die Die::deal(std::int64_t count) const {
  if (operation_->kind != Kind::range && operation_->kind != Kind::faces)
    fail({}, "a deck must be a range or a list of cards");
  require_quantity(count, "cards");
  return make(Kind::hand, {}, {*this}, count);
}

Die Die::repeat(const Die& count) const { return make(Kind::repeat, {}, {count, *this}); }

std::optional<std::int64_t> Die::pool_size() const { return operation_->pool_size; }

Die Die::sum() const { return pool_size() ? make(Kind::sum, {}, {*this}) : *this; }

Die Die::lowest(std::int64_t count) const {
  require_quantity(count, "dice to keep");
  return keep(std::max<std::int64_t>(pool_size().value_or(0) - count, 0), count);
}

Die Die::keep(std::int64_t skip, std::int64_t count) const {
  if (!pool_size()) fail({}, "this is one die or a total, so it has no dice to keep", "keep them from a pool");
  require_quantity(skip, "dice to skip");
  require_quantity(count, "dice to keep");
  return make(Kind::keep, {skip, count}, {*this});
}

Die Die::count(const OutcomeSet& outcomes) const {
  return pool_size() == 0 ? Die(0) : make(Kind::count, with_set({}, outcomes), {*this});
}

Die Die::explode(const std::optional<OutcomeSet>& on, std::optional<std::int64_t> depth) const {
  require_quantity(depth.value_or(0), "explosions");
  const Numbers rule{depth.value_or(dice::Explode::endless), !on};
  return make(Kind::explode, with_set(rule, on.value_or(OutcomeSet())), {*this}, pool_size());
}

Die Die::reroll(const OutcomeSet& on, bool once) const {
  return make(Kind::reroll, with_set({once}, on), {*this}, pool_size());
}

Die operator+(const Die& a, const Die& b) { return binary(Operator::add, a, b); }
Die operator-(const Die& a, const Die& b) { return binary(Operator::subtract, a, b); }
Die operator*(const Die& a, const Die& b) { return binary(Operator::multiply, a, b); }
Die operator/(const Die& a, const Die& b) { return binary(Operator::divide, a, b); }
Die operator%(const Die& a, const Die& b) { return binary(Operator::remainder, a, b); }
Die floor_divide(const Die& a, const Die& b) { return make(Kind::floor_divide, {}, {a, b}); }
Die modulo(const Die& a, const Die& b) { return make(Kind::modulo, {}, {a, b}); }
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
