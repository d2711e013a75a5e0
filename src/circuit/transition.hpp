#pragma once

// A state of a sweep is what is left to compute once some dice are known. It has two parts: a plan, which is the rest
// of the circuit, and the numbers in the plan's slots. Many states share a plan, so the costly rewriting is done once
// for each plan, and leaves a few instructions that take any of its states to the next.

#include <boost/unordered/unordered_flat_map.hpp>

#include "circuit/code.hpp"
#include "circuit/frontier.hpp"

namespace oddsmith::circuit {

/// Something that is learnt about the dice. Tables list the faces in the order of dealing.
struct Event {
  enum class Type : std::uint8_t {
    start,  ///< Nothing yet: the root becomes a plan.
    deal,   ///< The front die of the sources shows the current face.
    close,  ///< No more of their dice show it.
    count,  ///< So many dice show the current face, and no more do. Only tallies of them are read.
    show,   ///< The one die of a source shows some face.
  };
  Type type = Type::start;
  Set sources = 0;
  /// For each source, the current face of a `deal`, or the first that is still open after a `close` or a `count`.
  boost::container::small_vector<std::uint32_t, 4> faces = {};
};

/// Takes states across one event.
class Transition {
 public:
  explicit Transition(Circuit& circuit) : circuit_(circuit), compiler_(circuit), frontiers_(circuit) {}

  void reset(Event event);

  /// The next state, valid until the next call. `seen` is for a `show` a place in the source's tables, and for a
  /// `count` the number of dice.
  State operator()(State state, Outcome seen = 0);

  [[nodiscard]] std::size_t bytes() const;

 private:
  /// Which way a term goes depends only on the slots, so states that answer differently can have different plans.
  struct Question {
    Id term;
    std::uint32_t bit;
    Id if_yes;
    Id if_no;  ///< The term itself if that answer settles nothing.
  };

  /// Instructions whose outputs are either the answers to questions, or the slots of the next plan.
  struct Block {
    Id term;  ///< What the questions are about, or else the next plan.
    std::uint32_t first_instruction = 0;
    std::uint32_t instructions = 0;
    std::uint32_t first_output = 0;
    std::uint32_t outputs = 0;
    std::uint32_t first_question = 0;
    std::uint32_t questions = 0;
    std::uint32_t last_next = 0;  ///< The block that followed `last_answers`, if it is not 0.
    std::uint64_t last_answers = 0;
  };

  std::uint32_t first_block(Id plan, std::size_t inputs);
  std::uint32_t next_block(std::uint32_t from, std::uint64_t answers, std::size_t inputs);
  std::uint32_t add_block(Id term, std::size_t inputs, bool ask_bounds);
  Id learn(Id input);
  TableId narrowed(TableId table, std::size_t open);
  Id hardened(Id difference);
  void ask_about_bounds(Id test);
  void ask(Id term, Id test, Id if_yes, Id if_no);

  Circuit& circuit_;
  Event event_;
  Compiler compiler_;
  std::vector<Block> blocks_;
  std::vector<std::uint32_t> outputs_;
  std::vector<Question> questions_;
  Marks first_blocks_;
  boost::unordered_flat_map<std::pair<std::uint32_t, std::uint64_t>, std::uint32_t> next_blocks_;

  Marks rewritten_;
  Marks narrowed_;  ///< Of tables.
  Frontiers frontiers_;
  FrontierMarks settled_{frontiers_};  ///< Given what replaces each term whose question was answered.
  std::vector<Id> wanted_;             ///< The outputs of the block that is being made.
  std::vector<Outcome> slots_;
  std::vector<Outcome> result_;
};

}  // namespace oddsmith::circuit
