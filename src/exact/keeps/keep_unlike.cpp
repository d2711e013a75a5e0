// Keeping dice of many kinds.
//
// Break ties by the order of the dice, so that exactly one die takes the last kept place. Given its face, a die that is
// listed ahead of it comes before it from that face up, and one that is listed behind only above that face. So the dice
// can be taken one at a time, knowing only whether that die has been met, and how many have come before it.

#include <algorithm>
#include <cmath>
#include <tuple>

#include "exact/keeps/keep.hpp"
#include "exact/sums/convolve.hpp"
#include "exact/tables/accumulator.hpp"

namespace oddsmith::exact {
namespace {

/// The machine's number that stands in for a weight wherever it can hold them all, at several times the speed.
template <class W>
using Plain = std::conditional_t<is_exact<W>, __uint128_t, double>;

template <class T>
constexpr bool is_plain = std::is_same_v<T, double> || std::is_same_v<T, __uint128_t>;

/// Longer rows of faces gain more from the methods of `convolve`.
constexpr std::size_t most_plain_faces = 48;

template <class W>
bool fits_plain(std::span<const Dice<W>> pool) {
  double bits = 0;
  for (const auto& [count, die, cards] : pool) {
    if constexpr (is_exact<W>) {
      bits += count * (die->total.small() ? std::log2(die->total.word()) : HUGE_VAL);
    } else {
      bits += count * std::max(die->total.log(), -std::ranges::min(die->weights).log()) / std::log(2);
    }
  }
  return bits < (is_exact<W> ? 127 : 1000);
}

template <class T, class W>
T held_as(const W& weight) {
  if constexpr (!is_plain<T>) {
    return weight;
  } else if constexpr (is_exact<W>) {
    return weight.word();
  } else {
    return weight.value();
  }
}

template <class W, class T>
W weight_from(const T& held) {
  if constexpr (is_plain<T> && is_exact<W>) {
    return Natural::from_limbs({{static_cast<Natural::Limb>(held), static_cast<Natural::Limb>(held >> 64)}});
  } else {
    return W(held);
  }
}

/// Adds the product of two rows, which may have zeros anywhere, to `sums`.
template <class T>
void add_convolved(std::vector<T>& sums, std::span<const T> row, std::span<const T> faces, Budget& budget) {
  std::size_t shift = 0;
  for (std::span<const T>* factor : {&row, &faces}) {
    while (!factor->empty() && factor->back() == T()) *factor = factor->first(factor->size() - 1);
    if (factor->empty()) return;
    for (; factor->front() == T(); ++shift) *factor = factor->subspan(1);
  }
  const std::size_t length = row.size() + faces.size() - 1;
  if (sums.size() < shift + length) sums.resize(shift + length);
  if constexpr (is_plain<T>) {
    budget.spend(row.size() * faces.size());
    for (const T factor : faces) {
      T* const to = &sums[shift++];
      for (std::size_t i = 0; i < row.size(); ++i) to[i] += factor * row[i];
    }
  } else {
    std::vector<T> product(length);
    convolve<T>(row, faces, product, budget);
    for (std::size_t i = 0; i < length; ++i) sums[shift + i] += product[i];
  }
}

/// A die seen from the face at the last kept place. Rows count what a die adds beyond that face, in strides.
template <class T>
struct Split {
  template <class W>
  Split(const Table<W>& die, Outcome face, std::uint64_t stride, const Places& places) {
    std::vector<LongSum<W>> better(1);
    LongSum<W> worse;
    for (std::size_t i = 0; i < die.size(); ++i) {
      const auto [low, high] = std::minmax(die.outcomes[i], face);
      if (low == high) {
        at = held_as<T>(die.weights[i]);
      } else if ((low == face) != places.highest_first()) {
        worse += die.weights[i];
      } else {
        const std::size_t beyond = places.leading() && places.end() > 1 ? distance(low, high) / stride : 0;
        better.resize(std::max(better.size(), beyond + 1));
        better[beyond] += die.weights[i];
      }
    }
    after = held_as<T>(worse.value());
    for (const LongSum<W>& weight : better) above.push_back(held_as<T>(weight.value()));
    from = above;
    from[0] += at;
  }

  [[nodiscard]] bool can_come_before() const { return from.back() != T(); }

  T at{};
  T after{};
  std::vector<T> above;
  std::vector<T> from;  ///< The face and those above it.
};

/// The sums of the dice that come before the last kept place, by their number.
template <class T>
class Sums {
 public:
  Sums(std::int64_t end, Budget& budget) : budget_(budget), ahead_(end), behind_(end) {}

