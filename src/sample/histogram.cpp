#include "sample/histogram.hpp"

namespace oddsmith::sampling {
namespace {

// Comparing with each of this many outcomes is about as fast as counting trial by trial.
constexpr std::uint64_t most_compared = 48;

}  // namespace

void Histogram::add(const Column& column) {
  const Frame frame = column.frame();
  if (frame.span() / 16 >= trials_) {
    for (std::size_t i = 0; i < column.size(); ++i) sink_(column[i], 1);
    return;
  }
  if (counts_.empty() || frame_.joined(frame) != frame_) {
    flush();
    frame_ = frame;
    counts_.resize(frame.span() + 1);
  }
  std::uint32_t* const counts = &counts_[frame_.offset_of(frame.low)];
  if (frame.span() < most_compared) {
    return kernels::count_few({counts, frame.span() + 1}, column.lanes<std::uint8_t>(), column.size());
  }
  with_lane(frame.width(), [&]<class Lane>(Lane) {
#pragma GCC unroll 4
    for (const Lane offset : std::span(column.lanes<Lane>(), column.size())) ++counts[offset];
  });
}

void Histogram::flush() {
  for (std::size_t i = 0; i < counts_.size(); ++i) {
    if (counts_[i] != 0) sink_(frame_.at(i), std::exchange(counts_[i], 0));
  }
}

}  // namespace oddsmith::sampling
