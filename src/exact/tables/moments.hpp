#pragma once

#include "exact/tables/table.hpp"

namespace oddsmith::exact {

/// Whether the mean of `a` is higher than that of `b`. In floating point, means count as equal if they differ by less
/// than 1e-12 of the dice's mean absolute outcomes.
template <class W>
bool has_higher_mean(const Table<W>& a, const Table<W>& b);

/// The sums of the weights times the distances from `centre`, below and above it.
template <class W>
std::pair<W, W> pulls(std::span<const Outcome> outcomes, std::span<const W> weights, Outcome centre);

/// How far apart two means, summed from terms of this size in all, may be and still tie in floating point. Rounding
/// needs a share of the size; where that would be a difference that matters, it gets no more than its last bits.
inline double tie_margin(double size) { return std::min(1e-12 * size, std::max(1e-6, 2e-15 * size)); }

}  // namespace oddsmith::exact
