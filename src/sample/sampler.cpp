#include "sample/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "sample/memo_table.hpp"
#include "sample/roller.hpp"

namespace oddsmith::sampling {
namespace {

using dice::Branch;

constexpr double most_rows_ahead = 2048;    // For one call,
constexpr double all_rows_ahead = 1 << 15;  // and for a whole model.
constexpr std::size_t probes_for_a_result = 8192;

/// Whether the exact engine can list the outcomes at once. `effort` is how many more nodes to look at.
bool is_small(const dice::Node& node, int& effort) {
  if (--effort < 0 || node.open || node.endless || node.size > 100) return false;
  if (const auto* call = node.as<dice::Expansion>()) return MemoTable::of(*call).small;
  if (const auto* faces = node.as<dice::Faces>()) return faces->outcomes.size() <= most_rows_ahead;
  bool small = Extent{node.bounds.low, node.bounds.high}.span() <= most_rows_ahead;
  dice::for_each_operand(node.recipe, [&](const dice::Die& operand) { small = small && is_small(*operand, effort); });
  return small;
}

bool is_small(const dice::Die& die) {
  int effort = 64;
  return is_small(*die, effort);
}

bool is_live(const Branch& result) { return !result.dropped; }

dice::Bounds bounds_of(std::span<const Branch> results) {
  dice::Bounds all{dice::highest_outcome, dice::lowest_outcome, true};
  for (const Branch& result : results) {
    if (result.dropped) continue;
    const dice::Bounds one = result.die ? result.die->bounds : dice::Bounds{result.number, result.number, true};
    all = {std::min(all.low, one.low), std::max(all.high, one.high), all.tight && one.tight};
  }
  return all;
}

/// Lets the exact engine go through the possible rows of a table.
class Filler final : public dice::Body {
 public:
  struct FoundLive {};

  Filler(MemoTable& table, bool until_live) : table_(table), until_live_(until_live) {}

  Branch run(std::span<const dice::Drawn> arguments, std::size_t /*changed*/) override {
    const MemoTable::Id id = table_.id_of(arguments);
    if (until_live_ && is_live(table_.results()[id])) throw FoundLive{};
    return {};
  }

 private:
  MemoTable& table_;
  bool until_live_;
};

}  // namespace

Sampler::Sampler(dice::Graph& graph, Settings settings)
    : graph_(graph),
      engine_(exact::make_engine(graph, exact::Arithmetic::floating)),
      exact_seconds_(settings.exact_seconds),
      shelf_(graph.budget()),
      rows_to_spare_(settings.always_defer ? 0 : all_rows_ahead),
      memory_(graph.budget()) {}

std::vector<Outcome> Sampler::outcomes(const dice::Die& die) {
  return exactly([&] { return engine_->outcomes(die); });
}

bool Sampler::is_finite(const dice::Die& die) {
  return exactly([&] { return engine_->is_finite(die); });
}

dice::Die Sampler::expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first, Span where) {
  std::shared_ptr<dice::Body> captured = arguments.empty() ? nullptr : body.capture();
  if (!captured) {
    const auto is_here = [&](Span other) { return other.begin == where.begin; };
    if (std::ranges::none_of(solved_exactly_, is_here)) solved_exactly_.push_back(where);
    return exactly([&] { return engine_->expand(arguments, body, highest_first, where); });
  }
  const auto table = std::make_shared<MemoTable>(arguments, std::move(captured), highest_first, budget());
  dice::Expansion call{{arguments.begin(), arguments.end()}, table, highest_first};

  const double rows = count_rows(table->lengths(), extents_of(arguments));
  const auto is_small_argument = [](const dice::Argument& argument) { return is_small(argument.die); };
  if (rows <= std::min(most_rows_ahead, rows_to_spare_) && std::ranges::all_of(arguments, is_small_argument)) {
    rows_to_spare_ -= rows;
    run_every_row(call, where, false);
    table->complete = true;
    table->small =
        std::ranges::all_of(table->parts(), [&](MemoTable::Id id) { return is_small(table->results()[id].die); });
  } else {
    probe(call, where);
  }

  const dice::Bounds seen = bounds_of(table->results());
  if (seen.low > seen.high) return graph_.empty();
  call.partial = table->partial() && (!table->complete || table->rejects());
  return graph_.unique(std::move(call), table->complete ? seen : dice::Bounds::unknown(), where);
}

void Sampler::run_every_row(const dice::Expansion& call, Span where, bool until_live) {
  Filler filler(MemoTable::of(call), until_live);
  std::vector<dice::Argument> arguments = call.arguments;
  // One roll with each size of sets shows whether any is live, but trials will ask for the others too.
  for (dice::Argument& argument : arguments) argument.only_sets &= until_live;
  try {
    exactly([&] { return engine_->expand(arguments, filler, call.highest_first, where); });
  } catch (const Filler::FoundLive&) {
    return;
  }
}

/// Runs enough rows to know that some branch is live, or else all of them. The rows are really rolled, since a body
/// must not see one that is impossible, and from a fixed stream, so that the run's seed cannot change what is made.
void Sampler::probe(const dice::Expansion& call, Span where) {
  MemoTable& table = MemoTable::of(call);
  const double rows = count_rows(table.lengths(), extents_of(call.arguments));
  const auto roller = std::make_unique<Roller>(*this);
  const auto any_live = [&] { return std::ranges::any_of(table.results(), is_live); };
  for (std::size_t probes = 1; probes < probes_for_a_result && probes < 4 * rows; probes *= 2) {
    roller->roll_branches(call, probes);
    if (any_live()) return;
  }
  if (!any_live()) run_every_row(call, where, true);
}

const dice::Node& Sampler::chosen(const dice::Node& choice) {
  if (const auto found = settled_.find(&choice); found != settled_.end()) return *found->second.option;
  dice::Die die(&choice);
  dice::Die option = exactly([&] { return engine_->chosen(die); });
  memory_.grow(2 * sizeof(Settled));
  return *settled_.emplace(&choice, Settled{std::move(die), std::move(option), {}}).first->second.option;
}

const Weights& Sampler::weights(const dice::Node& die) {
  if (const auto found = settled_.find(&die); found != settled_.end()) return found->second.weights;
  Weights weights;
  Outcome end = 0;
  if (const auto* faces = die.as<dice::Faces>()) {
    weights.outcomes = faces->outcomes;
    for (const std::int64_t copies : faces->copies) weights.ends.push_back(end += copies);
  } else {
    const Distribution solved = exactly([&] { return engine_->distribution(dice::Die(&die)); });
    weights.outcomes.assign(solved.outcomes().begin(), solved.outcomes().end());
    for (const double chance : solved.values()) weights.ends.push_back(end += std::llround(std::ldexp(chance, 62)));
  }
  memory_.grow(2 * sizeof(Settled) + 16 * weights.ends.size());
  return settled_.emplace(&die, Settled{dice::Die(&die), {}, std::move(weights)}).first->second.weights;
}

}  // namespace oddsmith::sampling
