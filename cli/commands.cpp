#include <algorithm>
#include <array>

#include "command.hpp"

namespace oddsmith::cli {

extern const Command dist_command;
extern const Command run_command;
extern const Command edge_command;
extern const Command roll_command;
extern const Command draw_command;
extern const Command shuffle_command;
extern const Command completions_command;
extern const Command serve_command;
extern const Command help_command;

std::span<const Command* const> commands() {
  static constexpr std::array table{
      &dist_command,  // The first is the default.
      &run_command,     &edge_command,  &roll_command,        &draw_command,
      &shuffle_command, &serve_command, &completions_command, &help_command,
  };
  return table;
}

const Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found != commands().end() ? *found : nullptr;
}

}  // namespace oddsmith::cli
