#include "oddsmith/roll.hpp"

#include "command.hpp"
#include "common_flags.hpp"

namespace oddsmith::cli {
namespace {

class RollDice : public Action {
  void declare(Flags& flags) override {
    flags.option("-n,--times", "TIMES", "Roll this many times",
                 [this](const std::string& text) { options_.times = parse_count(text); });
    flags.toggle("-q,--totals", "Write only the totals", options_.totals_only);
    add_dialect_flag(flags, dialect_);
    add_format_flag(flags, style_.format);
    seed_.declare(flags);
    add_limit_flags(flags, limits_);
  }

  void run(std::span<const std::string> operands, Stream& out) override {
    if (operands.empty()) misuse("roll needs an expression", "try oddsmith roll 4d6kh3");
    // There is only one expression, so the words that a shell has split can be joined again.
    std::string expression = operands[0];
    for (const std::string& word : operands.subspan(1)) expression += ' ' + word;
    Roller roller(expression, dialect_, limits_);
    Rng rng(seed_.take());
    options_.show_seed = seed_.shown();
    write_rolls(roller, rng, options_, style_, out.sink());
  }

  RollOptions options_;
  Dialect dialect_ = Dialect::standard;
  Style style_ = terminal_style();
  SeedFlags seed_;
  Limits limits_ = Roller::unhurried();
};

}  // namespace

extern const Command roll_command{.name = "roll",
                                  .operands = "EXPR",
                                  .summary = "Roll dice notation, showing each die",
                                  .details =
                                      "The notation is that of dist. Among the dice, (1) was dropped, (1r) rerolled,\n"
                                      "6! exploded, 8✓ is a success, 1✗ a failure, and 1→2 showed 1 but counts 2.",
                                  .examples =
                                      "oddsmith roll 2d20kh1+5\n"
                                      "oddsmith roll 4d6kh3 -n 6\n"
                                      "oddsmith roll '5d10!cs>=8' --seed 42 --format json",
                                  .start = start<RollDice>};

}  // namespace oddsmith::cli
