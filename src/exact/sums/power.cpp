#include "exact/sums/power.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/extended.hpp"
#include "exact/weights/big.hpp"

namespace oddsmith::exact {
namespace {

using Limb = Natural::Limb;

template <class W>
void mirror_first_half(std::vector<W>& row, std::size_t length) {
  const std::size_t half = row.size();
  row.resize(length);
  std::reverse_copy(row.begin(), row.begin() + (length - half), row.begin() + half);
}

/// A sum of small multiples of large numbers, divided by a small number that goes into it, all in one pass. Each limb
/// of the quotient waits for the last, and the products are made meanwhile.
///
/// It works modulo a power of two. Adding multiples of the divisor until every limb is 0 takes minus the quotient
/// (Hensel), so the terms are negated too: minus a number is its complement, plus 1.
class Combination {
 public:
  /// The factors and the divisor must add up to less than 2^64. The numbers must last until `divided_by`.
  void add(const Natural& number, Limb times) { note(number, times, ~Limb{0}); }
  void subtract(const Natural& number, Limb times) { note(number, times, 0); }

  Natural divided_by(Limb divisor) {
    const int twos = std::countr_zero(divisor);
    const Limb odd = divisor >> twos;
    Limb inverse = (3 * odd) ^ 2;  // Right in 5 bits, which each of Newton's steps doubles.
    for (int step = 0; step < 4; ++step) inverse *= 2 - odd * inverse;

    std::size_t shortest = terms_.empty() ? 0 : SIZE_MAX, longest = 0;
    Limb carry = 0;
    for (Term& term : terms_) {
      if (term.limbs == nullptr) term.limbs = &term.only_limb;
      shortest = std::min(shortest, term.size);
      longest = std::max(longest, term.size);
      carry += term.times & term.flip;
    }
    Natural quotient;
    Limb* const digits = quotient.open(longest + 1);
    const auto divide = [&](std::size_t place, const auto& limb_of) {
      __uint128_t sum = 0;
      for (const Term& term : terms_) sum += __uint128_t{limb_of(term) ^ term.flip} * term.times;
      sum += carry;
      const Limb digit = digits[place] = static_cast<Limb>(sum) * -inverse;
      carry = static_cast<Limb>((sum + __uint128_t{digit} * odd) >> 64);
    };
    std::size_t i = 0;
    for (; i < shortest; ++i) divide(i, [i](const Term& term) { return term.limbs[i]; });
    for (; i <= longest; ++i) divide(i, [i](const Term& term) { return i < term.size ? term.limbs[i] : 0; });
    terms_.clear();
    if (twos != 0) mpn_rshift(digits, digits, longest + 1, twos);
    quotient.close();
    return quotient;
  }

 private:
  struct Term {
    const Limb* limbs;
    std::size_t size;
    Limb times;
    Limb flip;
    Limb only_limb;  ///< Of a small number.
  };

  void note(const Natural& number, Limb times, Limb flip) {
    Term& term = terms_.emplace_back(Term{nullptr, number.size(), times, flip, 0});
    const auto limbs = number.limbs(term.only_limb);
    if (!number.small()) term.limbs = limbs.data();
  }

  std::vector<Term> terms_;
};

Row<Natural> fair_counts(std::uint64_t s, std::uint64_t n, Budget& budget) {
  const std::size_t length = n * (s - 1) + 1;
  std::vector<Natural> row;
  row.reserve(length);
  row.emplace_back(1);
  Combination next;
  for (std::uint64_t k = 1; 2 * k < length; ++k) {
    next.add(row[k - 1], n + k - 1);
    if (k > s) next.add(row[k - s - 1], n * s - n + s + 1 - k);
    if (k >= s) next.subtract(row[k - s], n * s + s - k);
    row.push_back(next.divided_by(k));
    budget.spend(30 + 4 * row[k].size());
  }
  mirror_first_half(row, length);
  return {std::move(row), power(Natural(s), n)};
}

/// The recurrence in `Float`, which is scaled down as it grows, to stay the significand of a Real.
template <class Float>
class FairRecurrence {
 public:
  FairRecurrence(std::uint64_t sides, std::uint64_t count) : sides_(sides), count_(count), recent_(sides) {
    Extended first = 1;
    std::int64_t twos = 0;
    for (int bit = static_cast<int>(std::bit_width(count)) - 1; bit >= 0; --bit) {
      int more = 0;
      first = extended::frexp(first * first / ((count >> bit) % 2 == 1 ? sides : 1), &more);
      twos = 2 * twos + more;
    }
    exponent_ = Real(static_cast<double>(first), twos).exponent();
    recent_[0] = static_cast<Float>(extended::ldexp(first, static_cast<int>(twos - exponent_)));
  }

  Row<Real> run(Budget& budget) {
    std::vector<Real> row(count_ * (sides_ - 1) + 1);
    const std::size_t half = (row.size() + 1) / 2;
    for (std::size_t k = 0;; k = advance(row, k, std::min(half, k + 4096))) {
      Float& last = recent_[k % sides_];
      row[k] = row[row.size() - 1 - k] = Real(static_cast<double>(last), exponent_);
      if (k + 1 == half) return {std::move(row), Real(1)};
      budget.spend(4096);
      if (row[k].exponent() <= exponent_) continue;
      for (Float& value : recent_) value *= 0x1p-512;
      oldest_ *= 0x1p-512;
      exponent_ += Real::exponent_step;
    }
  }

