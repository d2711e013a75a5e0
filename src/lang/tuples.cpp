// The operations that make tuples and take them apart.

#include <array>
#include <boost/container/static_vector.hpp>

#include "base/format.hpp"
#include "lang/operations.hpp"

namespace oddsmith::lang {

using dice::Die;
using dice::Operator;

ShapeId Operations::shape_of_tuple(const Tree& tree, std::uint32_t names, std::span<const Value> fields) {
  tuple_shapes_.resize(tree.tuples.size(), number_shape);
  ShapeId& id = tuple_shapes_[names];
  const auto is_label = [](const Value& field) { return field.shape() == label_shape; };
  if (id != number_shape && std::ranges::equal(shapes[id].fields, fields, {}, &Shape::Field::is_label, is_label)) {
    return id;
  }
  Shape shape{.is_tuple = true, .fields = {}, .labels = {}};
  for (const std::uint32_t name : tree.tuples[names]) {
    shape.fields.push_back({name == Names::absent ? "" : tree.fields[name], is_label(fields[shape.fields.size()])});
  }
  return id = shapes.add(shape);
}

Value Operations::tuple(const Tree& tree, std::uint32_t names, std::span<const Value> values, Span where) {
  if (values.size() > Shape::most_fields) {
    refuse(where, fmt::format("a tuple can have at most {} fields", Shape::most_fields));
  }
  boost::container::static_vector<Value, Shape::most_fields> fields;
  std::array<Outcome, Shape::most_fields> numbers{};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Value& field = fields.emplace_back(summed(values[i], where));
    if (field.shape() != number_shape && shapes[field.shape()].is_tuple) {
      fail(where, "a tuple cannot hold another tuple", "list its fields instead");
    }
    if (field.is_number()) numbers[i] = field.number();
  }
  const ShapeId id = shape_of_tuple(tree, names, {fields.data(), fields.size()});
  Value packed(shapes.pack(id, {numbers.data(), fields.size()}, where), id);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].is_die()) continue;
    if (fields[i].die()->empty()) return Value(graph.empty());
    shapes.check_reach(id, shapes.reach(fields[i]), where);
    const Die placed =
        graph.binary(Operator::multiply, total(fields[i], where), graph.constant(shapes[id].place_value(i)), where);
    packed = Value(graph.binary(Operator::add, as_dice(packed, where).die(), placed, where), id);
  }
  return packed;
}

Value Operations::field(const Value& tuples, std::string_view name, Span where) {
  const ShapeId id = Shapes::of(tuples);
  if (id == zero_shape || (id == unknown_shape && tuples.shape() != unknown_shape)) return tuples;
  const Shape& shape = shapes[id];
  const auto found = std::ranges::find(shape.fields, name, &Shape::Field::name);
  if (found == shape.fields.end()) {
    fail(where, fmt::format("{} has no field named '{}'", shape.describe(), name),
         shape.is_tuple ? "" : "only tuples have fields: (rank: 10, suit: \"hearts\").rank");
  }
  return field(tuples, found - shape.fields.begin(), where);
}

Value Operations::field(const Value& tuples, std::size_t index, Span where) {
  const Shape& shape = shapes[tuples.shape()];
  if (!shape.is_tuple || index >= shape.fields.size()) {
    fail(where, fmt::format("{} has no field at this position", shape.describe()));
  }
  const ShapeId result = shape.fields[index].is_label ? label_shape : number_shape;
  if (tuples.is_number()) return Value(shape.field(tuples.number(), index), result);
  if (tuples.is_sequence()) {
    ItemList items(tuples.items().begin(), tuples.items().end());
    for (Outcome& item : items) item = shape.field(item, index);
    return sequence(std::move(items), result);
  }

  if (const auto* pool = tuples.die()->as<dice::Pool>()) {
    std::vector<Outcome> faces;
    for (const auto& group : pool->groups) std::ranges::copy(solver.outcomes(group.die), std::back_inserter(faces));
    std::ranges::sort(faces);
    dice::Staircase table;
    for (const Outcome face : faces) table.set_from(face, shape.field(face, index));
    return Value(graph.scored(tuples.die(), table, where), result);
  }
  const Outcome half = shape.field_limit() + 1;
  Die digit = tuples.die();
  for (const auto& [op, number] : {std::pair{Operator::add, shape.bias()},
                                   {Operator::divide, shape.place_value(index)},
                                   {Operator::remainder, 2 * half},
                                   {Operator::subtract, half}}) {
    digit = digit->empty() ? digit : graph.binary(op, digit, graph.constant(number), where);
  }
  return Value(digit, result);
}

}  // namespace oddsmith::lang
