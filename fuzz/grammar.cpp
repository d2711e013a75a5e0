#include "grammar.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace oddsmith::fuzz {
namespace {

void write(const Grammar& grammar, char symbol, std::string_view& choices, int depth, std::string& text) {
  constexpr int deepest = 8;
  constexpr std::size_t simple_rules = 4;
  const std::vector<std::string_view>& rules = grammar.at(symbol);
  std::size_t choice = 0;
  if (!choices.empty() && depth < deepest) {
    // The deeper it is, the likelier a simple rule, or the first expression would use up all the bytes.
    const std::size_t byte = static_cast<unsigned char>(choices.front());
    const bool is_leaf = std::ranges::none_of(
        rules, [](std::string_view rule) { return std::ranges::count(rule, '$') > 0 && rule.size() > 2; });
    const bool is_shallow = byte * depth < 600;
    choice = byte % (is_leaf || is_shallow ? rules.size() : std::min(rules.size(), simple_rules));
    choices.remove_prefix(1);
  }
  const std::string_view rule = rules[choice];
  for (std::size_t i = 0; i < rule.size(); ++i) {
    if (rule[i] == '$') {
      write(grammar, rule[++i], choices, depth + 1, text);
    } else {
      text += rule[i];
    }
  }
}

}  // namespace

std::string text_for(const Grammar& grammar, std::string_view choices) {
  std::string text;
  write(grammar, 'p', choices, 0, text);
  if (std::getenv("SHOW_PROGRAM") != nullptr) std::puts(text.c_str()), std::fflush(stdout);
  return text;
}

}  // namespace oddsmith::fuzz
