// Shuffling beyond the cache. Give every item a random label, gather the items of each label in a bucket, and shuffle
// each bucket: every order is then as likely (Rao and Sandelius). The gathering touches memory at only 255 slowly
// moving points, and is done in place as in Penschuck, "Engineering Shared-Memory Parallel Shuffling to Generate Random
// Permutations In-Place":
//
// 1. Guess that the buckets will be equal, and label and place items until one is full. Nearly all are placed by then.
//    For threads, every bucket is cut into stripes, and each task works on its own stripe of all the buckets.
// 2. Draw the labels of the rest. Now the true sizes are known, so slide each bucket's items to where it really lies.
// 3. Place the rest.
//
// An item is always chosen before its label is looked at, and no valid label that was looked at is thrown away. So the
// labels are independent and uniform, which is all that fairness needs. Each task has a numbered stream to itself.

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <future>
#include <thread>
#include <vector>

#include "oddsmith/random/swaps.hpp"

namespace oddsmith::detail {
namespace {

template <class Task>
void run_tasks(std::size_t count, unsigned threads, const Task& task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < count; i = next++) task(i);
  };
  std::vector<std::future<void>> workers;
  // A worker that the system cannot start is deferred, and finds nothing left to do.
  for (std::size_t i = 1; i < std::min<std::size_t>(threads, count); ++i) {
    workers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (auto& worker : workers) worker.get();
}

struct Run {
  std::size_t begin;
  std::size_t size;

  [[nodiscard]] std::size_t end() const { return begin + size; }
};

class ScatterShuffle {
 public:
  ScatterShuffle(const Items& items, Run whole, const Seed& seed, const ShufflePlan& plan)
      : items_(items),
        whole_(whole),
        seed_(seed),
        plan_(plan),
        stripes_(std::clamp<std::size_t>(std::bit_floor(whole.size / plan.least_stripe), 1, most_stripes)) {}

  void run(unsigned threads) {
    run_tasks(stripes_.size(), threads, [&](std::size_t stripe) { place_most(stripe); });
    const std::vector<Run> buckets = place_rest(join_stripes());
    run_tasks(buckets.size(), threads, [&](std::size_t bucket) {
      Rng rng(seed_, bucket);
      if (buckets[bucket].size <= plan_.most_direct) {
        items_.fisher_yates(buckets[bucket].begin, buckets[bucket].size, rng);
      } else {
        ScatterShuffle(items_, buckets[bucket], rng.draw_seed(), plan_).run(1);
      }
    });
  }

 private:
  static constexpr std::size_t most_stripes = 64;
  static constexpr std::uint64_t rest_stream = Buckets::most;
  static constexpr std::uint64_t first_stripe_stream = rest_stream + 1;

  /// Where a stripe of a bucket is guessed to begin.
  [[nodiscard]] std::size_t guess(std::size_t bucket, std::size_t stripe) const {
    const std::size_t cell = bucket * stripes_.size() + stripe;
    const std::size_t cells = plan_.buckets * stripes_.size();
    return whole_.begin + static_cast<std::size_t>(__uint128_t{whole_.size} * cell / cells);
  }

  /// Fills nearly all of `room` with labels, and returns that part. The one value that names no bucket is dropped.
  std::span<std::uint8_t> draw_labels(std::span<std::uint8_t> room, Rng& rng) const {
    rng.fill(room);
    if (plan_.buckets != Buckets::most) {
      for (std::uint8_t& label : room) label &= plan_.buckets;
    }
    std::uint8_t* at = room.data();
    std::uint8_t* end = at + room.size();
    while ((at = static_cast<std::uint8_t*>(std::memchr(at, static_cast<int>(plan_.buckets), end - at))) != nullptr) {
      *at = *--end;
    }
    return {room.data(), end};
  }

