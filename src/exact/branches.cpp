#include "exact/branches.hpp"

namespace oddsmith::exact {
namespace {

using dice::Die;

constexpr std::size_t most_searched_parts = 12;
// Dice wait so that equal ones are mixed in once, but not so many that their tables fill the memory.
constexpr std::size_t most_waiting_parts = 1024;
constexpr std::size_t most_waiting_bytes = 16 << 20;

struct Shifted {
  const Die* die;
  Outcome shift;
};

/// Sees `N + die` as the die and a shift, so that the sum needs no table of its own.
Shifted without_constant(const Die& die) {
  const auto* sum = die->as<dice::Binary>();
  if (sum == nullptr || die->attachment) return {&die, 0};
  const Outcome right = sum->right->bounds.low;
  if (sum->op == Operator::add && sum->left->constant()) return {&sum->right, sum->left->bounds.low};
  if (sum->op == Operator::add && sum->right->constant()) return {&sum->left, right};
  if (sum->op == Operator::subtract && sum->right->constant() && right != dice::lowest_outcome)
    return {&sum->left, -right};
  return {&die, 0};
}

}  // namespace

template <class W>
void Branches<W>::add_die(Die die, const W& weight) {
  if (die->constant()) return numbers_.add(die->bounds.low, weight);
  std::size_t place = 0;
  if (parts_.size() < most_searched_parts) {
    while (place < parts_.size() && parts_[place].die != die) ++place;
  } else {
    for (std::size_t i = places_.size(); i < parts_.size(); ++i) places_.emplace(parts_[i].die.get(), i);
    place = places_.try_emplace(die.get(), parts_.size()).first->second;
  }
  if (place == parts_.size()) {
    open_ |= die->open || die->endless;
    if (const auto* solution = Solution<W>::of(**without_constant(die).die)) waiting_bytes_ += solution->memory.bytes();
    parts_.push_back({std::move(die), {}});
  }
  parts_[place].share += weight;
  if (!open_ && (parts_.size() == most_waiting_parts || waiting_bytes_ > most_waiting_bytes)) mix_parts();
}

template <class W>
void Branches<W>::mix_parts() {
  for (Part& part : parts_) {
    const auto [die, shift] = without_constant(part.die);
    const SharedTable<W> table = engine_.table(*die);
    if (table->empty()) {
      mixed_.add(*engine_.table(part.die), part.share.value());
    } else {
      mixed_.add(*table, part.share.value(), shift, part.die->where);
    }
    // Tables that were made for this alone can go, should the rest need their room.
    part.die = {};
    if (engine_.budget().free_bytes() < engine_.budget().used_bytes() && table->size() > 4096) engine_.graph().sweep();
  }
  parts_.clear();
  places_.clear();
  waiting_bytes_ = 0;
}

template <class W>
Table<W> Branches<W>::take_solved() {
  if (mixed_.untouched()) return numbers_.take();
  mixed_.add_shares(numbers_);
  return mixed_.take();
}

template <class W>
Die Branches<W>::finish() {
  if (!open_) {
    mix_parts();
    return engine_.die_of(take_solved(), where_);
  }
  std::vector<Die> dice;
  std::vector<W> shares;
  dice.reserve(parts_.size() + 1);
  shares.reserve(parts_.size() + 1);
  for (Part& part : parts_) {
    dice.push_back(std::move(part.die));
    shares.push_back(part.share.value() * mixed_.scale());
  }
  if (Table<W> solved = numbers_.untouched() && mixed_.untouched() ? Table<W>() : take_solved(); !solved.empty()) {
    shares.push_back(solved.total);
    dice.push_back(engine_.die_of(std::move(solved), where_));
  }
  return engine_.mixture(std::move(dice), std::move(shares), where_);
}

template class Branches<Real>;
template class Branches<Natural>;

}  // namespace oddsmith::exact
