#include "exact/sums/convolve_doubles.hpp"

#include <algorithm>

#include "simd/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "exact/sums/convolve_doubles.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace oddsmith::exact::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Six vectors of sums stay in registers, which hides the latency of the additions.
void convolve_lanes(const double* a, std::size_t a_size, const double* b, std::size_t b_size, double* out) {
  const hn::CappedTag<double, 8> d;
  const std::size_t lanes = hn::Lanes(d);
  for (std::size_t k = 0; k + 1 < a_size + b_size; k += 6 * lanes) {
    auto s0 = hn::Zero(d), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0;
    const std::size_t end = std::min(a_size, k + 6 * lanes);
    for (std::size_t i = k < b_size ? 0 : k - b_size + 1; i < end; ++i) {
      const auto factor = hn::Set(d, a[i]);
      const double* const terms = b + k - i;
      s0 = hn::Add(s0, hn::Mul(factor, hn::LoadU(d, terms)));
      s1 = hn::Add(s1, hn::Mul(factor, hn::LoadU(d, terms + lanes)));
      s2 = hn::Add(s2, hn::Mul(factor, hn::LoadU(d, terms + 2 * lanes)));
      s3 = hn::Add(s3, hn::Mul(factor, hn::LoadU(d, terms + 3 * lanes)));
      s4 = hn::Add(s4, hn::Mul(factor, hn::LoadU(d, terms + 4 * lanes)));
      s5 = hn::Add(s5, hn::Mul(factor, hn::LoadU(d, terms + 5 * lanes)));
    }
    hn::StoreU(s0, d, out + k);
    hn::StoreU(s1, d, out + k + lanes);
    hn::StoreU(s2, d, out + k + 2 * lanes);
    hn::StoreU(s3, d, out + k + 3 * lanes);
    hn::StoreU(s4, d, out + k + 4 * lanes);
    hn::StoreU(s5, d, out + k + 5 * lanes);
  }
}

}  // namespace oddsmith::exact::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace oddsmith::exact {

HWY_EXPORT(convolve_lanes);

void convolve_doubles(const double* a, std::size_t a_size, const double* b, std::size_t b_size, double* out) {
  HWY_DYNAMIC_DISPATCH(convolve_lanes)(a, a_size, b, b_size, out);
}

}  // namespace oddsmith::exact
#endif
