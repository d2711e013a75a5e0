#include "common_flags.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <string>

#include "base/format.hpp"
#include "io.hpp"

namespace oddsmith::cli {
namespace {

/// Removes a number from the front of `text`, and returns it.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

/// The text without the separators that stand before groups of three digits. "1,5" keeps its comma.
std::string ungrouped(std::string_view text) {
  std::string digits;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool separates = (text[i] == ',' || text[i] == '_') && i > 0 && (text.size() - i) % 4 == 0;
    if (!separates) digits += text[i];
  }
  return digits;
}

double parse_seconds(std::string_view text) {
  if (text == "none") return Limits::no_time_limit;
  std::string_view unit = text;
  const double seconds = take_number<double>(unit).value_or(0);
  if (!(seconds > 0) || !(unit.empty() || unit == "s")) {
    misuse(fmt::format("'{}' is not a time", text), "give seconds, such as 10 or 0.5, or none");
  }
  return seconds;
}

}  // namespace

std::uint64_t parse_count(std::string_view text) {
  const std::string digits = ungrouped(text);
  std::string_view rest = digits;
  if (const auto whole = take_number<std::uint64_t>(rest); whole && rest.empty()) return *whole;
  rest = digits;
  const double number = take_number<double>(rest).value_or(-1);
  // "1.000" may mean a thousand, so a point needs an exponent.
  const bool scientific = digits.find_first_of("eE") != std::string::npos;
  if (rest.empty() && number >= 0x1p64) misuse(fmt::format("{} is too large", text), "the most is about 1.8e19");
  if (!rest.empty() || !scientific || !(number >= 0) || number != std::floor(number)) {
    misuse(fmt::format("'{}' is not a count", text), "give a whole number, such as 1000 or 1e9");
  }
  return static_cast<std::uint64_t>(number);
}

std::size_t parse_size(std::string_view text) {
  if (text == "none") return Limits::no_memory_limit;
  std::string_view rest = text;
  double bytes = take_number<double>(rest).value_or(0);
  std::string unit;
  for (const unsigned char letter : rest) {
    if (letter != ' ') unit += static_cast<char>(std::toupper(letter));
  }
  if (const auto power = std::string_view("KMGT").find(unit[0]); power != std::string_view::npos) {
    bytes = std::ldexp(bytes, 10 * static_cast<int>(power + 1));
    unit.erase(0, unit.ends_with("IB") ? 2 : 1);
  }
  if (!(bytes >= 1) || !(unit.empty() || unit == "B")) {
    misuse(fmt::format("'{}' is not a size", text), "give one such as 512M or 8G, or none");
  }
  return bytes < static_cast<double>(Limits::no_memory_limit) ? static_cast<std::size_t>(bytes)
                                                              : Limits::no_memory_limit;
}

void add_format_flag(Flags& flags, Format& format) {
  flags.choice("--format", "FORMAT", "How to write the result", format,
               {{"text", Format::text}, {"json", Format::json}, {"csv", Format::csv}});
}

void add_dialect_flag(Flags& flags, Dialect& dialect) {
  flags.choice("--dialect", "PROGRAM", "Read notation as this program does", dialect,
               {{"roll20", Dialect::roll20}, {"foundry", Dialect::foundry}, {"standard", Dialect::standard}});
}

void add_limit_flags(Flags& flags, Limits& limits) {
  flags.option("--threads", "N", "Use at most N threads (default: one for each core)", [&](const std::string& text) {
    constexpr std::uint64_t most_threads = 1024;
    limits.threads = static_cast<unsigned>(std::min(parse_count(text), most_threads));
  });
  flags.option("--time-limit", "SECONDS",
               limits.seconds == Limits::no_time_limit
                   ? "Give up after this long (default: none)"
                   : fmt::format("Give up after this long, or none (default: {:g})", limits.seconds),
               [&](const std::string& text) { limits.seconds = parse_seconds(text); });
  flags.option("--memory-limit", "SIZE",
               limits.bytes == Limits::no_memory_limit
                   ? "Use at most this much, such as 512M (default: none)"
                   : fmt::format("Use at most this much, such as 512M, or none (default: {}G)", limits.bytes >> 30),
               [&](const std::string& text) { limits.bytes = parse_size(text); });
}

void SeedFlags::declare(Flags& flags) {
  flags.option("--seed", "N", "Replay the draws of this seed, a number of up to 256 bits",
               [this](const std::string& text) { seed_ = Seed::parse(text); });
  flags.toggle("--show-seed", "Write the seed to standard error", shown_);
}

Seed SeedFlags::take() const {
  const Seed seed = seed_ ? *seed_ : Seed::from_system();
  if (shown_) tell(fmt::format("seed: {}\n", seed.to_string()));
  return seed;
}

}  // namespace oddsmith::cli
