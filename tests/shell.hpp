#pragma once

#include <sys/wait.h>

#include <array>
#include <cstdio>
#include <string>

namespace oddsmith::test {

/// What a script writes to both streams, then its exit status in brackets. In it, `o` is the executable, and $T is an
/// empty folder.
inline std::string shell(const std::string& script) {
  const std::string setup = R"(o() { "$ODDSMITH" "$@"; }; T=$(mktemp -d); trap 'rm -r "$T"' EXIT; )";
  std::FILE* pipe = popen((setup + '(' + script + ") 2>&1 </dev/null").c_str(), "r");
  std::string text;
  std::array<char, 4096> buffer{};
  while (const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), pipe)) text.append(buffer.data(), size);
  const int status = pclose(pipe);
  return text + '[' + std::to_string(WEXITSTATUS(status)) + ']';
}

}  // namespace oddsmith::test
