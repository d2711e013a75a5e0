#include "lang/value.hpp"

namespace oddsmith::lang {

void Value::assign(std::span<const Outcome> items, ShapeId shape, Budget& budget) {
  if (is_sequence() && sequence_->overwrite(items)) {
    shape_ = shape;
  } else {
    *this = Value(ItemList(items.begin(), items.end()), shape, budget);
  }
}

}  // namespace oddsmith::lang
