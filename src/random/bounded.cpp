// Bounded integers in bulk. Each number takes one lane of the stream, of 16, 32 or 64 bits as its bound needs. A lane
// that Lemire's method rejects is drawn again by `Rng::below`, in place: nothing is compacted, so the numbers do not
// depend on the width of a vector.

#include <algorithm>
#include <array>
#include <span>

#include "oddsmith/error.hpp"
#include "oddsmith/random/rng.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/bounded.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::random::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// These three are frozen. Each lane leaves enough spare bits that at most one in 16 is rejected.
constexpr std::size_t chunk_size = 1024;
constexpr std::uint64_t most_for_16_bits = 1 << 10;
constexpr std::uint64_t most_for_32_bits = 1 << 28;

#if HWY_TARGET != HWY_SCALAR
/// The high halves of `lanes` × `bound`.
template <class Tag>
HWY_INLINE hn::Vec<Tag> multiply_high(Tag tag, hn::Vec<Tag> lanes, hn::Vec<Tag> bound) {
  if constexpr (sizeof(hn::TFromD<Tag>) == 2) {
    return hn::MulHigh(lanes, bound);
  } else {
    const hn::Repartition<std::uint64_t, Tag> pairs;
    const auto odd_lanes = hn::BitCast(tag, hn::ShiftRight<32>(hn::BitCast(pairs, lanes)));
    return hn::OddEven(hn::BitCast(tag, hn::MulEven(odd_lanes, bound)),
                       hn::BitCast(tag, hn::ShiftRight<32>(hn::MulEven(lanes, bound))));
  }
}

/// Stores lanes as numbers that are as wide or wider.
template <class Tag, class Number>
HWY_INLINE void store_widened(Tag, hn::Vec<Tag> lanes, Number* out) {
  if constexpr (sizeof(hn::TFromD<Tag>) == sizeof(Number)) {
    hn::StoreU(lanes, Tag{}, out);
  } else {
    const hn::Half<Tag> half;
    const hn::RepartitionToWide<Tag> wide;
    store_widened(wide, hn::PromoteTo(wide, hn::LowerHalf(half, lanes)), out);
    store_widened(wide, hn::PromoteTo(wide, hn::UpperHalf(half, lanes)), out + hn::Lanes(half));
  }
}
#endif

template <class Lane, class Number>
void fill_from_lanes(Rng& rng, std::span<Number> numbers, Lane bound) {
  const Lane rejected = detail::surplus(bound);
  alignas(64) std::array<Lane, chunk_size> lanes;
  for (std::size_t done = 0; done < numbers.size(); done += chunk_size) {
    const std::size_t size = std::min(chunk_size, numbers.size() - done);
    Number* const out = numbers.data() + done;
    rng.fill(std::span(lanes.data(), size));
    const auto one_by_one = [&](std::size_t begin, std::size_t end) {
      for (std::size_t i = begin; i < end; ++i) {
        const auto [high, low] = detail::multiply(lanes[i], bound);
        out[i] = static_cast<Number>(low < rejected ? rng.below(bound) : high);
      }
    };
    std::size_t i = 0;
#if HWY_TARGET != HWY_SCALAR
    if constexpr (sizeof(Lane) < 8) {
      const hn::ScalableTag<Lane> tag;
      const auto bounds = hn::Set(tag, bound);
      for (; i + hn::Lanes(tag) <= size; i += hn::Lanes(tag)) {
        const auto words = hn::Load(tag, &lanes[i]);
        if (hn::AllFalse(tag, words * bounds < hn::Set(tag, rejected))) [[likely]] {
          store_widened(tag, multiply_high(tag, words, bounds), out + i);
        } else {
          one_by_one(i, i + hn::Lanes(tag));
        }
      }
    }
#endif
    one_by_one(i, size);
  }
}

template <class Number>
void fill_below(Rng& rng, std::span<Number> numbers, std::uint64_t bound) {
  if (bound <= most_for_16_bits) return fill_from_lanes(rng, numbers, static_cast<std::uint16_t>(bound));
  if (bound <= most_for_32_bits) return fill_from_lanes(rng, numbers, static_cast<std::uint32_t>(bound));
  fill_from_lanes(rng, numbers, bound);
}

void fill_below_32(Rng& rng, std::span<std::uint32_t> numbers, std::uint64_t bound) { fill_below(rng, numbers, bound); }
void fill_below_64(Rng& rng, std::span<std::uint64_t> numbers, std::uint64_t bound) { fill_below(rng, numbers, bound); }

}  // namespace oddsmith::random::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith {
namespace random {
HWY_EXPORT(fill_below_32);
HWY_EXPORT(fill_below_64);
}  // namespace random

void Rng::fill_below(std::span<std::uint32_t> numbers, std::uint64_t bound) {
  if (bound - 1 > UINT32_MAX) throw Error(Error::Kind::usage, "a bound over 2^32 needs 64-bit numbers");
  using namespace random;
  HWY_DYNAMIC_DISPATCH(fill_below_32)(*this, numbers, bound);
}

void Rng::fill_below(std::span<std::uint64_t> numbers, std::uint64_t bound) {
  if (bound == 0) return fill(numbers);
  using namespace random;
  HWY_DYNAMIC_DISPATCH(fill_below_64)(*this, numbers, bound);
}

}  // namespace oddsmith
#endif
