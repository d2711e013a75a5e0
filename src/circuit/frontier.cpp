#include "circuit/frontier.hpp"

namespace oddsmith::circuit {
namespace {

bool gathers(Kind kind) { return kind == Kind::sum || kind == Kind::maximum || kind == Kind::minimum; }

}  // namespace

std::uint64_t FrontierMarks::key(Id id) {
  const std::uint32_t frontier = frontiers_.of(id);
  if (const auto* context = current_.find(frontier)) return std::uint64_t{*context} << 32 | id;
  context_ = {frontier};
  for (const Id term : frontiers_.terms(frontier)) {
    const auto* number = given.find(term);
    context_.push_back(number != nullptr ? Outcome{*number} : -1);
  }
  return std::uint64_t{current_.set(frontier, contexts_.add(context_))} << 32 | id;
}

void Frontiers::clear() {
  numbers_.clear();
  lists_.clear();
  plans_.clear();
  list_ = {0};
  lists_.add(list_);
}

std::uint32_t Frontiers::find(Id id) {
  std::uint32_t only = 0;
  bool several = false;
  bool is_on_it = false;
  for (const Operand& operand : circuit_.operands(id)) {
    const std::uint32_t below = of(operand.id);
    several |= below != 0 && only != 0 && below != only;
    if (below != 0) only = below;
    is_on_it |= needs_slot(operand.id);
  }
  if (circuit_[id].is_test() && only != 0) is_on_it = terms(only).back() == circuit_.operand(id, 0);
  circuit_.spend(10 + 3 * circuit_[id].count);
  if (!several && !is_on_it) return only;

  list_.resize(1);
  listed_.clear();
  for (const Operand& operand : circuit_.operands(id)) {
    for (const Outcome term : terms(of(operand.id))) {
      if (listed_.find(term) == nullptr) list_.push_back(listed_.set(term, term));
    }
  }
  if (is_on_it) list_.push_back(id);
  list_[0] = std::ssize(list_) - 1;
  circuit_.spend(20 + 8 * list_.size());
  return lists_.add(list_);
}

Id Frontiers::lift(Id root, std::vector<Id>& values) {
  if (!circuit_[root].pending) {
    values.push_back(root);
    return circuit_.slot(1);
  }
  const std::uint32_t frontier = of(root);
  plans_.start();
  for (const Id id : terms(frontier)) {
    plans_.given.set(id, values.size() + 1);
    if (gathers(circuit_[id].kind)) {
      Operands known;
      for (const Operand& operand : circuit_.operands(id)) {
        if (!circuit_[operand.id].pending) known.push_back(operand);
      }
      values.push_back(circuit_.remade(id, known));
      continue;
    }
    for (const Operand& operand : circuit_.operands(id)) {
      if (needs_slot(operand.id)) values.push_back(operand.id);
    }
  }
  return plan_of(root);
}

Id Frontiers::plan_of(Id id) {
  if (of(id) == 0) return id;
  if (const Id* known = plans_.find(id)) return *known;
  const Kind kind = circuit_[id].kind;
  const auto* first_slot = plans_.given.find(id);
  const bool shares_slot = first_slot != nullptr && gathers(kind);
  std::size_t slot = first_slot != nullptr ? *first_slot : 0;
  Operands parts;
  if (shares_slot) parts.push_back({circuit_.slot(slot)});
  for (std::size_t i = 0; i < circuit_[id].count; ++i) {
    const Operand part = circuit_.operands(id)[i];
    if (circuit_[part.id].pending) {
      parts.push_back({plan_of(part.id), part.times});
    } else if (!shares_slot) {
      parts.push_back({needs_slot(part.id) ? circuit_.slot(slot++) : part.id});
    }
  }
  circuit_.spend(30);
  return plans_.set(id, shares_slot && kind == Kind::sum ? circuit_.sum(parts) : circuit_.remade(id, parts));
}

}  // namespace oddsmith::circuit
