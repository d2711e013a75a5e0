#pragma once

// The loops that an expert would write for one game each, without vectors: xoshiro256++, many unbiased dice to a word,
// every die rolled, and no branch that depends on a die where one can be avoided. Each counts its outcomes.

#include <algorithm>
#include <array>
#include <cstdint>

#include "../random/peers.hpp"

namespace peers {

using Tally = std::array<std::uint64_t, 1024>;

/// `count` dice from one word, each from 0 to `sides` - 1.
template <std::uint64_t sides, int count>
class Handful {
 public:
  explicit Handful(Xoshiro256PlusPlus& words) {
    do word_ = words();
    while (word_ * ways < oddsmith::detail::surplus(ways));
  }

  int operator()() {
    const auto [high, low] = oddsmith::detail::multiply(word_, sides);
    word_ = low;
    return static_cast<int>(high);
  }

 private:
  static constexpr std::uint64_t ways = [] {
    std::uint64_t product = 1;
    for (int i = 0; i < count; ++i) product *= sides;
    return product;
  }();

  std::uint64_t word_;
};

inline void chuck_a_luck(std::uint64_t trials, Tally& tally) {
  Xoshiro256PlusPlus words;
  for (std::uint64_t done = 0; done < trials; done += 7) {
    Handful<6, 21> die(words);
#pragma GCC unroll 7
    for (int i = 0; i < 7; ++i) ++tally[4 * i + (die() == 5) + (die() == 5) + (die() == 5)];
  }
}

inline void best_three_of_four(std::uint64_t trials, Tally& tally) {
  Xoshiro256PlusPlus words;
  for (std::uint64_t done = 0; done < trials; done += 5) {
    Handful<6, 20> die(words);
#pragma GCC unroll 5
    for (int i = 0; i < 5; ++i) {
      const int a = die(), b = die(), c = die(), d = die();
      ++tally[a + b + c + d - std::min(std::min(a, b), std::min(c, d))];
    }
  }
}

inline void pass_line(std::uint64_t trials, Tally& tally) {
  Xoshiro256PlusPlus words;
  std::uint64_t ended = 0;
  std::uint64_t won = 0;
  for (int point = 0; ended < trials;) {
    Handful<6, 20> die(words);
#pragma GCC unroll 10
    for (int i = 0; i < 10; ++i) {
      const int total = die() + die() + 2;
      const int wins = point == 0 ? 1 << 7 | 1 << 11 : 1 << point;
      const int ends = wins | (point == 0 ? 1 << 2 | 1 << 3 | 1 << 12 : 1 << 7);
      const int over = ends >> total & 1;
      won += wins >> total & 1;
      ended += over;
      point = (point == 0 ? total : point) & (over - 1);
    }
  }
  tally[0] += ended - won;
  tally[1] += won;
}

inline void hundred_dice(std::uint64_t trials, Tally& tally) {
  Xoshiro256PlusPlus words;
  for (std::uint64_t done = 0; done < trials; ++done) {
    int total = 0;
    for (int word = 0; word < 5; ++word) {
      Handful<6, 20> die(words);
#pragma GCC unroll 20
      for (int i = 0; i < 20; ++i) total += die();
    }
    ++tally[total];
  }
}

inline void roll_and_keep(std::uint64_t trials, Tally& tally) {
  Xoshiro256PlusPlus words;
  Handful<10, 16> spare(words);
  int spares = 16;
  for (std::uint64_t done = 0; done < trials; ++done) {
    Handful<10, 10> die(words);
    std::array<int, 5> best{};
#pragma GCC unroll 10
    for (int i = 0; i < 10; ++i) {
      int value = die() + 1;
      for (int last = value; last == 10; value += last, --spares) {
        if (spares == 0) spare = Handful<10, 16>(words), spares = 16;
        last = spare() + 1;
      }
#pragma GCC unroll 5
      for (int& held : best) {
        const int lower = std::min(held, value);
        held = std::max(held, value);
        value = lower;
      }
    }
    ++tally[(best[0] + best[1] + best[2] + best[3] + best[4]) % tally.size()];
  }
}

/// Of 8d10, the highest total of dice that show one face.
inline void best_set(std::uint64_t trials, Tally& tally) {
  Xoshiro256PlusPlus words;
  for (std::uint64_t done = 0; done < trials; done += 2) {
    Handful<10, 16> die(words);
#pragma GCC unroll 2
    for (int trial = 0; trial < 2; ++trial) {
      std::array<int, 10> totals{};
      int best = 0;
#pragma GCC unroll 8
      for (int i = 0; i < 8; ++i) {
        const int face = die();
        best = std::max(best, totals[face] += face + 1);
      }
      ++tally[best];
    }
  }
}

}  // namespace peers
