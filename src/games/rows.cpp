#include "games/rows.hpp"

#include <array>
#include <numeric>

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "games/rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::games::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void combine_lanes(std::span<const Scaled> terms, std::span<double> out) {
  const hn::CappedTag<double, 8> d;
  const std::size_t lanes = hn::Lanes(d);
  std::size_t i = 0;
  for (; i + 4 * lanes <= out.size(); i += 4 * lanes) {
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0;
    for (const auto& [row, number] : terms) {
      const auto factor = hn::Set(d, number);
      s0 = hn::Add(s0, hn::Mul(factor, hn::LoadU(d, row + i)));
      s1 = hn::Add(s1, hn::Mul(factor, hn::LoadU(d, row + i + lanes)));
      s2 = hn::Add(s2, hn::Mul(factor, hn::LoadU(d, row + i + 2 * lanes)));
      s3 = hn::Add(s3, hn::Mul(factor, hn::LoadU(d, row + i + 3 * lanes)));
    }
    hn::StoreU(s0, d, &out[i]);
    hn::StoreU(s1, d, &out[i + lanes]);
    hn::StoreU(s2, d, &out[i + 2 * lanes]);
    hn::StoreU(s3, d, &out[i + 3 * lanes]);
  }
  for (; i + lanes <= out.size(); i += lanes) {
    auto sum = hn::Zero(d);
    for (const auto& [row, factor] : terms) sum = hn::Add(sum, hn::Mul(hn::Set(d, factor), hn::LoadU(d, row + i)));
    hn::StoreU(sum, d, &out[i]);
  }
  for (; i < out.size(); ++i) {
    double sum = 0;
    for (const auto& [row, factor] : terms) sum += factor * row[i];
    out[i] = sum;
  }
}

/// Sixteen running sums, however many vectors that takes.
double sum_lanes(std::span<const double> row) {
  const hn::CappedTag<double, 4> d;
  const std::size_t lanes = hn::Lanes(d);
  std::array<double, 16> sums{};
  const std::size_t whole = row.size() / sums.size() * sums.size();
  for (std::size_t first = 0; first < sums.size(); first += 4 * lanes) {
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0;
    for (std::size_t i = first; i < whole; i += sums.size()) {
      s0 = hn::Add(s0, hn::LoadU(d, &row[i]));
      s1 = hn::Add(s1, hn::LoadU(d, &row[i + lanes]));
      s2 = hn::Add(s2, hn::LoadU(d, &row[i + 2 * lanes]));
      s3 = hn::Add(s3, hn::LoadU(d, &row[i + 3 * lanes]));
    }
    hn::StoreU(s0, d, &sums[first]);
    hn::StoreU(s1, d, &sums[first + lanes]);
    hn::StoreU(s2, d, &sums[first + 2 * lanes]);
    hn::StoreU(s3, d, &sums[first + 3 * lanes]);
  }
  return std::accumulate(row.begin() + whole, row.end(), std::accumulate(sums.begin(), sums.end(), 0.0));
}

}  // namespace oddsmith::games::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::games {

HWY_EXPORT(combine_lanes);
HWY_EXPORT(sum_lanes);

void combine(std::span<const Scaled> terms, std::span<double> out) { HWY_DYNAMIC_DISPATCH(combine_lanes)(terms, out); }

double sum_of(std::span<const double> row) {
  return row.size() < 16 ? std::accumulate(row.begin(), row.end(), 0.0) : HWY_DYNAMIC_DISPATCH(sum_lanes)(row);
}

}  // namespace oddsmith::games
#endif
