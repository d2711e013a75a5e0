#include "exact/keeps/keep.hpp"

#include <algorithm>
#include <numeric>

namespace oddsmith::exact {

Places::Places(std::span<const dice::Keep::Run> runs, std::int64_t pool_size, Span where)
    : runs_(runs), size_(pool_size), where_(where) {
  const std::int64_t top = runs.front().first;
  const std::int64_t bottom = runs.back().first + runs.back().count;
  highest_first_ = bottom <= pool_size - top;
  first_ = highest_first_ ? top : pool_size - bottom;
  end_ = highest_first_ ? bottom : pool_size - top;
}

Outcome Places::gain(std::int64_t from, std::int64_t to, Outcome face) const {
  const std::int64_t begin = highest_first_ ? from : size_ - to;
  const std::int64_t end = highest_first_ ? to : size_ - from;
  Outcome times = 0;
  for (const auto& run : runs_) {
    const std::int64_t shared = std::min(end, run.first + run.count) - std::max(begin, run.first);
    if (shared <= 0) continue;
    times = dice::apply(Operator::add, times, dice::apply(Operator::multiply, shared, run.times, where_), where_);
  }
  return dice::apply(Operator::multiply, times, face, where_);
}

std::uint64_t common_stride(std::span<const Outcome> faces) {
  std::uint64_t stride = 0;
  for (const Outcome face : faces)
    stride = std::gcd(stride, distance(std::min(face, faces[0]), std::max(face, faces[0])));
  return std::max<std::uint64_t>(stride, 1);
}

template <class W>
Table<W> keep(std::span<const Dice<W>> pool, const Places& places, Budget& budget) {
  const double end = places.end();
  const bool cards = std::ranges::any_of(pool, &Dice<W>::dealt);
  if (pool.size() == 1 && !cards) {
    const Table<W>& die = *pool[0].die;
    const bool dense = die.size() > 1 && die.width() / die.stride() < 4 * die.size();
    return places.leading() && places.end() > 1 && dense ? keep_leading(pool[0], places, budget)
                                                         : keep_alike(pool[0], places, budget);
  }
  if (!cards && (places.leading() || places.first() + 1 == places.end())) {
    // Dealing has a state for each way to share fewer than `end` dice among the groups.
    double dice = 0;
    double by_counts = 1;
    double by_shares = 1;
    for (std::size_t i = 0; i < pool.size(); ++i) {
      dice += pool[i].count;
      by_counts *= std::min(end, pool[i].count + 1.0);
      by_shares *= (end + i) / (i + 1);
    }
    if (pool.size() > 16 || std::min(by_counts, by_shares) * pool.size() > dice * end) {
      const std::vector<Outcome> faces = faces_of(pool, false);
      const bool dense = distance(faces.front(), faces.back()) / common_stride(faces) < 1024 + 64 * faces.size();
      if (dense || pool.size() > 32 || !places.leading() || places.end() == 1) return keep_unlike(pool, places, budget);
    }
  }
  return keep_dealing(pool, places, budget);
}

template Table<Real> keep(std::span<const Dice<Real>>, const Places&, Budget&);
template Table<Natural> keep(std::span<const Dice<Natural>>, const Places&, Budget&);

}  // namespace oddsmith::exact
