#pragma once

#include "dice/node.hpp"
#include "sample/counts.hpp"

namespace oddsmith::sampling {

/// What the nodes of a die say about it before it is rolled.
struct Survey {
  double dice = 0;  ///< Each trial rolls at least this many.
  Reach reach;
};

Survey survey(const dice::Die& die);

}  // namespace oddsmith::sampling
