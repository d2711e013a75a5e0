#include "lang/branch_memo.hpp"
#include "lang/call_body.hpp"

namespace oddsmith::lang {

using Reading = dice::Argument::Reading;

class Interpreter::CapturedBody : public dice::Body, public std::enable_shared_from_this<CapturedBody> {
 public:
  explicit CapturedBody(const CallBody& live)
      : closure_(live.interpreter_, live.call_, live.caller_),
        body_(live.interpreter_, closure_.call, live.caller_, nullptr) {
    body_.shared_findings_ = live.shared_findings_;
  }

  dice::Branch run(std::span<const dice::Drawn> drawn, std::size_t /*changed*/) override {
    return closure_.within([&] {
      const Frame frame(closure_.interpreter, closure_.call.function, true);
      return body_.run(drawn, drawn.size());
    });
  }

  std::shared_ptr<Body> capture() override { return shared_from_this(); }

  bool trace(circuit::Trace& trace, double branches) override {
    return closure_.within([&] {
      const Frame frame(closure_.interpreter, closure_.call.function, true);
      return body_.trace(trace, branches);
    });
  }

  void chosen(const dice::Method& method) override { body_.chosen(method); }

 private:
  Closure closure_;
  CallBody body_;
};

Interpreter::CallBody::CallBody(Interpreter& interpreter, const Call& call, Position caller, const Frame* frame)
    : interpreter_(interpreter), call_(call), caller_(caller), frame_(frame), arguments_(call.arguments) {
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Parameter::Type type = call.function.parameters[i].type;
    if (!arguments_[i].is_die()) continue;
    if (type == Parameter::Type::number) {
      expanded_.push_back({interpreter.operations_.total(arguments_[i], call.where), Reading::total});
    } else if (type == Parameter::Type::sequence) {
      const bool only_sets = interpreter.options_.trace && call.function.builtin == nullptr &&
                             interpreter.context_->facts(call.function).effects->only_sets[i];
      expanded_.push_back({arguments_[i].die(), Reading::roll, only_sets});
    } else {
      continue;
    }
    places_.push_back(i);
  }
}

void Interpreter::CallBody::remember_branches() {
  const Function& function = call_.function;
  if (!interpreter_.options_.memoise || function.builtin != nullptr || function.has_roll) return;
  if (expanded_.size() > BranchMemo::most_arguments) return;
  if (std::ranges::count(expanded_, Reading::roll, &dice::Argument::reading) != 0) return;
  Context::Facts& facts = interpreter_.context_->facts(function);
  if (facts.effects->carries || facts.effects->recursive) return;

  Values surroundings = arguments_;
  for (const std::size_t place : places_) surroundings[place] = Value(0, arguments_[place].shape());
  for (const std::size_t place : places_) surroundings.emplace_back(place);
  for (const Slot slot : facts.effects->reads) surroundings.push_back(interpreter_.variables_[slot]);
  const std::span<const Value> all(surroundings.data(), surroundings.size());
  if (!facts.branches || !facts.branches->serves(all)) {
    facts.branches = std::make_shared<BranchMemo>(all, interpreter_.budget_);
  } else if (facts.branches->height <= interpreter_.settings().function_depth - interpreter_.position_.depth) {
    memo_ = facts.branches;
  }
}

dice::Branch Interpreter::CallBody::run(std::span<const dice::Drawn> drawn, std::size_t changed) {
  if (!memo_) return run_afresh(drawn, changed);
  const std::int64_t depth = interpreter_.position_.depth;
  if (const Outcome* number = memo_->find(drawn)) {
    interpreter_.deepest_ = std::max(interpreter_.deepest_, depth + memo_->height);
    return branch_of(Value(*number));
  }
  const std::uint64_t depth_uses = interpreter_.depth_uses_;
  dice::Branch branch = run_afresh(drawn, drawn.size());
  if (!branch.die && !branch.dropped && findings().shape == number_shape && interpreter_.depth_uses_ == depth_uses) {
    memo_->height = std::max(memo_->height, interpreter_.deepest_ - depth);
    memo_->store(drawn, branch.number);
  }
  return branch;
}

