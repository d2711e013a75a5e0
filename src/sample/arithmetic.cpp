#include "sample/arithmetic.hpp"

#include <boost/container/small_vector.hpp>

namespace oddsmith::sampling {
namespace {

using dice::Operator;
using dice::Staircase;
using kernels::Pairing;

constexpr std::size_t most_climbed_steps = 16;

/// The set where `x op 0` holds.
Staircase passing(Operator op) {
  Staircase set(dice::apply(op, -1, 0, {}));
  for (const Outcome from : {0, 1}) set.set_from(from, dice::apply(op, from, 0, {}));
  return set;
}

/// The same lanes, made as wide as `width`.
Column widened(const Column& column, Width width) {
  Column wide(column.shelf(), column.size(), {0, width == Width::word ? UINT16_MAX : dice::highest_outcome});
  kernels::convert(wide.lanes(), width, column.lanes(), column.width(), 0, column.size());
  return wide;
}

/// Pairs the lanes as they are, and reads the result in `extent`.
Column paired(Pairing pairing, Column left, Column right, Extent extent) {
  const std::uint64_t offset = right.extent().span();
  if (left.width() != extent.width()) left = widened(left, extent.width());
  if (right.width() != extent.width()) right = widened(right, extent.width());
  const void* const first = left.lanes();
  Column result = left.owned() ? std::move(left) : Column(left.shelf(), left.size(), extent);
  result.relabel(extent);
  kernels::pair(pairing, extent.width(), result.lanes(), first, right.lanes(), offset, result.size());
  return result;
}

Column checked(Operator op, const Column& left, const Column& right, Span where) {
  return dice::with_operator(op, [&](auto known) {
    return Column::generate(left.shelf(), left.size(),
                            [&](std::size_t i) { return dice::apply(known(), left[i], right[i], where); });
  });
}

}  // namespace

Column looked_up(const Column& column, std::span<const Outcome> table) {
  const auto [low, high] = std::ranges::minmax(table);
  const Extent extent{low, high};
  Column result(column.shelf(), column.size(), extent);
  const auto* const in = column.lanes<std::uint8_t>();
  with_lane(extent.width(), [&]<class Lane>(Lane) {
    alignas(16) std::array<Lane, 256> offsets;
    std::ranges::transform(table, offsets.begin(), [&](Outcome value) { return extent.offset_of(value); });
    if constexpr (sizeof(Lane) == 1) {
      kernels::look_up(result.lanes<Lane>(), in, offsets.data(), table.size(), column.size());
    } else {
      std::transform(in, in + column.size(), result.lanes<Lane>(), [&](std::uint8_t index) { return offsets[index]; });
    }
  });
  return result;
}

Column looked_up(const Column& column, const Staircase& table) {
  const Extent extent = column.extent();
  if (extent.width() == Width::word && table.steps().size() <= most_climbed_steps) {
    const dice::Bounds bounds = table.image(extent.bounds());
    if (const Extent image{bounds.low, bounds.high}; image.width() == Width::byte) {
      boost::container::small_vector<kernels::Rise, most_climbed_steps> rises;
      for (const auto [from, value] : table.steps()) {
        if (from <= extent.low || from > extent.high) continue;
        rises.push_back(
            {static_cast<std::uint16_t>(extent.offset_of(from)), static_cast<std::uint8_t>(value - table(from - 1))});
      }
      Column result(column.shelf(), column.size(), image);
      kernels::climb(result.lanes<std::uint8_t>(), column.lanes<std::uint16_t>(), image.offset_of(table(extent.low)),
                     {rises.data(), rises.size()}, column.size());
      return result;
    }
  }
  return mapped(column, [&](Outcome outcome) { return table(outcome); });
}

Column apply(Operator op, Column left, Column right, Span where) {
  const Extent a = left.extent();
  const Extent b = right.extent();
  if (Extent sum; op == Operator::add && a.span() != 0 && b.span() != 0 && left.owned() &&
                  try_apply(op, a.low, b.low, sum.low) && try_apply(op, a.high, b.high, sum.high)) {
    return paired(Pairing::add, std::move(left), std::move(right), sum);  // By far the commonest case.
  }
  const dice::Bounds bounds = dice::apply(op, a.bounds(), b.bounds());
  if (!bounds.known()) return checked(op, left, right, where);
  const Extent extent{bounds.low, bounds.high};

  if (op == Operator::add || op == Operator::subtract) {
    if (op == Operator::add && (a.span() == 0 || (right.owned() && !left.owned()))) std::swap(left, right);
    if (right.extent().span() != 0) {
      return paired(op == Operator::add ? Pairing::add : Pairing::subtract, std::move(left), std::move(right), extent);
    }
    left.relabel(extent);
    return left;
  }
  if (b.span() == 0 && a.width() == Width::byte) {
    return mapped(left, [&](Outcome outcome) { return dice::apply(op, outcome, b.low, where); });
  }
  if (a.span() == 0 && b.width() == Width::byte) {
    return mapped(right, [&](Outcome outcome) { return dice::apply(op, a.low, outcome, where); });
  }
  if (op == Operator::minimum || op == Operator::maximum) {
    const Extent both = a.joined(b);
    return confined(paired(op == Operator::minimum ? Pairing::minimum : Pairing::maximum,
                           rebased(std::move(left), both), rebased(std::move(right), both), both),
                    bounds);
  }
  if (dice::is_comparison(op) && dice::apply(Operator::subtract, a.bounds(), b.bounds()).known()) {
    return looked_up(apply(Operator::subtract, std::move(left), std::move(right), where), passing(op));
  }
  if (a.span() < 256 && b.span() < 256 && (a.span() + 1) * (b.span() + 1) <= 256) {
    // Both sides fit in one byte, as the digits of an index.
    const Outcome base = b.span() + 1;
    right.relabel({0, base - 1});
    const Column index = apply(Operator::add, mapped(left, [&](Outcome outcome) { return (outcome - a.low) * base; }),
                               std::move(right), where);
    return mapped(index, [&](Outcome i) { return dice::apply(op, a.at(i / base), b.at(i % base), where); });
  }
  if (op == Operator::multiply && a.low >= 0 && b.low >= 0 && std::max({a.high, b.high, extent.high}) <= UINT16_MAX) {
    const Extent words{0, UINT16_MAX};
    return confined(paired(Pairing::multiply, rebased(std::move(left), words), rebased(std::move(right), words), words),
                    bounds);
  }
  return checked(op, left, right, where);
}

Column confined(Column column, const dice::Bounds& bounds) {
  const Extent extent{std::max(column.extent().low, bounds.low), std::min(column.extent().high, bounds.high)};
  return rebased(std::move(column), extent);
}

void Sum::add(Column term) {
  if (recent_.size() != 0 &&
      (recent_.width() != Width::byte || term.extent().span() > 0xFF - recent_.extent().span())) {
    carry();
  }
  recent_ =
      owned(recent_.size() == 0 ? std::move(term) : apply(Operator::add, std::move(recent_), std::move(term), where_));
}

void Sum::carry() {
  Column recent = std::move(recent_);
  earlier_ =
      earlier_.size() == 0 ? std::move(recent) : apply(Operator::add, std::move(earlier_), std::move(recent), where_);
}

Column Sum::take() {
  carry();
  return std::move(earlier_);
}

void Ranking::add(Column entrant) {
  const Extent extent = ranks_.empty() ? entrant.extent() : entrant.extent().joined(ranks_[0].extent());
  entrant = rebased(std::move(entrant), extent);
  boost::container::small_vector<void*, 32> lanes;
  for (Column& rank : ranks_) {
    if (rank.extent() != extent) rank = rebased(std::move(rank), extent);
    lanes.push_back(rank.lanes());
  }
  void* const rest =
      ranks_.size() < places_ ? ranks_.emplace_back(entrant.shelf(), entrant.size(), extent).lanes() : nullptr;
  kernels::insert(extent.width(), {lanes.data(), lanes.size()}, highest_, entrant.lanes(), rest, entrant.size());
}

}  // namespace oddsmith::sampling
