#include "exact/sums/convolve.hpp"

#include <algorithm>
#include <cmath>

namespace oddsmith::exact {
namespace {

constexpr std::size_t shortest_for_blocks = 5;
constexpr std::size_t shortest_for_band = 1500;

template <class W>
double most_words(std::span<const W> row) {
  std::size_t most = 1;
  for (const W& weight : row) most = std::max(most, words(weight));
  return static_cast<double>(most);
}

double schoolbook_steps(double a_length, double a_words, double b_length, double b_words) {
  return a_length * b_length * (product_steps(a_words, b_words) + (a_words + b_words > 2 ? 10 : 0));
}

double packed_steps(double a_length, double a_words, double b_length, double b_words) {
  const double slot = a_words + b_words;
  return product_steps(a_length * slot, b_length * slot) + (a_length + b_length) * (20 + slot);
}

/// A sum of so few terms that it needs none of LongSum's care.
struct ShortSum {
  void operator+=(const Real& term) { sum += term; }
  [[nodiscard]] const Real& value() const { return sum; }
  Real sum;
};

/// A window covers the end of one block of `width` places and the start of the next, so running sums from both ends
/// of each block give every window, and nothing that has left it need be subtracted.
template <class Sum>
void add_windows(std::span<const Real> a, std::size_t width, std::span<Real> out, Budget& budget) {
  for (std::size_t begin = 0; begin < a.size(); begin += width) {
    const std::size_t end = std::min(begin + width, a.size());
    Sum head;
    for (std::size_t i = begin; i < end; ++i) {
      head += a[i];
      out[i] += head.value();
    }
    for (std::size_t i = end; i < begin + width; ++i) out[i] += head.value();
    Sum tail;
    for (std::size_t i = end - 1; i > begin; --i) {
      tail += a[i];
      out[i + width - 1] = tail.value();
    }
    budget.spend(4 * width);
  }
}

/// Integers can subtract what leaves the window.
void slide_window(std::span<const Natural> a, std::size_t width, std::span<Natural> out, Budget& budget) {
  const Natural none;
  for (std::size_t i = 0; i < out.size(); ++i) {
    out[i] = sum_less(i > 0 ? out[i - 1] : none, i < a.size() ? a[i] : none, i >= width ? a[i - width] : none);
    budget.spend(20 + 2 * words(out[i]));
  }
}

}  // namespace

template <class W>
void convolve_schoolbook(std::span<const W> a, std::span<const W> b, std::span<W> out, Budget& budget) {
  if (a.size() > b.size()) std::swap(a, b);
  for (std::size_t i = 0; i < a.size(); ++i) {
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a copy can stay in registers while sums change.
    const W factor = a[i];
    if (factor.is_zero()) continue;
    for (std::size_t j = 0; j < b.size(); ++j) {
      add_product(out[i + j], factor, b[j]);
      if constexpr (is_exact<W>) budget.spend(product_steps(factor, b[j]));
    }
    budget.spend(b.size());
  }
}

template <class W>
void convolve_window(std::span<const W> a, std::size_t width, std::span<W> out, Budget& budget) {
  if constexpr (is_exact<W>) {
    slide_window(a, width, out, budget);
  } else if (width <= 4096) {
    add_windows<ShortSum>(a, width, out, budget);
  } else {
    add_windows<LongSum<Real>>(a, width, out, budget);
  }
}

template <class W>
void convolve(std::span<const W> a, std::span<const W> b, std::span<W> out, Budget& budget) {
  if (a.size() < b.size()) std::swap(a, b);
  if (b.size() > 2 && is_level(a)) std::swap(a, b);
  if (b.size() > 2 && is_level(b)) {
    convolve_window(a, b.size(), out, budget);
    if (b[0] == weight_of<W>(1)) return;
    for (W& weight : out) weight *= b[0];
  } else if (b.size() < shortest_for_blocks || a.size() * b.size() < 128) {
    convolve_schoolbook(a, b, out, budget);
  } else if constexpr (is_exact<W>) {
    const double a_words = most_words(a);
    const double b_words = most_words(b);
    const bool pack =
        packed_steps(a.size(), a_words, b.size(), b_words) < schoolbook_steps(a.size(), a_words, b.size(), b_words);
    pack ? convolve_packed(a, b, out, budget) : convolve_schoolbook(a, b, out, budget);
  } else {
    b.size() < shortest_for_band ? convolve_blocks(a, b, out, budget) : convolve_band(a, b, out, budget);
  }
}

template <class W>
double convolve_steps(double a_length, double a_words, double b_length, double b_words) {
  if constexpr (is_exact<W>) {
    return std::min(schoolbook_steps(a_length, a_words, b_length, b_words),
                    packed_steps(a_length, a_words, b_length, b_words)) /
           2;
  } else {
    // The band of a bell curve is about as wide as the square root of its length.
    const double shorter = std::min(a_length, b_length);
    return std::max(a_length, b_length) * (2 + std::min(shorter, 40 * std::sqrt(shorter)) / 16);
  }
}

#define INSTANTIATE(W)                                                                              \
  template void convolve(std::span<const W>, std::span<const W>, std::span<W>, Budget&);            \
  template void convolve_schoolbook(std::span<const W>, std::span<const W>, std::span<W>, Budget&); \
  template void convolve_window(std::span<const W>, std::size_t, std::span<W>, Budget&);            \
  template double convolve_steps<W>(double, double, double, double);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
