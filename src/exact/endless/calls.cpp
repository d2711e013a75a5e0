// Expanding a function over endless dice. It cannot be run on every outcome, so their far tails are cut off.

#include "exact/endless/endless.hpp"

namespace oddsmith::exact {
namespace {

// A body cannot always be run again with less cut off, so arguments are cut once, at this chance.
constexpr double cut_from_arguments = 1e-30;
constexpr double far_in_a_tail = 1e-20;

/// The outcomes that are not far out in an open tail.
template <class W>
Window near_part_of(const Table<W>& table, const Window& reach) {
  const auto is_far = [&](const W& tail) { return ratio(tail, table.total) < Real(far_in_a_tail); };
  std::size_t first = 0;
  std::size_t last = table.size() - 1;
  for (W tail; reach.open_below() && first < last && is_far(tail += table.weights[first]);) ++first;
  for (W tail; reach.open_above() && first < last && is_far(tail += table.weights[last]);) --last;
  return {static_cast<Edge>(table.outcomes[first]), static_cast<Edge>(table.outcomes[last])};
}

}  // namespace

/// Sees where a body's results lie when an argument is far out in a tail. Nothing else is known of a function, so the
/// arguments that were cut off are taken to go on as those do.
template <class W>
class Endless<W>::Witness final : public dice::Body {
 public:
  Witness(Endless& endless, dice::Body& body, std::vector<Window> near_arguments)
      : endless_(endless), body_(body), near_arguments_(std::move(near_arguments)) {}

  dice::Branch run(std::span<const dice::Drawn> arguments, std::size_t changed) override {
    dice::Branch branch = body_.run(arguments, changed);
    if (branch.dropped && !branch.die) return branch;
    bool is_near = true;
    for (std::size_t i = 0; i < arguments.size(); ++i)
      is_near &= near_arguments_[i].holds(Window::at(arguments[i].total));
    const Window result = !branch.die        ? Window::at(branch.number)
                          : branch.die->open ? Window{}
                                             : endless_.reach(branch.die);
    Window& results = is_near ? near : far;
    results = results.hull(result);
    return branch;
  }

  Window near = Window::none();
  Window far = Window::none();

 private:
  Endless& endless_;
  dice::Body& body_;
  std::vector<Window> near_arguments_;
};

template <class W>
auto Endless<W>::expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first, Span where)
    -> Die {
  dice::Graph& graph = engine_.graph();
  Real error;
  bool only_tails_cut = true;
  const auto finite = [&](const Die& die, std::int64_t rolls) {
    if (!die->endless) return die;
    const bool closed = reach(die).closed();
    if (is_exact<W> && !closed) refuse_inexact(where);
    tolerance_ = Real(cut_from_arguments / static_cast<double>(rolls));
    const Part<W> one = closed ? spread_beyond_doubt(die, tolerance_).part : part(die, {});
    error += one.error * Real(static_cast<double>(rolls));
    only_tails_cut &= one.error.is_zero() || !closed;
    return engine_.die_of(*one.table, where);
  };
  std::vector<dice::Argument> cut(arguments.begin(), arguments.end());
  std::vector<Window> near_arguments(cut.size());
  for (std::size_t i = 0; i < cut.size(); ++i) {
    const auto& [die, reading, only_sets] = arguments[i];
    if (!die->endless) continue;
    if (reading == dice::Argument::Reading::total || die->size == 1) {
      cut[i].die = finite(die, 1);
      near_arguments[i] = near_part_of(*engine_.table(cut[i].die), reach(die));
      continue;
    }
    std::vector<Die> groups;
    for (const auto& group : dice::groups_of(die)) {
      groups.push_back(die_of({group.count, finite(group.die, group.count), group.dealt}, where));
    }
    cut[i].die = graph.mixed_pool(groups, where);
    only_tails_cut = false;
  }
  if (error.is_zero()) return engine_.expand(cut, body, highest_first, where);

  Witness witness(*this, body, std::move(near_arguments));
  Die result = engine_.expand(cut, only_tails_cut ? witness : body, highest_first, where);
  // The caller can tell that every branch was rejected only from the result's own bounds.
  if (result->empty() || result->open || result->bounds.high == dice::rejected_outcome) return result;
  Die marked = graph.unique(dice::Mixture{{result}, true}, dice::Bounds::unknown(), where);
  Notes& known = notes(marked);
  Solution<W>::of(*marked)->shares = {weight_of<W>(1)};
  known.error = error;
  Window all = reach(result);
  if (const auto& [near, far] = std::pair(witness.near, witness.far); far.low <= far.high) {
    all = {far.low < near.low ? -infinity : all.low, far.high > near.high ? infinity : all.high};
    known.unsure = {far.low <= near.low ? -infinity : far.low, far.high >= near.high ? infinity : far.high};
  } else if (!result->endless) {
    // Outcomes that fade away towards an end are taken to go on.
    const Part<W> seen{engine_.table(result), error};
    all = {seen.doubts(0) ? -infinity : all.low, seen.doubts(seen.table->size() - 1) ? infinity : all.high};
  }
  known.reach = all;
  return marked;
}

template dice::Die Endless<Real>::expand(std::span<const dice::Argument>, dice::Body&, bool, Span);
template dice::Die Endless<Natural>::expand(std::span<const dice::Argument>, dice::Body&, bool, Span);

}  // namespace oddsmith::exact
