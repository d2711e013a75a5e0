#include "exact/endless/recurrence.hpp"

#include <array>
#include <vector>

namespace oddsmith::exact {
namespace {

using Polynomial = std::vector<mpz_class>;

constexpr std::size_t highest_order = 160;

/// The coefficient of x^n in the product.
mpz_class coefficient(const Polynomial& polynomial, std::span<const mpz_class> series, std::size_t n) {
  mpz_class sum;
  for (std::size_t i = 0; i < polynomial.size() && i <= n; ++i) sum += polynomial[i] * series[n - i];
  return sum;
}

void remove_content(Polynomial& polynomial) {
  mpz_class content;
  for (const mpz_class& each : polynomial) content = gcd(content, each);
  for (mpz_class& each : polynomial) mpz_divexact(each.get_mpz_t(), each.get_mpz_t(), content.get_mpz_t());
}

/// The value and the first two derivatives at 1.
std::array<mpq_class, 3> at_one(const Polynomial& polynomial) {
  std::array<mpz_class, 3> values;
  for (unsigned long i = 0; i < polynomial.size(); ++i) {
    values[0] += polynomial[i];
    values[1] += polynomial[i] * i;
    values[2] += polynomial[i] * (i * i - i);
  }
  return {values[0], values[1], values[2]};
}

}  // namespace

std::optional<SeriesSums> sum_series(std::span<const mpz_class> terms, Budget& budget) {
  // Berlekamp and Massey's algorithm, without fractions, finds the denominator of the generating function.
  Polynomial denominator{1};
  Polynomial previous{1};
  mpz_class previous_miss = 1;
  std::size_t order = 0;
  for (std::size_t n = 0, gap = 1; n < terms.size(); ++n, ++gap) {
    const mpz_class miss = coefficient(denominator, terms, n);
    const std::size_t words = mpz_size(denominator[0].get_mpz_t()) + mpz_size(terms[n].get_mpz_t());
    budget.spend(denominator.size() * (20 + words * words));
    if (miss == 0) continue;
    const mpz_class shared = gcd(miss, previous_miss);
    const mpz_class own = previous_miss / shared;
    const mpz_class other = miss / shared;
    Polynomial mended(std::max(denominator.size(), previous.size() + gap));
    for (std::size_t i = 0; i < denominator.size(); ++i) mended[i] = denominator[i] * own;
    for (std::size_t i = 0; i < previous.size(); ++i) mended[i + gap] -= previous[i] * other;
    remove_content(mended);
    if (2 * order <= n) {
      order = n + 1 - order;
      if (order > highest_order) return std::nullopt;
      previous = std::move(denominator);
      previous_miss = miss;
      gap = 0;
    }
    denominator = std::move(mended);
  }

  Polynomial numerator(order);
  for (std::size_t n = 0; n < order; ++n) numerator[n] = coefficient(denominator, terms, n);
  const auto top = at_one(numerator);
  const auto bottom = at_one(denominator);
  const mpq_class value = top[0] / bottom[0];
  const mpq_class slope = (top[1] - value * bottom[1]) / bottom[0];
  const mpq_class bend = (top[2] - 2 * slope * bottom[1] - value * bottom[2]) / bottom[0];
  return SeriesSums{value, slope, bend + slope};
}

}  // namespace oddsmith::exact
