#include "api/condition.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "api/measure.hpp"
#include "base/format.hpp"
#include "csv/decimal.hpp"
#include "exact/weights/big.hpp"

namespace oddsmith::api {
namespace {

using Sides = std::pair<Sweep::Point, Sweep::Point>;

constexpr double rounding = 2e-9;  // Each side is within 1e-9, relative.

[[noreturn]] void fail_condition(const std::string& message, std::string mend) {
  throw Error(Error::Kind::usage, message, std::move(mend));
}

std::string_view without_spaces(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
  return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string unquoted(std::string_view text) {
  text = without_spaces(text);
  return std::string(text.size() >= 2 && text.front() == '"' && text.back() == '"' ? text.substr(1, text.size() - 2)
                                                                                   : text);
}

/// Where the first sign of comparison outside quotes is.
std::size_t find_relation(std::string_view text) {
  bool quoted = false;
  const auto is_sign = [&](char letter) {
    quoted ^= letter == '"';
    return !quoted && (letter == '<' || letter == '>' || letter == '=');
  };
  return std::ranges::find_if(text, is_sign) - text.begin();
}

std::size_t series_named(const Sweep& sweep, const std::string& name) {
  const auto count = std::ranges::count(sweep.series, name, &Sweep::Series::name);
  if (count == 1) return std::ranges::find(sweep.series, name, &Sweep::Series::name) - sweep.series.begin();
  if (count > 1) fail_condition(fmt::format("several outputs are named \"{:.80}\"", name), "give each its own name");
  std::string names;
  for (const Sweep::Series& each : sweep.series) {
    if (names.size() < 1000) names += fmt::format("{}\"{}\"", names.empty() ? "" : ", ", each.name);
  }
  fail_condition(fmt::format("nothing is named \"{:.80}\"", name), "the names are " + names);
}

bool is_exact(const Sides& sides) { return sides.first.exact && sides.second.exact; }

bool is_close(const Sides& sides) {
  const double left = sides.first.value;
  const double right = sides.second.value;
  return std::abs(left - right) <= rounding * std::max(std::abs(left), std::abs(right));
}

/// -1, 0 or 1.
int order_of(const Sides& sides) {
  if (is_exact(sides))
    return sgn(mpq_class(sides.first.exact->to_string()) - mpq_class(sides.second.exact->to_string()));
  return is_close(sides) ? 0 : sides.first.value < sides.second.value ? -1 : 1;
}

}  // namespace

Condition::Condition(const Inquiry& inquiry, const std::function<bool(std::string_view)>& is_figure)
    : figure_(inquiry.figure) {
  const std::string_view text = inquiry.condition;
  const std::size_t sign = find_relation(text);
  const std::size_t end = std::min(text.find_first_not_of("<>=", sign), text.size());
  relation_ = text.substr(sign, end - sign);
  const std::string_view right = without_spaces(text.substr(end));
  if (right.empty() || find_relation(right) != right.size() || text.substr(0, sign).ends_with('!') ||
      !std::set<std::string>{"<", "<=", "=", ">=", ">"}.contains(relation_)) {
    fail_condition(fmt::format("'{:.80}' is not a condition", text),
                   R"(give one such as 'chance >= 65%', 'return = 96%' or '"power attack" > "plain"')");
  }
  target_ = csv::parse_ratio(right);
  against_ = unquoted(right);

  std::string_view left = without_spaces(text.substr(0, sign));
  if (const std::string_view first = left.substr(0, left.find(" of ")); is_figure(first)) {
    if (!figure_.empty() && figure_ != first) {
      fail_condition(fmt::format("the figure is given both as '{:.80}' and as '{}'", figure_, first), "give it once");
    }
    figure_ = first;
    left.remove_prefix(std::min(first.size() + 4, left.size()));
  }
  if (!left.empty()) subject_ = unquoted(left);
}

std::vector<Sweep::Solution> Condition::questions(const Sweep& sweep) const {
  const auto subject = subject_ ? std::optional(series_named(sweep, *subject_)) : std::nullopt;
  const auto other = target_ ? std::nullopt : std::optional(series_named(sweep, against_));
  std::vector<Sweep::Solution> solutions;
  for (std::size_t i = 0; i < sweep.series.size(); ++i) {
    if (subject ? i != *subject : i == other) continue;
    const Sweep::Series& series = sweep.series[i];
    if (series.is_share && target_ && std::abs(target_->value()) > 1 && !against_.ends_with('%')) {
      fail_condition(fmt::format("this figure is a share, so {} would be {:g}%", against_, 100 * target_->value()),
                     fmt::format("write {}%", against_));
    }
    const char* joint = sweep.figure.find(" of ") == std::string::npos ? "of" : "for";
    solutions.push_back({fmt::format("{} {} {} {} {}", sweep.figure, joint, series.name, relation_, against_),
                         other ? std::vector{i, *other} : std::vector{i},
                         target_ ? std::optional(target_->value()) : std::nullopt});
  }
  if (solutions.empty()) fail_condition(fmt::format("there is nothing to compare with \"{}\"", against_), "");
  return solutions;
}

std::optional<Sides> Condition::sides(const Sweep& sweep, const Sweep::Solution& solution, std::size_t variant) const {
  const auto& left = sweep.series[solution.series.front()].points[variant];
  const auto right = target_ ? point_of(target_) : sweep.series[solution.series.back()].points[variant];
  return left && right ? std::optional(Sides(*left, *right)) : std::nullopt;
}

void Condition::settle_ties(Sweep& sweep, const ExactSweep& exactly) const {
  std::vector<std::size_t> tied;
  std::vector<Ratio> values;
  for (std::size_t variant = 0; variant < sweep.size(); ++variant) {
    const auto is_tied = [&](const Sweep::Solution& solution) {
      const auto both = sides(sweep, solution, variant);
      return both && !is_exact(*both) && is_close(*both);
    };
    if (std::ranges::any_of(sweep.solutions, is_tied))
      tied.push_back(variant), values.push_back(sweep.value(variant, 0));
  }
  if (tied.empty()) return;
  try {
    const Sweep settled = exactly(std::move(values));
    for (Sweep::Series& series : sweep.series) {
      // Outputs of one name are told apart by their order.
      auto earlier = std::ranges::count(sweep.series.data(), &series, series.name, &Sweep::Series::name);
      const auto same = std::ranges::find_if(settled.series,
                                             [&](const auto& it) { return it.name == series.name && earlier-- == 0; });
      if (same == settled.series.end()) continue;
      for (std::size_t i = 0; i < tied.size(); ++i) series.points[tied[i]] = same->points[i];
    }
  } catch (const Error& error) {
    if (error.kind == Error::Kind::cancelled) throw;
    sweep.notes.push_back({fmt::format("figures that agree to nine digits count as equal, as {}", error.what())});
  }
}

void Condition::answer(const Sweep& sweep, Sweep::Solution& solution) const {
  std::set<std::size_t> neighbours;
  std::optional<int> before;
  std::pair<double, std::size_t> nearest{INFINITY, 0};
  for (std::size_t variant = 0; variant < sweep.size(); ++variant) {
    const auto both = sides(sweep, solution, variant);
    const auto order = both ? std::optional(order_of(*both)) : std::nullopt;
    const bool holds = order && relation_.find("<=>"[*order + 1]) != std::string::npos;
    const bool held = variant > 0 && solution.holds.back();
    const bool crosses = relation_ == "=" && before.value_or(0) * order.value_or(0) < 0;
    if (holds && !held) solution.ranges.emplace_back(variant, variant);
    if (holds) solution.ranges.back().second = variant;
    if (crosses) solution.crossings.push_back(variant - 1);
    if (variant > 0 && (crosses || holds != held)) neighbours.insert({variant - 1, variant});
    if (both) nearest = std::min(nearest, {std::abs(both->first.value - both->second.value), variant});
    solution.holds.push_back(holds);
    before = order;
  }
  if (neighbours.empty()) {
    const std::size_t at = nearest.second;
    neighbours.insert({at - (at > 0 ? 1 : 0), at, std::min(at + 1, sweep.size() - 1)});
  }
  solution.neighbours.assign(neighbours.begin(), neighbours.end());
}

void Condition::solve(Sweep& sweep, const ExactSweep& exactly) const {
  sweep.solutions = questions(sweep);
  if (exactly) settle_ties(sweep, exactly);
  for (Sweep::Solution& solution : sweep.solutions) answer(sweep, solution);
}

}  // namespace oddsmith::api
