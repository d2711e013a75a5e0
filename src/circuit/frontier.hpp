#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "circuit/states.hpp"

namespace oddsmith::circuit {

class Frontiers;

/// Marks for a rewriting that depends only on some numbers given to the frontier. What is made of a term is kept for
/// every later rewriting that gives the same numbers to that term's own frontier.
class FrontierMarks {
 public:
  explicit FrontierMarks(Frontiers& frontiers) : frontiers_(frontiers) {}

  /// Starts a rewriting. Its numbers must be set in `given` before any term is looked up.
  void start() {
    given.clear();
    current_.clear();
  }
  const Id* find(Id id) {
    const auto found = marks_.find(key(id));
    return found != marks_.end() ? &found->second : nullptr;
  }
  Id set(Id id, Id value) { return marks_[key(id)] = value; }

  void clear() {
    marks_.clear();
    contexts_.clear();
  }
  [[nodiscard]] std::size_t bytes() const { return 20 * marks_.bucket_count() + contexts_.bytes(); }

  Marks given;

 private:
  std::uint64_t key(Id id);

  Frontiers& frontiers_;
  States contexts_;  ///< Each a frontier, and then its numbers.
  Marks current_;    ///< The context of each frontier in this rewriting.
  std::vector<Outcome> context_;
  boost::unordered_flat_map<std::uint64_t, Id> marks_;
};

/// Finds where the known meets the pending in a term. A loop's plans differ only in how many turns are left, so they
/// share all but the top of their terms, and each costs only as much as is new in it.
class Frontiers {
 public:
  explicit Frontiers(Circuit& circuit) : circuit_(circuit) { clear(); }

  /// The number of the term's frontier, which is 0 if that is empty.
  std::uint32_t of(Id id) {
    if (!circuit_[id].pending || circuit_[id].reads_dice()) return 0;
    const auto* known = numbers_.find(id);
    return known != nullptr ? *known : numbers_.set(id, find(id));
  }

  /// The pending terms with a known operand that is not a constant, and the tests of such terms. Valid until `of`.
  [[nodiscard]] std::span<const Outcome> terms(std::uint32_t frontier) const { return lists_[frontier].subspan(1); }

  /// The plan that has a slot for each known operand on the frontier. Those of a sum or an extreme share one. What the
  /// slots are to hold, from slot 1 on, is added to `values`.
  Id lift(Id root, std::vector<Id>& values);

  void clear();
  [[nodiscard]] std::size_t bytes() const { return lists_.bytes() + plans_.bytes(); }

 private:
  [[nodiscard]] bool needs_slot(Id operand) const {
    return !circuit_[operand].pending && circuit_[operand].kind != Kind::constant;
  }
  std::uint32_t find(Id id);
  Id plan_of(Id id);

  Circuit& circuit_;
  Marks numbers_;
  States lists_;  ///< Each starts with its length.
  std::vector<Outcome> list_;
  Marks listed_;
  FrontierMarks plans_{*this};  ///< Given the first slot of each term on the frontier.
};

}  // namespace oddsmith::circuit
