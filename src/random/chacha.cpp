#include "random/chacha.hpp"

#include <array>
#include <bit>
#include <cstring>

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/chacha.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::random::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<std::uint32_t, batch_blocks>;
using Vector = hn::Vec<Tag>;
using State = std::array<std::uint32_t, 16>;

template <int bits>
HWY_INLINE Vector rotate_left(Vector v) {
#if HWY_TARGET != HWY_AVX3 && HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128
  // With no instruction to rotate, whole bytes move in one shuffle instead of two shifts and an or.
  if constexpr (bits % 8 == 0) {
    constexpr std::uint32_t order = std::rotl(0x03020100U, bits);
    alignas(16) static constexpr std::uint32_t orders[] = {order, order + 0x04040404, order + 0x08080808,
                                                           order + 0x0C0C0C0C};
    return hn::TableLookupBytes(v, hn::LoadDup128(Tag{}, orders));
  }
#endif
  return hn::RotateRight<32 - bits>(v);
}

template <int bits>
HWY_INLINE std::uint32_t rotate_left(std::uint32_t word) {
  return std::rotl(word, bits);
}

template <class Word>
HWY_INLINE void quarter_round(Word& a, Word& b, Word& c, Word& d) {
  a = a + b, d = rotate_left<16>(d ^ a);
  c = c + d, b = rotate_left<12>(b ^ c);
  a = a + b, d = rotate_left<8>(d ^ a);
  c = c + d, b = rotate_left<7>(b ^ c);
}

/// One line of `quarter_round`, on the four columns (`skew` 0) or diagonals (1) of the state. Going line by line hands
/// the processor four independent chains at a time.
template <int skew, int sum_row, int added_row, int rotated_row, int bits>
HWY_INLINE void mix_rows(Vector* x) {
  const auto at = [](int row, int i) { return row * 4 + (i + row * skew) % 4; };
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) x[at(sum_row, i)] += x[at(added_row, i)];
#pragma GCC unroll 4
  for (int i = 0; i < 4; ++i) x[at(rotated_row, i)] = rotate_left<bits>(x[at(rotated_row, i)] ^ x[at(sum_row, i)]);
}

template <int skew>
HWY_INLINE void mix(Vector* x) {
  mix_rows<skew, 0, 1, 3, 16>(x);
  mix_rows<skew, 2, 3, 1, 12>(x);
  mix_rows<skew, 0, 1, 3, 8>(x);
  mix_rows<skew, 2, 3, 1, 7>(x);
}

HWY_INLINE void write_batch(const State& input, int rounds, std::byte* out) {
  const Tag tag;
  // The blocks differ only in word 12, so the first round of the other three columns is done once for all of them.
  State shared = input;
#pragma GCC unroll 3
  for (int i = 1; i < 4; ++i) quarter_round(shared[i], shared[i + 4], shared[i + 8], shared[i + 12]);

  for (std::uint32_t block = 0; block < batch_blocks; block += hn::Lanes(tag)) {
    const Vector counters = hn::Iota(tag, 0) + hn::Set(tag, input[12] + block);
    Vector x[16];
#pragma GCC unroll 16
    for (int i = 0; i < 16; ++i) x[i] = i == 12 ? counters : hn::Set(tag, shared[i]);
    quarter_round(x[0], x[4], x[8], x[12]);
    mix<1>(x);
    for (int round = 2; round < rounds; round += 2) {
      mix<0>(x);
      mix<1>(x);
    }
#pragma GCC unroll 16
    for (int i = 0; i < 16; ++i) {
      const Vector words = x[i] + (i == 12 ? counters : hn::Set(tag, input[i]));
      std::memcpy(out + (i * batch_blocks + block) * sizeof(std::uint32_t), &words, sizeof words);
    }
  }
}

void write_batches(const Seed& key, std::uint64_t nonce, std::uint64_t first, std::size_t count, std::byte* out,
                   int rounds) {
  State input = {0x61707865, 0x3320646E, 0x79622D32, 0x6B206574};  // "expand 32-byte k"
  std::memcpy(&input[4], key.words.data(), sizeof key.words);
  std::memcpy(&input[14], &nonce, sizeof nonce);
  for (std::size_t batch = 0; batch < count; ++batch) {
    const std::uint64_t counter = (first + batch) * batch_blocks;
    std::memcpy(&input[12], &counter, sizeof counter);
    write_batch(input, rounds, out + batch * batch_bytes);
  }
}

}  // namespace oddsmith::random::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::random {

HWY_EXPORT(write_batches);

void chacha_batches(const Seed& key, std::uint64_t nonce, std::uint64_t first, std::size_t count, std::byte* out,
                    int rounds) {
  HWY_DYNAMIC_DISPATCH(write_batches)(key, nonce, first, count, out, rounds);
}

}  // namespace oddsmith::random
#endif
