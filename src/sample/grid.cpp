#include "sample/grid.hpp"

#include <boost/container/small_vector.hpp>
#include <cstring>

#include "sample/arithmetic.hpp"

namespace oddsmith::sampling {
namespace {

constexpr std::size_t largest_grid = 1 << 16;

/// The sorted rolls of this many dice with this many faces. It is exact below 2^53, and may stop counting above.
double count_rolls(std::size_t dice, double faces) {
  double rolls = 1;
  for (std::size_t i = 1; i <= dice && rolls < 1e18 && faces != 1; ++i) rolls = rolls * (faces + i - 1) / i;
  return rolls;
}

}  // namespace

std::vector<std::size_t> lengths_of(std::span<const dice::Argument> arguments) {
  std::vector<std::size_t> lengths;
  lengths.reserve(arguments.size());
  for (const auto& [die, reading, only_sets] : arguments)
    lengths.push_back(reading == dice::Argument::Reading::roll ? die->size : 1);
  return lengths;
}

std::vector<Extent> extents_of(std::span<const dice::Argument> arguments) {
  std::vector<Extent> extents;
  for (const auto& [die, reading, only_sets] : arguments) {
    Extent extent{die->bounds.low, die->bounds.high};
    if (reading == dice::Argument::Reading::roll && die->size > 1) {
      extent = {dice::highest_outcome, dice::lowest_outcome};
      dice::for_each_operand(
          die->recipe, [&](const dice::Die& one) { extent = extent.joined({one->bounds.low, one->bounds.high}); });
    }
    extents.push_back(extent);
  }
  return extents;
}

double count_rows(std::span<const std::size_t> lengths, std::span<const Extent> extents) {
  double rows = 1;
  for (std::size_t i = 0; i < lengths.size(); ++i) rows *= count_rolls(lengths[i], extents[i].span() + 1.0);
  return rows;
}

bool Grid::cover(std::span<const std::size_t> lengths, std::span<const Column> columns, std::size_t most_cells) {
  boost::container::small_vector<Extent, 4> extents;
  const Column* next = columns.data();
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    extents.push_back(extents_.empty() ? next->extent() : extents_[i]);
    for (const Column* const end = next + lengths[i]; next != end; ++next)
      extents[i] = extents[i].joined(next->extent());
  }
  return std::ranges::equal(extents, extents_) || cover(lengths, std::span(extents.data(), extents.size()), most_cells);
}

bool Grid::cover(std::span<const std::size_t> lengths, std::span<const Extent> extents, std::size_t most_cells) {
  const double rows = count_rows(lengths, extents);
  if (rows > std::min(most_cells, largest_grid)) return false;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] > 1 && (extents[i].width() != Width::byte || lengths[i] > 256)) return false;
  }
  memory_.resize(4 * rows + 64 * lengths.size());
  extents_.assign(extents.begin(), extents.end());
  cells_.assign(rows, 0);
  axes_.clear();
  std::size_t stride = 1;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const std::size_t faces = extents[i].span() + 1;
    for (std::size_t dice = lengths[i]; dice > 0; --dice) {
      // The rolls before this one include all in which this die and the lower ones show less than it does.
      Axis& axis = axes_.emplace_back(Axis{extents[i], stride, {}});
      for (std::size_t face = 0; dice > 1 && face < faces; ++face)
        axis.terms.push_back(stride * count_rolls(dice, face));
    }
    stride *= count_rolls(lengths[i], faces);
  }
  return true;
}

Column Grid::indexes(std::span<Column> columns) const {
  const Extent all{0, std::ssize(cells_) - 1};
  const std::size_t trials = columns[0].size();
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = rebased(std::move(columns[i]), axes_[i].extent);
  if (columns.size() == 1) return {columns[0].shelf(), trials, all, columns[0].lanes()};

  Column index(columns[0].shelf(), trials, {0, UINT16_MAX});
  auto* const sums = index.lanes<std::uint16_t>();
  std::memset(sums, 0, 2 * trials);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (axes_[i].terms.empty()) {
      Column offsets = columns[i].view();
      offsets.relabel({0, static_cast<Outcome>(offsets.extent().span())});
      offsets = rebased(std::move(offsets), index.extent());
      kernels::add_scaled(sums, offsets.lanes<std::uint16_t>(), axes_[i].stride, trials);
    } else {
      kernels::add_terms(sums, columns[i].lanes<std::uint8_t>(), axes_[i].terms, trials);
    }
  }
  return rebased(std::move(index), all);
}

Column Grid::look_up(std::span<Column> columns, std::uint32_t highest) const {
  const Column index = indexes(columns);
  if (index.width() == Width::byte) return mapped(index, [&](Outcome i) { return cells_[i]; });
  Column found(index.shelf(), index.size(), {0, highest});
  with_lane(found.width(), [&]<class Lane>(Lane) {
    const std::uint32_t* const cells = cells_.data();
    Lane* out = found.lanes<Lane>();
#pragma GCC unroll 4
    for (const std::uint16_t i : std::span(index.lanes<std::uint16_t>(), index.size())) *out++ = cells[i];
  });
  return found;
}

}  // namespace oddsmith::sampling
