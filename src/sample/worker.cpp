#include "sample/worker.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "oddsmith/random/shuffle.hpp"
#include "sample/blocks.hpp"
#include "sample/survey.hpp"

namespace oddsmith::sampling {
namespace {

constexpr double most_dice_in_a_trial = 1e10;
constexpr std::size_t most_cached_bytes = 512 << 20;
constexpr std::size_t bytes_per_count = 32;

/// An accumulator lays out up to 1,024 neighbours of its first outcome, however few of them come up.
std::size_t bytes_to_start_counting(std::span<const std::pair<Outcome, std::uint64_t>> counts) {
  if (counts.empty()) return 0;
  const auto [low, high] = std::ranges::minmax(counts);
  return 2 * sizeof(exact::Natural) * std::min<std::uint64_t>(exact::distance(low.first, high.first), 1024);
}

/// Runs `work`, and gives a fault that has no place that of the die.
template <class Work>
void at_die(const Source& source, const dice::Die& die, Work work) {
  source.locating([&] { blaming(die->where, work); });
}

}  // namespace

Worker::Worker(std::span<const FrontEnd> front_ends, const Seed& seed, Budget& budget, Settings settings, Role role)
    : front_ends_(front_ends), budget_(budget), settings_(settings), role_(role), memory_(budget) {
  const std::size_t used = budget_.used_bytes();
  build();
  model_bytes_ = bytes_when_built_ - std::min(used, bytes_when_built_);
  Rng seeds(seed);
  for (std::size_t i = 0; i < worlds_.size(); ++i) {
    for (const dice::Die& die : model(i).dice) {
      const Survey found = survey(die);
      at_die(front_ends_[i].source, die, [&] {
        if (found.dice <= most_dice_in_a_trial) return;
        refuse({}, fmt::format("each trial would roll at least {} dice, and the most is {}", format_count(found.dice),
                               format_count(most_dice_in_a_trial)));
      });
      tallies_.push_back({seeds.draw_seed(), found.reach, exact::Accumulator<exact::Natural>(counting_)});
    }
  }
}

void Worker::build() {
  if (role_ == Role::helper) worlds_.clear();
  worlds_.resize(front_ends_.size());
  for (std::size_t i = 0; i < worlds_.size(); ++i) {
    auto world = std::make_unique<World>(budget_, settings_);
    world->model = front_ends_[i].source.locating([&] {
      return budget_.within_seconds(settings_.exact_seconds,
                                    [&] { return front_ends_[i].build(world->graph, world->sampler); });
    });
    world->sampler.defer_from_now();
    worlds_[i] = std::move(world);
  }
  bytes_when_built_ = budget_.used_bytes() - memory_.bytes();
}

void Worker::roll(TrialRange trials) {
  // Tables and memos grow as new rolls turn up. Starting afresh bounds them, and does so before any of them has to
  // forget a part of what it holds, which could change how trials are grouped.
  const std::size_t room = std::min(most_cached_bytes, budget_.limits().bytes / 16);
  const bool was_stopped = !worlds_.empty() && !worlds_.back();
  if (was_stopped || budget_.used_bytes() - memory_.bytes() > bytes_when_built_ + room) build();

  const TrialRange block = block_of(trials.first);
  auto tally = tallies_.begin();
  // The tallies grow within a block, where they cannot be refused, so they are charged for room to double.
  std::size_t bytes = 2 * counting_.used_bytes();
  for (std::size_t i = 0; i < worlds_.size(); ++i) {
    Roller& roller = worlds_[i]->roller;
    for (const dice::Die& die : model(i).dice) {
      tally->in_block.clear();
      if (!die->empty() && tally->numbered.block != block) {
        roller.restart(tally->seed, block.first);
        const Sink note = [&](Outcome outcome, std::uint64_t times) { tally->in_block.emplace_back(outcome, times); };
        at_die(front_ends_[i].source, die, [&] { roller.count(*die, block.count, note); });
        if (const std::size_t index = &die - model(i).dice.data(); model(i).is_coded(index))
          spell_block(*tally, model(i), index);
        if (trials != block) number_trials(*tally, block);
      }
      if (tally->numbered.block == block) keep_part(*tally, trials);
      if (trials.first == block.first || trials.end() == block.end()) tally->numbered = {};
      bytes += bytes_per_count * (tally->in_block.size() + tally->numbered.trials.size());
      if (tally->before.untouched()) bytes += bytes_to_start_counting(tally->in_block);
      ++tally;
    }
  }
  memory_.resize(bytes + spelled_bytes_);
  for (Tally& each : tallies_) {
    for (const auto& [outcome, times] : each.in_block) each.before.add(outcome, exact::Natural(times));
  }
}

void Worker::spell_block(Tally& tally, const Model& model, std::size_t die) {
  for (auto& [outcome, times] : tally.in_block) {
    const auto [entry, is_new] = tally.places.try_emplace(model.spell(die, outcome), tally.spellings.size());
    if (is_new) {
      tally.spellings.push_back(&entry->first);
      spelled_bytes_ += 3 * (96 + entry->first.size() * sizeof(std::int64_t));
    }
    outcome = entry->second;
  }
}

/// A block is rolled as counts. Independent trials are as likely to come in one order as in any other, so a shuffle
/// gives each its number.
void Worker::number_trials(Tally& tally, TrialRange block) {
  auto& [numbered, counts, trials] = tally.numbered = {block, std::move(tally.in_block), {}};
  std::ranges::sort(counts, [&](const auto& a, const auto& b) {
    return tally.spellings.empty() || a.first == b.first ? a < b
                                                         : *tally.spellings[a.first] < *tally.spellings[b.first];
  });
  trials.reserve(block.count);
  for (std::uint32_t i = 0; i < counts.size(); ++i) trials.insert(trials.end(), std::exchange(counts[i].second, 0), i);
  Rng rng(tally.seed, block.first + 1);  // No block starts at an odd number.
  oddsmith::shuffle(trials, rng);
}

void Worker::keep_part(Tally& tally, TrialRange part) {
  auto& [block, counts, trials] = tally.numbered;
  const auto taken = std::span(trials).subspan(part.first - block.first, part.count);
  for (const std::uint32_t i : taken) ++counts[i].second;
  tally.in_block.clear();
  for (auto& [outcome, times] : counts) {
    if (times != 0) tally.in_block.emplace_back(outcome, std::exchange(times, 0));
  }
}

void Worker::hand_over(std::vector<Counts>& counts) {
  counts.resize(tallies_.size());
  for (std::size_t i = 0; i < tallies_.size(); ++i) {
    exact::Table<exact::Natural> table = tallies_[i].before.take();
    Counts mine{.outcomes = std::move(table.outcomes), .counts = {}, .reach = tallies_[i].reach};
    mine.counts.reserve(table.weights.size());
    for (const exact::Natural& count : table.weights) mine.counts.push_back(count.word());
    if (const auto& spellings = tallies_[i].spellings; !spellings.empty()) {
      for (std::size_t j = 0; j < mine.counts.size(); ++j) mine.spelled[*spellings[mine.outcomes[j]]] = mine.counts[j];
      mine.outcomes.clear(), mine.counts.clear();
    }
    counts[i].merge(mine);
  }
  memory_.resize(0);
}

}  // namespace oddsmith::sampling
