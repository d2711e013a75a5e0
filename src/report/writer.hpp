#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include "oddsmith/probability.hpp"
#include "oddsmith/ratio.hpp"
#include "oddsmith/style.hpp"

namespace oddsmith::report {

/// Gathers small pieces for a sink. Numbers are written in place, with all their digits.
class Writer {
 public:
  explicit Writer(const Sink& sink) : sink_(sink) {}

  Writer& operator<<(std::string_view text) {
    if (text.size() > capacity - size_) [[unlikely]] {
      flush();
      if (text.size() > capacity) return sink_(text), *this;
    }
    if (!text.empty()) std::memcpy(buffer_->data() + size_, text.data(), text.size());
    size_ += text.size();
    return *this;
  }
  Writer& operator<<(const char* text) { return *this << std::string_view(text); }
  Writer& operator<<(char letter) {
    return in_place([&](char* at) { return *at = letter, at + 1; });
  }
  Writer& operator<<(std::int64_t number) {
    return in_place([&](char* at) { return std::to_chars(at, at + longest_number, number).ptr; });
  }
  /// The shortest digits that read back as the same double, which must be finite.
  Writer& operator<<(double number);
  Writer& operator<<(const Probability& probability);
  /// As a decimal number.
  Writer& operator<<(const Ratio& ratio) { return ratio.whole() ? *this << ratio.numerator : *this << ratio.value(); }

  void spaces(std::size_t count);

  /// Must be called at the end: destruction could not report a failure.
  void flush();

 private:
  static constexpr std::size_t capacity = std::size_t{64} << 10;
  static constexpr std::size_t longest_number = 64;

  template <class Write>
  Writer& in_place(Write write) {
    if (capacity - size_ < longest_number) [[unlikely]]
      flush();
    size_ = write(buffer_->data() + size_) - buffer_->data();
    return *this;
  }

  const Sink& sink_;
  std::unique_ptr<std::array<char, capacity>> buffer_ = std::make_unique_for_overwrite<std::array<char, capacity>>();
  std::size_t size_ = 0;
};

/// A JSON string. Malformed bytes become U+FFFD.
void write_json_string(Writer& out, std::string_view text);

/// A CSV field that a spreadsheet will take as text, never as a formula.
std::string csv_text(std::string_view text);

/// `[a, b, ...]`, where `write(index)` writes one item.
template <class Write>
void write_json_array(Writer& out, std::size_t size, Write write) {
  out << '[';
  for (std::size_t i = 0; i < size; ++i) {
    if (i > 0) out << ", ";
    write(i);
  }
  out << ']';
}

}  // namespace oddsmith::report
