#pragma once

#include <boost/container/small_vector.hpp>
#include <memory>

#include "base/swap.hpp"
#include "lang/builtins.hpp"
#include "lang/context.hpp"
#include "lang/explanation.hpp"
#include "lang/ledger.hpp"
#include "lang/player.hpp"

namespace oddsmith::cards {
class Redraw;
}

namespace oddsmith::lang {

using Values = boost::container::small_vector<Value, 6>;

/// Thrown by a call in which no roll meets a requirement. It fails the branch in which the call was made.
struct Rejection {
  Span where;
};

/// Evaluates expressions, runs statements and makes calls. What only the top level can do is in `TopLevel`.
///
/// Scope is dynamic: each name has one slot, which a call saves and restores if it may write to it.
class Interpreter {
 public:
  Interpreter(const Tree& tree, Operations& operations, const Options& options);

  // evaluate.cpp
  Value evaluate(const Expression& node) {
    if (node.kind == Expression::Kind::number) return Value(node.number);
    if (node.kind == Expression::Kind::variable && variables[node.index].is_set()) return variables[node.index];
    if (node.kind == Expression::Kind::chain) return evaluate_chain(node);
    return node.kind == Expression::Kind::call ? call(node) : evaluate_compound(node);
  }
  /// An expression that always has this value.
  Expression constant_for(const Value& value);

  // execute.cpp
  /// Returns whether a `result` ended the statement, and then leaves its value in `result`.
  bool execute(const Statement& statement, Value& result);
  bool passes(const Expression& test);
  /// Sets a loop's variable to each item and calls `turn`, until that gives true.
  template <class Turn>
  bool for_each_turn(const Statement& loop, Turn turn);

  /// The range in `{A..B}`, or null for any other expression.
  static const Expression* lone_range(const Expression& node);

  // compiled_calls.cpp
  /// What compiled code gives an expression to be evaluated with.
  struct Setup {
    using Inputs = boost::container::small_vector<std::pair<std::uint32_t, Value>, 4>;
    const std::shared_ptr<Context>& context;
    bool is_rolling;
    Inputs variables = {};
    Inputs constants = {};
  };
  Value evaluate(const Expression& node, Setup& setup);
  Player& player();
  [[nodiscard]] bool has_player() const { return player_ != nullptr; }

  // choices.cpp
  [[nodiscard]] Settlement settlement(const Value& result) const;
  /// The number that a choice goes by, for one result of an option.
  Ratio worth(const Criterion& criterion, const Value& result, Span where);

  // call.cpp
  [[nodiscard]] const std::shared_ptr<Context>& context() const { return context_; }
  void enter(std::shared_ptr<Context> context);
  /// The number by which a function can be pinned to this context.
  std::size_t pin(const std::shared_ptr<Context>& context);

  [[nodiscard]] const Settings& settings() const { return context_->settings; }
  [[nodiscard]] const Tree& tree() const { return tree_; }
  [[nodiscard]] const Options& options() const { return options_; }
  [[nodiscard]] Operations& operations() const { return operations_; }
  [[nodiscard]] Ledger& ledger() { return ledger_; }
  [[nodiscard]] const DepthLog& depth_log() const { return depth_log_; }
  [[nodiscard]] std::vector<Note> notes() const;

  std::string_view text;
  std::vector<Value> variables;
  std::vector<bool>
      held;  ///< For each variable, whether it depends on a roll at the top level, and so has no value yet.
  std::vector<dice::Die>* first_roll = nullptr;  ///< Where the next expansion leaves its dice.

 private:
  class Frame;
  class Closure;
  class CallBody;
  class CapturedBody;
  class StateCall;
  struct PastAnyDice {};

  /// A call whose arguments have been coerced. Those that it expands over are still dice.
  struct Call {
    const Function& function;
    Values arguments;
    Span where;
    bool expands = false;
    bool counts = false;     ///< It first expands over which dice there are in its varying pools.
    bool continues = false;  ///< It is what such a call goes on with.
  };

  /// Where the interpreter is, apart from its variables.
  struct Position {
    std::int64_t depth = 0;
    /// Calls at this depth are cut short, if a depth is set. If none is, they are past where AnyDice goes, and only
    /// from there on become states. So what AnyDice runs to its end runs just as it does there.
    std::int64_t horizon = Settings::unlimited;
    bool expanding = false;  ///< Whether the innermost named call, or a roll within it, is being expanded.
    bool rolling = false;    ///< Whether that function has rolls, so that its sequences count as dice that are held.
    bool looping = false;    ///< Whether it has come to a `while` that rolls.
  };

  /// A call in progress, which no deeper one may repeat.
  struct Waypoint {
    const Function* function = nullptr;
    std::int64_t depth = 0;
    Values values;
  };

