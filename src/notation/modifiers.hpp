#pragma once

// Reading what follows the dice. All that the dialects disagree about is here.

#include "notation/scanner.hpp"
#include "oddsmith/dialect.hpp"

namespace oddsmith::notation {

/// `term` is a `Dice` or a `Group` that starts at `term.where.begin` and has been read up to its modifiers.
void read_modifiers(Scanner& scanner, Dialect dialect, Expression& term);

}  // namespace oddsmith::notation
