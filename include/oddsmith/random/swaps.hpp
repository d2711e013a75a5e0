#pragma once

// The loops that move items, which have to be compiled for each type of item. `Cursor` is a random-access iterator, or
// anything else with `+` and `iter_swap`. Which items are swapped never depends on their type.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>

#include "oddsmith/random/rng.hpp"

// NOLINTBEGIN(performance-unnecessary-value-param): a cursor passed by value stays in registers across stores.
namespace oddsmith::detail {

template <class Cursor>
inline void swap_items(Cursor items, std::size_t a, std::size_t b) {
  std::ranges::iter_swap(items + static_cast<std::ptrdiff_t>(a), items + static_cast<std::ptrdiff_t>(b));
}

/// A Fisher-Yates shuffle under way: each step swaps the first item left with one of those left.
template <class Cursor, class Words>
struct FisherYates {
  using Word = typename Words::result_type;

  Cursor items;
  Word left;
  Words& words;
  Word next = words();  // Read a batch early, so that the load does not wait behind the swaps' stores.

  /// Takes `count` steps to a word, as long as that leaves at least `stop` items.
  template <std::size_t count>
  [[gnu::always_inline]] void step_down_to(Word stop) {
    if (left < stop + count) return;
    Word product = falling_product(left, count);  // It only falls, so an old one will do for the quick test.
    do {
      const Word word = std::exchange(next, words());
      std::array<Word, count> digits;
      if (take_digits(word, left, digits) < product) [[unlikely]] {
        product = falling_product(left, count);
        take_digits(first_fair(word, product, words), left, digits);
      }
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i) swap_items(items, i, i + digits[i]);
      items = items + static_cast<std::ptrdiff_t>(count);
      left -= count;
    } while (left >= stop + count);
  }

  /// Takes the last steps, which must fit in one word.
  [[gnu::always_inline]] void finish(Word stop) {
    const std::size_t steps = left - stop;
    Word word = first_fair(next, falling_product(left, steps), words);
    for (std::size_t i = 0; i < steps; ++i) {
      const Product<Word> product = multiply<Word>(word, left - i);
      swap_items(items, i, i + product.high);
      word = product.low;
    }
  }
};

/// Fills the first `count` places with items picked from all `size`. A word makes as many steps as keep the product of
/// their bounds within 60 bits, up to six.
template <class Cursor>
void fisher_yates(Cursor items, std::size_t size, std::size_t count, Rng& rng) {
  if (size < 2 || count == 0) return;
  const std::uint64_t stop = size - std::min(count, size - 1);
  FisherYates<Cursor, Rng> shuffle{items, size, rng};
  // Each stage stops within one of its own batches of 2^(60 / steps of the next stage), and not above it.
  if (size > 1 << 10) {
    shuffle.template step_down_to<1>(std::max<std::uint64_t>(stop, 1 << 30));
    shuffle.template step_down_to<2>(std::max<std::uint64_t>(stop, (1 << 20) - 1));
    shuffle.template step_down_to<3>(std::max<std::uint64_t>(stop, (1 << 15) - 2));
    shuffle.template step_down_to<4>(std::max<std::uint64_t>(stop, (1 << 12) - 3));
    shuffle.template step_down_to<5>(std::max<std::uint64_t>(stop, (1 << 10) - 4));
  }
  shuffle.template step_down_to<6>(stop);
  shuffle.finish(stop);
}

/// Places that are being filled, each from its head up to its end.
struct Buckets {
  /// Not 256, or the heads in an array of 2^n items would all compete for the same few places in the caches.
  static constexpr std::size_t most = 255;
  std::array<std::size_t, most> heads;
  std::array<std::size_t, most> ends;
};

/// Swaps the item in `source` with each place in turn. `source` is not among the places.
template <class Cursor, std::size_t count>
inline void pass_along(Cursor items, std::size_t source, const std::array<std::size_t, count>& places) {
  if constexpr (std::is_pointer_v<Cursor> && std::is_trivial_v<std::remove_pointer_t<Cursor>> &&
                !std::is_array_v<std::remove_pointer_t<Cursor>>) {
    auto carried = items[source];
#pragma GCC unroll 8
    for (const std::size_t place : places) std::swap(carried, items[place]);
    items[source] = carried;
  } else {
#pragma GCC unroll 8
    for (const std::size_t place : places) swap_items(items, source, place);
  }
}

