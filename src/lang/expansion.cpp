#include "lang/branch_memo.hpp"
#include "lang/call_body.hpp"
#include "lang/cards/cards.hpp"

namespace oddsmith::lang {

using Reading = dice::Argument::Reading;

class Interpreter::CapturedBody : public dice::Body, public std::enable_shared_from_this<CapturedBody> {
 public:
  explicit CapturedBody(const CallBody& live)
      : closure_(live.interpreter_, live.call_, live.caller_, sizeof(CapturedBody)), body_(live, closure_.call) {}

  dice::Branch run(std::span<const dice::Drawn> drawn, std::size_t /*changed*/) override {
    return in_frame([&] { return body_.run(drawn, drawn.size()); });
  }
  bool trace(circuit::Trace& trace, double branches) override {
    return in_frame([&] { return body_.trace(trace, branches); });
  }
  dice::Outlook outlook(std::span<const std::vector<dice::Bounds>> arguments) override {
    return in_frame([&] { return body_.outlook(arguments); });
  }
  std::shared_ptr<Body> capture() override { return shared_from_this(); }
  [[nodiscard]] bool partial() const override { return body_.partial(); }
  [[nodiscard]] bool rolls_again() const override { return body_.rolls_again(); }
  void chosen(const dice::Method& method) override { body_.chosen(method); }

 private:
  template <class Work>
  auto in_frame(Work work) -> decltype(work()) {
    return closure_.within([&] {
      const Frame frame(closure_.interpreter, closure_.call.function, true);
      return work();
    });
  }

