#include "oddsmith/random/draw.hpp"

#include <optional>

#include "base/format.hpp"
#include "command.hpp"
#include "common_flags.hpp"
#include "draw_output.hpp"
#include "report/escape.hpp"
#include "report/terminal.hpp"

namespace oddsmith::cli {
namespace {

constexpr std::size_t most_weights_bytes = std::size_t{1} << 30;

/// Gives the separator that follows each pick in turn.
struct Punctuation {
  Separator between_picks;
  Separator between_draws;
  Separator last;
  std::uint64_t count;
  std::uint64_t draws_left;
  std::uint64_t place = 0;

  Separator operator()() {
    if (++place < count) return between_picks;
    place = 0;
    return --draws_left > 0 ? between_draws : last;
  }
};

class Draw : public Action {
 public:
  void declare(Flags& flags) override {
    flags.option("-n,--times", "TIMES", "Make this many draws, one a line", [this](const std::string& text) {
      options_.times = parse_count(text);
      repeated_ = true;
    });
    flags.toggle("--sorted", "Sort each draw", options_.sorted);
    flags.option("--exclude", "LIST", "Leave out numbers and ranges (7,13,20..29), or one name; may be repeated",
                 [this](const std::string& text) { excluded_.push_back(text); });
    flags.option("--weights", "FILE", "Draw names from a table of names and tickets (- for standard input)",
                 [this](const std::string& path) { weights_ = path; });
    add_format_flag(flags, format_);
    seed_flags_.declare(flags);
    add_limit_flags(flags, options_.limits);
  }

  void run(std::span<const std::string> operands, Stream& out) override {
    if (operands.size() != (weights_ ? 1 : 2)) {
      misuse(weights_ ? "with --weights, draw takes only the number of winners" : "draw takes a count and a range",
             "try oddsmith draw 6 1..49, or oddsmith draw 3 --weights FILE");
    }
    options_.count = parse_count(operands[0]);
    PieceWriter writer(out);
    weights_ ? draw_names(writer) : draw_numbers(operands[1], writer);
    writer.flush();
  }

 private:
  void draw_numbers(const std::string& text, PieceWriter& writer) const {
    const NumberRange range = NumberRange::parse(text);
    std::vector<NumberRange> excluded;
    for (const std::string& list : excluded_) std::ranges::copy(NumberRange::parse_list(list), back_inserter(excluded));
    write_draws(Urn(range, std::move(excluded)), "number", ' ', writer,
                [&](auto picks, Punctuation& next) { writer.numbers(range.low, picks, next); });
  }

  void draw_names(PieceWriter& writer) const {
    Raffle raffle = Raffle::parse(read_file(*weights_, most_weights_bytes), *weights_ == "-" ? "<stdin>" : *weights_);
    for (const std::string& name : excluded_) raffle.exclude(name);
    std::vector<std::string> escaped(raffle.names.size());
    write_draws(raffle, "name", '\t', writer, [&](auto picks, Punctuation& next) {
      for (const std::uint64_t pick : picks) {
        if (escaped[pick].empty()) escaped[pick] = escape(raffle.names[pick]);
        writer.text(escaped[pick]);
        const Separator separator = next();
        writer.text({separator.text.data(), separator.size});
      }
    });
  }

  [[nodiscard]] std::string escape(std::string_view name) const {
    if (format_ == Format::json) return report::json_string(name);
    return format_ == Format::csv ? report::csv_cell(name) : report::printable(name);
  }

  [[nodiscard]] Punctuation punctuation(char in_text) const {
    if (format_ == Format::json)
      return {Separator(','), Separator("],\n["), Separator(']'), options_.count, options_.times};
    const char between = !repeated_ ? '\n' : format_ == Format::csv ? ',' : in_text;
    return {Separator(between), Separator('\n'), Separator('\n'), options_.count, options_.times};
  }

  void write_opening(std::string_view label, const Seed& seed, PieceWriter& writer) const {
    if (format_ == Format::json) {
      writer.text(seed_flags_.shown() ? fmt::format(R"({{"seed": "{}", "draws": [)", seed.to_string())
                                      : R"({"draws": [)");
    } else if (format_ == Format::csv && !repeated_) {
      writer.text(fmt::format("{}\n", label));
    } else if (format_ == Format::csv) {
      for (std::uint64_t place = 1; place <= options_.count; ++place) {
        writer.text(fmt::format("{}_{}{}", label, place, place < options_.count ? ',' : '\n'));
      }
    }
  }

  template <class Source, class WritePicks>
  void write_draws(const Source& source, std::string_view label, char text_separator, PieceWriter& writer,
                   WritePicks write_picks) const {
    const Seed seed = seed_flags_.take();
    Rng rng(seed);
    Punctuation next = punctuation(text_separator);
    // The opening waits for the first picks, so that a request which fails leaves no output.
    bool opened = false;
    source.draw(options_, rng, [&](std::span<const std::uint64_t> picks) {
      if (!std::exchange(opened, true)) {
        write_opening(label, seed, writer);
        if (format_ == Format::json) writer.text("[");
      }
      write_picks(picks, next);
    });
    if (!opened) write_opening(label, seed, writer);
    if (format_ != Format::json) return;
    if (options_.count == 0) {
      for (std::uint64_t done = 0; done < options_.times; ++done) writer.text(done == 0 ? "[]" : ",\n[]");
    }
    writer.text("]}\n");
  }

  DrawOptions options_;
  bool repeated_ = false;
  std::vector<std::string> excluded_;
  std::optional<std::string> weights_;
  Format format_ = Format::text;
  SeedFlags seed_flags_;
};

}  // namespace

extern const Command draw_command{
    .name = "draw",
    .operands = "K LO..HI",
    .summary = "Draw distinct numbers, or the winners of a raffle",
    .details =
        "Draws K distinct numbers from LO to HI, both included, in random order. Every\n"
        "outcome is exactly as likely.\n"
        "\n"
        "With --weights there is no range. K different people are drawn from a CSV file\n"
        "of names and tickets, each with a chance in proportion to their tickets.",
    .examples =
        "oddsmith draw 6 1..49 --sorted\n"
        "oddsmith draw 5 1..52 -n 1000 --format csv\n"
        "oddsmith draw 3 -10..10 --exclude 0\n"
        "oddsmith draw 3 --weights tickets.csv --show-seed",
    .start = start<Draw>,
};

}  // namespace oddsmith::cli
