#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "oddsmith/oddsmith.hpp"

namespace oddsmith::serve {

/// The JSON object of a request. Each getter takes its field away, gives nothing if that is absent or null, and throws
/// an `Error` of kind `usage` if it has the wrong type.
class Fields {
 public:
  /// An empty body is an empty object.
  explicit Fields(std::string_view body);
  ~Fields();

  std::optional<std::string> text(std::string_view key);
  std::string required_text(std::string_view key);
  /// A list of strings, or one by itself.
  std::vector<std::string> texts(std::string_view key);
  std::optional<double> number(std::string_view key);
  /// A whole number that is not negative, which may be written as 1e9.
  std::optional<std::uint64_t> count(std::string_view key);
  /// The same as digits. It may be a string of them too, and so of any size.
  std::optional<std::string> digits(std::string_view key);
  std::optional<bool> flag(std::string_view key);
  /// `{"AC": 15, "BONUS": [1, 2]}`.
  std::vector<Setting> settings(std::string_view key);

  /// The first is the default.
  template <class Value>
  Value choice(std::string_view key, std::initializer_list<std::pair<std::string_view, Value>> choices) {
    std::vector<std::string_view> names;
    for (const auto& each : choices) names.push_back(each.first);
    return choices.begin()[index_of_choice(key, names)].second;
  }

  /// Throws if a field has not been taken: a misspelt option must not pass for its default.
  void finish() const;

 private:
  std::size_t index_of_choice(std::string_view key, const std::vector<std::string_view>& names);

  struct Object;
  std::unique_ptr<Object> object_;
};

}  // namespace oddsmith::serve
