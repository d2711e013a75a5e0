#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "io.hpp"

namespace oddsmith::cli {

/// A file, or standard input if the path is "-", to be read a piece at a time.
class Input {
 public:
  explicit Input(const std::string& path);
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  ~Input();

  /// Returns how many bytes it read, which is 0 only at the end.
  std::size_t read(std::span<char> room);

  [[nodiscard]] const struct stat& status() const { return status_; }

 private:
  [[noreturn]] void fail_to_read() const;

  std::string name_;
  int descriptor_;
  struct stat status_{};
};

/// The file that -o names. If it holds the only copy of the input, or may do, the output goes to a new file beside it,
/// which takes its place once complete. Otherwise it is truncated and written, as shuf does.
class OutputFile {
 public:
  OutputFile(std::string path, const Input* input);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  Stream& stream() { return stream_; }

  /// Without this, a replacement is thrown away.
  void commit();

 private:
  void open_replacement(const struct stat& old);
  [[noreturn]] void fail_to_write() const;

  std::string path_;
  std::string replaced_;     ///< The path with its links followed.
  std::string replacement_;  ///< Empty unless there is one.
  int descriptor_ = -1;
  Stream stream_;
};

}  // namespace oddsmith::cli
