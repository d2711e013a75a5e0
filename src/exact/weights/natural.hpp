#pragma once

#include <array>
#include <atomic>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace oddsmith::exact {

/// A whole number of any size that is not negative. It is one word: values below 2^63 sit in the word itself, and
/// larger ones in a block that copies share until one of them changes.
class Natural {
 public:
  /// The same type as GMP's limb, which on some systems `std::uint64_t` is not.
  using Limb = std::conditional_t<sizeof(long) == 8, unsigned long, unsigned long long>;

  /// GMP aborts at 2^31 limbs. This leaves it room for its temporaries.
  static constexpr std::size_t most_limbs = std::size_t{1} << 27;
  [[noreturn]] static void refuse_size();

  Natural() = default;
  explicit Natural(std::uint64_t value) : word_(value << 1) {
    if (value >> 63 != 0) [[unlikely]]
      word_ = from_limbs(std::array<Limb, 1>{value}).release();
  }
  /// Least significant first. Leading zeros are allowed.
  static Natural from_limbs(std::span<const Limb> limbs);

  Natural(const Natural& other) : word_(other.word_) {
    if (!small()) block()->owners.fetch_add(1, std::memory_order_relaxed);
  }
  Natural(Natural&& other) noexcept : word_(other.release()) {}
  Natural& operator=(Natural other) noexcept {
    std::swap(word_, other.word_);
    return *this;
  }
  ~Natural() {
    if (!small()) let_go();
  }

  [[nodiscard]] bool is_zero() const { return word_ == 0; }
  [[nodiscard]] bool is_one() const { return word_ == 2; }
  [[nodiscard]] bool small() const { return word_ % 2 == 0; }
  /// The value of a small number.
  [[nodiscard]] std::uint64_t word() const { return word_ >> 1; }
  /// The number of limbs, counting one for 0.
  [[nodiscard]] std::size_t size() const { return small() ? 1 : block()->size; }
  [[nodiscard]] std::size_t bits() const;
  [[nodiscard]] std::size_t heap_bytes() const { return small() ? 0 : 2 * sizeof(Block) + 8 * block()->capacity; }
  /// The limbs, none for 0. A small number's one limb is put in `spare`.
  [[nodiscard]] std::span<const Limb> limbs(Limb& spare) const {
    if (!small()) return {block()->limbs(), block()->size};
    spare = word();
    return {&spare, is_zero() ? 0U : 1U};
  }

  Natural& operator+=(const Natural& other) {
    std::uint64_t sum = 0;
    if (both_small(*this, other) && !__builtin_add_overflow(word_, other.word_, &sum)) [[likely]] {
      word_ = sum;
    } else {
      add_large(other);
    }
    return *this;
  }
  /// `other` must not be greater.
  Natural& operator-=(const Natural& other);
  Natural& operator*=(const Natural& other) { return *this = *this * other; }
  Natural& operator/=(const Natural& other) { return *this = *this / other; }

  friend Natural operator+(Natural a, const Natural& b) { return std::move(a += b); }
  friend Natural operator-(Natural a, const Natural& b) { return std::move(a -= b); }
  friend Natural operator*(const Natural& a, const Natural& b) {
    std::uint64_t word = 0;
    if (!both_small(a, b) || __builtin_mul_overflow(a.word(), b.word_, &word)) return multiply_large(a, b);
    Natural product;
    product.word_ = word;
    return product;
  }
  /// `b` must divide `a`.
  friend Natural operator/(const Natural& a, const Natural& b) {
    return both_small(a, b) ? Natural(a.word_ / b.word_) : divide_large(a, b);
  }

  /// `sum += a * b`.
  friend void add_product(Natural& sum, const Natural& a, const Natural& b) {
    std::uint64_t word = 0;
    if ((sum.word_ | a.word_ | b.word_) % 2 == 0 && !__builtin_mul_overflow(a.word(), b.word_, &word) &&
        !__builtin_add_overflow(sum.word_, word, &word)) [[likely]] {
      sum.word_ = word;
    } else {
      sum.add_large_product(a, b);
    }
  }

  /// `a + b - c`, with one allocation.
  friend Natural sum_less(const Natural& a, const Natural& b, const Natural& c);

  friend bool operator==(const Natural& a, const Natural& b) {
    return a.word_ == b.word_ || (!a.small() && !b.small() && std::is_eq(a <=> b));
  }
  friend std::strong_ordering operator<=>(const Natural& a, const Natural& b);

  /// For kernels that work on limbs: makes this number's own copy, padded with zeros to `size` limbs. `close` must
  /// follow before any other use.
  Limb* open(std::size_t size);
  void close();

 private:
  struct alignas(Limb) Block {
    std::atomic<std::uint64_t> owners;
    std::uint32_t size;
    std::uint32_t capacity;
    Limb* limbs() { return reinterpret_cast<Limb*>(this + 1); }
  };

  static bool both_small(const Natural& a, const Natural& b) { return (a.word_ | b.word_) % 2 == 0; }
  static Natural uninitialised(std::size_t size);
  static Natural multiply_large(const Natural& a, const Natural& b);
  static Natural divide_large(const Natural& a, const Natural& b);

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  [[nodiscard]] Block* block() const { return reinterpret_cast<Block*>(static_cast<std::uintptr_t>(word_ - 1)); }
  std::uint64_t release() { return std::exchange(word_, 0); }
  void let_go();
  void add_large(const Natural& other);
  void add_large_product(const Natural& a, const Natural& b);

  std::uint64_t word_ = 0;  ///< Twice the value, or the block's address plus 1.
};

Natural gcd(const Natural& a, const Natural& b);
inline Natural lcm(const Natural& a, const Natural& b) { return a == b ? a : a * (b / gcd(a, b)); }

}  // namespace oddsmith::exact
