#include "question.hpp"

#include <algorithm>

#include "common_flags.hpp"
#include "watch.hpp"

namespace oddsmith::cli {

void Question::declare_common(Flags& flags) {
  flags.toggle("--exact", "Give integer counts and reduced fractions too", options_.exact);
  flags.choice("--view", "VIEW", "What to show for each outcome", style_.view,
               {{"exactly", View::exactly},
                {"at-least", View::at_least},
                {"at-most", View::at_most},
                {"summary", View::summary}});
  flags.toggle("--all", "List every outcome, however long the table", style_.all_rows);
  flags.option(
      "--width", "COLUMNS", "Fit text to this width (default: the terminal's, or 80)",
      [this](const std::string& text) { style_.width = std::clamp<std::uint64_t>(parse_count(text), 20, 10'000); });
  add_format_flag(flags, style_.format);
  add_limit_flags(flags, options_.limits);
  simulation_.declare(flags, options_.limits);
}

void Question::answer(const std::function<Report()>& solve, const std::function<Report(const Simulation&)>& simulate,
                      Stream& out) {
  const std::optional<Simulation> simulation = simulation_.take(options_.exact);
  const Report report = [&] {
    const Watch watch(options_.limits);
    return simulation ? simulate(*simulation) : suggesting_simulation(solve);
  }();
  write(report, style_, out.sink());
  out.flush();
  note(report.notes);
  if (report.trials) refuse_if_timed_out(*report.trials);
}

}  // namespace oddsmith::cli
