#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "oddsmith/random/rng.hpp"
#include "oddsmith/random/shuffle.hpp"

namespace oddsmith {

/// Fills `numbers` with distinct numbers below `population`, every ordered choice being as likely. Time and memory are
/// in proportion to how many are drawn. Both forms give the same numbers.
/// Throws an `Error` if the population is too small, or too large for the type.
void sample(std::span<std::uint32_t> numbers, std::uint64_t population, Rng& rng, unsigned threads = 1);
void sample(std::span<std::uint64_t> numbers, std::uint64_t population, Rng& rng, unsigned threads = 1);

/// Fills `rows` with independent samples of `count` numbers each, one after another. Small samples are made many at a
/// time, far faster than by `sample` and with other results. Asking for more rows leaves the first ones as they were.
void sample_many(std::span<std::uint32_t> rows, std::size_t count, std::uint64_t population, Rng& rng,
                 unsigned threads = 1);
void sample_many(std::span<std::uint64_t> rows, std::size_t count, std::uint64_t population, Rng& rng,
                 unsigned threads = 1);

/// Weighted draws without replacement, in exact integer arithmetic.
class WeightedSampler {
 public:
  /// Throws an `Error` if the weights add up to 2^64 or more.
  explicit WeightedSampler(std::vector<std::uint64_t> weights);

  /// Throws an `Error` unless at least `count` weights are above zero.
  void require(std::uint64_t count) const;

  /// Fills `winners` with distinct indices. Each is picked from those still left, in proportion to its weight.
  /// Every call starts with all of them. Throws as `require` does.
  void draw(std::span<std::uint64_t> winners, Rng& rng);

 private:
  void add(std::size_t index, std::uint64_t weight);

  std::vector<std::uint64_t> weights_;
  std::vector<std::uint64_t> sums_;  ///< A Fenwick tree, counted from 1, whose last entry is the total.
  std::size_t candidates_ = 0;
};

/// A fair sample of a stream of unknown length, in one pass, holding only the sample.
///
///     oddsmith::Reservoir<std::string> lines(10);
///     for (std::string line; std::getline(std::cin, line);) lines.offer(line, rng);
///     std::vector<std::string> ten = std::move(lines).finish(rng);
template <class Item>
class Reservoir {
 public:
  explicit Reservoir(std::uint64_t count) : count_(count) {}

  /// Counts one more item of the stream. It is converted to an `Item` only if it is kept.
  template <class Source>
  void offer(Source&& item, Rng& rng) {
    if (++seen_ <= count_) {
      kept_.emplace_back(std::forward<Source>(item));
    } else if (const std::uint64_t place = rng.below(seen_); place < count_) {
      kept_[place] = std::forward<Source>(item);
    }
  }

  /// How many items it holds.
  [[nodiscard]] std::size_t size() const { return kept_.size(); }

  /// The sample in random order, or the whole stream shuffled if it was shorter.
  std::vector<Item> finish(Rng& rng) && {
    shuffle(kept_, rng);
    return std::move(kept_);
  }

 private:
  std::uint64_t count_;
  std::uint64_t seen_ = 0;
  std::vector<Item> kept_;
};

}  // namespace oddsmith
