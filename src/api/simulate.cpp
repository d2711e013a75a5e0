#include <algorithm>
#include <cmath>
#include <functional>

#include "api/algebra/lowering.hpp"
#include "api/programs.hpp"
#include "api/shapes.hpp"
#include "base/format.hpp"
#include "base/utf8.hpp"
#include "notation/line.hpp"
#include "notation/lower.hpp"
#include "notation/reading.hpp"
#include "notation/scanner.hpp"
#include "oddsmith/simulation.hpp"
#include "sample/simulator.hpp"

namespace oddsmith {
namespace {

// With fewer trials, the spread that a precision is judged by could be far out.
constexpr double first_round = 1 << 14;
constexpr double most_growth = 64;
// A mean that has no interval after this many trials is given up on.
constexpr std::uint64_t most_without_interval = 1 << 26;
// The work that the exact engine may do to say which outcomes are possible. A time would not replay from the seed.
constexpr double steps_for_reach = 2e9;

using Solve = std::function<Report(const Options&)>;

struct Model : sampling::Model {
  std::vector<Output> outputs;  ///< One for each die, with no distribution yet.
  std::unique_ptr<lang::Program> program;
  std::vector<lang::EncodingId> encodings;  ///< Of a program's dice.
  std::unique_ptr<algebra::Lowering> lowering;

  [[nodiscard]] bool is_coded(std::size_t die) const override { return program && encodings[die] != lang::as_numbers; }
  [[nodiscard]] std::vector<std::int64_t> spell(std::size_t die, dice::Outcome code) const override {
    const lang::Words words = program->codec().spelled(code, encodings[die]);
    return {words.begin(), words.end()};
  }
};

Reach in_values(const Reach& reach, const Output& output) {
  if (!output.fractions.empty()) return {};
  const auto denominator = static_cast<double>(output.denominator);
  return {reach.low / denominator, reach.high / denominator, reach.from_mean / denominator};
}

bool has_mean(const Output& output) { return output.is_numeric() && !output.distribution.empty(); }

bool lacks_interval(const Output& output) { return has_mean(output) && !output.sample->mean_interval; }

bool lacks_reach(const Output& output) { return has_mean(output) && !output.sample->reach.is_bounded(); }

/// Whether any output passes, or any field of one.
bool any_output(std::span<const Output> outputs, bool (*passes)(const Output&)) {
  return std::ranges::any_of(outputs, [&](const Output& it) { return passes(it) || any_output(it.marginals, passes); });
}

/// Where the range of a die is not known, takes it from the ends of the exact table.
void take_reach(std::span<Output> outputs, std::span<const Output> solved) {
  for (std::size_t i = 0; i < std::min(outputs.size(), solved.size()); ++i) {
    Output& output = outputs[i];
    const Output& exact = solved[i];
    take_reach(output.marginals, exact.marginals);
    const auto listed = exact.distribution.outcomes();
    if (!lacks_reach(output) || !has_mean(exact)) continue;
    if (listed.size() == 1 && !exact.distribution.unlisted().is_zero()) continue;
    const Output seen = output;
    set_counts(output, seen.distribution.outcomes(), seen.sample->counts,
               {exact.value(listed.front()).value(), exact.value(listed.back()).value(), seen.sample->reach.from_mean});
  }
}

/// How far the interval of any mean reaches from that mean.
double widest_margin(std::span<const Output> outputs) {
  double widest = 0;
  for (const Output& output : outputs) {
    widest = std::max(widest, widest_margin(output.marginals));
    if (const auto& interval = output.sample->mean_interval) {
      widest = std::max({widest, interval->high - *output.mean(), *output.mean() - interval->low});
    }
  }
  return widest;
}

class Run {
 public:
  Run(const std::vector<sampling::FrontEnd>& front_ends, const Simulation& simulation, const Options& options,
      const Solve& solve)
      : front_ends_(front_ends),
        simulation_(simulation),
        options_(options),
        solve_(solve),
        trials_{simulation.seed ? *simulation.seed : Seed::from_system(), {}},
        budget_({simulation.seconds, options.limits.bytes, options.limits.threads, options.limits.watcher}),
        simulator_(front_ends, trials_.seed, budget_, {simulation.always_defer, options.limits.seconds}) {}

