#include "exact/tables/regroup.hpp"

#include "exact/tables/accumulator.hpp"
#include "exact/tables/distribution_data.hpp"

namespace oddsmith::exact {
namespace {

template <class W>
Table<W> regrouped(const Table<W>& table, const std::function<Outcome(Outcome)>& group, Budget& budget) {
  Accumulator<W> sums(budget);
  for (std::size_t i = 0; i < table.size(); ++i) sums.add(group(table.outcomes[i]), table.weights[i]);
  return sums.take();
}

template <class W>
Distribution reduced(Table<W> table, Budget& budget) {
  table.reduce(budget);
  return distribution_of(std::make_shared<const Table<W>>(std::move(table)));
}

Distribution with_unlisted(Table<Real> chances, const Real& unlisted, std::optional<Means> whole = {}) {
  auto data = std::make_shared<Distribution::Data>();
  chances.total = Real(1);
  data->chances = std::make_shared<const Table<Real>>(std::move(chances));
  data->above = {true, unlisted, {}};
  data->whole = std::move(whole);
  return Distribution(std::move(data));
}

}  // namespace

Distribution regrouped(const Distribution& distribution, const std::function<Outcome(Outcome)>& group, Budget& budget) {
  if (distribution.empty()) return distribution;
  const Distribution::Data& data = distribution.data();
  if (data.counts) return reduced(regrouped(*data.counts, group, budget), budget);
  Table<Real> chances = regrouped(*data.chances, group, budget);
  if (distribution.unlisted().is_zero()) return reduced(std::move(chances), budget);
  divide_by_total(chances);
  return with_unlisted(std::move(chances), distribution.unlisted());
}

Distribution worth_listing(const Distribution& distribution) {
  const Real error = distribution.unlisted();
  if (error.is_zero()) return distribution;
  const SharedTable<Real>& all = distribution.data().chances;
  std::vector<Real> ascending = all->weights;
  std::sort(ascending.begin(), ascending.end());
  Real least = error * Real(1e10);
  for (Real left = error; const Real& chance : ascending) {
    left += chance;
    if (left < Real(0.999e-12)) continue;
    least = std::max(least, chance);
    break;
  }
  Table<Real> listed;
  Real unlisted = error;
  for (std::size_t i = 0; i < all->size(); ++i) {
    all->weights[i] < least ? void(unlisted += all->weights[i]) : listed.append(all->outcomes[i], all->weights[i]);
  }
  const Distribution whole = distribution_of(all);
  if (listed.size() == all->size()) return whole;
  return with_unlisted(std::move(listed), unlisted, {{whole.mean(), whole.sd(), {}, {}}});
}

}  // namespace oddsmith::exact