  // evaluate.cpp
  /// Most values are numbers, and this spares them the making of a `Value`. Anything else is left in `other`.
  [[gnu::always_inline]] bool evaluate_plain(const Expression& node, Outcome& number, Value& other) {
    if (node.kind == Expression::Kind::number) return number = node.number, true;
    if (node.kind == Expression::Kind::variable && variables[node.index].is_number()) {
      return number = variables[node.index].number(), true;
    }
    Value value = evaluate(node);
    if (value.is_number()) return number = value.number(), true;
    return other = std::move(value), false;
  }
  Value evaluate_compound(const Expression& node);
  Value evaluate_chain(const Expression& chain);
  Value join(const Expression& chain, const Expression& operand, const Value& left, const Value& right);
  Value evaluate_sequence(std::span<const Expression> items);
  Value evaluate_tuple(const Expression& node);
  std::pair<Outcome, Outcome> bounds_of(const Expression& range);

  // execute.cpp
  bool execute(const Block& block, Value& result);
  bool extend_in_place(const Statement& assignment);
  Value items_of(const Statement& loop);

  // call.cpp
  Value call(const Expression& site);
  Value call_operator(const Expression& site, const Function& function);
  Value invoke_at(Call& call);
  Value invoke(Call& call);
  Value invoke_within(const std::shared_ptr<Context>& context, Call& call);
  void coerce(Call& call);
  Value recall(Call& call);
  Value perform(const Call& call);
  Value run_body(const Function& function, std::span<const Value> arguments, Span where);
  Value remembering(const Call& call, Context::Facts& facts);
  [[nodiscard]] bool is_nested(const Call& call) const {
    return call.continues || (call.function.owner != nullptr && position_.expanding);
  }
  [[nodiscard]] Memo::Key memo_key(const Call& call, const Effects& effects) const {
    return {call.function, {call.arguments.data(), call.arguments.size()}, effects.reads, variables};
  }
  EncodingId encoding_of(const Yield& yield) { return operations_.encoding_for(yield.numbers, yield.denominator); }
  Value items_in(const Value& value, bool is_alone, Span where);
  [[nodiscard]] std::int64_t horizon_of(const Settings& settings) const;
  [[nodiscard]] Builtin::Call builtin_call(std::span<const Value> arguments, Span where) {
    return {operations_, settings(), options_.plan, depth_log_, ledger_, arguments, where};
  }

  // compiled_calls.cpp
  Player::Call offer(const Call& call);
  Value try_compiled(Call& call, Context::Facts& facts);
  Value play(const Call& call, Context::Facts& facts, bool needs_table);
  Value best_move(const Expression& site);

  // choices.cpp
  Value choose(const Criterion& criterion, std::span<const Value> options, Span where);

  // expansion.cpp
  Value expand(const Call& call);
  Value pool_of_varying(const Call& call);
  static bool needs_dice(const Call& call, std::size_t place);

  // cards/
  Value expand_offer(const Call& call);
  void report_holds(const cards::Redraw& game, const Call& call);

  // recursion.cpp
  Value recurse(Call& call, Context::Facts& facts);
  Value watching_for_cycles(const Call& call, Context::Facts& facts);
  Value state(const Call& call, Context::Facts& facts);
  Value new_state(const Call& call, std::shared_ptr<dice::Shortcut> shortcut);
  [[nodiscard]] Position position_of_state(const Call& call) const;
  [[nodiscard]] std::uint32_t mark_of(const Function& function) const;

  // errors.cpp
  [[noreturn]] void fail_unset(Slot slot, Span where) const;
  [[noreturn]] void fail_to_test(const Expression& test, const Value& value) const;
  [[noreturn]] static void fail_hopeless_roll(Span where);
  [[noreturn]] static void fail_dropped_in_loop(Span where);
  [[noreturn]] void fail_unknown_function(const Expression& site) const;

  const Tree& tree_;
  Operations& operations_;
  const Options& options_;
  Budget& budget_;
  Ledger ledger_;
  std::vector<Value> constants_;
  std::shared_ptr<Context> context_;
  std::vector<std::shared_ptr<Context>> pinned_;
  Position position_;
  Waypoint waypoint_;
  bool counts_steps_ = tree_.calls.find("steps of _") != Names::absent;
  bool watches_depth_ = false;  ///< Whether passing AnyDice's depth throws `PastAnyDice`.
  Outcome rules_ = 0;           ///< How many offers have been given a rule for holding.

  // Running totals. The memo compares them before and after a call to learn what it cost and what it depended on.
  std::uint64_t work_ = 0;
  std::uint64_t depth_uses_ = 0;
  std::int64_t deepest_ = 0;

  DepthLog depth_log_;
  Explanation explanation_;
  std::unique_ptr<Player> player_;
};

template <class Turn>
bool Interpreter::for_each_turn(const Statement& loop, Turn turn) {
  if (const Expression* range = lone_range(loop.value)) {
    const auto [low, high] = bounds_of(*range);
    for (Outcome item = low; item <= high; ++item) {
      variables[loop.slot] = Value(item);
      if (turn()) return true;
      if (item == high) break;  // It may be the highest number of all.
    }
    return false;
  }
  const Value items = items_of(loop);
  return std::ranges::any_of(items.items(), [&](Outcome item) {
    variables[loop.slot] = operations_.codec.decode(item, items.encoding());
    return turn();
  });
}

}  // namespace oddsmith::lang
