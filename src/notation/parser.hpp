#pragma once

#include <string_view>

#include "notation/syntax.hpp"
#include "oddsmith/dialect.hpp"

namespace oddsmith::notation {

/// Its span leaves out a leading command and a trailing comment.
Expression parse(std::string_view text, Dialect dialect);

}  // namespace oddsmith::notation
