#pragma once

// Sums of independent dice. As in all kernels, no table is empty, results are not reduced, and an outcome that
// overflows is an error at `where`.

#include "dice/staircase.hpp"
#include "exact/tables/table.hpp"

namespace oddsmith::exact {

template <class W>
Table<W> add(const Table<W>& a, const Table<W>& b, Budget& budget, Span where);

/// The total of `count` rolls of `die`. The count is not negative.
template <class W>
Table<W> sum_of(std::int64_t count, const Table<W>& die, Budget& budget, Span where);

/// The same for a fair die, whose own table is never made.
template <class W>
Table<W> sum_of_fair(std::int64_t count, Outcome low, Outcome high, Budget& budget, Span where);

/// Rolls `count`, then adds that many of `die`.
template <class W>
Table<W> repeat(const Table<W>& count, const Table<W>& die, Budget& budget, Span where);

/// Adds another roll while the last is in `again`, at most `depth` more.
template <class W>
Table<W> explode(const Table<W>& die, const dice::Staircase& again, std::int64_t depth, Budget& budget, Span where);

}  // namespace oddsmith::exact
