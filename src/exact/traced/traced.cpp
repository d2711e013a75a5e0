#include "exact/traced/traced.hpp"

#include <algorithm>
#include <cmath>

#include "exact/traced/columns.hpp"
#include "exact/traced/kept_places.hpp"
#include "exact/traced/sweep.hpp"

namespace oddsmith::exact {
namespace {

using Way = dice::Method::Way;

constexpr double most_dice = 100'000;
constexpr std::size_t most_arguments = 32;

/// Columns that take less than this are done before a sweep is set up.
constexpr double fewest_swept_steps = 25'000;
/// A sweep is left alone for this long before the race looks at it again.
constexpr double steps_per_turn = 250'000;
/// A rival is started only when the leader seems to need longer than this, for each rival so far.
constexpr double steps_worth_a_rival = 4e6;
/// A rival goes ahead only while it seems this many times faster, so that one just as good costs little.
constexpr double handicap = 3;

template <class W>
std::vector<circuit::Source> sources_of(const Arguments<W>& arguments) {
  std::vector<circuit::Source> sources;
  for (const auto& pool : arguments) {
    circuit::Source& source = sources.emplace_back(faces_of<W>(pool, true), 0);
    for (const Dice<W>& group : pool) source.size += group.count;
  }
  return sources;
}

template <class W>
bool can_sweep(const Arguments<W>& arguments) {
  double dice = 0;
  double counts = 1;
  for (const auto& pool : arguments) {
    double later = 0;  // A group may take in the dice of those after it.
    for (auto group = pool.rbegin(); group != pool.rend(); ++group) counts *= (later += group->count) + 1;
    dice += later;
  }
  // A lone die gives as many branches as a sweep has moves.
  return dice > 1 && dice <= most_dice && counts < 0x1p63 && arguments.size() <= most_arguments;
}

/// Each roll of an argument whose every die is in the record is a class of its own.
template <class W>
double fewest_classes(const circuit::Circuit& circuit, circuit::Id root, const Arguments<W>& arguments) {
  if (circuit[root].kind != circuit::Kind::record) return 1;
  double classes = 1;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto is_die = [&](const circuit::Operand& operand) {
      const circuit::Term& term = circuit[operand.id];
      return term.kind == circuit::Kind::place && term.source == i &&
             std::ranges::equal(circuit.values(term.table), circuit.sources()[i].faces);
    };
    if (std::ranges::count_if(circuit.operands(root), is_die) == circuit.sources()[i].size) {
      classes *= count_rolls<W>(arguments[i]);
    }
  }
  return classes;
}

/// How many states a strategy needs shows only by trying it. So the one that looks nearest its end takes each turn.
/// Gives nothing if none would finish in `most_steps`.
template <class W>
std::unique_ptr<Sweep<W>> race(circuit::Trace& trace, const Arguments<W>& arguments, double most_steps,
                               Budget& budget) {
  const std::vector<circuit::Strategy> strategies = circuit::strategies_for(trace.circuit, trace.root);
  std::vector<std::unique_ptr<Sweep<W>>> sweeps;
  const std::size_t room = budget.free_bytes() / 3;
  const std::size_t used = budget.used_bytes();
  double spent = 0;
  while (spent < most_steps) {
    std::unique_ptr<Sweep<W>>* leader = nullptr;
    double best = HUGE_VAL;
    for (auto& sweep : sweeps) {
      if (sweep && sweep->rest_of_stage() > most_steps - spent) sweep.reset();
      if (!sweep) continue;
      const double outlook = (sweep->remaining() + sweep->spent() / 4) * (&sweep == sweeps.data() ? 1 : handicap);
      if (outlook < best) best = outlook, leader = &sweep;
    }
    if (sweeps.size() < strategies.size() && best > steps_worth_a_rival * static_cast<double>(sweeps.size())) {
      leader = &sweeps.emplace_back(std::make_unique<Sweep<W>>(trace, arguments, strategies[sweeps.size()]));
    }
    if (leader == nullptr) break;
    Sweep<W>& sweep = **leader;
    const double before = sweep.spent();
    sweep.advance(std::min(most_steps / 4, steps_per_turn + before / 16));
    spent += sweep.spent() - before;
    if (sweep.done()) return std::move(*leader);
    if (budget.used_bytes() > used + room) {
      std::ranges::max_element(sweeps, {}, [](const auto& other) { return other ? other->bytes() : 0; })->reset();
    }
  }
  return nullptr;
}

template <class W>
dice::Branch run_witness(const Sweep<W>& sweep, std::size_t which, dice::Body& body, bool highest_first,
                         std::vector<std::vector<Outcome>>& rolls) {
  sweep.witness(which, rolls);
  boost::container::small_vector<dice::Drawn, 4> drawn;
  for (std::vector<Outcome>& roll : rolls) {
    if (!highest_first) std::ranges::reverse(roll);
    drawn.push_back({roll[0], roll});
  }
  return body.run({drawn.data(), drawn.size()}, drawn.size());
}

/// Gives false if a branch is lost.
template <class W>
bool add_classes(const Sweep<W>& sweep, const circuit::Trace& trace, const Odometer<W>& odometer, dice::Body& body,
                 Branches<W>& branches, bool plain_fits) {
  std::vector<std::vector<Outcome>> rolls;
  const auto run = [&](std::size_t which) { return run_witness(sweep, which, body, odometer.highest_first(), rolls); };
  for (std::size_t i = 0; trace.lost && i < sweep.classes(); ++i) {
    if (sweep.number(i) != trace.lost) continue;
    // If that is for an error in the program, the error says more than a refusal would.
    if (!plain_fits && !trace.ordered) run(i);
    return false;
  }
  body.chosen({Way::sweep, odometer.combinations(), static_cast<double>(sweep.most_states()),
               trace.gives_numbers ? 0.0 : static_cast<double>(sweep.classes())});
  const W one = weight_of<W>(1);
  for (std::size_t i = 0; i < sweep.classes(); ++i) {
    branches.add(trace.gives_numbers ? dice::Branch{sweep.number(i).value_or(0), {}} : run(i), sweep.weight(i), one);
  }
  return true;
}

template <class W>
bool add_results(const Table<W>& results, const dice::Method& method, dice::Body& body, Branches<W>& branches) {
  body.chosen(method);
  const W one = weight_of<W>(1);
  for (std::size_t i = 0; i < results.size(); ++i) branches.add({results.outcomes[i], {}}, results.weights[i], one);
  return true;
}

}  // namespace

