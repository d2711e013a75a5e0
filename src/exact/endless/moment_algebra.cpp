#include "exact/endless/moment_algebra.hpp"

#include <algorithm>
#include <cmath>

#include "exact/tables/moments.hpp"

namespace oddsmith::exact {
namespace {

/// Each formula is called only if the figures that it reads are there.
template <class Mean, class Variance>
Moments combined(const Moments& a, const Moments& b, Mean mean, Variance variance) {
  Moments result{.mean = {}, .variance = {}, .exact = a.exact && b.exact};
  if (a.mean && b.mean) result.mean = mean();
  if (a.variance && b.variance) result.variance = variance();
  return result;
}

Fraction in_digits(const mpq_class& number) { return {number.get_num().get_str(), number.get_den().get_str()}; }

/// The nearest double, where GMP's own conversion would truncate.
double nearest(const mpq_class& number) {
  const double truncated = number.get_d();
  return std::isfinite(truncated) ? truncated + mpq_class(number - truncated).get_d() : truncated;
}

}  // namespace

Means means_of(const Moments& moments) {
  Means means;
  if (moments.mean) means.mean = nearest(*moments.mean);
  if (moments.variance) means.sd = std::sqrt(std::max(nearest(*moments.variance), 0.0));
  if (moments.mean && moments.exact) means.exact_mean = in_digits(*moments.mean);
  if (moments.variance && moments.exact) means.exact_variance = in_digits(*moments.variance);
  return means;
}

bool is_higher(const mpq_class& a, const mpq_class& b, bool exact) {
  return exact ? a > b : mpq_class(a - b).get_d() > tie_margin(std::abs(a.get_d()) + std::abs(b.get_d()));
}

Moments fixed(std::int64_t value) { return {mpq_class(to_gmp(value)), mpq_class(), true}; }

Moments sum(const Moments& a, const Moments& b) {
  return combined(
      a, b, [&] { return mpq_class(*a.mean + *b.mean); }, [&] { return mpq_class(*a.variance + *b.variance); });
}

Moments product(const Moments& a, const Moments& b) {
  return combined(
      a, b, [&] { return mpq_class(*a.mean * *b.mean); },
      [&] { return mpq_class(*a.variance * (*b.variance + *b.mean * *b.mean) + *b.variance * *a.mean * *a.mean); });
}

Moments repeated(const Moments& count, const Moments& die) {
  return combined(
      count, die, [&] { return mpq_class(*count.mean * *die.mean); },
      [&] { return mpq_class(*count.mean * *die.variance + *count.variance * *die.mean * *die.mean); });
}

void Blend::add(const mpq_class& share, const Moments& part) {
  shares_ += share;
  exact_ &= part.exact;
  if (!part.mean) first_.reset();
  if (!part.variance) second_.reset();
  if (first_) *first_ += share * *part.mean;
  if (second_) *second_ += share * (*part.variance + *part.mean * *part.mean);
}

Moments Blend::result() const {
  Moments result{.mean = {}, .variance = {}, .exact = exact_};
  if (first_) result.mean = *first_ / shares_;
  if (second_) result.variance = *second_ / shares_ - *result.mean * *result.mean;
  return result;
}

}  // namespace oddsmith::exact
