#pragma once

// Dice as values, for building a question in code.
//
//     using oddsmith::d;
//     const oddsmith::Die ability = d(6).pool(4).highest(3);
//     const double hit = (d(20) + ability >= 25).distribution().probability(1).value();

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "oddsmith/distribution.hpp"
#include "oddsmith/oddsmith.hpp"

namespace oddsmith {
namespace algebra {
struct Operation;
}

/// Some outcomes: `{5, 6}`, or `OutcomeSet::at_least(8)`.
struct OutcomeSet {
  struct Range {
    std::int64_t low;
    std::int64_t high;
  };

  OutcomeSet() = default;
  OutcomeSet(std::initializer_list<std::int64_t> outcomes);
  static OutcomeSet between(std::int64_t low, std::int64_t high);
  static OutcomeSet at_least(std::int64_t low) { return between(low, INT64_MAX); }
  static OutcomeSet at_most(std::int64_t high) { return between(INT64_MIN, high); }

  std::vector<Range> ranges;  ///< In any order. They may overlap.
};

/// A way to roll a whole number. It is immutable, cheap to copy, and safe to share between threads. Nothing is worked
/// out before `distribution`, so keeping the best of a million dice never adds them all up.
///
/// Each use is a roll of its own: `x + x` is two dice, and `2 * x` is one die doubled. A pool is a die whose dice can
/// still be told apart; where one number is wanted, that is their total.
class Die {
 public:
  /// What a function of outcomes gives: a number, a die to roll next, or `Again` to take back the roll.
  struct Again {};
  using Result = std::variant<std::int64_t, Die, Again>;

  /// A die that always shows this.
  Die(std::int64_t number);
  /// The outcomes of a distribution, which must not be endless.
  explicit Die(const Distribution& distribution);
  explicit Die(std::shared_ptr<const algebra::Operation> operation) : operation_(std::move(operation)) {}

  /// A fair die from `low` to `high`.
  static Die range(std::int64_t low, std::int64_t high);
  /// A die with these faces, in any order and with repeats. With `copies`, each face is there that many times.
  static Die faces(std::span<const std::int64_t> faces, std::span<const std::int64_t> copies = {});
  /// Dice notation whose outcomes are whole numbers. It counts as one die.
  static Die notation(std::string_view expression, Dialect dialect = Dialect::standard);

  /// A pool of `count` of this die.
  [[nodiscard]] Die pool(std::int64_t count) const;
  /// One pool of all the dice of these pools and single dice.
  static Die pool_of(std::span<const Die> dice);
  /// A pool of `count` cards, drawn without replacement. This die, made by `range` or `faces`, is the deck.
  [[nodiscard]] Die deal(std::int64_t count) const;
  /// Rolls `count`, and adds that many of this die. A negative count negates the sum.
  [[nodiscard]] Die repeat(const Die& count) const;
  /// How many dice a pool has. None for a single die.
  [[nodiscard]] std::optional<std::int64_t> pool_size() const;

  /// The total, as a single die.
  [[nodiscard]] Die sum() const;
  /// The sum of some dice of a pool, or of all if it has fewer. `keep` first passes over the `skip` highest.
  [[nodiscard]] Die highest(std::int64_t count = 1) const { return keep(0, count); }
  [[nodiscard]] Die lowest(std::int64_t count = 1) const;
  [[nodiscard]] Die keep(std::int64_t skip, std::int64_t count) const;
  /// How many dice show one of these.
  [[nodiscard]] Die count(const OutcomeSet& outcomes) const;

  /// Each die adds another roll while it shows one of `on`, which by default is its highest outcome. With a `depth`,
  /// it adds at most that many. These two leave a pool a pool.
  [[nodiscard]] Die explode(const std::optional<OutcomeSet>& on = {}, std::optional<std::int64_t> depth = {}) const;
  /// Each die is rolled again while it shows one of `on`, or just `once`.
  [[nodiscard]] Die reroll(const OutcomeSet& on, bool once = false) const;

  /// These three call `function` before they return, once for each possibility, within the limits of `options`. It is
  /// given the total, the dice of a pool in ascending order, or the totals of several dice.
  [[nodiscard]] Die map(const std::function<Result(std::int64_t)>& function, const Options& options = {}) const;
  [[nodiscard]] Die map_rolls(const std::function<Result(std::span<const std::int64_t>)>& function,
                              const Options& options = {}) const;
  static Die combine(std::span<const Die> dice, const std::function<Result(std::span<const std::int64_t>)>& function,
                     const Options& options = {});

  /// Solves the die, in the mode and within the limits of `options`. The die keeps the answer, and dice that are built
  /// on it start from there.
  [[nodiscard]] Distribution distribution(const Options& options = {}) const;

  /// For the library's own layers.
  [[nodiscard]] const algebra::Operation& operation() const { return *operation_; }

 private:
  friend struct algebra::Operation;
  std::shared_ptr<const algebra::Operation> operation_;
};

/// A fair die from 1 to `sides`.
Die d(std::int64_t sides);
inline Die d(std::initializer_list<std::int64_t> faces) { return Die::faces(faces); }

// Overflow, a divisor that can be 0 and an exponent that can be negative are errors, thrown when the die is solved.
Die operator+(const Die& a, const Die& b);
Die operator-(const Die& a, const Die& b);
Die operator*(const Die& a, const Die& b);
Die operator/(const Die& a, const Die& b);     ///< Truncates, as for `int`.
Die operator%(const Die& a, const Die& b);     ///< What that leaves.
Die floor_divide(const Die& a, const Die& b);  ///< Rounds down.
Die modulo(const Die& a, const Die& b);        ///< What that leaves.
Die pow(const Die& base, const Die& exponent);
Die min(const Die& a, const Die& b);
Die max(const Die& a, const Die& b);
Die abs(const Die& a);
inline Die operator-(const Die& a) { return 0 - a; }

// These show 1 or 0. `&` and `|` take whatever is not 0 as true.
Die operator==(const Die& a, const Die& b);
Die operator!=(const Die& a, const Die& b);
Die operator<(const Die& a, const Die& b);
Die operator<=(const Die& a, const Die& b);
Die operator>(const Die& a, const Die& b);
Die operator>=(const Die& a, const Die& b);
Die operator&(const Die& a, const Die& b);
Die operator|(const Die& a, const Die& b);

}  // namespace oddsmith
