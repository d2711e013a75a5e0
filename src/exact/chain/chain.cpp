#include "exact/chain/chain.hpp"

#include "base/format.hpp"

namespace oddsmith::exact {
namespace {

template <class W>
Chance<W> magnitude_of(const mpq_class& number) {
  if constexpr (is_exact<W>) {
    return {from_gmp(number.get_num()), from_gmp(number.get_den())};
  } else {
    return Real(std::abs(number.get_d()));
  }
}

mpq_class fraction_of(const Real& chance) { return chance.value(); }

mpq_class fraction_of(const Ratio& chance) {
  const Ratio lowest = cancelled(chance);
  return {to_gmp(lowest.above), to_gmp(lowest.below)};
}

template <class W>
[[noreturn]] void fail_never_ending(const Chance<W>& chance, Span where) {
  const Real share = rounded(chance);
  std::string text = share.exponent() == 0 ? fmt::format("{:.9g}", share.value()) : share.to_string();
  if constexpr (is_exact<W>) text = fraction_of(chance).get_str();
  fail(where, fmt::format("play may never end: it goes on for ever with chance {}", text),
       "give a result in the states that it cannot leave");
}

}  // namespace

template <class W>
Chain<W>::Chain(const dice::Die& root, EngineOver<W>& engine, Endless<W>& parts)
    : engine_(engine), budget_(engine.budget()), where_(root->where), memory_(budget_) {
  explore(root, parts);
  decide(parts);
  flow_.emplace(network_, budget_);
  flow_->pour(0, certainty<W>());
  visits_ = flow_->drain();
  if (!flow_->trapped().is_zero()) fail_never_ending<W>(flow_->trapped(), where_);
  for (const auto& visit : visits_) memory_.grow(heap_bytes(visit.mean));
  find_reaches(parts);
}

template <class W>
void Chain<W>::find_reaches(Endless<W>& parts) {
  const Components& components = flow_->components();
  reaches_.resize(network_.size());
  // Visits come component by component, and only for those that play gets to.
  for (std::size_t end = visits_.size(); end > 0;) {
    const std::uint32_t component = components.of(visits_[end - 1].vertex);
    const std::span<const Vertex> members = components[component];
    end -= members.size();
    Window onward = is_exit(members[0]) ? Window{0, 0} : Window{infinity, -infinity};
    Window added{0, 0};
    for (const Vertex vertex : members) {
      for (const auto& edge : network_.edges(vertex)) {
        if (components.of(edge.to) != component) onward = onward.hull(reaches_[edge.to]);
      }
      if (!stations_[vertex].adds) continue;
      const Window once = parts.reach(stations_[vertex].adds);
      added = members.size() == 1 ? once : added.hull(once * Window{0, infinity});
    }
    cycles_up_ |= members.size() > 1 && added.high > 0;
    cycles_down_ |= members.size() > 1 && added.low < 0;
    for (const Vertex vertex : members) reaches_[vertex] = onward + added;
  }
}

template <class W>
Balance<W> Chain<W>::mean_at(Vertex vertex, Endless<W>& parts) const {
  const dice::Die& adds = stations_[vertex].adds;
  if (!adds) return {};
  const std::optional<mpq_class> mean = parts.moments(adds).mean;
  if (!mean) fail(adds->where, "the mean of this cannot be bounded");
  return *mean < 0 ? Balance<W>{{}, magnitude_of<W>(*mean)} : Balance<W>{magnitude_of<W>(*mean), {}};
}

/// The square of a sum is the squares of its terms, plus twice each term times all that came before it. What came
/// before is found by letting each toll's mean flow on through the chain.
template <class W>
Moments Chain<W>::moments(Endless<W>& parts) {
  Moments whole{mpq_class(), mpq_class(), is_exact<W>};
  std::vector<mpq_class> means(network_.size());
  mpq_class square;
  for (const auto& [vertex, visits] : visits_) {
    if (!stations_[vertex].adds) continue;
    const Moments added = parts.moments(stations_[vertex].adds);
    if (!added.variance) return {};
    means[vertex] = *added.mean;
    whole.exact &= added.exact;
    *whole.mean += fraction_of(visits) * *added.mean;
    square += fraction_of(visits) * (*added.variance + *added.mean * *added.mean);
  }
  for (const int sign : {1, -1}) {
    for (const auto& [vertex, visits] : visits_) {
      if (is_toll(vertex) && sgn(means[vertex]) == sign) {
        flow_->pour(after_toll(vertex), visits * magnitude_of<W>(means[vertex]));
      }
    }
    for (const auto& [vertex, before] : flow_->drain()) {
      if (means[vertex] != 0) square += 2 * sign * fraction_of(before) * means[vertex];
    }
  }
  whole.variance = square - *whole.mean * *whole.mean;
  return whole;
}

template <class W>
double Chain<W>::mean_steps() const {
  Real steps;
  for (const auto& [vertex, visits] : visits_) {
    if (stations_[vertex].node->template as<dice::State>() != nullptr) steps += rounded(visits);
  }
  return steps.value();
}

template class Chain<Real>;
template class Chain<Natural>;

}  // namespace oddsmith::exact
