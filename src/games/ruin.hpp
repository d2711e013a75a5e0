#pragma once

#include <optional>

#include "games/walk.hpp"
#include "oddsmith/edge.hpp"

namespace oddsmith::games {

// A walk starts at 0. It is ruined at or below `-down`, and at its goal at or above `up`. Both are positive.

/// Play until one or the other. Some step must move.
Ruin play_to_goal(std::span<const Increment> steps, std::int64_t down, std::int64_t up, Budget& budget);

/// Play for at most `rounds`.
Ruin play_for(std::span<const Increment> steps, std::int64_t down, std::optional<std::int64_t> up, std::int64_t rounds,
              Budget& budget);

}  // namespace oddsmith::games
