#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dice/operators.hpp"

namespace oddsmith::lang {

/// What an outcome stands for: a number, a label such as "hit", or a tuple of those.
///
/// Dice know only integers. A label is its number, in order of first appearance in the program. A tuple is its fields
/// as the signed digits of one integer, first field highest, so that adding the integers adds field by field, and
/// their order is the tuples' lexicographic order.
struct Shape {
  static constexpr std::size_t most_fields = 10;

  struct Field {
    std::string name;  ///< May be empty.
    bool is_label = false;
    bool operator==(const Field&) const = default;
  };

  bool is_tuple = false;
  std::vector<Field> fields{Field{}};  ///< One, unless it is a tuple.
  std::vector<std::string> labels;     ///< The texts of labels. Only an output's shape has them.

  [[nodiscard]] bool is_number() const { return !is_tuple && !fields[0].is_label; }
  [[nodiscard]] bool has_label() const;

  /// The bits of each field of a tuple, and the largest magnitude that they hold.
  [[nodiscard]] int field_bits() const { return 62 / static_cast<int>(fields.size()); }
  [[nodiscard]] dice::Outcome field_limit() const { return (dice::Outcome{1} << (field_bits() - 1)) - 1; }
  /// What one in this field adds to a tuple's integer.
  [[nodiscard]] dice::Outcome place_value(std::size_t field) const {
    return dice::Outcome{1} << (field_bits() * (fields.size() - 1 - field));
  }
  /// Added to a tuple's integer, it makes each digit its field plus `field_limit() + 1`, which is never negative.
  [[nodiscard]] dice::Outcome bias() const;

  /// One field of an outcome: a number, or an index into `labels`.
  [[nodiscard]] dice::Outcome field(dice::Outcome outcome, std::size_t field) const;

  /// "12", "hit" or "(3, hearts)".
  [[nodiscard]] std::string text(dice::Outcome outcome) const;

  /// For messages: "a number", "a label" or "a tuple (rank, suit)".
  [[nodiscard]] std::string describe() const;

  bool operator==(const Shape&) const = default;
};

}  // namespace oddsmith::lang
