#include <algorithm>

#include "base/budget.hpp"
#include "base/format.hpp"
#include "base/source.hpp"
#include "oddsmith/random/draw.hpp"
#include "oddsmith/random/sample.hpp"

namespace oddsmith {

void Raffle::exclude(std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail({}, fmt::format("cannot exclude '{}': nobody has exactly that name", name));
  tickets.at(found - names.begin()) = 0;
}

void Raffle::draw(const DrawOptions& options, Rng& rng, const PickSink& sink) const {
  if (names.size() != tickets.size())
    throw Error(Error::Kind::usage, "a raffle needs one number of tickets for each name");
  WeightedSampler sampler(tickets);
  sampler.require(options.count);
  if (options.count == 0) return;
  Budget budget(options.limits);
  std::vector<std::uint64_t> winners(options.count);
  for (std::uint64_t done = 0; done < options.times; ++done) {
    sampler.draw(winners, rng);
    if (options.sorted)
      std::ranges::sort(winners, {}, [&](std::uint64_t index) -> const std::string& { return names[index]; });
    sink(winners);
    budget.spend(winners.size() * 50);
  }
}

}  // namespace oddsmith
