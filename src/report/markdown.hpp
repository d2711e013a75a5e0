#pragma once

// Markdown is the text report, laid out by the same code. `TextTable` and `write_wrapped` ask the writer which it is.

#include <functional>
#include <string>
#include <string_view>

#include "report/writer.hpp"

namespace oddsmith::report {

/// Printable text that stays text in the middle of a line, or in a cell.
std::string markdown_text(std::string_view text);

/// A paragraph, or a heading.
void write_markdown_block(Writer& out, std::string_view text, bool is_heading);

/// Runs the writer of a text report so that it gives Markdown.
void write_as_markdown(Style style, const Sink& sink, const std::function<void(const Style&, Writer&)>& write_text);

}  // namespace oddsmith::report
