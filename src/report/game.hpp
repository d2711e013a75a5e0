#pragma once

#include "oddsmith/edge.hpp"
#include "report/writer.hpp"

namespace oddsmith::report {

void write_json(const Game& game, Writer& out);
void write_csv(const Game& game, Sheet sheet, Writer& out);
void write_text(const Game& game, const Style& style, Writer& out);

}  // namespace oddsmith::report
