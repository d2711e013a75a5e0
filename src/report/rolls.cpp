#include "oddsmith/roll.hpp"
#include "report/chart.hpp"
#include "report/json_writer.hpp"
#include "report/terminal.hpp"
#include "report/text_table.hpp"

namespace oddsmith {
namespace report {
namespace {

[[gnu::always_inline]] inline void write_value(Writer& out, const Ratio& value) {
  if (value.whole() && value.numerator >= 0 && value.numerator < 100) {
    // The length of a roll cannot be predicted, so no branch depends on it.
    const int tens = static_cast<int>(value.numerator) / 10;
    out.in_place(2, [&](char* at) {
      *at = static_cast<char>('0' + tens);
      at += static_cast<int>(tens != 0);
      *at = static_cast<char>('0' + value.numerator % 10);
      return at + 1;
    });
  } else if (value.whole()) {
    out << value.numerator;
  } else {
    out << format_value(value);
  }
}

void write_die(Writer& out, const RolledDie& die, bool colour) {
  const std::string_view shade = !die.counts()                   ? ink::faint
                                 : die.score < 0                 ? ink::red
                                 : die.score > 0 || die.exploded ? ink::green
                                                                 : "";
  if (colour && !shade.empty()) out << "\x1b[" << shade << 'm';
  if (!die.counts()) out << '(';
  for (std::size_t i = 0; i < die.faces.size(); ++i) out << die.faces[i] << (i + 1 < die.faces.size() ? "!+" : "→");
  write_value(out, die.value);
  if (die.exploded && die.faces.size() < 2) out << '!';
  if (die.rerolled) out << 'r';
  if (die.score != 0) out << (die.score > 0 ? "✓" : "✗");
  if (!die.counts()) out << ')';
  if (colour && !shade.empty()) out << "\x1b[0m";
}

/// The expression with each term's dice after it: "4d6kh3 [6, 5, (1), 3] + 2".
class Working {
 public:
  explicit Working(std::string_view text) : text_(text) {}

  void write(Writer& out, const Roll& roll, bool colour) {
    if (pieces_.empty()) cut(roll);
    for (std::size_t i = 0; i < roll.terms.size(); ++i) {
      const auto& dice = roll.terms[i].dice;
      write_json_array(out << pieces_[i], dice.size(), [&](std::size_t at) { write_die(out, dice[at], colour); });
    }
    out << pieces_.back();
  }

 private:
  /// Every roll has the same terms.
  void cut(const Roll& roll) {
    const char* begin = text_.data();
    for (const Roll::Term& term : roll.terms) {
      const char* end = term.text.data() + term.text.size();
      pieces_.push_back(piece({begin, end}) + ' ');
      begin = end;
    }
    pieces_.push_back(piece({begin, text_.data() + text_.size()}));
  }

  [[nodiscard]] std::string piece(std::string_view text) const {
    // An operator that touches the dice before it gets a space on each side.
    const std::size_t symbols = pieces_.empty() ? 0 : std::min(text.find_first_not_of("+-*/%^<>=!"), text.size());
    if (symbols == 0) return printable(text);
    const std::string_view rest = text.substr(symbols);
    return ' ' + std::string(text.substr(0, symbols)) + (rest.starts_with(' ') ? "" : " ") + printable(rest);
  }

  std::string_view text_;
  std::vector<std::string> pieces_;
};

void write_json_die(Writer& out, const RolledDie& die) {
  JsonObject json(out);
  json.add("value", die.value);
  if (!die.faces.empty()) json.add("faces", die.faces);
  if (die.rerolled) json.add("rerolled", true);
  if (die.exploded) json.add("exploded", true);
  if (die.dropped) json.add("dropped", true);
  if (die.score != 0) json.add("score", die.score);
  json.close();
}

void write_json_roll(Writer& out, Roller& roller, Rng& rng, bool totals_only) {
  const Roll* roll = totals_only ? nullptr : &roller.roll(rng);
  const Ratio total = totals_only ? roller.total(rng) : roll->total;
  JsonObject json(out, "\n ");
  json.add("total", total);
  if (!total.whole()) json.add("exact_total", total.to_string());
  if (!totals_only) {
    json.list("terms", roll->terms, [&](const Roll::Term& term) {
      JsonObject(out)
          .add("text", term.text)
          .add("total", term.total)
          .list("dice", term.dice, [&](const RolledDie& die) { write_json_die(out, die); })
          .close();
    });
  }
  json.close();
}

void write_rolls_json(Writer& out, Roller& roller, Rng& rng, const RollOptions& options) {
  JsonObject json(out);
  json.add("expression", roller.text()).add("reading", roller.reading());
  if (options.show_seed) json.add("seed", rng.seed().to_string());
  write_json_array(json.key("rolls"), options.times,
                   [&](std::size_t) { write_json_roll(out, roller, rng, options.totals_only); });
  json.close();
  out << '\n';
}

void write_rolls_csv(Writer& out, Roller& roller, Rng& rng, const RollOptions& options) {
  std::string cell;
  const Sink to_cell = [&](std::string_view piece) { cell += piece; };
  Writer cell_out(to_cell);
  Working working(roller.text());
  out << (options.totals_only ? "total\n" : "total,dice\n");
  for (std::uint64_t i = 0; i < options.times; ++i) {
    if (options.totals_only) {
      out << roller.total(rng);
    } else {
      const Roll& roll = roller.roll(rng);
      cell.clear();
      working.write(cell_out, roll, false);
      cell_out.flush();
      out << roll.total << ',' << csv_text(cell);
    }
    out << '\n';
  }
}

void write_rolls_text(Writer& out, Roller& roller, Rng& rng, const RollOptions& options, const Style& style) {
  if (options.totals_only) {
    for (std::uint64_t i = 0; i < options.times; ++i) {
      write_value(out, roller.total(rng));
      out << '\n';
    }
    return;
  }
  write_wrapped(out, shortened(roller.reading(), 1000), style.width, ink::faint, style.colour);
  Working working(roller.text());
  for (std::uint64_t i = 0; i < options.times; ++i) {
    const Roll& roll = roller.roll(rng);
    working.write(out, roll, style.colour);
    out << (style.colour ? " = \x1b[1m" : " = ");
    write_value(out, roll.total);
    out << (style.colour ? "\x1b[0m\n" : "\n");
  }
}

}  // namespace
}  // namespace report

void write_rolls(Roller& roller, Rng& rng, const RollOptions& asked, const Style& style, const Sink& sink) {
  RollOptions options = asked;
  if (__builtin_mul_overflow(asked.times, roller.times(), &options.times)) {
    throw Error(Error::Kind::usage, "there are too many rolls");
  }
  report::Writer out(sink);
  out.keeping_whole_lines([&] {
    switch (style.format) {
      case Format::markdown:
      case Format::svg: throw Error(Error::Kind::usage, "rolls are written as text, JSON or CSV");
      case Format::text: report::write_rolls_text(out, roller, rng, options, style); break;
      case Format::json: report::write_rolls_json(out, roller, rng, options); break;
      case Format::csv: report::write_rolls_csv(out, roller, rng, options); break;
    }
  });
  out.flush();
}

}  // namespace oddsmith
