#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "flags.hpp"
#include "oddsmith/dialect.hpp"
#include "oddsmith/limits.hpp"
#include "oddsmith/random/rng.hpp"
#include "oddsmith/style.hpp"

namespace oddsmith::cli {

/// A whole number that is not negative: "1000000", "1,000,000", "1_000_000", "1e6" or "2.5e9".
std::uint64_t parse_count(std::string_view text);

/// "512M", "1.5GiB" or a number of bytes. Units are powers of 1,024.
std::size_t parse_size(std::string_view text);

/// --format.
void add_format_flag(Flags& flags, Format& format);

/// --dialect.
void add_dialect_flag(Flags& flags, Dialect& dialect);

/// --threads, --time-limit and --memory-limit.
void add_limit_flags(Flags& flags, Limits& limits);

/// The seed of a command that draws at random.
class SeedFlags {
 public:
  /// --seed and --show-seed.
  void declare(Flags& flags);

  /// The seed that was given, or else a fresh one. Under --show-seed it also goes to standard error.
  [[nodiscard]] Seed take() const;
  [[nodiscard]] bool shown() const { return shown_; }

 private:
  std::optional<Seed> seed_;
  bool shown_ = false;
};

}  // namespace oddsmith::cli
