#include "exact/rolls/rolls.hpp"

#include <algorithm>
#include <utility>

namespace oddsmith::exact {
namespace {

/// Like dice. A roll is a stack of runs of equal faces, and a step changes only the top two.
template <class W>
class AlikeRolls final : public Rolls<W> {
 public:
  AlikeRolls(const Dice<W>& dice, bool highest_first, Budget& budget)
      : die_(dice.die), count_(dice.count), highest_first_(highest_first), binomial_(budget), memory_(budget) {
    const double cells = (count_ + 1.0) * die_->size();
    const double bytes = table_bytes<W>(cells, words_of_pool<W>({&dice, 1}, budget));
    budget.foresee("sorting this pool", cells, bytes);
    memory_.resize(static_cast<std::size_t>(bytes) / 4096 * 4096);
    powers_.reserve(static_cast<std::size_t>(cells));
    for (std::size_t face = 0; face < die_->size(); ++face) {
      powers_.push_back(weight_of<W>(1));
      for (std::int64_t k = 0; k < count_; ++k) {
        powers_.push_back(powers_.back() * die_->weights[index(face)]);
        budget.spend(words(powers_.back()));
      }
    }
    runs_.resize(std::min<std::size_t>(count_, die_->size()));
    this->roll_.resize(count_);
  }

  void restart() override {
    depth_ = 0;
    fill(0, 0, weight_of<W>(1));
  }

  bool next() override {
    if (runs_[depth_ - 1].face + 1 == die_->size()) --depth_;
    if (depth_ == 0) return false;
    // One die leaves the top run, and takes the next face along with all the dice after it.
    Run& top = runs_[depth_ - 1];
    const std::size_t face = top.face;
    const std::int64_t begin = top.begin + --top.count;
    if (top.count != 0) {
      fill(face + 1, begin, top.before * (binomial_(count_ - top.begin, top.count) * power_of(face, top.count)));
    } else {
      W before = std::move(top.before);
      --depth_;
      fill(face + 1, begin, std::move(before));
    }
    return true;
  }

 private:
  struct Run {
    std::size_t face;
    std::int64_t begin;
    std::int64_t count;
    W before;  ///< The weight of the runs under this one.
  };

  [[nodiscard]] std::size_t index(std::size_t face) const { return highest_first_ ? die_->size() - 1 - face : face; }
  [[nodiscard]] const W& power_of(std::size_t face, std::int64_t k) const { return powers_[face * (count_ + 1) + k]; }

  [[gnu::always_inline]] void fill(std::size_t face, std::int64_t begin, W before) {
    std::fill(this->roll_.begin() + begin, this->roll_.end(), die_->outcomes[index(face)]);
    this->weight_ = before * power_of(face, count_ - begin);
    Run& run = runs_[depth_++];
    run.face = face;
    run.begin = begin;
    run.count = count_ - begin;
    run.before = std::move(before);
  }

  SharedTable<W> die_;
  std::int64_t count_;
  bool highest_first_;
  std::vector<W> powers_;
  std::vector<Run> runs_;
  std::size_t depth_ = 0;  ///< How many of them are in use.
  Binomials<W> binomial_;
  Reservation memory_;
};

/// A hand of cards, as a stack of runs too. Each run takes all that it can, until a step makes it give up one card.
template <class W>
class HandRolls final : public Rolls<W> {
 public:
  HandRolls(const Dice<W>& hand, bool highest_first, Budget& budget)
      : count_(hand.count), faces_(hand.cards.size()), binomial_(budget), memory_(budget) {
    memory_.resize(count_ * sizeof(Outcome) + faces_.size() * (sizeof(Face) + sizeof(Run)));
    std::int64_t later = 0;
    for (std::size_t face = faces_.size(); face-- > 0; later += faces_[face].cards) {
      const std::size_t index = highest_first ? faces_.size() - 1 - face : face;
      faces_[face] = {hand.die->outcomes[index], hand.cards[index], later};
    }
    this->roll_.resize(count_);
  }

  void restart() override {
    runs_.clear();
    fill(0, 0, weight_of<W>(1));
  }

  bool next() override {
    for (; !runs_.empty(); runs_.pop_back()) {
      Run& top = runs_.back();
      const std::size_t face = top.face;
      const std::int64_t begin = top.begin + --top.count;
      if (count_ - begin > faces_[face].later) continue;
      W before = top.count != 0 ? top.before * binomial_(faces_[face].cards, top.count) : std::move(top.before);
      if (top.count == 0) runs_.pop_back();
      fill(face + 1, begin, std::move(before));
      return true;
    }
    return false;
  }

 private:
  struct Face {
    Outcome outcome;
    std::int64_t cards;
    std::int64_t later;
  };
  struct Run {
    std::size_t face;
    std::int64_t begin;
    std::int64_t count;
    W before;
  };

  void fill(std::size_t face, std::int64_t begin, W weight) {
    for (; begin < count_; ++face) {
      const std::int64_t taken = std::min(faces_[face].cards, count_ - begin);
      std::fill_n(this->roll_.begin() + begin, taken, faces_[face].outcome);
      runs_.push_back({face, std::exchange(begin, begin + taken), taken, weight});
      if (taken != faces_[face].cards) weight *= binomial_(faces_[face].cards, taken);
    }
    this->weight_ = std::move(weight);
  }

