// Widening a window until it holds nearly everything, and what the engine gets from that.

#include <numeric>

#include "exact/endless/endless.hpp"
#include "exact/tables/distribution_data.hpp"

namespace oddsmith::exact {
namespace {

constexpr double most_unlisted = 0.999e-12;
constexpr double most_past_64_bits = 1e-3;  ///< Outcomes that do not fit must go unlisted, as for 2^(d6!).

template <class W>
Real chance_of(const Table<W>& table, std::size_t index) {
  return ratio(table.weights[index], table.total);
}

/// How far from its mean a gamma distribution has `tail` left, about. It is a bell curve where the closed end is far
/// away, and falls off at a steady rate, as waiting times do, where that end is near.
double likely_width(double variance, double to_closed_end, const Real& tail) {
  const double bell = std::sqrt(-2 * tail.log() * variance);
  const double skew = to_closed_end > 0 ? -0.95 * tail.log() * variance / to_closed_end : 0;
  return 8 + bell + std::clamp(skew, 0.1 * bell, 4 * bell);
}

/// By what factor to widen a window that reaches `width` from its centre, for less than `tail` to lie beyond it. Most
/// tails fall off at a steady rate, which shows in the last quarter of the way. `edge` is the first or the last place.
template <class W>
Edge widening(const Table<W>& table, std::size_t edge, Edge width, const Real& tail) {
  constexpr double unguided = 1.6;
  const Real beyond = chance_of(table, edge);
  if (beyond > Real(1e-3)) return unguided;
  Real in_last_quarter;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const Edge back = static_cast<Edge>(table.outcomes[i]) - static_cast<Edge>(table.outcomes[edge]);
    if (4 * extended::abs(back) <= width) in_last_quarter += chance_of(table, i);
  }
  const double fall = 4 * (in_last_quarter / beyond).log();
  return fall > 0.1 ? std::clamp(1.05 + 1.05 * (beyond / tail).log() / fall, 1.25, 4.0) : unguided;
}

/// The places of the outcomes to list, given which ends stand for endless tails.
template <class W>
std::pair<std::size_t, std::size_t> worth_listing(const Table<W>& table, bool below, bool above) {
  const Real allowed(below && above ? most_unlisted / 2 : most_unlisted);
  std::size_t begin = below ? 1 : 0;
  std::size_t end = table.size() - (above ? 1 : 0);
  for (Real left = chance_of(table, 0); below && begin + 1 < end && (left += chance_of(table, begin)) < allowed;)
    ++begin;
  for (Real left = chance_of(table, table.size() - 1);
       above && begin + 1 < end && (left += chance_of(table, end - 1)) < allowed;) {
    --end;
  }
  return {begin, end};
}

}  // namespace

void fail_to_fit(Span where) {
  throw dice::Overflow(where, "overflow: this goes past 64 bits too often to be left out",
                       "take the lower of it and a number, or limit the explosions");
}

void refuse_inexact(Span where) {
  refuse(where, "exact counts are not known for this use of endless dice", "",
         {Remedy::unset("exact", "to get each probability to within 1e-9 of its size")});
}

template <class W>
auto Endless<W>::spread(const Die& die, const Window& window, const Real& tail) -> Spread {
  const Window open = window.within(reach(die));
  if (open.closed()) return {part(die, open)};

  // Start where the tail should have run out, if the operands tell where that is.
  Edge centre = std::clamp<Edge>(0, open.low, open.high);
  Edge width = 16;
  if (const auto known = derive_moments(die); known && known->variance) {
    centre = std::clamp<Edge>(std::round(known->mean->get_d()), open.low, open.high);
    const Window all = reach(die);
    const Edge to_closed_end = std::min(known->mean->get_d() - all.low, all.high - known->mean->get_d());
    width = likely_width(std::max(0.0, known->variance->get_d()), static_cast<double>(to_closed_end), tail);
  } else if (!open.open_below() || !open.open_above()) {
    centre = open.open_below() ? open.high : open.low;
  }
  const Window widest = Window{-0x1p62, 0x1p62}.hull(Window{centre - 1, centre + 1});
  for (Window away{-width, width};;) {
    const Window closed = Window{open.open_below() ? extended::floor(centre + away.low) : open.low,
                                 open.open_above() ? extended::ceil(centre + away.high) : open.high}
                              .within(widest);
    Spread result{part(die, closed)};
    const Table<W>& table = *result.part.table;
    result.below = open.open_below() && table.low() <= closed.low;
    result.above = open.open_above() && table.high() >= closed.high;
    const bool lower = result.below && closed.low > widest.low && chance_of(table, 0) >= tail;
    const bool higher = result.above && closed.high < widest.high && chance_of(table, table.size() - 1) >= tail;
    if (!lower && !higher) return result;
    if (lower) away.low *= widening(table, 0, -away.low, tail);
    if (higher) away.high *= widening(table, table.size() - 1, away.high, tail);
  }
}

