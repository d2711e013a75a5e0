#pragma once

#include <span>

#include "lang/shared_sequence.hpp"

namespace oddsmith::lang {

/// A shape's number in a run's `Shapes`.
using ShapeId = std::uint32_t;
inline constexpr ShapeId number_shape = 0;

/// A number, a sequence or dice. Copying one allocates nothing.
class Value {
 public:
  enum class Kind : std::uint8_t { unset, number, sequence, die };

  Value() : number_(0) {}
  explicit Value(Outcome number, ShapeId shape = number_shape) : kind_(Kind::number), shape_(shape), number_(number) {}
  explicit Value(dice::Die die, ShapeId shape = number_shape) : kind_(Kind::die), shape_(shape), die_(std::move(die)) {}
  Value(SharedSequence::Pointer sequence, ShapeId shape)
      : kind_(Kind::sequence), shape_(shape), sequence_(sequence.detach()) {}
  Value(ItemList&& items, ShapeId shape, Budget& budget) : Value(new SharedSequence(std::move(items), budget), shape) {}

  Value(const Value& other) { copy(other); }
  Value(Value&& other) noexcept { steal(other); }
  Value& operator=(const Value& other) {
    if (this != &other) release(), copy(other);
    return *this;
  }
  Value& operator=(Value&& other) noexcept {
    if (this != &other) release(), steal(other);
    return *this;
  }
  ~Value() { release(); }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] ShapeId shape() const { return shape_; }
  [[nodiscard]] bool is_set() const { return kind_ != Kind::unset; }
  [[nodiscard]] bool is_number() const { return kind_ == Kind::number; }
  [[nodiscard]] bool is_plain_number() const { return is_number() && shape_ == number_shape; }
  [[nodiscard]] bool is_sequence() const { return kind_ == Kind::sequence; }
  [[nodiscard]] bool is_die() const { return kind_ == Kind::die; }

  [[nodiscard]] Outcome number() const { return number_; }
  [[nodiscard]] const dice::Die& die() const { return die_; }
  /// The items of a sequence. A number is a sequence of one.
  [[nodiscard]] std::span<const Outcome> items() const {
    return is_number() ? std::span<const Outcome>(&number_, 1) : sequence_->items();
  }
  [[nodiscard]] std::size_t item_count() const { return is_number() ? 1 : sequence_->size(); }
  [[nodiscard]] SharedSequence& sequence() const { return *sequence_; }

  // These keep the same storage if nothing else refers to it.
  /// Becomes this sequence.
  void assign(std::span<const Outcome> items, ShapeId shape, Budget& budget);
  /// Adds items to the end of a sequence.
  void extend(std::span<const Outcome> more, ShapeId shape, Budget& budget);

  [[nodiscard]] std::size_t hash() const {
    return kind_ <= Kind::number ? number_ : is_die() ? die_->hash : sequence_->hash();
  }
  /// For remembering calls: equal values are interchangeable. Dice are equal when they are the same node.
  bool operator==(const Value& other) const {
    if (kind_ != other.kind_ || shape_ != other.shape_) return false;
    return kind_ <= Kind::number ? number_ == other.number_
           : is_die()            ? die_ == other.die_
                                 : *sequence_ == *other.sequence_;
  }

 private:
  void copy(const Value& other) {
    kind_ = other.kind_;
    shape_ = other.shape_;
    if (kind_ <= Kind::number) {
      number_ = other.number_;
    } else if (kind_ == Kind::sequence) {
      sequence_ = other.sequence_;
      intrusive_ptr_add_ref(sequence_);
    } else {
      std::construct_at(&die_, other.die_);
    }
  }

  void steal(Value& other) {
    kind_ = std::exchange(other.kind_, Kind::unset);
    shape_ = other.shape_;
    if (kind_ <= Kind::number) {
      number_ = other.number_;
    } else if (kind_ == Kind::sequence) {
      sequence_ = other.sequence_;
    } else {
      std::construct_at(&die_, std::move(other.die_));
    }
    other.number_ = 0;
  }

  void release() {
    if (kind_ <= Kind::number) return;
    if (kind_ == Kind::die) {
      std::destroy_at(&die_);
    } else {
      intrusive_ptr_release(sequence_);
    }
  }

  Kind kind_ = Kind::unset;
  ShapeId shape_ = number_shape;
  union {
    Outcome number_;
    SharedSequence* sequence_;
    dice::Die die_;
  };
};

}  // namespace oddsmith::lang
