#pragma once

#include "exact/table.hpp"

namespace oddsmith::exact {

/// Whether the mean of `a` is higher than that of `b`. In floating point, means count as equal if they differ by less
/// than 1e-12 of the dice's mean absolute outcomes.
template <class W>
bool has_higher_mean(const Table<W>& a, const Table<W>& b);

/// The sums of the weights times the distances from `centre`, below and above it.
template <class W>
std::pair<W, W> pulls(std::span<const Outcome> outcomes, std::span<const W> weights, Outcome centre);

}  // namespace oddsmith::exact
