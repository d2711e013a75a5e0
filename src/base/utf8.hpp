#pragma once

#include <cstddef>
#include <string_view>

namespace oddsmith {

struct Character {
  static constexpr char32_t malformed = 0x110000;
  char32_t code;
  std::size_t bytes;  ///< 1 where it is malformed.
};

/// The first character of a text that is not empty.
Character first_character(std::string_view text);

/// Throws a fault at the first byte that is not UTF-8 text.
void require_utf8(std::string_view text);

}  // namespace oddsmith
