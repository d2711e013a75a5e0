#include "exact/traced/columns.hpp"

#include <future>

#include "circuit/kernel.hpp"
#include "exact/tables/accumulator.hpp"

namespace oddsmith::exact {
namespace {

/// For making a roll and adding up its result.
constexpr double steps_per_branch = 20;
/// A batch is worth a thread of its own once it takes this long. Its dice should still fit in a cache.
constexpr double steps_per_batch = 500'000;
constexpr std::size_t most_batch_dice = 1 << 16;
constexpr double fewest_threaded_steps = 5e6;
constexpr unsigned most_threads = 16;

template <class W>
struct Batch {
  std::vector<Outcome> dice;
  std::vector<W> weights;
  std::vector<Outcome> results;
  std::future<void> running;  ///< Last, so that it is waited for before the rest is freed.
};

}  // namespace

double column_steps(const circuit::Circuit& circuit, std::span<const circuit::Id> terms) {
  return steps_per_branch + circuit::Kernel::steps(circuit, terms);
}

template <class W>
std::optional<Table<W>> run_columns(circuit::Trace& trace, Odometer<W>& odometer, double steps) {
  Budget& budget = trace.circuit.budget();
  const circuit::Kernel kernel(trace.circuit, trace.root);
  const std::size_t wanted =
      std::min(most_batch_dice / kernel.width, static_cast<std::size_t>(steps_per_batch / steps));
  const std::size_t size = (wanted / circuit::Kernel::lanes + 1) * circuit::Kernel::lanes;
  const unsigned threads =
      steps * odometer.combinations() < fewest_threaded_steps ? 1 : std::min(budget.threads(), most_threads);
  const Reservation memory(budget, threads * (kernel.bytes() + size * (kernel.width + 4) * sizeof(Outcome)));
  Accumulator<W> sums(budget);
  bool lost = false;

  // While some batches of this ring run, the oldest is added up and filled again.
  std::vector<Batch<W>> batches(threads);
  std::size_t filling = 0;
  const auto add_up = [&](Batch<W>& batch) {
    if (batch.running.valid()) batch.running.get();
    for (std::size_t i = 0; i < batch.weights.size(); ++i) sums.add(batch.results[i], batch.weights[i]);
    lost |= trace.lost && std::ranges::count(batch.results, *trace.lost) != 0;
    budget.spend(static_cast<std::uint64_t>(steps) * batch.weights.size());
    batch.dice.clear();
    batch.weights.clear();
  };
  const auto start = [&] {
    Batch<W>& batch = batches[filling];
    batch.results.resize(batch.weights.size());
    // Where no thread can be had, the batch runs when it is waited for.
    const auto policy = threads == 1 ? std::launch::deferred : std::launch::async | std::launch::deferred;
    batch.running = std::async(policy, [&] { kernel.run(batch.dice, batch.results); });
    filling = (filling + 1) % threads;
    add_up(batches[filling]);
  };

  double done = 0;
  odometer.turn([&](std::span<const dice::Drawn> drawn, std::size_t, const W& weight, const W& factor) {
    Batch<W>& batch = batches[filling];
    for (const dice::Drawn& argument : drawn) {
      const std::size_t count = argument.roll.size();
      for (std::size_t i = 0; i < count; ++i)
        batch.dice.push_back(argument.roll[odometer.highest_first() ? i : count - 1 - i]);
    }
    batch.weights.push_back(weight * factor);
    if (batch.weights.size() < size) return true;
    start();
    done += static_cast<double>(size);
    budget.report("trying every roll", done <= odometer.combinations() ? done / odometer.combinations() : -1);
    return !lost;
  });
  start();
  for (unsigned i = 1; i < threads; ++i) add_up(batches[(filling + i) % threads]);
  budget.report({}, -1);
  return lost ? std::nullopt : std::optional(sums.take());
}

template std::optional<Table<Real>> run_columns(circuit::Trace&, Odometer<Real>&, double);
template std::optional<Table<Natural>> run_columns(circuit::Trace&, Odometer<Natural>&, double);

}  // namespace oddsmith::exact
