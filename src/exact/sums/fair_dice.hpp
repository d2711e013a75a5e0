#pragma once

// What can be said of fair dice from their sides alone, with no table for any one of them.

#include "dice/node.hpp"
#include "exact/tables/table.hpp"

namespace oddsmith::exact {

/// Whether `solve_from_sides` takes this node: a test or a lookup on one very wide die, or a large total of several
/// kinds of dice.
template <class W>
bool solves_from_sides(const dice::Node& node);

template <class W>
Table<W> solve_from_sides(const dice::Node& node, Budget& budget);

}  // namespace oddsmith::exact
