#include "sample/column.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>

namespace oddsmith::sampling {
namespace {

constexpr std::align_val_t alignment{64};
constexpr std::size_t smallest_storage = 64;

std::size_t bytes_of(Width width) { return static_cast<std::size_t>(width); }

/// Calls `work(lanes of a, lanes of b)`.
template <class Work>
void with_lanes(const Column& a, const Column& b, Work work) {
  with_lane(a.width(),
            [&]<class A>(A) { with_lane(b.width(), [&]<class B>(B) { work(a.lanes<A>(), b.lanes<B>()); }); });
}

}  // namespace

Shelf::~Shelf() {
  for (std::size_t size_class = 0; size_class < first_free_.size(); ++size_class) {
    while (first_free_[size_class] != nullptr) ::operator delete(take(size_class), alignment);
  }
}

std::byte* Shelf::take(int size_class) {
  std::byte* const storage = first_free_[size_class];
  if (storage != nullptr) {
    std::memcpy(static_cast<void*>(&first_free_[size_class]), storage, sizeof(std::byte*));
    return storage;
  }
  const std::size_t bytes = (smallest_storage << size_class) + kernels::padding * bytes_of(Width::wide);
  memory_.grow(bytes);
  return static_cast<std::byte*>(::operator new(bytes, alignment));
}

void Shelf::put_back(std::byte* storage, int size_class) {
  std::memcpy(storage, static_cast<const void*>(&first_free_[size_class]), sizeof(std::byte*));
  first_free_[size_class] = storage;
}

Column::Column(Shelf& shelf, std::size_t size, Extent extent) : shelf_(&shelf), size_(size), extent_(extent) {
  const int size_class = std::bit_width((std::max<std::size_t>(size, 1) * bytes_of(width()) - 1) / smallest_storage);
  lanes_ = shelf.take(size_class);
  size_class_ = size_class;
}

Column Column::filled(Shelf& shelf, std::size_t size, Outcome value) {
  Column column(shelf, size, {value, value});
  std::memset(column.lanes(), 0, size);
  return column;
}

Column Column::of(Shelf& shelf, std::span<const Outcome> values) {
  Extent extent = values.empty() ? Extent{} : Extent{values[0], values[0]};
  for (const Outcome value : values) extent = extent.joined({value, value});
  Column column(shelf, values.size(), extent);
  with_lane(extent.width(), [&]<class Lane>(Lane) {
    std::ranges::transform(values, column.lanes<Lane>(), [extent](Outcome value) { return extent.offset_of(value); });
  });
  return column;
}

Column rebased(Column column, Extent extent) {
  const std::uint64_t offset = extent.offset_of(column.extent().low);
  if (extent.width() == column.width() && (offset == 0 || column.owned())) {
    if (offset != 0)
      kernels::convert(column.lanes(), extent.width(), column.lanes(), extent.width(), offset, column.size());
    column.relabel(extent);
    return column;
  }
  Column moved(column.shelf(), column.size(), extent);
  kernels::convert(moved.lanes(), moved.width(), column.lanes(), column.width(), offset, column.size());
  return moved;
}

Column owned(Column column) { return column.owned() ? std::move(column) : concatenated({&column, 1}); }

Column concatenated(std::span<const Column> parts) {
  Extent extent = parts[0].extent();
  std::size_t size = 0;
  for (const Column& part : parts) extent = extent.joined(part.extent()), size += part.size();
  Column whole(parts[0].shelf(), size, extent);
  auto* next = whole.lanes<std::byte>();
  for (const Column& part : parts) {
    kernels::convert(next, whole.width(), part.lanes(), part.width(), extent.offset_of(part.extent().low), part.size());
    next += part.size() * bytes_of(whole.width());
  }
  return whole;
}

Places::Places(const Column& column, Outcome value, bool negated)
    : places_(column.shelf(), column.size(), {0, UINT16_MAX}) {
  auto* const places = places_.lanes<std::uint16_t>();
  const std::uint64_t offset = column.extent().offset_of(value);
  std::size_t found = 0;
  if (column.width() == Width::byte && offset <= UINT8_MAX) {
    found = kernels::find(places, column.lanes<std::uint8_t>(), offset, negated, column.size());
  } else if (negated || offset <= column.extent().span()) {
    with_lane(column.width(), [&]<class Lane>(Lane) {
      for (std::size_t i = 0; i < column.size(); ++i) {
        places[found] = i;
        found += (column.lanes<Lane>()[i] == offset) != negated;
      }
    });
  }
  shorten(found);
}

Places::Places(Shelf& shelf, std::span<const std::uint16_t> places) : places_(shelf, places.size(), {0, UINT16_MAX}) {
  std::ranges::copy(places, places_.lanes<std::uint16_t>());
}

void Places::keep(const Places& some) { places_ = gathered(places_, some); }

Column gathered(const Column& column, const Places& places) {
  Column picked(column.shelf(), places.size(), column.extent());
  with_lane(column.width(), [&]<class Lane>(Lane) {
    const Lane* const from = column.lanes<Lane>();
    std::ranges::transform(places.all(), picked.lanes<Lane>(), [from](std::uint16_t place) { return from[place]; });
  });
  return picked;
}

void put_at(Column& column, const Places& places, const Column& values) {
  const Extent extent = column.extent().joined(values.extent());
  column = rebased(std::move(column), extent);
  with_lanes(column, values,
             [all = places.all(), offset = extent.offset_of(values.extent().low)](auto* to, auto* from) {
               for (const std::uint16_t place : all) to[place] = *from++ + offset;
             });
}

void add_at(Column& column, const Places& places, const Column& values, Span where) {
  const dice::Bounds sum =
      apply(dice::Operator::add, column.extent().bounds(), values.extent().joined({0, 0}).bounds());
  if (!sum.known()) {
    const auto checked = [&](std::size_t i) {
      return apply(dice::Operator::add, column[places.all()[i]], values[i], where);
    };
    return put_at(column, places, Column::generate(column.shelf(), places.size(), checked));
  }
  column = rebased(std::move(column), {sum.low, sum.high});
  with_lanes(column, values,
             [all = places.all(), low = static_cast<std::uint64_t>(values.extent().low)](auto* to, auto* from) {
               for (const std::uint16_t place : all) to[place] += *from++ + low;
             });
}

}  // namespace oddsmith::sampling
