#include "exact/rolls/branches.hpp"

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

template <class W>
const Acceptance<W>* acceptance_of(const Die& die) {
  const Solution<W>* solution = Solution<W>::of(*die);
  return solution != nullptr ? solution->acceptance.get() : nullptr;
}

}  // namespace

template <class W>
void Branches<W>::add_die(Die die, const W& weight) {
  if (const auto* call = die->as<dice::Expansion>(); call != nullptr && call->partial) {
    die = engine_.run(*call, die->where);
    if (die->empty()) return add({.die = {}, .dropped = true, .rejected = true}, weight, weight_of<W>(1));
  }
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
    loses_ |= acceptance_of<W>(die) != nullptr;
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
    to_dice_ += part.share.value();
    if (const Acceptance<W>* accepted = acceptance_of<W>(part.die)) {
      mixed_.add_divided(*table, part.share.value() * accepted->kept, accepted->whole);
    } else if (table->empty()) {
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
  if (mixed_.untouched() && mixed_.scale() == weight_of<W>(1)) return numbers_.take();
  mixed_.add_shares(numbers_);
  return mixed_.take();
}

/// Adds the weight of all that is in it to `kept`.
template <class W>
Die Branches<W>::unsolved_mixture(W& kept) {
  std::vector<Die> dice;
  std::vector<W> shares;
  dice.reserve(parts_.size() + 1);
  shares.reserve(parts_.size() + 1);
  for (Part& part : parts_) {
    W share = part.share.value() * mixed_.scale();
    if (const Acceptance<W>* accepted = acceptance_of<W>(part.die)) share = share / accepted->whole * accepted->kept;
    shares.push_back(std::move(share));
    dice.push_back(std::move(part.die));
  }
  if (Table<W> solved = numbers_.untouched() && mixed_.untouched() ? Table<W>() : take_solved(); !solved.empty()) {
    shares.push_back(solved.total);
    dice.push_back(engine_.die_of(std::move(solved), where_));
  }
  for (const W& share : shares) kept += share;
  return engine_.mixture(std::move(dice), std::move(shares), where_);
}

template <class W>
Expanded Branches<W>::finish() {
  if (!open_) mix_parts();
  if (!loses_ && !open_) return {engine_.die_of(take_solved(), where_)};
  W kept;
  if (!loses_) return {unsolved_mixture(kept)};

  for (const Part& part : parts_) {
    to_dice_ += part.share.value();
    if (const Acceptance<W>* accepted = acceptance_of<W>(part.die)) mixed_.admit(accepted->whole);
  }
  const W offered = numbers_.total() + to_dice_.value() + rejected_.value();
  const W all = offered + dropped_.value();
  Die die;
  if (open_) {
    die = unsolved_mixture(kept);
  } else {
    Table<W> table = take_solved();
    kept = table.total;
    die = engine_.die_of(std::move(table), where_);
  }
  if (all.is_zero()) return {std::move(die)};
  if (!partial_) return {std::move(die), ratio(kept, all * mixed_.scale())};
  if (Acceptance<W> accepted{kept, offered * mixed_.scale()}; !die->empty() && accepted.kept != accepted.whole) {
    if constexpr (is_exact<W>) {
      const W common = gcd(accepted.kept, accepted.whole);
      accepted = {accepted.kept / common, accepted.whole / common};
    }
    Solution<W>::of(*die)->acceptance = std::make_shared<const Acceptance<W>>(std::move(accepted));
  }
  return {std::move(die), ratio(offered, all)};
}

template class Branches<Real>;
template class Branches<Natural>;

}  // namespace oddsmith::exact
