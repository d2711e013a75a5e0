// Runs a function on every combination of its arguments.

#include "base/format.hpp"
#include "exact/branches.hpp"
#include "exact/endless/endless.hpp"
#include "exact/traced/traced.hpp"

namespace oddsmith::exact {
namespace {

// No body runs a branch faster.
constexpr double steps_per_branch = 10;
// Fewer branches are run in less time than it takes to trace the body.
constexpr double fewest_traced_branches = 200;
constexpr double fewest_reported_branches = 1000;

/// Tells the watcher how far the outermost long expansion has come.
class Reporter {
 public:
  Reporter(Budget& budget, bool& taken, double branches)
      : budget_(budget), taken_(taken), branches_(branches), active_(!taken && branches >= fewest_reported_branches) {
    taken_ |= active_;
  }
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter() {
    if (!active_) return;
    taken_ = false;
    budget_.report({}, -1);
  }

  void count_branch() {
    if (!active_ || ++done_ % 64 != 0) return;
    budget_.report("trying every roll", done_ <= branches_ ? done_ / branches_ : -1);
  }

 private:
  Budget& budget_;
  bool& taken_;
  double branches_;
  bool active_;
  std::int64_t done_ = 0;
};

}  // namespace

template <class W>
dice::Die EngineOver<W>::expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first,
                                Span where) {
  if (std::ranges::any_of(arguments, [](const dice::Argument& argument) { return argument.die->endless; })) {
    return Endless<W>(*this).expand(arguments, body, highest_first, where);
  }
  return blaming(where, [&] {
    Odometer<W> odometer(*this, arguments, highest_first);
    const double combinations = odometer.combinations();
    if (combinations == 0) return graph_.empty();
    Branches<W> branches(*this, where);
    if (combinations >= fewest_traced_branches) {
      if (solve_traced(odometer, body, branches, budget_)) return branches.finish();
      body.chosen({dice::Method::Way::enumeration, combinations, 0, combinations});
    }
    if (!budget_.affords(steps_per_branch * combinations, 0)) {
      budget_.foresee(fmt::format("trying {} combinations of rolls", format_count(combinations)),
                      steps_per_branch * combinations, 0);
    }
    Reporter reporter(budget_, reporting_, combinations);
    odometer.turn([&](std::span<const dice::Drawn> drawn, std::size_t changed, const W& weight, const W& factor) {
      budget_.spend(steps_per_branch);
      branches.add(body.run(drawn, changed), weight, factor);
      reporter.count_branch();
      return true;
    });
    return branches.finish();
  });
}

template dice::Die EngineOver<Real>::expand(std::span<const dice::Argument>, dice::Body&, bool, Span);
template dice::Die EngineOver<Natural>::expand(std::span<const dice::Argument>, dice::Body&, bool, Span);

}  // namespace oddsmith::exact
