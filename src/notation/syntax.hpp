#pragma once

// The tree of an expression in dice notation. The parser has settled every question of dialect.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "base/match.hpp"
#include "dice/handful.hpp"
#include "oddsmith/ratio.hpp"

namespace oddsmith::notation {

using dice::Operator;
using dice::Outcome;
using dice::Selection;

struct Expression;

/// The faces of one die: those listed, or else `low` to `high`.
struct Sides {
  Outcome low = 0;
  Outcome high = 0;
  std::vector<Outcome> listed = {};

  /// The usual die with this many sides. A d0 always shows 0.
  static Sides numbered(Outcome count) { return {count == 0 ? 0 : 1, count}; }

  [[nodiscard]] bool is_coin() const { return low == 0 && high == 1 && listed.empty(); }
};

/// A question about one die: "8 or more?"
struct Test {
  enum class Against : std::uint8_t {
    bound,
    top_face,
    bottom_face,
    parity,   ///< The bound is 0 for even and 1 for odd.
    highest,  ///< "One of the `bound` highest dice?"
    lowest,
  };
  Operator op = Operator::equal;
  Outcome bound = 0;
  Against against = Against::bound;

  [[nodiscard]] bool by_rank() const { return against >= Against::highest; }
};

/// A die passes if it passes any of them.
using Tests = std::vector<Test>;

struct Reroll {
  Tests tests;
  bool once = false;
  std::optional<std::int64_t> cap = {};  ///< The most rerolls in the whole term.
};

struct Explosion {
  Tests tests;
  bool once = false;
  bool compound = false;                 ///< Extra rolls add to the die that exploded, and are not dice of their own.
  bool penetrating = false;              ///< Each extra roll counts 1 less.
  std::optional<std::int64_t> cap = {};  ///< The most extra rolls in the whole term.
};

/// `min2` is the maximum of each die and 2.
struct Clamp {
  Operator op;
  Outcome bound;
  bool keeps_face = false;  ///< As in Foundry, it changes only what a die counts, and later tests see the face.
};

/// A die that repeats an earlier one is rerolled.
struct Unique {
  Tests tests;  ///< The faces that this holds for. With none it holds for all.
  bool once = false;
};

/// Keeps, or else drops, the dice that pass.
struct Filter {
  Tests tests;
  bool keep;
};

/// Changes what each die counts, by its face. Counts come after all else, and each acts on what the last one left.
struct Count {
  enum class Kind : std::uint8_t {
    successes,  ///< A die counts 1 if it passes. If not, it counts 0 and has missed.
    failures,   ///< A die counts 1 and has failed if it passes. If not, it counts 0.
    take_one,   ///< A die that passes counts 1 less.
    minus_one,  ///< A die that passes, or with no tests one that missed, has failed. All that have failed count -1.
    negated,    ///< The same, but they count minus their face.
  };
  Kind kind;
  Tests tests;
};

/// The result is the number of faces that at least `size` dice show. It is always the last modifier.
struct Matches {
  std::int64_t size;
  Tests tests;  ///< The faces that count. With none they all do.
};

struct Modifier {
  std::variant<Reroll, Explosion, Clamp, Unique, Selection, Filter, Count, Matches> rule;
  Span where;

  template <class... Rules>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Rules>(rule) || ...);
  }
  template <class Rule>
  [[nodiscard]] const Rule* as() const {
    return std::get_if<Rule>(&rule);
  }
};

struct Dice {
  std::int64_t count = 1;
  Sides sides;
  std::unique_ptr<Expression> rolled_count;  ///< Stands for `count` in `(d4)d6`.
  std::unique_ptr<Expression> rolled_sides;  ///< Stands for `sides` in `2d(d6)`. It is rolled once, for all the dice.
  std::vector<Modifier> modifiers;           ///< In the order in which they apply.
  bool rerolls_extras = true;                ///< Whether the rerolls apply to the dice that explosions add later.
  std::string ignored;                       ///< What was typed but has no effect in this dialect.
};

/// Braces or one of Avrae's sets. Its modifiers are selections, filters and counts.
struct Group {
  std::vector<Expression> members;
  bool pooled = false;  ///< Each member is `Dice`, and the modifiers see their single dice, not their subtotals.
  std::vector<Modifier> modifiers;
};

/// Operands joined from left to right. It is flat, so that a long sum does not make a deep tree.
struct Chain {
  struct Link {
    Operator op;
    Span where;
    bool floored = false;  ///< A quotient is rounded down, and a remainder is what that leaves.
  };
  std::vector<Expression> operands;
  std::vector<Link> links;   ///< One fewer.
  bool inline_roll = false;  ///< Whether it is `[[ ]]`, whose dice nothing outside can see.
};

enum class Function : std::uint8_t { negate, abs, floor, ceil, round, truncate, sign, min, max };

struct Call {
  Function function;
  std::vector<Expression> arguments;
};

struct Expression {
  std::variant<Ratio, Dice, Group, Chain, Call> form;
  Span where;

  template <class... Forms>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Forms>(form) || ...);
  }
  template <class Form>
  [[nodiscard]] const Form* as() const {
    return std::get_if<Form>(&form);
  }
};

/// Appends `op operand` to an expression, which becomes a chain if this is its first link.
void link(Expression& left, bool first, Chain::Link op, Expression operand);

/// The call of a function on one argument, in the place of that argument.
Expression applied(Function function, Expression argument);

/// An expression with what a chat line puts around it.
struct Line {
  Expression roll;         ///< Its span leaves out a leading command and a trailing comment.
  std::int64_t times = 1;  ///< The 6 of `6#4d6d1`.
  bool has_words = false;  ///< Whether words with no mark before them were passed over as a comment.
};

}  // namespace oddsmith::notation
