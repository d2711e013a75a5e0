#include <bit>

#include "base/format.hpp"
#include "oddsmith/error.hpp"
#include "oddsmith/random/sample.hpp"

namespace oddsmith {
namespace {

std::size_t lowest_bit(std::size_t node) { return node & (0 - node); }

}  // namespace

WeightedSampler::WeightedSampler(std::vector<std::uint64_t> weights)
    : weights_(std::move(weights)), sums_(std::bit_ceil(weights_.size()) + 1) {
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < weights_.size(); ++i) {
    if (__builtin_add_overflow(total, weights_[i], &total)) {
      throw Error(Error::Kind::limit, "the weights add up to 2^64 or more", "use smaller weights or fewer decimals");
    }
    sums_[i + 1] = weights_[i];
    candidates_ += weights_[i] != 0;
  }
  for (std::size_t node = 1; node + 1 < sums_.size(); ++node) sums_[node + lowest_bit(node)] += sums_[node];
}

void WeightedSampler::add(std::size_t index, std::uint64_t weight) {
  for (std::size_t node = index + 1; node < sums_.size(); node += lowest_bit(node)) sums_[node] += weight;
}

void WeightedSampler::require(std::uint64_t count) const {
  if (count <= candidates_) return;
  throw Error(Error::Kind::input, fmt::format("cannot draw {} distinct winners: only {} can win", count, candidates_));
}

void WeightedSampler::draw(std::span<std::uint64_t> winners, Rng& rng) {
  require(winners.size());
  for (std::uint64_t& winner : winners) {
    // Lay the tickets that are left end to end, pick one, and find whose it is.
    std::uint64_t ticket = rng.below(sums_.back());
    std::size_t index = 0;
    for (std::size_t step = (sums_.size() - 1) / 2; step > 0; step /= 2) {
      const std::uint64_t sum = sums_[index + step];
      const std::uint64_t beyond = 0 - std::uint64_t{ticket >= sum};  // A mask: a branch here cannot be predicted.
      ticket -= sum & beyond;
      index += step & beyond;
    }
    winner = index;
    add(winner, 0 - weights_[winner]);
  }
  for (const std::uint64_t winner : winners) add(winner, weights_[winner]);
}

}  // namespace oddsmith
