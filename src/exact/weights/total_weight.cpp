#include "exact/weights/total_weight.hpp"

#include <algorithm>

namespace oddsmith::exact {

Natural total_weight(std::span<const Natural> weights) {
  Natural total;
  for (const Natural& weight : weights) total += weight;
  return total;
}

Real total_weight(std::span<const Real> weights) {
  // Neighbours mostly share an exponent, and are then added as plain doubles.
  LongSum<Real> total;
  for (std::size_t i = 0; i < weights.size();) {
    const std::int64_t exponent = weights[i].exponent();
    const std::size_t end = std::min(weights.size(), i + 64);
    double batch = 0;
    for (; i < end && weights[i].exponent() == exponent; ++i) batch += weights[i].significand();
    total += Real(batch) * Real::from_parts(1, exponent);
  }
  return total.value();
}

}  // namespace oddsmith::exact
