#include "lang/ledger.hpp"

#include "base/format.hpp"
#include "lang/builtins.hpp"

namespace oddsmith::lang {
namespace {

Value enter_settlement(const Builtin::Call& call) { return Value(call.operations.ledger.enter(call.arguments)); }

Value checked_amount(const Builtin::Call& call) {
  const Outcome amount = call.operations.plain_number(call.arguments[0], "a stake", call.where);
  const Outcome least = call.arguments[1].number();
  if (amount < least) fail(call.where, fmt::format("this amount must be at least {}, but it is {}", least, amount));
  return Value(amount);
}

}  // namespace

const Builtin Ledger::settle{"(settle)", "n", enter_settlement};
const Builtin Ledger::amount{"(amount)", "n", checked_amount};

Outcome Ledger::enter(std::span<const Value> arguments) {
  key_.clear();
  for (const Value& argument : arguments) key_.insert(key_.end(), {argument.number(), argument.shape()});
  const auto place = numbers_.lower_bound(key_);
  if (place != numbers_.end() && place->first == key_) return place->second;
  memory_.grow(160 + 2 * arguments.size_bytes());
  entries_.emplace_back(arguments.begin(), arguments.end());
  return numbers_.emplace_hint(place, key_, std::ssize(entries_) - 1)->second;
}

}  // namespace oddsmith::lang
