// The counts of a trial depend on nothing but the seed and its number.

#include <gmock/gmock.h>

#include "random/support.hpp"
#include "sample/programs.hpp"
#include "sample/support.hpp"

namespace oddsmith {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Report part_of(const std::string& text, TrialRange trials, const Options& options = on_threads(1)) {
  return simulate_text(text, {.trials = trials, .seed = 5}, options);
}

/// The outcomes and counts of each output.
auto counts_of(const Report& report) {
  std::vector<std::pair<std::vector<std::int64_t>, std::vector<std::uint64_t>>> all;
  for (const Output& output : report.outputs) {
    const auto outcomes = output.distribution.outcomes();
    all.emplace_back(std::vector(outcomes.begin(), outcomes.end()), output.sample->counts);
  }
  return all;
}

TEST(Replay, OnEveryVectorWidth) {
  for (const std::string& text : sample_texts()) {
    const auto expected = counts_of(part_of(text, {8192, 8192}));
    on_every_target([&] { EXPECT_EQ(counts_of(part_of(text, {8192, 8192})), expected) << text; });
  }
}

// Each part starts with empty tables, where the whole run has filled them.
TEST(Replay, InRangesThatAreMerged) {
  for (const std::string& text : sample_texts()) {
    for (const bool always_defer : {false, true}) {
      const auto part = [&](TrialRange trials) {
        return simulate_text(text, {.trials = trials, .seed = 5, .always_defer = always_defer});
      };
      const std::vector parts{part({2500, 1}), part({0, 37}), part({2501, 2499}), part({37, 2463})};
      EXPECT_EQ(json_of(merge(parts)), json_of(part({0, 5000}))) << text;
    }
  }
}

constexpr const char* branching = R"(
  function: inner N:n { if N > 2 { result: N d 4 } }
  function: outer S:s { if 1@S = 2@S { result: [inner d(1@S + 2)] } result: 3@S }
  output [outer 5d12] output [outer 5d12] + d2)";

TEST(Replay, OnAnyNumberOfThreads) {
  for (const char* text : {"10d10!!kh5", branching}) {
    const std::string expected = json_of(part_of(text, {11, 3'000'000}));
    for (const unsigned threads : {2, 5})
      EXPECT_EQ(json_of(part_of(text, {11, 3'000'000}, on_threads(threads))), expected);
  }
}

TEST(Replay, WhenTablesAreThrownAwayToSaveMemory) {
  const std::string text =
      "function: g N:n { result: N / 9 } function: f N:n { result: [g d(N / 50 + 2)] } output [f d20000]";
  Options tight = on_threads(1);
  tight.limits.bytes = 24 << 20;
  EXPECT_EQ(json_of(part_of(text, {0, 200'000}, tight)), json_of(part_of(text, {0, 200'000})));
}

TEST(Replay, WhenThereIsNoRoomForAModelOnEachThread) {
  const std::string text = "output d{1..100000, 1} % 2";
  Options tight = on_threads(64);
  tight.limits.bytes = 48 << 20;
  EXPECT_EQ(json_of(part_of(text, {0, 4'000'000}, tight)), json_of(part_of(text, {0, 4'000'000})));
}

TEST(Replay, DiffersBetweenSeedsAndOutputs) {
  const std::vector<std::string> twice{"3d6", "3d6"};
  const auto first = counts_of(simulate(twice, {.seed = 1}));
  EXPECT_NE(first[0], first[1]);
  EXPECT_NE(first, counts_of(simulate(twice, {.seed = 2})));
  EXPECT_NE(simulate("3d6", {}).trials->seed, simulate("3d6", {}).trials->seed);
}

