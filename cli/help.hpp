#pragma once

#include <string>

#include "command.hpp"

namespace oddsmith::cli {

/// What `oddsmith --help` prints.
std::string overview();

/// What `oddsmith COMMAND --help` prints.
std::string help_for(const Command& command);

}  // namespace oddsmith::cli