template <class W>
bool solve_traced(Odometer<W>& odometer, dice::Body& body, Branches<W>& branches, Budget& budget) {
  const Arguments<W> arguments = odometer.arguments();
  if (!can_sweep(arguments)) return false;
  circuit::Trace trace(sources_of(arguments), budget);
  if (!body.trace(trace, odometer.combinations())) return false;

  if (const auto kept = trace.may_sweep ? solve_as_keep(trace, arguments, budget) : std::nullopt) {
    return add_results(*kept, {Way::sweep, odometer.combinations()}, body, branches);
  }

  const double plain_steps =
      odometer.combinations() * (trace.gives_numbers ? column_steps(trace) : trace.steps_per_branch);
  const bool plain_fits = budget.affords(plain_steps / 4, 0);
  const double classes = fewest_classes(trace.circuit, trace.root, arguments);
  if (2 * classes > odometer.combinations() || !budget.affords(classes * trace.steps_per_branch / 4, 0)) return false;
  if (trace.may_sweep && (plain_steps > fewest_swept_steps || !trace.gives_numbers)) {
    const double most_steps = plain_fits ? plain_steps * 0.75 + fewest_swept_steps : budget.limits().seconds * 1e9 / 2;
    if (const std::unique_ptr<Sweep<W>> sweep = race(trace, arguments, most_steps, budget)) {
      return add_classes(*sweep, trace, odometer, body, branches, plain_fits);
    }
  }
  if (!trace.gives_numbers || !plain_fits) return false;
  const std::optional<Table<W>> results = run_columns(trace, odometer);
  return results && add_results(*results, {Way::columns, odometer.combinations()}, body, branches);
}

template bool solve_traced(Odometer<Real>&, dice::Body&, Branches<Real>&, Budget&);
template bool solve_traced(Odometer<Natural>&, dice::Body&, Branches<Natural>&, Budget&);

}  // namespace oddsmith::exact
