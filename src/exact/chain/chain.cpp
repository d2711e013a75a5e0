#include "exact/chain/chain.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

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

template <class W>
std::string chance_text(const Chance<W>& chance) {
  if constexpr (is_exact<W>) return to_fraction(chance).get_str();
  const Real share = rounded(chance);
  return share.exponent() == 0 ? fmt::format("{:.9g}", share.value()) : share.to_string();
}

}  // namespace

template <class W>
Chain<W>::Chain(const dice::Die& root, EngineOver<W>& engine, Endless<W>& parts)
    : engine_(engine), budget_(engine.budget()), where_(root->where), memory_(budget_) {
  explore(root, parts);
  decide(parts);
  flow_.emplace(network_, budget_);
  flow_->pour(0, certainty<W>(), certainty<W>());
  visits_.reserve(network_.size());
  flow_->drain([&](Vertex vertex, const Chance<W>& mean) {
    memory_.grow(heap_bytes(mean));
    visits_.push_back({vertex, mean});
  });
  if (!flow_->trapped().is_zero()) {
    fail_within(flow_->trap(),
                "play may never end: it goes on for ever with chance " + chance_text<W>(flow_->trapped()),
                "give a result in the states that it cannot leave");
  }
  find_reaches(parts);
  reach_ = reaches_[0];
  if (!beyond_.is_zero()) open_reach_past_frontier(parts);
}

template <class W>
void Chain<W>::fail_within(std::span<const Vertex> members, const std::string& message, std::string mend) const {
  std::uint32_t function = dice::Unending::no_function;
  for (const Vertex vertex : members) {
    if (const auto* state = vertices_[vertex].node->template as<dice::State>()) function = state->function;
  }
  throw dice::Unending(dice::Unending::Cause::never_ends, function, where_, message, std::move(mend));
}

/// Beyond the frontier, the results are taken to go on as they do near it.
template <class W>
void Chain<W>::open_reach_past_frontier(Endless<W>& parts) {
  Window near = Window::none();
  Window far = Window::none();
  for (const auto& [vertex, visits] : visits_) {
    if (!vertices_[vertex].adds) continue;
    const Window added = parts.reach(vertices_[vertex].adds);
    const bool is_near = rounded(visits) > engine_.endeavour.cut * Real(1e10);
    if (is_exit(vertex)) {
      (is_near ? near : far) = added.hull(is_near ? near : far);
    } else if (!is_near) {
      reach_ = reach_ + added * Window{0, infinity};
    }
  }
  if (far.low < near.low) reach_.low = -infinity;
  if (far.high > near.high) reach_.high = infinity;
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
    Window onward = is_exit(members[0]) && vertices_[members[0]].adds ? Window{0, 0} : Window::none();
    Window added{0, 0};
    for (const Vertex vertex : members) {
      for (const auto& edge : network_.edges(vertex)) {
        if (components.of(edge.to) != component) onward = onward.hull(reaches_[edge.to]);
      }
      if (!vertices_[vertex].adds) continue;
      const Window once = parts.reach(vertices_[vertex].adds);
      added = members.size() == 1 ? once : added.hull(once * Window{0, infinity});
    }
    cycles_up_ |= members.size() > 1 && added.high > 0;
    cycles_down_ |= members.size() > 1 && added.low < 0;
    for (const Vertex vertex : members) reaches_[vertex] = onward.low > onward.high ? onward : onward + added;
  }
}

template <class W>
Balance<W> Chain<W>::mean_at(Vertex vertex, Endless<W>& parts) const {
  const dice::Die& adds = vertices_[vertex].adds;
  if (!adds) return {};
  const std::optional<mpq_class> mean = parts.moments(adds).mean;
  if (!mean) fail(adds->where, "the mean of this cannot be bounded");
  return *mean < 0 ? Balance<W>{{}, magnitude_of<W>(*mean)} : Balance<W>{magnitude_of<W>(*mean), {}};
}

/// The square of a sum is the squares of its terms, plus twice each term times all that came before it. What came
/// before is found by letting each reward's mean flow on through the chain.
template <class W>
Moments Chain<W>::moments(Endless<W>& parts) {
  // Many vertices add the same die, and fractions are slow, so their flows are gathered first.
  struct Term {
    Moments added;
    Chance<W> size;  ///< Of its mean.
    Chance<W> visits = {};
    Balance<W> before = {};
  };
  std::vector<Term> terms;
  boost::unordered_flat_map<const dice::Node*, std::size_t> places;
  const auto term_at = [&](Vertex vertex) -> Term& { return terms[places.at(vertices_[vertex].adds.get())]; };
  for (const auto& [vertex, visits] : visits_) {
    const dice::Die& adds = vertices_[vertex].adds;
    if (!adds) continue;
    if (places.try_emplace(adds.get(), terms.size()).second) {
      const Moments added = parts.moments(adds);
      if (!added.variance) return {};
      terms.push_back({added, magnitude_of<W>(*added.mean)});
    }
    budget_.spend(steps_of(visits));
    term_at(vertex).visits += visits;
  }
  for (const int sign : {1, -1}) {
    for (const auto& [vertex, visits] : visits_) {
      if (!has_reward(vertex) || sgn(*term_at(vertex).added.mean) != sign) continue;
      flow_->pour(after_reward(vertex), visits, term_at(vertex).size);
    }
    flow_->drain([&](Vertex vertex, const Chance<W>& before) {
      if (vertices_[vertex].adds) (sign == 1 ? term_at(vertex).before.gain : term_at(vertex).before.loss) += before;
    });
  }

  Moments whole{mpq_class(), mpq_class(), is_exact<W>};
  mpq_class square;
  for (const auto& [added, size, visits, before] : terms) {
    const mpq_class times = to_fraction(visits);
    whole.exact &= added.exact;
    *whole.mean += times * *added.mean;
    square += times * (*added.variance + *added.mean * *added.mean) +
              2 * (to_fraction(before.gain) - to_fraction(before.loss)) * *added.mean;
  }
  whole.variance = square - *whole.mean * *whole.mean;
  // Results that grow as fast as their chances fall leave a figure unknown.
  if (const auto furthest = static_cast<double>(reaches_[0].magnitude());
      !beyond_.is_zero() && std::isfinite(furthest)) {
    const double pull = 1e11 * beyond_.value() * furthest;
    if (pull * furthest > 1 + whole.variance->get_d()) whole.variance.reset();
    if (pull > 1 + std::abs(whole.mean->get_d())) return {};
  }
  return whole;
}

template <class W>
double Chain<W>::mean_steps() const {
  Real steps;
  for (const auto& [vertex, visits] : visits_) {
    if (vertices_[vertex].node->template is<dice::State>()) steps += rounded(visits);
  }
  return steps.value();
}

template class Chain<Real>;
template class Chain<Natural>;

}  // namespace oddsmith::exact
