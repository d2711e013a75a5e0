#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "oddsmith/limits.hpp"

namespace oddsmith::serve {

constexpr std::size_t largest_request = std::size_t{1} << 20;
constexpr std::size_t largest_reply = std::size_t{128} << 20;

/// What the flags of `oddsmith serve` say.
struct Config {
  std::string address;
  int port = 0;                    ///< 0 means any that is free.
  Limits limits;                   ///< For each request.
  std::vector<std::string> names;  ///< By which the server may be asked for, beside its addresses and `localhost`.
};

}  // namespace oddsmith::serve
