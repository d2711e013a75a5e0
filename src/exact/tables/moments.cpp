#include "exact/tables/moments.hpp"

namespace oddsmith::exact {

template <class W>
std::pair<W, W> pulls(std::span<const Outcome> outcomes, std::span<const W> weights, Outcome centre) {
  // Both sides are added from the outside in, so that they are exactly equal for a symmetric die.
  LongSum<W> down;
  LongSum<W> up;
  for (std::size_t i = 0; i < outcomes.size() && outcomes[i] < centre; ++i) {
    down += weights[i] * weight_of<W>(distance(outcomes[i], centre));
  }
  for (std::size_t i = outcomes.size(); i-- > 0 && outcomes[i] > centre;) {
    up += weights[i] * weight_of<W>(distance(centre, outcomes[i]));
  }
  return {down.value(), up.value()};
}

/// The means are measured from an outcome of the dice, so a large part that they share costs no digits.
template <class W>
bool has_higher_mean(const Table<W>& a, const Table<W>& b) {
  const Outcome centre = a.outcomes[std::ranges::max_element(a.weights) - a.weights.begin()];
  const auto [a_down, a_up] = pulls<W>(a.outcomes, a.weights, centre);
  const auto [b_down, b_up] = pulls<W>(b.outcomes, b.weights, centre);
  const W for_a = a_up * b.total + b_down * a.total;
  W for_b = b_up * a.total + a_down * b.total;
  if constexpr (!is_exact<W>) {
    const Real both = a.total * b.total;
    for_b += Real(tie_margin(((for_a + for_b) / both).value())) * both;
  }
  return for_a > for_b;
}

#define INSTANTIATE(W)                                             \
  template bool has_higher_mean(const Table<W>&, const Table<W>&); \
  template std::pair<W, W> pulls(std::span<const Outcome>, std::span<const W>, Outcome);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