  Report finish() {
    const auto [first, most] = simulation_.trials;
    const double precision = simulation_.precision;
    // The size of each round follows from the counts so far, so where a run stops depends only on its seed.
    double wanted = precision > 0 ? first_round : INFINITY;
    for (std::uint64_t done = 0;;) {
      const std::uint64_t count = wanted < static_cast<double>(most) ? static_cast<std::uint64_t>(wanted) : most;
      roll({first + done, count - done});
      done = count;
      Report report = this->report();
      const bool unsure = any_output(report.outputs, lacks_interval);
      if (unsure) {
        report.notes.push_back({"a mean has no interval: every trial gave one outcome, and others may be possible"});
      }
      if (precision <= 0 || trials_.ending != Trials::Ending::complete) return report;
      const double margin = widest_margin(report.outputs);
      if (margin <= precision) {
        if (!unsure || done >= std::min(most, most_without_interval)) return report;
        wanted = static_cast<double>(done) * 4;
      } else if (done == most) {
        report.notes.push_back({fmt::format("the trials ran out with a mean known only to within {:.3g}", margin)});
        return report;
      } else {
        wanted = static_cast<double>(done) * std::clamp(1.01 * std::pow(margin / precision, 2), 1.02, most_growth);
      }
    }
  }

 private:
  void roll(TrialRange trials) {
    try {
      if (simulator_.run(trials)) return;
      if (simulator_.finished().empty()) throw Error(Error::Kind::cancelled, "cancelled");
      trials_.ending = Trials::Ending::cancelled;
    } catch (const Error& error) {
      const bool timed_out = error.kind == Error::Kind::limit && budget_.elapsed() > simulation_.seconds;
      if (!timed_out || simulator_.finished().empty()) throw;
      trials_.ending = Trials::Ending::timed_out;
    }
  }

  /// The exact outputs, or none if they are not to be had quickly.
  std::span<const Output> solved() {
    if (solved_) return solved_->outputs;
    solved_.emplace();
    Options quick = options_;
    quick.limits.seconds = std::min(quick.limits.seconds, simulation_.seconds);
    quick.limits.steps = steps_for_reach;
    quick.limits.threads = 1;
    try {
      solved_ = solve_(quick);
    } catch (const Error& error) {
      if (error.kind == Error::Kind::cancelled) trials_.ending = Trials::Ending::cancelled;
    }
    return solved_->outputs;
  }

  Report report() {
    std::vector<sampling::Counts> fresh = simulator_.take_counts();
    for (std::size_t i = 0; i < counts_.size(); ++i) fresh[i].merge(counts_[i]);
    counts_ = std::move(fresh);
    trials_.ranges = simulator_.finished();
    // Each outcome is held with its count here, and again in the report with its share.
    double outcomes_seen = 0;
    for (const sampling::Counts& each : counts_) outcomes_seen += static_cast<double>(each.outcomes.size());
    budget_.foresee("the table of these trials", 0, 56 * outcomes_seen);

    Report report;
    for (std::size_t i = 0; i < front_ends_.size(); ++i) {
      const auto& model = static_cast<const Model&>(simulator_.model(i));
      for (Output output : model.outputs) {
        const auto& [outcomes, counts, reach, spelled] = counts_[report.outputs.size()];
        if (!output.fractions.empty() && outcomes.back() >= std::ssize(output.fractions)) {
          refuse({}, fmt::format("'{}' rolled a fraction that is too rare to have been listed", output.name),
                 "round it");
        }
        spelled.empty() ? set_counts(output, outcomes, counts, in_values(reach, output))
                        : api::set_counts(output, model.program->codec().vocabulary(), spelled);
        report.outputs.push_back(std::move(output));
      }
      std::vector<lang::Note> notes = model.program ? model.program->notes() : std::vector<lang::Note>();
      for (const Span where : simulator_.solved_exactly(i)) {
        if (!where.known()) continue;  // A die that was built in code has no text to point at.
        notes.push_back(
            {"this call carries a variable from one roll to the next, so it was solved exactly, and the "
             "trials drew from that answer",
             where});
      }
      api::add_notes(report, notes, front_ends_[i].source);
    }
    // Trials alone cannot rule out a rare prize, so neither a stop nor a mean without spread may rest on them.
    if (any_output(report.outputs, simulation_.precision > 0 ? lacks_reach : lacks_interval)) {
      take_reach(report.outputs, solved());
    }
    report.trials = std::make_shared<Trials>(trials_);
    return report;
  }

