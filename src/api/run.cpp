#include "api/programs.hpp"
#include "api/workspace.hpp"
#include "base/format.hpp"
#include "base/utf8.hpp"
#include "lang/program.hpp"
#include "oddsmith/oddsmith.hpp"

namespace oddsmith {
namespace {

/// Runs a program for every combination of the settings.
class Sweep {
 public:
  Sweep(const Source& source, const Options& options)
      : source_(source), options_(options), budget_(options.limits), results_(budget_) {
    report_.exact = options.exact;
  }

  Report run() {
    for (const api::Variant& variant : api::variants_of(options_)) {
      language_ = variant.language;
      run_once(variant.suffix);
    }
    return std::move(report_);
  }

 private:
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
      api::give_shape(output, made.shape, budget_);
      if (const auto steps = workspace.engine->mean_steps(made.die)) {
        report_.notes.push_back({fmt::format("\"{}\" takes {:.10g} steps on average", output.name, *steps)});
      }
      report_.outputs.push_back(std::move(output));
    }
    api::add_notes(report_, program.notes(), source_);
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
