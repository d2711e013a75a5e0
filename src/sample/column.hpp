#pragma once

// A column holds one number for each of many trials, in the narrowest lanes that serve. It knows a range that holds its
// numbers, and stores them as distances from the low end. So adding a constant is free, and since the range is worked
// out as the dice are rolled, even an endless explosion nearly always fits in bytes.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "dice/operators.hpp"
#include "sample/kernels.hpp"

namespace oddsmith::sampling {

using dice::Outcome;
using kernels::Width;
using kernels::with_lane;

/// The most trials in a column. A few columns of bytes fit in the first-level cache.
inline constexpr std::size_t column_capacity = 8192;

/// A range of outcomes.
struct Extent {
  Outcome low = 0;
  Outcome high = 0;

  [[nodiscard]] std::uint64_t offset_of(Outcome outcome) const { return static_cast<std::uint64_t>(outcome) - low; }
  [[nodiscard]] Outcome at(std::uint64_t offset) const { return static_cast<Outcome>(offset + low); }
  [[nodiscard]] std::uint64_t span() const { return offset_of(high); }
  [[nodiscard]] Width width() const {
    return span() <= 0xFF ? Width::byte : span() <= 0xFFFF ? Width::word : Width::wide;
  }
  [[nodiscard]] Extent joined(Extent other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
  [[nodiscard]] dice::Bounds bounds() const { return {low, high, false}; }
  bool operator==(const Extent&) const = default;
};

/// Keeps the storage of columns for reuse. It must outlive them.
class Shelf {
 public:
  explicit Shelf(Budget& budget) : memory_(budget) {}
  Shelf(const Shelf&) = delete;
  Shelf& operator=(const Shelf&) = delete;
  ~Shelf();

  /// Storage comes in sizes that double, each with room for the kernels' padding.
  std::byte* take(int size_class);
  void put_back(std::byte* storage, int size_class);

 private:
  std::array<std::byte*, 32> first_free_ = {};  ///< Free storage starts with the address of the next.
  Reservation memory_;
};

class Column {
 public:
  Column() = default;
  /// Its lanes are not set.
  Column(Shelf& shelf, std::size_t size, Extent extent);
  /// Borrows lanes, which must outlast it.
  Column(Shelf& shelf, std::size_t size, Extent extent, const void* lanes)
      : shelf_(&shelf), lanes_(static_cast<std::byte*>(const_cast<void*>(lanes))), size_(size), extent_(extent) {}
  Column(Column&& other) noexcept { swap(other); }
  Column& operator=(Column other) noexcept {
    swap(other);
    return *this;
  }
  ~Column() {
    if (owned()) shelf_->put_back(lanes_, size_class_);
  }

  static Column filled(Shelf& shelf, std::size_t size, Outcome value);
  static Column of(Shelf& shelf, std::span<const Outcome> values);

  /// The column of `value(i)` for each trial i, called in order.
  template <class Value>
  static Column generate(Shelf& shelf, std::size_t size, Value&& value) {
    Column wide(shelf, size, {dice::lowest_outcome, dice::highest_outcome});
    auto* const values = wide.lanes<Outcome>();
    for (std::size_t i = 0; i < size; ++i) values[i] = value(i);
    return of(shelf, {values, size});
  }

  [[nodiscard]] Shelf& shelf() const { return *shelf_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] Extent extent() const { return extent_; }
  [[nodiscard]] Width width() const { return extent_.width(); }
  [[nodiscard]] bool owned() const { return size_class_ >= 0; }

  /// Only an owner may write to them.
  template <class Lane = void>
  [[nodiscard]] Lane* lanes() const {
    return reinterpret_cast<Lane*>(lanes_);
  }

  [[nodiscard]] Outcome operator[](std::size_t trial) const {
    return extent_.at(with_lane(width(), [&]<class Lane>(Lane) -> std::uint64_t { return lanes<Lane>()[trial]; }));
  }

  /// Borrows some of the trials, or all.
  [[nodiscard]] Column part(std::size_t first, std::size_t size) const {
    return {*shelf_, size, extent_, lanes_ + first * static_cast<std::size_t>(width())};
  }
  [[nodiscard]] Column view() const { return part(0, size_); }

  /// Reads the same lanes in another extent of the same width.
  void relabel(Extent extent) { extent_ = extent; }
  void shorten(std::size_t size) { size_ = size; }

 private:
  void swap(Column& other) noexcept {
    std::swap(shelf_, other.shelf_);
    std::swap(lanes_, other.lanes_);
    std::swap(size_, other.size_);
    std::swap(extent_, other.extent_);
    std::swap(size_class_, other.size_class_);
  }

  Shelf* shelf_ = nullptr;
  std::byte* lanes_ = nullptr;
  std::size_t size_ = 0;
  Extent extent_;
  int size_class_ = -1;
};

/// The same numbers in another extent, which must hold them. The lanes are kept where they can be.
Column rebased(Column column, Extent extent);

/// The column, or a copy if it is borrowed.
Column owned(Column column);

/// One column after another. There must be at least one.
Column concatenated(std::span<const Column> parts);

/// Some trials of a column, ascending.
class Places {
 public:
  /// Those that are `value`, or with `negated` those that are not.
  Places(const Column& column, Outcome value, bool negated = false);
  Places(Shelf& shelf, std::span<const std::uint16_t> places);

  [[nodiscard]] std::size_t size() const { return places_.size(); }
  [[nodiscard]] std::span<const std::uint16_t> all() const { return {places_.lanes<std::uint16_t>(), size()}; }
  void shorten(std::size_t size) { places_.shorten(size); }

  /// Keeps the places that `some` picks from among these.
  void keep(const Places& some);

 private:
  Column places_;
};

/// The numbers at those places.
Column gathered(const Column& column, const Places& places);

/// Puts one of `values` at each place of a column that owns its lanes.
void put_at(Column& column, const Places& places, const Column& values);

/// Adds one of `values` at each place of a column that owns its lanes.
void add_at(Column& column, const Places& places, const Column& values, Span where);

}  // namespace oddsmith::sampling
