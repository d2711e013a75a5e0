#pragma once

#include <span>

#include "exact/weights/weight.hpp"

namespace oddsmith::exact {

/// The sum of a row: as accurate as a LongSum, and faster.
Natural total_weight(std::span<const Natural> weights);
Real total_weight(std::span<const Real> weights);

}  // namespace oddsmith::exact
