#include "sample/memo_table.hpp"

#include <boost/container/small_vector.hpp>

#include "base/hash.hpp"
#include "sample/arithmetic.hpp"

namespace oddsmith::sampling {
namespace {

// Where rows seldom come twice, keeping more of them would only be slower.
constexpr std::size_t most_stored_numbers = 1 << 21;
constexpr std::size_t cells_worth_a_trial = 16;
constexpr std::size_t cells_always_worthwhile = 64;
/// A flat map makes this many for its first entry. Endless play has a table for each state, with a few entries each.
constexpr std::size_t fewest_slots = 32;

using Numbers = boost::container::small_vector<Outcome, 32>;

}  // namespace

MemoTable::MemoTable(std::span<const dice::Argument> arguments, std::shared_ptr<Body> body, bool highest_first,
                     Budget& budget)
    : body_(std::move(body)),
      highest_first_(highest_first),
      lengths_(lengths_of(arguments)),
      budget_(budget),
      memory_(budget, 2 * sizeof(MemoTable) +
                          fewest_slots * (sizeof(decltype(rows_)::value_type) + sizeof(decltype(ids_)::value_type))),
      results_(3, {.die = {}, .dropped = true}),
      grid_(budget) {
  for (const std::size_t length : lengths_) row_length_ += length;
  grid_.cover(lengths_, extents_of(arguments), cells_always_worthwhile);
}

MemoTable::Id MemoTable::id_of(std::span<const dice::Drawn> arguments) {
  Numbers row;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto& [total, roll] = arguments[i];
    if (lengths_[i] == 1) {
      row.push_back(roll.empty() ? total : roll[0]);
    } else if (highest_first_) {
      row.insert(row.end(), roll.begin(), roll.end());
    } else {
      row.insert(row.end(), roll.rbegin(), roll.rend());
    }
  }
  return id_of(std::span(row.data(), row.size()));
}

Column MemoTable::ids_of(std::span<Column> columns) {
  const std::size_t trials = columns[0].size();
  Numbers row(row_length_);
  const auto row_at = [&](std::size_t trial) {
    for (std::size_t i = 0; i < row_length_; ++i) row[i] = columns[i][trial];
    return std::span(row.data(), row.size());
  };
  const auto id_at = [&](std::size_t trial) { return id_of(row_at(trial)); };
  trials_seen_ += trials;
  if (body_->is_quick()) {
    return Column::generate(columns[0].shelf(), trials,
                            [&](std::size_t trial) { return add_result(run_row(row_at(trial))); });
  }
  if (trials < 8 || !grid_.cover(lengths_, columns, cells_worth_a_trial * trials_seen_)) {
    return Column::generate(columns[0].shelf(), trials, id_at);
  }
  Column ids = grid_.look_up(columns, results_.size() - 1);
  if (ids.extent().low != unknown) return ids;
  const Places missed(ids, unknown);
  if (missed.size() == 0) return ids;
  put_at(ids, missed,
         Column::generate(ids.shelf(), missed.size(), [&](std::size_t i) { return id_at(missed.all()[i]); }));
  return ids;
}

MemoTable::Id MemoTable::find_or_run(std::span<const Outcome> row) {
  std::size_t hash = 0;
  for (const Outcome number : row) hash = mix_hash(hash, number);
  budget_.spend(10 + row.size());
  Id id = unknown;
  if (const auto found = rows_.find(Row{hash, this, 0, row.data()}); found != rows_.end()) {
    id = found->second;
  } else {
    id = add_result(run_row(row));
    // A die must stay the same node for as long as trials are grouped by it.
    if (stored_.size() + 8 * rows_.size() < most_stored_numbers || results_[id].die) {
      memory_.grow(2 * (sizeof(Row) + row.size_bytes()));
      stored_.insert(stored_.end(), row.begin(), row.end());
      rows_.emplace(Row{hash, this, stored_.size() - row.size()}, id);
    }
  }
  if (Id* const cell = grid_.cell(row)) *cell = id;
  return id;
}

dice::Branch MemoTable::run_row(std::span<const Outcome> row) {
  budget_.spend(50);
  Numbers numbers(row.begin(), row.end());
  boost::container::small_vector<dice::Drawn, 4> drawn;
  Outcome* next = numbers.data();
  for (const std::size_t length : lengths_) {
    if (!highest_first_) std::reverse(next, next + length);
    drawn.push_back({*next, {next, length}});
    next += length;
  }
  return body_->run({drawn.data(), drawn.size()}, drawn.size());
}

MemoTable::Id MemoTable::add_result(dice::Branch result) {
  rejects_ |= result.rejected || (result.die && as_partial(*result.die) != nullptr);
  if (result.rejected) return rejected;
  drops_ |= result.dropped;
  if (result.dropped) return dropped;
  if (result.die && result.die->constant()) result = {result.die->bounds.low, {}};
  if (result.die) result.number = 0;
  const auto [entry, added] = ids_.try_emplace({result.die.get(), result.number}, results_.size());
  if (added) {
    if (result.die) parts_.push_back(entry->second);
    results_.push_back(std::move(result));
    memory_.grow(100);
  }
  return entry->second;
}

}  // namespace oddsmith::sampling
