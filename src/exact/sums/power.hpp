#pragma once

// Powers of rows by linear recurrences, which cost a fixed number of steps for each coefficient.

#include <span>
#include <vector>

#include "exact/tables/table.hpp"

namespace oddsmith::exact {

template <class W>
struct Row {
  std::vector<W> weights;
  W total;
};

/// The weights of the totals of `count` fair dice.
///
/// P = ((1 - x^s) / (1 - x))^n satisfies (1 - x)(1 - x^s) P' = n (1 - s x^(s-1) + (s - 1) x^s) P, so that
///   k p[k] = (n + k - 1) p[k-1] - (n s + s - k) p[k-s] + (n s - n + s + 1 - k) p[k-s-1].
/// The row is symmetric, and is run only up to its middle: that far it grows, which keeps rounding errors down.
template <class W>
Row<W> fair_power(std::uint64_t sides, std::uint64_t count, Budget& budget);

/// The power of a row of two weights.
template <class W>
Row<W> binomial_power(const W& low, const W& high, std::uint64_t count, Budget& budget);

/// The power of any row, by J.C.P. Miller's recurrence: k a[0] p[k] is the sum over j of ((n + 1) j - k) a[j] p[k-j].
/// Its terms cancel, so it is only for integers.
std::vector<Natural> miller_power(std::span<const Natural> row, std::uint64_t count, Budget& budget);

}  // namespace oddsmith::exact
