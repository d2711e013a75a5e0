// Runs a function on every combination of its arguments.

#include "base/format.hpp"
#include "exact/endless/endless.hpp"
#include "exact/rolls/branches.hpp"
#include "exact/traced/traced.hpp"

namespace oddsmith::exact {
namespace {

// No body runs a branch faster.
constexpr double steps_per_branch = 10;
// Fewer branches are run in less time than it takes to trace the body.
constexpr double fewest_traced_branches = 200;
constexpr double fewest_traced_hands = 100;
constexpr double fewest_traced_first_hands = 16;
constexpr double fewest_reported_branches = 1000;
constexpr double most_magnified_cut = 1e-24;
constexpr double log_of_last_cut = -2000;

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

/// Within a state, an argument may lead back to that state. The call is then kept, until there are outcomes to run on.
template <class W>
dice::Die EngineOver<W>::expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first,
                                Span where) {
  if (!endeavour.unfolding || std::ranges::none_of(arguments, [](const auto& it) { return it.die->open; })) {
    return expand_now(arguments, body, highest_first, where);
  }
  try {
    if (!endeavour.approximating) return expand_now(arguments, body, highest_first, where);
  } catch (const dice::Circular&) {
    budget_.poll();
  }
  std::shared_ptr<dice::Body> kept = body.capture();
  if (!kept) throw dice::Circular(where);
  return graph_.unique(dice::Expansion{{arguments.begin(), arguments.end()}, std::move(kept), highest_first},
                       dice::Bounds::unknown(), where);
}

template <class W>
dice::Die EngineOver<W>::run(const dice::Expansion& call, Span where) {
  dice::Die die = expand_now(call.arguments, *call.body, call.highest_first, where);
  const Solution<W>* solution = Solution<W>::of(*die);
  if (!call.partial && solution != nullptr && solution->acceptance) {
    refuse(where, "a requirement on the outcome of a recursive call cannot be solved", "limit the recursion");
  }
  return die;
}

template <class W>
dice::Die EngineOver<W>::expand_now(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first,
                                    Span where) {
  if (dice::Die counted = body.counted()) return counted;
  const std::uint64_t cuts = endeavour.cuts;
  const bool endless = std::ranges::any_of(arguments, [](const auto& it) { return it.die->endless; });
  auto [die, share] = endless ? Endless<W>(*this).expand(arguments, body, highest_first, where)
                              : expand_finite(arguments, body, highest_first, where);
  // Conditioning magnifies what was left out. If no branch is left, the first to be might lie at any distance.
  if (const Real& cut = endeavour.cut; endeavour.cuts != cuts && share < cut / Real(most_magnified_cut)) {
    if (!share.is_zero()) throw CutTooSoon(where, share * Real(usual_cut));
    if (cut.log() > log_of_last_cut) throw CutTooSoon(where, power(cut, 4));
  }
  return die;
}

template <class W>
Expanded EngineOver<W>::expand_finite(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first,
                                      Span where) {
  return blaming(where, [&]() -> Expanded {
    Odometer<W> odometer(*this, arguments, highest_first);
    const double combinations = odometer.combinations();
    if (combinations == 0) return {graph_.empty()};
    Branches<W> branches(*this, body.partial(), where);
    const double fewest = !odometer.has_hand() ? fewest_traced_branches
                          : body.rolls_again() ? fewest_traced_first_hands
                                               : fewest_traced_hands;
    if (combinations >= fewest && solve_traced(odometer, body, branches, budget_)) return branches.finish();
    if (combinations >= fewest_traced_branches)
      body.chosen({dice::Method::Way::enumeration, combinations, 0, combinations});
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

#define INSTANTIATE(W)                                                                                    \
  template dice::Die EngineOver<W>::expand(std::span<const dice::Argument>, dice::Body&, bool, Span);     \
  template dice::Die EngineOver<W>::run(const dice::Expansion&, Span);                                    \
  template dice::Die EngineOver<W>::expand_now(std::span<const dice::Argument>, dice::Body&, bool, Span); \
  template Expanded EngineOver<W>::expand_finite(std::span<const dice::Argument>, dice::Body&, bool, Span);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
