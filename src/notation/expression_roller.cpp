#include "notation/expression_roller.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "base/swap.hpp"

namespace oddsmith::notation {
namespace {

// Each die is in a row, in a spare row and in an order, all of which may be half empty.
constexpr std::size_t bytes_of_a_die = 3 * sizeof(RolledDie);

constexpr std::int64_t no_cap = std::numeric_limits<std::int64_t>::max();

void change_value(RolledDie& die, Outcome value) {
  if (value != die.value.numerator && die.faces.empty()) die.faces.push_back(die.value.numerator);
  die.value = {value};
}

/// The places that count, of numbered dice whose only modifiers are selections and whose sums cannot overflow.
std::optional<dice::Places> plainly_kept(const Dice& dice, std::int64_t count, const Sides& sides) {
  constexpr Outcome far = Outcome{1} << 40;
  if (!sides.listed.empty() || count > 1 << 22 || sides.low < -far || sides.high > far) return std::nullopt;
  dice::Places kept{0, count};
  for (const Modifier& modifier : dice.modifiers) {
    const auto* selection = modifier.as<Selection>();
    if (selection == nullptr) return std::nullopt;
    kept = dice::narrowed(kept, *selection);
  }
  return kept;
}

}  // namespace

const Roll& ExpressionRoller::roll(const Expression& expression, Rng& rng) {
  rng_ = &rng;
  terms_ = throws_ = 0;
  records_ = true;
  budget_.spend(20);
  roll_.total = value_of(expression);
  return roll_;
}

Ratio ExpressionRoller::total(const Expression& expression, Rng& rng) {
  rng_ = &rng;
  terms_ = throws_ = 0;
  records_ = false;
  budget_.spend(10);
  return value_of(expression);
}

Ratio ExpressionRoller::value_of(const Expression& expression) {
  return std::visit([&](const auto& form) { return value_of(form, expression.where); }, expression.form);
}

Ratio ExpressionRoller::value_of(const Chain& chain, Span) {
  Ratio value = value_of(chain.operands[0]);
  for (std::size_t i = 0; i < chain.links.size(); ++i) {
    value = apply(chain.links[i], value, value_of(chain.operands[i + 1]));
  }
  return value;
}

Ratio ExpressionRoller::value_of(const Call& call, Span where) {
  Ratio value = value_of(call.arguments[0]);
  if (call.arguments.size() == 1) return apply(call.function, value, where);
  for (const Expression& argument : std::span(call.arguments).subspan(1)) {
    value = apply(operator_of(call.function), value, value_of(argument), where);
  }
  return value;
}

Ratio ExpressionRoller::value_of(const Dice& dice, Span where) {
  const std::int64_t count = dice.rolled_count ? quantity(value_of(*dice.rolled_count), "dice", where) : dice.count;
  if (!dice.rolled_sides) return roll_dice(dice, count, dice.sides, where);
  const Sides rolled = Sides::numbered(quantity(value_of(*dice.rolled_sides), "sides", where));
  require_an_end(dice, rolled);
  return roll_dice(dice, count, rolled, where);
}

Ratio ExpressionRoller::roll_dice(const Dice& dice, std::int64_t count, const Sides& sides, Span where) {
  if (const auto kept = records_ ? std::nullopt : plainly_kept(dice, count, sides)) {
    budget_.spend(2 * count);
    return {kept_total(*kept, count, sides.low, sides.high)};
  }
  sides_ = &sides;
  reroll_of_extras_ = dice.rerolls_extras && !dice.modifiers.empty() ? dice.modifiers[0].as<Reroll>() : nullptr;

  Row& row = start_term(where);
  if (count > 1000) {
    budget_.foresee("showing each of these dice", 10.0 * count, 1.0 * bytes_of_a_die * count - 1.0 * memory_.bytes());
  }
  for (std::int64_t i = 0; i < count; ++i) row.push_back({{throw_die()}});
  const Ratio total = finish_term(dice.modifiers, where);
  sides_ = nullptr;
  return total;
}

inline Outcome ExpressionRoller::kept_total(dice::Places kept, std::int64_t count, Outcome low, Outcome high) {
  const auto throw_face = [&rng = *rng_, low, high] { return rng.between(low, high); };
  const std::int64_t above = kept.first;
  const std::int64_t below = count - above - kept.count;
  if (kept.count > 0 && ((above <= 1 && below <= 1) || (kept.count == 1 && (above == 0 || below == 0)))) {
    Outcome sum = 0, highest = low, lowest = high;
    for (std::int64_t i = 0; i < count; ++i) {
      const Outcome face = throw_face();
      sum += face;
      highest = std::max(highest, face);
      lowest = std::min(lowest, face);
    }
    return above > 1 ? lowest : below > 1 ? highest : sum - above * highest - below * lowest;
  }

  if (std::ssize(faces_) < count) {
    memory_.grow((count - faces_.size()) * sizeof(Outcome));
    faces_.resize(count);
  }
  const auto first = faces_.begin() + above;
  const auto end = faces_.begin() + count;
  if (count <= 24) {
    // Each die passes all the earlier ones, with no branch to mispredict.
    for (auto place = faces_.begin(); place != end; ++place) {
      Outcome face = throw_face();
      for (auto earlier = faces_.begin(); earlier != place; ++earlier) {
        const Outcome other = *earlier;
        const Outcome higher = std::max(face, other);
        *earlier = higher;
        face += other - higher;
      }
      *place = face;
    }
  } else {
    std::generate(faces_.begin(), end, throw_face);
    std::nth_element(faces_.begin(), first, end, std::greater());
    std::nth_element(first, first + kept.count, end, std::greater());
  }
  return std::reduce(first, first + kept.count, Outcome{0});
}

Ratio ExpressionRoller::value_of(const Group& group, Span where) {
  const Swap records(records_, records_ || group.pooled);
  Row gathered;
  for (const Expression& member : group.members) {
    const Ratio subtotal = value_of(member);
    if (!group.pooled) {
      gathered.push_back({subtotal});
      continue;
    }
    const bool scored = is_a_tally(member.as<Dice>()->modifiers);
    for (const RolledDie& die : roll_.terms[terms_ - 1].dice) {
      if (die.counts()) gathered.push_back({scored ? Ratio{die.score} : die.value});
    }
  }
  const Sides none;
  sides_ = &none;
  start_term(where) = std::move(gathered);
  const Ratio total = finish_term(group.modifiers, where);
  sides_ = nullptr;
  return total;
}

ExpressionRoller::Row& ExpressionRoller::start_term(Span where) {
  if (terms_ == roll_.terms.size()) roll_.terms.emplace_back();
  roll_.terms[terms_].text = text_.substr(where.begin, where.end - where.begin);
  Row& row = roll_.terms[terms_].dice;
  row.clear();
  return row;
}

Ratio ExpressionRoller::finish_term(std::span<const Modifier> modifiers, Span where) {
  Roll::Term& term = roll_.terms[terms_++];
  keeps_faces_ = false;
  for (const Modifier& modifier : modifiers) {
    std::visit([&](const auto& rule) { modify(term.dice, rule); }, modifier.rule);
  }
  const std::span counts(std::ranges::find_if(modifiers, &Modifier::is<Count>), modifiers.end());
  const bool scored = counts.empty() ? !modifiers.empty() && modifiers.back().is<Matches>() : is_a_tally(counts);
  Ratio total;
  for (RolledDie& die : term.dice) {
    if (!die.counts()) continue;
    if (!counts.empty()) {
      const Outcome counted = worth(counts, face_of(die), die.value, *sides_).numerator;
      if (scored) {
        die.score = static_cast<int>(counted);
      } else {
        change_value(die, counted);
      }
    }
    const Ratio value = scored ? Ratio{die.score} : die.value;
    total = value.whole() && total.whole() ? Ratio{dice::apply(Operator::add, total.numerator, value.numerator, where)}
                                           : apply(Operator::add, total, value, where);
  }
  return term.total = total;
}

Outcome ExpressionRoller::throw_die() {
  budget_.spend(20);
  if (++throws_ * bytes_of_a_die > memory_.bytes()) memory_.grow(64 * bytes_of_a_die);
  const std::vector<Outcome>& listed = sides_->listed;
  return listed.empty() ? rng_->between(sides_->low, sides_->high) : listed[rng_->below(listed.size())];
}

Outcome ExpressionRoller::throw_extra(Row* rerolled) {
  Outcome face = throw_die();
  while (reroll_of_extras_ != nullptr && passes(reroll_of_extras_->tests, {face}, *sides_)) {
    if (rerolled != nullptr) rerolled->push_back({.value = {face}, .rerolled = true});
    face = throw_die();
    if (reroll_of_extras_->once) break;
  }
  return face;
}

void ExpressionRoller::rank(Row& row, const Tests& tests) {
  ranks_.clear();
  const auto by_rank = std::ranges::find_if(tests, &Test::by_rank);
  if (by_rank == tests.end()) return;
  budget_.spend(20 * row.size());
  order_.clear();
  for (RolledDie& die : row) {
    if (die.counts()) order_.push_back(&die);
  }
  const bool from_top = by_rank->against == Test::Against::highest;
  std::ranges::stable_sort(order_, [&](const RolledDie* a, const RolledDie* b) {
    return from_top ? a->value > b->value : a->value < b->value;
  });
  ranks_.resize(row.size());
  for (std::int64_t near = 0, far = std::ssize(order_) - 1; far >= 0; ++near, --far) {
    ranks_[order_[near] - row.data()] = from_top ? Rank{near, far} : Rank{far, near};
  }
}

bool ExpressionRoller::chosen(const Row& row, const RolledDie& die, const Tests& tests) const {
  return die.counts() && passes(tests, face_of(die), *sides_, ranks_.empty() ? Rank() : ranks_[&die - row.data()]);
}

void ExpressionRoller::modify(Row& row, const Reroll& reroll) {
  rank(row, reroll.tests);
  std::int64_t left = reroll.cap.value_or(no_cap);
  spare_.clear();
  for (RolledDie& die : row) {
    bool again = chosen(row, die, reroll.tests);
    spare_.push_back(std::move(die));
    for (; again && left > 0; --left) {
      spare_.back().rerolled = true;
      spare_.push_back({{throw_die()}});
      again = !reroll.once && passes(reroll.tests, spare_.back().value, *sides_);
    }
  }
  std::swap(row, spare_);
}

void ExpressionRoller::explode_by_rank(Row& row, const Explosion& explosion) {
  std::int64_t left = explosion.cap.value_or(no_cap);
  for (std::size_t seen = 0; seen < row.size();) {
    rank(row, explosion.tests);
    std::int64_t due = 0;
    for (; seen < row.size(); ++seen) {
      if (due == left || !chosen(row, row[seen], explosion.tests)) continue;
      row[seen].exploded = true;
      ++due;
    }
    for (left -= due; due > 0; --due) row.push_back({{throw_die()}});
  }
}

void ExpressionRoller::modify(Row& row, const Explosion& explosion) {
  if (goes_by_rank(explosion.tests)) return explode_by_rank(row, explosion);
  const Outcome loss = explosion.penetrating ? 1 : 0;
  std::int64_t left = explosion.cap.value_or(no_cap);
  spare_.clear();
  for (RolledDie& die : row) {
    spare_.push_back(std::move(die));
    Outcome face = face_of(spare_.back()).numerator;
    while (left > 0 && spare_.back().counts() && passes(explosion.tests, {face}, *sides_)) {
      --left;
      spare_.back().exploded = true;
      face = throw_extra(explosion.compound ? nullptr : &spare_);
      if (explosion.compound) {
        RolledDie& sum = spare_.back();
        if (sum.faces.empty()) sum.faces.push_back(sum.value.numerator);
        sum.faces.push_back(face);
        sum.value = {dice::apply(Operator::add, sum.value.numerator, face - loss, {})};
      } else {
        change_value(spare_.emplace_back(RolledDie{{face}}), face - loss);
      }
      if (explosion.once) break;
    }
  }
  std::swap(row, spare_);
}

void ExpressionRoller::modify(Row& row, const Clamp& clamp) {
  keeps_faces_ |= clamp.keeps_face;
  for (RolledDie& die : row) {
    const Outcome face = face_of(die).numerator;
    if (die.counts() && dice::apply(clamp.op, face, clamp.bound, {}) != face) change_value(die, clamp.bound);
  }
}

void ExpressionRoller::modify(Row& row, const Unique& unique) {
  std::set<Ratio> seen;
  const auto repeats = [&](const Ratio& face) {
    return seen.contains(face) && (unique.tests.empty() || passes(unique.tests, face, *sides_));
  };
  spare_.clear();
  for (RolledDie& die : row) {
    spare_.push_back(std::move(die));
    while (repeats(spare_.back().value)) {
      spare_.back().rerolled = true;
      spare_.push_back({{throw_die()}});
      if (unique.once) break;
    }
    seen.insert(spare_.back().value);
  }
  std::swap(row, spare_);
}

void ExpressionRoller::modify(Row& row, const Selection& selection) {
  order_.clear();
  for (RolledDie& die : row) {
    if (die.counts()) order_.push_back(&die);
  }
  const std::int64_t chosen = std::min<std::int64_t>(selection.count, std::ssize(order_));
  const auto dropped = order_.begin() + (selection.keep ? std::ssize(order_) - chosen : chosen);
  const bool drop_low = selection.keep == selection.highest;
  // Of equal dice, the later ones are dropped.
  const auto goes_first = [&](const RolledDie* a, const RolledDie* b) {
    const std::strong_ordering order = face_of(*a) <=> face_of(*b);
    return std::is_eq(order) ? a > b : std::is_lt(order) == drop_low;
  };
  if (dropped - order_.begin() <= 2) {
    std::partial_sort(order_.begin(), dropped, order_.end(), goes_first);
  } else {
    std::nth_element(order_.begin(), dropped, order_.end(), goes_first);
  }
  std::for_each(order_.begin(), dropped, [](RolledDie* die) { die->dropped = true; });
}

void ExpressionRoller::modify(Row& row, const Filter& filter) {
  rank(row, filter.tests);
  for (RolledDie& die : row) {
    if (die.counts() && chosen(row, die, filter.tests) != filter.keep) die.dropped = true;
  }
}

void ExpressionRoller::modify(Row& row, const Matches& matches) {
  // The die that completes a match scores it.
  std::map<Outcome, std::int64_t> sizes;
  for (RolledDie& die : row) {
    if (!die.counts()) continue;
    const std::int64_t size = ++sizes[die.value.numerator];
    const bool completes = size == std::max<std::int64_t>(matches.size, 1);
    die.score = completes && is_a_match(matches, die.value.numerator, size, *sides_) ? 1 : 0;
  }
}

}  // namespace oddsmith::notation
