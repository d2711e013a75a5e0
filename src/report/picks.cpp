#include "report/picks.hpp"

namespace oddsmith::report {
namespace {

constexpr std::uint32_t ten_thousand = 10'000;

constexpr auto four_digits = [] {
  std::array<std::uint32_t, ten_thousand> table{};
  for (std::uint32_t i = 0; i < ten_thousand; ++i)
    table[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
  return table;
}();

}  // namespace

bool spell_short(__int128_t low, std::span<const std::uint64_t> offsets, std::uint64_t* digits) {
  constexpr std::uint32_t end = ten_thousand * ten_thousand;
  if (low < 0 || low >= end) return false;
  const auto start = static_cast<std::uint32_t>(low);
  for (const std::uint64_t offset : offsets) {
    if (offset >= end - start) return false;
    const auto number = static_cast<std::uint32_t>(start + offset);
    *digits++ = four_digits[number / ten_thousand] | std::uint64_t{four_digits[number % ten_thousand]} << 32;
  }
  return true;
}

}  // namespace oddsmith::report