  const std::vector<sampling::FrontEnd>& front_ends_;
  const Simulation& simulation_;
  const Options& options_;
  const Solve& solve_;
  std::optional<Report> solved_;
  Trials trials_;
  Budget budget_;
  sampling::Simulator simulator_;
  std::vector<sampling::Counts> counts_;
};

/// `solve(options)` gives the exact answer.
Report answer(const std::vector<sampling::FrontEnd>& front_ends, const Simulation& simulation, Options options,
              const Solve& solve) {
  if (simulation.trials.count == 0) throw Error(Error::Kind::usage, "a simulation needs at least one trial");
  if (!(simulation.precision >= 0)) throw Error(Error::Kind::usage, "a precision must be above 0");
  options.exact = options.means_only = options.strategy = false;
  options.at.clear();
  // If there can be no comparison, it is better to hear so before a long run than after it.
  const Report exact = simulation.compare ? solve(options) : Report();
  Report report = Run(front_ends, simulation, options, solve).finish();
  if (simulation.compare) compare(report, exact);
  return report;
}

std::unique_ptr<sampling::Model> model_of_program(std::string_view text, const api::Variant& variant,
                                                  dice::Graph& graph, dice::Solver& solver) {
  auto model = std::make_unique<Model>();
  model->program = std::make_unique<lang::Program>(text, graph, solver, variant.language);
  for (const lang::Output& made : api::offering_depths(*model->program, [&] { return model->program->run(); })) {
    model->dice.push_back(made.die);
    model->encodings.push_back(made.encoding);
    model->outputs.push_back(variant.output_for(made));
  }
  return model;
}

}  // namespace

Report simulate(std::span<const std::string> lines, const Simulation& simulation, const Options& options) {
  const std::vector<std::string> expressions = notation::without_comment_lines(lines, options.dialect);
  std::vector<notation::Line> trees;
  trees.reserve(expressions.size());
  std::vector<sampling::FrontEnd> front_ends;
  for (const std::string& text : expressions) {
    const Source source{options.source_name, text};
    const auto& tree = trees.emplace_back(source.locating([&] { return notation::parse(text, options.dialect); }));
    front_ends.push_back({source, [&text, &tree](dice::Graph& graph, dice::Solver& solver) {
                            notation::Lowered lowered = notation::lower(tree.roll, graph, solver);
                            auto model = std::make_unique<Model>();
                            model->dice.push_back(lowered.die);
                            model->outputs.push_back({.name = std::string(notation::trimmed(text)),
                                                      .reading = notation::reading_of(tree),
                                                      .denominator = lowered.denominator,
                                                      .fractions = std::move(lowered.fractions)});
                            return model;
                          }});
  }
  return answer(front_ends, simulation, options, [&](const Options& exact) { return dist(expressions, exact); });
}

Report simulate(std::string_view expression, const Simulation& simulation, const Options& options) {
  const std::string text(expression);
  return simulate({&text, 1}, simulation, options);
}

Report simulate_program(std::string_view program, const Simulation& simulation, const Options& options) {
  const Source source{options.source_name, program};
  source.locating([&] { require_utf8(program); });
  return api::persisting([&](const api::Approach& approach) {
    std::vector<sampling::FrontEnd> front_ends;
    for (api::Variant& variant : api::variants_of(options)) {
      variant.language.plan = approach.plan;
      variant.language.means_only = variant.language.strategy = false;
      front_ends.push_back({source, std::bind_front(model_of_program, program, std::move(variant))});
    }
    return answer(front_ends, simulation, options, [&](const Options& exact) { return run(program, exact); });
  });
}

Report simulate_dice(std::span<const Die> dice, const Simulation& simulation, const Options& options) {
  const auto build = [dice](dice::Graph& graph, dice::Solver& solver) {
    auto model = std::make_unique<Model>();
    model->lowering = std::make_unique<algebra::Lowering>(graph, solver);
    for (const Die& die : dice) model->dice.push_back(model->lowering->lower(die.operation()));
    model->outputs.resize(dice.size());
    return model;
  };
  return answer({{Source{}, build}}, simulation, options, [&](const Options& exact) {
    Report solved;
    for (const Die& die : dice) solved.outputs.push_back({.name = {}, .distribution = die.distribution(exact)});
    return solved;
  });
}

}  // namespace oddsmith
