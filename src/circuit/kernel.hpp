#pragma once

#include "circuit/code.hpp"

namespace oddsmith::circuit {

/// A circuit compiled to run on many branches side by side, in the narrowest lanes that its bounds allow. It only
/// reads the circuit, so any number of threads may run it at once.
class Kernel {
 public:
  /// `root` must hold no record.
  Kernel(Circuit& circuit, Id root);

  /// About what one branch costs.
  static double steps(const Circuit& circuit, Id root);

  /// The dice in one branch.
  [[nodiscard]] std::size_t width() const { return width_; }
  /// What one thread needs.
  [[nodiscard]] std::size_t bytes() const { return slots_ * lanes * sizeof(Outcome); }

  /// Works out the root for each branch. `dice` has `width` for each: the arguments in turn, each descending.
  void run(std::span<const Outcome> dice, std::span<Outcome> results) const;

 private:
  static constexpr std::size_t lanes = 64;

  /// What is read of one source.
  struct Reading {
    std::size_t source;
    std::vector<std::pair<std::uint32_t, Id>> inputs;  ///< Each with its slot.
  };

  template <class Lane>
  void run_in(std::span<const Outcome> dice, std::span<Outcome> results) const;
  void find_faces(std::size_t source, std::span<const Outcome> dice, std::vector<std::uint32_t>& faces) const;

  const Circuit& circuit_;
  std::size_t width_ = 0;
  std::vector<std::size_t> starts_;  ///< Of each argument in a branch.
  std::vector<Reading> readings_;
  std::size_t inputs_ = 0;
  std::vector<Instruction> code_;
  std::size_t slots_ = 0;
  std::uint32_t result_ = 0;
  Outcome reach_ = 0;  ///< The largest magnitude of any term.
};

}  // namespace oddsmith::circuit
