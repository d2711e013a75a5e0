#pragma once

#include "games/walk.hpp"

namespace oddsmith::games {

/// Where a walk is after `rounds` steps, but for negligible tails: windows that ascend and do not overlap.
///
/// A paytable has few lines, far apart, so doubling would mostly multiply gaps. This conditions on how often the most
/// remote step is taken, which is binomial, and so has only about sqrt(rounds) likely values. The walk of the other
/// steps is found once, in the same way, and then advanced from one value to the next. Nothing is subtracted.
std::vector<Window> spread(std::span<const Increment> steps, std::int64_t rounds, Budget& budget);

}  // namespace oddsmith::games