  std::int64_t count_;
  std::vector<Face> faces_;
  std::vector<Run> runs_;
  Binomials<W> binomial_;
  Reservation memory_;
};

/// Any pool. The start of a sorted roll does not say which groups its dice came from, so each face holds the weight of
/// every state that the dealer may be in.
template <class W>
class DealtRolls final : public Rolls<W> {
 public:
  DealtRolls(std::span<const Dice<W>> pool, bool highest_first, Budget& budget)
      : dealer_(pool, highest_first, budget), levels_(dealer_.faces().size()), memory_(budget) {
    memory_.resize(dealer_.size() * sizeof(Outcome) + levels_.size() * sizeof(Level));
    this->roll_.resize(dealer_.size());
  }

  void restart() override {
    const Way start{0, dealer_.all(), weight_of<W>(1)};
    face_ = 0;
    open(0, {&start, 1});
    descend();
  }

  bool next() override {
    for (; levels_[face_].tried == levels_[face_].ways.size(); --face_) {
      if (face_ == 0) return false;
    }
    descend();
    return true;
  }

 private:
  struct Way {
    std::int64_t taken;
    typename Dealer<W>::Left left;
    W weight;
  };
  struct Level {
    std::vector<Way> ways;  ///< Most dice taken first.
    std::size_t tried = 0;
    std::int64_t begin = 0;  ///< In the roll.
  };

  void open(std::int64_t begin, std::span<const Way> earlier) {
    Level& level = levels_[face_];
    std::vector<Way>& ways = level.ways;
    level.begin = begin;
    level.tried = 0;
    ways.clear();
    for (const Way& way : earlier) {
      dealer_.deal(face_, way.left, [&](std::int64_t taken, auto left, const W& weight) {
        if (ways.size() == ways.capacity()) memory_.grow(ways.size() * (sizeof(Way) + heap_bytes(weight)));
        ways.push_back({taken, left, weight * way.weight});
      });
    }
    std::ranges::sort(
        ways, [](const Way& a, const Way& b) { return a.taken != b.taken ? a.taken > b.taken : a.left < b.left; });
    std::size_t last = 0;
    for (std::size_t i = 1; i < ways.size(); ++i) {
      if (ways[i].left == ways[last].left) {
        ways[last].weight += ways[i].weight;
      } else if (++last != i) {
        ways[last] = std::move(ways[i]);
      }
    }
    ways.resize(last + 1);
  }

  /// Takes the next option at this face, and then the first at each later one, until the roll is full.
  void descend() {
    for (;;) {
      Level& level = levels_[face_];
      const std::size_t first = level.tried;
      const std::int64_t taken = level.ways[first].taken;
      while (level.tried < level.ways.size() && level.ways[level.tried].taken == taken) ++level.tried;
      std::fill_n(this->roll_.begin() + level.begin, taken, dealer_.faces()[face_]);
      if (level.begin + taken == dealer_.size()) {
        this->weight_ = level.ways[first].weight;
        return;
      }
      ++face_;
      open(level.begin + taken, std::span(level.ways).subspan(first, level.tried - first));
    }
  }

  Dealer<W> dealer_;
  std::vector<Level> levels_;
  std::size_t face_ = 0;
  Reservation memory_;
};

double choose(double n, double k) {
  double ways = 1;
  for (std::int64_t i = 1; i <= std::min(k, n - k) && ways < 1e300; ++i) ways = ways * (n - i + 1) / i;
  return ways;
}

double count_hands(std::span<const std::int64_t> cards, std::int64_t count) {
  if (1.0 * cards.size() * count > 1e6) return choose(cards.size(), std::min<double>(count, cards.size()));
  std::vector<double> hands(count + 1);
  hands[0] = 1;
  for (const std::int64_t copies : cards) {
    for (std::int64_t size = count; size > 0; --size) {
      for (std::int64_t k = 1; k <= std::min({copies, size, std::int64_t{64}}); ++k) hands[size] += hands[size - k];
    }
  }
  return std::max(1.0, hands[count]);
}

}  // namespace

template <class W>
std::unique_ptr<Rolls<W>> make_rolls(std::span<const Dice<W>> pool, bool highest_first, Budget& budget) {
  if (pool.size() == 1 && !pool[0].dealt()) return std::make_unique<AlikeRolls<W>>(pool[0], highest_first, budget);
  if (pool.size() == 1) return std::make_unique<HandRolls<W>>(pool[0], highest_first, budget);
  return std::make_unique<DealtRolls<W>>(pool, highest_first, budget);
}

template <class W>
double count_rolls(std::span<const Dice<W>> pool) {
  double product = 1;
  double dice = 0;
  for (const Dice<W>& group : pool) {
    product *= group.dealt() ? count_hands(group.cards, group.count)
                             : choose(group.count + (group.die->size() - 1.0), group.count);
    dice += group.count;
  }
  return pool.size() == 1 ? product : std::min(product, choose(dice + faces_of(pool, true).size() - 1, dice));
}

#define INSTANTIATE(W)                                                                    \
  template std::unique_ptr<Rolls<W>> make_rolls(std::span<const Dice<W>>, bool, Budget&); \
  template double count_rolls(std::span<const Dice<W>>);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
