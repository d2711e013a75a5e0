#include "api/programs.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "exact/regroup.hpp"

namespace oddsmith::api {
namespace {

constexpr double most_runs = 100'000;

void check_settings(const Options& options) {
  double runs = 1;
  for (const Setting& setting : options.settings) {
    if (setting.values.empty()) throw Error(Error::Kind::usage, fmt::format("{} is given no value", setting.name));
    if (std::ranges::count(options.settings, setting.name, &Setting::name) > 1) {
      throw Error(Error::Kind::usage, fmt::format("{} is set twice", setting.name), "list its values with commas");
    }
    runs *= static_cast<double>(setting.values.size());
  }
  if (runs > most_runs) {
    refuse({},
           fmt::format("these settings make {} runs, and the most is {}", format_count(runs), format_count(most_runs)));
  }
}

}  // namespace

std::vector<Variant> variants_of(const Options& options) {
  check_settings(options);
  std::vector<Variant> variants(1);
  variants[0].language.memoise = options.memoise;
  variants[0].language.trace = options.trace;
  variants[0].language.sweep = options.sweep;
  variants[0].language.explain = options.explain;
  for (const auto& [name, values] : options.settings) {
    std::vector<Variant> longer;
    for (const Variant& variant : variants) {
      for (const std::int64_t value : values) {
        Variant& next = longer.emplace_back(variant);
        next.language.overrides.push_back({name, value});
        if (values.size() > 1) next.suffix += fmt::format(", {}={}", name, value);
      }
    }
    variants = std::move(longer);
  }
  for (Variant& variant : variants) {
    if (!variant.suffix.empty()) variant.suffix = " (" + variant.suffix.substr(2) + ")";
  }
  return variants;
}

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

void add_notes(Report& report, const std::vector<lang::Note>& notes, const Source& source) {
  for (const lang::Note& note : notes) {
    if (std::ranges::count(report.notes, note.text, &Note::text) > 0) continue;
    report.notes.push_back({note.text});
    if (note.where.known()) report.notes.back().location = source.locate(note.where);
  }
}

}  // namespace oddsmith::api
