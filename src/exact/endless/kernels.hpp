#pragma once

// Kernels whose result is clamped to a window: what lies beyond an edge is gathered at that edge. They do no work for
// the outcomes out there.

#include "exact/endless/window.hpp"

namespace oddsmith::exact {

/// A die that is wholly beyond an edge is gathered at its own nearest outcome, so that it stays within its reach.
template <class W>
Table<W> clamped(const Table<W>& die, const Window& window);

/// The total of `count` dice, clamped to where it matters to a sum whose other terms add up to within `rest`.
template <class W>
Table<W> clamped_sum(std::int64_t count, const Table<W>& die, const Window& rest, const Window& window, Budget& budget,
                     Span where);

/// Rolls `count`, then adds that many of `die`. Neither has a negative outcome.
template <class W>
Table<W> clamped_repeat(const Table<W>& count, const Table<W>& die, Outcome high, Budget& budget, Span where);

/// The product of dice that have no negative outcome.
template <class W>
Table<W> clamped_product(const Table<W>& a, const Table<W>& b, Outcome high, Budget& budget);

/// A power, which stands at the last outcome if it overflows.
template <class W>
Table<W> saturated_power(const Table<W>& base, const Table<W>& exponent, Budget& budget, Span where);

/// The total of rolls that go on until one is of `stopping`. The two share one die's weights, and `going` is positive.
template <class W>
Table<W> clamped_explosion(const Table<W>& going, const Table<W>& stopping, Outcome high, Budget& budget, Span where);

/// The total of the highest `kept` of `count` dice.
template <class W>
Table<W> clamped_highest(std::int64_t kept, std::int64_t count, const Table<W>& die, Outcome high, Budget& budget,
                         Span where);

}  // namespace oddsmith::exact
