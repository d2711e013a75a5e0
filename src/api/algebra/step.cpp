#include "api/algebra/step.hpp"

namespace oddsmith::algebra {

Step::~Step() {
  // Loops build chains far deeper than the call stack, so the outermost destructor frees all the steps in turn.
  thread_local std::vector<Die>* waiting = nullptr;
  if (waiting != nullptr) {
    for (Die& operand : operands) waiting->push_back(std::move(operand));
    return;
  }
  waiting = &operands;
  while (!operands.empty()) {
    const Die last = std::move(operands.back());
    operands.pop_back();
  }
  waiting = nullptr;
}

bool Step::needs_dice_of(std::size_t operand) const {
  switch (kind) {
    case Kind::mixed_pool:
    case Kind::keep:
    case Kind::count:
    case Kind::explode:
    case Kind::reroll: return operands[operand].pool_size().has_value();
    case Kind::map_rolls: return operand == 0;
    default: return false;
  }
}

std::optional<Distribution> Step::recall(bool exact) const {
  const std::scoped_lock lock(mutex_);
  return answers_[exact];
}

void Step::remember(const Distribution& answer, bool exact) const {
  const std::scoped_lock lock(mutex_);
  answers_[exact] = answer;
}

void Step::forget_private(std::size_t operand) const {
  const auto& step = operands[operand].step_;
  if (step.use_count() > 1) return;
  const std::scoped_lock lock(step->mutex_);
  step->answers_ = {};
}

}  // namespace oddsmith::algebra
