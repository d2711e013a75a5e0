#pragma once

// A circuit says what a function computes from the rolls that it is expanded over. It holds no weights and no
// interpreter state. Equal terms are one term, and every maker folds what the bounds of its operands decide.
//
// Arithmetic wraps around. Whoever builds a circuit makes sure, from the bounds, that no true value is out of range.

#include <array>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "circuit/interner.hpp"
#include "dice/operators.hpp"

namespace oddsmith::circuit {

using dice::Operator;
using dice::Outcome;
using Id = std::uint32_t;       ///< A term's number.
using TableId = std::uint32_t;  ///< A table's number.
using Set = std::uint64_t;      ///< A bit for each source, or for each argument.

inline constexpr Id zero = 0;
inline constexpr Id one = 1;

inline Outcome wrapped(Outcome base, Outcome times, Outcome value) {
  return static_cast<Outcome>(base + static_cast<std::uint64_t>(times) * value);
}

/// Dice that are sorted together: one argument, or several. The first sources are the arguments.
struct Source {
  std::vector<Outcome> faces;  ///< Descending.
  std::int64_t size = 1;
  Set arguments = 0;
  std::vector<std::int64_t> cards = {};  ///< For a hand from a known deck, how many of each face that has.
};

enum class Kind : std::uint8_t {
  constant,       ///< `number`
  datum,          ///< `number`, which came from the dice, and so belongs in a slot rather than in a plan.
  slot,           ///< What a state holds in the slot `number`.
  place,          ///< `table` at the face of the die that is `number` places from the front of `source`.
  tally,          ///< The sum of `table` over the dice of `source`.
  entry,          ///< `table` at the operand.
  sum,            ///< `number`, plus each operand times its factor.
  at_least_zero,  ///< 1 or 0
  is_zero,        ///< 1 or 0
  select,         ///< The second operand if the first is not 0, else the third.
  maximum,
  minimum,
  binary,  ///< `op`
  record,  ///< Not a number: it tells apart the rolls for which its operands differ.
};

struct Operand {
  Id id;
  Outcome times = 1;
  bool operator==(const Operand&) const = default;
};
using Operands = boost::container::small_vector<Operand, 12>;

struct Term {
  static constexpr Outcome largest_bound = Outcome{1} << 61;

  Kind kind = Kind::constant;
  Operator op = Operator::add;
  std::uint8_t source = 0;
  bool pending = false;  ///< It reads dice, or holds a record. Otherwise a state's slots give its value.
  TableId table = 0;
  Outcome number = 0;
  Outcome low = dice::lowest_outcome;
  Outcome high = dice::highest_outcome;
  Set sources = 0;          ///< That it reads.
  std::uint64_t order = 0;  ///< Sorts operands. It ignores all that is not pending, so that like plans sort alike.
  std::uint32_t first = 0;
  std::uint32_t count = 0;  ///< Of operands.
  std::uint32_t depth = 0;

  [[nodiscard]] bool bounded() const { return low >= -largest_bound && high <= largest_bound; }
  [[nodiscard]] bool fixed() const { return low == high; }
  [[nodiscard]] bool is_test() const { return kind == Kind::at_least_zero || kind == Kind::is_zero; }
  [[nodiscard]] bool reads_dice() const { return kind == Kind::place || kind == Kind::tally; }
};

class Circuit {
 public:
  static constexpr std::size_t most_sources = 64;

  Circuit(std::vector<Source> arguments, Budget& budget);

  /// References and spans last until the next term or table is made.
  const Term& operator[](Id id) const { return terms_[id]; }
  [[nodiscard]] std::span<const Operand> operands(Id id) const {
    return {operands_.data() + terms_[id].first, terms_[id].count};
  }
  [[nodiscard]] Operands copy_operands(Id id) const { return {operands(id).begin(), operands(id).end()}; }
  [[nodiscard]] Id operand(Id id, std::size_t which) const { return operands_[terms_[id].first + which].id; }
  [[nodiscard]] std::span<const Outcome> values(TableId id) const {
    return {values_.data() + tables_[id].first, tables_[id].count};
  }

  [[nodiscard]] std::size_t size() const { return terms_.size(); }
  [[nodiscard]] std::size_t arguments() const { return arguments_; }
  [[nodiscard]] std::span<const Source> sources() const { return sources_; }
  /// The source of these arguments sorted together, if there is room for it.
  std::optional<std::size_t> source_of(Set arguments);
  /// Dice that are rolled after the arguments. Only a circuit that has them as arguments can be solved for them.
  std::optional<std::size_t> add_source(Source source);

