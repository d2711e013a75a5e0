#pragma once

// The dynamic programme over faces. Between two stages it holds the weight of each pair of a state of the circuit and
// a count of the dice that are left. A stage deals one band of faces to one group of dice.
//
// Within a stage, each entry is spread over the numbers of its dice that may take the band. `take_` moves the state on
// for one more die, and `close_` once the band is done; `links_` remembers both, so the circuit is rewritten once for
// each state and never for an entry. Entries that meet in the next stage add their weights. Each may keep a back
// pointer, from which a real roll of its class can be read at the end. docs/architecture.md works a small sweep
// through.

#include <memory>

#include "circuit/schedule.hpp"
#include "circuit/trace.hpp"
#include "exact/rolls/odometer.hpp"

namespace oddsmith::exact {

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
  /// Added to the dice taken where they may take any face that is left.
  static constexpr std::uint32_t anywhere = 1U << 31;

  /// The count of dice left is one number, with a digit for each group.
  struct Digit {
    std::uint64_t stride = 0;
    std::uint64_t radix = 1;
    [[nodiscard]] std::int64_t of(std::uint64_t left) const { return static_cast<std::int64_t>(left / stride % radix); }
  };

  /// The weights of dealing a band to one group, by the dice that it has left. Fair dice keep them from band to band.
  struct Ways {
    W of_one;
    bool forced = false;
    std::vector<std::vector<W>> rows;  ///< By the dice taken, from the fewest.
  };

  struct Group {
    Digit digit;
    Ways ways;
    /// Past its highest faces a d10 is a d8. From the band `joins_at` on, its dice are counted with this other group.
    std::size_t joins = 0;
    std::uint32_t joins_at = none;
  };

  struct Stage {
    const circuit::Schedule::Stage* plan;
    std::size_t group;
    bool opens;  ///< Whether it is the first of its plan.
    bool closes;
  };

  struct Entry {
    std::uint32_t state;
    std::uint32_t trail;
    std::uint64_t left;
    W weight;
  };

  /// How the first branch to reach an entry got there.
  struct BackPointer {
    std::uint32_t previous;
    std::uint32_t stage;
    std::uint32_t taken;  ///< The dice that took the band, or the band that a lone die showed.
  };

  /// Where a state of this stage leads.
  struct Links {
    std::uint32_t dealt = none;
    std::uint32_t closed = none;
    std::uint32_t row = none;  ///< That of `closed`, once it is known to have one.
    /// Where dice are counted, a state that they lead to is just the one before them, and their number.
    std::uint32_t origin = none;
    std::uint32_t dice = 0;
  };

  /// Where the entries of a state of the next stage are. Most states go with one count of dice left.
  struct Home {
    std::uint32_t first = none;
    std::uint32_t row = none;  ///< In `rows_`, once it has a second.
  };

  void add_groups(std::size_t argument);
  void add_stages();
  void count_dice_left();
  Group& group() { return groups_[stages_[stage_].plan->argument][stages_[stage_].group]; }
  void prepare_ways();
  void open_stage();
  void close_stage();
  void deal(const Entry& entry);
  void deal_shared(const Entry& entry);
  template <class AddProduct>
  void spread(const Entry& entry, std::span<const W> ways, std::int64_t least, AddProduct add);
  std::uint32_t closed(std::uint32_t state) {
    return links_[state].closed != none ? links_[state].closed : find_closed(state);
  }
  void show(const Entry& entry);
  const std::vector<W>& ways(std::int64_t left);
  const W& rest(std::int64_t left);
  [[nodiscard]] W stored(W weight) const;
  [[gnu::noinline]] std::uint32_t find_dealt(std::uint32_t state);
  [[gnu::noinline]] std::uint32_t find_closed(std::uint32_t state);
  std::uint32_t add_next(circuit::State state);
  void deposit(const Entry& from, std::uint32_t state, std::uint64_t left, std::uint32_t taken, const W& factor);
  [[gnu::noinline]] std::uint32_t add_entry(const Entry& from, std::uint32_t state, std::uint64_t left,
                                            std::uint32_t taken);
  std::uint32_t& find_entry(std::uint32_t state, std::uint64_t left);
  void charge_memory();

  circuit::Circuit& circuit_;
  const Arguments<W>& arguments_;
  circuit::Set hands_;  ///< The arguments that share a deck.
  bool descending_;
  bool keeps_trails_;
  /// Whether no weight can leave the range of a double. Reals then hold just that until the end, which is far quicker.
  bool in_doubles_ = false;
  circuit::Schedule schedule_;
  std::vector<std::vector<Dice<W>>> banded_;  ///< The arguments, with bands for faces.
  std::vector<std::unique_ptr<Dealer<W>>> dealers_;
  std::vector<std::vector<Group>> groups_;
  std::vector<Stage> stages_;
  circuit::Transition take_;
  circuit::Transition close_;

  std::size_t stage_ = 0;
  std::size_t entry_ = 0;
  bool counts_dice_ = false;  ///< Whether this stage learns the dice of its band all at once.
  std::uint64_t counts_ = 1;
  Digit used_;  ///< Of a shared deck: the cards of this band that earlier hands have taken.
  Binomials<W> binomial_{circuit_.budget()};
  circuit::States states_;
  std::vector<Links> links_;
  std::vector<Entry> entries_;
  std::vector<W> rests_;  ///< By the dice left; 0 until it is needed.
  std::size_t ways_bytes_ = 0;
  std::vector<std::pair<Outcome, W>> shown_;  ///< For each band of a lone die, a place in its tables.
  circuit::States next_states_;
  std::vector<Home> homes_;
  std::vector<std::uint32_t> rows_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> strays_;
  std::vector<Entry> next_entries_;
  std::vector<BackPointer> trails_;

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
