#include "dice/staircase.hpp"

namespace oddsmith::dice {

Staircase Staircase::between(Outcome low, Outcome high) {
  Staircase set;
  if (low > high) return set;
  set.set_from(low, 1);
  if (high != highest_outcome) set.set_from(high + 1, 0);
  return set;
}

Staircase Staircase::counting(std::span<const Outcome> values) {
  std::vector<Outcome> sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  Staircase counts;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto last = std::upper_bound(first, sorted.end(), *first);
    counts.set_from(*first, last - first);
    if (*first != highest_outcome) counts.set_from(*first + 1, 0);
    first = last;
  }
  return counts;
}

void Staircase::set_from(Outcome from, Outcome value) {
  if (steps_.back().from == from) steps_.pop_back();
  if (steps_.empty() || steps_.back().value != value) steps_.push_back({from, value});
}

Staircase Staircase::combined(Operator op, const Staircase& other) const {
  std::vector<Step> edges;
  std::ranges::merge(steps_, other.steps_, std::back_inserter(edges), {}, &Step::from, &Step::from);
  Staircase result;
  for (const Step& edge : edges) result.set_from(edge.from, apply(op, (*this)(edge.from), other(edge.from), {}));
  return result;
}

Bounds Staircase::image(const Bounds& domain) const {
  const Outcome first = (*this)(domain.low);
  Bounds bounds{first, first, false};
  for (const Step& step : steps_) {
    if (step.from <= domain.low || step.from > domain.high) continue;
    bounds.low = std::min(bounds.low, step.value);
    bounds.high = std::max(bounds.high, step.value);
  }
  return bounds;
}

}  // namespace oddsmith::dice
