#pragma once

// The JSON API, apart from HTTP. docs/playground.md describes it.

#include <string>
#include <string_view>

#include "fields.hpp"
#include "oddsmith/limits.hpp"
#include "oddsmith/style.hpp"

namespace oddsmith::serve {

/// Writes the reply to a request, and returns the format that it is in. Failures are thrown as `Error`s.
using Endpoint = Format (*)(Fields& fields, const Limits& limits, const Sink& sink);

/// Null if nothing is at this path.
Endpoint find_endpoint(std::string_view path);

/// The body of a reply that is no answer.
std::string error_json(std::string_view kind, std::string_view message, std::string_view mend = {},
                       const std::optional<Location>& location = std::nullopt);

}  // namespace oddsmith::serve
