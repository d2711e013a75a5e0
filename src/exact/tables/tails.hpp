#pragma once

#include <functional>

#include "oddsmith/distribution.hpp"

namespace oddsmith::exact {

/// Gives the exact tail at each place that it is asked for, in ascending order, and holds only one at a time.
std::function<Fraction(std::size_t)> tails_of(const Distribution& die, bool at_least);

}  // namespace oddsmith::exact
