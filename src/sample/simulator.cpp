// Shares blocks of trials among threads. The calling thread works too, and is the one that calls the watcher.

#include "sample/simulator.hpp"

#include <algorithm>
#include <future>
#include <mutex>

#include "base/thread_stack.hpp"
#include "sample/blocks.hpp"
#include "sample/worker.hpp"

namespace oddsmith::sampling {
namespace {

using Clock = std::chrono::steady_clock;

// Less work than this is done before another thread would be ready to help.
constexpr std::chrono::microseconds worth_a_thread(1000);
constexpr std::chrono::milliseconds time_between_polls(20);
// A thread takes about this much work at a time, so that threads seldom meet at the lock.
constexpr std::chrono::microseconds time_for_a_turn(200);
// The helpers' models may take the memory limit divided by this.
constexpr std::size_t share_for_copies = 16;

/// The trials of one run that have yet to be taken.
class Queue {
 public:
  Queue(TrialRange trials, std::vector<TrialRange>& finished)
      : all_(trials), next_(trials.first), finished_(finished) {}

  /// Records what a thread has done, and gives it up to this many blocks more. They are none when the run is over.
  TrialRange exchange(TrialRange done, std::uint64_t blocks) {
    const std::lock_guard lock(mutex_);
    add_range(finished_, done);
    if (error_ || next_ == all_.end() || blocks == 0) return {};
    const std::uint64_t first = next_;
    for (; blocks > 0 && next_ < all_.end(); --blocks) next_ = std::min(block_of(next_).end(), all_.end());
    return {first, next_ - first};
  }

  /// Ends the run with the exception that is being handled, unless it has ended so already.
  void fail() {
    const std::lock_guard lock(mutex_);
    if (!error_) error_ = std::current_exception();
  }

  [[nodiscard]] double share_before(std::uint64_t trial) const {
    return static_cast<double>(trial - all_.first) / all_.count;
  }
  [[nodiscard]] std::exception_ptr error() const { return error_; }

 private:
  std::mutex mutex_;
  TrialRange all_;
  std::uint64_t next_;
  std::vector<TrialRange>& finished_;
  std::exception_ptr error_;
};

/// Rolls blocks from the queue until there are none, and calls `after_block(next trial)` for each.
template <class AfterBlock>
void work(Worker& worker, Queue& queue, AfterBlock after_block) {
  TrialRange done;
  try {
    for (std::uint64_t blocks = 1;;) {
      const TrialRange turn = queue.exchange(std::exchange(done, {}), blocks);
      if (turn.count == 0) return;
      const Clock::time_point start = Clock::now();
      for (done.first = turn.first; done.end() < turn.end();) {
        const TrialRange part{done.end(), std::min(block_of(done.end()).end(), turn.end()) - done.end()};
        worker.roll(part);
        done.count += part.count;
        after_block(done.end());
      }
      const bool quick = turn.count >= largest_block && Clock::now() - start < time_for_a_turn;
      blocks = quick ? 2 * blocks : (blocks + 1) / 2;
    }
  } catch (...) {
    queue.fail();
    queue.exchange(done, 0);
  }
}

/// Another thread's worker, which is built on that thread.
struct Helper {
  explicit Helper(Budget& parent) : budget(parent.for_worker()) {}

  Budget budget;
  std::unique_ptr<Worker> worker;
};

}  // namespace

struct Simulator::State {
  State(std::vector<FrontEnd> fronts, const Seed& seed, Budget& budget, Settings settings)
      : front_ends(std::move(fronts)), seed(seed), budget(budget), settings(settings) {}

