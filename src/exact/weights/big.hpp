#pragma once

// GMP's own signed integers and fractions, for the few sums that need them. No budget sees their memory, so foresee
// their size first.

#include <gmpxx.h>

#include <concepts>
#include <utility>

#include "exact/weights/weight.hpp"

namespace oddsmith::exact {

static_assert(std::is_same_v<mp_limb_t, Natural::Limb>, "GMP must be built with 64-bit limbs");

/// Has GMP throw `std::bad_alloc` where it would abort. False if the program has its own allocator for GMP.
bool make_gmp_throw() noexcept;
inline const bool gmp_throws = make_gmp_throw();

/// Lets GMP read a Natural in place.
class GmpView {
 public:
  explicit GmpView(const Natural& number) {
    const auto limbs = number.limbs(spare_);
    mpz_roinit_n(view_, limbs.data(), static_cast<mp_size_t>(limbs.size()));
  }
  GmpView(const GmpView&) = delete;
  GmpView& operator=(const GmpView&) = delete;

  operator mpz_srcptr() const { return view_; }

 private:
  Natural::Limb spare_ = 0;
  mpz_t view_;
};

inline mpz_class to_gmp(const Natural& number) { return mpz_class(GmpView(number)); }

/// GMP itself takes only `long`, which on Windows has 32 bits, and on others is not the same type as `std::int64_t`.
inline mpz_class to_gmp(std::integral auto number) {
  if (std::in_range<long>(number)) return static_cast<long>(number);
  const auto bits = static_cast<std::uint64_t>(number);
  return number < 0 ? mpz_class(-to_gmp(Natural(0 - bits))) : to_gmp(Natural(bits));
}

/// The number must fit.
inline std::int64_t to_int64(const mpz_class& number) {
  const std::uint64_t magnitude = mpz_getlimbn(number.get_mpz_t(), 0);
  return static_cast<std::int64_t>(sgn(number) < 0 ? 0 - magnitude : magnitude);
}

inline mpq_class to_fraction(const Natural& weight) { return to_gmp(weight); }
inline mpq_class to_fraction(const Real& weight) {
  const mpq_class significand(weight.significand());
  const auto shift = static_cast<unsigned long>(std::abs(weight.exponent()));
  return weight.exponent() >= 0 ? mpq_class(significand << shift) : mpq_class(significand >> shift);
}

/// The absolute value.
inline Natural from_gmp(const mpz_class& number) {
  return Natural::from_limbs({mpz_limbs_read(number.get_mpz_t()), mpz_size(number.get_mpz_t())});
}

}  // namespace oddsmith::exact
