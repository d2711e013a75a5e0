#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "flags.hpp"
#include "io.hpp"

namespace oddsmith::cli {

/// One use of a command. Its members hold what its flags say.
class Action {
 public:
  virtual ~Action() = default;

  virtual void declare(Flags& flags) = 0;

  /// Reports failure by throwing an `Error`, whose kind decides the exit status. The caller flushes `out`.
  virtual void run(std::span<const std::string> operands, Stream& out) = 0;
};

/// All that the help says of a command, and how to start it. Each is defined in the file of its name.
struct Command {
  std::string_view name;
  std::string_view operands;  ///< "EXPR...".
  std::string_view summary;   ///< One line, with no full stop.
  std::string_view details;   ///< Paragraphs, wrapped at 80 columns.
  std::string_view examples;  ///< One a line.
  std::unique_ptr<Action> (*start)();
};

template <class Kind>
std::unique_ptr<Action> start() {
  return std::make_unique<Kind>();
}

/// In the order of the help.
std::span<const Command* const> commands();

/// Null if there is none.
const Command* find_command(std::string_view name);

}  // namespace oddsmith::cli
