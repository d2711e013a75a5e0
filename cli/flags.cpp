#include "flags.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/format.hpp"
#include "oddsmith/error.hpp"

namespace oddsmith::cli {
namespace {

bool looks_like_flag(std::string_view word) {
  if (word.size() < 2 || word[0] != '-') return false;
  return word[1] == '-' || (std::isalpha(static_cast<unsigned char>(word[1])) != 0 &&
                            word.find_first_of("({%") == std::string_view::npos &&
                            !(word.size() > 2 && (word[1] == 'd' || word[1] == 'D')));
}

void take(const Flag& flag, const std::string& value) {
  const std::string_view name = flag.names.substr(flag.names.rfind(',') + 1);
  if (!flag.choices.empty() && std::ranges::find(flag.choices, value) == flag.choices.end()) {
    misuse(fmt::format("{}: '{}' is not a choice", name, value),
           "use one of: " + CLI::detail::join(flag.choices, ", "));
  }
  try {
    flag.take(value);
  } catch (const Error& error) {
    misuse(fmt::format("{}: {}", name, error.what()), error.mend);
  }
}

}  // namespace

void misuse(const std::string& message, std::string mend) { throw Error(Error::Kind::usage, message, std::move(mend)); }

void Flags::toggle(std::string_view names, std::string_view help, bool& target) {
  option(names, "", help, [&target](const std::string&) { target = true; });
}

void Flags::option(std::string_view names, std::string_view value, std::string_view help,
                   std::function<void(const std::string&)> take) {
  flags_.push_back({names, value, std::string(help), std::move(take)});
}

std::vector<std::string> Flags::parse(std::span<const char* const> arguments) const {
  if (std::ranges::none_of(arguments, [](const char* word) { return word[0] == '-' && word[1] != '\0'; })) {
    return {arguments.begin(), arguments.end()};
  }
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  for (const Flag& flag : flags_) {
    if (flag.value.empty()) {
      app.add_flag_callback(std::string(flag.names), [&flag] { take(flag, ""); });
    } else {
      app.add_option(std::string(flag.names), CLI::callback_t([&flag](const CLI::results_t& values) {
                       for (const std::string& value : values) take(flag, value);
                       return true;
                     }))
          ->type_name(std::string(flag.value))
          ->take_all();
    }
  }
  const auto dashes = std::ranges::find(arguments, std::string_view("--"));
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(dashes), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    misuse(error.what());
  }
  std::vector<std::string> operands = app.remaining();
  if (const auto unknown = std::ranges::find_if(operands, looks_like_flag); unknown != operands.end()) {
    misuse(fmt::format("there is no flag '{}'", *unknown), "--help lists the flags, and -- ends them");
  }
  if (dashes != arguments.end()) operands.insert(operands.end(), dashes + 1, arguments.end());
  return operands;
}

}  // namespace oddsmith::cli
