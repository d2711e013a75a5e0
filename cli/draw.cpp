#include "oddsmith/random/draw.hpp"

#include <algorithm>
#include <optional>

#include "command.hpp"
#include "common_flags.hpp"
#include "random/table.hpp"
#include "report/draws.hpp"

namespace oddsmith::cli {
namespace {

class Draw : public Action {
 public:
  void declare(Flags& flags) override {
    flags.option("-n,--times", "TIMES", "Make this many draws, one a line", [this](const std::string& text) {
      options_.times = parse_count(text);
      style_.in_rows = true;
    });
    flags.toggle("--sorted", "Sort each draw", options_.sorted);
    flags.option("--exclude", "LIST", "Leave out numbers and ranges (7,13,20..29), or one name; may be repeated",
                 [this](const std::string& text) { excluded_.push_back(text); });
    flags.option("--weights", "FILE", "Draw names from a table of names and tickets (- for standard input)",
                 [this](const std::string& path) { weights_ = path; });
    add_format_flag(flags, style_.format);
    seed_flags_.declare(flags);
    add_limit_flags(flags, options_.limits);
  }

  void run(std::span<const std::string> operands, Stream& out) override {
    if (operands.size() != (weights_ ? 1 : 2)) {
      misuse(weights_ ? "with --weights, draw takes only the number of winners" : "draw takes a count and a range",
             "try oddsmith draw 6 1..49, or oddsmith draw 3 --weights FILE");
    }
    options_.count = parse_count(operands[0]);
    style_.show_seed = seed_flags_.shown();
    weights_ ? draw_names(out) : draw_numbers(operands[1], out);
  }

 private:
  void draw_numbers(const std::string& text, Stream& out) const {
    const NumberRange range = NumberRange::parse(text);
    std::vector<NumberRange> excluded;
    for (const std::string& list : excluded_) std::ranges::copy(NumberRange::parse_list(list), back_inserter(excluded));
    Rng rng(seed_flags_.take());
    report::write_draws(range, std::move(excluded), rng, options_, style_, out.sink());
  }

  void draw_names(Stream& out) const {
    Raffle raffle = Raffle::parse(read_file(*weights_, random::largest_table), source_name(*weights_));
    for (const std::string& name : excluded_) raffle.exclude(name);
    Rng rng(seed_flags_.take());
    report::write_draws(raffle, rng, options_, style_, out.sink());
  }

  DrawOptions options_;
  report::DrawStyle style_;
  std::vector<std::string> excluded_;
  std::optional<std::string> weights_;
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