  void start_helpers(Queue& queue, std::vector<std::future<void>>& running) {
    // Each helper builds the models again, so large ones get few helpers.
    const std::size_t most = budget.limits().bytes / share_for_copies / std::max<std::size_t>(own.model_bytes(), 1);
    while (helpers.size() < std::min<std::size_t>(budget.threads() - 1, most)) {
      helpers.push_back(std::make_unique<Helper>(budget));
      own.expect_models(own.model_bytes());
    }
    // A helper that the system cannot start is deferred, and so never runs.
    for (const auto& helper : helpers) {
      running.push_back(std::async(std::launch::async | std::launch::deferred, [this, &queue, &self = *helper] {
        try {
          on_full_stack(self.budget, [&] {
            if (!self.worker) {
              self.worker = std::make_unique<Worker>(front_ends, seed, self.budget, settings, Worker::Role::helper);
              self.worker->expect_models((helpers.size() - 1) * own.model_bytes());
            }
            work(*self.worker, queue, [&](std::uint64_t) { self.budget.spend(10'000); });
          });
        } catch (...) {
          queue.fail();
        }
      }));
    }
  }

  std::vector<FrontEnd> front_ends;
  Seed seed;
  Budget& budget;
  Settings settings;
  Clock::time_point created = Clock::now();
  Worker own{front_ends, seed, budget, settings, Worker::Role::lead};
  Clock::duration time_to_build = Clock::now() - created;
  std::vector<std::unique_ptr<Helper>> helpers;
  std::vector<TrialRange> finished;
};

Simulator::Simulator(std::vector<FrontEnd> front_ends, const Seed& seed, Budget& budget, Settings settings)
    : state_(std::make_unique<State>(std::move(front_ends), seed, budget, settings)) {}

Simulator::~Simulator() = default;

bool Simulator::run(TrialRange trials) {
  if (trials.first > most_trials || trials.count > most_trials - trials.first) {
    throw Error(Error::Kind::usage, "the numbers of trials end at about 9.2e18");
  }
  State& state = *state_;
  Queue queue(trials, state.finished);
  std::vector<std::future<void>> running;
  const Clock::time_point start = Clock::now();
  bool alone = true;
  work(state.own, queue, [&](std::uint64_t next) {
    const double share = queue.share_before(next);
    state.budget.report("rolling", share);
    state.budget.spend(10'000);
    if (!alone) return;
    const Clock::duration spent = Clock::now() - start;
    if (spent * 8 < worth_a_thread || spent * (1 - share) <= (worth_a_thread + state.time_to_build) * share) return;
    alone = false;
    state.start_helpers(queue, running);
  });
  for (const std::future<void>& helper : running) {
    while (helper.wait_for(time_between_polls) == std::future_status::timeout) {
      try {
        state.budget.poll();
      } catch (...) {
        queue.fail();
      }
    }
  }
  state.budget.report({}, -1);
  try {
    if (queue.error()) std::rethrow_exception(queue.error());
  } catch (const Error& error) {
    if (error.kind == Error::Kind::cancelled) return false;
    throw;
  }
  return true;
}

std::vector<Counts> Simulator::take_counts() {
  std::vector<Counts> counts;
  state_->own.hand_over(counts);
  for (const auto& helper : state_->helpers) {
    if (helper->worker) helper->worker->hand_over(counts);
  }
  return counts;
}

const std::vector<TrialRange>& Simulator::finished() const { return state_->finished; }

const Model& Simulator::model(std::size_t front_end) const { return state_->own.model(front_end); }

std::vector<Span> Simulator::solved_exactly(std::size_t front_end) const {
  const auto places = state_->own.sampler(front_end).solved_exactly();
  return {places.begin(), places.end()};
}

bool add_range(std::vector<TrialRange>& ranges, TrialRange range) {
  if (range.count == 0) return true;
  auto next = std::ranges::upper_bound(ranges, range.first, {}, &TrialRange::end);
  if (next != ranges.end() && next->first < range.end()) return false;
  if (next != ranges.end() && next->first == range.end()) {
    range.count += next->count;
    next = ranges.erase(next);
  }
  if (next != ranges.begin() && std::prev(next)->end() == range.first) {
    std::prev(next)->count += range.count;
  } else {
    ranges.insert(next, range);
  }
  return true;
}

}  // namespace oddsmith::sampling