 private:
  /// Goes on from place `k` until the one before `end`, or one whose value is no significand, and returns that place.
  /// Calling nothing here keeps the values in registers.
  [[gnu::noinline]] std::size_t advance(std::span<Real> row, std::size_t k, std::size_t end) {
    const Float growing = count_ - 1;
    const Float falling = count_ * sides_ + sides_;
    const Float rising = count_ * sides_ - count_ + sides_ + 1;
    const std::int64_t exponent = exponent_;
    const std::span<Float> recent = recent_;
    std::size_t slot = k % sides_;
    Float last = recent[slot];
    Float oldest = oldest_;
    for (Float place = k; k + 1 < end;) {
      ++k, place += 1;
      if (++slot == recent.size()) slot = 0;
      const Float share = 1 / place;
      const Float older = recent[slot];
      last = (growing + place) * share * last + ((rising - place) * oldest - (falling - place) * older) * share;
      oldest = older;
      recent[slot] = last;
      const auto value = static_cast<double>(last);
      if (!(value >= 0x1p-256 && value < 0x1p256)) break;
      row[k] = Real::from_parts(value, exponent);
      row[row.size() - 1 - k] = Real::from_parts(value, exponent);
    }
    oldest_ = oldest;
    return k;
  }

  std::uint64_t sides_;
  std::uint64_t count_;
  std::vector<Float> recent_;  ///< p[k] is at k % sides.
  Float oldest_ = 0;           ///< The value that left `recent_` last.
  std::int64_t exponent_;
};

/// For totals that a double holds exactly: adds one die at a time, in machine words.
template <class W>
Row<W> few_fair_dice(std::uint64_t sides, std::uint64_t count, std::uint64_t total) {
  const std::size_t length = count * (sides - 1) + 1;
  std::vector<std::uint64_t> ways((length + 1) / 2);
  ways[0] = 1;
  for (std::uint64_t die = 0; die < count; ++die) {
    for (std::size_t k = ways.size() - 1; k >= sides; --k) ways[k] -= ways[k - sides];
    for (std::size_t k = 1; k < ways.size(); ++k) ways[k] += ways[k - 1];
  }
  std::vector<W> row;
  row.reserve(length);
  for (const std::uint64_t way : ways) row.push_back(weight_of<W>(way));
  mirror_first_half(row, length);
  return {std::move(row), weight_of<W>(total)};
}

}  // namespace

template <class W>
Row<W> fair_power(std::uint64_t sides, std::uint64_t count, Budget& budget) {
  constexpr std::uint64_t longest_in_doubles = 100'000;
  Outcome total = 0;
  if (dice::try_power(sides, count, total) && total <= Outcome{1} << 53) return few_fair_dice<W>(sides, count, total);
  if constexpr (is_exact<W>) {
    return fair_counts(sides, count, budget);
  } else if (count * (sides - 1) <= longest_in_doubles) {
    return FairRecurrence<double>(sides, count).run(budget);
  } else {
    return FairRecurrence<Extended>(sides, count).run(budget);
  }
}

template <class W>
Row<W> binomial_power(const W& low, const W& high, std::uint64_t count, Budget& budget) {
  Row<W> row;
  row.weights.reserve(count + 1);
  row.weights.push_back(power(low, count));
  LongSum<W> total;
  total += row.weights[0];
  for (std::uint64_t k = 1; k <= count; ++k) {
    budget.spend(5 * product_steps(row.weights.back(), high));
    row.weights.push_back(row.weights.back() * (high * weight_of<W>(count - k + 1)) / (low * weight_of<W>(k)));
    total += row.weights.back();
  }
  row.total = total.value();
  return row;
}

std::vector<Natural> miller_power(std::span<const Natural> row, std::uint64_t count, Budget& budget) {
  const std::size_t length = count * (row.size() - 1) + 1;
  std::vector<std::size_t> terms;
  bool small = true;
  for (std::size_t j = 0; j < row.size(); ++j) {
    if (j != 0 && !row[j].is_zero()) terms.push_back(j);
    small &= row[j].bits() + std::bit_width(length + row.size()) + std::bit_width(row.size()) <= 64;
  }
  const bool symmetric = std::equal(row.begin(), row.end(), row.rbegin());
  std::vector<Natural> result;
  result.reserve(length);
  result.push_back(power(row[0], count));
  Combination next;
  for (std::uint64_t k = 1; k < (symmetric ? (length + 1) / 2 : length); ++k) {
    Natural gains;
    Natural losses;
    for (const std::size_t j : terms) {
      if (j > k) break;
      const bool gain = (count + 1) * j >= k;
      const std::uint64_t times = gain ? (count + 1) * j - k : k - (count + 1) * j;
      budget.spend(5 + product_steps(result[k - j], row[j]));
      if (!small) {
        add_product(gain ? gains : losses, result[k - j], row[j] * Natural(times));
      } else if (gain) {
        next.add(result[k - j], times * row[j].word());
      } else {
        next.subtract(result[k - j], times * row[j].word());
      }
    }
    result.push_back(small ? next.divided_by(k * row[0].word()) : (gains - losses) / (row[0] * Natural(k)));
  }
  if (symmetric) mirror_first_half(result, length);
  return result;
}

template Row<Real> fair_power(std::uint64_t, std::uint64_t, Budget&);
template Row<Natural> fair_power(std::uint64_t, std::uint64_t, Budget&);
template Row<Real> binomial_power(const Real&, const Real&, std::uint64_t, Budget&);
template Row<Natural> binomial_power(const Natural&, const Natural&, std::uint64_t, Budget&);

}  // namespace oddsmith::exact
