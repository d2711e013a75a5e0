#pragma once

// The output of `draw` and `shuffle`, which is millions of short pieces and has to keep up with the generator.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string_view>

#include "io.hpp"

namespace oddsmith::cli {

/// Up to four characters that follow a pick.
struct Separator {
  std::array<char, 4> text{};
  std::uint32_t size;

  explicit Separator(std::string_view marks) : size(marks.copy(text.data(), text.size())) {}
  explicit Separator(char mark) : text{mark}, size(1) {}
};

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

  /// Writes `low` + each offset, and after each the separator that `next` returns.
  template <class NextSeparator>
  void numbers(__int128_t low, std::span<const std::uint64_t> offsets, NextSeparator& next) {
    constexpr std::size_t most = 256;
    constexpr std::size_t longest = 25;
    for (; !offsets.empty(); offsets = offsets.subspan(std::min(most, offsets.size()))) {
      const auto some = offsets.first(std::min(most, offsets.size()));
      make_room(most * longest);
      char* at = end_;
      NextSeparator local = next;  // A store of characters could overwrite anything that is not local.
      const auto separate = [&] {
        const Separator separator = local();
        std::memcpy(at, separator.text.data(), separator.text.size());
        at += separator.size;
      };
      std::array<std::uint64_t, most> digits;
      if (spell_short(low, some, digits.data())) {
        for (const std::uint64_t eight : std::span(digits).first(some.size())) {
          const unsigned zero_bits = std::countr_zero(eight | 1ULL << 56) & 56;
          const std::uint64_t text = (eight | 0x3030303030303030) >> zero_bits;
          std::memcpy(at, &text, sizeof text);
          at += 8 - zero_bits / 8;
          separate();
        }
      } else {
        for (const std::uint64_t offset : some) {
          const __int128_t value = low + offset;
          *at = '-';
          at =
              std::to_chars(at + (value < 0), at + longest, static_cast<std::uint64_t>(value < 0 ? -value : value)).ptr;
          separate();
        }
      }
      next = local;
      end_ = at;
    }
  }

  void flush() {
    out_.write({buffer_.get(), end_});
    end_ = buffer_.get();
  }

 private:
  static constexpr std::size_t capacity = 64 << 10;

  void make_room(std::size_t size) {
    if (size > static_cast<std::size_t>(buffer_.get() + capacity - end_)) flush();
  }

  /// If all the numbers are from 0 to 99,999,999, gives the eight digits of each, one to a byte, the first lowest.
  /// Finding them before any is placed is four times as fast as `std::to_chars`.
  static bool spell_short(__int128_t low, std::span<const std::uint64_t> offsets, std::uint64_t* digits);

  Stream& out_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(capacity);
  char* end_ = buffer_.get();
};

}  // namespace oddsmith::cli
