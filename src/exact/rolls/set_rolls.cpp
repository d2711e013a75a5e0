#include "exact/rolls/set_rolls.hpp"

#include <algorithm>

#include "exact/sums/convolve.hpp"

namespace oddsmith::exact {
namespace {

constexpr std::int64_t most_dice = 1000;

template <class W>
std::int64_t largest_set(const Dice<W>& dice) {
  return dice.dealt() ? std::min(dice.cards[0], dice.count) : dice.count;
}

template <class W>
class SetRolls final : public Rolls<W> {
 public:
  SetRolls(const Dice<W>& dice, bool highest_first, Budget& budget)
      : dice_(dice), faces_(std::ssize(dice.die->outcomes)), highest_first_(highest_first), budget_(budget) {}

  void restart() override {
    sets_.clear();
    complete(dice_.count, largest_set(dice_));
  }

  /// Takes a die from the last set that can spare one, given that no later set may be larger.
  bool next() override {
    for (std::int64_t later = 0; !sets_.empty(); later += sets_.back(), sets_.pop_back()) {
      if (later + 1 > (sets_.back() - 1) * (faces_ - std::ssize(sets_))) continue;
      complete(later + 1, --sets_.back());
      return true;
    }
    return false;
  }

 private:
  void complete(std::int64_t left, std::int64_t largest) {
    for (; left > 0; left -= sets_.back()) sets_.push_back(std::min(left, largest));
    this->roll_.clear();
    this->weight_ = weight_of<W>(1);
    std::int64_t first_of_size = 0;
    for (std::int64_t i = 0; i < std::ssize(sets_); ++i) {
      const std::int64_t choices = dice_.dealt() ? dice_.cards[0] : dice_.count - std::ssize(this->roll_);
      this->weight_ *= binomial_(choices, sets_[i]);
      this->roll_.insert(this->roll_.end(), sets_[i], dice_.die->outcomes[highest_first_ ? faces_ - 1 - i : i]);
      if (i + 1 < std::ssize(sets_) && sets_[i + 1] == sets_[i]) continue;
      // Sets of one size share out their faces in no order.
      this->weight_ *= binomial_(faces_ - first_of_size, i + 1 - first_of_size);
      first_of_size = i + 1;
    }
    budget_.spend(dice_.count + 10 * sets_.size() * words(this->weight_));
  }

  Dice<W> dice_;
  std::int64_t faces_;
  bool highest_first_;
  Budget& budget_;
  Binomials<W> binomial_{budget_};
  std::vector<std::int64_t> sets_;  ///< Descending.
};

}  // namespace

template <class W>
bool has_like_faces(std::span<const Dice<W>> pool) {
  return pool.size() == 1 && pool[0].count <= most_dice && is_level<W>(pool[0].die->weights) &&
         is_level<std::int64_t>(pool[0].cards);
}

template <class W>
std::unique_ptr<Rolls<W>> make_set_rolls(const Dice<W>& dice, bool highest_first, Budget& budget) {
  return std::make_unique<SetRolls<W>>(dice, highest_first, budget);
}

/// The partitions that fit in a box are the coefficients of a Gaussian binomial, which is symmetric.
template <class W>
double count_set_rolls(const Dice<W>& dice) {
  const std::int64_t sets = std::min<std::int64_t>(std::ssize(dice.die->outcomes), dice.count);
  const std::int64_t largest = largest_set(dice);
  const std::int64_t size = std::min(dice.count, sets * largest - dice.count);
  std::vector<double> partitions(size + 1);
  partitions[0] = 1;
  for (std::int64_t i = 1; i <= sets; ++i) {
    for (std::int64_t n = size; n >= largest + i; --n) partitions[n] -= partitions[n - largest - i];
    for (std::int64_t n = i; n <= size; ++n) partitions[n] += partitions[n - i];
  }
  return std::max(1.0, partitions[size]);
}

#define INSTANTIATE(W)                                                              \
  template bool has_like_faces(std::span<const Dice<W>>);                           \
  template std::unique_ptr<Rolls<W>> make_set_rolls(const Dice<W>&, bool, Budget&); \
  template double count_set_rolls(const Dice<W>&);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
