#pragma once

// A state of a sweep is what is left to compute once some dice are known. It has two parts: a plan, which is the rest
// of the circuit, and the numbers in the plan's slots. Many states share a plan, so the costly rewriting is done once
// for each plan, and leaves a few instructions that take any of its states to the next.

#include <boost/unordered/unordered_flat_map.hpp>

#include "circuit/code.hpp"

namespace oddsmith::circuit {

/// A plan, and then its slots from the first. Slot 0 is for the face in a `show`.
using State = std::span<const Outcome>;

inline Id plan_of(State state) { return static_cast<Id>(state[0]); }

/// Numbers states in the order in which they are first seen.
class States {
 public:
  std::uint32_t add(State state) {
    std::uint64_t hash = 0;
    for (const Outcome cell : state) hash = (hash + cell) * 0x9e3779b97f4a7c15;
    // States with one plan have one length.
    const std::uint32_t number = numbers_.find_or_add(hash ^ hash >> 32, [&](std::uint32_t known) {
      const Outcome* other = &cells_[starts_[known]];
      return std::ranges::all_of(state, [&](Outcome cell) { return cell == *other++; });
    });
    if (number + 1 == starts_.size()) {
      for (const Outcome cell : state) cells_.push_back(cell);
      starts_.push_back(cells_.size());
    }
    return number;
  }

  /// Valid until the next `add`.
  State operator[](std::uint32_t number) const {
    return {cells_.data() + starts_[number], cells_.data() + starts_[number + 1]};
  }
  [[nodiscard]] std::size_t size() const { return numbers_.size(); }
  [[nodiscard]] std::size_t bytes() const { return 8 * (cells_.capacity() + starts_.capacity()) + numbers_.bytes(); }

  void clear() {
    cells_.clear();
    starts_.resize(1);
    numbers_.clear();
  }

 private:
  std::vector<Outcome> cells_;
  std::vector<std::size_t> starts_{0};
  Interner numbers_;
};

/// Something that is learnt about the dice. Tables list the faces that are still open, the current one first.
struct Event {
  enum class Type : std::uint8_t {
    start,  ///< Nothing yet: the root becomes a plan.
    deal,   ///< The front die of the sources shows the current face.
    close,  ///< No more of their dice show it.
    show,   ///< The one die of a source shows some face.
  };
  Type type = Type::start;
  Set sources = 0;
  boost::container::small_vector<std::uint32_t, 4> closed = {};  ///< For each source, how many faces close.
};

/// Takes states across one event.
class Transition {
 public:
  explicit Transition(Circuit& circuit) : circuit_(circuit), compiler_(circuit) {}

  void reset(Event event);

  /// The next state, valid until the next call. For a `show`, `face` is a place in the source's tables.
  State operator()(State state, Outcome face = 0);

 private:
  /// Which way a term goes depends only on the slots, so states that answer differently can have different plans.
  struct Question {
    Id term;
    std::uint32_t bit;
    Id if_yes;
    Id if_no;  ///< The term itself if that answer settles nothing.
  };

  /// Instructions whose outputs are either the answers to questions, or the slots of the next plan.
  struct Step {
    Id term;  ///< What the questions are about, or else the next plan.
    std::uint32_t first_instruction = 0;
    std::uint32_t instructions = 0;
    std::uint32_t first_output = 0;
    std::uint32_t outputs = 0;
    std::uint32_t first_question = 0;
    std::uint32_t questions = 0;
    std::uint32_t last_next = 0;  ///< The step that followed `last_answers`, if it is not 0.
    std::uint64_t last_answers = 0;
  };

  std::uint32_t first_step(Id plan, std::size_t inputs);
  std::uint32_t next_step(std::uint32_t from, std::uint64_t answers, std::size_t inputs);
  std::uint32_t add_step(Id term, std::size_t inputs, bool ask_bounds);
  Id learn(Id input);
  Id hardened(Id difference);
  void find_questions(Id id, bool ask_bounds);
  void ask_about_bounds(Id test);
  void ask(Id term, Id test, Id if_yes, Id if_no);
  Id lift(Id id);
  Id new_slot(Id value);

  Circuit& circuit_;
  Event event_;
  Compiler compiler_;
  std::vector<Step> steps_;
  std::vector<std::uint32_t> outputs_;
  std::vector<Question> questions_;
  Marks first_steps_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> next_steps_;

  Marks rewritten_;
  Marks visited_;
  Marks answered_;
  std::vector<Id> wanted_;  ///< The outputs of the step that is being made.
  std::vector<Outcome> slots_;
  std::vector<Outcome> result_;
};

}  // namespace oddsmith::circuit
