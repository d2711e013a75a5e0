#include "base/format.hpp"

// {fmt}'s out-of-line half is compiled here, once. Debian ships it only as a shared library, which costs start-up
// time, and its header-only mode would compile it again in every file.
#include <fmt/format-inl.h>

#include <array>
#include <cmath>

FMT_BEGIN_NAMESPACE
namespace detail {
template auto dragonbox::to_decimal(float) noexcept -> dragonbox::decimal_fp<float>;
template auto dragonbox::to_decimal(double) noexcept -> dragonbox::decimal_fp<double>;
template locale_ref::locale_ref(const std::locale&);
template auto locale_ref::get<std::locale>() const -> std::locale;
template auto thousands_sep_impl(locale_ref) -> thousands_sep_result<char>;
template auto decimal_point_impl(locale_ref) -> char;
template void buffer<char>::append(const char*, const char*);
template void vformat_to(buffer<char>&, string_view, format_args, locale_ref);
}  // namespace detail
FMT_END_NAMESPACE

namespace oddsmith {

std::string format_bytes(double bytes) {
  constexpr std::array units{"bytes", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 1000 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string format_count(double count) {
  if (!(count < 1e15)) return std::isfinite(count) ? fmt::format("{:.2g}", count) : "over 1e308";
  return fmt::format("{}", fmt::group_digits(static_cast<unsigned long long>(std::llround(count))));
}

}  // namespace oddsmith
