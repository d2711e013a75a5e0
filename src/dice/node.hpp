#pragma once

// A die is a handle to an immutable node that says how to roll it. A node is a distribution, not a roll: each use of
// an operand is independent of every other. Nodes hold no probabilities, so one graph serves all three modes.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "base/match.hpp"
#include "dice/operators.hpp"
#include "dice/staircase.hpp"
#include "oddsmith/ratio.hpp"

namespace oddsmith::dice {

struct Node;
class Body;
class Shortcut;

/// Keeps a node from being swept. It must not outlive its `Graph`, or be copied on another thread.
class Die {
 public:
  Die() = default;
  explicit Die(const Node* node);
  Die(const Die& other) : Die(other.node_) {}
  Die(Die&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  Die& operator=(Die other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~Die();

  const Node& operator*() const { return *node_; }
  const Node* operator->() const { return node_; }
  [[nodiscard]] const Node* get() const { return node_; }
  explicit operator bool() const { return node_ != nullptr; }
  bool operator==(const Die&) const = default;

 private:
  const Node* node_ = nullptr;
};

/// No outcomes. It is never the operand of another node.
struct Empty {
  std::int64_t size;
  bool operator==(const Empty&) const = default;
};

/// A fair die, or a constant when both ends are equal.
struct Range {
  Outcome low;
  Outcome high;
  bool operator==(const Range&) const = default;
};

/// A die with listed faces.
struct Faces {
  std::vector<Outcome> outcomes;     ///< Ascending and distinct.
  std::vector<std::int64_t> copies;  ///< How many faces show each outcome. Their sum fits in 64 bits.
  bool operator==(const Faces&) const = default;
};

/// Several dice rolled together. Wherever one number is wanted, it is their total.
struct Pool {
  struct Group {
    std::int64_t count;  ///< At least 1.
    Die die;             ///< One die, even if it is a pool itself.
    bool dealt = false;  ///< The faces of `die`, a Range or Faces, are cards drawn without replacement.
    bool operator==(const Group&) const = default;
  };
  std::vector<Group> groups;  ///< Independent of each other.
  bool operator==(const Pool&) const = default;
};

/// The sum of some places of a sorted pool.
struct Keep {
  struct Run {
    std::int64_t first;  ///< 0 is the highest die.
    std::int64_t count;
    std::int64_t times;  ///< How often each of these places is added; at least 1.
    bool operator==(const Run&) const = default;
  };
  Die pool;               ///< A Pool of two or more dice.
  std::vector<Run> runs;  ///< Ascending, disjoint, within the pool, and not none.
  [[nodiscard]] const std::vector<Pool::Group>& groups() const;
  bool operator==(const Keep&) const = default;
};

/// Rolls `count`, then adds that many of `die`. A negative count negates the sum.
struct Repeat {
  Die count;
  Die die;
  bool operator==(const Repeat&) const = default;
};

struct Binary {
  Operator op;
  Die left;
  Die right;
  bool operator==(const Binary&) const = default;
};

/// `table` applied to a roll of `die`.
struct Lookup {
  Die die;
  Staircase table;
  bool operator==(const Lookup&) const = default;
};

/// A function of two outcomes, for those that are codes of a front end's values. It may throw a `Fault`.
struct Mapping {
  /// What lets endless play follow one number through sums of whole values.
  enum class Law : std::uint8_t {
    none,
    sum,       ///< It adds the two values.
    additive,  ///< It gives a number of the first value, and for a sum the sum of those numbers.
  };
  std::array<std::int64_t, 4> key;  ///< Mappings with equal keys are equal.
  std::function<Outcome(Outcome, Outcome)> apply;
  Bounds image;
  Law law = Law::none;
};

/// `mapping` applied to a roll of each side.
struct Map {
  Die left;
  Die right;
  std::shared_ptr<const Mapping> mapping;
  bool operator==(const Map& other) const {
    return left == other.left && right == other.right && mapping->key == other.mapping->key;
  }
};

/// Rolls `die` until it shows an outcome in `accepted`, which must be possible.
struct Filter {
  Die die;
  Staircase accepted;
  bool operator==(const Filter&) const = default;
};

/// Adds another roll of `die` for as long as the last one is in `again`, at most `depth` more.
struct Explode {
  static constexpr std::int64_t endless = -1;
  Die die;
  Staircase again;
  std::int64_t depth;
  bool operator==(const Explode&) const = default;
};

/// The number that a choice goes by, for each outcome. It may throw a `Fault`.
struct Worth {
  std::int64_t key;  ///< Those with equal keys are equal.
  std::function<Ratio(Outcome)> of;
};

/// Whichever option has the higher mean; the first wins a tie.
struct Choose {
  Die first;
  Die second;
  bool minimises = false;                        ///< The lower mean, that is.
  std::shared_ptr<const Worth> worth = nullptr;  ///< Null where the outcomes count as they are.

  [[nodiscard]] bool is_plain() const { return !minimises && !worth; }
  bool operator==(const Choose& other) const {
    return first == other.first && second == other.second && minimises == other.minimises &&
           (worth && other.worth ? worth->key == other.worth->key : worth == other.worth);
  }
};

/// One state of an endless recursion: a call whose body has not run yet. Following states may lead back to it.
struct State {
  class Call {
   public:
    virtual ~Call() = default;
    /// The die that this state stands for, never empty. The body runs the first time, and stops at the next states.
    virtual const Die& unfold() = 0;
  };
  std::shared_ptr<Call> call;
  std::uint32_t function;  ///< The front end's number for what is called, which `Unending` gives back.
  std::shared_ptr<Shortcut> shortcut = nullptr;
  bool operator==(const State&) const = default;
};

/// The number of states that one roll of `die` passes through.
struct Steps {
  Die die;
  bool operator==(const Steps&) const = default;
};

/// What a function is expanded over.
struct Argument {
  enum class Reading : std::uint8_t { total, roll };
  Die die;
  Reading reading;
  bool only_sets = false;  ///< The function sees of a roll only how large its sets of equal dice are, not their faces.
  bool operator==(const Argument&) const = default;
};

/// A call that is kept whole, to be run on arguments as they are rolled. A dropped branch rolls them again.
struct Expansion {
  std::vector<Argument> arguments;
  std::shared_ptr<Body> body;
  bool highest_first;    ///< How rolls are sorted.
  bool partial = false;  ///< Its rejected branches reject the branch of which it is the result.
  bool operator==(const Expansion&) const = default;
};

/// A die that the exact engine made itself, and whose weights only it knows. Once solved it needs no parts.
struct Mixture {
  std::vector<Die> parts;
  bool cut_short = false;  ///< Its one part came of expanding over an endless die, less the far tail.
  bool operator==(const Mixture&) const = default;
};

using Recipe = std::variant<Empty, Range, Faces, Pool, Keep, Repeat, Binary, Lookup, Map, Filter, Explode, Choose,
                            State, Steps, Expansion, Mixture>;

/// What the exact engine has worked out about a node. It is freed with the node.
class Attachment {
 public:
  virtual ~Attachment() = default;
};

struct Node {
  Recipe recipe;
  Bounds bounds;
  std::int64_t size = 1;    ///< The number of dice.
  Span where;               ///< For errors that are found when it is solved or rolled.
  std::uint32_t depth = 0;  ///< The longest path to a leaf.
  bool open = false;        ///< Whether a State is within it.
  bool endless = false;     ///< Whether that or an endless explosion is within it. Its outcomes may still be finite.
  bool deferred = false;    ///< Whether an Expansion is within it, whose branches may hold anything.
  std::size_t hash = 0;     ///< The same in every run, so that no result depends on addresses.
  mutable std::uint32_t handles = 0;
  mutable std::unique_ptr<Attachment> attachment;

  /// These two look for a pattern. Whatever has an answer for every kind uses `match`, so that none is left out.
  template <class... Kinds>
  [[nodiscard]] bool is() const {
    return (std::holds_alternative<Kinds>(recipe) || ...);
  }
  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&recipe);
  }
  /// Whether rolling it may pass through a State. Unlike `open`, this does not depend on what else has been made.
  [[nodiscard]] bool may_hold_states() const { return open || deferred; }
  [[nodiscard]] Shortcut* shortcut() const { return is<State>() ? as<State>()->shortcut.get() : nullptr; }
  [[nodiscard]] bool empty() const { return is<Empty>(); }
  [[nodiscard]] bool constant() const { return is<Range>() && bounds.low == bounds.high; }
};

inline const std::vector<Pool::Group>& Keep::groups() const { return std::get<Pool>(pool->recipe).groups; }

inline Die::Die(const Node* node) : node_(node) {
  if (node_ != nullptr) ++node_->handles;
}

inline Die::~Die() {
  if (node_ != nullptr) --node_->handles;
}

/// Calls `visit(const Die&)` for each direct operand. What a State or an Expansion's body gives is not an operand.
template <class Visit>
void for_each_operand(const Recipe& recipe, Visit&& visit) {
  match(
      recipe, [](AnyOf<Empty, Range, Faces, State>) {},
      [&](const Pool& pool) {
        for (const Pool::Group& group : pool.groups) visit(group.die);
      },
      [&](const Keep& keep) { visit(keep.pool); },
      [&](const Repeat& repeat) { visit(repeat.count), visit(repeat.die); },
      [&](const Binary& binary) { visit(binary.left), visit(binary.right); },
      [&](const Lookup& lookup) { visit(lookup.die); }, [&](const Map& map) { visit(map.left), visit(map.right); },
      [&](const Filter& filter) { visit(filter.die); }, [&](const Explode& explode) { visit(explode.die); },
      [&](const Choose& choice) { visit(choice.first), visit(choice.second); },
      [&](const Steps& steps) { visit(steps.die); },
      [&](const Expansion& call) {
        for (const Argument& argument : call.arguments) visit(argument.die);
      },
      [&](const Mixture& mixture) {
        for (const Die& part : mixture.parts) visit(part);
      });
}

}  // namespace oddsmith::dice
