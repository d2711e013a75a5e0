#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "oddsmith/style.hpp"

namespace oddsmith::cli {

/// Thrown when the reader of our output has gone. There is nobody left to tell.
struct ClosedPipe {};

/// Buffered output to a file descriptor. A write that fails throws an `Error` that names the cause.
class Stream {
 public:
  /// Standard output.
  Stream() = default;
  /// It does not close the descriptor. `name` is for errors.
  Stream(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}

  /// Large pieces go out without being copied.
  void write(std::string_view text);

  /// Destruction does not flush, because it could not report a failure.
  void flush();

  [[nodiscard]] Sink sink() {
    return [this](std::string_view text) { write(text); };
  }

 private:
  void send(std::string_view text) const;

  int descriptor_ = 1;
  std::string name_ = "the output";
  std::string buffer_;
};

/// The whole of a file, or of standard input if the path is "-". More than `most_bytes` is refused.
std::string read_file(const std::string& path, std::size_t most_bytes);

/// Writes to standard error, ignoring failure.
void tell(std::string_view text);

/// Writes "note: ..." to standard error.
void note(std::string_view message);

/// Whether this descriptor is a terminal, and its user wants colour.
bool wants_colour(int descriptor);

/// The default style, with the width and colour that suit standard output.
Style terminal_style();

}  // namespace oddsmith::cli
