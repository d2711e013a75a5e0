#include "oddsmith/random/shuffle.hpp"

#include <cstring>
#include <utility>

#include "oddsmith/error.hpp"

namespace oddsmith {
namespace {

/// An item of any type that has the size of `Word`, at any address.
template <class Word>
struct [[gnu::packed, gnu::may_alias]] Cell {
  Word bits;
};

template <class Word>
void swap_cells(std::byte* a, std::byte* b) {
  std::swap(*reinterpret_cast<Cell<Word>*>(a), *reinterpret_cast<Cell<Word>*>(b));
}

/// A cursor over items with gaps between them. They have the size of `Word`, or any size if that is void.
template <class Word>
struct Strided {
  std::byte* at;
  std::ptrdiff_t stride;
  std::size_t item_bytes;

  Strided operator+(std::ptrdiff_t items) const { return {at + items * stride, stride, item_bytes}; }

  friend void iter_swap(Strided a, Strided b) {
    if constexpr (std::is_void_v<Word>) {
      std::size_t done = 0;
      for (; done + 16 <= a.item_bytes; done += 16) swap_cells<__uint128_t>(a.at + done, b.at + done);
      for (; done + 4 <= a.item_bytes; done += 4) swap_cells<std::uint32_t>(a.at + done, b.at + done);
      for (; done < a.item_bytes; ++done) std::swap(a.at[done], b.at[done]);
    } else {
      swap_cells<Word>(a.at, b.at);
    }
  }
};

template <class Word>
void shuffle_as(const RawItems& items, Rng& rng, unsigned threads) {
  if constexpr (!std::is_void_v<Word>) {
    if (items.stride == sizeof(Word)) {
      return detail::shuffle_at(static_cast<Cell<Word>*>(items.first), items.count, rng, threads);
    }
  }
  const Strided<Word> first{static_cast<std::byte*>(items.first), items.stride, items.item_bytes};
  detail::shuffle_at(first, items.count, rng, threads);
}

/// Fixed-length loops are the ones that compilers vectorise at -O2.
constexpr std::size_t block = 16;

template <class Word>
void fill_shuffled(Cell<Word>* cells, std::size_t size, Rng& rng, unsigned threads) {
  std::size_t done = 0;
  for (; done + block <= size; done += block) {
    for (Word i = 0; i < block; ++i) (cells + done)[i].bits = static_cast<Word>(done) + i;
  }
  for (; done < size; ++done) cells[done].bits = static_cast<Word>(done);
  detail::shuffle_at(cells, size, rng, threads);
}

bool fits_32_bits(std::size_t count) { return std::cmp_less_equal(count, 1ULL << 32); }

}  // namespace

void shuffle(const RawItems& items, Rng& rng, unsigned threads) {
  switch (items.item_bytes) {
    case 1: return shuffle_as<std::uint8_t>(items, rng, threads);
    case 2: return shuffle_as<std::uint16_t>(items, rng, threads);
    case 4: return shuffle_as<std::uint32_t>(items, rng, threads);
    case 8: return shuffle_as<std::uint64_t>(items, rng, threads);
    default: return shuffle_as<void>(items, rng, threads);
  }
}

void permutation(std::span<std::uint32_t> numbers, Rng& rng, unsigned threads) {
  if (!fits_32_bits(numbers.size())) throw Error(Error::Kind::usage, "more than 2^32 numbers need 64 bits each");
  fill_shuffled(reinterpret_cast<Cell<std::uint32_t>*>(numbers.data()), numbers.size(), rng, threads);
}

void permutation(std::span<std::uint64_t> numbers, Rng& rng, unsigned threads) {
  if (!fits_32_bits(numbers.size())) {
    return fill_shuffled(reinterpret_cast<Cell<std::uint64_t>*>(numbers.data()), numbers.size(), rng, threads);
  }
  // Twice as many narrow numbers fit in the cache. Shuffle those in the first half, then widen them from the back.
  auto* const narrow = reinterpret_cast<Cell<std::uint32_t>*>(numbers.data());
  fill_shuffled(narrow, numbers.size(), rng, threads);
  std::size_t left = numbers.size();
  for (; left % block != 0; --left) numbers[left - 1] = narrow[left - 1].bits;
  for (; left > 0; left -= block) {
    std::uint32_t copy[block];
    std::memcpy(copy, narrow + left - block, sizeof copy);
    for (std::size_t i = 0; i < block; ++i) (numbers.data() + left - block)[i] = copy[i];
  }
}

}  // namespace oddsmith
