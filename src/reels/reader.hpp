#pragma once

// Reads several measures of one spin at once, reel by reel.
//
// After some reels, all that matters of a path is what it will gain from each stop of the reels to come. That is its
// token. Whatever it is sure to gain is taken out at once, so a path that can gain no more has no token, and two lines
// that need the same symbols in the same rows have the same one. A state is the sorted tokens of all paths. What has
// been gained is no part of it: that is a key, whose digits are the measures.

#include <boost/unordered/unordered_flat_map.hpp>

#include "reels/judge.hpp"

namespace oddsmith::reels {

using Key = std::uint64_t;

/// How many of the equally likely stops give a key.
struct Count {
  Key key;
  std::uint64_t ways;
};

/// Where one number lies in a key.
struct Digit {
  std::int64_t least = 0;
  Key place = 1;
  Key size = 1;

  [[nodiscard]] std::int64_t of(Key key) const { return least + static_cast<std::int64_t>(key / place % size); }
};

/// A digit above those that make up `keys`, which becomes the number of keys with it.
Digit add_digit(Key& keys, __int128_t least, __int128_t most);

class Reader {
 public:
  /// The measures must be of windows with the stops of this one.
  Reader(const Window& window, std::span<const Measure* const> measures, Budget& budget);

  /// For each measure.
  [[nodiscard]] std::span<const Digit> digits() const { return digits_; }
  [[nodiscard]] Key keys() const { return keys_; }

  /// Over all the stops, in ascending order of key.
  std::vector<Count> count();

  Key read(Stops stops);
  /// Of many spins, a reel at a time, so that none waits for a load. The transitions between states are kept as they
  /// are found.
  void read(std::span<const Word> spins, std::span<Key> keys);

  /// The stops of a reel, in groups that no measure tells apart.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> alike_stops(std::size_t reel);

 private:
  using Tokens = std::vector<std::uint32_t>;
  static constexpr std::uint32_t unknown = -1;
  static constexpr std::uint32_t spent = -1;  ///< In place of a token.
  static constexpr std::size_t most_kept_bytes = 128 << 20;

  /// To a token of the next reel, or to a state.
  struct Edge {
    std::uint32_t next;
    Key gain;

    bool operator==(const Edge&) const = default;
    friend std::size_t hash_value(const Edge& edge) { return edge.gain * 0x9E3779B97F4A7C15 + edge.next; }
  };

  /// Numbers the stops that a token tells apart.
  struct Split {
    std::vector<std::uint32_t> groups;
    std::uint32_t count;
  };

  /// Where a state's grouping and transitions start.
  struct Place {
    std::uint32_t grouping;
    std::uint32_t transitions;
  };
  /// Until it is known, its gain is the state that it is from.
  struct Transition {
    Place to;
    Key gain;
  };

  struct Layer {
    std::size_t stops = 0;
    std::vector<Edge> edges;            ///< For each token, for each stop.
    std::vector<std::uint32_t> splits;  ///< For each token.
    std::vector<Split> distinct_splits;
    boost::unordered_flat_map<Tokens, std::uint32_t> numbers;  ///< Of the states.
    std::vector<std::span<const std::uint32_t>> states;

    // For `read`. A state has a step for each group of stops, so that the likely ones stay in the processor's cache.
    std::vector<Place> places;  ///< For each state.
    Tokens groupings;           ///< For each distinct grouping, the group of each stop.
    boost::unordered_flat_map<Tokens, std::uint32_t> grouping_starts;
    std::vector<Transition> transitions;
  };

  class Tokeniser;
  struct Group {
    std::uint32_t stop;
    std::uint32_t size;
  };

  std::uint32_t state_for(std::size_t reel, const Tokens& tokens);
  Edge step(std::size_t reel, std::uint32_t state, std::uint32_t stop);
  Place place_of(std::size_t reel, std::uint32_t state);
  void forget_states();
  /// Leaves the number of each stop's group in `signatures_`.
  std::span<const Group> group_stops(const Layer& layer, std::span<const std::uint32_t> tokens);
  void renumber_signatures();

  Budget& budget_;
  Reservation token_memory_;
  Reservation memory_;
  std::vector<Digit> digits_;
  Key keys_ = 1;
  std::vector<Layer> layers_;  ///< One for each reel, and one after them with only the empty state.
  Tokens first_tokens_;
  Key first_gain_ = 0;

  // Kept between calls, for their storage.
  Tokens tokens_;
  Tokens splits_;
  std::vector<std::pair<Word, Place>> spins_;
  std::vector<std::uint64_t> signatures_;
  std::vector<Group> groups_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> slots_;
};

}  // namespace oddsmith::reels
