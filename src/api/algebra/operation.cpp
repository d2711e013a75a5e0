#include "api/algebra/operation.hpp"

namespace oddsmith::algebra {

Operation::~Operation() {
  // Loops build chains far deeper than the call stack, so the outermost destructor frees all the operations in turn.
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

bool Operation::needs_dice_of(std::size_t operand) const {
  using namespace rule;
  return match<bool>(
      rule, [&](AnyOf<MixedPool, Keep, Count, Explode, Reroll>) { return operands[operand].pool_size().has_value(); },
      [&](const Map& map) { return map.reading == dice::Argument::Reading::roll && operand == 0; },
      [](AnyOf<Range, Faces, Solved, Notation, Pool, Hand, Repeat, Sum, Binary>) { return false; });
}

std::optional<Distribution> Operation::recall(bool exact) const {
  const std::scoped_lock lock(mutex_);
  return answers_[exact];
}

void Operation::remember(const Distribution& answer, bool exact) const {
  const std::scoped_lock lock(mutex_);
  answers_[exact] = answer;
}

void Operation::forget_private(std::size_t operand) const {
  const auto& operation = operands[operand].operation_;
  if (operation.use_count() > 1) return;
  const std::scoped_lock lock(operation->mutex_);
  operation->answers_ = {};
}

}  // namespace oddsmith::algebra
