// Runs every program in examples/ against answers.txt.

#include <gmpxx.h>
#include <gtest/gtest.h>

#include <map>

#include "files.hpp"
#include "oddsmith/oddsmith.hpp"

namespace oddsmith {
namespace {

struct Answer {
  std::size_t output;
  std::string figure;  // "mean", "median", or a comparison with an outcome: ">= 15".
  std::string value;

  [[nodiscard]] bool is_fraction() const { return value.find('.') == std::string::npos; }
  [[nodiscard]] double number() const { return is_fraction() ? mpq_class(value).get_d() : std::stod(value); }
};

/// By heading: an example's name, and perhaps a setting.
std::map<std::string, std::vector<Answer>> read_answers() {
  std::map<std::string, std::vector<Answer>> answers;
  std::string heading;
  for (const std::string& line : test::lines_of(test::read_file("tests/examples/answers.txt"))) {
    if (line.empty() || line[0] == '#') continue;
    if (line[0] == '[') {
      heading = line.substr(1, line.size() - 2);
    } else {
      const std::size_t colon = line.find(':');
      answers[heading].push_back({std::stoul(line) - 1, line.substr(2, colon - 2), line.substr(colon + 2)});
    }
  }
  return answers;
}

Report run_example(const std::string& heading, bool exact) {
  Options options;
  options.exact = exact;
  const std::size_t space = heading.find(' ');
  if (space != std::string::npos) {
    const std::size_t equals = heading.find('=');
    options.settings = {{heading.substr(space + 1, equals - space - 1), {std::stol(heading.substr(equals + 1))}}};
  }
  return run(test::read_file("examples/" + heading.substr(0, space) + ".dice"), options);
}

struct Figure {
  double number;
  std::string fraction;
};

Figure figure_of(const Output& output, const std::string& figure) {
  const Distribution& die = output.distribution;
  const bool exact = die.is_exact();
  if (figure == "mean") return {*die.mean(), exact ? die.exact_mean().value().to_string() : ""};
  if (figure == "median") return {static_cast<double>(*die.quantile(0.5)), std::to_string(*die.quantile(0.5))};
  const std::string text = figure.substr(figure.find(' ') + 1);
  if (figure[0] == '=') {
    const auto outcomes = die.outcomes();
    const std::size_t index =
        std::ranges::find(outcomes, text, [&](auto outcome) { return output.text(outcome); }) - outcomes.begin();
    if (index == die.size()) return {0, "0"};
    return {die.values()[index], exact ? die.exact_probability(index).to_string() : ""};
  }
  const std::int64_t bound = std::stol(text);
  if (figure[0] == '>') return {die.at_least(bound).value(), exact ? die.exact_at_least(bound).to_string() : ""};
  return {die.at_most(bound).value(), exact ? die.exact_at_most(bound).to_string() : ""};
}

void check_examples(bool exact) {
  for (const auto& [heading, answers] : read_answers()) {
    if (exact && std::ranges::none_of(answers, &Answer::is_fraction)) continue;
    SCOPED_TRACE(heading);
    const Report report = run_example(heading, exact);
    for (const Answer& answer : answers) {
      const Figure found = figure_of(report.outputs.at(answer.output), answer.figure);
      EXPECT_NEAR(found.number / answer.number(), 1, 1e-9) << answer.figure;
      if (exact && answer.is_fraction()) {
        EXPECT_EQ(found.fraction, answer.value) << answer.figure;
      }
    }
  }
}

TEST(Examples, MeetTheirAnswers) { check_examples(false); }

TEST(Examples, MeetTheirFractionsExactly) { check_examples(true); }

TEST(Examples, AllHaveAnswers) {
  const auto answers = read_answers();
  for (const auto& file : test::files_in("examples")) EXPECT_TRUE(answers.contains(file.stem())) << file;
}

}  // namespace
}  // namespace oddsmith
