#include "exact/regroup.hpp"

#include "exact/accumulator.hpp"
#include "exact/distribution_data.hpp"

namespace oddsmith::exact {
namespace {

template <class W>
Distribution regrouped(const Table<W>& table, const std::function<Outcome(Outcome)>& group, Budget& budget) {
  Accumulator<W> sums(budget);
  for (std::size_t i = 0; i < table.size(); ++i) sums.add(group(table.outcomes[i]), table.weights[i]);
  Table<W> result = sums.take();
  result.reduce(budget);
  return distribution_of(std::make_shared<const Table<W>>(std::move(result)));
}

}  // namespace

Distribution regrouped(const Distribution& distribution, const std::function<Outcome(Outcome)>& group, Budget& budget) {
  if (distribution.empty()) return distribution;
  const Distribution::Data& data = distribution.data();
  return data.counts ? regrouped(*data.counts, group, budget) : regrouped(*data.chances, group, budget);
}

}  // namespace oddsmith::exact
