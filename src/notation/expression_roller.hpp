#pragma once

#include "base/budget.hpp"
#include "notation/rules.hpp"
#include "oddsmith/roll.hpp"

namespace oddsmith::notation {

/// Rolls an expression and records each die. It shares no dice logic with the lowering, so each checks the other.
///
/// The order of its draws is frozen, because a seed must replay in every release. Terms are rolled from left to right.
/// A term rolls its count, its sides, and then its dice. Each modifier then passes over the dice from left to right,
/// and a die that it adds comes next. A die is one call of `Rng::between`, or of `Rng::below` for listed faces.
class ExpressionRoller {
 public:
  ExpressionRoller(std::string_view text, Budget& budget) : text_(text), budget_(budget), memory_(budget) {}

  const Roll& roll(const Expression& expression, Rng& rng);
  /// The same, with no record of the dice where none is needed.
  Ratio total(const Expression& expression, Rng& rng);

 private:
  using Row = std::vector<RolledDie>;

  Ratio value_of(const Expression& expression);
  Ratio value_of(const Ratio& number, Span) { return number; }
  Ratio value_of(const Dice& dice, Span where);
  Ratio value_of(const Group& group, Span where);
  Ratio value_of(const Chain& chain, Span where);
  Ratio value_of(const Call& call, Span where);

  Ratio roll_dice(const Dice& dice, std::int64_t count, const Sides& sides, Span where);
  /// Throws numbered dice with no record of them.
  Outcome kept_total(dice::Places kept, std::int64_t count, Outcome low, Outcome high);

  Outcome throw_die();
  /// Throws one more die for an explosion, with the rerolls that apply to it, and returns its face.
  Outcome throw_extra(Row* rerolled);

  void modify(Row& row, const Reroll& reroll);
  void modify(Row& row, const Explosion& explosion);
  void modify(Row& row, const Clamp& clamp);
  void modify(Row& row, const Unique& unique);
  void modify(Row& row, const Selection& selection);
  void modify(Row& row, const Filter& filter);
  void modify(Row&, const Count&) {}  ///< `finish_term` applies all the counts together.
  void modify(Row& row, const Matches& matches);
  void explode_by_rank(Row& row, const Explosion& explosion);

  /// What the tests see of a die.
  [[nodiscard]] Ratio face_of(const RolledDie& die) const {
    return keeps_faces_ && !die.faces.empty() ? Ratio{die.faces[0]} : die.value;
  }
  /// Works out the ranks that `chosen` needs, if these tests go by rank. Of equal dice, the earlier is chosen first.
  void rank(Row& row, const Tests& tests);
  /// Whether the die, which is in `row`, counts and passes.
  [[nodiscard]] bool chosen(const Row& row, const RolledDie& die, const Tests& tests) const;

  /// The next term's dice, in storage that earlier rolls have already grown.
  Row& start_term(Span where);
  Ratio finish_term(std::span<const Modifier> modifiers, Span where);

  std::string_view text_;
  Budget& budget_;
  Reservation memory_;
  Rng* rng_ = nullptr;
  Roll roll_;
  std::size_t terms_ = 0;
  std::size_t throws_ = 0;
  const Sides* sides_ = nullptr;
  const Reroll* reroll_of_extras_ = nullptr;
  bool keeps_faces_ = false;  ///< Whether a clamp of this term has left the faces for tests to see.
  bool records_ = true;
  std::vector<Outcome> faces_;
  std::vector<Rank> ranks_;
  Row spare_;
  std::vector<RolledDie*> order_;
};

}  // namespace oddsmith::notation
