#pragma once

#include <span>
#include <string>

#include "oddsmith/report.hpp"
#include "report/writer.hpp"

namespace oddsmith::report {

/// One output's part of a chart.
struct Series {
  const Output* output;
  std::string heading;  ///< Printable. It is empty where the output is alone.
  std::string_view ink;
};

/// The columns that a series needs beside others.
std::size_t least_width(const Series& series, bool exact);

/// The table of outcomes, with bars, of outputs that are not empty, and under it what it folds or leaves out.
void write_chart(Writer& out, std::span<const Series> series, const Style& style, bool exact);

/// The joint table of a tuple: a grid if it has two fields and fits, and otherwise a list.
void write_joint(Writer& out, const Output& output, const Style& style, bool exact);

/// A number as tables show it: "12", "3.5" or "7/3".
std::string format_value(const Ratio& value);

}  // namespace oddsmith::report
