#pragma once

// Winning cells go, the rest drop, and the strips fill the gaps, until nothing wins.
//
// Nothing is random after the first stop, so each spin has to be followed. But spins are followed in sets: each reel
// has a list of the ways in which it may stand, and a list is split only where a path that is still open tells its
// members apart. The last reels are seldom split at all.

#include <deque>
#include <map>

#include "reels/judge.hpp"

namespace oddsmith::reels {

class Cascade {
 public:
  static constexpr std::int64_t most_steps = 200;

  struct Result {
    std::int64_t pay = 0;
    std::int64_t steps = 0;     ///< That removed something.
    std::int64_t triggers = 0;  ///< How many of them had a trigger.
    std::int64_t left = 0;      ///< The marks of the last window.
  };
  using Visit = std::function<void(const Result&, std::uint64_t ways)>;

  /// The last of the multipliers serves for all later steps.
  Cascade(Measure measure, std::vector<std::int64_t> multipliers, Budget& budget);

  /// Follows every spin in which each reel is at one of its given stops.
  void follow(std::span<const Stops> stops, const Visit& visit);
  Result at(Stops stops);

  /// No spin pays more.
  [[nodiscard]] __int128_t most() const;
  /// Of all that has been followed since they were last taken.
  std::vector<Row> take_rows();

 private:
  static constexpr std::uint32_t unknown = -1;

  /// The ways in which a reel can stand. The first are its stops.
  struct Reel {
    std::vector<std::pair<std::size_t, Column>> stands;  ///< The place on the strip of the last symbol to fall in.
    std::map<std::pair<std::size_t, Column>, std::uint32_t> numbers;
    std::vector<Reading> readings;  ///< For each stand, for each path.
    std::vector<std::vector<std::pair<Places, std::uint32_t>>>
        falls;  ///< For each stand, what removing cells leads to.
  };

  struct Open {
    std::uint32_t path;
    Judge::Node node;
  };

  /// The storage of one step of a cascade.
  struct Level {
    Result before;
    std::array<std::vector<std::uint32_t>, most_reels> stands;
    std::array<std::span<const std::uint32_t>, most_reels> chosen;  ///< The part of each list that is being followed.
    std::array<std::vector<Open>, most_reels + 1> open;             ///< Before each reel.
    std::vector<Open> won;
  };

  std::uint32_t stand_for(std::size_t reel, std::size_t top, const Column& column);
  std::uint32_t fall(std::size_t reel, std::uint32_t stand, Places removed);
  Level& level_at(std::size_t index);
  void start(Level& level);
  void split(Level& level, std::size_t reel);
  void settle(Level& level);

  Measure measure_;
  std::vector<std::int64_t> multipliers_;
  Budget& budget_;
  Reservation memory_;
  std::vector<Reel> reels_;
  std::vector<const Judge*> judges_;
  std::vector<std::size_t> first_prize_;          ///< Of each path, in `hits_`.
  std::vector<std::vector<std::uint64_t>> hits_;  ///< For each multiplier, for each prize of each path.
  std::deque<Level> levels_;
  const Visit* visit_ = nullptr;
};

}  // namespace oddsmith::reels