template <class W>
Part<W> Endless<W>::cut_off(const Spread& spread, Span where) {
  if (!spread.below && !spread.above) return spread.part;
  Table<W> table = *spread.part.table;
  Real error = spread.part.error;
  const auto cut = [&](std::size_t index) {
    error += chance_of(table, index);
    table.outcomes.erase(table.outcomes.begin() + index);
    table.weights.erase(table.weights.begin() + index);
  };
  if (spread.above) cut(table.size() - 1);
  if (spread.below && !table.empty()) cut(0);
  if (error > Real(1e-22)) fail_to_fit(where);
  table.recount();
  return finished(std::move(table), {}, error);
}

/// Cuts off less and less, for as long as that dispels doubt about an outcome that would be listed.
template <class W>
auto Endless<W>::spread_beyond_doubt(const Die& die, const Real& tail) -> Spread {
  constexpr int most_rounds = is_exact<W> ? 0 : 6;
  Spread result = spread(die, {}, tail);
  for (int round = 0; round < most_rounds && !result.part.error.is_zero(); ++round) {
    const auto [begin, end] = worth_listing(*result.part.table, result.below, result.above);
    Real least(1);
    for (std::size_t i = begin; i < end; ++i) {
      if (result.part.doubts(i)) least = std::min(least, chance_of(*result.part.table, i));
    }
    const Real error = result.part.error;
    if (least >= error * Real(1e10)) break;
    tolerance_ *= std::min(least * Real(1e-13) / error, Real(1e-3));
    result = spread(die, {}, tail);
    if (result.part.error > error * Real(0.5)) break;
  }
  return result;
}

template <class W>
Distribution Endless<W>::distribution(const Die& die) {
  if (!reach(die).closed()) moments(die);  // They may need a wider window, which then serves the listing too.
  const Spread all = spread_beyond_doubt(die, Real(most_unlisted / 4));
  const Table<W>& table = *all.part.table;
  auto data = std::make_shared<Distribution::Data>();
  data->below.endless = all.below || all.part.doubts(0);
  data->above.endless = all.above || all.part.doubts(table.size() - 1);
  const auto [begin, end] = worth_listing(table, data->below.endless, data->above.endless);
  const auto fail_to_list = [&] {
    is_exact<W> && !all.part.error.is_zero() ? refuse_inexact(die->where) : fail_to_fit(die->where);
  };
  if (begin >= end) fail_to_list();

  Table<W> listed{{}, {}, table.total};
  W below;
  W above;
  for (std::size_t i = 0; i < table.size(); ++i) {
    if (i >= begin && i < end && !all.part.doubts(i)) {
      listed.append(table.outcomes[i], table.weights[i]);
    } else {
      (listed.empty() ? below : above) += table.weights[i];
    }
  }
  if (below.is_zero() && above.is_zero()) return distribution_of(all.part.table);

  const bool is_doubted = is_exact<W> && !all.part.error.is_zero();
  if (ratio(below + above, table.total) > Real(is_doubted ? 1e-12 : most_past_64_bits)) fail_to_list();
  data->whole = means_of(moments(die));
  data->below.chance = ratio(below, table.total);
  data->above.chance = ratio(above, table.total);
  if constexpr (is_exact<W>) {
    // The tails lose the common factor along with the listed counts.
    listed.weights.insert(listed.weights.end(), {below, above});
    const Natural factor =
        std::accumulate(listed.weights.begin(), listed.weights.end(), listed.total,
                        [](const W& a, const W& b) { return a.is_one() || b.is_zero() ? a : gcd(a, b); });
    listed.weights.resize(listed.size());
    for (W& count : listed.weights) count /= factor;
    listed.total /= factor;
    data->below.count = below / factor;
    data->above.count = above / factor;
    data->counts = std::make_shared<const Table<W>>(std::move(listed));
  } else {
    divide_by_total(listed);
    data->chances = std::make_shared<const Table<W>>(std::move(listed));
  }
  return Distribution(std::move(data));
}

template <class W>
SharedTable<W> Endless<W>::table(const Die& die) {
  if (!reach(die).closed()) {
    fail(die->where, "this has endlessly many outcomes, and all of them are needed here",
         "cap it first, by taking the lower of it and a number");
  }
  const Part<W> all = spread_beyond_doubt(die, tolerance_).part;
  if (is_exact<W> && !all.error.is_zero()) refuse_inexact(die->where);
  return all.table;
}

#define INSTANTIATE(W)                                                                    \
  template Endless<W>::Spread Endless<W>::spread(const Die&, const Window&, const Real&); \
  template Part<W> Endless<W>::cut_off(const Spread&, Span);                              \
  template Distribution Endless<W>::distribution(const Die&);                             \
  template SharedTable<W> Endless<W>::table(const Die&);                                  \
  template Endless<W>::Spread Endless<W>::spread_beyond_doubt(const Die&, const Real&);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
