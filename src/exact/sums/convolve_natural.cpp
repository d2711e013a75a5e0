#include <algorithm>
#include <bit>

#include "exact/sums/convolve.hpp"
#include "exact/weights/big.hpp"

namespace oddsmith::exact {
namespace {

using Limb = Natural::Limb;

// GMP cannot be interrupted, so no one multiplication is longer than this: about a quarter of a second.
constexpr std::size_t most_limbs_at_once = 1 << 20;
// The product, and GMP's own scratch space for its FFT, in limbs for each limb of the factors.
constexpr std::size_t working_limbs = 6;

std::size_t most_bits(std::span<const Natural> row) {
  std::size_t most = 0;
  for (const Natural& weight : row) most = std::max(most, weight.bits());
  return most;
}

std::vector<Limb> pack(std::span<const Natural> row, std::size_t slot) {
  std::vector<Limb> packed(row.size() * slot);
  Limb spare = 0;
  for (std::size_t i = 0; i < row.size(); ++i) std::ranges::copy(row[i].limbs(spare), &packed[i * slot]);
  return packed;
}

}  // namespace

void convolve_packed(std::span<const Natural> a, std::span<const Natural> b, std::span<Natural> out, Budget& budget) {
  if (a.size() < b.size()) std::swap(a, b);
  const std::size_t slot = (most_bits(a) + most_bits(b) + std::bit_width(b.size()) + 63) / 64;
  if (a.size() > 1 && a.size() * slot > most_limbs_at_once) {
    const std::size_t half = a.size() / 2;
    convolve_packed(a.first(half), b, out, budget);
    convolve_packed(a.subspan(half), b, out.subspan(half), budget);
    return;
  }
  const Reservation scratch(budget, (a.size() + b.size()) * slot * working_limbs * sizeof(Limb));
  budget.spend(product_steps(1.0 * a.size() * slot, 1.0 * b.size() * slot));
  const std::vector<Limb> left = pack(a, slot);
  std::vector<Limb> product((a.size() + b.size()) * slot);
  if (a.data() == b.data() && a.size() == b.size()) {
    mpn_sqr(product.data(), left.data(), left.size());
  } else {
    mpn_mul(product.data(), left.data(), left.size(), pack(b, slot).data(), b.size() * slot);
  }
  for (std::size_t i = 0; i + 1 < a.size() + b.size(); ++i) out[i] += Natural::from_limbs({&product[i * slot], slot});
}

}  // namespace oddsmith::exact
