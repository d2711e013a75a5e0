#pragma once

// Dice with endlessly many outcomes.
//
// Such a die has no table, but the die clamped to a window has one, and to work that out each operand need only be
// known within a window of its own. So demand flows down the graph, and exact finite tables flow back up. A listing
// widens its window until next to nothing is left at the edges.
//
// Where no window of an operand is enough, as in the difference of two exploding dice, its far tail is cut off. That
// is allowed only in floating point, and the chance that was cut is carried along as a bound on the error.
//
// A new kind of endless node needs a case in `find_reach` and one in `work_out`. One in `derive_moments` is optional.

#include <memory>
#include <optional>

#include "exact/endless/moment_algebra.hpp"
#include "exact/endless/window.hpp"
#include "exact/engine_over.hpp"

namespace oddsmith::exact {

/// The kinds of node that are finite, or start a chain, or have a stand-in.
using SolvedElsewhere =
    AnyOf<dice::Empty, dice::Range, dice::Faces, dice::Map, dice::Choose, dice::State, dice::Steps, dice::Expansion>;

/// A die seen through a window.
template <class W>
struct Part {
  SharedTable<W> table;
  Real error = {};     ///< No probability is further than this from the truth.
  Window unsure = {};  ///< Outside this there is no error.

  /// Whether the error could be more than 1e-10 of this outcome's probability, or anything of its count.
  [[nodiscard]] bool doubts(std::size_t index) const {
    return !error.is_zero() && unsure.holds(Window::at(table->outcomes[index])) &&
           (is_exact<W> || ratio(table->weights[index], table->total) < error * Real(1e10));
  }
};

/// A die's outcomes, as those that explode and those that do not. A 0 that explodes is in neither: it changes nothing.
template <class W>
struct Burst {
  Table<W> going;
  Table<W> stopping;
  Real error;
};

template <class W>
class Chain;
class Iteration;

/// Solves the dice that have `Node::endless` set. It is a cheap view of an engine: what it learns stays in the nodes.
template <class W>
class Endless {
 public:
  explicit Endless(EngineOver<W>& engine)
      : engine_(engine), budget_(engine.budget()), tolerance_(engine.endeavour.cut * Real(1e-6)) {}

  /// Lists outcomes until less than 1e-12 is left.
  Distribution distribution(const dice::Die& die);

  /// Fails unless the die has finitely many outcomes.
  SharedTable<W> table(const dice::Die& die);

  bool is_finite(const dice::Die& die) { return reach(die).closed(); }

  Expanded expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first, Span where);

  /// A finite die that is within `error` of this one, which is added to.
  dice::Die finite(const dice::Die& die, std::int64_t rolls, Real& error);

  /// Of any die but the empty one.
  Moments moments(const dice::Die& die);

  bool has_higher_mean(const dice::Die& a, const dice::Die& b);

  /// Null unless the die is solved as a Markov chain.
  Chain<W>* chain(const dice::Die& die);

 private:
  friend class Chain<W>;
  friend class Iteration;
  using Die = dice::Die;

  struct Notes final : dice::Attachment {
    std::optional<Window> reach;
    std::optional<Moments> moments;
    std::shared_ptr<Chain<W>> chain;
    bool making_chain = false;
    Die stand_in;  ///< What a Choose, a Map, an Expansion, or a recursion that is no chain comes to.
    Real error;    ///< Of a Mixture that was cut short.
    Window unsure;
    Part<W> part;  ///< The latest, with the window and tolerance that it was made for.
    Window window;
    Real tolerance;
    Reservation memory;
  };

  /// A part whose edges hold next to nothing, on the sides where the window that was asked for is open.
  struct Spread {
    Part<W> part;
    bool below = false;  ///< Whether the first outcome stands for all that are lower,
    bool above = false;  ///< and the last for all that are higher.
  };

  /// Counts a level of recursion for as long as it lives.
  class Level {
   public:
    Level(Endless& endless, Span where);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    int& depth_;
  };

  // calls.cpp
  std::optional<Expanded> expand_clamped(std::span<const dice::Argument> arguments, dice::Body& body,
                                         bool highest_first, const Real& tail, Span where);
  Die mapped(const dice::Map& map, Span where);
  /// The result of work on dice whose tails were cut off.
  Die cut_short(const Die& result, const Real& error, Span where);

  // reach.cpp
  static Notes& notes(const Die& die);
  /// A window that holds every outcome.
  Window reach(const Die& die);
  Window find_reach(const Die& die);
  Window reach_of(const dice::Binary& binary);
  /// Null unless the die is just another one.
  Die stand_in(const Die& die);
  void solve_recursion(const Die& die);
  Burst<W> burst_of(const dice::Explode& explode, Span where);

  // parts.cpp
  /// The die clamped to a window. Where that is open, the far tail is cut off.
  Part<W> part(const Die& die, Window window);
  Part<W> finished(Table<W> table, const Window& window, const Real& error);
  Part<W> work_out(const Die& die, const Window& window);
  Part<W> part_of(const dice::Pool& pool, const Window& window, Span where);
  Part<W> part_of(const dice::Keep& keep, const Window& window, Span where);
  Part<W> part_of(const dice::Repeat& repeat, const Window& window, Span where);
  Part<W> part_of(const dice::Explode& explode, const Window& window, Span where);
  Part<W> part_of(const dice::Filter& filter, const Window& window, Span where);
  Part<W> mixture_part(const Die& die, const Window& window);
  Die die_of(const dice::Pool::Group& group, Span where);

  // operators.cpp
  Part<W> part_of(const dice::Binary& binary, const Window& window, Span where);
  std::pair<Part<W>, Part<W>> terms_of(const dice::Binary& binary, bool subtracted, const Window& window);
  std::pair<Window, Window> operand_windows(const dice::Binary& binary, const Window& window);

  // listing.cpp
  Spread spread(const Die& die, const Window& window, const Real& tail);
  Part<W> cut_off(const Spread& spread, Span where);
  Spread spread_beyond_doubt(const Die& die, const Real& tail);

  // moments.cpp
  /// From the moments of the operands, where those are enough.
  std::optional<Moments> derive_moments(const Die& die);
  Moments measure_moments(const Die& die);

  // series.cpp: sums of whole tails, as fractions. These give nothing in floating point, which needs none of them.
  std::optional<Moments> series_moments(const Die& die);
  std::optional<Moments> kept_moments(const dice::Keep& keep, Span where);
  std::optional<Table<W>> series_comparison(const dice::Binary& comparison);
  /// A bound on the order of a linear recurrence that the probabilities obey from the lowest outcome up, or infinity.
  double order_of(const Die& die);

  EngineOver<W>& engine_;
  Budget& budget_;
  Real tolerance_;  ///< The most that one cut may leave out.
  int depth_ = 0;
};

[[noreturn]] void refuse_inexact(Span where);
[[noreturn]] void fail_to_fit(Span where);

/// The moments of a whole table.
template <class W>
Moments moments_of(const Table<W>& table);

}  // namespace oddsmith::exact
