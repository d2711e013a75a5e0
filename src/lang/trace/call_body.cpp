// Where an expansion meets the tracer.

#include "lang/call_body.hpp"

#include <bit>

#include "base/format.hpp"
#include "lang/trace/tracer.hpp"

namespace oddsmith::lang {
namespace {

/// Tracing may take about as long as the quickest body would on every branch.
constexpr double steps_per_branch = 150;
constexpr double fewest_steps = 100'000;
constexpr double most_steps = 1e9;
/// A call with this many branches is worth tracing however often that has failed.
constexpr double always_traced_branches = 20'000;

/// A refusal is of most use when it points to what stands in the way.
void foresee_enumeration(const Budget& budget, double branches, const Obstacle& obstacle) {
  constexpr double fewest_steps_per_branch = 10;
  const double steps = fewest_steps_per_branch * branches;
  if (obstacle.why.empty() || budget.affords(steps, 0)) return;
  blaming(obstacle.where, [&] {
    budget.foresee(fmt::format("{}, so trying all {} combinations of rolls", obstacle.why, format_count(branches)),
                   steps, 0);
  });
}

}  // namespace

bool Interpreter::CallBody::trace(circuit::Trace& trace, double branches) {
  const Function& function = call_.function;
  if (!interpreter_.options_.trace || function.builtin != nullptr) return false;
  const std::uint64_t untraced = interpreter_.context_->facts(function).untraced++;
  if (branches < always_traced_branches && untraced > 2 && !std::has_single_bit(untraced)) return false;

  trace::Tracer tracer(
      {interpreter_.operations_, *interpreter_.context_, interpreter_.tree_, interpreter_.variables_,
       interpreter_.position_.depth, [&](const Expression& node) { return interpreter_.evaluate(node); }},
      trace, std::min(most_steps, fewest_steps + steps_per_branch * branches));
  // Among tuples, a nested roll that gives only zeros must be seen to do so.
  const bool traced = tracer.run(function, {arguments_.data(), arguments_.size()}, {places_.data(), places_.size()},
                                 !nested() || interpreter_.tree_.tuples.empty());
  interpreter_.deepest_ = std::max(interpreter_.deepest_, tracer.findings().deepest);
  obstacle_ = tracer.findings().obstacle;
  trace.may_sweep = interpreter_.options_.sweep;
  return traced;
}

void Interpreter::CallBody::chosen(const dice::Method& method) {
  const Function& function = call_.function;
  if (function.builtin == nullptr && method.runs < method.branches / 2)
    interpreter_.context_->facts(function).untraced = 0;
  if (method.runs == 0) branch_of(Value(1));  // As the plain numbers that the circuit gives would.
  if (method.way == dice::Method::Way::enumeration)
    foresee_enumeration(interpreter_.budget_, method.branches, obstacle_);
  if (!interpreter_.options_.explain) return;
  const std::string name =
      function.owner != nullptr ? "this roll" : "[" + interpreter_.tree_.calls[function.name] + "]";
  interpreter_.explanation_.add(call_.where, name, method, obstacle_);
}

}  // namespace oddsmith::lang
