#include "circuit/transition.hpp"

#include "circuit/rewrite.hpp"

namespace oddsmith::circuit {
namespace {

constexpr std::size_t most_questions = 64;
constexpr std::size_t most_kept_bytes = 128 << 10;

}  // namespace

void Transition::reset(Event event) {
  event_ = std::move(event);
  compiler_.code.clear();
  blocks_.clear();
  outputs_.clear();
  questions_.clear();
  first_blocks_.clear();
  next_blocks_.clear();
  rewritten_.clear();
  narrowed_.clear();
  // Terms that no closed face has touched come up again, so what has been made of them is kept for a while.
  if (frontiers_.bytes() + settled_.bytes() < most_kept_bytes) return;
  frontiers_.clear();
  settled_.clear();
}

std::size_t Transition::bytes() const {
  return sizeof(Instruction) * compiler_.code.capacity() + 2 * sizeof(Block) * blocks_.capacity() +
         sizeof(Question) * questions_.capacity() + frontiers_.bytes() + settled_.bytes();
}

State Transition::operator()(State state, Outcome seen) {
  const std::size_t inputs = state.size();
  const auto* known = first_blocks_.find(plan_of(state));
  std::uint32_t at = known != nullptr ? *known : first_block(plan_of(state), inputs);
  slots_[0] = seen;
  for (std::size_t i = 1; i < inputs; ++i) slots_[i] = state[i];
  for (;;) {
    const Block& block = blocks_[at];
    Outcome* const slots = slots_.data();
    Outcome* written = slots + inputs;
    for (const Instruction& next : std::span(compiler_.code.data() + block.first_instruction, block.instructions)) {
      with_action<Outcome>(circuit_, next,
                           [&](auto value) { *written++ = value(slots[next.a], slots[next.b], slots[next.c]); });
    }
    circuit_.spend(15 + 2 * (block.instructions + block.outputs));
    const std::uint32_t* outputs = outputs_.data() + block.first_output;
    if (block.questions == 0) {
      result_[0] = block.term;
      for (std::uint32_t i = 0; i < block.outputs; ++i) result_[i + 1] = slots[outputs[i]];
      return {result_.data(), block.outputs + 1};
    }
    std::uint64_t answers = 0;
    for (std::uint32_t i = 0; i < block.outputs; ++i) answers |= std::uint64_t{slots[outputs[i]] != 0} << i;
    at = block.last_next != 0 && block.last_answers == answers ? block.last_next : next_block(at, answers, inputs);
  }
}

std::uint32_t Transition::first_block(Id plan, std::size_t inputs) {
  const auto change = [&](Id id, const auto& again) -> std::optional<Id> {
    const Kind kind = circuit_[id].kind;
    if (circuit_[id].reads_dice()) return learn(id);
    if (!circuit_[id].is_test()) return std::nullopt;
    const Id operand = again(circuit_.operand(id, 0));
    return operand == circuit_.operand(id, 0) ? id : circuit_.test(kind, hardened(operand));
  };
  const auto touches = [&](Id id) { return (circuit_[id].sources & event_.sources) != 0; };
  const Id rest = rewrite(circuit_, rewritten_, plan, touches, change);
  // States merge between faces, so that is where it pays to drop what no longer matters.
  return first_blocks_.set(plan, add_block(rest, inputs, event_.type != Event::Type::deal));
}

Id Transition::learn(Id input) {
  const Term term = circuit_[input];
  const bool is_place = term.kind == Kind::place;
  if (event_.type == Event::Type::show) return circuit_.entry(term.table, circuit_.slot(0));
  if (event_.type == Event::Type::close) {
    const TableId rest = narrowed(term.table, event_.faces[term.source]);
    if (rest == term.table) return input;
    return is_place ? circuit_.place(term.source, term.number, rest) : circuit_.tally(term.source, rest);
  }
  if (event_.type == Event::Type::count) {
    const Outcome each = circuit_.values(term.table)[event_.faces[term.source] - 1];
    const TableId rest = narrowed(term.table, event_.faces[term.source]);
    if (each == 0 && rest == term.table) return input;
    return circuit_.sum({{circuit_.tally(term.source, rest)}, {circuit_.slot(0), each}});
  }
  const Outcome value = circuit_.values(term.table)[event_.faces[term.source]];
  if (is_place)
    return term.number == 0 ? circuit_.datum(value) : circuit_.place(term.source, term.number - 1, term.table);
  return value == 0 ? input : circuit_.sum({{input}, {circuit_.datum(value)}});
}

/// Closed faces take the value of the first open one. That narrows the bounds, and leaves most tables as they are.
TableId Transition::narrowed(TableId table, std::size_t open) {
  if (const auto* known = narrowed_.find(table)) return *known;
  const std::span<const Outcome> values = circuit_.values(table);
  const Outcome next = open < values.size() ? values[open] : 0;
  const auto narrow = [&](Outcome value, std::size_t face) { return face < open ? next : value; };
  const bool is_same = std::ranges::count(values.first(open), next) == static_cast<std::ptrdiff_t>(open);
  return narrowed_.set(table, is_same ? table : circuit_.mapped(table, narrow));
}

/// A known face that is compared with a die to come goes into that die's table. It is then forgotten as soon as the
/// faces that are left settle the comparison.
Id Transition::hardened(Id difference) {
  if (circuit_[difference].kind != Kind::sum) return difference;
  const auto count = [&](Kind kind) -> std::size_t {
    return std::ranges::count(circuit_.operands(difference), kind,
                              [&](const Operand& part) { return circuit_[part.id].kind; });
  };
  if (count(Kind::place) != 1 || count(Kind::datum) + 1 != circuit_[difference].count) return difference;
  Operands parts = circuit_.copy_operands(difference);
  for (Operand& part : parts) {
    if (circuit_[part.id].fixed()) part.id = circuit_.constant(circuit_[part.id].number);
  }
  return circuit_.remade(difference, parts);
}

std::uint32_t Transition::next_block(std::uint32_t from, std::uint64_t answers, std::size_t inputs) {
  std::uint32_t& next = next_blocks_[{from, answers}];
  if (next == 0) {
    const Block block = blocks_[from];
    settled_.start();
    for (const Question& question : std::span(questions_).subspan(block.first_question, block.questions)) {
      const Id settled = (answers >> question.bit & 1) != 0 ? question.if_yes : question.if_no;
      if (settled != question.term) settled_.given.set(question.term, settled);
    }
    const auto change = [&](Id id, const auto& again) {
      const auto* settled = settled_.given.find(id);
      return settled != nullptr ? std::optional(again(*settled)) : std::nullopt;
    };
    const auto touches = [&](Id id) { return frontiers_.of(id) != 0; };
    next = add_block(rewrite(circuit_, settled_, block.term, touches, change), inputs, false);
  }
  blocks_[from].last_answers = answers;
  return blocks_[from].last_next = next;
}

std::uint32_t Transition::add_block(Id term, std::size_t inputs, bool ask_bounds) {
  Block block{.term = term};
  block.first_question = questions_.size();
  wanted_.clear();
  for (const Id id : frontiers_.terms(frontiers_.of(term))) {
    if (circuit_[id].kind == Kind::select && !circuit_[circuit_.operand(id, 0)].pending) {
      ask(id, circuit_.operand(id, 0), circuit_.operand(id, 1), circuit_.operand(id, 2));
    } else if (ask_bounds && circuit_[id].is_test()) {
      ask_about_bounds(id);
    }
  }
  block.questions = questions_.size() - block.first_question;
  if (block.questions == 0) block.term = frontiers_.lift(term, wanted_);

  block.first_instruction = compiler_.code.size();
  block.first_output = outputs_.size();
  compiler_.start(inputs);
  for (const Id value : wanted_) outputs_.push_back(compiler_.compile(value));
  block.instructions = compiler_.code.size() - block.first_instruction;
  block.outputs = wanted_.size();
  if (slots_.size() < compiler_.slots()) slots_.resize(2 * std::size_t{compiler_.slots()});
  if (result_.size() <= block.outputs) result_.resize(2 * std::size_t{block.outputs} + 1);
  circuit_.spend(100 + 10 * block.instructions);
  blocks_.push_back(block);
  return blocks_.size() - 1;
}

/// Asks whether the known part of a sum is already so far from 0 that the rest cannot change a test of it.
void Transition::ask_about_bounds(Id test) {
  const Id sum = circuit_.operand(test, 0);
  if (circuit_[sum].kind != Kind::sum) return;
  Operands known;
  Operands rest;
  for (const Operand& part : circuit_.operands(sum)) (circuit_[part.id].pending ? rest : known).push_back(part);
  const Term range = circuit_[circuit_.sum(rest, circuit_[sum].number)];
  if (!range.bounded()) return;
  const Id so_far = circuit_.sum(known);
  const bool equality = circuit_[test].kind == Kind::is_zero;
  const Id above = circuit_.test(Kind::at_least_zero, circuit_.sum({{so_far}}, range.low - equality));
  const Id below = circuit_.test(Kind::at_least_zero, circuit_.sum({{so_far, -1}}, -range.high - 1));
  if (above != zero) ask(test, above, equality ? zero : one, test);
  if (below != zero) ask(test, below, zero, test);
}

void Transition::ask(Id term, Id test, Id if_yes, Id if_no) {
  const std::size_t bit = std::ranges::find(wanted_, test) - wanted_.begin();
  if (bit == most_questions) return;
  if (bit == wanted_.size()) wanted_.push_back(test);
  questions_.push_back({term, static_cast<std::uint32_t>(bit), if_yes, if_no});
}

}  // namespace oddsmith::circuit
