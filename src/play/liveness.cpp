// A state holds only the registers that are still needed, so that all the ways to it merge.

#include <boost/dynamic_bitset.hpp>

#include "play/compiler.hpp"

namespace oddsmith::play {
namespace {

using Registers = boost::dynamic_bitset<>;

bool goes_on(Op op) {
  return op != Op::jump && op != Op::tail_call && op != Op::again && op != Op::result && op != Op::fall_off;
}
bool may_jump(Op op) { return op >= Op::test && op <= Op::next; }

Registers live_before(const Code& code, std::size_t place, const std::vector<Registers>& live) {
  const Instruction& it = code.instructions[place];
  Registers needed = goes_on(it.op) ? live[place + 1] : Registers(code.registers.size());
  // Nobody need take cards from a deck that is not used again.
  if (it.op == Op::without && !needed[it.to] && it.to == it.a) return needed;
  needed.reset(it.to);
  if (may_jump(it.op)) needed |= live[it.target];
  if (it.op == Op::recall) needed.reset(it.to);
  needed.set(it.a).set(it.b);
  if (it.op == Op::evaluate) {
    for (const Register input : code.sites[it.index].key) needed.set(input);
  } else if (it.op == Op::call || it.op == Op::tail_call) {
    for (const Call::Argument& argument : code.calls[it.index].arguments) needed.set(argument.from);
  } else if (it.op == Op::deal) {
    for (const Register argument : code.deals[it.index].arguments) needed.set(argument);
  } else if (it.op == Op::option) {
    for (const Register shown : code.option_names[it.index].values) needed.set(shown);
  } else if (it.op == Op::pause && code.points[it.index].skip != 0) {
    needed |= live[code.points[it.index].skip];
  }
  return needed;
}

/// A register is a counter if, on every way on, adding 1 to it adds 1 to the result and changes nothing else.
Registers counters_before(const Code& code, std::size_t place, const std::vector<Registers>& live,
                          const std::vector<Registers>& counters) {
  const Instruction& it = code.instructions[place];
  Registers found = goes_on(it.op) ? counters[place + 1] : Registers(code.registers.size());
  const bool is_added = !goes_on(it.op) || found[it.to];
  std::vector<Register> used{it.a, it.b};
  std::vector<Register> passed_on;
  if (it.op == Op::add || it.op == Op::subtract || it.op == Op::move || it.op == Op::result) passed_on.push_back(it.a);
  if (it.op == Op::add) passed_on.push_back(it.b);
  if (it.op == Op::evaluate) used = code.sites[it.index].key;
  if (it.op == Op::deal) used = code.deals[it.index].arguments;
  if (it.op == Op::option)
    used.insert(used.end(), code.option_names[it.index].values.begin(), code.option_names[it.index].values.end());
  if (it.op == Op::call || it.op == Op::tail_call) {
    for (const auto& [from, to, type, holds] : code.calls[it.index].arguments) {
      used.push_back(from);
      if (type <= lang::Parameter::Type::number && counters[code.calls[it.index].body][to]) passed_on.push_back(from);
    }
  }
  if (it.op == Op::again) return found.set();
  found.reset(it.to);
  if (may_jump(it.op)) found = it.op == Op::jump ? counters[it.target] : found & counters[it.target];
  for (const Register each : used) found.reset(each);
  for (const Register each : passed_on) {
    const bool is_spent = !goes_on(it.op) || each == it.to || !live[place + 1][each];
    if (is_added && is_spent && std::ranges::count(used, each) == 1) found.set(each);
  }
  return found;
}

/// Applies `rule` to each place, from the last to the first, until nothing changes.
void settle_backward(std::vector<Registers>& sets, Budget& budget, const auto& rule) {
  for (bool changed = true; changed;) {
    changed = false;
    budget.spend(sets.size() * (100 + sets[0].size() / 16));
    for (std::size_t place = sets.size() - 1; place-- > 0;) {
      Registers found = rule(place);
      changed |= found != sets[place];
      sets[place] = std::move(found);
    }
  }
}

}  // namespace

void Compiler::find_live_registers() {
  std::vector<Instruction>& instructions = code_->instructions;
  std::vector live(instructions.size() + 1, Registers(code_->registers.size()));
  settle_backward(live, world_.budget, [&](std::size_t place) { return live_before(*code_, place, live); });
  std::vector counters(live.size(), Registers(code_->registers.size()).set());
  settle_backward(counters, world_.budget,
                  [&](std::size_t place) { return counters_before(*code_, place, live, counters); });
  const auto listed = [&](const Registers& registers) {
    std::vector<Register> list;
    for (auto i = registers.find_first(); i != Registers::npos; i = registers.find_next(i)) {
      if (!is_constant_[i]) list.push_back(i);
    }
    return list;
  };
  for (Point& point : code_->points) {
    point.live = listed(live[point.resume - 1]);
    point.counters = listed(counters[point.resume] & live[point.resume]);
    code_->counts |= !point.counters.empty();
    if (point.kind != Point::Kind::roll) continue;
    std::size_t roll = point.resume;
    while (instructions[roll].op != Op::roll) ++roll;
    // Only what is written on the way to the next state need be put back for each branch.
    Registers written(code_->registers.size());
    std::vector<bool> seen(instructions.size());
    bool plays_on = false;
    for (std::vector<std::size_t> waiting{roll + 1}; !waiting.empty();) {
      const std::size_t place = waiting.back();
      waiting.pop_back();
      const Instruction& it = instructions[place];
      const bool stops = it.op == Op::pause && code_->points[it.index].kind == Point::Kind::roll;
      plays_on |= it.op == Op::call || it.op == Op::tail_call || it.op == Op::again ||
                  (it.op == Op::pause && instructions[place - 1].op != Op::test_die);
      if (it.op == Op::pause) written |= counters[place];
      if (seen[place] || stops) continue;
      seen[place] = true;
      written.set(it.to);
      if (it.op == Op::next) written.set(it.b);
      if (goes_on(it.op)) waiting.push_back(place + 1);
      if (may_jump(it.op)) waiting.push_back(it.target);
    }
    point.kept = listed((written & live[roll + 1]).reset(instructions[roll].to));
    const bool draws =
        instructions[roll].detail == static_cast<std::uint8_t>(Reading::card) ||
        std::ranges::count(&instructions[point.resume], &instructions[roll], Op::deal, &Instruction::op) != 0;
    const auto is_dropped = [&](Register each) { return !live[roll + 1][each]; };
    if (draws && std::ranges::any_of(point.live, is_dropped))
      point.carried = listed(Registers(live[roll + 1]).reset(instructions[roll].to));
    point.is_last_draw = point.carried && !plays_on;
  }
  for (std::size_t place = 0; place < instructions.size(); ++place) {
    Instruction& it = instructions[place];
    if (it.op == Op::without && it.to == it.a && !live[place + 1][it.to])
      it = {.op = Op::jump, .target = static_cast<std::uint32_t>(place + 1)};
  }
}

}  // namespace oddsmith::play
