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

std::vector<Frame> frames_of(std::span<const dice::Argument> arguments) {
  std::vector<Frame> frames;
  for (const auto& [die, reading, only_sets] : arguments) {
    Frame frame{die->bounds.low, die->bounds.high};
    if (reading == dice::Argument::Reading::roll && die->size > 1) {
      frame = {dice::highest_outcome, dice::lowest_outcome};
      dice::for_each_operand(die->recipe,
                             [&](const dice::Die& one) { frame = frame.joined({one->bounds.low, one->bounds.high}); });
    }
    frames.push_back(frame);
  }
  return frames;
}

double count_rows(std::span<const std::size_t> lengths, std::span<const Frame> frames) {
  double rows = 1;
  for (std::size_t i = 0; i < lengths.size(); ++i) rows *= count_rolls(lengths[i], frames[i].span() + 1.0);
  return rows;
}

bool Grid::cover(std::span<const std::size_t> lengths, std::span<const Column> columns, std::size_t most_cells) {
  boost::container::small_vector<Frame, 4> frames;
  const Column* next = columns.data();
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    frames.push_back(frames_.empty() ? next->frame() : frames_[i]);
    for (const Column* const end = next + lengths[i]; next != end; ++next) frames[i] = frames[i].joined(next->frame());
  }
  return std::ranges::equal(frames, frames_) || cover(lengths, std::span(frames.data(), frames.size()), most_cells);
}

bool Grid::cover(std::span<const std::size_t> lengths, std::span<const Frame> frames, std::size_t most_cells) {
  const double rows = count_rows(lengths, frames);
  if (rows > std::min(most_cells, largest_grid)) return false;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    if (lengths[i] > 1 && (frames[i].width() != Width::byte || lengths[i] > 256)) return false;
  }
  memory_.resize(4 * rows + 64 * lengths.size());
  frames_.assign(frames.begin(), frames.end());
  cells_.assign(rows, 0);
  axes_.clear();
  std::size_t stride = 1;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const std::size_t faces = frames[i].span() + 1;
    for (std::size_t dice = lengths[i]; dice > 0; --dice) {
      // The rolls before this one include all in which this die and the lower ones show less than it does.
      Axis& axis = axes_.emplace_back(Axis{frames[i], stride, {}});
      for (std::size_t face = 0; dice > 1 && face < faces; ++face)
        axis.terms.push_back(stride * count_rolls(dice, face));
    }
    stride *= count_rolls(lengths[i], faces);
  }
  return true;
}

Column Grid::indexes(std::span<Column> columns) const {
  const Frame all{0, std::ssize(cells_) - 1};
  const std::size_t trials = columns[0].size();
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = reframed(std::move(columns[i]), axes_[i].frame);
  if (columns.size() == 1) return {columns[0].shelf(), trials, all, columns[0].lanes()};

  Column index(columns[0].shelf(), trials, {0, UINT16_MAX});
  auto* const sums = index.lanes<std::uint16_t>();
  std::memset(sums, 0, 2 * trials);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (axes_[i].terms.empty()) {
      Column offsets = columns[i].view();
      offsets.relabel({0, static_cast<Outcome>(offsets.frame().span())});
      offsets = reframed(std::move(offsets), index.frame());
      kernels::add_scaled(sums, offsets.lanes<std::uint16_t>(), axes_[i].stride, trials);
    } else {
      kernels::add_terms(sums, columns[i].lanes<std::uint8_t>(), axes_[i].terms, trials);
    }
  }
  return reframed(std::move(index), all);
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
