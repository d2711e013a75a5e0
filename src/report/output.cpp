#include <cmath>
#include <numeric>

#include "base/extended.hpp"
#include "exact/weights/big.hpp"
#include "lang/shape.hpp"
#include "oddsmith/report.hpp"

namespace oddsmith {
namespace {

mpq_class to_gmp(const Fraction& fraction) { return {mpz_class(fraction.numerator), mpz_class(fraction.denominator)}; }

Fraction from_gmp(const mpq_class& number) { return {number.get_num().get_str(), number.get_den().get_str()}; }

/// The expected value of `term(value)`, for an output whose fractions are listed.
template <class Term>
double expected(const Output& output, Term term) {
  const auto outcomes = output.distribution.outcomes();
  const auto chances = output.distribution.probabilities();
  Extended sum = 0;
  for (std::size_t i = 0; i < outcomes.size(); ++i) sum += chances[i].value() * term(output.value(outcomes[i]).value());
  return static_cast<double>(sum);
}

/// The exact mean of the values to a power, for an output whose fractions are listed.
mpq_class exact_moment(const Output& output, unsigned power) {
  const auto outcomes = output.distribution.outcomes();
  // Adding halves keeps the denominators of the two sides alike in size.
  const auto sum = [&](const auto& self, std::size_t begin, std::size_t end) -> mpq_class {
    if (end - begin > 1) return self(self, begin, (begin + end) / 2) + self(self, (begin + end) / 2, end);
    const Ratio ratio = output.value(outcomes[begin]);
    const mpq_class value(exact::to_gmp(ratio.numerator), exact::to_gmp(ratio.denominator));
    return mpz_class(output.distribution.count(begin, 16), 16) * (power == 1 ? value : value * value);
  };
  return sum(sum, 0, outcomes.size()) / mpz_class(output.distribution.total(16), 16);
}

std::optional<Ratio> value_of(const Output& output, std::optional<std::int64_t> outcome) {
  if (!outcome || !output.is_numeric()) return std::nullopt;
  return output.value(*outcome);
}

}  // namespace

Ratio Output::fraction(std::int64_t outcome) const {
  if (!fractions.empty()) return fractions[outcome];
  const std::int64_t factor = std::gcd(outcome % denominator, denominator);
  return {outcome / factor, denominator / factor};
}

std::int64_t Output::outcome_of(const Ratio& number) const {
  if (!fractions.empty()) return std::ranges::lower_bound(fractions, number) - fractions.begin();
  return number.numerator * (denominator / number.denominator);
}

bool Output::is_yes_or_no() const {
  const auto is_truth = [](const std::optional<Ratio>& end) { return end == Ratio(0) || end == Ratio(1); };
  return is_truth(min()) && is_truth(max()) && distribution.size() <= 2;
}

void Output::set_labels(std::vector<std::string> labels) {
  shape = std::make_shared<lang::Shape>(lang::Shape::of_labels(std::move(labels)));
}

std::string Output::text(std::int64_t outcome) const {
  return shape ? shape->vocabulary.text((*shape)[outcome]) : value(outcome).to_string();
}

std::int64_t Output::field(std::int64_t outcome, std::size_t index) const {
  if (!is_tuple()) return outcome;
  const lang::Datum value = (*shape)[outcome].part(index);
  return marginals[index].shape ? marginals[index].shape->find(value) : marginals[index].outcome_of(value.ratio());
}

std::optional<Ratio> Output::number_among_others(std::int64_t outcome) const {
  if (!shape || !(*shape)[outcome].is_numeric()) return std::nullopt;
  return (*shape)[outcome].ratio();
}

std::optional<Ratio> Output::min() const { return value_of(*this, distribution.min()); }

std::optional<Ratio> Output::max() const { return value_of(*this, distribution.max()); }

std::optional<Ratio> Output::quantile(double share) const { return value_of(*this, distribution.quantile(share)); }

std::optional<double> Output::mean() const {
  const auto plain = means ? means->mean : is_numeric() ? distribution.mean() : std::nullopt;
  if (!plain) return std::nullopt;
  if (fractions.empty()) return *plain / static_cast<double>(denominator);
  return expected(*this, [](double value) { return value; });
}

std::optional<double> Output::sd() const {
  const auto plain = means ? means->sd : is_numeric() ? distribution.sd() : std::nullopt;
  if (!plain) return std::nullopt;
  if (fractions.empty()) return *plain / static_cast<double>(denominator);
  return std::sqrt(expected(*this, [middle = *mean()](double value) { return (value - middle) * (value - middle); }));
}

std::optional<Fraction> Output::exact_mean() const {
  auto plain = means ? means->exact_mean : is_numeric() ? distribution.exact_mean() : std::nullopt;
  if (!plain || !is_fractional()) return plain;
  return from_gmp(fractions.empty() ? to_gmp(*plain) / exact::to_gmp(denominator) : exact_moment(*this, 1));
}

std::optional<Fraction> Output::exact_variance() const {
  auto plain = means ? means->exact_variance : is_numeric() ? distribution.exact_variance() : std::nullopt;
  if (!plain || !is_fractional()) return plain;
  if (fractions.empty()) return from_gmp(to_gmp(*plain) / exact::to_gmp(denominator) / exact::to_gmp(denominator));
  const mpq_class mean = exact_moment(*this, 1);
  return from_gmp(exact_moment(*this, 2) - mean * mean);
}

}  // namespace oddsmith
