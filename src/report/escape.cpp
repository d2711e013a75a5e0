#include "report/escape.hpp"

#include "base/format.hpp"
#include "base/utf8.hpp"
#include "report/terminal.hpp"

namespace oddsmith::report {

std::string json_string(std::string_view text) {
  std::string quoted = "\"";
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (code == Character::malformed) {
      quoted += "\uFFFD";
    } else if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
      quoted += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      if (code == '"' || code == '\\') quoted += '\\';
      quoted += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
  }
  return quoted += '"';
}

std::string csv_cell(std::string_view text) {
  std::string cell = printable(text);
  const std::size_t first = cell.find_first_not_of(' ');
  if (first != cell.npos && std::string_view("=+-@").find(cell[first]) != cell.npos) cell.insert(0, 1, '\'');
  if (cell.find_first_of("\",;") == cell.npos) return cell;
  std::string quoted = "\"";
  for (const char letter : cell) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted += '"';
}

}  // namespace oddsmith::report
