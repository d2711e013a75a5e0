#include "api/shapes.hpp"

#include <deque>
#include <map>

#include "base/format.hpp"
#include "exact/tables/regroup.hpp"
#include "lang/cards/spelling.hpp"
#include "lang/values/fractions.hpp"
#include "oddsmith/simulation.hpp"

namespace oddsmith::api {
namespace {

using lang::Datum;

/// Makes an output's outcomes stand for these numbers and fractions.
void give_fractions(Output& output, std::span<const Datum> values) {
  for (const Datum value : values) {
    output.denominator = lang::common_multiple(output.denominator, value.ratio().denominator);
  }
  const auto fits = [&](Datum value) { return lang::numerator_over(value.ratio(), output.denominator).has_value(); };
  if (std::ranges::all_of(values, fits)) return;
  output.denominator = 1;
  for (const Datum value : values) output.fractions.push_back(value.ratio());
  std::ranges::sort(output.fractions);
  output.fractions.erase(std::unique(output.fractions.begin(), output.fractions.end()), output.fractions.end());
}

/// Gives an output, and its fields, the shape for these values. Returns the outcome of each.
std::vector<std::int64_t> give_shape(Output& output, const lang::Vocabulary& vocabulary, std::vector<Datum> values,
                                     bool is_whole = true) {
  std::deque<lang::Words> simplified;
  for (Datum& value : values) {
    if (std::optional<lang::Words> simple = value.simplified()) value = simplified.emplace_back(std::move(*simple));
  }
  const std::optional<lang::Words> zero = is_whole ? lang::zero_among(values) : std::nullopt;
  if (zero) std::ranges::replace_if(values, &Datum::is_zero, Datum(*zero));
  const auto all_are = [&](Datum::Kind kind) {
    return std::ranges::count(values, kind, &Datum::kind) == std::ssize(values);
  };
  std::vector<std::int64_t> outcomes(values.size());
  output.shape = nullptr;
  output.marginals.clear();
  output.denominator = 1;
  output.fractions.clear();
  if (std::ranges::all_of(values, &Datum::is_numeric)) {
    give_fractions(output, values);
    std::ranges::transform(values, outcomes.begin(), [&](Datum value) { return output.outcome_of(value.ratio()); });
    return outcomes;
  }
  if (all_are(Datum::label)) {
    output.shape = std::make_shared<lang::Shape>(lang::Shape::of_labels(vocabulary.labels));
    std::ranges::transform(values, outcomes.begin(), &Datum::head);
    return outcomes;
  }

  std::vector<Datum> distinct = values;
  if (!std::is_sorted(distinct.begin(), distinct.end())) std::sort(distinct.begin(), distinct.end());
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  const auto shape = std::make_shared<lang::Shape>(lang::Shape{vocabulary, {}});
  for (const Datum value : distinct) shape->add(value);
  std::ranges::transform(values, outcomes.begin(), [&](Datum value) { return shape->find(value); });
  output.shape = shape;
  if (!all_are(Datum::tuple) || distinct.front().head() != distinct.back().head()) return outcomes;
  if (vocabulary.has_cards && lang::card_text(distinct[0])) return outcomes;

  for (const std::string& name : vocabulary.forms[distinct[0].head()]) {
    const std::size_t field = output.marginals.size();
    Output& marginal = output.marginals.emplace_back(Output{name.empty() ? fmt::format("field {}", field + 1) : name});
    std::vector<Datum> parts;
    parts.reserve(distinct.size());
    for (const Datum value : distinct) parts.push_back(value.part(field));
    give_shape(marginal, vocabulary, std::move(parts), false);
  }
  return outcomes;
}

void add_marginals(Output& output, Budget& budget) {
  for (std::size_t i = 0; i < output.marginals.size(); ++i) {
    const auto field = [&](std::int64_t outcome) { return output.field(outcome, i); };
    output.marginals[i].distribution = exact::regrouped(output.distribution, field, budget);
    add_marginals(output.marginals[i], budget);
  }
  output.distribution = exact::worth_listing(output.distribution);
}

}  // namespace

void decode(Output& output, const lang::Codec& codec, lang::EncodingId encoding, Budget& budget) {
  if (encoding == lang::as_numbers) return;
  const auto codes = output.distribution.outcomes();
  Reservation memory(budget);
  lang::Shape spelled;
  for (const std::int64_t code : codes) {
    budget.spend(200);
    spelled.add(codec.spelled(code, encoding));
    memory.resize(4 * sizeof(std::int64_t) * spelled.words.size());
  }
  std::vector<Datum> values;
  values.reserve(codes.size());
  for (std::int64_t i = 0; i < spelled.size(); ++i) values.push_back(spelled[i]);
  const std::vector<std::int64_t> outcomes = give_shape(output, codec.vocabulary(), std::move(values));
  const auto outcome_of = [&](std::int64_t code) {
    return outcomes[std::ranges::lower_bound(codes, code) - codes.begin()];
  };
  output.distribution = exact::regrouped(output.distribution, outcome_of, budget);
  add_marginals(output, budget);
}

void keep_only_means(Output& output) {
  if (output.has_labels() || output.distribution.empty()) return;
  std::ranges::for_each(output.marginals, keep_only_means);
  if (output.is_numeric()) {
    output.means = output.distribution.is_exact()
                       ? Means{output.mean(), output.sd(), output.exact_mean(), output.exact_variance()}
                       : Means{output.mean(), output.sd()};
  }
  output.distribution = {};
  output.denominator = 1;
  output.fractions.clear();
}

void set_counts(Output& output, const lang::Vocabulary& vocabulary, const sampling::SpelledCounts& counts) {
  std::vector<Datum> values;
  values.reserve(counts.size());
  for (const auto& [words, count] : counts) values.emplace_back(words);
  const std::vector<std::int64_t> outcomes = give_shape(output, vocabulary, std::move(values));
  std::map<std::int64_t, std::uint64_t> sums;
  for (std::size_t i = 0; const auto& [words, count] : counts) sums[outcomes[i++]] += count;
  sampling::Counts sorted;
  for (const auto& [outcome, sum] : sums) sorted.outcomes.push_back(outcome), sorted.counts.push_back(sum);
  oddsmith::set_counts(output, sorted.outcomes, sorted.counts, {});
}

lang::Words spelled(const Output& output, std::int64_t outcome) {
  if (output.is_numeric()) {
    const Ratio value = output.value(outcome);
    return value.whole() ? lang::Words{Datum::number, value.numerator} : lang::spelled_fraction(value);
  }
  const auto words = (*output.shape)[outcome].words();
  return {words.begin(), words.end()};
}

}  // namespace oddsmith::api
