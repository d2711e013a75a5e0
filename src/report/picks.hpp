#pragma once

// The numbers of `draw` and `shuffle`, which come by the million and have to keep up with the generator.

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "report/writer.hpp"

namespace oddsmith::report {

/// Up to seven characters that follow a pick. They share one word with their number, so that they stay in a register.
class Separator {
 public:
  explicit Separator(std::string_view marks) {
    const std::uint64_t size = marks.copy(reinterpret_cast<char*>(&word_), sizeof word_ - 1);
    word_ |= size << 56;
  }
  explicit Separator(char mark) : Separator(std::string_view(&mark, 1)) {}

  /// Needs room for eight bytes, and returns the end of those that count.
  char* write(char* at) const {
    std::memcpy(at, &word_, sizeof word_);
    return at + (word_ >> 56);
  }

 private:
  std::uint64_t word_ = 0;
};

/// If all the numbers are from 0 to 99,999,999, gives the eight digits of each, one to a byte, the first lowest.
/// Finding them before any is placed is four times as fast as `std::to_chars`.
bool spell_short(__int128_t low, std::span<const std::uint64_t> offsets, std::uint64_t* digits);

/// Writes `low` + each offset, and after each the separator that `next` returns.
template <class NextSeparator>
void write_picks(Writer& out, __int128_t low, std::span<const std::uint64_t> offsets, NextSeparator& next) {
  constexpr std::size_t most = 256;
  constexpr std::size_t longest = 32;
  for (; !offsets.empty(); offsets = offsets.subspan(std::min(most, offsets.size()))) {
    const auto some = offsets.first(std::min(most, offsets.size()));
    out.in_place(most * longest, [&](char* at) {
      NextSeparator local = next;  // A store of characters could overwrite anything that is not local.
      std::array<std::uint64_t, most> digits;
      if (spell_short(low, some, digits.data())) {
        for (const std::uint64_t eight : std::span(digits).first(some.size())) {
          const unsigned zero_bits = std::countr_zero(eight | 1ULL << 56) & 56;
          const std::uint64_t text = (eight | 0x3030303030303030) >> zero_bits;
          std::memcpy(at, &text, sizeof text);
          at = local().write(at + 8 - zero_bits / 8);
        }
      } else {
        for (const std::uint64_t offset : some) {
          const __int128_t value = low + offset;
          *at = '-';
          at =
              std::to_chars(at + (value < 0), at + longest, static_cast<std::uint64_t>(value < 0 ? -value : value)).ptr;
          at = local().write(at);
        }
      }
      next = local;
      return at;
    });
  }
}

}  // namespace oddsmith::report
