// Many small samples at once, one to a vector lane, with no table to look things up in.
//
// A sample starts as digits below N, N - 1, and so on. Digit j stands for that one, by rank, of the numbers that the
// digits before it left over, and comparisons alone turn the ranks into numbers. Digits come several to a 16-bit lane
// by the method of uniform.hpp. A sample with a rejected lane is dropped whole, which leaves the others fair.

#include <algorithm>
#include <array>
#include <memory>
#include <span>

#include "random/sample.hpp"
#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "random/small_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::random::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// These two are frozen.
constexpr std::size_t block_rows = 512;      // So that a column of lanes is one batch of the generator.
constexpr unsigned most_per_lane = 1 << 12;  // For the product of a lane's bounds.

/// Columns are turned into rows this many at a time.
constexpr std::size_t group = 4;

class Block {
 public:
  Block(std::size_t count, unsigned population) : count_(count), population_(population) {
    for (std::size_t column = count; column % group != 0; ++column) columns_[column].fill(0);
  }

  void draw(Rng& rng) {
    steps_.fill(static_cast<std::uint8_t>(count_));
    for (std::size_t column = 0; column < count_;) column = draw_digits(column, rng);
    for (std::size_t column = count_; column-- > 0;) rank_to_number(column);
  }

  /// Writes the fair rows and returns their end. It needs room for `block_rows` rows and `group` more numbers.
  template <class Number>
  Number* write(Number* out) const {
    const hn::CappedTag<std::uint8_t, block_rows> bytes;
    const hn::CappedTag<Number, group> numbers;
    const hn::Rebind<std::uint32_t, decltype(numbers)> words;
    const hn::Rebind<std::uint8_t, decltype(numbers)> few_bytes;
    alignas(64) std::array<std::uint8_t, block_rows * group> parts;
    Number* part = out;
    // The last group goes first, because its padding spills onto the start of the next row.
    for (std::size_t first = (count_ + group - 1) / group * group; first > 0;) {
      first -= group;
      for (std::size_t row = 0; row < block_rows; row += hn::Lanes(bytes)) {
        hn::StoreInterleaved4(hn::Load(bytes, &columns_[first][row]), hn::Load(bytes, &columns_[first + 1][row]),
                              hn::Load(bytes, &columns_[first + 2][row]), hn::Load(bytes, &columns_[first + 3][row]),
                              bytes, &parts[row * group]);
      }
      part = out + first;
#pragma GCC unroll 8
      for (std::size_t row = 0; row < block_rows; ++row) {
        const std::size_t step = steps_[row];
#pragma GCC unroll 4
        for (std::size_t i = 0; i < group; i += hn::Lanes(numbers)) {
          const auto widened = hn::PromoteTo(words, hn::LoadU(few_bytes, &parts[row * group + i]));
          if constexpr (sizeof(Number) == 4) {
            hn::StoreU(widened, numbers, part + i);
          } else {
            hn::StoreU(hn::PromoteTo(numbers, widened), numbers, part + i);
          }
        }
        part += step;
      }
    }
    return part;
  }

 private:
  using Column = std::array<std::uint8_t, block_rows>;