  /// About the nanoseconds spent on this circuit. It is the same in every run, so choices may depend on it.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  void spend(std::uint64_t steps) {
    work_ += steps;
    budget_.spend(steps);
  }
  [[nodiscard]] Budget& budget() const { return budget_; }

  TableId table(std::span<const Outcome> all);
  template <class Change>
  TableId mapped(TableId from, Change change) {
    boost::container::small_vector<Outcome, 32> result(values(from).begin(), values(from).end());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = change(result[i], i);
    return table({result.data(), result.size()});
  }

  Id constant(Outcome number) { return leaf(Kind::constant, number); }
  Id datum(Outcome number) { return leaf(Kind::datum, number); }
  Id slot(std::size_t index) { return leaf(Kind::slot, static_cast<Outcome>(index)); }
  /// A slot that is known to lie within bounds.
  Id slot(std::size_t index, Outcome low, Outcome high) {
    return intern({.kind = Kind::slot, .number = static_cast<Outcome>(index), .low = low, .high = high}, {});
  }
  Id place(std::size_t source, std::int64_t index, TableId table);
  Id tally(std::size_t source, TableId table);
  Id entry(TableId table, Id index);
  Id sum(const Operands& operands, Outcome offset = 0);
  /// `kind` is `at_least_zero` or `is_zero`.
  Id test(Kind kind, Id operand);
  Id select(Id condition, Id chosen, Id otherwise);
  /// `kind` is `maximum` or `minimum`.
  Id extreme(Kind kind, const Operands& operands);
  Id binary(Operator op, Id left, Id right);
  Id record(const Operands& operands);
  /// A term like `id` with other operands.
  Id remade(Id id, const Operands& operands) { return terms_[id].count == 0 ? id : like(terms_[id], operands); }
  Id like(const Term& term, const Operands& operands);

  /// Where the terms are constants or functions of one and the same die, the term that is `function` of them all.
  template <class Function, class... Ids>
  std::optional<Id> pointwise(Function function, Ids... ids) {
    Id die = zero;
    if (!(follows(ids, die) && ...)) return std::nullopt;
    if (die == zero) return constant(function(terms_[ids].number...));
    const Term like = terms_[die];
    const auto at = [&](Outcome, std::size_t face) { return function(value_at(ids, face)...); };
    return place(like.source, like.number, mapped(like.table, at));
  }

 private:
  struct Slice {
    std::size_t first;
    std::size_t count;
    Outcome low;
    Outcome high;
  };

  Id leaf(Kind kind, Outcome number);
  Id intern(Term term, std::span<const Operand> operands);
  void sort(Operands& operands) const;
  Id combined(const Operand& a, const Operand& b);
  void charge_memory();

  bool follows(Id id, Id& die) const;
  [[nodiscard]] Outcome value_at(Id id, std::size_t face) const;

  Budget& budget_;
  std::vector<Source> sources_;
  std::size_t arguments_;
  std::vector<Term> terms_;
  std::vector<Operand> operands_;
  Interner term_ids_;
  std::array<std::array<Id, 64>, 3> small_leaves_{};  ///< By kind and number, once they are made.
  std::vector<Slice> tables_;
  std::vector<Outcome> values_;
  Interner table_ids_;
  std::uint64_t work_ = 0;
  Reservation memory_;
};

/// A number for each term that has been visited, which can all be forgotten at once. It stays as small as the most
/// that it has held, however many terms there are.
class Marks {
 public:
  void clear() { ++era_, size_ = 0; }
  /// Valid until the next `set`.
  [[nodiscard]] const std::uint32_t* find(Id id) const {
    const Mark* mark = size_ != 0 ? &marks_[place_of(id)] : nullptr;
    return mark != nullptr && mark->era == era_ ? &mark->value : nullptr;
  }
  std::uint32_t set(Id id, std::uint32_t value) {
    if (2 * std::size_t{size_} >= mask_) grow();
    Mark& mark = marks_[place_of(id)];
    size_ += mark.era != era_;
    mark = {era_, id, value};
    return value;
  }

 private:
  struct Mark {
    std::uint32_t era = 0;
    Id id = zero;
    std::uint32_t value = 0;
  };

  [[nodiscard]] std::size_t place_of(Id id) const {
    std::size_t at = id * std::uint64_t{0x9e3779b97f4a7c15} >> shift_;
    while (marks_[at].era == era_ && marks_[at].id != id) at = (at + 1) & mask_;
    return at;
  }
  void grow();

  std::vector<Mark> marks_;
  std::size_t mask_ = 0;
  int shift_ = 60;
  std::uint32_t size_ = 0;
  std::uint32_t era_ = 1;
};

/// The terms that `root` depends on, itself included, each after its operands.
std::vector<Id> terms_under(const Circuit& circuit, Id root);

}  // namespace oddsmith::circuit
