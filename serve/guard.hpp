#pragma once

// Any web page can make its visitor's browser send requests here. These two checks tell such requests apart.

#include <span>
#include <string>
#include <string_view>

namespace oddsmith::serve {

/// Whether a `Host` header names this machine: as loopback, as the address that the request came to, or by one of
/// `names`. This stops a site that points its own name at us. The port may be any, since a tunnel changes it.
bool is_own_host(std::string_view host, std::string_view local_address, std::span<const std::string> names);

/// Whether an `Origin` header is that of a page which was served from `host`.
bool is_own_origin(std::string_view origin, std::string_view host);

}  // namespace oddsmith::serve