  /// Fills as many columns from `first` on as one column of lanes serves, and returns the next.
  std::size_t draw_digits(std::size_t first, Rng& rng) {
    const hn::CappedTag<std::uint16_t, block_rows> tag;
    const hn::RebindToSigned<decltype(tag)> signed_tag;
    const hn::Rebind<std::uint8_t, decltype(tag)> bytes;
    alignas(64) std::array<std::uint16_t, block_rows> lanes;
    rng.fill(lanes);
    unsigned product = 1;
    std::size_t column = first;
    for (; column < count_ && product * (population_ - column) <= most_per_lane; ++column) {
      const auto bound = hn::Set(tag, static_cast<std::uint16_t>(population_ - column));
      const auto before = hn::Set(tag, static_cast<std::uint16_t>(product));
      std::uint8_t* const digits = columns_[column].data();
      for (std::size_t row = 0; row < block_rows; row += hn::Lanes(tag)) {
        const auto digit = hn::MulHigh(hn::Load(tag, &lanes[row]) * before, bound);
        hn::Store(hn::DemoteTo(bytes, hn::BitCast(signed_tag, digit)), bytes, digits + row);
      }
      product *= population_ - column;
    }
    const auto bound = hn::Set(tag, static_cast<std::uint16_t>(product));
    const auto rejected = hn::Set(tag, detail::surplus(static_cast<std::uint16_t>(product)));
    for (std::size_t row = 0; row < block_rows; row += hn::Lanes(tag)) {
      const auto shortfall = hn::SaturatedSub(rejected, hn::Load(tag, &lanes[row]) * bound);
      const auto fair = hn::DemoteTo(bytes, hn::BitCast(signed_tag, shortfall)) == hn::Zero(bytes);
      hn::Store(hn::IfThenElseZero(fair, hn::Load(bytes, &steps_[row])), bytes, &steps_[row]);
    }
    return column;
  }

  /// Steps over each earlier pick, the latest first. The earlier columns must still hold ranks.
  void rank_to_number(std::size_t column) {
    // Only signed bytes compare in one instruction. Shifted down by 127 and 128, `a >= b` becomes `a > b`.
    const hn::CappedTag<std::uint8_t, block_rows> tag;
    const hn::RebindToSigned<decltype(tag)> signed_tag;
    const auto shift = hn::Set(tag, 127);
    const auto shift_earlier = hn::Set(tag, 128);
    for (std::size_t row = 0; row < block_rows; row += hn::Lanes(tag)) {
      auto number = hn::BitCast(signed_tag, hn::Load(tag, &columns_[column][row]) - shift);
      for (std::size_t earlier = column; earlier-- > 0;) {
        const auto rank = hn::BitCast(signed_tag, hn::Load(tag, &columns_[earlier][row]) - shift_earlier);
        number -= hn::VecFromMask(signed_tag, number > rank);
      }
      hn::Store(hn::BitCast(tag, number) + shift, tag, &columns_[column][row]);
    }
  }

  alignas(64) std::array<Column, most_small_count> columns_;
  Column steps_;  ///< How far each row moves the output on: `count_`, or 0 if it is dropped.
  std::size_t count_;
  unsigned population_;
};

template <class Number>
void fill_rows(std::span<Number> rows, std::size_t count, unsigned population, Rng& rng) {
  Block block(count, population);
  const std::size_t room = block_rows * count + group;
  while (rows.size() >= room) {
    block.draw(rng);
    rows = rows.subspan(block.write(rows.data()) - rows.data());
  }
  const auto spare = std::make_unique_for_overwrite<Number[]>(room);
  while (!rows.empty()) {
    block.draw(rng);
    const auto size = std::min<std::size_t>(rows.size(), block.write(spare.get()) - spare.get());
    std::copy_n(spare.get(), size, rows.begin());
    rows = rows.subspan(size);
  }
}

void fill_rows_32(std::span<std::uint32_t> rows, std::size_t count, unsigned population, Rng& rng) {
  fill_rows(rows, count, population, rng);
}

void fill_rows_64(std::span<std::uint64_t> rows, std::size_t count, unsigned population, Rng& rng) {
  fill_rows(rows, count, population, rng);
}

}  // namespace oddsmith::random::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::random {

HWY_EXPORT(fill_rows_32);
HWY_EXPORT(fill_rows_64);

void sample_small_rows(std::span<std::uint32_t> rows, std::size_t count, unsigned population, Rng& rng) {
  HWY_DYNAMIC_DISPATCH(fill_rows_32)(rows, count, population, rng);
}

void sample_small_rows(std::span<std::uint64_t> rows, std::size_t count, unsigned population, Rng& rng) {
  HWY_DYNAMIC_DISPATCH(fill_rows_64)(rows, count, population, rng);
}

}  // namespace oddsmith::random
#endif
