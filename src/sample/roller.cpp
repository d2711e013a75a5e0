// The way to each kind of node, and the kinds that need little code.

#include "sample/roller.hpp"

#include "base/format.hpp"

namespace oddsmith::sampling {
namespace {

using dice::Operator;

constexpr std::int64_t longest_explosion = 10'000'000;

}  // namespace

Roller::Roller(Sampler& sampler)
    : sampler_(sampler), budget_(sampler.budget()), shelf_(sampler.shelf()), tray_(shelf_) {}

void Roller::restart(const Seed& seed, std::uint64_t stream) {
  tray_.restart(seed, stream);
  stocks_.clear();
}

Column Roller::lend(const dice::Node& die, std::size_t trials) {
  budget_.spend(20 + trials / 8);
  if (budget_.needs_stack()) return budget_.with_stack([&] { return lend(die, trials); });
  if (die.shortcut() != nullptr && die.shortcut()->rolls()) return roll_shortcut(*die.shortcut(), trials);
  if (counting_steps_ && die.may_hold_states()) return roll_one_by_one(die, trials);
  return lend_by_kind(die, trials);
}

Column Roller::lend_by_kind(const dice::Node& die, std::size_t trials) {
  return match<Column>(
      die.recipe, [&](const dice::Range& range) { return tray_.roll({range.low, range.high}, trials); },
      [&](AnyOf<dice::Empty, dice::Faces, dice::Mixture>) {
        return lend_faces(die, [&](Extent places) { return tray_.roll(places, trials); });
      },
      [&](const dice::Pool&) { return roll_total(die, trials); },
      [&](const dice::Keep&) { return roll_keep(die, trials); },
      [&](const dice::Repeat& repeat) { return roll_repeat(repeat, trials, die.where); },
      [&](const dice::Binary& binary) { return lend_binary(binary, trials, die.where); },
      [&](const dice::Lookup& lookup) { return looked_up(lend(*lookup.die, trials), lookup.table); },
      [&](const dice::Map& map) { return roll_map(map, trials, die.where); },
      [&](const dice::Filter&) { return roll_filter(die, trials); },
      [&](const dice::Explode& explode) { return roll_explosion(explode, trials, die.where); },
      [&](const dice::Choose&) { return lend(sampler_.chosen(die), trials); },
      [&](const dice::Expansion&) { return roll_expansion(die, trials); },
      [&](AnyOf<dice::State, dice::Steps>) { return roll_one_by_one(die, trials); });
}

/// `draw` picks among the numbered faces of a Range, a Faces or a Mixture, and this gives what those show.
Column Roller::lend_faces(const dice::Node& die, const std::function<Column(Extent)>& draw) {
  if (const auto* range = die.as<dice::Range>()) return draw({range->low, range->high});
  const auto& [outcomes, ends] = sampler_.weights(die);
  return mapped(draw({0, ends.back() - 1}),
                [&](Outcome place) { return outcomes[std::ranges::upper_bound(ends, place) - ends.begin()]; });
}

Column Roller::lend_binary(const dice::Binary& binary, std::size_t trials, Span where) {
  // The deeper side goes first, so that a long chain holds few columns at a time.
  const bool left_first = binary.left->depth >= binary.right->depth;
  const dice::Node& later = left_first ? *binary.right : *binary.left;
  Column first = lend(left_first ? *binary.left : *binary.right, trials);
  if (!later.constant()) first = owned(std::move(first));
  Column second = lend(later, trials);
  if (!left_first) std::swap(first, second);
  return apply(binary.op, std::move(first), std::move(second), where);
}

/// A mapping may fail on an outcome that is in an extent but was not rolled, so it sees only the trials.
Column Roller::roll_map(const dice::Map& map, std::size_t trials, Span where) {
  const Column left = roll(*map.left, trials);
  const Column right = lend(*map.right, trials);
  return blaming(where, [&] {
    return Column::generate(shelf_, trials, [&](std::size_t i) { return map.mapping->apply(left[i], right[i]); });
  });
}

Column Roller::roll_repeat(const dice::Repeat& repeat, std::size_t trials, Span where) {
  const Column counts = roll(*repeat.count, trials);
  const auto dice_in = [&](std::size_t trial) { return dice::apply(Operator::distance, counts[trial], 0, where); };
  Outcome unrolled = 0;
  for (std::size_t trial = 0; trial < trials; ++trial)
    unrolled = dice::apply(Operator::add, unrolled, dice_in(trial), where);

  // The dice of all the trials come one after another, as running totals, so a trial's sum is one subtraction.
  Column storage(shelf_, std::min<Outcome>(unrolled, column_capacity) + 1,
                 {dice::lowest_outcome, dice::highest_outcome});
  auto* const totals = storage.lanes<std::uint64_t>();
  Column dice;
  std::size_t next = 0;
  bool may_overflow = false;
  const auto refill = [&] {
    dice = roll(*repeat.die, std::min<Outcome>(unrolled, column_capacity));
    unrolled -= static_cast<Outcome>(dice.size());
    next = totals[0] = 0;
    may_overflow = !dice::apply(Operator::multiply, dice.extent().bounds(), {0, column_capacity, false}).known();
    with_lane(dice.width(),
              [&, low = static_cast<std::uint64_t>(dice.extent().low), size = dice.size()]<class Lane>(Lane) {
                const Lane* const lanes = dice.lanes<Lane>();
                for (std::uint64_t i = 0, total = 0; i < size; ++i) totals[i + 1] = total += low + lanes[i];
              });
  };
  return Column::generate(shelf_, trials, [&](std::size_t trial) {
    Outcome sum = 0;
    for (std::size_t left = dice_in(trial); left > 0;) {
      if (next == dice.size()) refill();
      const std::size_t taken = may_overflow ? 1 : std::min(left, dice.size() - next);
      sum = dice::apply(Operator::add, sum, static_cast<Outcome>(totals[next + taken] - totals[next]), where);
      next += taken, left -= taken;
    }
    return counts[trial] < 0 ? dice::apply(Operator::subtract, 0, sum, where) : sum;
  });
}

Column Roller::roll_explosion(const dice::Explode& explode, std::size_t trials, Span where) {
  const auto exploding = [&](const Column& rolled) { return Places(looked_up(rolled, explode.again), 0, true); };
  Column total = roll(*explode.die, trials);
  Places going = exploding(total);
  for (std::int64_t depth = 0; going.size() != 0 && depth != explode.depth; ++depth) {
    if (depth == longest_explosion && explode.depth == dice::Explode::endless) {
      refuse(where, fmt::format("a die has exploded {} times, and may never stop", format_count(longest_explosion)));
    }
    const Column more = lend(*explode.die, going.size());
    add_at(total, going, more, where);
    going.keep(exploding(more));
  }
  return total;
}

}  // namespace oddsmith::sampling
