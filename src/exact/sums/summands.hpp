#pragma once

#include <vector>

#include "dice/node.hpp"

namespace oddsmith::exact {

struct Summand {
  const dice::Die* die;
  std::int64_t count;  ///< Negative where the dice are subtracted.
};

/// The terms of a long chain of + and -, with like dice counted together, so that a loop that adds `d6` n times costs
/// what `nd6` does. It looks only through sums that nothing else refers to. None if the node is no such chain.
std::vector<Summand> summands(const dice::Node& node);

}  // namespace oddsmith::exact
