#include "sample/histogram.hpp"

namespace oddsmith::sampling {
namespace {

// Comparing with each of this many outcomes is about as fast as counting trial by trial.
constexpr std::uint64_t most_compared = 48;

}  // namespace

void Histogram::add(const Column& column) {
  const Extent extent = column.extent();
  if (extent.span() / 16 >= trials_) {
    for (std::size_t i = 0; i < column.size(); ++i) sink_(column[i], 1);
    return;
  }
  if (counts_.empty() || extent_.joined(extent) != extent_) {
    flush();
    extent_ = extent;
    counts_.resize(extent.span() + 1);
  }
  std::uint32_t* const counts = &counts_[extent_.offset_of(extent.low)];
  if (extent.span() < most_compared) {
    return kernels::count_few({counts, extent.span() + 1}, column.lanes<std::uint8_t>(), column.size());
  }
  with_lane(extent.width(), [&]<class Lane>(Lane) {
#pragma GCC unroll 4
    for (const Lane offset : std::span(column.lanes<Lane>(), column.size())) ++counts[offset];
  });
}

void Histogram::flush() {
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i] != 0) sink_(extent_.at(i), std::exchange(counts_[i], 0));
  }
}

}  // namespace oddsmith::sampling
