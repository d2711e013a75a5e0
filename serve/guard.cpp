#include "guard.hpp"

#include <algorithm>
#include <cctype>

namespace oddsmith::serve {
namespace {

bool same_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

}  // namespace

bool is_own_host(std::string_view host, std::string_view local_address, std::span<const std::string> names) {
  if (const std::size_t colon = host.find_last_not_of("0123456789"); colon != host.npos && host[colon] == ':') {
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  if (constexpr std::string_view mapped = "::ffff:"; local_address.starts_with(mapped)) {
    local_address.remove_prefix(mapped.size());
  }
  const auto is_host = [&](std::string_view name) { return same_name(name, host); };
  return is_host("localhost") || is_host("127.0.0.1") || is_host("::1") || (!host.empty() && is_host(local_address)) ||
         std::ranges::any_of(names, is_host);
}

bool is_own_origin(std::string_view origin, std::string_view host) {
  const auto has = [&](std::string_view scheme) {
    return origin.starts_with(scheme) && same_name(origin.substr(scheme.size()), host);
  };
  return has("http://") || has("https://");
}

}  // namespace oddsmith::serve
