#pragma once

#include "lang/frame.hpp"

namespace oddsmith::lang {

/// What a roll's branch gives when a `require` fails or there is no result. Dropping the branch there would
/// renormalise that one roll, so it is carried up as an outcome, and the call's outermost expansion filters it out.
using dice::rejected_outcome;

/// A call's body, as the solver runs it for each branch. The call's frame must be in place.
class Interpreter::CallBody : public dice::Body {
 public:
  /// What the branches have shown so far. A captured body goes on adding to it.
  struct Findings {
    ShapeId shape = unknown_shape;
    bool passed_until = false;
    bool taken_for_numbers = false;  ///< The call has returned, and nothing showed that its results are anything else.
  };

  /// `caller` is the position from which the call was made.
  CallBody(Interpreter& interpreter, const Call& call, Position caller, const Frame* frame);

  dice::Branch run(std::span<const dice::Drawn> drawn, std::size_t changed) override;
  std::shared_ptr<Body> capture() override;
  bool trace(circuit::Trace& trace, double branches) override;
  void chosen(const dice::Method& method) override;

  /// Lets the branches share a memo with those of the function's previous expansion, if they are the same.
  void remember_branches();

  [[nodiscard]] std::span<const dice::Argument> expanded() const { return {expanded_.data(), expanded_.size()}; }
  [[nodiscard]] const Findings& findings() const { return shared_findings_ ? *shared_findings_ : findings_; }
  /// The shape that the call returns with.
  ShapeId conclude_shape();
  /// Whether it is a roll within another expansion of the same call.
  [[nodiscard]] bool nested() const { return call_.function.owner != nullptr && caller_.expanding; }

 private:
  friend class CapturedBody;

  dice::Branch run_afresh(std::span<const dice::Drawn> drawn, std::size_t changed);
  dice::Branch branch_of(const Value& result);

  Interpreter& interpreter_;
  const Call& call_;
  Position caller_;
  const Frame* frame_;
  Values arguments_;
  boost::container::small_vector<dice::Argument, 4> expanded_;
  boost::container::small_vector<std::size_t, 4> places_;  ///< Of each expanded argument among the parameters.
  std::shared_ptr<BranchMemo> memo_;
  Obstacle obstacle_;
  Findings findings_;
  std::shared_ptr<Findings> shared_findings_;
};

}  // namespace oddsmith::lang
