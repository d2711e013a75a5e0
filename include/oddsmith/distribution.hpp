#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "oddsmith/probability.hpp"

namespace oddsmith {

/// A fraction in lowest terms, as digits. The denominator is positive.
struct Fraction {
  std::string numerator = "0";
  std::string denominator = "1";

  /// "21/5", or "3" for a whole number.
  [[nodiscard]] std::string to_string() const { return denominator == "1" ? numerator : numerator + '/' + denominator; }
  bool operator==(const Fraction&) const = default;
};

/// The outcomes of a die and how likely each is. It is immutable, cheap to copy, safe to share between threads, and
/// independent of the run that made it. Spans stay valid as long as any copy lives.
class Distribution {
 public:
  struct Data;

  /// The empty die.
  Distribution();
  explicit Distribution(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  /// Outcomes must ascend, each with a weight or count above 0. Counts give an exact distribution.
  static Distribution from_weights(std::span<const std::int64_t> outcomes, std::span<const Probability> weights);
  static Distribution from_counts(std::span<const std::int64_t> outcomes, std::span<const std::uint64_t> counts);

  /// The number of listed outcomes. An `index` below is a place among them.
  [[nodiscard]] std::size_t size() const { return outcomes().size(); }
  [[nodiscard]] bool empty() const { return size() == 0; }

  /// Ascending. Each is possible.
  [[nodiscard]] std::span<const std::int64_t> outcomes() const;
  [[nodiscard]] std::optional<std::size_t> index_of(std::int64_t outcome) const;

  /// One for each outcome.
  [[nodiscard]] std::span<const Probability> probabilities() const;
  /// The same as doubles, in which the far tails are 0. Made on first use, and kept.
  [[nodiscard]] std::span<const double> values() const;

  [[nodiscard]] Probability probability(std::int64_t outcome) const;
  [[nodiscard]] Probability at_least(std::int64_t outcome) const;
  [[nodiscard]] Probability at_most(std::int64_t outcome) const;
  /// The tail at each listed outcome, as accurate as the probabilities themselves.
  [[nodiscard]] std::vector<Probability> at_least() const;
  [[nodiscard]] std::vector<Probability> at_most() const;

  /// The chance of the outcomes that an endless distribution leaves out, and otherwise 0.
  [[nodiscard]] Probability unlisted() const;

  /// None for the empty die, and on an endless side.
  [[nodiscard]] std::optional<std::int64_t> min() const;
  [[nodiscard]] std::optional<std::int64_t> max() const;
  /// Of the whole distribution. None for the empty die, and where they cannot be bounded.
  [[nodiscard]] std::optional<double> mean() const;
  [[nodiscard]] std::optional<double> sd() const;
  /// The lowest outcome whose `at_most` reaches `share`, which is from 0 to 1. None for the empty die.
  [[nodiscard]] std::optional<std::int64_t> quantile(double share) const;

  /// Whether integer counts are known. If not, the members below throw an `Error`. They give digits in `base`: 16
  /// converts to another big-integer type in linear time.
  [[nodiscard]] bool is_exact() const;
  /// The counts and their total have no common factor. The empty die's total is 0.
  [[nodiscard]] std::string count(std::size_t index, int base = 10) const;
  [[nodiscard]] std::string total(int base = 10) const;
  [[nodiscard]] Fraction exact_probability(std::size_t index, int base = 10) const;
  [[nodiscard]] Fraction exact_at_least(std::int64_t outcome, int base = 10) const;
  [[nodiscard]] Fraction exact_at_most(std::int64_t outcome, int base = 10) const;
  /// The tail at each listed outcome.
  [[nodiscard]] std::vector<Fraction> exact_at_least() const;
  [[nodiscard]] std::vector<Fraction> exact_at_most() const;
  /// None for the empty die, and where no fraction is known.
  [[nodiscard]] std::optional<Fraction> exact_mean(int base = 10) const;
  [[nodiscard]] std::optional<Fraction> exact_variance(int base = 10) const;

  /// For the library's own layers.
  [[nodiscard]] const Data& data() const { return *data_; }

 private:
  std::shared_ptr<const Data> data_;
};

}  // namespace oddsmith
