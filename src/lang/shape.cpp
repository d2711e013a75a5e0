#include "lang/shape.hpp"

namespace oddsmith::lang {

using dice::Outcome;

bool Shape::has_label() const { return std::ranges::any_of(fields, &Field::is_label); }

Outcome Shape::bias() const {
  Outcome bias = 0;
  for (std::size_t i = 0; i < fields.size(); ++i) bias += (field_limit() + 1) * place_value(i);
  return bias;
}

Outcome Shape::field(Outcome outcome, std::size_t field) const {
  if (!is_tuple) return outcome;
  const Outcome half = field_limit() + 1;
  const std::uint64_t digits = static_cast<std::uint64_t>(outcome) + bias();
  return static_cast<Outcome>((digits >> (field_bits() * (fields.size() - 1 - field))) & (2 * half - 1)) - half;
}

std::string Shape::text(Outcome outcome) const {
  std::string text;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (i != 0) text += ", ";
    text += fields[i].is_label ? labels.at(field(outcome, i)) : std::to_string(field(outcome, i));
  }
  return is_tuple ? "(" + text + ")" : text;
}

std::string Shape::describe() const {
  if (!is_tuple) return is_number() ? "a number" : "a label";
  std::string text;
  for (const Field& field : fields) {
    if (!text.empty()) text += ", ";
    text += field.name.empty() ? (field.is_label ? "label" : "number") : field.name + (field.is_label ? ": label" : "");
  }
  return "a tuple (" + text + ")";
}

}  // namespace oddsmith::lang
