#pragma once

#include <memory>
#include <span>
#include <vector>

#include "exact/tables/accumulator.hpp"
#include "sample/roller.hpp"
#include "sample/simulator.hpp"

namespace oddsmith::sampling {

/// One thread's part of a simulation: its own models, and the counts of the trials that it has rolled.
class Worker {
 public:
  /// The models of the lead describe the result, so they last even if it is stopped while it builds them again.
  enum class Role : std::uint8_t { lead, helper };

  Worker(std::span<const FrontEnd> front_ends, const Seed& seed, Budget& budget, Settings settings, Role role);

  /// Counts some trials of one block. If it throws, none of them is counted.
  void roll(TrialRange trials);

  /// Adds its counts to these, one for each die, and forgets them.
  void hand_over(std::vector<Counts>& counts);

  /// What its models took when they were first built.
  [[nodiscard]] std::size_t model_bytes() const { return model_bytes_; }
  /// Says what other workers' models may take from now on, which is not to be mistaken for the growth of caches.
  void expect_models(std::size_t bytes) { bytes_when_built_ += bytes; }

  [[nodiscard]] const Model& model(std::size_t front_end) const { return *worlds_[front_end]->model; }
  [[nodiscard]] const Sampler& sampler(std::size_t front_end) const { return worlds_[front_end]->sampler; }

 private:
  struct World {
    World(Budget& budget, Settings settings) : graph(budget), sampler(graph, settings) {}

    dice::Graph graph;
    Sampler sampler;
    Roller roller{sampler};
    std::unique_ptr<Model> model;
  };

  using BlockCounts = std::vector<std::pair<Outcome, std::uint64_t>>;

  /// A block whose trials have their numbers.
  struct Numbered {
    TrialRange block;
    BlockCounts counts;                 ///< Ascending.
    std::vector<std::uint32_t> trials;  ///< The place in `counts` of each.
  };

  /// The counts of one die.
  struct Tally {
    Seed seed;
    Reach reach;
    exact::Accumulator<exact::Natural> before;
    BlockCounts in_block = {};
    /// For a coded die, the outcomes above are places in `spellings`.
    std::map<std::vector<std::int64_t>, Outcome> places = {};
    std::vector<const std::vector<std::int64_t>*> spellings = {};
    Numbered numbered = {};  ///< Kept while short runs, one after another, each take a part of the block.
  };

  void build();
  void spell_block(Tally& tally, const Model& model, std::size_t die);
  static void number_trials(Tally& tally, TrialRange block);
  static void keep_part(Tally& tally, TrialRange part);

  std::span<const FrontEnd> front_ends_;
  Budget& budget_;
  Settings settings_;
  Role role_;
  std::vector<std::unique_ptr<World>> worlds_;
  std::size_t model_bytes_ = 0;
  std::size_t bytes_when_built_ = 0;  ///< In use by the whole run, apart from this worker's counts.
  /// For the tallies. It never throws, so that a block is counted whole or not at all.
  Budget counting_{{.seconds = Limits::no_time_limit, .bytes = Limits::no_memory_limit, .watcher = nullptr}};
  std::vector<Tally> tallies_;
  std::size_t spelled_bytes_ = 0;
  Reservation memory_;
};

}  // namespace oddsmith::sampling
