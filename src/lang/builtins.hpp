#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lang/operations.hpp"
#include "lang/syntax/tree.hpp"

namespace oddsmith::lang {

/// A function written in C++. It is called like any other, so its arguments arrive coerced and expanded.
struct Builtin {
  struct Call {
    Operations& operations;
    const Settings& settings;
    std::span<const Value> arguments;
    Span where;
    Span& explosion_cut;  ///< Set where an explosion stops at a depth that the program did not choose.
  };

  std::string_view name;
  /// A letter for each parameter: `n`, `s`, `d` or `?`. A final `+` allows more of the last, each after "and".
  std::string_view types;
  Value (*run)(const Call&);
  /// What it does to plain numbers, if that is an operator. With one parameter, the right side is 0.
  std::optional<dice::Operator> op = std::nullopt;
};

/// Adds the built-in of this name to the tree. Null if there is none.
const Function* add_builtin(Tree& tree, std::string_view name);

/// The names of all built-ins, for suggestions.
std::vector<std::string_view> builtin_names();

}  // namespace oddsmith::lang
