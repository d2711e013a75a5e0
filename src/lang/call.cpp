// The one path of every call, built-in or not: depth, coercion, the memo, and then the body or an expansion.

#include "base/format.hpp"
#include "lang/builtins.hpp"
#include "lang/frame.hpp"

namespace oddsmith::lang {
namespace {

constexpr std::int64_t deepest_recursion = 50'000;  // Unwinding this many already takes a second.
constexpr std::int64_t first_waypoint = 256;
constexpr std::size_t fresh_stack_bytes = 64 << 20;
constexpr std::size_t stack_margin = 4 << 20;  // For what runs between two calls: nested brackets, and the solver.

}  // namespace

Value Interpreter::call(const Expression& site) {
  const Function* function = callee_of(site, context_->definitions);
  if (function == nullptr) fail_unknown_function(site);
  if (function->builtin != nullptr && function->builtin->op) return call_operator(site, *function);
  Call call{*function, {}, site.span};
  for (const Expression& operand : site.operands) call.arguments.emplace_back(evaluate(operand));
  return invoke_at(call);
}

/// On plain numbers, a built-in that stands for an operator needs none of a call's machinery.
Value Interpreter::call_operator(const Expression& site, const Function& function) {
  Value left = evaluate(site.operands[0]);
  Value right = site.operands.size() == 2 ? evaluate(site.operands[1]) : Value(0);
  if (left.is_plain_number() && right.is_plain_number() && position_.depth < settings().function_depth) {
    deepest_ = std::max(deepest_, position_.depth + 1);
    return Value(dice::apply(*function.builtin->op, left.number(), right.number(), site.span));
  }
  Call call{function, {std::move(left), std::move(right)}, site.span};
  call.arguments.resize(site.operands.size());
  return invoke_at(call);
}

/// A built-in's errors have no place of their own. Catching at every level would slow unwinding a deep recursion.
Value Interpreter::invoke_at(Call& call) {
  return call.function.span.known() ? invoke(call) : blaming(call.where, [&] { return invoke(call); });
}

Value Interpreter::invoke(Call& call) {
  if (call.function.owner == nullptr) {
    if (position_.depth >= settings().function_depth) {
      ++depth_uses_;
      if (!recursion_cut_.known()) recursion_cut_ = call.where, recursion_cut_depth_ = position_.depth;
      return Value(operations_.graph.empty());
    }
    if (position_.depth >= deepest_recursion) {
      refuse(call.where, fmt::format("calls are nested more than {} deep", format_count(deepest_recursion)),
             "check that the recursion has a case that ends it");
    }
    deepest_ = std::max(deepest_, position_.depth + 1);
  }
  coerce(call);
  if (call.function.builtin != nullptr) {
    return call.expands ? expand(call)
                        : run_body(call.function, {call.arguments.data(), call.arguments.size()}, call.where);
  }
  work_ += 4;
  return stack_address() > stack_floor_ ? recall(call) : on_fresh_stack(call);
}

void Interpreter::coerce(Call& call) {
  for (std::size_t i = 0; i < call.arguments.size(); ++i) {
    Value& argument = call.arguments[i];
    const Parameter::Type type = call.function.parameters[i].type;
    if (type == Parameter::Type::number && argument.is_number()) continue;
    switch (type) {
      case Parameter::Type::any: break;
      case Parameter::Type::die: argument = operations_.as_dice(argument, call.where); break;
      case Parameter::Type::number:
        if (argument.is_sequence()) argument = operations_.as_dice(argument, call.where);
        call.expands |= argument.is_die();
        break;
      case Parameter::Type::sequence:
        // A built-in reads a number as a sequence of one, which saves making it.
        if (argument.is_number() && call.function.builtin == nullptr) {
          argument = operations_.sequence({argument.number()}, argument.shape());
        }
        call.expands |= argument.is_die();
        break;
    }
  }
}

Value Interpreter::on_fresh_stack(const Call& call) {
  Value result;
  budget_.run_on_fresh_stack(fresh_stack_bytes, [&] {
    const Swap floor(stack_floor_, stack_floor(fresh_stack_bytes - stack_margin));
    result = recall(call);
  });
  return result;
}

Value Interpreter::recall(const Call& call) {
  Context::Facts& facts = context_->facts(call.function);
  if (settings().function_depth == Settings::unlimited) {
    const bool continues_expansion = call.function.owner != nullptr && position_.expanding;
    if (call.expands && !continues_expansion && facts.effects->recursive) return state(call);
    if (position_.depth >= first_waypoint && call.function.owner == nullptr) return watching_for_cycles(call, facts);
  }
  return remembering(call, facts);
}

/// A recursion that never rolls can repeat itself too. Comparing with one call at each doubling of the depth finds any
/// such cycle (Brent's method).
Value Interpreter::watching_for_cycles(const Call& call, Context::Facts& facts) {
  Waypoint here{&call.function, position_.depth, {}};
  memo_key(call, *facts.effects).for_each([&](const Value& value) { here.values.push_back(value); });
  if (waypoint_.function == here.function && waypoint_.depth < here.depth && waypoint_.values == here.values) {
    fail(call.where, "this call leads back to itself with nothing changed, so it can never end",
         "give the recursion a case that ends it");
  }
  if (!facts.effects->recursive || here.depth < 2 * waypoint_.depth) return remembering(call, facts);
  const Swap waypoint(waypoint_, std::move(here));
  return remembering(call, facts);
}

/// A result that never met the depth limit serves at any depth that has room for it. Others are kept for each depth.
Value Interpreter::remembering(const Call& call, Context::Facts& facts) {
  const bool costly = call.expands || facts.effects->recursive || call.function.owner != nullptr;
  if (!options_.memoise || !(costly || facts.policy.wants_lookup())) return perform(call);

  Memo& results = context_->results;
  const std::int64_t depth = position_.depth;
  const bool continues_expansion = call.function.owner != nullptr && position_.expanding;
  const auto circumstances = [&](bool at_depth) { return 2 * (at_depth ? depth + 1 : 0) + continues_expansion; };
  const Memo::Key key = memo_key(call, *facts.effects);
  for (const bool at_depth : {false, true}) {
    if (!(at_depth ? facts.memoised_at_depth : facts.memoised)) continue;
    const Memo::Entry* entry = results.find(key, circumstances(at_depth));
    if (entry == nullptr || entry->height > settings().function_depth - depth) continue;
    facts.policy.note_hit(entry->work);
    deepest_ = std::max(deepest_, depth + entry->height);
    depth_uses_ += at_depth;
    rejections_ += entry->rejected;
    return entry->result;
  }

  const auto [work, depth_uses, rejections] = std::tuple(work_, depth_uses_, rejections_);
  const std::int64_t deepest = std::exchange(deepest_, depth + (call.function.owner == nullptr));
  Value result = perform(call);
  if (work_ - work >= MemoPolicy::least_work) {
    const bool at_depth = depth_uses_ != depth_uses;
    results.store(key, circumstances(at_depth), {result, deepest_ - depth, work_ - work, rejections_ != rejections});
    (at_depth ? facts.memoised_at_depth : facts.memoised) = true;
  }
  deepest_ = std::max(deepest_, deepest);
  return result;
}

Value Interpreter::perform(const Call& call) {
  if (call.expands) return expand(call);
  const Frame frame(*this, call.function, false);
  Value result = run_body(call.function, {call.arguments.data(), call.arguments.size()}, call.where);
  if (!result.is_set()) fail_hopeless_roll(call.where);
  return result;
}

/// Gives no value for a roll that fails its `until`, and the empty die for a body that ends without a result.
Value Interpreter::run_body(const Function& function, std::span<const Value> arguments, Span where) {
  if (function.builtin != nullptr) {
    return function.builtin->run({operations_, settings(), arguments, where, explosion_cut_});
  }
  // Backward, so that the first of two parameters with one name wins.
  for (std::size_t i = arguments.size(); i-- > 0;) variables_[function.parameters[i].slot] = arguments[i];
  Value result;
  if (function.until != nullptr && !passes(*function.until)) return result;
  if (!execute(function.body, result)) result = Value(operations_.graph.empty());
  return result;
}

}  // namespace oddsmith::lang
