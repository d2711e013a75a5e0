#pragma once

// What `oddsmith draw` does: lotteries over a range of numbers, and raffles over a list of names.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "oddsmith/limits.hpp"
#include "oddsmith/random/rng.hpp"

namespace oddsmith {

/// The whole numbers from `low` to `high`. The type is wide enough for signed and unsigned 64-bit bounds alike.
struct NumberRange {
  __int128_t low;
  __int128_t high;

  /// Reads "1..49", "-5..5", "1-49" or "1..1e12". Bounds lie within -2^63 and 2^64 - 1.
  static NumberRange parse(std::string_view text);

  /// Reads numbers and ranges with commas or spaces between them: "7, 13, 20..29".
  static std::vector<NumberRange> parse_list(std::string_view text);
};

struct DrawOptions {
  std::uint64_t count = 1;  ///< Distinct picks in each draw.
  std::uint64_t times = 1;  ///< Independent draws. Asking for more leaves the first ones as they were.
  bool sorted = false;      ///< Sort each draw. The picks are the same.
  Limits limits = {.seconds = Limits::no_time_limit, .watcher = {}};
};

/// Takes the picks of all the draws in order, a piece at a time. A piece may end in the middle of a draw.
/// Every fault in a request is thrown before the first piece.
using PickSink = std::function<void(std::span<const std::uint64_t>)>;

/// The numbers of a range up to 2^64 wide, less some exclusions.
class Urn {
 public:
  /// Exclusions may overlap, and reach outside the range. Throws an `Error` for a range that is backward or too wide.
  explicit Urn(NumberRange range, std::vector<NumberRange> excluded = {});

  [[nodiscard]] __uint128_t size() const { return size_; }

  /// Each pick is given as its distance above the low end of the range.
  void draw(const DrawOptions& options, Rng& rng, const PickSink& sink) const;

 private:
  template <class Rank>
  void draw_ranks(const DrawOptions& options, Rng& rng, const PickSink& sink) const;
  [[nodiscard]] std::uint64_t offset_of(std::uint64_t rank) const;

  /// Ranks from `first_rank` up to the next stretch's lie `skipped` further on in the range.
  struct Stretch {
    std::uint64_t first_rank;
    std::uint64_t skipped;
  };

  NumberRange range_;
  __uint128_t size_ = 0;
  std::vector<Stretch> stretches_;
};

/// Entrants, each with a chance in proportion to their tickets. Nobody wins twice in one draw.
struct Raffle {
  std::vector<std::string> names;
  std::vector<std::uint64_t> tickets;  ///< If a file has fractions, all are scaled by one power of ten.

  /// Reads a table of names and tickets, as docs/randomness.md describes it. Errors begin with `file_name`.
  static Raffle parse(std::string_view text, std::string_view file_name = "<weights>");

  /// Takes away an entrant's tickets. Throws an `Error` if there is no such name.
  void exclude(std::string_view name);

  /// Each pick is an index into `names`. Sorting is by name.
  void draw(const DrawOptions& options, Rng& rng, const PickSink& sink) const;
};

}  // namespace oddsmith