  Closure closure_;
  CallBody body_;
};

Interpreter::CallBody::CallBody(Interpreter& interpreter, const Call& call, Position caller, const Frame* frame)
    : interpreter_(interpreter), call_(call), caller_(caller), frame_(frame), arguments_(call.arguments) {
  const Function& function = call.function;
  const Effects* effects = function.builtin == nullptr ? interpreter.context_->facts(function).effects : nullptr;
  resets_ = function.owner != nullptr || (effects != nullptr && effects->resets);
  const auto is_plain = [](const Value& argument) { return argument.encoding() == as_numbers; };
  encoding_ = interpreter.encoding_of(
      effects != nullptr ? function.results()
                         : Yield{function.builtin->has(Builtin::numeric) || std::ranges::all_of(arguments_, is_plain)});

  Operations& operations = interpreter.operations_;
  for (std::size_t i = 0; i < arguments_.size(); ++i) {
    const Parameter::Type type = function.parameters[i].type;
    const Value& given = arguments_[i];
    const bool expands =
        call.counts ? needs_dice(call, i) : type == Parameter::Type::number || type == Parameter::Type::sequence;
    if (!given.is_die() || !expands) continue;
    const bool is_roll = !call.counts && type == Parameter::Type::sequence;
    const Value dice = call.counts                                ? Value(Operations::choice_of(given))
                       : is_roll && given.form() != Form::counted ? operations.ordered(given, call.where)
                                                                  : operations.total(given, call.where);
    const bool only_sets = is_roll && interpreter.options_.trace &&
                           (effects != nullptr ? effects->only_sets[i] : function.parameters[i].only_sets);
    expanded_.push_back(
        {is_roll && given.form() == Form::counted ? operations.graph.pool(1, dice.die(), call.where) : dice.die(),
         is_roll ? Reading::roll : Reading::total, only_sets});
    places_.push_back(i);
    encodings_.push_back(dice.encoding());
  }
}

Interpreter::CallBody::CallBody(const CallBody& live, const Call& call)
    : interpreter_(live.interpreter_),
      call_(call),
      caller_(live.caller_),
      frame_(nullptr),
      resets_(false),
      encoding_(live.encoding_),
      arguments_(call.arguments),
      expanded_(live.expanded_),
      places_(live.places_),
      encodings_(live.encodings_),
      shared_findings_(live.shared_findings_) {}

void Interpreter::CallBody::remember_branches() {
  const Function& function = call_.function;
  if (!interpreter_.options_.memoise || function.builtin != nullptr || function.has_roll) return;
  if (call_.counts || encoding_ != as_numbers || expanded_.size() > BranchMemo::most_arguments) return;
  if (std::ranges::count(expanded_, Reading::roll, &dice::Argument::reading) != 0) return;
  Context::Facts& facts = interpreter_.context_->facts(function);
  if (facts.effects->carries || facts.effects->recursive) return;

  Values surroundings = arguments_;
  for (std::size_t i = 0; i < places_.size(); ++i) surroundings[places_[i]] = Value(0, encodings_[i]);
  for (const std::size_t place : places_) surroundings.emplace_back(place);
  for (const Slot slot : facts.effects->reads) surroundings.push_back(interpreter_.variables[slot]);
  const std::span<const Value> all(surroundings.data(), surroundings.size());
  if (!facts.branches || !facts.branches->serves(all)) {
    facts.branches = std::make_shared<BranchMemo>(all, interpreter_.budget_);
  } else if (facts.branches->height <= interpreter_.position_.horizon - interpreter_.position_.depth) {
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
  if (!branch.die && !branch.dropped && interpreter_.depth_uses_ == depth_uses) {
    memo_->height = std::max(memo_->height, interpreter_.deepest_ - depth);
    memo_->store(drawn, branch.number);
  }
  return branch;
}

void Interpreter::CallBody::set_roll(std::size_t place, std::span<const Outcome> roll, EncodingId encoding) {
  const Function& function = call_.function;
  // With the parameter's reference gone, the last roll's storage can take this one.
  if (function.builtin == nullptr) interpreter_.variables[function.parameters[place].slot] = Value();
  Value& argument = arguments_[place];
  if (encoding <= as_labels) {
    argument.assign(roll, encoding, interpreter_.budget_);
  } else {
    Codec& codec = interpreter_.operations_.codec;
    ItemList codes(roll.begin(), roll.end());
    const EncodingId settled = codec.settle(codes, encoding);
    if (encoding == as_interned) {
      codec.sort({codes.data(), codes.size()}, settled);
      if (interpreter_.settings().highest_first) std::ranges::reverse(codes);
    }
    argument.assign({codes.data(), codes.size()}, settled, interpreter_.budget_);
  }
  if (function.owner != nullptr) argument = std::move(argument).in_form(Form::held);
}

/// Makes the same call again, from where it was made, with these choices for its varying pools.
Value Interpreter::CallBody::run_with_counts(std::span<const dice::Drawn> counts) {
  Call again{call_.function, call_.arguments, call_.where};
  again.continues = true;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    Value& pool = again.arguments[places_[i]];
    pool = Operations::pool_for(pool, counts[i].total);
  }
  Position caller = caller_;
  caller.expanding = true;
  const Swap position(interpreter_.position_, caller);
  return interpreter_.invoke(again);
}

dice::Branch Interpreter::CallBody::run_afresh(std::span<const dice::Drawn> drawn, std::size_t changed) {
  if (resets_) frame_->reset();
  for (std::size_t i = 0; i < changed && !call_.counts; ++i) {
    if (expanded_[i].reading == Reading::total) {
      arguments_[places_[i]] = interpreter_.operations_.codec.decode(drawn[i].total, encodings_[i]);
    } else {
      set_roll(places_[i], drawn[i].roll, encodings_[i]);
    }
  }
  try {
    return branch_of(call_.counts
                         ? run_with_counts(drawn)
                         : interpreter_.run_body(call_.function, {arguments_.data(), arguments_.size()}, call_.where));
  } catch (const Rejection&) {
    return branch_of(Value(interpreter_.operations_.graph.empty()).in_form(Form::rejected));
  }
}

dice::Branch Interpreter::CallBody::branch_of(const Value& result) {
  if (!result.is_set()) return {0, {}, true};
  Findings& found = findings();
  found.passed_until = true;
  if (result.is_number() && encoding_ == as_numbers) return {result.number(), {}};
  found.failed_requirement |= result.form() == Form::rejected;
  dice::Branch branch = interpreter_.operations_.branch_of(result, encoding_, call_.where);
  if (branch.dropped && interpreter_.position_.looping) fail_dropped_in_loop(call_.where);
  branch.rejected = branch.dropped && partial();
  return branch;
}

std::shared_ptr<dice::Body> Interpreter::CallBody::capture() {
  const Function& function = call_.function;
  if (function.builtin == nullptr && interpreter_.context_->facts(function).effects->carries) return nullptr;
  ++interpreter_.depth_uses_;  // What the branches will call is not known yet.
  if (!shared_findings_) shared_findings_ = std::make_shared<Findings>(findings_);
  frame_->reset();
  return std::make_shared<CapturedBody>(*this);
}

/// Whether an argument is a varying pool whose dice the function tells apart.
bool Interpreter::needs_dice(const Call& call, std::size_t place) {
  const Builtin* builtin = call.function.builtin;
  const Parameter::Type type = call.function.parameters[place].type;
  return call.arguments[place].form() == Form::varying && type != Parameter::Type::number &&
         (type == Parameter::Type::sequence || (builtin != nullptr && builtin->has(Builtin::picks_dice)));
}

/// A pool that is made from a varying one varies with it.
Value Interpreter::pool_of_varying(const Call& call) {
  std::size_t place = 0;
  while (!needs_dice(call, place)) ++place;
  const auto pool = [place,
                     closure = std::make_shared<Closure>(*this, call, position_, sizeof(Closure))](Outcome choice) {
    Call again{closure->call.function, closure->call.arguments, closure->call.where};
    again.arguments[place] = Operations::pool_for(again.arguments[place], choice);
    return closure->within([&] { return closure->interpreter.invoke_at(again); });
  };
  const bool numbers = std::ranges::count(call.arguments, as_numbers, &Value::encoding) == std::ssize(call.arguments);
  return operations_.varying(Operations::choice_of(call.arguments[place]), numbers, pool, call.where);
}

Value Interpreter::expand(const Call& call) {
  if (tree_.has_cards && holding::is_offer(call.arguments[0])) return expand_offer(call);
  dice::Graph& graph = operations_.graph;
  const Function& function = call.function;
  if (call.counts && function.until != nullptr) {
    fail(call.where, "`until` could roll the number of dice again, or keep it", "roll that number first: roll N: d4");
  }
  const Position caller = position_;
  const Frame frame(*this, function, true);
  CallBody body(*this, call, caller, &frame);
  const auto expanded = body.expanded();
  if (std::ranges::any_of(expanded, [](const auto& argument) { return argument.die->empty(); })) {
    return Value(graph.empty());
  }

  if (auto* first = std::exchange(first_roll, nullptr)) {
    for (const auto& argument : expanded) first->push_back(argument.die);
  }

  dice::Die die;
  // Only a solver can condition on what the later rolls of a call reject.
  const bool conditions = (function.has_roll || call.counts) && !body.partial();
  if (!conditions && std::ranges::all_of(expanded, [](const auto& argument) { return argument.die->constant(); })) {
    boost::container::small_vector<dice::Drawn, 4> drawn;
    for (const auto& argument : expanded) drawn.push_back({argument.die->bounds.low, {&argument.die->bounds.low, 1}});
    const dice::Branch only = body.run({drawn.data(), drawn.size()}, drawn.size());
    die = only.dropped ? graph.empty() : only.die ? graph.pool(1, only.die, call.where) : graph.constant(only.number);
  } else {
    work_ += MemoPolicy::least_work;
    body.remember_branches();
    die = operations_.solver.expand(expanded, body, settings().highest_first, call.where);
  }
  const CallBody::Findings& found = body.findings();
  // A call that the exact engine has kept has not run yet.
  const bool has_run = !die->is<dice::Expansion>();
  if (function.until != nullptr && has_run && !found.passed_until) fail_hopeless_roll(call.where);
  if (die->empty()) return Value(die).in_form(found.failed_requirement ? Form::rejected : Form::plain);

  Value result(std::move(die), body.encoding());
  if (body.partial()) return result;
  if (result.encoding() == as_interned) result = operations_.ordered(result, call.where);
  return function.gives_items ? std::move(result).in_form(Form::summed) : result;
}

}  // namespace oddsmith::lang
