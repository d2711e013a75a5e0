#include "shuffle_files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>
#include <utility>

#include "base/format.hpp"
#include "base/source.hpp"

namespace oddsmith::cli {
namespace {

bool same_file(const struct stat& a, const struct stat& b) { return a.st_dev == b.st_dev && a.st_ino == b.st_ino; }

/// As it is under `-o /dev/stdout > FILE`, where the shell goes on writing to the file that it opened.
bool is_standard_output(const struct stat& file) {
  struct stat output{};
  return ::fstat(STDOUT_FILENO, &output) == 0 && same_file(file, output);
}

}  // namespace

OutputFile::OutputFile(std::string path, const Input* input) : path_(std::move(path)) {
  struct stat old{};
  if (input != nullptr && ::stat(path_.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
    const bool is_input = same_file(old, input->status());
    // A pipe may have come from this very file.
    if (is_input || (!S_ISREG(input->status().st_mode) && !is_standard_output(old))) open_replacement(old);
    if (is_input && descriptor_ < 0) {
      fail({}, fmt::format("cannot replace '{}' safely: {}", path_, std::strerror(errno)), "write to another file");
    }
  }
  if (descriptor_ < 0) descriptor_ = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write();
  stream_ = Stream(descriptor_, fmt::format("'{}'", path_));
}

void OutputFile::open_replacement(const struct stat& old) {
  std::array<char, PATH_MAX> resolved;
  if (::access(path_.c_str(), W_OK) != 0 || ::realpath(path_.c_str(), resolved.data()) == nullptr) return;
  replaced_ = resolved.data();
  std::string name = replaced_.substr(0, replaced_.rfind('/')) + "/.oddsmith-XXXXXX";
  descriptor_ = ::mkstemp(name.data());
  if (descriptor_ < 0) return;
  replacement_ = std::move(name);
  // Only root may give a file away, but anyone may keep a group that they are in.
  if (::fchown(descriptor_, old.st_uid, old.st_gid) != 0) std::ignore = ::fchown(descriptor_, -1, old.st_gid);
  ::fchmod(descriptor_, old.st_mode & 0777);
}

OutputFile::~OutputFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (!replacement_.empty()) ::unlink(replacement_.c_str());
}

void OutputFile::commit() {
  stream_.flush();
  if (!replacement_.empty() && ::fsync(descriptor_) != 0) fail_to_write();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to_write();
  if (!replacement_.empty() && std::rename(replacement_.c_str(), replaced_.c_str()) != 0) fail_to_write();
  replacement_.clear();
}

void OutputFile::fail_to_write() const { fail({}, fmt::format("cannot write '{}': {}", path_, std::strerror(errno))); }

}  // namespace oddsmith::cli
