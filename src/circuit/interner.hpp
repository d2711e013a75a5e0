#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace oddsmith::circuit {

/// Numbers things of varying length that are stored elsewhere, in the order in which they are first seen.
class Interner {
 public:
  static std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
    hash = (hash ^ value) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
  }

  /// The number of the thing that `matches`, or else `size()` as it was, and then the caller must store the thing.
  template <class Matches>
  std::uint32_t find_or_add(std::uint64_t full_hash, Matches matches) {
    if (2 * std::size_t{size_} >= cells_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(full_hash * 0xd6e8feb86659fd93 >> 32);
    for (std::size_t at = hash;; ++at) {
      Cell& cell = cells_[at & (cells_.size() - 1)];
      if (cell.number == vacant) return (cell = {hash, size_++}).number;
      if (cell.hash == hash && matches(cell.number)) return cell.number;
    }
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::size_t bytes() const { return cells_.size() * sizeof(Cell); }

  void clear() {
    if (cells_.size() > 16 * std::size_t{size_} + 64) cells_.resize(cells_.size() / 4);
    std::ranges::fill(cells_, Cell{});
    size_ = 0;
  }

 private:
  static constexpr std::uint32_t vacant = -1;
  struct Cell {
    std::uint32_t hash = 0;
    std::uint32_t number = vacant;
  };

  void grow() {
    std::vector<Cell> larger(std::max<std::size_t>(64, (cells_.size() < 4096 ? 4 : 2) * cells_.size()));
    for (const Cell& cell : cells_) {
      if (cell.number == vacant) continue;
      std::size_t at = cell.hash;
      while (larger[at & (larger.size() - 1)].number != vacant) ++at;
      larger[at & (larger.size() - 1)] = cell;
    }
    cells_ = std::move(larger);
  }

  std::vector<Cell> cells_;
  std::uint32_t size_ = 0;
};

}  // namespace oddsmith::circuit
