#pragma once

#include <array>
#include <bit>
#include <cstddef>

#include "play/array.hpp"
#include "play/word.hpp"

namespace oddsmith::play {

/// Maps keys of a fixed number of words to one word.
///
/// Where the keys fill enough of the box that holds them all, it is a grid with a cell for each. Otherwise it is a hash
/// table in which each key lies beside its value.
class KeyTable {
 public:
  /// What `find` gives for a key that has not been added. No node or value has this word.
  static constexpr Word vacant = std::numeric_limits<Word>::max();

  KeyTable(std::size_t width, Budget& budget);

  [[nodiscard]] std::size_t size() const { return size_; }

  /// `word(i)` gives each word of the key.
  template <class Words>
  [[nodiscard, gnu::always_inline]] Word find(Words word) const {
    switch (width_) {
      case 0: return cells_[0];
      case 1: return find(std::array{word(0)});
      case 2: return find(std::array{word(0), word(1)});
      case 3: return find(std::array{word(0), word(1), word(2)});
      default: return cells_[place_of(word, width_)];
    }
  }

  template <std::size_t Width>
  [[nodiscard, gnu::always_inline]] Word find(std::array<Word, Width> key) const {
    const auto word = [&](std::size_t i) { return key[i]; };
    if (!is_grid_) return cells_[place_of(word, Width)];
    const std::size_t cell = cell_of<Width>(word);
    return cell != 0 ? cells_[cell] : std::equal(key.begin(), key.end(), first_key_.begin()) ? first_value_ : vacant;
  }

  /// Starts to load where a key would be, so that several searches wait for memory at once.
  template <std::size_t Width>
  void prefetch(std::array<Word, Width> key) const {
    if (!is_grid_)
      __builtin_prefetch(&cells_[(probe_for([&](std::size_t i) { return key[i]; }, Width).slot & mask_) * (Width + 1)]);
  }

  /// The key must be new.
  void add(const Word* key, Word value);
  void clear();

 private:
  static constexpr std::size_t widest_grid = 3;

  struct Axis {
    std::uint32_t low = 0;
    std::uint32_t count = 0;
  };
  struct Probe {
    std::size_t slot;
    std::size_t stride;
  };
  struct Range {
    std::int64_t low = std::numeric_limits<Word>::max();
    std::int64_t high = std::numeric_limits<Word>::min();
  };

  /// 0 for a key that is outside the grid.
  template <std::size_t Width, class Words>
  [[nodiscard, gnu::always_inline]] std::size_t cell_of(Words word) const {
    std::size_t cell = 0;
#pragma GCC unroll 3
    for (std::size_t i = 0; i < Width; ++i) {
      const std::uint32_t offset = static_cast<std::uint32_t>(word(i)) - axes_[i].low;
      if (offset >= axes_[i].count) return 0;
      cell = cell * axes_[i].count + offset;
    }
    return cell + 1;
  }

  /// Play mostly moves to keys that differ only a little, so the low bits of a key keep its neighbours close by.
  template <class Words>
  [[nodiscard, gnu::always_inline]] static Probe probe_for(Words word, std::size_t width) {
    std::uint64_t hash = 0;
    std::size_t nearby = 0;
#pragma GCC unroll 3
    for (std::size_t i = 0; i < width; ++i) {
      const auto bits = static_cast<std::uint32_t>(word(i));
      hash = (std::rotl(hash, 31) ^ (bits >> 2)) * 0x9E3779B97F4A7C15;
      nearby = 4 * nearby + (bits & 3);
    }
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
    return {(hash >> 32) + nearby, (hash >> 16) | 1};
  }

  template <class Words>
  [[nodiscard, gnu::always_inline]] std::size_t place_of(Words word, std::size_t width) const {
    for (auto [slot, stride] = probe_for(word, width);; slot += stride) {
      const std::size_t place = (slot & mask_) * (width + 1);
      Word differs = 0;
#pragma GCC unroll 3
      for (std::size_t i = 0; i < width; ++i) differs |= cells_[place + 1 + i] ^ word(i);
      if (differs == 0 || cells_[place] == vacant) return place;
    }
  }

  /// Gives false if the key is outside the grid.
  bool put(const Word* key, Word value);
  void rebuild();

  bool is_grid_ = false;
  std::array<Axis, widest_grid> axes_{};
  Array<Word> cells_;
  std::size_t width_;
  std::size_t mask_ = 0;
  std::size_t size_ = 0;
  /// Play often starts far from where it goes on, so a grid need not hold the first key.
  std::array<Word, widest_grid> first_key_{};
  Word first_value_ = vacant;
  std::array<Range, widest_grid> ranges_{};  ///< Of the other keys.
  Budget* budget_;
};

}  // namespace oddsmith::play
