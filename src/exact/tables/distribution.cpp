// The half of Distribution that is in floating point.

#include <algorithm>

#include "base/extended.hpp"
#include "exact/tables/distribution_data.hpp"
#include "exact/tables/moments.hpp"

namespace oddsmith {
namespace {

using exact::LongSum;
using exact::Natural;
using exact::Table;

template <class W>
Distribution from_table(std::span<const std::int64_t> outcomes, std::vector<W> weights) {
  if (outcomes.size() != weights.size() || std::ranges::any_of(weights, &W::is_zero) ||
      std::ranges::adjacent_find(outcomes, std::greater_equal()) != outcomes.end()) {
    throw Error(Error::Kind::usage, "a distribution needs ascending outcomes, each with one weight above 0");
  }
  Table<W> table{{outcomes.begin(), outcomes.end()}, std::move(weights), {}};
  table.recount();
  Limits unlimited;
  unlimited.seconds = Limits::no_time_limit;
  Budget budget(unlimited);
  table.reduce(budget);
  return exact::distribution_of(std::make_shared<const Table<W>>(std::move(table)));
}

Probability at_most_one(const Probability& chance) { return std::min(chance, Probability(1)); }

/// The sum of the chances from `first` to `last`, where `whole` says that these are all of them.
template <class Iterator>
Probability tail(Probability beyond, Iterator first, Iterator last, bool whole) {
  LongSum<Probability> sum;
  sum += beyond;
  for (; first != last; ++first) sum += *first;
  return whole ? Probability(1) : at_most_one(sum.value());
}

/// The running sums of the chances from `first` to `last`. If `closed`, nothing lies after them.
template <class Iterator, class Out>
void tails(Probability beyond, Iterator first, Iterator last, bool closed, Out out) {
  LongSum<Probability> sum;
  sum += beyond;
  while (first != last) {
    sum += *first++;
    *out++ = first == last && closed ? Probability(1) : at_most_one(sum.value());
  }
}

Distribution::Data::Moments moments_of(const Distribution& die) {
  const auto outcomes = die.outcomes();
  const auto chances = die.probabilities();
  // Measuring from an outcome near the mean keeps the digits that large outcomes share out of the sums.
  const auto offset_from = [&](std::int64_t centre) {
    const auto [down, up] = exact::pulls(outcomes, chances, centre);
    return up.value() - down.value();
  };
  const std::int64_t nearest_zero = std::clamp<std::int64_t>(0, outcomes.front(), outcomes.back());
  const Extended rough = nearest_zero + static_cast<Extended>(offset_from(nearest_zero));
  const std::int64_t centre = rough <= outcomes.front()  ? outcomes.front()
                              : rough >= outcomes.back() ? outcomes.back()
                                                         : static_cast<std::int64_t>(extended::round(rough));
  const double offset = offset_from(centre);
  LongSum<Probability> squares;
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    const double away = static_cast<double>(static_cast<__int128>(outcomes[i]) - centre) - offset;
    squares += chances[i] * Probability(away * away);
  }
  const Probability variance = squares.value();
  return {static_cast<double>(centre) + offset,
          Probability(std::sqrt(variance.significand()), variance.exponent() / 2).value()};
}

}  // namespace

Distribution exact::distribution_of(SharedTable<Real> table) {
  auto data = std::make_shared<Distribution::Data>();
  if (table->empty() || table->total == Real(1)) {
    data->chances = std::move(table);
  } else {
    auto chances = std::make_shared<Table<Real>>(*table);
    divide_by_total(*chances);
    data->chances = std::move(chances);
  }
  return Distribution(std::move(data));
}

Distribution exact::distribution_of(SharedTable<Natural> table) {
  auto data = std::make_shared<Distribution::Data>();
  data->counts = std::move(table);
  return Distribution(std::move(data));
}

Distribution::Distribution() : Distribution(exact::distribution_of(std::make_shared<const Table<Probability>>())) {}

Distribution Distribution::from_weights(std::span<const std::int64_t> outcomes, std::span<const Probability> weights) {
  return from_table(outcomes, std::vector<Probability>(weights.begin(), weights.end()));
}

Distribution Distribution::from_counts(std::span<const std::int64_t> outcomes, std::span<const std::uint64_t> counts) {
  return from_table(outcomes, std::vector<Natural>(counts.begin(), counts.end()));
}

