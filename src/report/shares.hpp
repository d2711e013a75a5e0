#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>

#include "oddsmith/simulation.hpp"
#include "report/formats.hpp"
#include "report/rows.hpp"

namespace oddsmith::report {

/// What a view shows of a simulated output, for any run of its outcomes.
class Shares {
 public:
  Shares(const Output& output, View view);

  [[nodiscard]] std::uint64_t trials() const { return before_.back(); }
  [[nodiscard]] std::uint64_t count(Rows::Slice slice) const;
  [[nodiscard]] double share(std::uint64_t count) const {
    return static_cast<double>(count) / static_cast<double>(trials());
  }

  /// Each takes microseconds, and in a wide table the same counts come again and again.
  Interval interval(std::uint64_t count);

 private:
  View view_;
  std::vector<std::uint64_t> before_;  ///< For each outcome and the end, the trials that gave less.
  boost::unordered_flat_map<std::uint64_t, Interval> intervals_;
};

/// The chance that a view shows for a run of the outcomes of an exact distribution.
class ExactChances {
 public:
  ExactChances(const Distribution& exact, View view);

  [[nodiscard]] Probability of(Rows::Slice slice) const;

 private:
  View view_;
  std::size_t size_;
  Chances chances_;
};

}  // namespace oddsmith::report
