#pragma once

#include "dice/graph.hpp"
#include "lang/ledger.hpp"
#include "lang/shapes.hpp"
#include "lang/syntax/tree.hpp"

namespace oddsmith::lang {

struct Settings {
  static constexpr std::int64_t unlimited = dice::highest_outcome;

  bool highest_first = true;
  std::int64_t explode_depth = 2;
  std::int64_t function_depth = 10;
  bool explode_depth_chosen = false;
  bool operator==(const Settings&) const = default;
};

/// What the operators mean for each kind of value.
class Operations {
 public:
  Operations(dice::Graph& graph, dice::Solver& solver) : graph(graph), solver(solver), shapes(solver) {}

  Value binary(dice::Operator op, const Value& left, const Value& right, Span where);
  Value negate(const Value& value, Span where);
  Value logical_not(const Value& value, Span where);
  static Value length(const Value& value);
  /// `d FACES`
  Value die(const Value& faces, Span where);
  /// `COUNT d FACES`
  Value dice(const Value& count, const Value& faces, Span where);
  /// `PLACES @ WHOLE`
  Value at(const Value& places, const Value& whole, bool highest_first, Span where);
  /// The item at a place of a sequence, counted from 1, or else 0.
  static Value item(const Value& sequence, Outcome place) {
    const auto items = sequence.items();
    return place >= 1 && place <= std::ssize(items) ? Value(items[place - 1], sequence.shape()) : Value(0);
  }

  /// The tuple of these values, which is a die if any of them is. Its fields are named as in `tree.tuples[names]`.
  Value tuple(const Tree& tree, std::uint32_t names, std::span<const Value> values, Span where);
  /// One field of a tuple, of each tuple in a sequence, or of each die in a pool.
  Value field(const Value& tuples, std::size_t index, Span where);
  Value field(const Value& tuples, std::string_view name, Span where);

  /// A sequence summed; a number or dice as they are.
  Value summed(const Value& value, Span where);
  /// Any value as dice, a sequence as the constant die of its sum.
  Value as_dice(const Value& value, Span where);
  /// A number or summed sequence, as `role` needs it: "a range's bound".
  Outcome plain_number(const Value& value, std::string_view role, Span where);
  /// Dice that are about to be read as a total. Fails if that would add labels.
  const dice::Die& total(const Value& dice, Span where) const;

  Value sequence(ItemList&& items, ShapeId shape) { return {std::move(items), shape, graph.budget()}; }

  dice::Graph& graph;
  dice::Solver& solver;
  Shapes shapes;
  Ledger ledger{graph.budget()};

 private:
  ShapeId shape_of_result(dice::Operator op, const Value& left, const Value& right, Span where);
  Value compare_items(dice::Operator op, const Value& left, const Value& right, Span where);
  ShapeId shape_of_tuple(const Tree& tree, std::uint32_t names, std::span<const Value> fields);

  std::vector<ShapeId> tuple_shapes_;  ///< What each tuple expression last gave.
};

}  // namespace oddsmith::lang
