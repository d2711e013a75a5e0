#pragma once

// The built-ins that are written in the language itself, so that every speed-up for functions over pools serves them.

#include <string_view>
#include <vector>

#include "lang/syntax/tree.hpp"

namespace oddsmith::lang {

/// Parses the function of this name into the tree. Null if there is none.
const Function* add_library_function(Tree& tree, std::string_view name);

std::vector<std::string_view> library_names();

}  // namespace oddsmith::lang
