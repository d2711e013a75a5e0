#pragma once

#include <deque>

#include "dice/solver.hpp"
#include "lang/shape.hpp"
#include "lang/value.hpp"

namespace oddsmith::lang {

inline constexpr ShapeId label_shape = 1;
/// Of a state whose results have not been seen yet. It goes with any shape.
inline constexpr ShapeId unknown_shape = 2;
/// Of the number 0 while shapes are being joined. It goes with numbers, and with tuples of numbers as all zeros.
inline constexpr ShapeId zero_shape = 3;

/// The shapes of one run, and the rules for which of them go together.
class Shapes {
 public:
  explicit Shapes(dice::Solver& solver);

  ShapeId add(const Shape& shape);
  const Shape& operator[](ShapeId id) const { return shapes_[id]; }

  /// The shape that a value brings to `join`.
  static ShapeId of(const Value& value);
  /// The shape that two values share, or an error. Start from `unknown_shape`, and `settle` the last result.
  [[nodiscard]] ShapeId join(ShapeId a, ShapeId b, Span where) const {
    return a == b ? a : join_different(a, b, where);
  }
  static ShapeId settle(ShapeId joined) { return joined == zero_shape ? number_shape : joined; }

  /// Packs plain numbers and labels into a tuple.
  [[nodiscard]] Outcome pack(ShapeId shape, std::span<const Outcome> fields, Span where) const;

  /// The largest magnitude in any field of a tuple, or of any outcome of dice with tuple faces.
  [[nodiscard]] double reach(const Value& value) const;
  /// Fails if a tuple of this shape cannot hold fields of this magnitude.
  void check_reach(ShapeId shape, double reach, Span where) const;
  /// Fails if values of this shape cannot be added.
  void check_addable(ShapeId shape, Span where) const;

 private:
  [[nodiscard]] ShapeId join_different(ShapeId a, ShapeId b, Span where) const;

  dice::Solver& solver_;
  std::deque<Shape> shapes_;  ///< Solving a die can add a shape while others are being looked at.
};

}  // namespace oddsmith::lang
