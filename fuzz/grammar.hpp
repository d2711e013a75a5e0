#pragma once

// Texts that are sure to parse. Each byte picks a rule of a grammar, so that every mutation reaches the evaluator,
// where few mutations of a text do.

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace oddsmith::fuzz {

/// `$x` stands for any rule of x, and `p` is the whole text. The first rules lead to an end, and are taken once the
/// bytes run out. Set SHOW_PROGRAM to see what an input stands for.
using Grammar = std::map<char, std::vector<std::string_view>>;

std::string text_for(const Grammar& grammar, std::string_view choices);

}  // namespace oddsmith::fuzz
