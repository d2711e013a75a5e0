#pragma once

// The sum of some places of a sorted pool. No method here enumerates rolls.

#include <span>
#include <vector>

#include "dice/node.hpp"
#include "exact/rolls/dealer.hpp"

namespace oddsmith::exact {

/// The kept places, counted from the end of the pool that leaves fewer dice to deal.
class Places {
 public:
  Places(std::span<const dice::Keep::Run> runs, std::int64_t pool_size, Span where);

  [[nodiscard]] bool highest_first() const { return highest_first_; }
  [[nodiscard]] std::int64_t first() const { return first_; }
  [[nodiscard]] std::int64_t end() const { return end_; }
  /// Whether these are all the places up to `end`, each counted equally often.
  [[nodiscard]] bool leading() const { return runs_.size() == 1 && first_ == 0; }
  [[nodiscard]] std::int64_t times() const { return runs_[0].times; }
  [[nodiscard]] Span where() const { return where_; }

  /// What the places from `from` up to `to` add to the sum if they all show `face`.
  [[nodiscard]] Outcome gain(std::int64_t from, std::int64_t to, Outcome face) const;

 private:
  std::span<const dice::Keep::Run> runs_;
  std::int64_t size_;
  bool highest_first_;
  std::int64_t first_;
  std::int64_t end_;
  Span where_;
};

/// Picks among the methods below.
template <class W>
Table<W> keep(std::span<const Dice<W>> pool, const Places& places, Budget& budget);

/// For the leading places of like dice. Given the face at the last kept place, the dice before it are a plain sum.
template <class W>
Table<W> keep_leading(const Dice<W>& dice, const Places& places, Budget& budget);

/// For any places of like dice: deals the faces in order, with the sums so far for each number of dice dealt.
template <class W>
Table<W> keep_alike(const Dice<W>& dice, const Places& places, Budget& budget);

/// For any places of any pool: the same, for each number of dice that each group has left.
template <class W>
Table<W> keep_dealing(std::span<const Dice<W>> pool, const Places& places, Budget& budget);

/// For the leading places or a single place, of dice of many kinds and no cards. Given the face at the last kept place,
/// only the number of dice before that place matters, not their kinds. It holds every sum in steps of `common_stride`.
template <class W>
Table<W> keep_unlike(std::span<const Dice<W>> pool, const Places& places, Budget& budget);

/// The greatest common divisor of the gaps between the faces of a pool; 1 if it has only one.
std::uint64_t common_stride(std::span<const Outcome> faces);

}  // namespace oddsmith::exact
