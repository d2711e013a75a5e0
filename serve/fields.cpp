#include "fields.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/format.hpp"

namespace oddsmith::serve {
namespace {

using nlohmann::json;

[[noreturn]] void must_be(std::string_view key, std::string_view what) {
  throw Error(Error::Kind::usage, fmt::format("\"{}\" must be {}", key, what));
}

/// Moved, never copied: copying recurses as deep as the value is nested.
json as_list(json value) {
  if (value.is_array() || value.is_null()) return value;
  json list;
  list.push_back(std::move(value));
  return list;
}

}  // namespace

struct Fields::Object {
  json fields;

  json take(std::string_view key) {
    const auto found = fields.find(key);
    if (found == fields.end()) return nullptr;
    json value = std::move(*found);
    fields.erase(found);
    return value;
  }

  template <class Value>
  std::optional<Value> take(std::string_view key, bool (json::*is_right)() const, std::string_view what) {
    const json value = take(key);
    if (value.is_null()) return std::nullopt;
    if (!(value.*is_right)()) must_be(key, what);
    return value.get<Value>();
  }
};

Fields::Fields(std::string_view body) {
  constexpr const char* example = R"(send an object such as {"expressions": ["3d6"]})";
  try {
    object_ = std::make_unique<Object>(body.empty() ? json::object() : json::parse(body));
  } catch (const json::exception& error) {
    const std::string_view cause = error.what();
    throw Error(Error::Kind::usage, fmt::format("the body is not JSON:{:.200}", cause.substr(cause.find(']') + 1)),
                example);
  }
  if (!object_->fields.is_object()) throw Error(Error::Kind::usage, "the body is not a JSON object", example);
}

Fields::~Fields() = default;

std::optional<std::string> Fields::text(std::string_view key) {
  return object_->take<std::string>(key, &json::is_string, "a string");
}

std::string Fields::required_text(std::string_view key) {
  auto given = text(key);
  if (!given) must_be(key, "given, as a string");
  return *std::move(given);
}

std::vector<std::string> Fields::texts(std::string_view key) {
  std::vector<std::string> list;
  for (const json& item : as_list(object_->take(key))) {
    if (!item.is_string()) must_be(key, "a string or a list of strings");
    list.push_back(item.get<std::string>());
  }
  return list;
}

std::optional<double> Fields::number(std::string_view key) {
  return object_->take<double>(key, &json::is_number, "a number");
}

std::optional<std::uint64_t> Fields::count(std::string_view key) {
  const json value = object_->take(key);
  if (value.is_null()) return std::nullopt;
  if (value.is_number_unsigned()) return value.get<std::uint64_t>();
  const double number = value.is_number() ? value.get<double>() : -1;
  if (number < 0 || number > 0x1p53 || number != std::floor(number)) must_be(key, "a whole number, 0 or more");
  return static_cast<std::uint64_t>(number);
}

std::optional<std::string> Fields::digits(std::string_view key) {
  const json value = object_->take(key);
  if (value.is_null()) return std::nullopt;
  if (value.is_number_unsigned()) return std::to_string(value.get<std::uint64_t>());
  if (!value.is_string()) must_be(key, "a string of digits");
  return value.get<std::string>();
}

std::optional<bool> Fields::flag(std::string_view key) {
  return object_->take<bool>(key, &json::is_boolean, "true or false");
}

std::vector<Setting> Fields::settings(std::string_view key) {
  constexpr std::string_view what = R"(an object of whole numbers, such as {"AC": 15, "BONUS": [1, 2]})";
  json given = object_->take(key);
  if (!given.is_object() && !given.is_null()) must_be(key, what);
  std::vector<Setting> settings;
  for (const auto& [name, values] : given.items()) {
    Setting& setting = settings.emplace_back(Setting{name, {}});
    for (const json& value : as_list(std::move(values))) {
      if (!value.is_number_integer() || (value.is_number_unsigned() && value.get<std::int64_t>() < 0)) {
        must_be(key, what);
      }
      setting.values.push_back(value.get<std::int64_t>());
    }
  }
  return settings;
}

std::size_t Fields::index_of_choice(std::string_view key, const std::vector<std::string_view>& names) {
  const auto given = text(key);
  if (!given) return 0;
  if (const auto found = std::ranges::find(names, *given); found != names.end()) return found - names.begin();
  std::string list;
  for (const std::string_view name : names) list += fmt::format("{}\"{}\"", list.empty() ? "one of " : ", ", name);
  must_be(key, list);
}

void Fields::finish() const {
  if (object_->fields.empty()) return;
  throw Error(Error::Kind::usage, fmt::format("this request takes no field \"{}\"", object_->fields.begin().key()),
              "docs/playground.md lists the fields");
}

}  // namespace oddsmith::serve
