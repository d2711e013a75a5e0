#pragma once

#include <functional>
#include <string>

#include "config.hpp"
#include "page.hpp"

namespace oddsmith::serve {

/// Serves the page and the API until the process ends. `ready` gets the page's URL once connections are accepted.
/// Throws if the address cannot be listened on.
void serve(const Config& config, const Page& page, const std::function<void(const std::string&)>& ready);

}  // namespace oddsmith::serve
