#include "report/writer.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/utf8.hpp"
#include "report/terminal.hpp"

namespace oddsmith::report {

Writer& Writer::operator<<(double number) {
  return in_place([&](char* at) { return std::to_chars(at, at + longest_number, number).ptr; });
}

Writer& Writer::operator<<(const Probability& probability) {
  if (probability.exponent() == 0) return *this << probability.significand();
  const auto [digits, exponent] = probability.decimal();
  return *this << digits << 'e' << exponent;
}

void Writer::spaces(std::size_t count) {
  constexpr std::string_view blank = "                                ";
  for (; count > blank.size(); count -= blank.size()) *this << blank;
  *this << blank.substr(0, count);
}

void Writer::flush() {
  if (size_ > 0) sink_({buffer_->data(), std::exchange(size_, 0)});
}

void write_json_string(Writer& out, std::string_view text) {
  out << '"';
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (code == '"' || code == '\\') {
      out << '\\' << text[0];
    } else if (code < 0x20 || (code >= 0x7F && code < 0xA0)) {
      out << fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      out << (code == Character::malformed ? "\uFFFD" : text.substr(0, bytes));
    }
    text.remove_prefix(bytes);
  }
  out << '"';
}

std::string csv_text(std::string_view text) {
  std::string plain = printable(text);
  const std::size_t first = plain.find_first_not_of(' ');
  if (first != std::string::npos && std::string_view("=+-@").find(plain[first]) != std::string_view::npos) {
    plain.insert(0, 1, '\'');
  }
  if (plain.find_first_of(",;\"") == std::string::npos) return plain;
  std::string quoted = "\"";
  for (const char letter : plain) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace oddsmith::report
