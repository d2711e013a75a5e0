#pragma once

#include <functional>
#include <vector>

#include "sample/column.hpp"

namespace oddsmith::sampling {

/// Takes an outcome and a number of trials that gave it. One outcome may come many times.
using Sink = std::function<void(Outcome, std::uint64_t)>;

/// Counts the numbers in columns, fewer than 2^32 in all, so that a sink hears of each as seldom as may be.
class Histogram {
 public:
  /// `trials` is about how many will be added. The sink must outlive it.
  Histogram(const Sink& sink, std::size_t trials) : sink_(sink), trials_(trials) {}

  void add(const Column& column);

  /// Must be called at the end.
  void flush();

 private:
  const Sink& sink_;
  std::size_t trials_;
  Extent extent_;
  std::vector<std::uint32_t> counts_;  ///< For each outcome of the extent.
};

}  // namespace oddsmith::sampling
