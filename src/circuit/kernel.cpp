// Making a kernel.

#include "circuit/kernel.hpp"

#include <array>
#include <bit>
#include <limits>

namespace oddsmith::circuit {

Kernel::Kernel(Circuit& circuit, Id root) : circuit(circuit) {
  for (const Source& argument : circuit.sources().first(circuit.arguments())) {
    starts.push_back(std::exchange(width, width + argument.size));
  }
  const std::vector<Id> terms = terms_under(circuit, root);
  Outcome reach = 0;
  for (const Id id : terms) reach = std::max({reach, circuit[id].high, -(circuit[id].low + 1)});
  lane_bits = reach <= std::numeric_limits<std::int16_t>::max()   ? 16
              : reach <= std::numeric_limits<std::int32_t>::max() ? 32
                                                                  : 64;
  Marks slots;
  std::vector<Field> fields;
  for (const Id id : terms) {
    if (!circuit[id].reads_dice()) continue;
    slots.set(id, fields.size());
    fields.push_back(add_field(circuit[id]));
  }
  Compiler compiler(circuit);
  result = compiler.compile_all(terms, fields.size(), std::move(slots));
  assign_columns(fields, compiler.code);
}

Kernel::Field Kernel::add_field(const Term& input) {
  const Source& source = circuit.sources()[input.source];
  auto reading = std::ranges::find(readings, input.source, &Reading::source);
  if (reading == readings.end()) {
    reading = readings.insert(reading, {input.source, std::exchange(rows, rows + source.size), {}});
    const auto depth = [&](Outcome face) { return static_cast<std::uint64_t>(source.faces.front()) - face; };
    if (depth(source.faces.back()) < 64 * source.faces.size()) {
      reading->below_top.resize(depth(source.faces.back()) + 1);
      for (std::size_t i = 0; i < source.faces.size(); ++i) reading->below_top[depth(source.faces[i])] = i;
    }
  }
  const std::span<const Outcome> values = circuit.values(input.table);
  const std::size_t row = reading->row + input.number;
  const std::size_t dice = input.kind == Kind::place ? 1 : source.size;
  const auto [low, high] = std::ranges::minmax(values);
  const int bits =
      input.bounded() ? static_cast<int>(std::bit_width(dice * (static_cast<std::uint64_t>(high) - low))) : 64;
  auto word = std::ranges::find_if(words, [&](const Word& it) {
    return it.row == row && it.dice == dice && it.bits + std::max(bits, 1) <= std::max(lane_bits, 32);
  });
  if (word == words.end()) word = words.insert(word, {row, dice, std::vector<std::uint64_t>(values.size())});
  for (std::size_t i = 0; i < values.size(); ++i)
    word->table[i] += (static_cast<std::uint64_t>(values[i]) - low) << word->bits;
  return {static_cast<std::size_t>(word - words.begin()), std::exchange(word->bits, word->bits + bits),
          bits == 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << bits) - 1, wrapped(0, static_cast<Outcome>(dice), low)};
}

/// A column is used again once its value is dead, which keeps them all in the nearest cache.
void Kernel::assign_columns(std::span<const Field> fields, std::span<const Instruction> instructions) {
  constexpr std::uint32_t unplaced = -1;
  constexpr std::uint32_t is_constant = 1U << 31;
  const auto for_operands = [](auto& step, auto visit) {
    const std::array operands{&step.a, &step.b, &step.c};
    for (int i = 0; i < step.operands(); ++i) visit(*operands[i]);
  };
  std::vector<std::size_t> last_use(fields.size() + instructions.size());
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    for_operands(instructions[i], [&](std::uint32_t slot) { last_use[slot] = i; });
  }
  last_use[result] = instructions.size();

  std::vector<std::uint32_t> places(last_use.size(), unplaced);
  std::vector<std::uint32_t> free;
  const auto add = [&](ColumnOp step) {
    if (free.empty()) free.push_back(columns++);
    step.column = free.back();
    free.pop_back();
    return code.emplace_back(step).column;
  };
  const auto place = [&](std::uint32_t& slot) {
    if (places[slot] == unplaced) places[slot] = add({fields[slot], {}});
    slot = places[slot];
  };
  for (std::size_t i = 0; i < instructions.size(); ++i) {
    Instruction step = instructions[i];
    if (step.action == Instruction::Action::constant) {
      places[fields.size() + i] = is_constant + constants.size();
      constants.push_back(step.number);
      continue;
    }
    for_operands(step, place);
    places[fields.size() + i] = add({std::nullopt, step});
    for_operands(instructions[i], [&](std::uint32_t slot) {
      if (last_use[slot] == i && places[slot] < is_constant) free.push_back(std::exchange(places[slot], unplaced));
    });
  }
  place(result);
  const auto settle = [&](std::uint32_t& slot) { slot = slot < is_constant ? slot : slot - is_constant + columns; };
  for (ColumnOp& step : code) for_operands(step.instruction, settle);
  settle(result);
}

double Kernel::steps(const Circuit& circuit, std::span<const Id> terms) {
  double steps = 0;
  for (const Source& argument : circuit.sources().first(circuit.arguments())) steps += 2.0 * argument.size;
  for (const Id id : terms) {
    const Term& term = circuit[id];
    steps += term.kind == Kind::binary  ? 5
             : term.kind == Kind::tally ? 0.1 + 0.1 * circuit.sources()[term.source].size
             : term.kind == Kind::place ? 0.5
                                        : 0.05 * std::min(term.count, 4U);
  }
  return steps;
}

}  // namespace oddsmith::circuit
