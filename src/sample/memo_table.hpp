#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <memory>
#include <span>
#include <vector>

#include "dice/solver.hpp"
#include "sample/column.hpp"
#include "sample/grid.hpp"

namespace oddsmith::sampling {

/// The body of each Expansion node that the sampler makes: a captured body, with what it has given so far. It runs once
/// for each distinct row. A row is the numbers of all the arguments in turn, with each roll sorted highest first.
///
/// What a table holds depends on the trials that it has seen, so no draw may depend on it, or on the order of its ids.
class MemoTable final : public dice::Body {
 public:
  /// Stands for one distinct result.
  using Id = std::uint32_t;
  static constexpr Id unknown = 0;
  static constexpr Id dropped = 1;
  static constexpr Id rejected = 2;

  MemoTable(std::span<const dice::Argument> arguments, std::shared_ptr<Body> body, bool highest_first, Budget& budget);

  static MemoTable& of(const dice::Expansion& expansion) { return static_cast<MemoTable&>(*expansion.body); }

  dice::Branch run(std::span<const dice::Drawn> arguments, std::size_t changed) override {
    return body_->run(arguments, changed);
  }
  dice::Die counted() override { return body_->counted(); }
  bool trace(circuit::Trace& trace, double branches) override { return body_->trace(trace, branches); }
  dice::Outlook outlook(std::span<const std::vector<dice::Bounds>> arguments) override {
    return body_->outlook(arguments);
  }
  [[nodiscard]] bool partial() const override { return body_->partial(); }
  void chosen(const dice::Method& method) override { body_->chosen(method); }

  Id id_of(std::span<const Outcome> row) {
    const Id* const cell = grid_.cell(row);
    return cell != nullptr && *cell != unknown ? *cell : find_or_run(row);
  }
  Id id_of(std::span<const dice::Drawn> arguments);
  /// Given a column for each place of a row.
  Column ids_of(std::span<Column> columns);

  /// By id. Running the body may move them.
  [[nodiscard]] std::span<const dice::Branch> results() const { return results_; }
  /// The ids of the results that are dice.
  [[nodiscard]] std::span<const Id> parts() const { return parts_; }
  [[nodiscard]] bool drops() const { return drops_; }
  /// Whether a branch so far is rejected, or gives a die that may be.
  [[nodiscard]] bool rejects() const { return rejects_; }

  /// How many numbers of a row each argument has.
  [[nodiscard]] std::span<const std::size_t> lengths() const { return lengths_; }
  [[nodiscard]] std::size_t row_length() const { return row_length_; }

  /// Whether every possible row was run when it was made. Then its ids are the same on every thread.
  bool complete = false;
  /// Whether its outcomes are quickly listed.
  bool small = false;

 private:
  struct Row {
    std::size_t hash;
    const MemoTable* table;
    std::size_t start;                 ///< In `stored_`.
    const Outcome* numbers = nullptr;  ///< Instead, for a row that is being looked for.
    [[nodiscard]] std::span<const Outcome> all() const {
      return {numbers != nullptr ? numbers : table->stored_.data() + start, table->row_length_};
    }
    bool operator==(const Row& other) const { return hash == other.hash && std::ranges::equal(all(), other.all()); }
    friend std::size_t hash_value(const Row& row) { return row.hash; }
  };

  Id find_or_run(std::span<const Outcome> row);
  dice::Branch run_row(std::span<const Outcome> row);
  Id add_result(dice::Branch result);

  std::shared_ptr<Body> body_;
  bool highest_first_;
  std::vector<std::size_t> lengths_;
  std::size_t row_length_ = 0;
  Budget& budget_;
  Reservation memory_;

  std::vector<dice::Branch> results_;
  std::vector<Id> parts_;
  bool drops_ = false;
  bool rejects_ = false;
  boost::unordered_flat_map<std::pair<const dice::Node*, Outcome>, Id> ids_;  ///< Of the results.

  std::vector<Outcome> stored_;
  boost::unordered_flat_map<Row, Id> rows_;
  Grid grid_;  ///< A faster way to some of `rows_`.
  std::size_t trials_seen_ = 0;
};

/// Null unless a roll of the die may be rejected.
inline const dice::Expansion* as_partial(const dice::Node& die) {
  const auto* call = die.as<dice::Expansion>();
  return call != nullptr && call->partial ? call : nullptr;
}

}  // namespace oddsmith::sampling
