#pragma once

// The bytes that pickles hold. They are the library's own tables, and so are for the release that wrote them.

#include <string>
#include <string_view>

#include "oddsmith/die.hpp"
#include "oddsmith/report.hpp"

namespace oddsmith::python {

std::string save(const Die& die);
std::string save(const Output& output);
std::string save(const Report& report);

Die load_die(std::string_view bytes);
Output load_output(std::string_view bytes);
Report load_report(std::string_view bytes);

}  // namespace oddsmith::python
