#pragma once

#include <sys/stat.h>

#include <string>

#include "io.hpp"

namespace oddsmith::cli {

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
