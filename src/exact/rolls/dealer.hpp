#pragma once

// A sorted roll can be dealt face by face: at each face in turn, some of the dice that are left take it. That is the
// step of every dynamic programme over a pool (Liu 2022, "Icepool"), and this file has its weights.

#include <boost/unordered/unordered_flat_map.hpp>
#include <span>
#include <vector>

#include "exact/tables/table.hpp"

namespace oddsmith::exact {

/// One group of a pool, solved.
template <class W>
struct Dice {
  std::int64_t count;
  SharedTable<W> die;
  std::vector<std::int64_t> cards;  ///< For a hand of cards, how many of each outcome the deck has; else empty.

  [[nodiscard]] bool dealt() const { return !cards.empty(); }
};

/// Binomial coefficients, kept as they are asked for.
template <class W>
class Binomials {
 public:
  explicit Binomials(Budget& budget) : budget_(budget), memory_(budget) {}

  /// `n` choose `k`, where `k` is from 0 to `n`.
  W operator()(std::int64_t n, std::int64_t k) {
    return n < small_rows ? weight_of<W>(small_row(n)[k]) : large(n, std::min(k, n - k));
  }

 private:
  static constexpr std::int64_t small_rows = 64;
  static const std::uint64_t* small_row(std::int64_t n);
  W large(std::int64_t n, std::int64_t k);

  Budget& budget_;
  boost::unordered_flat_map<std::int64_t, std::vector<W>> rows_;
  Reservation memory_;
};

/// The weights of dealing a pool's dice to its faces. The product of `ways` over all faces and groups is the weight of
/// one sorted roll, out of `total`.
template <class W>
class Dealer {
 public:
  /// How many dice each group has left, packed into one word. It falls as dice are dealt, and ends at 0.
  using Left = std::uint64_t;

  struct Options {
    std::int64_t least;
    std::int64_t most;
  };

  Dealer(std::span<const Dice<W>> pool, bool highest_first, Budget& budget);

  /// The outcomes of all the groups, in the order of dealing. A `face` below is a place in this.
  [[nodiscard]] std::span<const Outcome> faces() const { return faces_; }
  [[nodiscard]] std::size_t groups() const { return groups_.size(); }
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] Left all() const { return all_; }
  [[nodiscard]] W total() { return rest(0, all_); }

  [[nodiscard]] std::int64_t left(Left state, std::size_t group) const {
    return static_cast<std::int64_t>(state >> groups_[group].shift & groups_[group].mask);
  }
  [[nodiscard]] Left after(Left state, std::size_t group, std::int64_t taken) const {
    return state - (static_cast<Left>(taken) << groups_[group].shift);
  }

  /// How many of a group's `left` dice can take this face, if the others are to find a later one.
  [[nodiscard]] Options options(std::size_t group, std::size_t face, std::int64_t left) const {
    const Share& here = groups_[group].shares[face];
    const Share& next = groups_[group].shares[face + 1];
    if (groups_[group].dealt) return {std::max<std::int64_t>(0, left - next.cards_on), std::min(left, here.cards)};
    return {next.weight_on.is_zero() ? left : 0, here.weight.is_zero() ? 0 : left};
  }

  /// The weight of `taken` of a group's `left` dice taking this face. It is 1 for none.
  W ways(std::size_t group, std::size_t face, std::int64_t left, std::int64_t taken) {
    Share& here = groups_[group].shares[face];
    if (groups_[group].dealt) return binomial_(here.cards, taken);
    if (taken >= std::ssize(here.powers)) extend_powers(here, taken);
    return binomial_(left, taken) * here.powers[taken];
  }

  /// The weight of a group's `left` dice, or of all that are left, taking this face or later ones in any way. The face
  /// may be one past the last.
  W rest(std::size_t group, std::size_t face, std::int64_t left);
  W rest(std::size_t face, Left state);

  /// Calls `visit(taken, next state, weight)` for each way of dealing this face to all the groups at once. With many
  /// groups it is far cheaper to deal to them one at a time, and to merge equal states in between.
  template <class Visit>
  void deal(std::size_t face, Left state, Visit&& visit) {
    deal_from(0, face, state, 0, weight_of<W>(1), visit);
  }

 private:
  struct Share {
    W weight;
    W weight_on;  ///< Of this face and the later ones.
    std::int64_t cards = 0;
    std::int64_t cards_on = 0;
    std::vector<W> powers;  ///< Of `weight`.
  };
  struct Group {
    std::vector<Share> shares;  ///< One for each face, and one past the last.
    bool dealt;
    int shift;
    Left mask;
  };

  void extend_powers(Share& share, std::int64_t exponent);

  template <class Visit>
  void deal_from(std::size_t group, std::size_t face, Left state, std::int64_t taken, const W& weight, Visit& visit) {
    const std::int64_t dice = left(state, group);
    const auto [least, most] = options(group, face, dice);
    for (std::int64_t k = least; k <= most; ++k) {
      const W both = k == 0 ? weight : group == 0 ? ways(group, face, dice, k) : weight * ways(group, face, dice, k);
      budget_.spend(5 + words(both));
      if (group + 1 == groups_.size()) {
        visit(taken + k, after(state, group, k), both);
      } else {
        deal_from(group + 1, face, after(state, group, k), taken + k, both, visit);
      }
    }
  }

  Budget& budget_;
  std::vector<Outcome> faces_;
  std::vector<Group> groups_;
  std::int64_t size_ = 0;
  Left all_ = 0;
  Binomials<W> binomial_;
  Reservation memory_;
};

/// The outcomes of all the groups, without repeats, in the order of dealing.
template <class W>
std::vector<Outcome> faces_of(std::span<const Dice<W>> pool, bool highest_first);

/// About the words in the weight of one roll of the pool. Refuses a pool whose weights would be too large to hold.
template <class W>
double words_of_pool(std::span<const Dice<W>> pool, Budget& budget);

extern template class Binomials<Real>;
extern template class Binomials<Natural>;
extern template class Dealer<Real>;
extern template class Dealer<Natural>;

}  // namespace oddsmith::exact
