#include "random/byte_marks.hpp"

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/byte_marks.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::random::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

std::size_t mark_bytes(std::string_view text, char wanted, std::uint64_t* words) {
  const hn::CappedTag<std::uint8_t, 64> tag;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto pattern = hn::Set(tag, static_cast<std::uint8_t>(wanted));
  std::size_t count = 0;
  for (std::size_t start = 0; start < text.size(); start += 64) {
    std::uint64_t word = 0;
    if (start + 64 <= text.size()) {
      for (std::size_t i = 0; i < 64; i += hn::Lanes(tag)) {
        std::uint64_t bits = 0;
        hn::StoreMaskBits(tag, hn::LoadU(tag, bytes + start + i) == pattern, reinterpret_cast<std::uint8_t*>(&bits));
        word |= bits << i;
      }
    } else {
      for (std::size_t i = start; i < text.size(); ++i) word |= std::uint64_t{text[i] == wanted} << (i - start);
    }
    *words++ = word;
    count += hwy::PopCount(word);
  }
  return count;
}

}  // namespace oddsmith::random::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::random {

HWY_EXPORT(mark_bytes);

ByteMarks::ByteMarks(std::string_view text, char wanted)
    : words_((text.size() + 63) / 64), count_(HWY_DYNAMIC_DISPATCH(mark_bytes)(text, wanted, words_.span().data())) {}

}  // namespace oddsmith::random
#endif
