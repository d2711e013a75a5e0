#include <algorithm>

#include "api/workspace.hpp"
#include "base/format.hpp"
#include "base/utf8.hpp"
#include "exact/regroup.hpp"
#include "lang/program.hpp"
#include "oddsmith/oddsmith.hpp"

namespace oddsmith {
namespace {

constexpr double most_runs = 100'000;

/// Says what the outcomes stand for.
void give_shape(Output& output, const lang::Shape& shape, Budget& budget) {
  if (shape.is_number()) return;
  output.shape = std::make_shared<lang::Shape>(shape);
  for (std::size_t i = 0; shape.is_tuple && i < shape.fields.size(); ++i) {
    const lang::Shape::Field& field = shape.fields[i];
    const auto field_of = [&](std::int64_t outcome) { return shape.field(outcome, i); };
    Output marginal{.name = field.name.empty() ? fmt::format("field {}", i + 1) : field.name,
                    .distribution = exact::regrouped(output.distribution, field_of, budget)};
    give_shape(marginal, {.fields = {field}, .labels = shape.labels}, budget);
    output.marginals.push_back(std::move(marginal));
  }
}

/// Runs a program for every combination of the settings, the last varying fastest.
class Sweep {
 public:
  Sweep(const Source& source, const Options& options)
      : source_(source), options_(options), budget_(options.limits), results_(budget_) {
    report_.exact = options.exact;
    language_.memoise = options.memoise;
    language_.trace = options.trace;
    language_.sweep = options.sweep;
    language_.explain = options.explain;
  }

  Report run() {
    double runs = 1;
    for (const Setting& setting : options_.settings) {
      if (setting.values.empty()) throw Error(Error::Kind::usage, fmt::format("{} is given no value", setting.name));
      if (std::ranges::count(options_.settings, setting.name, &Setting::name) > 1) {
        throw Error(Error::Kind::usage, fmt::format("{} is set twice", setting.name), "list its values with commas");
      }
      runs *= static_cast<double>(setting.values.size());
    }
    if (runs > most_runs) {
      refuse({}, fmt::format("these settings make {} runs, and the most is {}", format_count(runs),
                             format_count(most_runs)));
    }
    vary(0, "");
    return std::move(report_);
  }

 private:
  /// `swept` lists the varied settings so far, each after ", ".
  void vary(std::size_t next, const std::string& swept) {
    if (next == options_.settings.size()) return run_once(swept.empty() ? "" : " (" + swept.substr(2) + ")");
    const Setting& setting = options_.settings[next];
    for (const std::int64_t value : setting.values) {
      language_.overrides.push_back({setting.name, value});
      vary(next + 1, setting.values.size() > 1 ? fmt::format("{}, {}={}", swept, setting.name, value) : swept);
      language_.overrides.pop_back();
    }
  }

  void run_once(const std::string& suffix) {
    // An earlier run's tables are no longer in any graph, but still take memory.
    for (; counted_ < report_.outputs.size(); ++counted_) {
      results_.grow(api::bytes_of(report_.outputs[counted_].distribution));
    }
    budget_.poll();
    api::Workspace workspace(budget_, options_.exact);
    lang::Program program(source_.text, workspace.graph, *workspace.engine, language_);
    for (const lang::Output& made : program.run()) {
      Output output{.name = made.name + suffix, .distribution = workspace.solve(made.die, made.where)};
      give_shape(output, made.shape, budget_);
      if (const auto steps = workspace.engine->mean_steps(made.die)) {
        report_.notes.push_back({fmt::format("\"{}\" takes {:.10g} steps on average", output.name, *steps)});
      }
      report_.outputs.push_back(std::move(output));
    }
    for (lang::Note& note : program.notes()) {
      if (std::ranges::count(report_.notes, note.text, &Note::text) > 0) continue;
      report_.notes.push_back({std::move(note.text)});
      if (note.where.known()) report_.notes.back().location = source_.locate(note.where);
    }
  }

  Source source_;
  const Options& options_;
  lang::Options language_;
  Budget budget_;
  Reservation results_;
  std::size_t counted_ = 0;
  Report report_;
};

}  // namespace

Report run(std::string_view program, const Options& options) {
  const Source source{options.source_name, program};
  return source.locating([&] {
    require_utf8(program);
    return Sweep(source, options).run();
  });
}

}  // namespace oddsmith
