#pragma once

#include <map>
#include <string>

namespace oddsmith::serve {

struct File {
  std::string type;
  std::string content;
};

/// The files of the built page, by their paths in a URL. They are read once, so no request ever reaches the disk.
using Page = std::map<std::string, File>;

/// Empty if there is no such folder.
Page load_page(const std::string& folder);

}  // namespace oddsmith::serve
