#include "lang/value.hpp"

namespace oddsmith::lang {

void Value::assign(std::span<const Outcome> items, ShapeId shape, Budget& budget) {
  if (is_sequence() && sequence_->can_change() && sequence_->size() == items.size()) {
    sequence_->overwrite(items);
    shape_ = shape;
  } else {
    *this = Value(ItemList(items.begin(), items.end()), shape, budget);
  }
}

void Value::extend(std::span<const Outcome> more, ShapeId shape, Budget& budget) {
  if (!sequence_->can_change()) *this = Value(ItemList(items().begin(), items().end()), shape, budget);
  budget.spend(more.size());
  sequence_->extend(more);
  shape_ = shape;
}

}  // namespace oddsmith::lang
