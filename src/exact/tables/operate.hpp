#pragma once

#include "dice/node.hpp"
#include "exact/tables/table.hpp"

namespace oddsmith::exact {

/// `a op b`, by the best method for the operator.
template <class W>
Table<W> operate(Operator op, const Table<W>& a, const Table<W>& b, Budget& budget, Span where);

/// The same by trying every pair of outcomes.
template <class W>
Table<W> operate_pairwise(Operator op, const Table<W>& a, const Table<W>& b, Budget& budget, Span where);

/// The same for a sum or product that cannot overflow and is spread widely. Each outcome of `a` gives a sorted row of
/// results, so they can be gathered one window at a time, in the cache and already in order.
template <class W>
Table<W> operate_by_windows(Operator op, const Table<W>& a, const Table<W>& b, Budget& budget);
inline constexpr std::size_t window_outcomes = 1 << 14;

template <class W>
Table<W> negated(const Table<W>& die, Budget& budget, Span where);

template <class W>
Table<W> look_up(const Table<W>& die, const dice::Staircase& values, Budget& budget);

template <class W>
Table<W> mapped(const dice::Mapping& mapping, const Table<W>& a, const Table<W>& b, Budget& budget);

/// The outcomes that are in `set`, or else those that are not, with their weights. There may be none.
template <class W>
Table<W> filter(const Table<W>& die, const dice::Staircase& set, bool inside, Budget& budget);

/// A copy, if the budget has room for it.
template <class W>
Table<W> copy_of(const Table<W>& die, Budget& budget) {
  budget.foresee("this table", 0, table_bytes<W>(die.size(), 1));
  budget.spend(4 * die.size());
  return die;
}

/// For a filter that leaves nothing.
[[noreturn]] void fail_all_rerolled(Span where);

}  // namespace oddsmith::exact
