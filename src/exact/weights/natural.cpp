#include "exact/weights/natural.hpp"

#include <algorithm>
#include <bit>
#include <new>
#include <numeric>

#include "base/source.hpp"
#include "exact/weights/big.hpp"

namespace oddsmith::exact {
namespace {

/// The limbs of two numbers, the longer first, as GMP wants them.
struct Operands {
  Operands(const Natural& a, const Natural& b) : longer(a.limbs(spare[0])), shorter(b.limbs(spare[1])) {
    if (longer.size() < shorter.size()) std::swap(longer, shorter);
  }
  Natural::Limb spare[2];
  std::span<const Natural::Limb> longer;
  std::span<const Natural::Limb> shorter;
};

void carry_into(Natural::Limb* limbs, Natural::Limb carry) {
  for (; carry != 0; ++limbs) carry = __builtin_add_overflow(*limbs, carry, limbs);
}

}  // namespace

void Natural::refuse_size() {
  refuse({}, "an exact count has more than 2.5 billion digits", "", {Remedy::unset("exact")});
}

Natural Natural::uninitialised(std::size_t size) {
  if (size > most_limbs) refuse_size();
  // An odd capacity fills the allocator's block, and lets a sum grow in place.
  const auto capacity = static_cast<std::uint32_t>((size + 1) | 1);
  auto* block = new (operator new(sizeof(Block) + capacity * sizeof(Limb)))
      Block{{1}, static_cast<std::uint32_t>(size), capacity};
  Natural number;
  number.word_ = reinterpret_cast<std::uintptr_t>(block) + 1;
  return number;
}

void Natural::let_go() {
  auto& owners = block()->owners;
  if (owners.load(std::memory_order_acquire) == 1 || owners.fetch_sub(1, std::memory_order_acq_rel) == 1) {
    operator delete(block());
  }
}

Natural Natural::from_limbs(std::span<const Limb> limbs) {
  while (!limbs.empty() && limbs.back() == 0) limbs = limbs.first(limbs.size() - 1);
  Natural number;
  if (limbs.size() == 1 && limbs[0] >> 63 == 0) {
    number.word_ = limbs[0] << 1;
  } else if (!limbs.empty()) {
    number = uninitialised(limbs.size());
    std::ranges::copy(limbs, number.block()->limbs());
  }
  return number;
}

Natural::Limb* Natural::open(std::size_t size) {
  if (small() || block()->capacity < size || block()->owners.load(std::memory_order_acquire) != 1) {
    Limb spare = 0;
    const auto old = limbs(spare);
    Natural own = uninitialised(size);
    std::ranges::copy(old, own.block()->limbs());
    own.block()->size = old.size();
    *this = std::move(own);
  }
  Limb* const digits = block()->limbs();
  if (block()->size + 1 == size) {
    digits[size - 1] = 0;
  } else {
    std::fill(digits + block()->size, digits + size, 0);
  }
  block()->size = size;
  return digits;
}

void Natural::close() {
  const Limb* const digits = block()->limbs();
  std::uint32_t& size = block()->size;
  while (size > 1 && digits[size - 1] == 0) --size;
  if (size == 1 && digits[0] >> 63 == 0) *this = Natural(digits[0]);
}

std::size_t Natural::bits() const {
  return small() ? std::bit_width(word()) : 64 * (size() - 1) + std::bit_width(block()->limbs()[size() - 1]);
}

void Natural::add_large(const Natural& other) {
  if (other.is_zero()) return;
  if (is_zero()) {
    *this = other;
  } else if (this == &other) {
    *this *= Natural(2);
  } else {
    Limb spare = 0;
    const auto addend = other.limbs(spare);
    Limb* const sum = open(std::max(size(), addend.size()) + 1);
    carry_into(sum + addend.size(), mpn_add_n(sum, sum, addend.data(), addend.size()));
    close();
  }
}

void Natural::add_large_product(const Natural& a, const Natural& b) {
  if (a.is_zero() || b.is_zero()) return;
  const Operands factors(a, b);
  if (factors.shorter.size() > 4 || this == &a || this == &b) return add_large(multiply_large(a, b));
  const std::size_t length = factors.longer.size();
  Limb* sum = open(std::max(size(), length + factors.shorter.size()) + 1);
  for (const Limb limb : factors.shorter) {
    carry_into(sum + length, mpn_addmul_1(sum, factors.longer.data(), length, limb));
    ++sum;
  }
  close();
}

Natural& Natural::operator-=(const Natural& other) {
  if (small()) {
    word_ -= other.word_;
  } else if (word_ == other.word_) {
    *this = Natural();
  } else if (!other.is_zero()) {
    Limb spare = 0;
    const auto taken = other.limbs(spare);
    Limb* const rest = open(size());
    mpn_sub(rest, rest, size(), taken.data(), taken.size());
    close();
  }
  return *this;
}

Natural sum_less(const Natural& a, const Natural& b, const Natural& c) {
  if (Natural::both_small(a, b) && c.small()) return Natural(a.word() + b.word() - c.word());
  const Operands terms(a, b);
  const std::size_t length = terms.longer.size();
  Natural result = Natural::uninitialised(length + 1);
  Natural::Limb* const digits = result.block()->limbs();
  digits[length] = mpn_add(digits, terms.longer.data(), length, terms.shorter.data(), terms.shorter.size());
  Natural::Limb spare = 0;
  const auto taken = c.limbs(spare);
  mpn_sub(digits, digits, length + 1, taken.data(), taken.size());
  result.close();
  return result;
}

Natural Natural::multiply_large(const Natural& a, const Natural& b) {
  if (a.is_zero() || b.is_one()) return a;
  if (b.is_zero() || a.is_one()) return b;
  const Operands factors(a, b);
  const std::size_t length = factors.longer.size();
  Natural product = uninitialised(length + factors.shorter.size());
  Limb* const digits = product.block()->limbs();
  if (factors.shorter.size() == 1) {
    digits[length] = mpn_mul_1(digits, factors.longer.data(), length, factors.shorter[0]);
  } else if (a.word_ == b.word_) {
    mpn_sqr(digits, factors.longer.data(), length);
  } else {
    mpn_mul(digits, factors.longer.data(), length, factors.shorter.data(), factors.shorter.size());
  }
  product.close();
  return product;
}

Natural Natural::divide_large(const Natural& a, const Natural& b) {
  if (a.is_zero() || b.is_one()) return a;
  if (b.small()) {
    Natural quotient = uninitialised(a.size());
    mpn_divexact_1(quotient.block()->limbs(), a.block()->limbs(), a.size(), b.word());
    quotient.close();
    return quotient;
  }
  mpz_class quotient;
  mpz_divexact(quotient.get_mpz_t(), GmpView(a), GmpView(b));
  return from_gmp(quotient);
}

std::strong_ordering operator<=>(const Natural& a, const Natural& b) {
  return Natural::both_small(a, b) ? a.word_ <=> b.word_ : mpz_cmp(GmpView(a), GmpView(b)) <=> 0;
}

Natural gcd(const Natural& a, const Natural& b) {
  if (a.is_zero() || b.is_zero()) return a.is_zero() ? b : a;
  if (a.is_one() || b.is_one()) return Natural(1);
  const Operands pair(a, b);
  if (pair.shorter.size() == 1) return Natural(mpn_gcd_1(pair.longer.data(), pair.longer.size(), pair.shorter[0]));
  mpz_class divisor;
  mpz_gcd(divisor.get_mpz_t(), GmpView(a), GmpView(b));
  return from_gmp(divisor);
}

}  // namespace oddsmith::exact
