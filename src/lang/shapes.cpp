#include "lang/shapes.hpp"

#include <cmath>

#include "base/format.hpp"

namespace oddsmith::lang {

Shapes::Shapes(dice::Solver& solver) : solver_(solver), shapes_(zero_shape + 1) {
  shapes_[label_shape].fields[0].is_label = true;
}

ShapeId Shapes::add(const Shape& shape) {
  const auto found = std::ranges::find(shapes_, shape);
  if (found != shapes_.end()) return found - shapes_.begin();
  shapes_.push_back(shape);
  return shapes_.size() - 1;
}

ShapeId Shapes::of(const Value& value) {
  if (value.is_die() ? value.die()->empty() : value.item_count() == 0) return unknown_shape;
  if (value.shape() != number_shape) return value.shape();
  const bool is_zero = value.is_die()        ? value.die()->bounds.low == 0 && value.die()->bounds.high == 0
                       : value.is_sequence() ? value.sequence().is_all_zeros()
                                             : value.number() == 0;
  return is_zero ? zero_shape : number_shape;
}

ShapeId Shapes::join_different(ShapeId a, ShapeId b, Span where) const {
  if (a == unknown_shape || b == unknown_shape) return a == unknown_shape ? b : a;
  if (a == zero_shape && !shapes_[b].has_label()) return b;
  if (b == zero_shape && !shapes_[a].has_label()) return a;
  const bool tuples = shapes_[a].is_tuple || shapes_[b].is_tuple;
  fail(where, fmt::format("cannot mix {} with {}", shapes_[a].describe(), shapes_[b].describe()),
       tuples ? "give every tuple here the same fields in the same order, or pick one field with .name or N@"
              : "use only labels, or only numbers; a tuple such as (\"hit\", 7) holds both");
}

Outcome Shapes::pack(ShapeId shape, std::span<const Outcome> fields, Span where) const {
  double reach = 0;
  for (const Outcome field : fields) reach = std::max(reach, std::abs(static_cast<double>(field)));
  check_reach(shape, reach, where);
  const Outcome base = Outcome{1} << shapes_[shape].field_bits();
  Outcome packed = 0;
  for (const Outcome field : fields) packed = packed * base + field;
  return packed;
}

double Shapes::reach(const Value& value) const {
  const Shape& shape = shapes_[value.shape()];
  const auto largest = [&](std::span<const Outcome> outcomes) {
    double reach = 0;
    for (const Outcome outcome : outcomes) {
      for (std::size_t i = 0; i < shape.fields.size(); ++i) {
        reach = std::max(reach, std::abs(static_cast<double>(shape.field(outcome, i))));
      }
    }
    return reach;
  };
  if (!value.is_die()) return largest(value.items());
  // A state cannot be solved while the recursion that it belongs to is still being unfolded.
  if (value.die()->open || value.die()->empty()) return 0;
  const auto* pool = value.die()->as<dice::Pool>();
  if (pool == nullptr) return largest(solver_.outcomes(value.die()));
  double total = 0;
  for (const auto& group : pool->groups) total += group.count * reach(Value(group.die, value.shape()));
  return total;
}

void Shapes::check_reach(ShapeId shape, double reach, Span where) const {
  const Shape& tuple = shapes_[shape];
  if (!tuple.is_tuple || reach <= static_cast<double>(tuple.field_limit())) return;
  fail(where,
       fmt::format("a field can reach {}, but a tuple of {} fields holds only {} either side of 0 in each",
                   format_count(reach), tuple.fields.size(), format_count(tuple.field_limit())),
       "use fewer fields, or smaller numbers");
}

void Shapes::check_addable(ShapeId shape, Span where) const {
  if (!shapes_[shape].has_label()) return;
  fail(where, fmt::format("cannot do arithmetic on {}", shapes_[shape].describe()),
       "count labels with [count \"hit\" in DICE], or compare them with =");
}

}  // namespace oddsmith::lang
