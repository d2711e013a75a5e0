#pragma once

// Making draws and writing them, as docs/randomness.md describes. A request that fails leaves no output.

#include <vector>

#include "oddsmith/random/draw.hpp"
#include "oddsmith/style.hpp"

namespace oddsmith::report {

struct DrawStyle {
  Format format = Format::text;
  bool in_rows = false;         ///< In text and CSV, one draw to a line, and not one pick.
  bool show_seed = false;       ///< In JSON.
  bool quoted_numbers = false;  ///< In JSON, for readers that would round them.
};

void write_draws(NumberRange range, std::vector<NumberRange> excluded, Rng& rng, const DrawOptions& options,
                 const DrawStyle& style, const Sink& sink);

void write_draws(const Raffle& raffle, Rng& rng, const DrawOptions& options, const DrawStyle& style, const Sink& sink);

}  // namespace oddsmith::report
