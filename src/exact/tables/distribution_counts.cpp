// The half of Distribution that is in integers.

#include <algorithm>
#include <charconv>
#include <cstring>

#include "exact/tables/distribution_data.hpp"
#include "exact/tables/moments.hpp"
#include "exact/tables/tails.hpp"
#include "exact/weights/big.hpp"

namespace oddsmith {
namespace {

using exact::Natural;

const exact::Table<Natural>& counts_of(const Distribution& die) {
  if (!die.is_exact())
    throw Error(Error::Kind::usage, "this distribution has no exact counts", "solve it in exact mode");
  return *die.data().counts;
}

void check_base(int base) {
  if (base < 2 || base > 36) throw Error(Error::Kind::usage, "the base must be from 2 to 36");
}

std::string digits(mpz_srcptr number, int base) {
  check_base(base);
  std::string text(mpz_sizeinbase(number, base) + 2, '\0');
  text.resize(std::strlen(mpz_get_str(text.data(), base, number)));
  return text;
}

std::string digits(const Natural& number, int base) {
  if (!number.small()) return digits(exact::GmpView(number), base);
  check_base(base);
  char text[64];
  return {text, std::to_chars(text, std::end(text), number.word(), base).ptr};
}

Fraction fraction(const mpz_class& numerator, const mpz_class& denominator, int base) {
  if (numerator == 0) return {};
  mpq_class value(numerator, denominator);
  value.canonicalize();
  return {digits(value.get_num_mpz_t(), base), digits(value.get_den_mpz_t(), base)};
}

Distribution::Data::Factors factors_of(const Natural& total) {
  constexpr unsigned long largest_small_prime = 1009;
  Distribution::Data::Factors factors;
  mpz_class rest = to_gmp(total);
  for (unsigned long prime = 2; prime <= largest_small_prime && rest > 1; ++prime) {
    if (mpz_divisible_ui_p(rest.get_mpz_t(), prime) == 0) continue;
    factors.powers.emplace_back(prime, mpz_remove(rest.get_mpz_t(), rest.get_mpz_t(), mpz_class(prime).get_mpz_t()));
  }
  factors.rest = exact::from_gmp(rest);
  return factors;
}

/// The gcd of two long numbers costs more than all the rest of printing a row. A total of dice has only a few small
/// primes, so trying each of those is enough.
Natural common_factor(const Natural& count, const Distribution::Data& data) {
  const Natural& total = data.counts->total;
  if (total.size() < 4) return gcd(count, total);
  const auto& [powers, rest] = data.factors.get([&] { return factors_of(total); });
  Natural common = gcd(count, rest);
  mpz_class quotient;
  for (const auto& [prime, most] : powers) {
    if (mpz_divisible_ui_p(exact::GmpView(count), prime) == 0) continue;
    const unsigned long times = mpz_remove(quotient.get_mpz_t(), exact::GmpView(count), exact::GmpView(Natural(prime)));
    common *= exact::power(Natural(prime), std::min(times, most));
  }
  return common;
}

/// A count over the total.
Fraction share(const Natural& count, const Distribution& die, int base) {
  if (count.is_zero()) return {};
  const Natural common = common_factor(count, die.data());
  return {digits(count / common, base), digits(counts_of(die).total / common, base)};
}

std::vector<Fraction> all_tails(const Distribution& die, bool at_least) {
  const auto tail_at = exact::tails_of(die, at_least);
  std::vector<Fraction> tails(die.size());
  for (std::size_t i = 0; i < tails.size(); ++i) tails[i] = tail_at(i);
  return tails;
}

std::optional<Fraction> in_base(const std::optional<Fraction>& decimal, int base) {
  if (!decimal) return std::nullopt;
  return fraction(mpz_class(decimal->numerator), mpz_class(decimal->denominator), base);
}

/// The sum of the counts times their outcomes.
mpz_class weighted_sum(const exact::Table<Natural>& table) {
  const auto [down, up] = exact::pulls<Natural>(table.outcomes, table.weights, 0);
  return to_gmp(up) - to_gmp(down);
}

}  // namespace

bool Distribution::is_exact() const { return data_->counts != nullptr; }

std::string Distribution::count(std::size_t index, int base) const {
  return digits(counts_of(*this).weights.at(index), base);
}

std::string Distribution::total(int base) const { return digits(counts_of(*this).total, base); }

Fraction Distribution::exact_probability(std::size_t index, int base) const {
  return share(counts_of(*this).weights.at(index), *this, base);
}

Fraction Distribution::exact_at_least(std::int64_t outcome, int base) const {
  const auto& table = counts_of(*this);
  Natural sum = data_->above.count;
  for (std::size_t i = table.size(); i-- > 0 && table.outcomes[i] >= outcome;) sum += table.weights[i];
  return share(sum, *this, base);
}

Fraction Distribution::exact_at_most(std::int64_t outcome, int base) const {
  const auto& table = counts_of(*this);
  Natural sum = data_->below.count;
  for (std::size_t i = 0; i < table.size() && table.outcomes[i] <= outcome; ++i) sum += table.weights[i];
  return share(sum, *this, base);
}

std::vector<Fraction> Distribution::exact_at_least() const { return all_tails(*this, true); }

std::vector<Fraction> Distribution::exact_at_most() const { return all_tails(*this, false); }

std::function<Fraction(std::size_t)> exact::tails_of(const Distribution& die, bool at_least) {
  const auto& table = counts_of(die);
  return [die, &table, at_least, next = std::size_t{0}, before = die.data().below.count](std::size_t index) mutable {
    for (; next < index + (at_least ? 0 : 1); ++next) before += table.weights.at(next);
    return share(at_least ? table.total - before : before, die, 10);
  };
}

std::optional<Fraction> Distribution::exact_mean(int base) const {
  const auto& table = counts_of(*this);
  if (data_->whole) return in_base(data_->whole->exact_mean, base);
  if (empty()) return std::nullopt;
  return fraction(weighted_sum(table), to_gmp(table.total), base);
}

std::optional<Fraction> Distribution::exact_variance(int base) const {
  const auto& table = counts_of(*this);
  if (data_->whole) return in_base(data_->whole->exact_variance, base);
  if (empty()) return std::nullopt;
  Natural squares;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const std::int64_t outcome = table.outcomes[i];
    const Natural size(outcome < 0 ? exact::distance(outcome, 0) : outcome);
    add_product(squares, table.weights[i], size * size);
  }
  const mpz_class sum = weighted_sum(table);
  const mpz_class total = to_gmp(table.total);
  return fraction(to_gmp(squares) * total - sum * sum, total * total, base);
}

}  // namespace oddsmith