  void restart(const T& one) {
    for (std::size_t before = 0; before < ahead_.size(); ++before) ahead_[before].clear(), behind_[before].clear();
    ahead_[0].push_back(one);
    most_ = 0;
  }

  /// At most `still_to_come` of the later dice can come before the place, so smaller counts are left out.
  void add(const Split<T>& die, std::int64_t still_to_come) {
    const std::int64_t last = std::ssize(ahead_) - 1;
    if (die.can_come_before()) most_ = std::min(most_ + 1, last);
    const T not_above = die.after + die.at;
    budget_.spend(20 * most_);
    for (std::int64_t before = most_; before >= std::max<std::int64_t>(0, last - still_to_come); --before) {
      for (T& sum : behind_[before]) sum *= not_above;
      add_convolved<T>(behind_[before], ahead_[before], {&die.at, 1}, budget_);
      for (T& sum : ahead_[before]) sum *= die.after;
      if (before == 0) return;
      add_convolved<T>(behind_[before], behind_[before - 1], die.above, budget_);
      add_convolved<T>(ahead_[before], ahead_[before - 1], die.from, budget_);
    }
  }

  /// Once every die is added, the sums of the rolls that put the face at the last kept place.
  [[nodiscard]] std::span<const T> complete() const { return behind_.back(); }

 private:
  Budget& budget_;
  std::vector<std::vector<T>> ahead_;   ///< While the die at the last kept place is still to come...
  std::vector<std::vector<T>> behind_;  ///< ...and once it has been met.
  std::int64_t most_ = 0;
};

template <class T, class W>
Table<W> keep_as(std::span<const Dice<W>> pool, std::span<const Outcome> faces, const Places& places, Budget& budget) {
  const std::uint64_t stride = common_stride(faces);
  const std::uint64_t step = (places.highest_first() ? stride : -stride) * places.times();
  Accumulator<W> result(budget);
  Sums<T> sums(places.end(), budget);
  std::vector<Split<T>> splits;
  for (const Outcome face : faces) {
    splits.clear();
    std::int64_t still_to_come = 0;
    for (const Dice<W>& group : pool) {
      if (splits.emplace_back(*group.die, face, stride, places).can_come_before()) still_to_come += group.count;
      budget.spend(10 * group.die->size());
    }
    if (still_to_come < places.end()) continue;
    sums.restart(held_as<T>(weight_of<W>(1)));
    for (std::size_t group = 0; group < pool.size(); ++group) {
      const Split<T>& die = splits[group];
      for (std::int64_t i = 0; i < pool[group].count; ++i) sums.add(die, still_to_come -= die.can_come_before());
    }
    Outcome outcome = places.gain(0, places.end(), face);
    for (const T& weight : sums.complete()) {
      if (weight != T()) result.add(outcome, weight_from<W>(weight));
      outcome = advanced(outcome, step);
    }
  }
  return result.take();
}

}  // namespace

template <class W>
Table<W> keep_unlike(std::span<const Dice<W>> pool, const Places& places, Budget& budget) {
  const std::vector<Outcome> faces = faces_of(pool, places.highest_first());
  for (const Outcome extreme : {faces.front(), faces.back()}) std::ignore = places.gain(0, places.end(), extreme);

  // Narrow dice go first, which keeps the rows short for longest.
  std::vector<Dice<W>> groups(pool.begin(), pool.end());
  std::ranges::stable_sort(groups, {}, [](const Dice<W>& group) { return group.die->width(); });

  const double end = places.end();
  const auto [low, high] = std::minmax(faces.front(), faces.back());
  const double width = places.leading() && end > 1 ? distance(low, high) / common_stride(faces) : 0;
  const double cells = end * (2 + end * width);
  const double words = words_of_pool(pool, budget);
  double dice = 0;
  for (const Dice<W>& group : pool) dice += group.count;
  const double bytes = table_bytes<W>(cells, words) + 64 * end;
  budget.foresee("keeping these dice", faces.size() * (dice - end + 1) * cells * words / 16, bytes);
  const Reservation held(budget, static_cast<std::size_t>(bytes));
  return width < most_plain_faces && fits_plain(pool) ? keep_as<Plain<W>, W>(groups, faces, places, budget)
                                                      : keep_as<W, W>(groups, faces, places, budget);
}

template Table<Real> keep_unlike(std::span<const Dice<Real>>, const Places&, Budget&);
template Table<Natural> keep_unlike(std::span<const Dice<Natural>>, const Places&, Budget&);

}  // namespace oddsmith::exact
