#pragma once

#include "lang/player.hpp"
#include "play/machine.hpp"

namespace oddsmith::play {

/// Gathers the choices that a backward pass settles, for the report of best moves.
class StrategyLog {
 public:
  struct Option {
    std::uint32_t name;
    double mean;
  };

  StrategyLog(World& world, std::span<const lang::Filter> filters)
      : world_(world), filters_(filters), memory_(world.budget) {}

  /// Whether a choice in this state would be listed.
  bool wants(const Machine& machine, Node state);
  /// Whether one might be, in a state that keeps the variables of this one.
  bool may_want_from(const Machine& machine, Node state);
  void add(const Machine& machine, Node choice, Fork fork, std::vector<Option> options, std::uint32_t best);

  /// One for each place in the text where there has been a choice.
  std::vector<lang::Choices> tables(const Machine& machine);

 private:
  struct Entry {
    Node state;
    std::vector<Option> options;
    std::uint32_t best;
  };
  struct Chart {
    std::vector<Entry> entries;
    bool minimises = false;
  };

  /// How many of the filters a state passes, or nothing if it fails one.
  std::optional<std::size_t> passed(const Machine& machine, Node state);
  bool matches(std::size_t filter, Word word);
  lang::Choices listed(const Machine& machine, const Point& point, Chart& chart);

  World& world_;
  std::span<const lang::Filter> filters_;
  Reservation memory_;
  boost::unordered_flat_map<std::pair<std::size_t, Word>, bool> matches_;
  std::map<const Point*, Chart> charts_;
  std::size_t size_ = 0;
  bool is_whole_ = true;
};

}  // namespace oddsmith::play
