#include "sample/tray.hpp"

#include <algorithm>
#include <cstring>

namespace oddsmith::sampling {
namespace {

constexpr std::uint32_t word_values = 1 << 16;
constexpr std::size_t words_in_batch = Rng::batch_words * 4;
constexpr std::size_t words_in_group = 64;
constexpr std::size_t most_digits = 16;
constexpr std::size_t most_batches = 4;  // At a time.

/// Rolls dice that take a word each.
Column roll_words(Shelf& shelf, Rng& rng, Extent faces, std::size_t trials) {
  const std::uint32_t sides = faces.span() + 1;
  Column column(shelf, trials + words_in_group, faces);
  auto* const words = column.lanes<std::uint16_t>();
  for (std::size_t fair = 0; fair < trials;) {
    const std::size_t size = (trials - fair + words_in_group - 1) / words_in_group * words_in_group;
    rng.fill(std::span(words + fair, size));
    fair += kernels::keep_fair_words(words + fair, size, sides, word_values % sides);
  }
  if (sides != word_values) kernels::take_first_digit(words, trials, sides);
  column.shorten(trials);
  return column;
}

}  // namespace

/// The rolled dice with one number of sides.
struct Tray::Heap {
  /// More dice to a word mean more rejected words, so this picks the number that yields the most.
  Heap(Shelf& shelf, std::uint32_t sides)
      : sides(sides), dice(shelf, column_capacity + (words_in_batch + 2 * words_in_group) * most_digits, {0, 0}) {
    std::uint32_t best = 0;
    for (std::uint32_t count = 1, product = sides; product <= word_values; ++count, product *= sides) {
      const std::uint32_t yield = count * (word_values - word_values % product);
      if (yield > best) best = yield, digits = count, bound = product;
    }
  }

  std::uint32_t sides;
  int digits = 0;           ///< Dice to a word.
  std::uint32_t bound = 0;  ///< The ways that they can fall.
  Column dice;
  std::size_t next = 0;
  std::size_t end = 0;
  std::array<std::uint16_t, words_in_group> spare;  ///< Fair words that did not fill a group.
  std::size_t spares = 0;
};

Tray::Tray(Shelf& shelf) : shelf_(shelf) {}

Tray::~Tray() = default;

void Tray::restart(const Seed& seed, std::uint64_t stream) {
  rng_ = Rng(seed, stream);
  for (const auto& heap : heaps_) {
    if (heap) heap->next = heap->end = heap->spares = 0;
  }
}

Column Tray::roll(Extent faces, std::size_t trials) {
  if (faces.span() == 0) return Column::filled(shelf_, trials, faces.low);
  if (faces.width() == Width::word) return roll_words(shelf_, rng_, faces, trials);
  if (faces.width() == Width::wide) {
    Column column(shelf_, trials, faces);
    rng_.fill_below(std::span(column.lanes<std::uint64_t>(), trials), faces.span() + 1);
    return column;
  }
  std::unique_ptr<Heap>& heap = heaps_[faces.span()];
  if (!heap) heap = std::make_unique<Heap>(shelf_, faces.span() + 1);
  if (heap->end - heap->next < trials) refill(*heap, trials);
  return {shelf_, trials, faces, heap->dice.lanes<std::uint8_t>() + std::exchange(heap->next, heap->next + trials)};
}

void Tray::refill(Heap& heap, std::size_t wanted) {
  auto* const dice = heap.dice.lanes<std::uint8_t>();
  // What is left of the dice, and of the words, goes just before the new ones, so that those stay aligned.
  const std::size_t left = heap.end - heap.next;
  heap.end = (left + words_in_group - 1) / words_in_group * words_in_group;
  std::memmove(dice + heap.end - left, dice + heap.next, left);
  heap.next = heap.end - left;

  alignas(64) std::array<std::uint16_t, words_in_group + most_batches * words_in_batch + kernels::padding> words;
  std::uint16_t* const fresh = &words[words_in_group];
  const auto surplus = static_cast<std::uint16_t>(word_values % heap.bound);
  while (heap.end - heap.next < wanted) {
    const std::size_t batches = (wanted - (heap.end - heap.next) - 1) / (words_in_batch * heap.digits) + 1;
    const std::size_t size = std::min(batches, most_batches) * words_in_batch;
    std::memcpy(words.data(), heap.spare.data(), sizeof heap.spare);
    rng_.fill(std::span(fresh, size));
    const std::size_t fair = surplus == 0 ? size : kernels::keep_fair_words(fresh, size, heap.bound, surplus);
    const std::uint16_t* const first = fresh - heap.spares;
    const std::size_t used = (heap.spares + fair) / words_in_group * words_in_group;
    kernels::take_digits(first, used, heap.sides, heap.digits, dice + heap.end);
    heap.end += used * heap.digits;
    heap.spares += fair - used;
    std::memcpy(heap.spare.data(), fresh + fair - words_in_group, sizeof heap.spare);
  }
}

}  // namespace oddsmith::sampling