std::span<const std::int64_t> Distribution::outcomes() const {
  return data_->counts ? data_->counts->outcomes : data_->chances->outcomes;
}

std::optional<std::size_t> Distribution::index_of(std::int64_t outcome) const {
  const auto all = outcomes();
  const auto place = std::ranges::lower_bound(all, outcome);
  if (place == all.end() || *place != outcome) return std::nullopt;
  return place - all.begin();
}

std::span<const Probability> Distribution::probabilities() const {
  if (!data_->counts) return data_->chances->weights;
  return data_->rounded_counts.get([&] {
    std::vector<Probability> chances;
    chances.reserve(size());
    for (const Natural& count : data_->counts->weights) chances.push_back(exact::ratio(count, data_->counts->total));
    return chances;
  });
}

std::span<const double> Distribution::values() const {
  return data_->values.get([&] {
    std::vector<double> doubles(size());
    std::ranges::transform(probabilities(), doubles.begin(), [](const Probability& chance) { return chance.value(); });
    return doubles;
  });
}

Probability Distribution::probability(std::int64_t outcome) const {
  const auto index = index_of(outcome);
  return index ? probabilities()[*index] : Probability();
}

Probability Distribution::at_least(std::int64_t outcome) const {
  const auto chances = probabilities();
  const auto count = outcomes().end() - std::ranges::lower_bound(outcomes(), outcome);
  const bool whole = !empty() && count == std::ssize(chances) && data_->below.chance.is_zero();
  return tail(data_->above.chance, chances.rbegin(), chances.rbegin() + count, whole);
}

Probability Distribution::at_most(std::int64_t outcome) const {
  const auto chances = probabilities();
  const auto count = std::ranges::upper_bound(outcomes(), outcome) - outcomes().begin();
  const bool whole = !empty() && count == std::ssize(chances) && data_->above.chance.is_zero();
  return tail(data_->below.chance, chances.begin(), chances.begin() + count, whole);
}

std::vector<Probability> Distribution::at_least() const {
  const auto chances = probabilities();
  std::vector<Probability> sums(size());
  tails(data_->above.chance, chances.rbegin(), chances.rend(), data_->below.chance.is_zero(), sums.rbegin());
  return sums;
}

std::vector<Probability> Distribution::at_most() const {
  const auto chances = probabilities();
  std::vector<Probability> sums(size());
  tails(data_->below.chance, chances.begin(), chances.end(), data_->above.chance.is_zero(), sums.begin());
  return sums;
}

Probability Distribution::unlisted() const { return data_->below.chance + data_->above.chance; }

std::optional<std::int64_t> Distribution::min() const {
  if (empty() || data_->below.endless) return std::nullopt;
  return outcomes().front();
}

std::optional<std::int64_t> Distribution::max() const {
  if (empty() || data_->above.endless) return std::nullopt;
  return outcomes().back();
}

std::optional<double> Distribution::mean() const {
  if (data_->whole) return data_->whole->mean;
  if (empty()) return std::nullopt;
  return data_->moments.get([&] { return moments_of(*this); }).mean;
}

std::optional<double> Distribution::sd() const {
  if (data_->whole) return data_->whole->sd;
  if (empty()) return std::nullopt;
  return data_->moments.get([&] { return moments_of(*this); }).sd;
}

std::optional<std::int64_t> Distribution::quantile(double share) const {
  if (!(share >= 0 && share <= 1)) throw Error(Error::Kind::usage, "a quantile's share must be from 0 to 1");
  if (empty()) return std::nullopt;
  // The nearer tail is the accurate one. A tail that equals the share but for rounding counts as reaching it.
  constexpr double rounding = 1e-12;
  const auto chances = probabilities();
  LongSum<Probability> sum;
  if (share <= 0.5) {
    const Probability wanted(share * (1 - rounding));
    sum += data_->below.chance;
    std::size_t i = 0;
    while (i + 1 < chances.size() && (sum += chances[i]).value() < wanted) ++i;
    return outcomes()[i];
  }
  const Probability allowed((1 - share) * (1 + rounding));
  sum += data_->above.chance;
  std::size_t i = chances.size() - 1;
  while (i > 0 && (sum += chances[i]).value() <= allowed) --i;
  return outcomes()[i];
}

}  // namespace oddsmith
