#pragma once

// The output of `draw` and `shuffle`, which is millions of short pieces and has to keep up with the generator.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <string_view>

#include "io.hpp"

namespace oddsmith::cli {

/// Gathers short pieces for a stream. Nothing is written until it is full or flushed.
class PieceWriter {
 public:
  /// `padded_text` may read this far from the start of any piece.
  static constexpr std::size_t padding = 32;

  explicit PieceWriter(Stream& out) : out_(out) {}

  void text(std::string_view piece) {
    if (piece.size() > capacity) {
      flush();
      return out_.write(piece);
    }
    make_room(piece.size());
    end_ = std::copy(piece.begin(), piece.end(), end_);
  }

  /// A copy of fixed length is one or two instructions, and has no branch on the length to mispredict.
  void padded_text(std::string_view piece) {
    if (piece.size() > padding) return text(piece);
    make_room(padding);
    char* const at = end_;
    std::memcpy(at, piece.data(), padding);
    end_ = at + piece.size();
  }

  /// Writes a number, whose size is under 2^64, and one more character.
  void number(__int128_t value, char after) {
    constexpr std::size_t longest = 32;
    make_room(longest);
    char* at = end_;
    *at = '-';
    at = write_digits(static_cast<std::uint64_t>(value < 0 ? -value : value), at + (value < 0));
    *at = after;
    end_ = at + 1;
  }

  void flush() {
    out_.write({buffer_.get(), end_});
    end_ = buffer_.get();
  }

 private:
  static constexpr std::size_t capacity = 64 << 10;
  static constexpr std::uint64_t eight_digits = 100'000'000;
  static constexpr std::uint64_t ascii_zeros = 0x3030303030303030;

  void make_room(std::size_t size) {
    if (size > static_cast<std::size_t>(buffer_.get() + capacity - end_)) flush();
  }

  /// The digits of a number under 10^8, one to a byte, the first lowest. Each step divides all the parts in the word
  /// with one multiplication, which is three times as fast as `std::to_chars` on numbers of mixed length.
  static std::uint64_t spread_digits(std::uint64_t number) {
    const std::uint64_t fours = number / 10'000 | number % 10'000 << 32;
    const std::uint64_t hundreds = fours * 10'486 >> 20 & 0x7F0000007F;
    const std::uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const std::uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
    return tens | (twos - tens * 10) << 8;
  }

  static char* write_eight(std::uint64_t digits, int skipped, char* at) {
    digits = (digits | ascii_zeros) >> skipped * 8;
    std::memcpy(at, &digits, sizeof digits);
    return at + 8 - skipped;
  }

  static char* write_short(std::uint64_t number, char* at) {
    const std::uint64_t digits = spread_digits(number);
    return write_eight(digits, std::countr_zero(digits | 1ULL << 56) / 8, at);
  }

  static char* write_digits(std::uint64_t number, char* at) {
    if (number < eight_digits) return write_short(number, at);
    const std::uint64_t upper = number / eight_digits;
    if (upper < eight_digits) {
      at = write_short(upper, at);
    } else {
      at = write_eight(spread_digits(upper % eight_digits), 0, write_short(upper / eight_digits, at));
    }
    return write_eight(spread_digits(number % eight_digits), 0, at);
  }

  Stream& out_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(capacity);
  char* end_ = buffer_.get();
};

}  // namespace oddsmith::cli
