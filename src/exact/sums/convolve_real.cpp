// Direct convolution adds only positive terms, so every place keeps its relative accuracy. An FFT would be wrong in
// the tails.

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

#include "exact/sums/convolve.hpp"
#include "exact/sums/convolve_doubles.hpp"

namespace oddsmith::exact {
namespace {

constexpr std::size_t longest_block = 768;

/// A row as blocks of doubles, each with one exponent. Products and sums of their values stay within a double's range.
class Blocks {
 public:
  struct Block {
    std::size_t begin;  ///< In the row.
    std::size_t size;
    std::size_t offset;  ///< In `values_`.
    std::int64_t exponent;
    [[nodiscard]] std::size_t end() const { return begin + size; }
  };

  Blocks(std::span<const Real> row, Budget& budget) : memory_(budget) {
    for (std::size_t begin = 0, offset = convolve_margin; begin < row.size();) {
      Block block{begin, 1, offset, row[begin].exponent()};
      while (block.end() < row.size() && block.size < longest_block && fits(row[block.end()], block)) ++block.size;
      blocks_.push_back(block);
      offset += block.size + convolve_margin;
      for (begin = block.end(); begin < row.size() && row[begin].is_zero();) ++begin;
    }
    const std::size_t length = blocks_.back().offset + blocks_.back().size + convolve_margin;
    memory_.resize(length * sizeof(double));
    values_.resize(length);
    for (const Block& block : blocks_) {
      for (std::size_t i = 0; i < block.size; ++i) values_[block.offset + i] = within(row[block.begin + i], block);
    }
  }

  [[nodiscard]] std::span<const Block> all() const { return blocks_; }
  [[nodiscard]] const double* values(const Block& block) const { return &values_[block.offset]; }

 private:
  static double within(const Real& weight, const Block& block) {
    const std::int64_t gap = weight.exponent() - block.exponent;
    if (gap == 0) return weight.significand();
    return std::abs(gap) > Real::exponent_step ? 0 : weight.significand() * (gap > 0 ? 0x1p512 : 0x1p-512);
  }
  static bool fits(const Real& weight, const Block& block) {
    const double value = within(weight, block);
    return weight.is_zero() || (value > 0x1p-500 && value < 0x1p500);
  }

  std::vector<Block> blocks_;
  std::vector<double> values_;
  Reservation memory_;
};

/// `value * 2^exponent`, for a value above 0 and an exponent in whole steps.
Real scaled(double value, std::int64_t exponent) {
  if (std::abs(exponent) > Real::exponent_limit / 2) return {value, exponent};
  for (; value < 0x1p-256; exponent -= Real::exponent_step) value *= 0x1p512;
  for (; value >= 0x1p256; exponent += Real::exponent_step) value *= 0x1p-512;
  return Real::from_parts(value, exponent);
}

struct Indices {
  std::size_t begin;
  std::size_t end;
};

/// Multiplies each block of `a` with the blocks of `b` that reach into `partners(places of the block)`.
template <class Partners>
void multiply_blocks(std::span<const Real> a, std::span<const Real> b, std::span<Real> out, Budget& budget,
                     Partners partners) {
  const Blocks left(a, budget);
  const Blocks right(b, budget);
  double sums[2 * longest_block + convolve_margin];
  for (const auto& one : left.all()) {
    const Indices wanted = partners(Indices{one.begin, one.end()});
    auto other = std::ranges::upper_bound(right.all(), wanted.begin, {}, &Blocks::Block::end);
    for (; other != right.all().end() && other->begin < wanted.end; ++other) {
      if (one.size <= other->size) {
        convolve_doubles(left.values(one), one.size, right.values(*other), other->size, sums);
      } else {
        convolve_doubles(right.values(*other), other->size, left.values(one), one.size, sums);
      }
      Real* const target = &out[one.begin + other->begin];
      for (std::size_t i = 0; i + 1 < one.size + other->size; ++i) {
        if (sums[i] != 0) target[i] += scaled(sums[i], one.exponent + other->exponent);
      }
      budget.spend(one.size * other->size / 8 + 2 * (one.size + other->size) + 20);
    }
  }
}

double log2(const Real& weight) { return std::log2(weight.significand()) + static_cast<double>(weight.exponent()); }

/// The least concave function that is nowhere below the logarithm of a row.
std::vector<double> concave_roof(std::span<const Real> row) {
  std::vector<double> roof(row.size());
  std::vector<std::size_t> corners;
  const auto slope = [&](std::size_t from, std::size_t to) { return (roof[to] - roof[from]) / (1.0 * to - from); };
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (row[i].is_zero()) continue;
    roof[i] = log2(row[i]);
    while (corners.size() > 1 && slope(corners.end()[-2], corners.back()) <= slope(corners.back(), i)) {
      corners.pop_back();
    }
    corners.push_back(i);
  }
  for (std::size_t c = 1; c < corners.size(); ++c) {
    const std::size_t from = corners[c - 1];
    const double rise = slope(from, corners[c]);
    for (std::size_t i = from + 1; i < corners[c]; ++i) roof[i] = roof[from] + rise * static_cast<double>(i - from);
  }
  return roof;
}

/// Bounds on the terms a[i] * b[j] of a product. Under concave roofs the largest bound for each sum i + j lies on one
/// rising path through the terms, and the bounds fall away on both sides of it.
class Ridge {
 public:
  /// Terms are left out that are this many bits below the ridge...
  static constexpr double depth = 100;
  /// ...which is harmless to a sum that is within this many bits of it.
  static constexpr double tolerance = 30;

