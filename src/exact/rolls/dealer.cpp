#include "exact/rolls/dealer.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace oddsmith::exact {

template <class W>
const std::uint64_t* Binomials<W>::small_row(std::int64_t n) {
  static constexpr auto triangle = [] {
    std::array<std::uint64_t, small_rows*(small_rows + 1) / 2> cells{};
    for (std::int64_t row = 0, cell = 0; row < small_rows; ++row) {
      for (std::int64_t k = 0; k <= row; ++k, ++cell) {
        cells[cell] = k == 0 || k == row ? 1 : cells[cell - row - 1] + cells[cell - row];
      }
    }
    return cells;
  }();
  return &triangle[n * (n + 1) / 2];
}

template <class W>
W Binomials<W>::large(std::int64_t n, std::int64_t k) {
  std::vector<W>& row = rows_[n];
  for (std::int64_t i = std::ssize(row); i <= k; ++i) {
    row.push_back(i == 0 ? weight_of<W>(1) : rescaled(row.back(), n - i + 1, i));
    budget_.spend(10 + 3 * words(row.back()));
    memory_.grow(2 * sizeof(W) + heap_bytes(row.back()));
  }
  return row[k];
}

template <class W>
std::vector<Outcome> faces_of(std::span<const Dice<W>> pool, bool highest_first) {
  std::vector<Outcome> faces;
  for (const Dice<W>& group : pool) {
    std::vector<Outcome> merged;
    merged.reserve(faces.size() + group.die->size());
    std::ranges::set_union(faces, group.die->outcomes, std::back_inserter(merged));
    faces = std::move(merged);
  }
  if (highest_first) std::ranges::reverse(faces);
  return faces;
}

template <class W>
double words_of_pool(std::span<const Dice<W>> pool, Budget& budget) {
  // Beyond this the exponents of Reals could run out.
  constexpr std::int64_t most_dice = std::int64_t{1} << 48;
  double most = 1;
  double faces = 0;
  for (const Dice<W>& group : pool) {
    if (group.count > most_dice) refuse({}, "a pool of more than 2.8e14 dice cannot be sorted");
    most += words_of_power(group.die->total, group.count) - 1;
    faces += group.die->size();
  }
  foresee_counts(most, budget);
  budget.foresee("counting the rolls of this pool", faces * product_steps(most, most), 64 * most);
  return most;
}

template <class W>
Dealer<W>::Dealer(std::span<const Dice<W>> pool, bool highest_first, Budget& budget)
    : budget_(budget), faces_(faces_of(pool, highest_first)), binomial_(budget), memory_(budget) {
  words_of_pool(pool, budget);
  memory_.resize(pool.size() * (faces_.size() + 1) * sizeof(Share));
  int shift = 0;
  for (const Dice<W>& dice : pool) {
    const int bits = std::bit_width(static_cast<std::uint64_t>(dice.count));
    if (shift + bits > 64) refuse({}, "this pool has too many kinds of dice to be sorted");
    Group& group =
        groups_.emplace_back(std::vector<Share>(faces_.size() + 1), dice.dealt(), shift, (Left{1} << bits) - 1);
    all_ |= static_cast<Left>(dice.count) << shift;
    size_ += dice.count;
    shift += bits;

    const Table<W>& die = *dice.die;
    LongSum<W> weight_on;
    for (std::size_t face = faces_.size(), seen = 0; face-- > 0;) {
      Share& share = group.shares[face];
      const std::size_t i = highest_first ? seen : die.size() - 1 - seen;
      if (seen < die.size() && die.outcomes[i] == faces_[face]) {
        share.weight = die.weights[i];
        if (group.dealt) share.cards = dice.cards[i];
        weight_on += share.weight;
        ++seen;
      }
      share.weight_on = weight_on.value();
      share.cards_on = share.cards + group.shares[face + 1].cards_on;
    }
    budget.spend(20 * faces_.size());
  }
}

template <class W>
void Dealer<W>::extend_powers(Share& share, std::int64_t exponent) {
  std::size_t bytes = 0;
  if (share.powers.empty()) {
    budget_.foresee("sorting this pool", 0, 1.0 * exponent * sizeof(W));
    share.powers.reserve(std::max<std::int64_t>(exponent + 1, 8));
    share.powers.push_back(weight_of<W>(1));
  }
  while (std::ssize(share.powers) <= exponent) {
    budget_.spend(product_steps(share.powers.back(), share.weight));
    share.powers.push_back(share.powers.back() * share.weight);
    bytes += 2 * sizeof(W) + heap_bytes(share.powers.back());
    if (bytes > 4096) memory_.grow(std::exchange(bytes, 0));
  }
  memory_.grow(bytes);
}

template <class W>
W Dealer<W>::rest(std::size_t group, std::size_t face, std::int64_t left) {
  const Share& here = groups_[group].shares[face];
  if (groups_[group].dealt) return left <= here.cards_on ? binomial_(here.cards_on, left) : W();
  W weight = power(here.weight_on, left);
  budget_.spend(10 + product_steps(weight, weight) / 2);
  return weight;
}

template <class W>
W Dealer<W>::rest(std::size_t face, Left state) {
  W weight = rest(0, face, left(state, 0));
  for (std::size_t group = 1; group < groups_.size(); ++group) weight *= rest(group, face, left(state, group));
  return weight;
}

#define INSTANTIATE(W)                                                    \
  template class Binomials<W>;                                            \
  template class Dealer<W>;                                               \
  template std::vector<Outcome> faces_of(std::span<const Dice<W>>, bool); \
  template double words_of_pool(std::span<const Dice<W>>, Budget&);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
