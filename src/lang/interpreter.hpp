#pragma once

#include <boost/container/small_vector.hpp>
#include <deque>
#include <memory>
#include <set>

#include "lang/context.hpp"
#include "lang/explanation.hpp"
#include "lang/program.hpp"

namespace oddsmith::lang {

using Values = boost::container::small_vector<Value, 6>;

/// Runs a tree. Scope is dynamic: each name has one slot, which a call saves and restores if it may write to it.
class Interpreter {
 public:
  Interpreter(std::string_view text, dice::Graph& graph, dice::Solver& solver, Options options);

  // top_level.cpp
  std::vector<Output> run();
  [[nodiscard]] std::vector<Note> notes() const;

  // bets.cpp
  std::vector<Bet> run_bets(const BetFilter& wanted, const Interpreter* model);
  Settlement settlement(Outcome entry);
  [[nodiscard]] const std::vector<PayLine>& pay_lines() const { return tree_.pay_lines; }

 private:
  class Frame;
  class Closure;
  class CallBody;
  class CapturedBody;
  class StateCall;

  /// A call whose arguments have been coerced. Those that it expands over are still dice.
  struct Call {
    const Function& function;
    Values arguments;
    Span where;
    bool expands = false;
  };

  /// Where the interpreter is, apart from its variables.
  struct Position {
    std::int64_t depth = 0;
    bool expanding = false;  ///< Whether the innermost named call, or a roll within it, is being expanded.
  };

  /// A call in progress, which no deeper one may repeat.
  struct Waypoint {
    const Function* function = nullptr;
    std::int64_t depth = 0;
    Values values;
  };

  // evaluate.cpp
  Value evaluate(const Expression& node) {
    if (node.kind == Expression::Kind::number) return Value(node.number);
    if (node.kind == Expression::Kind::variable && variables_[node.index].is_set()) return variables_[node.index];
    if (node.kind == Expression::Kind::chain) return evaluate_chain(node);
    return node.kind == Expression::Kind::call ? call(node) : evaluate_compound(node);
  }
  /// Most values are plain numbers, and this spares them the making of a `Value`. Anything else is left in `other`.
  [[gnu::always_inline]] bool evaluate_plain(const Expression& node, Outcome& number, Value& other) {
    if (node.kind == Expression::Kind::number) return number = node.number, true;
    if (node.kind == Expression::Kind::variable && variables_[node.index].is_plain_number()) {
      return number = variables_[node.index].number(), true;
    }
    Value value = evaluate(node);
    if (value.is_plain_number()) return number = value.number(), true;
    return other = std::move(value), false;
  }
  Value evaluate_compound(const Expression& node);
  Value evaluate_chain(const Expression& chain);
  Value join(const Expression& chain, const Expression& operand, const Value& left, const Value& right);
  Value evaluate_sequence(const Expression& node);
  Value evaluate_tuple(const Expression& node);
  void append(const Expression& item, ItemList& items, ShapeId& shape);
  void make_room(ItemList& items, double more);
  std::pair<Outcome, Outcome> bounds_of(const Expression& range);

  // execute.cpp. Each returns whether a `result` ended the block, and then leaves its value in `result`.
  bool execute(const Block& block, Value& result);
  bool execute(const Statement& statement, Value& result);
  bool execute_loop(const Statement& loop, Value& result);
  bool extend_in_place(const Statement& assignment);
  bool passes(const Expression& test);

  // call.cpp
  Value call(const Expression& site);
  Value call_operator(const Expression& site, const Function& function);
  Value invoke_at(Call& call);
  Value invoke(Call& call);
  void coerce(Call& call);
  Value recall(const Call& call);
  Value perform(const Call& call);
  Value run_body(const Function& function, std::span<const Value> arguments, Span where);
  Value remembering(const Call& call, Context::Facts& facts);
  Value watching_for_cycles(const Call& call, Context::Facts& facts);
  [[nodiscard]] Memo::Key memo_key(const Call& call, const Effects& effects) const {
    return {call.function, {call.arguments.data(), call.arguments.size()}, effects.reads, variables_};
  }
  Value on_fresh_stack(const Call& call);

  // expansion.cpp
  Value expand(const Call& call);

  // states.cpp
  Value state(const Call& call);

  // top_level.cpp
  void execute_top_level(const Statement& statement);
  void output(const Statement& statement);
  void change_setting(const Statement& statement);
  void change_context(Definitions definitions, const Settings& settings);
  std::string interpolate(const Statement& output);
  std::string text_of(const Value& value);

  // bets.cpp
  void place_bet(const Statement& statement);

  // held_rolls.cpp
  bool hold(const Statement& statement);
  Value evaluate_with_rolls(const Statement& output);

  // errors.cpp
  [[noreturn]] void fail_unset(Slot slot, Span where) const;
  [[noreturn]] void fail_to_test(const Expression& test, const Value& value) const;
  [[noreturn]] static void fail_late_shape(Span where);
  [[noreturn]] static void fail_hopeless_roll(Span where);
  [[noreturn]] void fail_unknown_function(const Expression& site) const;

  [[nodiscard]] const Settings& settings() const { return context_->settings; }

  Options options_;
  Budget& budget_;
  Tree tree_;
  Operations operations_;
  std::vector<Value> variables_;
  std::vector<Value> constants_;
  std::shared_ptr<Context> context_;
  Position position_;
  Waypoint waypoint_;
  std::uintptr_t stack_floor_ = 0;  ///< Calls below this address move to a fresh stack. 0 while nothing runs.

  // Running totals. The memo compares them before and after a call to learn what it cost and what it depended on.
  std::uint64_t work_ = 0;
  std::uint64_t depth_uses_ = 0;
  std::uint64_t rejections_ = 0;
  std::int64_t deepest_ = 0;

  std::deque<StateShape> state_shapes_;    ///< They outlive contexts, as states do.
  std::deque<dice::Die> unprobed_states_;  ///< Oldest first, while a shape is being looked for.
  bool probing_ = false;

  Block script_;            ///< The top-level statements that depend on a roll, which each output runs again.
  std::vector<bool> held_;  ///< For each variable, whether its value comes from the script.

  const BetFilter* wanted_bets_ = nullptr;  ///< Set when the program is run as a game.
  std::vector<Bet> bets_;
  std::set<std::string> bet_names_;
  std::vector<dice::Die>* first_roll_ = nullptr;  ///< Where the next expansion leaves its dice.

  std::vector<Output> outputs_;
  Reservation outputs_memory_;
  Span recursion_cut_;
  std::int64_t recursion_cut_depth_ = 0;
  Span explosion_cut_;
  Explanation explanation_;
};

}  // namespace oddsmith::lang
