// The half of Die that needs an engine.

#include "api/algebra/lowering.hpp"
#include "api/workspace.hpp"

namespace oddsmith {
namespace {

using Answer = algebra::rule::Map::Answer;
using Reading = dice::Argument::Reading;
using Function = std::function<Die::Result(std::span<const std::int64_t>)>;

/// Writes down what `function` gives for each branch. The die then needs the function no more, so it can be solved on
/// any thread and in either mode, and saved.
Die tabulate(Reading reading, std::span<const Die> arguments, const Function& function, const Options& options) {
  const bool rolls = reading == Reading::roll;
  Budget budget(options.limits);
  api::Workspace workspace(budget, options.exact);
  algebra::Lowering lowering(workspace.graph, *workspace.engine, options.exact);
  std::vector<dice::Argument> nodes;
  for (const Die& die : arguments) {
    nodes.push_back({lowering.lower(die.operation(), rolls), reading});
    if (nodes.back().die->empty()) return Die(Distribution());
  }

  std::vector<Answer> answers;
  std::vector<Die> operands(arguments.begin(), arguments.end());
  Reservation memory(budget);
  std::vector<std::int64_t> totals(arguments.size());
  algebra::OrderedBody record([&](std::span<const dice::Drawn> drawn) {
    std::ranges::transform(drawn, totals.begin(), &dice::Drawn::total);
    std::span<const std::int64_t> shown = totals;
    if (rolls) shown = drawn[0].roll.first(*arguments[0].pool_size());
    Die::Result result = function(shown);
    if (const auto* number = std::get_if<std::int64_t>(&result)) {
      answers.push_back({Answer::Kind::number, *number});
    } else if (auto* die = std::get_if<Die>(&result)) {
      answers.push_back({Answer::Kind::die, std::ssize(operands)});
      operands.push_back(std::move(*die));
    } else {
      answers.push_back({Answer::Kind::again, 0});
    }
    budget.spend(1000);  // A caller's function can be slow.
    memory.resize(answers.capacity() * sizeof(Answer) + operands.size() * sizeof(algebra::Operation));
    return dice::Branch{};
  });
  workspace.engine->expand(nodes, record, false, {});
  return algebra::die_of(algebra::rule::Map{arguments.size(), reading, std::move(answers)}, std::move(operands));
}

}  // namespace

Die Die::map(const std::function<Result(std::int64_t)>& function, const Options& options) const {
  return combine({this, 1}, [&](std::span<const std::int64_t> totals) { return function(totals[0]); }, options);
}

Die Die::map_rolls(const Function& function, const Options& options) const {
  if (!pool_size()) fail({}, "this is one die or a total, so it has no roll of several dice", "use map");
  return tabulate(Reading::roll, {this, 1}, function, options);
}

Die Die::combine(std::span<const Die> dice, const Function& function, const Options& options) {
  return tabulate(Reading::total, dice, function, options);
}

Distribution Die::distribution(const Options& options) const {
  if (std::optional<Distribution> known = operation_->recall(options.exact)) return *std::move(known);
  Budget budget(options.limits);
  api::Workspace workspace(budget, options.exact);
  algebra::Lowering lowering(workspace.graph, *workspace.engine, options.exact);
  const dice::Die node = lowering.lower(*operation_);
  lowering.release_operands();
  Distribution answer = workspace.engine->distribution(node);
  operation_->remember(answer, options.exact);
  lowering.forget_private_answers();
  return answer;
}

}  // namespace oddsmith
