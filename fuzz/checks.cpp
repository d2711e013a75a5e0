#include "checks.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>

#include "oddsmith/edge.hpp"
#include "oddsmith/simulation.hpp"

namespace oddsmith::fuzz {
namespace {

constexpr double tolerance = 1e-9;
constexpr std::size_t most_rows_to_write = 300;

bool is_whole(const Output& output) { return output.distribution.unlisted().is_zero(); }

bool has_long_number(std::string_view text) {
  const auto is_digit = [](char letter, int) { return letter >= '0' && letter <= '9'; };
  return std::search_n(text.begin(), text.end(), 9, 0, is_digit) != text.end();
}

void expect_same_means(const Report& means, const Report& tables) {
  for (std::size_t i = 0; i < tables.outputs.size(); ++i) {
    const std::optional<double> found = means.outputs[i].mean();
    const Output& table = tables.outputs[i];
    if (!found || !table.mean() || !table.sd()) continue;
    expect(std::abs(*found - *table.mean()) <= tolerance * (1 + std::abs(*found) + *table.sd()),
           "the mean is the table's");
  }
  expect(to_string(means, {}).find('\x1b') == std::string::npos, "a strategy holds no escape code");
}

/// By Hoeffding's inequality, chance alone strays further less than once in 1e17 times.
void expect_near(double share, double chance, std::uint64_t trials) {
  expect(std::abs(share - chance) < std::sqrt(20.0 / static_cast<double>(trials)),
         "a simulation sees each outcome about as often as it should");
}

/// Those of a bet's lines, or of a machine's sizes of win. None if they are not known.
std::vector<double> chances_of(const Bet& bet) {
  std::vector<double> chances(bet.lines.size());
  std::ranges::transform(bet.lines, chances.begin(), [](const PayLine& line) { return line.probability.value(); });
  if (!bet.machine) return chances;
  for (const Machine::Size& size : bet.machine->sizes) {
    if (!size.chance.is_known()) return {};
    chances.push_back(size.chance.value);
  }
  return chances;
}

}  // namespace

Limits tight_limits() { return {.seconds = 0.05, .bytes = 64 << 20, .threads = 1, .watcher = nullptr}; }

void expect(bool holds, std::string_view claim) {
  if (holds) return;
  std::fprintf(stderr, "It is not so that %.*s.\n", static_cast<int>(claim.size()), claim.data());
  std::abort();
}

void expect_sound(const Report& report) {
  std::size_t rows = 0;
  for (const Output& output : report.outputs) {
    const Distribution& distribution = output.distribution;
    double total = distribution.unlisted().value();
    for (const Probability& chance : distribution.probabilities()) total += chance.value();
    expect(distribution.empty() || std::abs(total - 1) < tolerance, "the chances add up to 1");
    rows += 1 + distribution.size();
  }
  if (rows > most_rows_to_write) return;
  for (const Format format : {Format::text, Format::json, Format::csv}) {
    expect(to_string(report, {.format = format}).find('\x1b') == std::string::npos, "text holds no escape code");
  }
}

void expect_same(const Report& a, const Report& b) {
  expect(a.outputs.size() == b.outputs.size(), "both have the same outputs");
  for (std::size_t i = 0; i < a.outputs.size(); ++i) {
    const Output& first = a.outputs[i];
    const Output& second = b.outputs[i];
    if (!is_whole(first) || !is_whole(second)) continue;  // Each may stop listing at another place.
    expect(first.distribution.size() == second.distribution.size(), "both have as many outcomes");
    for (std::size_t k = 0; k < first.distribution.size(); ++k) {
      expect(first.text(first.distribution.outcomes()[k]) == second.text(second.distribution.outcomes()[k]),
             "both have the same outcomes");
      const Probability ratio = first.distribution.probabilities()[k] / second.distribution.probabilities()[k];
      expect(std::abs(ratio.value() - 1) < tolerance, "both have the same chances");
    }
  }
}

void expect_possible(const Report& simulated, const Report& exact) {
  expect(simulated.outputs.size() == exact.outputs.size(), "a simulation has the same outputs");
  for (std::size_t i = 0; i < exact.outputs.size(); ++i) {
    const Output& solved = exact.outputs[i];
    if (!is_whole(solved) || solved.distribution.size() > most_rows_to_write) continue;
    std::map<std::string, double> chances;
    for (const std::int64_t outcome : solved.distribution.outcomes()) {
      chances[solved.text(outcome)] = solved.distribution.probability(outcome).value();
    }
    const Output& seen = simulated.outputs[i];
    for (const std::int64_t outcome : seen.distribution.outcomes()) {
      const auto chance = chances.find(seen.text(outcome));
      expect(chance != chances.end(), "a simulation sees only what is possible");
      expect_near(seen.distribution.probability(outcome).value(), chance->second, simulated.trials->count());
    }
  }
}

void check_program(std::string_view text) {
  const Options options{.limits = tight_limits()};
  const auto solved = attempt([&] { return run(text, options); });
  if (!solved) return;
  expect_sound(*solved);

  // Floating point takes very close options for a tie.
  const bool has_close_options = has_long_number(text) && (text.find("best") != std::string_view::npos ||
                                                           text.find("worst") != std::string_view::npos);
  Options plain = options;
  plain.exact = true;
  plain.memoise = false;
  plain.trace = false;
  plain.compile = false;
  if (const auto counted = attempt([&] { return run(text, plain); })) {
    expect_sound(*counted);
    if (!has_close_options) expect_same(*solved, *counted);
  }

  Options backward = options;
  backward.means_only = backward.strategy = true;
  if (const auto means = attempt([&] { return run(text, backward); }); means && !has_long_number(text)) {
    expect_same_means(*means, *solved);
  }

  const Simulation few{.trials = {0, 1024}, .seed = 1, .seconds = options.limits.seconds};
  if (const auto simulated = attempt([&] { return simulate_program(text, few, options); })) {
    if (!has_close_options) expect_possible(*simulated, *solved);
  }
}

void check_game(std::string_view text, const FileReader& read_file) {
  const auto priced = [&](EdgeOptions options) {
    options.limits = tight_limits();
    options.simulation_seconds = options.limits.seconds;
    options.read_file = read_file;
    std::optional<Game> game = attempt([&] { return edge_of_text(text, options); });
    for (const Format format : {Format::text, Format::json, Format::csv}) {
      const auto written = attempt([&] { return game ? to_string(*game, {.format = format}) : ""; });
      expect(written.value_or("").find('\x1b') == std::string::npos, "a game's text holds no escape code");
    }
    return game;
  };
  const std::optional<Game> exact = priced({});
  if (!exact) return;
  priced({.rounds = 3});
  const std::optional<Game> advised = priced({.strategy = true});
  const std::optional<Game> played = priced({.trials = {0, 1024}, .seed = 1});

  for (std::size_t i = 0; i < exact->bets.size(); ++i) {
    const Bet& bet = exact->bets[i];
    expect(!advised ||
               std::abs(advised->bets[i].edge.value - bet.edge.value) <= tolerance * (1 + std::abs(bet.edge.value)),
           "asking for the strategy leaves the edge as it is");
    const std::vector<double> chances = chances_of(bet);
    if (chances.empty()) continue;
    expect(std::abs(std::reduce(chances.begin(), chances.end()) - 1) < 100 * tolerance, "a bet's chances add up to 1");
    if (!played || played->bets[i].edge.basis == Basis::simulated) continue;
    const std::vector<std::uint64_t>& counts = played->bets[i].simulated->counts;
    const std::uint64_t trials = played->trials->count();
    for (std::size_t k = 0; k < std::min(chances.size(), counts.size()); ++k)
      expect_near(static_cast<double>(counts[k]) / static_cast<double>(trials), chances[k], trials);
  }
}

}  // namespace oddsmith::fuzz
