#include "report/game.hpp"

namespace oddsmith {

void write(const Game& game, const Style& style, const Sink& sink, Sheet sheet) {
  report::Writer out(sink);
  switch (style.format) {
    case Format::text: report::write_text(game, style, out); break;
    case Format::json: report::write_json(game, out); break;
    case Format::csv: report::write_csv(game, sheet, out); break;
  }
  out.flush();
}

std::string to_string(const Game& game, const Style& style, Sheet sheet) {
  std::string text;
  write(game, style, [&](std::string_view piece) { text += piece; }, sheet);
  return text;
}

}  // namespace oddsmith
