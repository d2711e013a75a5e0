#pragma once

// The dynamic programme over faces. Between two stages it holds the weight of each pair of a state of the circuit and
// a count of the dice that are left. A stage deals one band of faces to one group of dice.

#include <memory>

#include "circuit/schedule.hpp"
#include "circuit/trace.hpp"
#include "exact/dealer.hpp"

namespace oddsmith::exact {

/// The groups of each argument of a call. One that is read as a total is one die.
template <class W>
using Arguments = std::vector<std::vector<Dice<W>>>;

template <class W>
class Sweep {
 public:
  Sweep(circuit::Trace& trace, const Arguments<W>& arguments, const circuit::Strategy& strategy);

  /// Goes on for about so many steps, or to the end.
  void advance(double steps);
  [[nodiscard]] bool done() const { return stage_ == stages_.size(); }

  /// Estimates, in steps.
  [[nodiscard]] double spent() const { return spent_; }
  [[nodiscard]] double rest_of_stage() const;
  [[nodiscard]] double remaining() const;
  [[nodiscard]] std::size_t bytes() const { return memory_.bytes(); }
  [[nodiscard]] std::size_t most_states() const { return most_states_; }

  // Once it is done, the branches fall into classes.
  [[nodiscard]] std::size_t classes() const { return entries_.size(); }
  [[nodiscard]] const W& weight(std::size_t which) const { return entries_[which].weight; }
  /// What the root is, unless that is a record.
  [[nodiscard]] std::optional<Outcome> number(std::size_t which) const;
  /// One branch of the class: each argument's dice, descending. Only for a trace that may need them.
  void witness(std::size_t which, std::vector<std::vector<Outcome>>& rolls) const;

 private:
  static constexpr std::uint32_t none = -1;

  struct Stage {
    const circuit::Schedule::Stage* plan;
    std::size_t group;
    std::uint64_t stride;  ///< Of this group in the count of dice left, which has a digit for each group.
    std::uint64_t radix;
    std::uint64_t opens;  ///< The number of such counts, if it is the first stage to use these digits; else 0.
  };

  struct Entry {
    std::uint32_t state;
    std::uint32_t trail;
    std::uint64_t left;
    W weight;
  };

  /// How the first branch to reach an entry got there.
  struct Footstep {
    std::uint32_t previous;
    std::uint32_t stage;
    std::uint32_t taken;  ///< The dice that took the band, or the band that a lone die showed.
  };

  /// Where a state of this stage leads.
  struct Links {
    std::uint32_t dealt = none;
    std::uint32_t closed = none;
  };

  /// Where the entries of a state of the next stage are. Most states go with one count of dice left.
  struct Home {
    std::uint32_t first = none;
    std::uint32_t row = none;  ///< In `rows_`, once it has a second.
  };

  void add_stages();
  void open_stage();
  void close_stage();
  void deal(const Entry& entry);
  void show(const Entry& entry);
  const std::vector<W>& ways(std::int64_t left);
  std::uint32_t find_dealt(std::uint32_t state);
  std::uint32_t find_closed(std::uint32_t state);
  std::uint32_t add_next(circuit::State state);
  void deposit(const Entry& from, std::uint32_t state, std::uint64_t left, std::uint32_t taken, const W& factor);
  std::uint32_t& find_entry(std::uint32_t state, std::uint64_t left);
  void charge_memory();

  circuit::Circuit& circuit_;
  const Arguments<W>& arguments_;
  bool descending_;
  bool keeps_trails_;
  circuit::Schedule schedule_;
  std::vector<std::vector<Dice<W>>> banded_;  ///< The arguments, with bands for faces.
  std::vector<std::unique_ptr<Dealer<W>>> dealers_;
  std::vector<Stage> stages_;
  circuit::Transition take_;
  circuit::Transition close_;

  std::size_t stage_ = 0;
  std::size_t entry_ = 0;
  std::uint64_t counts_ = 1;
  circuit::States states_;
  std::vector<Links> links_;
  std::vector<Entry> entries_;
  std::vector<std::vector<W>> ways_;          ///< By the dice left, then by those taken, then the weight of any.
  std::vector<std::pair<Outcome, W>> shown_;  ///< For each band of a lone die, a place in its tables.
  circuit::States next_states_;
  std::vector<Home> homes_;
  std::vector<std::uint32_t> rows_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> strays_;
  std::vector<Entry> next_entries_;
  std::vector<Footstep> trails_;

  double spent_ = 0;
  double spent_before_stage_ = 0;
  double moves_ = 0;  ///< In this stage, at most.
  double steps_per_move_ = 3;
  std::size_t most_states_ = 1;
  Reservation memory_;
};

extern template class Sweep<Real>;
extern template class Sweep<Natural>;

}  // namespace oddsmith::exact
