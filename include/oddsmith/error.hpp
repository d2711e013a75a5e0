#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

namespace oddsmith {

/// The place in an expression or program that a message is about.
struct Location {
  std::string source;      ///< The file's name, `<stdin>` or `<expression>`.
  std::size_t line = 1;    ///< Counted from 1.
  std::size_t column = 1;  ///< Counted from 1, in characters.
  std::size_t length = 1;  ///< Characters to underline, within the line.
  std::string text;        ///< The whole line.
};

/// The one exception that the library throws on purpose. `what()` names the cause.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    input,      ///< A fault in an expression, program or file.
    usage,      ///< Options that make no sense.
    limit,      ///< The work is over the time or memory limit, or one of the fixed limits.
    cancelled,  ///< The caller asked the run to stop.
  };

  Error(Kind kind, const std::string& message, std::string mend = {})
      : std::runtime_error(message), kind(kind), mend(std::move(mend)) {}

  Kind kind;
  std::string mend;  ///< What to do about it, where that is known.
  std::optional<Location> location;
};

}  // namespace oddsmith
