#include "report/shares.hpp"

namespace oddsmith::report {

Shares::Shares(const Output& output, View view) : view_(view), before_(1) {
  for (const std::uint64_t count : output.sample->counts) before_.push_back(before_.back() + count);
}

std::uint64_t Shares::count(Rows::Slice slice) const {
  return (view_ == View::at_least ? trials() : before_[slice.end]) -
         (view_ == View::at_most ? 0 : before_[slice.begin]);
}

Interval Shares::interval(std::uint64_t count) {
  constexpr std::size_t most_kept = 1 << 16;
  if (intervals_.size() == most_kept) intervals_.clear();
  const auto [known, added] = intervals_.try_emplace(count);
  if (added) known->second = chance_interval(count, trials());
  return known->second;
}

ExactChances::ExactChances(const Distribution& exact, View view)
    : view_(view), size_(exact.size()), chances_(exact, view) {}

Probability ExactChances::of(Rows::Slice slice) const {
  if (view_ == View::at_least) return slice.begin < size_ ? chances_[slice.begin] : Probability();
  if (view_ == View::at_most) return slice.end > 0 ? chances_[slice.end - 1] : Probability();
  Probability sum;
  for (std::size_t i = slice.begin; i < slice.end; ++i) sum += chances_[i];
  return sum;
}

}  // namespace oddsmith::report