dice::Branch Interpreter::CallBody::run_afresh(std::span<const dice::Drawn> drawn, std::size_t changed) {
  const Function& function = call_.function;
  if (function.owner != nullptr && frame_ != nullptr) frame_->reset();
  for (std::size_t i = 0; i < changed; ++i) {
    const std::size_t place = places_[i];
    const ShapeId shape =
        call_.arguments[place].shape() == unknown_shape ? number_shape : call_.arguments[place].shape();
    if (expanded_[i].reading == Reading::total) {
      arguments_[place] = Value(drawn[i].total, shape);
      continue;
    }
    // With the parameter's reference gone, the last roll's storage can take this one.
    if (function.builtin == nullptr) interpreter_.variables_[function.parameters[place].slot] = Value();
    arguments_[place].assign(drawn[i].roll, shape, interpreter_.budget_);
  }
  return branch_of(interpreter_.run_body(function, {arguments_.data(), arguments_.size()}, call_.where));
}

dice::Branch Interpreter::CallBody::branch_of(const Value& result) {
  if (!result.is_set()) return {0, {}, true};
  Findings& findings = shared_findings_ ? *shared_findings_ : findings_;
  findings.passed_until = true;
  if (result.is_plain_number() && findings.shape == number_shape) return {result.number(), {}};

  if (result.is_die() && result.die()->empty()) {
    if (!nested()) return {0, {}, true};
    ++interpreter_.rejections_;
    return {rejected_outcome, {}};
  }
  Operations& operations = interpreter_.operations_;
  const Value value = operations.summed(result, call_.where);
  findings.shape = operations.shapes.join(findings.shape, Shapes::of(value), call_.where);
  if (findings.taken_for_numbers && !operations.shapes[findings.shape].is_number()) fail_late_shape(call_.where);
  if (value.is_number()) return {value.number(), {}};
  if (value.die()->constant()) return {value.die()->bounds.low, {}};
  return {0, operations.total(value, call_.where)};
}

ShapeId Interpreter::CallBody::conclude_shape() {
  Findings& findings = shared_findings_ ? *shared_findings_ : findings_;
  if (findings.shape != zero_shape) return findings.shape;
  // A nested roll that gave only zeros leaves its shape open, as it may be mixed with tuples.
  if (nested()) return unknown_shape;
  findings.taken_for_numbers = true;
  return number_shape;
}

std::shared_ptr<dice::Body> Interpreter::CallBody::capture() {
  const Function& function = call_.function;
  if (function.builtin == nullptr && interpreter_.context_->facts(function).effects->carries) return nullptr;
  ++interpreter_.depth_uses_;  // What the branches will call is not known yet.
  if (!shared_findings_) shared_findings_ = std::make_shared<Findings>(findings_);
  frame_->reset();
  return std::make_shared<CapturedBody>(*this);
}

Value Interpreter::expand(const Call& call) {
  dice::Graph& graph = operations_.graph;
  const Position caller = position_;
  const Frame frame(*this, call.function, true);
  CallBody body(*this, call, caller, &frame);
  const auto expanded = body.expanded();
  if (std::ranges::any_of(expanded, [](const auto& argument) { return argument.die->empty(); })) {
    return Value(graph.empty());
  }

  if (auto* first_roll = std::exchange(first_roll_, nullptr)) {
    for (const auto& argument : expanded) first_roll->push_back(argument.die);
  }

  const std::uint64_t rejections = rejections_;
  dice::Die die;
  if (std::ranges::all_of(expanded, [](const auto& argument) { return argument.die->constant(); })) {
    boost::container::small_vector<dice::Drawn, 4> drawn;
    for (const auto& argument : expanded) drawn.push_back({argument.die->bounds.low, {&argument.die->bounds.low, 1}});
    const dice::Branch only = body.run({drawn.data(), drawn.size()}, drawn.size());
    die = only.dropped ? graph.empty() : only.die ? graph.pool(1, only.die, call.where) : graph.constant(only.number);
  } else {
    work_ += MemoPolicy::least_work;
    body.remember_branches();
    die = operations_.solver.expand(expanded, body, settings().highest_first, call.where);
  }
  if (call.function.until != nullptr && !body.findings().passed_until) fail_hopeless_roll(call.where);

  const bool may_reject = rejections_ != rejections || die->as<dice::Expansion>() != nullptr;
  if (call.function.has_roll && !body.nested() && may_reject && die->bounds.low == rejected_outcome) {
    const auto accepted = dice::Staircase::between(rejected_outcome + 1, dice::highest_outcome);
    die = die->bounds.high == rejected_outcome ? graph.empty() : graph.filter(die, accepted, call.where);
  }
  if (!body.nested()) rejections_ = rejections;
  return Value(std::move(die), body.conclude_shape());
}

}  // namespace oddsmith::lang
