#include <charconv>
#include <optional>

#include "base/format.hpp"
#include "question.hpp"

namespace oddsmith::cli {
namespace {

constexpr std::int64_t most_values = 100'000;

/// "NAME=3", "NAME=1,2,5" or "NAME=1..20".
Setting parse_setting(std::string_view text) {
  const auto malformed = [&] {
    misuse(fmt::format("'{}' is not a setting", text), "give one such as AC=15, AC=10,15,20 or AC=10..20");
  };
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos) malformed();
  Setting setting{std::string(text.substr(0, equals)), {}};
  std::string_view rest = text.substr(equals + 1);
  const auto take = [&](std::string_view symbol) {
    return rest.starts_with(symbol) && (rest.remove_prefix(symbol.size()), true);
  };
  const auto take_number = [&] {
    std::int64_t number = 0;
    while (take(" ") || take("+")) continue;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number);
    if (error != std::errc()) malformed();
    rest.remove_prefix(end - rest.data());
    return number;
  };
  do {
    const std::int64_t low = take_number();
    const std::int64_t high = take("..") ? take_number() : low;
    if (high < low) misuse(fmt::format("the range {}..{} runs backwards", low, high));
    if (__int128_t{high} - low + std::ssize(setting.values) >= most_values) {
      misuse(fmt::format("a setting can have {} values", format_count(most_values)));
    }
    for (std::int64_t step = 0; step <= high - low; ++step) setting.values.push_back(low + step);
  } while (take(","));
  if (!rest.empty()) malformed();
  return setting;
}

class Run : public Question {
  void declare(Flags& flags) override {
    flags.option("-e", "TEXT", "Run this text. Several are joined as lines",
                 [this](const std::string& line) { text_ = text_ ? *text_ + '\n' + line : line; });
    flags.option("--set", "NAME=VALUE", "Replace a variable's first value. A list (1,2,5) or range (1..20) runs each",
                 [this](const std::string& text) { options_.settings.push_back(parse_setting(text)); });
    flags.toggle("--explain", "Say how each costly call was solved, and what slowed it", options_.explain);
    declare_common(flags);
    flags.option("--no-memoise", "", "Run every call, even a repeated one. It changes no result",
                 [this](const std::string&) { options_.memoise = false; });
    flags.option("--no-sweep", "", "Try every roll of a pool, not face by face. It changes no result",
                 [this](const std::string&) { options_.sweep = false; });
    flags.option("--no-trace", "", "Interpret the function for every roll. It changes no result",
                 [this](const std::string&) { options_.trace = false; });
  }

  void run(std::span<const std::string> operands, Stream& out) override {
    if (operands.size() != (text_ ? 0 : 1)) {
      misuse("run takes one program", "give a file, - for standard input, or -e 'output 3d6'");
    }
    if (!text_) {
      text_ = read_file(operands[0], largest_program);
      options_.source_name = source_name(operands[0]);
    }
    answer([&] { return oddsmith::run(*text_, options_); },
           [&](const Simulation& simulation) { return simulate_program(*text_, simulation, options_); }, out);
  }

  std::optional<std::string> text_;
};

}  // namespace

extern const Command run_command{.name = "run",
                                 .operands = "FILE",
                                 .summary = "Run a program in the AnyDice language",
                                 .details = "FILE is UTF-8 text, or - for standard input. With -e there is no file.",
                                 .examples =
                                     "oddsmith run -e 'output [highest 3 of 4d6]'\n"
                                     "oddsmith run attack.dice --set AC=10..20 --view summary\n"
                                     "oddsmith run --exact --format json - < attack.dice",
                                 .start = start<Run>};

}  // namespace oddsmith::cli
