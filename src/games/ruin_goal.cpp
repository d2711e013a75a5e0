// Play to a goal is a Markov chain with a banded matrix. Its states are eliminated from the lowest up, each pivot being
// the sum of the ways out rather than 1 less the way back (Grassmann, Taksar and Heyman). Nothing is subtracted, so
// even the smallest chance keeps its digits.
//
// Only the start's answer is wanted. It is carried along as one more row, so there is no substituting back, and a
// row is forgotten as soon as it is eliminated.

#include <algorithm>

#include "base/format.hpp"
#include "games/rows.hpp"
#include "games/ruin.hpp"

namespace oddsmith::games {
namespace {

class Elimination {
 public:
  Elimination(std::span<const Increment> steps, std::int64_t states, Budget& budget)
      : steps_(steps),
        states_(states),
        below_(std::clamp<std::int64_t>(-steps.front().size, 0, states - 1)),
        above_(std::clamp<std::int64_t>(steps.back().size, 0, states - 1)),
        budget_(budget),
        memory_(budget) {
    const double bytes = sizeof(double) * (below_ + 3.0) * (below_ + above_ + 8.0);
    budget.foresee(fmt::format("a walk among {} bankrolls", format_count(states)),
                   states * (below_ + 1.0) * (5 + 0.05 * above_), bytes);
    memory_.resize(static_cast<std::size_t>(bytes));
    rows_.assign(below_ + 1, {std::vector<double>(below_ + above_ + 1), {}});
    arrivals_.resize(2 * (above_ + 1));
  }

  Ruin solve(std::int64_t start) {
    for (std::int64_t state = 0; state < below_; ++state) begin_row(state);
    arrivals_[0] = 1;
    for (std::int64_t state = 0; state < states_; ++state) {
      if (state + below_ < states_) begin_row(state + below_);
      const Row& row = row_of(state);
      const auto onward = std::span(row.chances).subspan(below_ + 1, std::min(above_, states_ - 1 - state));
      const double way_out = sum_of(onward) + row.exits.ruin.value() + row.exits.goal.value();
      for (std::int64_t gap = 1; gap <= below_ && state + gap < states_; ++gap) {
        Row& higher = row_of(state + gap);
        const double visits = higher.chances[below_ - gap] / way_out;
        if (visits == 0) continue;
        add_scaled(onward, visits, &higher.chances[below_ - gap + 1]);
        add_exits(higher.exits, row.exits, Probability(visits));
      }
      if (state >= start) pass_arrivals(onward, row.exits, way_out);
      budget_.spend((below_ + 2) * (10 + above_ / 4));
    }
    return answer_;
  }

 private:
  /// Where play from one state next arrives among those that are left, or how it ends before that.
  struct Row {
    std::vector<double> chances;  ///< Its own state is at `below_`.
    Ruin exits;
  };

  static void add_exits(Ruin& sum, const Ruin& exits, const Probability& visits) {
    if (!exits.ruin.is_zero()) sum.ruin += visits * exits.ruin;
    if (!exits.goal.is_zero()) sum.goal += visits * exits.goal;
    sum.rounds += visits.value() * exits.rounds;
  }

  Row& row_of(std::int64_t state) { return rows_[state % rows_.size()]; }

  void begin_row(std::int64_t state) {
    Row& row = row_of(state);
    std::ranges::fill(row.chances, 0);
    row.exits = {.ruin = {}, .goal = {}, .rounds = 1};
    for (const auto& [size, chance] : steps_) {
      if (state + size >= 0 && state + size < states_) {
        row.chances[below_ + size] = chance;
      } else {
        (size < 0 ? row.exits.ruin : row.exits.goal) += Probability(chance);
      }
    }
  }

  void pass_arrivals(std::span<const double> onward, const Ruin& exits, double way_out) {
    const double visits = arrivals_[next_++] / way_out;
    add_scaled(onward, visits, &arrivals_[next_]);
    add_exits(answer_, exits, scale_ * Probability(visits));
    if (next_ <= above_) return;

    // Slide the row back, and keep it near 1: against the drift it would soon fall below what a double holds.
    const std::span live = std::span(arrivals_).subspan(std::exchange(next_, 0));
    const double total = sum_of(live);
    const double factor = total > 0 && total < 0x1p-50 ? total : 1;
    for (std::size_t i = 0; i < live.size(); ++i) arrivals_[i] = std::exchange(live[i], 0) / factor;
    scale_ *= Probability(factor);
  }

  std::span<const Increment> steps_;
  std::int64_t states_;
  std::int64_t below_;  ///< The widths of the band.
  std::int64_t above_;
  Budget& budget_;
  Reservation memory_;
  std::vector<Row> rows_;

  std::vector<double> arrivals_;  ///< The start's row, over `scale_`. The lowest state that is left is at `next_`.
  std::int64_t next_ = 0;
  Probability scale_{1};
  Ruin answer_;
};

}  // namespace

Ruin play_to_goal(std::span<const Increment> steps, std::int64_t down, std::int64_t up, Budget& budget) {
  // There is a row for each step of the longest fall, so let that be the shorter side.
  if (-steps.front().size > steps.back().size) {
    const Ruin mirror = play_to_goal(mirrored(steps), up, down, budget);
    return {mirror.goal, mirror.ruin, mirror.rounds};
  }
  return Elimination(steps, down + up - 1, budget).solve(down - 1);
}

}  // namespace oddsmith::games