/// For each label, swaps the item in `source`, the last place of some bucket, to the head of the bucket so labelled.
/// Stops once a bucket is full, and returns the number of labels used.
template <class Cursor>
std::size_t scatter(Cursor items, std::size_t source, std::span<const std::uint8_t> labels, Buckets& buckets) {
  // Finding several places before storing to any is twice as fast: the loads of heads do not wait for those stores.
  constexpr std::size_t group = 8;
  std::size_t used = 0;
  for (; used + group <= labels.size(); used += group) {
    std::array<std::size_t, group> places;
    std::size_t found = 0;
#pragma GCC unroll 8
    for (; found < group; ++found) {
      const std::uint8_t label = labels[used + found];
      places[found] = buckets.heads[label];
      if (places[found] + 1 == buckets.ends[label]) [[unlikely]]
        break;
      buckets.heads[label] = places[found] + 1;
    }
    if (found < group) [[unlikely]] {
      while (found > 0) --buckets.heads[labels[used + --found]];
      break;
    }
    pass_along(items, source, places);
  }
  while (used < labels.size()) {
    const std::uint8_t label = labels[used++];
    swap_items(items, source, buckets.heads[label]++);
    if (buckets.heads[label] == buckets.ends[label]) break;
  }
  return used;
}

/// Those loops for one range, so that the logic of a large shuffle is compiled once, in the library.
class Items {
 public:
  virtual void fisher_yates(std::size_t begin, std::size_t size, Rng& rng) const = 0;
  virtual std::size_t scatter(std::size_t source, std::span<const std::uint8_t> labels, Buckets& buckets) const = 0;
  virtual void swap_runs(std::size_t a, std::size_t b, std::size_t size) const = 0;

 protected:
  ~Items() = default;
};

template <class Cursor>
class ItemsAt final : public Items {
 public:
  explicit ItemsAt(Cursor first) : first_(first) {}

  void fisher_yates(std::size_t begin, std::size_t size, Rng& rng) const override {
    if constexpr (std::is_pointer_v<Cursor>) {  // Memory comes into the cache far sooner in order than at random.
      constexpr std::size_t per_line = std::max<std::size_t>(64 / sizeof *first_, 1);
      for (std::size_t i = 0; i < size; i += per_line) __builtin_prefetch(first_ + begin + i);
    }
    detail::fisher_yates(first_ + static_cast<std::ptrdiff_t>(begin), size, size, rng);
  }
  std::size_t scatter(std::size_t source, std::span<const std::uint8_t> labels, Buckets& buckets) const override {
    return detail::scatter(first_, source, labels, buckets);
  }
  void swap_runs(std::size_t a, std::size_t b, std::size_t size) const override {
    const Cursor items = first_;
    for (std::size_t i = 0; i < size; ++i) swap_items(items, a + i, b + i);
  }

 private:
  Cursor first_;
};

/// The sizes that shape a shuffle. The defaults are frozen; tests shrink them to reach every path with a few items.
struct ShufflePlan {
  std::size_t most_direct = 1 << 20;    ///< Fisher-Yates takes up to this many items. More are scattered first.
  std::size_t buckets = Buckets::most;  ///< One less than a power of two.
  std::size_t least_stripe = 1 << 22;   ///< The fewest items that are worth scattering as a task of their own.
};

void scatter_shuffle(const Items& items, std::size_t size, Rng& rng, unsigned threads, const ShufflePlan& plan = {});

template <class Cursor>
void shuffle_at(Cursor first, std::size_t size, Rng& rng, unsigned threads) {
  if (size <= ShufflePlan{}.most_direct) return fisher_yates(first, size, size, rng);
  scatter_shuffle(ItemsAt(first), size, rng, threads);
}

}  // namespace oddsmith::detail
// NOLINTEND(performance-unnecessary-value-param)
