// The row is held from its highest power down, in blocks of `width` doubles that share an exponent. A window then
// covers the head of one block and the tail of the one before, and the next factor begins a new block. Each lane of a
// vector takes a block, so running sums need no work across lanes.

#include "exact/sums/window_powers.hpp"

#include <algorithm>
#include <memory>
#include <vector>

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exact/sums/window_powers.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::exact::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Multiplies `blocks` blocks by a window. Place `r` of block `b` is `cells[r * stride + b]`, and the stride leaves
/// room for a whole last pair of vectors. `tails` has room for `width + 1` lines of 24. Returns the least cell.
double widen_blocks(double* cells, std::int64_t* exponents, std::size_t blocks, std::size_t stride, std::size_t width,
                    double* tails) {
  const hn::CappedTag<double, 8> d;
  const hn::RebindToSigned<decltype(d)> di;
  const std::size_t lanes = hn::Lanes(d);
  const auto power_of_two = [&](auto exponent) HWY_ATTR {
    return hn::BitCast(d, hn::ShiftLeft<52>(hn::Max(hn::Add(exponent, hn::Set(di, 1023)), hn::Zero(di))));
  };
  // Two vectors at a time hide the latency of the additions. A line of `tails` has the block before them at 7.
  constexpr std::size_t line = 24;
  HWY_ALIGN std::int64_t tops[line] = {}, before[line] = {};
  tops[2 * lanes] = before[2 * lanes] = INT64_MIN / 2;
  auto least = hn::Set(d, 1);
  for (std::size_t first = 0; first < blocks; first += 2 * lanes) {
    auto left = hn::Zero(d), right = left;
    for (std::size_t r = width; r-- > 0;) {
      double* const tail = tails + r * line;
      tail[7] = first == 0 ? 0 : tail[7 + 2 * lanes];
      left = hn::Add(left, hn::LoadU(d, cells + r * stride + first));
      right = hn::Add(right, hn::LoadU(d, cells + r * stride + first + lanes));
      hn::StoreU(left, d, tail + 8);
      hn::StoreU(right, d, tail + 8 + lanes);
    }

    // A block's new exponent is that of its own sum, or that of the sum before it.
    tops[0] = tops[2 * lanes];
    before[0] = before[2 * lanes];
    const auto note = [&](auto sums, std::size_t lane) HWY_ATTR {
      const auto old = hn::LoadU(di, exponents + first + lane);
      hn::StoreU(old, di, before + 1 + lane);
      hn::StoreU(hn::Add(old, hn::Sub(hn::ShiftRight<52>(hn::BitCast(di, sums)), hn::Set(di, 1023))), di,
                 tops + 1 + lane);
    };
    note(left, 0);
    note(right, lanes);
    const auto rescale = [&](std::size_t lane, auto& own, auto& carried) HWY_ATTR {
      const auto top = hn::Max(hn::LoadU(di, tops + lane), hn::LoadU(di, tops + 1 + lane));
      own = power_of_two(hn::Sub(hn::LoadU(di, before + 1 + lane), top));
      carried = power_of_two(hn::Sub(hn::LoadU(di, before + lane), top));
      hn::StoreU(top, di, exponents + first + lane);
    };
    auto own_left = left, carried_left = left, own_right = left, carried_right = left;
    rescale(0, own_left, carried_left);
    rescale(lanes, own_right, carried_right);

    auto head_left = hn::Zero(d), head_right = head_left, least_left = least, least_right = least;
    for (std::size_t r = 0; r < width; ++r) {
      double* const at = cells + r * stride + first;
      const double* const tail = tails + (r + 1) * line + 7;
      head_left = hn::Add(head_left, hn::LoadU(d, at));
      head_right = hn::Add(head_right, hn::LoadU(d, at + lanes));
      const auto new_left = hn::Add(hn::Mul(head_left, own_left), hn::Mul(hn::LoadU(d, tail), carried_left));
      const auto new_right =
          hn::Add(hn::Mul(head_right, own_right), hn::Mul(hn::LoadU(d, tail + lanes), carried_right));
      hn::StoreU(new_left, d, at);
      hn::StoreU(new_right, d, at + lanes);
      least_left = hn::Min(least_left, new_left);
      least_right = hn::Min(least_right, new_right);
    }
    // The lanes past the last block are empty.
    const std::size_t used = blocks - first;
    least = hn::IfThenElse(hn::FirstN(d, std::min(used, lanes)), least_left, least);
    if (used > lanes)
      least = hn::Min(least, hn::IfThenElse(hn::FirstN(d, std::min(used - lanes, lanes)), least_right, least));
  }
  return hn::GetLane(hn::MinOfLanes(d, least));
}

}  // namespace oddsmith::exact::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::exact {

HWY_EXPORT(widen_blocks);

bool add_window_powers(std::span<const Real> factors, std::size_t width, std::span<Real> out, Budget& budget) {
  if (std::ranges::any_of(factors, [](const Real& it) { return std::abs(it.exponent()) > Real::exponent_limit / 2; })) {
    return false;
  }
  // An odd number of cache lines spreads a column over the whole cache.
  const std::size_t stride = (factors.size() + 15) / 16 * 16 + 8;
  const std::size_t doubles = width * stride + (width + 1) * 24;
  const Reservation memory(budget, (doubles + stride) * sizeof(double));
  std::vector<double> room(doubles + 8);
  void* start = room.data();
  std::size_t bytes = room.size() * sizeof(double);
  auto* const cells = static_cast<double*>(std::align(64, doubles * sizeof(double), start, bytes));
  std::vector<std::int64_t> exponents(stride);

  const std::size_t last = factors.size() - 1;
  for (std::size_t block = 0; block < last; ++block) {
    cells[block] = factors[last - block].significand();
    exponents[block] = factors[last - block].exponent();
    const double least =
        HWY_DYNAMIC_DISPATCH(widen_blocks)(cells, exponents.data(), block + 1, stride, width, cells + width * stride);
    if (!(least > 0x1p-900)) return false;
    budget.spend(20 + block * (width + 8) / 8);
  }
  out[0] += factors[0];
  for (std::size_t block = 0; block < last; ++block) {
    const Real unit(1, exponents[block]);
    for (std::size_t r = 0; r < width; ++r) out[(last - block) * width - r] += Real(cells[r * stride + block]) * unit;
    budget.spend(4 * width);
  }
  return true;
}

}  // namespace oddsmith::exact
#endif