  void place_most(std::size_t stripe) {
    Buckets& buckets = stripes_[stripe];
    for (std::size_t bucket = 0; bucket < plan_.buckets; ++bucket) {
      buckets.heads[bucket] = guess(bucket, stripe);
      buckets.ends[bucket] = guess(bucket, stripe + 1);
    }
    const auto full = [&](std::size_t bucket) { return buckets.heads[bucket] == buckets.ends[bucket]; };
    for (std::size_t bucket = 0; bucket < plan_.buckets; ++bucket) {
      if (full(bucket)) return;
    }
    Rng rng(seed_, first_stripe_stream + stripe);
    alignas(64) std::array<std::uint8_t, Rng::batch_words * sizeof(std::uint64_t)> room;
    while (true) {
      const auto labels = draw_labels(room, rng);
      const std::size_t used = items_.scatter(buckets.ends[0] - 1, labels, buckets);
      if (used > 0 && full(labels[used - 1])) return;
    }
  }

  /// Moves a run of placed items over unplaced ones. Their order does not matter, so only one end has to move.
  void slide(Run& run, std::size_t to) const {
    const std::size_t moved = std::min(run.size, to < run.begin ? run.begin - to : to - run.begin);
    if (to < run.begin) {
      items_.swap_runs(to, run.end() - moved, moved);
    } else {
      items_.swap_runs(run.begin, to + run.size - moved, moved);
    }
    run.begin = to;
  }

  /// Makes one run of each bucket's placed items.
  [[nodiscard]] std::vector<Run> join_stripes() const {
    std::vector<Run> placed(plan_.buckets);
    for (std::size_t bucket = 0; bucket < plan_.buckets; ++bucket) {
      placed[bucket] = {guess(bucket, 0), 0};
      for (std::size_t stripe = 0; stripe < stripes_.size(); ++stripe) {
        const std::size_t begin = guess(bucket, stripe);
        Run part{begin, stripes_[stripe].heads[bucket] - begin};
        slide(part, placed[bucket].end());
        placed[bucket].size += part.size;
      }
    }
    return placed;
  }

  /// Returns the finished buckets.
  [[nodiscard]] std::vector<Run> place_rest(std::vector<Run> placed) const {
    std::size_t unplaced = whole_.size;
    for (const Run& run : placed) unplaced -= run.size;
    std::vector<std::uint8_t> labels(unplaced);
    Rng rng(seed_, rest_stream);
    for (std::span<std::uint8_t> room = labels; !room.empty();) room = room.subspan(draw_labels(room, rng).size());

    std::vector<Run> finished = placed;
    for (const std::uint8_t label : labels) ++finished[label].size;
    for (std::size_t i = 0; i < finished.size(); ++i) finished[i].begin = i == 0 ? whole_.begin : finished[i - 1].end();

    // In these two orders no run meets another.
    for (std::size_t i = 0; i < placed.size(); ++i) {
      if (finished[i].begin < placed[i].begin) slide(placed[i], finished[i].begin);
    }
    for (std::size_t i = placed.size(); i-- > 0;) slide(placed[i], finished[i].begin);

    Buckets buckets;
    for (std::size_t i = 0; i < placed.size(); ++i) {
      buckets.heads[i] = placed[i].end();
      buckets.ends[i] = finished[i].end();
    }
    std::span<const std::uint8_t> left = labels;
    for (std::size_t i = 0; i < placed.size(); ++i) {
      while (buckets.heads[i] < buckets.ends[i])
        left = left.subspan(items_.scatter(buckets.ends[i] - 1, left, buckets));
    }
    return finished;
  }

  const Items& items_;
  Run whole_;
  Seed seed_;
  ShufflePlan plan_;
  std::vector<Buckets> stripes_;
};

}  // namespace

void scatter_shuffle(const Items& items, std::size_t size, Rng& rng, unsigned threads, const ShufflePlan& plan) {
  ScatterShuffle(items, {0, size}, rng.draw_seed(), plan)
      .run(threads == 0 ? std::thread::hardware_concurrency() : threads);
}

}  // namespace oddsmith::detail
