#pragma once

// What counts say about the die that gave them.

#include <cstdint>
#include <span>

#include "oddsmith/trials.hpp"
#include "sample/counts.hpp"

namespace oddsmith::sampling {

/// The Clopper-Pearson interval of a chance. It covers at least 95% of the time, however rare the outcome.
Interval chance_interval(std::uint64_t count, std::uint64_t trials);

/// The interval of a mean, where each of `values` came up as often as `counts` says, at least once in all. `reach` is
/// in the units of the values. It allows for one outcome at the end of the reach that the trials have missed.
Interval mean_interval(std::span<const double> values, std::span<const std::uint64_t> counts, const Reach& reach);

/// Pearson's test of counts against chances that add up to 1. Neighbours are joined until each expects enough trials
/// for the test to hold. A count where the chance is negative marks an impossible outcome, and gives a p-value of 0.
Fit goodness_of_fit(std::span<const std::uint64_t> counts, std::span<const double> chances);

}  // namespace oddsmith::sampling
