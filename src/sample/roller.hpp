#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <functional>
#include <vector>

#include "base/swap.hpp"
#include "dice/shortcut.hpp"
#include "sample/arithmetic.hpp"
#include "sample/histogram.hpp"
#include "sample/sampler.hpp"
#include "sample/tray.hpp"

namespace oddsmith::sampling {

/// Rolls dice for many trials at a time. Each use of a node is a roll of its own, so trials that take the same branch
/// can be closed up into a shorter column, and a redraw is just the next roll that is accepted.
///
/// Which words of the stream go to which die depends on nothing but the nodes and the words before.
class Roller final : dice::Dealer {
 public:
  explicit Roller(Sampler& sampler);

  /// Goes on from the start of this stream.
  void restart(const Seed& seed, std::uint64_t stream);

  /// One outcome for each trial, of which there are 1 to `column_capacity`.
  Column roll(const dice::Node& die, std::size_t trials) { return owned(lend(die, trials)); }

  /// Only how often each outcome comes up, in fewer than 2^32 trials. That saves putting branches back in order.
  void count(const dice::Node& die, std::size_t trials, const Sink& sink);

  /// Rolls the arguments, and gives the id of each trial's branch, even if it is dropped.
  Column roll_branches(const dice::Expansion& call, std::size_t trials);

 private:
  using Draw = std::function<Column(std::size_t trials)>;
  /// The distinct outcomes of the dice of one roll, highest first, each with the number of dice that show it.
  using Showing = std::vector<std::pair<Outcome, std::int64_t>>;

  // roller.cpp
  /// As `roll`, but the column may be borrowed, and then lasts until anything else is rolled.
  Column lend(const dice::Node& die, std::size_t trials);
  Column lend_by_kind(const dice::Node& die, std::size_t trials);
  Column lend_faces(const dice::Node& die, const std::function<Column(Extent)>& draw);
  Column lend_binary(const dice::Binary& binary, std::size_t trials, Span where);
  Column roll_map(const dice::Map& map, std::size_t trials, Span where);
  Column roll_repeat(const dice::Repeat& repeat, std::size_t trials, Span where);
  Column roll_explosion(const dice::Explode& explode, std::size_t trials, Span where);

  // pools.cpp
  void for_each_die(const dice::Node& pool, std::size_t trials, const std::function<void(Column)>& visit);
  void deal(const dice::Pool::Group& hand, std::size_t trials, const std::function<void(Column)>& visit);
  Showing roll_once(const dice::Node& pool);
  Column roll_total(const dice::Node& pool, std::size_t trials);
  Column roll_keep(const dice::Node& die, std::size_t trials);
  /// The dice of a pool, highest first.
  std::vector<Column> roll_sorted(const dice::Node& pool, std::size_t trials);

  // branches.cpp
  Column first_accepted(std::size_t trials, const Draw& draw, const std::function<Places(const Column&)>& accepted,
                        Span where);
  Column roll_filter(const dice::Node& die, std::size_t trials);
  Column roll_kept_branches(const dice::Node& die, std::size_t trials);
  Column roll_expansion(const dice::Node& die, std::size_t trials);
  /// Adds the trials that are rejected to `rejected`, in any order.
  Column attempt(const dice::Node& die, std::size_t trials, std::vector<std::uint16_t>& rejected);

  // count.cpp
  void count_filter(const dice::Node& die, std::size_t trials, const Sink& sink);
  void count_expansion(const dice::Node& die, std::size_t trials, const Sink& sink);
  /// Gives the number of trials that are rejected.
  std::size_t count_attempts(const dice::Node& die, std::size_t trials, const Sink& sink);

  // walk.cpp
  class Walk;
  struct Stock {
    std::vector<Outcome> numbers;
    std::size_t next = 0;
  };
  Rng& rng() override { return tray_.rng(); }
  Outcome roll(const dice::Node& die) override;
  Column roll_shortcut(dice::Shortcut& shortcut, std::size_t trials);
  Column roll_one_by_one(const dice::Node& die, std::size_t trials);
  /// One total, or one sorted roll if `length` is more than 1. It lasts until anything else is rolled.
  const Outcome* from_stock(const dice::Node& die, std::size_t length);
  Stock& stock_of(const dice::Node& die, std::size_t length);
  Stock& restock(const dice::Node& die, std::size_t length, std::size_t used);

  Sampler& sampler_;
  Budget& budget_;
  Shelf& shelf_;
  Tray tray_;
  int count_depth_ = 0;

  boost::unordered_flat_map<std::uintptr_t, Stock> stocks_;  ///< By node, and how it is rolled.
  bool stocking_states_ = false;
  std::int64_t steps_ = 0;       ///< The states that have been passed through.
  bool counting_steps_ = false;  ///< If so, no state may be rolled that is not used.
};

/// A roll is given up after this many rejections in a row.
inline constexpr std::uint64_t most_rejections = std::uint64_t{1} << 27;
[[noreturn]] void refuse_rejections(Span where);

}  // namespace oddsmith::sampling
