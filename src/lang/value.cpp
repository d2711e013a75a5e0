#include "lang/value.hpp"

#include "base/hash.hpp"

namespace oddsmith::lang {

Value::Value(std::vector<Outcome> items, ShapeId shape, Budget& budget) : shape_(shape), number_(0) {
  // Counting a short sequence would cost more than making it, and whatever holds many of them counts for them.
  constexpr std::size_t shortest_counted = 64;
  budget.spend(items.size());
  Reservation memory;
  if (items.size() >= shortest_counted) memory = Reservation(budget, items.capacity() * sizeof(Outcome));
  sequence_ = new Sequence{std::move(items), std::move(memory), 1, 0, {}};
  kind_ = Kind::sequence;
}

void Value::free_sequence() { delete sequence_; }

void Value::assign(std::span<const Outcome> items, ShapeId shape, Budget& budget) {
  if (!is_sequence() || sequence_->references != 1 || sequence_->items.size() != items.size()) {
    *this = Value({items.begin(), items.end()}, shape, budget);
    return;
  }
  std::ranges::copy(items, sequence_->items.begin());
  sequence_->hash = 0;
  sequence_->die = {};
  shape_ = shape;
}

std::size_t Value::hash() const {
  if (is_die()) return die_->hash;
  if (!is_sequence()) return number_;
  if (sequence_->hash == 0) {
    std::size_t hash = 1;
    for (const Outcome item : sequence_->items) hash = mix_hash(hash, item);
    sequence_->hash = hash;
  }
  return sequence_->hash;
}

bool Value::operator==(const Value& other) const {
  if (kind_ != other.kind_ || shape_ != other.shape_) return false;
  if (is_sequence()) return sequence_ == other.sequence_ || sequence_->items == other.sequence_->items;
  return is_die() ? die_ == other.die_ : number_ == other.number_;
}

}  // namespace oddsmith::lang
