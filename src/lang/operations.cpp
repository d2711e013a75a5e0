#include "lang/operations.hpp"

#include <array>
#include <charconv>

#include "base/format.hpp"

namespace oddsmith::lang {

using dice::Operator;

namespace {

/// The decimal digits of a number's magnitude.
class Digits {
 public:
  explicit Digits(Outcome number) {
    const std::uint64_t magnitude = number < 0 ? -static_cast<std::uint64_t>(number) : number;
    size_ = std::to_chars(text_.data(), text_.data() + text_.size(), magnitude).ptr - text_.data();
  }
  [[nodiscard]] Outcome size() const { return size_; }
  Outcome operator[](Outcome place) const { return text_[place] - '0'; }

 private:
  std::array<char, 20> text_{};
  Outcome size_;
};

}  // namespace

Value Operations::summed(const Value& value, Span where) {
  if (!value.is_sequence()) return value;
  const auto items = value.items();
  graph.budget().spend(items.size());
  Outcome sum = 0;
  if (value.shape() == number_shape || items.size() < 2) {
    for (const Outcome item : items) sum = dice::apply(Operator::add, sum, item, where);
    return Value(sum, items.empty() ? number_shape : value.shape());
  }
  shapes.check_addable(value.shape(), where);
  const Shape& shape = shapes[value.shape()];
  ItemList fields(shape.fields.size());
  for (std::size_t i = 0; i < fields.size(); ++i) {
    for (const Outcome item : items) fields[i] = dice::apply(Operator::add, fields[i], shape.field(item, i), where);
  }
  return Value(shapes.pack(value.shape(), {fields.data(), fields.size()}, where), value.shape());
}

Value Operations::as_dice(const Value& value, Span where) {
  if (value.is_die()) return value;
  const Value sum = summed(value, where);
  return Value(graph.constant(sum.number()), sum.shape());
}

Outcome Operations::plain_number(const Value& value, std::string_view role, Span where) {
  if (value.is_plain_number()) return value.number();
  if (value.is_die()) {
    fail(where, fmt::format("{} must be a number, but this is a die", role),
         "pass the die to a function's :n parameter, which runs once for each number that it can show");
  }
  const Value sum = summed(value, where);
  if (sum.shape() != number_shape) {
    fail(where, fmt::format("{} must be a number, but this is {}", role, shapes[sum.shape()].describe()));
  }
  return sum.number();
}

const dice::Die& Operations::total(const Value& dice, Span where) const {
  if (dice.shape() != number_shape && dice.die()->size > 1) shapes.check_addable(dice.shape(), where);
  return dice.die();
}

ShapeId Operations::shape_of_result(Operator op, const Value& left, const Value& right, Span where) {
  const auto is_scalar = [&](const Value& value) { return shapes[value.shape()].is_number(); };
  if (op == Operator::multiply && is_scalar(left) != is_scalar(right)) {
    const ShapeId shape = is_scalar(left) ? right.shape() : left.shape();
    shapes.check_addable(shape, where);
    shapes.check_reach(shape, shapes.reach(left) * shapes.reach(right), where);
    return shape;
  }
  const ShapeId shape = Shapes::settle(shapes.join(Shapes::of(left), Shapes::of(right), where));
  if (dice::is_comparison(op)) return number_shape;
  if (op == Operator::minimum || op == Operator::maximum || shapes[shape].is_number()) return shape;
  shapes.check_addable(shape, where);
  if (op != Operator::add && op != Operator::subtract) {
    fail(where, "tuples can only be added, subtracted, compared, or multiplied by a number",
         "pick one field with .name or N@");
  }
  shapes.check_reach(shape, shapes.reach(left) + shapes.reach(right), where);
  return shape;
}

Value Operations::compare_items(Operator op, const Value& left, const Value& right, Span where) {
  if (left.is_number()) return compare_items(dice::mirrored(op), right, left, where);
  if (left.shape() != right.shape()) shape_of_result(op, left, right, where);
  const auto items = left.items();
  graph.budget().spend(items.size());
  if (right.is_sequence()) {
    const auto others = right.items();
    const auto order = std::lexicographical_compare_three_way(items.begin(), items.end(), others.begin(), others.end());
    return Value(dice::apply(op, std::is_gt(order), std::is_lt(order), where));
  }
  return Value(dice::with_operator(op, [&, bound = right.number()](auto test) {
    Outcome passed = 0;
    if constexpr (dice::is_comparison(test)) {
      for (const Outcome item : items) passed += dice::apply(test, item, bound, {});
    }
    return passed;
  }));
}

Value Operations::binary(Operator op, const Value& left, const Value& right, Span where) {
  const bool has_dice = left.is_die() || right.is_die();
  if (left.is_sequence() || right.is_sequence()) {
    if (dice::is_comparison(op) && !has_dice) return compare_items(op, left, right, where);
    return binary(op, summed(left, where), summed(right, where), where);
  }
  const bool plain = left.shape() == number_shape && right.shape() == number_shape;
  const ShapeId shape = plain ? number_shape : shape_of_result(op, left, right, where);
  if (!has_dice) return Value(dice::apply(op, left.number(), right.number(), where), shape);
  return Value(graph.binary(op, total(as_dice(left, where), where), total(as_dice(right, where), where), where), shape);
}

Value Operations::negate(const Value& value, Span where) {
  if (!value.is_die()) return binary(Operator::subtract, Value(0), value, where);
  shapes.check_addable(value.shape(), where);
  return Value(graph.negated(value.die(), where), value.shape());
}

Value Operations::logical_not(const Value& value, Span where) {
  return binary(Operator::equal, summed(value, where), Value(0), where);
}

Value Operations::length(const Value& value) {
  if (value.is_die()) return Value(value.die()->size);
  if (value.is_plain_number()) return Value(Digits(value.number()).size());
  return Value(static_cast<Outcome>(value.item_count()));
}

Value Operations::die(const Value& faces, Span where) {
  if (faces.is_die()) return faces;
  if (faces.is_sequence()) return Value(faces.sequence().die(graph, where), faces.shape());
  const Outcome sides = plain_number(faces, "the number of sides", where);
  if (sides == 0) return Value(graph.constant(0));
  return Value(sides > 0 ? graph.range(1, sides, where) : graph.range(sides, -1, where));
}

Value Operations::dice(const Value& count, const Value& faces, Span where) {
  if (count.is_plain_number() && faces.is_plain_number() && faces.number() > 0) {
    return Value(graph.pool(count.number(), graph.range(1, faces.number(), where), where));
  }
  Value one = die(faces, where);
  const ShapeId shape = one.shape();
  const bool rolled_count = count.is_die() && shapes[count.shape()].is_number();
  const Value times = rolled_count ? count : Value(plain_number(count, "the number of dice", where));
  if (!rolled_count && times.number() == 1) return one;
  if (shape != number_shape) {
    if (rolled_count || times.number() < 1) shapes.check_addable(shape, where);
    shapes.check_reach(shape, shapes.reach(times) * shapes.reach(one), where);
  }
  const dice::Die& each = total(one, where);
  return Value(rolled_count ? graph.repeat(count.die(), each, where) : graph.pool(times.number(), each, where), shape);
}

Value Operations::at(const Value& places, const Value& whole, bool highest_first, Span where) {
  if (places.is_die() || places.shape() != number_shape) plain_number(places, "a position", where);
  const auto wanted = places.items();
  graph.budget().spend(wanted.size());
  const auto within = [](Outcome place, Outcome size) { return place >= 1 && place <= size; };

  if (whole.is_die()) {
    const Outcome size = whole.die()->size;
    std::vector<dice::Keep::Run> runs;
    for (const Outcome place : wanted) {
      if (within(place, size)) runs.push_back({highest_first ? place - 1 : size - place, 1, 1});
    }
    if (runs.empty() && size > 0) return Value(graph.constant(0));
    if (runs.size() > 1) shapes.check_addable(whole.shape(), where);
    return Value(graph.keep(whole.die(), runs, where), whole.shape());
  }
  if (whole.is_sequence()) {
    const auto items = whole.items();
    if (wanted.size() == 1) return item(whole, wanted[0]);
    ItemList picked;
    for (const Outcome place : wanted) {
      if (within(place, std::ssize(items))) picked.push_back(items[place - 1]);
    }
    return summed(sequence(std::move(picked), whole.shape()), where);
  }
  if (whole.shape() != number_shape) {
    const Outcome place = plain_number(places, "a position", where);
    return field(whole, wanted.size() == 1 && place > 0 ? place - 1 : Shape::most_fields, where);
  }
  const Digits digits(whole.number());
  Outcome sum = 0;
  for (const Outcome place : wanted) {
    if (within(place, digits.size())) sum += digits[highest_first ? place - 1 : digits.size() - place];
  }
  return Value(whole.number() < 0 ? -sum : sum);
}

}  // namespace oddsmith::lang