  Ridge(std::span<const Real> a, std::span<const Real> b)
      : a_(concave_roof(a)), b_(concave_roof(b)), height_(a.size() + b.size() - 1), path_(a.size()) {
    for (std::size_t i = 0, j = 0; i + j < height_.size();) {
      height_[i + j] = a_[i] + b_[j];
      path_[i] = j;
      const bool along_a = j + 1 == b.size() || (i + 1 < a.size() && a_[i + 1] + b_[j] > a_[i] + b_[j + 1]);
      ++(along_a ? i : j);
    }
  }

  [[nodiscard]] Indices partners(Indices of_a) const {
    const auto deep = [&](std::size_t i, std::size_t j) { return a_[i] + b_[j] < height_[i + j] - depth; };
    const std::size_t last = of_a.end - 1;
    const auto before = std::views::iota(std::size_t{0}, path_[of_a.begin]);
    const auto after = std::views::iota(path_[last], b_.size());
    return {*std::ranges::partition_point(before, [&](std::size_t j) { return deep(of_a.begin, j); }),
            *std::ranges::partition_point(after, [&](std::size_t j) { return !deep(last, j); })};
  }

  [[nodiscard]] bool vouches_for(std::size_t place, const Real& sum) const {
    return !sum.is_zero() && log2(sum) > height_[place] - tolerance;
  }

 private:
  std::vector<double> a_;
  std::vector<double> b_;
  std::vector<double> height_;
  std::vector<std::size_t> path_;  ///< For each i, a j on the ridge.
};

/// Whether a double can hold the logarithms to a small fraction of a bit.
bool has_plain_logarithms(std::span<const Real> row) {
  return std::ranges::all_of(row, [](const Real& weight) { return std::abs(weight.exponent()) < (1LL << 32); });
}

}  // namespace

void convolve_blocks(std::span<const Real> a, std::span<const Real> b, std::span<Real> out, Budget& budget) {
  multiply_blocks(a, b, out, budget, [&](Indices) { return Indices{0, b.size()}; });
}

void convolve_band(std::span<const Real> a, std::span<const Real> b, std::span<Real> out, Budget& budget) {
  if (!has_plain_logarithms(a) || !has_plain_logarithms(b)) return convolve_blocks(a, b, out, budget);
  const Reservation scratch(budget, 3 * out.size() * sizeof(double));
  const Ridge ridge(a, b);
  bool whole = true;
  multiply_blocks(a, b, out, budget, [&](Indices of_a) {
    const Indices of_b = ridge.partners(of_a);
    whole &= of_b.begin == 0 && of_b.end == b.size();
    return of_b;
  });
  if (whole) return;

  // Rows with holes or deep notches have sums far below the ridge. Those are done again in full.
  const auto terms = [&](std::size_t k) {
    return Indices{k < b.size() ? 0 : k - b.size() + 1, std::min(k + 1, a.size())};
  };
  std::vector<std::size_t> doubtful;
  double work = 0;
  for (std::size_t k = 0; k < out.size(); ++k) {
    if (ridge.vouches_for(k, out[k])) continue;
    doubtful.push_back(k);
    work += static_cast<double>(terms(k).end - terms(k).begin);
  }
  if (16 * work > 1.0 * a.size() * b.size()) {
    std::ranges::fill(out, Real());
    return convolve_blocks(a, b, out, budget);
  }
  for (const std::size_t k : doubtful) {
    const auto [begin, end] = terms(k);
    LongSum<Real> sum;
    for (std::size_t i = begin; i < end; ++i) sum += a[i] * b[k - i];
    out[k] = sum.value();
    budget.spend(2 * (end - begin));
  }
}

}  // namespace oddsmith::exact
