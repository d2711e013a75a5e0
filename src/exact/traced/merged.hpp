#pragma once

#include "circuit/faces.hpp"
#include "circuit/trace.hpp"
#include "exact/rolls/odometer.hpp"

namespace oddsmith::exact {

template <class W>
std::vector<circuit::Source> sources_of(const Arguments<W>& arguments);

/// A traced call in which the highest face of each kind stands for the others, and the hands that were joined to it
/// are arguments.
template <class W>
class Merged {
 public:
  /// Both must outlive it.
  Merged(circuit::Trace& trace, const Arguments<W>& arguments);

  [[nodiscard]] circuit::Trace& trace() { return own_trace_ ? *own_trace_ : trace_; }
  /// Those of `trace()`. A sweep deals neighbouring faces of a kind together by itself.
  [[nodiscard]] const Arguments<W>& arguments() const { return own_trace_ ? by_kinds_ : arguments_; }
  /// With just one face of each kind. Empty if that merges none.
  [[nodiscard]] const Arguments<W>& by_kinds() const { return by_kinds_; }
  [[nodiscard]] std::span<const circuit::Id> terms() const { return terms_; }

  /// Turns rolls of `arguments()` into real ones, each descending.
  void restore(std::vector<std::vector<Outcome>>& rolls) const;

 private:
  void make_own_trace();

  circuit::Trace& trace_;
  const Arguments<W>& arguments_;
  std::vector<circuit::Id> terms_;
  std::vector<circuit::Kinds> kinds_;
  Arguments<W> by_kinds_;
  std::optional<circuit::Trace> own_trace_;
};

extern template class Merged<Real>;
extern template class Merged<Natural>;

}  // namespace oddsmith::exact
