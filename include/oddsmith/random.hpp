#pragma once

// Fair draws that a seed replays. docs/randomness.md gives the guarantees and the algorithms.

#include "oddsmith/random/draw.hpp"
#include "oddsmith/random/rng.hpp"
#include "oddsmith/random/sample.hpp"
#include "oddsmith/random/shuffle.hpp"
