#pragma once

// What must hold for any input at all. A check that fails aborts, which libFuzzer reports as a finding.

#include <optional>
#include <string_view>

#include "oddsmith/oddsmith.hpp"

namespace oddsmith::fuzz {

/// Limits so tight that an input which takes seconds has found work that the budget does not see.
Limits tight_limits();

void expect(bool holds, std::string_view claim);

/// Nothing but an `Error` may be thrown. Gives the result, if there is one.
template <class Work>
auto attempt(Work&& work) -> std::optional<decltype(work())> {
  try {
    return work();
  } catch (const Error& error) {
    expect(*error.what() != '\0', "an error has a message");
    return std::nullopt;
  }
}

/// The chances of each output add up to 1, and no format holds an escape code.
void expect_sound(const Report& report);

/// Two exact answers to one question are the same, within rounding.
void expect_same(const Report& a, const Report& b);

/// A simulation sees only what is possible, and about as often as it should.
void expect_possible(const Report& simulated, const Report& exact);

/// Runs a program in every mode, and without the speed-ups, and compares the results.
void check_program(std::string_view text);

/// Prices a game, with its strategy and over some rounds, and compares a simulation with that.
void check_game(std::string_view text, const FileReader& read_file = nullptr);

}  // namespace oddsmith::fuzz
