#pragma once

// Users' text in data formats, where it must stay text.

#include <string>
#include <string_view>

namespace oddsmith::report {

/// A JSON string with its quotes. Control characters are escaped, and malformed bytes become U+FFFD.
std::string json_string(std::string_view text);

/// A printable CSV cell, quoted where it has to be. Text that a spreadsheet would run as a formula gets an apostrophe.
std::string csv_cell(std::string_view text);

}  // namespace oddsmith::report