TEST(Ranges, WithinABlockAreFairSamples) {
  const Report report = simulate_text(branching, {.trials = {70'000, 5000}, .seed = 1, .compare = true});
  for (const Output& output : report.outputs) EXPECT_GT(output.sample->comparison->fit.p_value, 1e-4);
}

TEST(Ranges, ReachBeyondTenTrillion) {
  constexpr std::uint64_t many = 10'000'000'000'000;
  Report first = part_of("d2", {0, 10});
  const std::vector<std::int64_t> outcomes{1, 2};
  set_counts(first.outputs[0], outcomes, std::vector{many / 2, many / 2}, first.outputs[0].sample->reach);
  first.trials = std::make_shared<Trials>(Trials{5, {{0, many}}});

  const Report whole = merge(std::vector{first, part_of("d2", {many, 1000})});
  const Sample& sample = *whole.outputs[0].sample;
  EXPECT_THAT(whole.trials->ranges, ElementsAre(TrialRange{0, many + 1000}));
  EXPECT_EQ(sample.counts[0] + sample.counts[1], many + 1000);
  EXPECT_NEAR(sample.mean_interval->high - sample.mean_interval->low, 1.96 / std::sqrt(many), 1e-9);
}

TEST(Merge, RefusesPartsThatDoNotBelongTogether) {
  const Report first = part_of("d6", {0, 100});
  const auto message = [&](const Report& second) {
    return std::string(error_of([&] { merge(std::vector{first, second}); }).what());
  };
  EXPECT_THAT(message(part_of("d6", {99, 100})), HasSubstr("in common"));
  EXPECT_THAT(message(part_of("d8", {100, 100})), HasSubstr("different outputs"));
  EXPECT_THAT(message(simulate("d6", {.trials = {100, 100}, .seed = 6})), HasSubstr("different seeds"));
  EXPECT_THAT(message(dist("d6")), HasSubstr("only simulations"));
}

TEST(Cancelling, KeepsTheFinishedTrials) {
  Options options = on_threads(2);
  options.limits.watcher = [](const Progress&) { return false; };
  const Report report = simulate("100d6", {.trials = {0, 1'000'000'000'000}, .seed = 5}, options);
  EXPECT_EQ(report.trials->ending, Trials::Ending::cancelled);
  std::vector<Report> again;
  for (const TrialRange& range : report.trials->ranges) again.push_back(part_of("100d6", range));
  EXPECT_EQ(counts_of(merge(again)), counts_of(report));
}

TEST(Precision, StopsSoonAfterItIsReached) {
  const Simulation simulation{.trials = {0, 1'000'000'000'000}, .seed = 1, .precision = 0.002};
  const Report report = simulate("3d6", simulation, on_threads(1));
  const auto [low, high] = *report.outputs[0].sample->mean_interval;
  EXPECT_LE(high - low, 0.004);
  EXPECT_GT(high - low, 0.0038);
  EXPECT_EQ(json_of(simulate("3d6", simulation, on_threads(3))), json_of(report));
}

TEST(Precision, IsNotFooledByAnOutcomeThatHasNotComeUp) {
  const Report report = simulate("(d1000000=1)*1000000", {.trials = {0, 1'000'000'000}, .seed = 1, .precision = 0.5});
  EXPECT_GT(report.trials->count(), 5'000'000);
  EXPECT_NEAR(*report.outputs[0].mean(), 1, 0.7);
}

/// The last output or field of each has a prize of 1,000,000, at a chance of 1e-9 or so.
constexpr std::array hidden_prizes{
    "function: f A:n B:n { result: (A = 1 & B = 1) * 1000000 } output [f (d30000 = 1) (d30000 = 1)]",
    "function: f A:n { roll B: d3 require B > 1 result: (d30000 = 1 & d30000 = A) * 1000000 } output [f d2]",
    "function: f { roll A: d2 if A = 1 { result: [f] } result: (d1000000000 = 1) * 1000000 } output [f]",
    "output (a: d2, b: (d1000000000 = 1) * 1000000)",
};

const Output& last_of(const Report& report) {
  const Output& output = report.outputs.back();
  return output.is_tuple() ? output.marginals.back() : output;
}

TEST(Precision, AllowsForAPrizeThatTheDiceDoNotShow) {
  for (const char* program : hidden_prizes) {
    const Report report =
        simulate_program(program, {.trials = {0, 1'000'000}, .seed = 1, .precision = 50, .always_defer = true});
    EXPECT_GT(report.trials->count(), 70'000) << program;
    EXPECT_GT(last_of(report).sample->mean_interval.value().high, 1) << program;
    const Report plain = simulate_program(program, {.trials = {0, 1000}, .seed = 1, .always_defer = true});
    EXPECT_GT(last_of(plain).sample->mean_interval.value().high, 1000) << program;
  }
}

TEST(Precision, StopsAtOnceOnAConstant) {
  const Report report = simulate_program("output (a: d2, b: 7)", {.seed = 1, .precision = 0.1});
  EXPECT_LT(report.trials->count(), 20'000);
  EXPECT_EQ(last_of(report).sample->mean_interval, (Interval{7, 7}));
}

TEST(Precision, GivesNoIntervalWhereNothingRulesOutAPrize) {
  Options options;
  options.limits.bytes = 64 << 20;
  const Report report = simulate_program(
      "function: f A:n { result: A = 1 } output [f d1000000000]"
      " output d1000000000 * d1000000000",
      {.trials = {0, 20'000}, .seed = 1, .precision = 1e18}, options);
  EXPECT_EQ(report.trials->count(), 20'000);
  EXPECT_FALSE(report.outputs[0].sample->mean_interval);
  EXPECT_THAT(to_string(report, {.view = View::summary}), HasSubstr("unknown"));
}

TEST(Intervals, AreNotPrintedWithoutWidth) {
  const auto text = [](const char* expression) {
    return to_string(simulate(expression, {.trials = {0, 1'000'000}, .seed = 1}));
  };
  EXPECT_THAT(text("d1000000000 > 1"), HasSubstr("99.99963% to 100.00%"));
}

}  // namespace
}  // namespace oddsmith
