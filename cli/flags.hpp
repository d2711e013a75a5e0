#pragma once

// A command's flags as plain data. The parser and the help both read it, and only flags.cpp compiles CLI11.

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace oddsmith::cli {

/// Throws the error for a command line that makes no sense.
[[noreturn]] void misuse(const std::string& message, std::string mend = {});

struct Flag {
  std::string_view names;  ///< "-n,--times".
  std::string_view value;  ///< What the help calls its value; empty for a switch.
  std::string help;
  std::function<void(const std::string&)> take;  ///< Called each time the flag is given.
  std::vector<std::string_view> choices = {};    ///< If there are any, the value is one of them.
};

/// Every view passed to it but the help must outlive it, as literals do.
class Flags {
 public:
  void toggle(std::string_view names, std::string_view help, bool& target);

  /// If `take` throws an `Error`, that is reported as wrong usage of this flag.
  void option(std::string_view names, std::string_view value, std::string_view help,
              std::function<void(const std::string&)> take);

  template <class Value>
  void choice(std::string_view names, std::string_view value, std::string_view help, Value& target,
              std::initializer_list<std::pair<std::string_view, Value>> choices) {
    option(names, value, help, [&target, table = std::vector(choices)](const std::string& given) {
      for (const auto& [name, meaning] : table) {
        if (name == given) target = meaning;
      }
    });
    for (const auto& each : choices) flags_.back().choices.push_back(each.first);
  }

  /// Has a flag that is already declared call `notice` too, once it has taken its value.
  void on(std::string_view names, const std::function<void()>& notice) {
    for (Flag& flag : flags_) {
      if (flag.names == names) flag.take = [=, take = flag.take](const std::string& given) { take(given), notice(); };
    }
  }

  /// Takes the flags and returns the operands. What starts with a minus but reads as a number or dice (`-5..5`, `-d4`)
  /// is an operand, as is everything after `--`.
  [[nodiscard]] std::vector<std::string> parse(std::span<const char* const> arguments) const;

  [[nodiscard]] std::span<const Flag> all() const { return flags_; }

 private:
  std::vector<Flag> flags_;
};

}  // namespace oddsmith::cli
