#pragma once

// The moments of independent dice put together.

#include "exact/weights/big.hpp"

#include <optional>

#include "oddsmith/means.hpp"

namespace oddsmith::exact {

/// The mean and variance of a whole distribution. Either is missing if it cannot be bounded.
struct Moments {
  std::optional<mpq_class> mean;
  std::optional<mpq_class> variance;  ///< Only where there is a mean.
  bool exact = false;                 ///< Or else they are only as good as floating point.
};

Means means_of(const Moments& moments);

Moments fixed(std::int64_t value);
Moments sum(const Moments& a, const Moments& b);
Moments product(const Moments& a, const Moments& b);
/// Of `count` rolls of `die`. The count is not negative.
Moments repeated(const Moments& count, const Moments& die);

/// Whether one mean is above another. Unless they are `exact`, it must be so by more than rounding could explain.
bool is_higher(const mpq_class& a, const mpq_class& b, bool exact);

/// The moments of a mixture.
class Blend {
 public:
  void add(const mpq_class& share, const Moments& part);
  [[nodiscard]] Moments result() const;

 private:
  mpq_class shares_;
  std::optional<mpq_class> first_ = mpq_class();
  std::optional<mpq_class> second_ = mpq_class();
  bool exact_ = true;
};

}  // namespace oddsmith::exact
