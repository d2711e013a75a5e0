#pragma once

// The compiled form of a function and of all that it plays on to.
//
// Only control flow and arithmetic on small numbers are compiled. Anything else is a `Site`: the tree-walker evaluates
// it once for each distinct set of inputs, so the language has one definition.

#include <memory>
#include <optional>
#include <vector>

#include "lang/context.hpp"
#include "play/world.hpp"

namespace oddsmith::play {

using Register = std::uint16_t;

enum class Op : std::uint8_t {
  // `to` = `a` and `b` joined. Unless both are small, the site `index` says what that is.
  add,
  subtract,
  multiply,
  minimum,
  maximum,
  equal,
  less,
  less_equal,
  other,    ///< By the operator `detail`.
  length,   ///< #a
  item,     ///< a@b
  without,  ///< [a without b]
  repeat,   ///< a d b
  evaluate,
  move,

  // These go on at `target` unless the test passes.
  test,
  test_equal,
  test_not_equal,
  test_less,
  test_less_equal,
  test_die,
  jump,
  recall,  ///< Sets `to` to the result that the call `index` lately had for the same variables, if it had one.
  next,    ///< Sets `to` to the item of `a` that `b` counts, and moves `b` on. Past the last, it goes on at `target`.

  call,       ///< Makes the call `index`, and puts its result in `to`.
  tail_call,  ///< Makes it, and gives its result.
  remember,   ///< Keeps `a` as that result, for the latest `recall`.
  option,     ///< `to` is the choice `a`, or none, with the option `b` added. It minimises if `detail`.
  gain,       ///< `to` is the net gain of the round `a` if `detail`, and else the mean `a` as one, on the stake `b`.
  pause,      ///< The point `index`.
  deal,       ///< Goes on at the roll `target`, if the dealing `index` has its branches.
  roll,       ///< `to` holds `a` as the reading `detail` gives it.
  again,      ///< The roll has failed its `until`.
  result,
  fall_off,
};

struct Instruction {
  Op op;
  std::uint8_t detail = 0;
  Register to = 0;
  Register a = 0;
  Register b = 0;
  std::uint32_t index = 0;
  std::uint32_t target = 0;
};

/// An expression that the tree-walker evaluates, with what it has given so far.
struct Site {
  /// A register that goes into a constant of the expression, or else a variable.
  struct Input {
    Register from;
    bool is_variable;
    std::uint32_t to;
  };

  lang::Expression expression;
  std::vector<Input> inputs;
  bool is_rolling;                 ///< Whether its function has rolls.
  std::vector<Register> key = {};  ///< The inputs that vary.
  std::optional<KeyTable> results = std::nullopt;
};

struct Call {
  struct Argument {
    Register from;
    Register to;
    lang::Parameter::Type type;
    bool holds;  ///< Whether a sequence becomes dice that are held.
  };
  std::vector<Argument> arguments;
  const lang::Function* callee;
  std::uint32_t prologue = 0;           ///< Where the callee rolls the dice that it is given,
  std::uint32_t body = 0;               ///< and where it goes on from there.
  std::array<Register, 4> inputs = {};  ///< For `recall`: all that its arguments are made from.
};

class Dealing;

/// A roll of a call that only draws from a deck: see dealing.hpp.
struct Deal {
  std::shared_ptr<Dealing> dealing;
  std::vector<Register> arguments;
};

/// A place where play may stop to become a state. The state is the values that are still needed from there on.
struct Point {
  enum class Kind : std::uint8_t {
    roll,
    position,  ///< Before a choice. It is passed over if results of calls are still needed.
    branch,    ///< Before other calls. It is passed over if play has already stopped in this call.
    subgame,   ///< Before a call that may only carry its variables along: see subgame.hpp.
    average,   ///< Before `averages`, which a simulation passes over.
  };
  Kind kind;
  const lang::Function* function;
  Span where;
  std::uint32_t resume;
  std::uint32_t skip = 0;     ///< Where a simulation goes on from an average.
  bool is_step = false;       ///< Whether it is the first roll of a recursive call.
  bool is_last_draw = false;  ///< Whether it has `carried` registers, and the game ends after it.
  std::vector<Register> live = {};
  std::vector<Register> counters = {};  ///< Those that are only added into the result. A state holds 0 for them.
  std::vector<Register> kept = {};      ///< What each branch of its roll needs, and may change.
  /// For a draw whose deck is not needed again, all that is needed. Many states then go on alike.
  std::optional<std::vector<Register>> carried = std::nullopt;
};

/// The name of an option: texts, with the values of registers between them.
struct OptionName {
  std::vector<std::string> texts;
  std::vector<Register> values;
  bool is_given;  ///< By the program.
};

/// What a function may come to do, through its calls too.
struct Traits {
  bool rolls = false;
  bool recurses = false;
  bool repeats = false;  ///< It has a `while` that rolls.
  bool loops = false;    ///< It has a `loop` that rolls.
  bool chooses = false;
  bool rolls_pools = false;  ///< It holds several dice or cards from one roll.
  bool has_require = false;
  bool averages = false;
  int draws = 0;
  int own_draws = 0;  ///< Those of them that are not in its callees.
};

struct Code {
  std::shared_ptr<lang::Context> context;
  bool highest_first = true;
  Traits traits;
  bool scales = false;  ///< Whether the result of a call is multiplied or subtracted.
  bool minimises = false;
  bool counts = false;                       ///< Whether a point has counters.
  std::optional<lang::Criterion> criterion;  ///< Of its choices, which all go by one measure.

  std::vector<Instruction> instructions;
  std::vector<Site> sites;
  std::vector<Call> calls;  ///< The first is that of the function itself.
  std::vector<Deal> deals;
  std::vector<Point> points;
  std::vector<OptionName> option_names;

  std::vector<Word> registers;    ///< As they start. Constants keep these values.
  std::vector<lang::Slot> slots;  ///< For each register, its variable, or `Names::absent`.
  /// The variables that none of its functions assigns, with the values that it was compiled for.
  std::vector<std::pair<lang::Slot, lang::Value>> globals;
  double largest_constant = 0;
};

}  // namespace oddsmith::play
