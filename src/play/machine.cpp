// The instructions.

#include "play/machine.hpp"

#include "play/dealing.hpp"

namespace oddsmith::play {
namespace {

using Type = lang::Parameter::Type;

// A symbol's low bits say whether it is a sequence, and whether that is held.
constexpr Word sequence_bit = 1;
constexpr Word held_bit = 2;

constexpr int most_calls_between_states = 10'000;
constexpr std::size_t most_results_of_a_site = 1 << 22;
// Among more states than this, a search waits for memory longer than a last draw takes to play again.
constexpr std::size_t states_in_cache = 1 << 16;

}  // namespace

Machine::Machine(World& world, Code& code, Settings settings)
    : world(world),
      code(code),
      settings(settings),
      boxes_(world.boxes),
      budget_(world.budget),
      own_(code.registers),
      callee_(code.registers),
      scratch_(code.registers.size()),
      nodes_(budget_),
      keys_(budget_),
      forks_(budget_),
      loose_edges_(budget_),
      terms_(budget_),
      options_(budget_) {
  nodes_.pad(first_state, {fork_point, 0});
  latest_.resize(code.points.size());
  roll_memos_.resize(code.points.size());
  states_.reserve(code.points.size());
  for (const Point& point : code.points) {
    states_.emplace_back(point.live.size(), budget_);
    stops_.push_back(point.kind != Point::Kind::subgame || settings.subgames);
  }
}

Word Machine::symbol_for(std::size_t place, Word value) {
  if (boxes_.is_die(value) || value == unset) return value;
  const Word bits = !boxes_.is_sequence(value)    ? 0
                    : boxes_.held(value) == value ? sequence_bit | held_bit
                                                  : sequence_bit;
  return first_symbol + 4 * static_cast<Word>(place) + bits;
}

Fork Machine::expand(Node node, std::span<const Word> symbols, Array<Edge>& edges) {
  const Point& at = *point(node);
  const std::span<const Word> words = key(node);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word value = is_symbol(words[i]) ? symbols[(words[i] - first_symbol) / 4] : words[i];
    own_[at.live[i]] = is_symbol(words[i]) && (words[i] & held_bit) != 0 ? boxes_.held(value) : value;
  }
  current_ = node;
  terms_.shorten(0);
  options_.shorten(0);
  return expand_loaded(node, run(&code.instructions[at.resume]), edges);
}

inline Word Machine::evaluate(std::uint32_t index, const Word* registers) {
  Site& site = code.sites[index];
  const Register* const key = site.key.data();
  const Word known =
      site.results ? site.results->find([=](std::size_t i) { return registers[key[i]]; }) : KeyTable::vacant;
  return known != KeyTable::vacant ? known : evaluate_afresh(site, registers);
}

Word Machine::evaluate_afresh(Site& site, const Word* registers) {
  lang::Interpreter::Setup setup{code.context, site.is_rolling};
  for (const auto& [from, is_variable, to] : site.inputs) {
    if (is_symbol(registers[from])) throw Inspected();
    if (registers[from] == unset && !is_variable) throw Unsupported{"a variable has no value", site.expression.span};
    (is_variable ? setup.variables : setup.constants).emplace_back(to, boxes_.open(registers[from]));
  }
  Word result = unset;
  try {
    result =
        boxes_.box(blaming(site.expression.span, [&] { return world.interpreter.evaluate(site.expression, setup); }));
  } catch (const lang::Rejection& rejection) {
    throw Unsupported{"no roll of a call meets its requirements", rejection.where};
  }
  if (!site.results) site.results.emplace(site.key.size(), budget_);
  if (site.results->size() == most_results_of_a_site) site.results->clear();
  for (std::size_t i = 0; i < site.key.size(); ++i) scratch_[i] = registers[site.key[i]];
  site.results->add(scratch_.data(), result);
  return result;
}

/// What an instruction gives where its operands are not both small, or its result is not.
Word Machine::otherwise(const Instruction& it, const Word* registers) {
  const Word a = registers[it.a];
  const Word b = registers[it.b];
  return is_pending(a) || is_pending(b) ? combine(it, a, b) : evaluate(it.index, registers);
}

bool Machine::passes(Word word) {
  if (is_small(word)) return word != 0;
  if (is_symbol(word)) throw Inspected();
  const std::optional<Ratio> number = boxes_.ratio(word);
  if (!number) throw Unsupported{"a condition is no number"};
  return *number != 0;
}

/// As `Interpreter::coerce`, but dice are left for the callee to roll.
Word Machine::coerced(Word word, Type type, bool holds) {
  if (is_symbol(word)) {
    const bool is_sequence = (word & sequence_bit) != 0;
    if (type != Type::any && type != (is_sequence ? Type::sequence : Type::number)) throw Inspected();
    return is_sequence && holds ? word | held_bit : word;
  }
  if (boxes_.is_sequence(word)) {
    if (holds) word = boxes_.held(word);
    if (type == Type::sequence || type == Type::any) return word;
  } else if (type == Type::any || (is_box(word) && word != unset && (type == Type::number || boxes_.is_die(word)))) {
    return word;
  }
  if (word == unset) throw Unsupported{"a variable has no value"};
  const lang::Value value = boxes_.open(word);
  if (type == Type::sequence) return boxes_.box(lang::Value({value.number()}, value.encoding(), budget_));
  return boxes_.box(type == Type::die ? world.operations.as_dice(value, {}) : world.operations.summed(value, {}));
}

inline const Instruction* Machine::enter(const Call& call, const Word* registers) {
  const Word* from = registers;
  if (registers == callee_.data()) {
    for (const Call::Argument& argument : call.arguments) scratch_[argument.from] = registers[argument.from];
    from = scratch_.data();
  }
  Word* const to = callee_.data();
  bool has_dice = false;
  for (const Call::Argument& argument : call.arguments) {
    Word word = from[argument.from];
    if (!is_small(word) || argument.type > Type::number) {
      if ((argument.type == Type::sequence || argument.type == Type::any) && boxes_.is_sequence(word)) {
        if (argument.holds) word = boxes_.held(word);
      } else {
        word = coerced(word, argument.type, argument.holds);
        has_dice |= boxes_.is_die(word);
      }
    }
    to[argument.to] = word;
  }
  return &code.instructions[has_dice ? call.prologue : call.body];
}

inline Word Machine::stop_at(std::uint32_t point, const Word* registers) {
  const Register* const live = code.points[point].live.data();
  const Word known = states_[point].find([=](std::size_t i) { return registers[live[i]]; });
  return known != KeyTable::vacant ? known : stop_anew(point, registers);
}

/// Gives `unset` if play cannot stop here.
Word Machine::stop_anew(std::uint32_t point, const Word* registers) {
  const Point& at = code.points[point];
  double magnitude = 0;
  for (std::size_t i = 0; i < at.live.size(); ++i) {
    const Word word = scratch_[i] = registers[at.live[i]];
    if (is_pending(word)) {
      if (at.kind == Point::Kind::position || at.kind == Point::Kind::subgame) return unset;
      throw Unsupported{"the result of a call that leads on is kept past a roll", at.where};
    }
    magnitude = std::max(magnitude, boxes_.magnitude(word));
  }
  if (magnitude > settings.bound) {
    settings.most_states = std::min(settings.most_states, settings.most_states_past_bound);
    least_past_bound = least_past_bound == 0 ? magnitude : std::min(least_past_bound, magnitude);
    return first_node + static_cast<Word>(frontier);
  }
  const Word node = first_node + static_cast<Word>(add_node({point, static_cast<std::uint32_t>(keys_.size())}));
  keys_.append({scratch_.data(), at.live.size()});
  if (!at.is_last_draw || nodes_.size() < states_in_cache) {
    states_[point].add(scratch_.data(), node);
  } else if (states_[point].size() != 0) {
    states_[point].clear();
  }
  return node;
}

Word Machine::stop_counting(std::uint32_t point, Word* registers) {
  Word counted = 0;
  for (const Register counter : code.points[point].counters) {
    const Word word = registers[counter];
    if (is_small(word) && is_small(std::int64_t{counted} + word)) counted += std::exchange(registers[counter], 0);
  }
  const Word state = stop_at(point, registers);
  if (state != unset) return word_of({node_of(state), 1, counted});
  // Play goes on here, and one counter serves as well as several.
  Word& first = registers[code.points[point].counters[0]];
  first = boxes_.apply(dice::Operator::add, first, counted, {});
  return unset;
}

Node Machine::state(std::uint32_t point, std::span<const Word> key) {
  for (std::size_t i = 0; i < key.size(); ++i) callee_[code.points[point].live[i]] = key[i];
  return node_of(stop_at(point, callee_.data()));
}

bool Machine::deal(const Deal& deal, const Word* registers) {
  if (settings.exact || is_following_) return false;
  for (std::size_t i = 0; i < deal.arguments.size(); ++i) {
    scratch_[i] = registers[deal.arguments[i]];
    if (is_symbol(scratch_[i])) throw Inspected();
  }
  const std::span<const Branch> branches = deal.dealing->branches({scratch_.data(), deal.arguments.size()});
  cards_.assign(branches.begin(), branches.end());
  has_dealt |= !cards_.empty();
  return !cards_.empty();
}

/// Gives `unset` for a call that has not been made lately.
inline Word Machine::recall(std::uint32_t call, const Word* registers) {
  constexpr int bits = 9;
  if (recent_.empty()) recent_.resize(1 << bits);
  const auto word = [&, inputs = code.calls[call].inputs](int i) {
    return std::uint64_t{static_cast<std::uint32_t>(registers[inputs[i]])};
  };
  const std::uint64_t first = word(0) << 32 | word(1);
  const std::uint64_t second = word(2) << 32 | word(3);
  Recent& entry = recent_[((first + call) * 0x9E3779B97F4A7C15 + second * 0xD6E8FEB86659FD93) >> (64 - bits)];
  if (entry.first != first || entry.second != second || entry.call != call) entry = {first, second, call, unset};
  recalled_ = &entry.result;
  return entry.result;
}

/// Runs until there is a result, a state or a roll.
Word Machine::run(const Instruction* at) {
  const Instruction* const first = code.instructions.data();
  Word* r = own_.data();
  const Instruction* caller = nullptr;
  int calls = 0;
  for (;;) {
    const Instruction& it = *at++;
    const Word a = r[it.a];
    const Word b = r[it.b];
    const auto compute = [&](std::int64_t result) __attribute__((always_inline)) {
      r[it.to] = are_small(a, b) && is_small(result) ? static_cast<Word>(result) : otherwise(it, r);
    };
    const auto jump_unless = [&](bool holds) __attribute__((always_inline)) {
      if (!(are_small(a, b) ? holds : passes(otherwise(it, r)))) at = first + it.target;
    };
    Word result = a;
    switch (it.op) {
      case Op::add:
        is_node(b) && is_small(a) ? void(r[it.to] = word_of({node_of(b), 1, a})) : compute(std::int64_t{a} + b);
        continue;
      case Op::subtract:
        is_node(b) && is_small(a) ? void(r[it.to] = word_of({node_of(b), -1, a})) : compute(std::int64_t{a} - b);
        continue;
      case Op::multiply: compute(std::int64_t{a} * b); continue;
      case Op::minimum: compute(std::min(a, b)); continue;
      case Op::maximum: compute(std::max(a, b)); continue;
      case Op::equal: compute(a == b); continue;
      case Op::less: compute(a < b); continue;
      case Op::less_equal: compute(a <= b); continue;
      case Op::other: {
        dice::Outcome number = 0;
        const bool fits = dice::try_apply(static_cast<dice::Operator>(it.detail), a, b, number) && number < first_box;
        compute(fits ? number : first_box);
        continue;
      }
      case Op::length: r[it.to] = boxes_.is_sequence(a) ? boxes_.length(a) : otherwise(it, r); continue;
      case Op::item:
        r[it.to] = !is_small(a) || !boxes_.is_sequence(b) ? otherwise(it, r)
                   : a >= 1 && a <= boxes_.length(b)      ? boxes_.items(b)[a - 1]
                                                          : 0;
        continue;
      case Op::without: {
        const Word left = boxes_.is_sequence(a) ? boxes_.without(a, b) : unset;
        r[it.to] = left != unset ? left : otherwise(it, r);
        continue;
      }
      case Op::repeat: r[it.to] = otherwise(it, r); continue;
      case Op::evaluate: r[it.to] = evaluate(it.index, r); continue;
      case Op::move: r[it.to] = a; continue;

      case Op::test:
        if (!(is_small(a) ? a != 0 : passes(a))) at = first + it.target;
        continue;
      case Op::test_equal: jump_unless(a == b); continue;
      case Op::test_not_equal: jump_unless(a != b); continue;
      case Op::test_less: jump_unless(a < b); continue;
      case Op::test_less_equal: jump_unless(a <= b); continue;
      case Op::test_die:
        if (!boxes_.is_die(a)) at = first + it.target;
        continue;
      case Op::jump:
        budget_.spend(10);
        at = first + it.target;
        continue;
      case Op::recall:
        if (const Word known = recall(it.index, r); known != unset) r[it.to] = known, at = first + it.target;
        continue;
      case Op::remember: *recalled_ = is_node(a) || is_small(a) ? a : unset; continue;
      case Op::next:
        if (it.detail != 0 ? !are_small(a, b) || a == first_box - 1 : !boxes_.is_sequence(a)) [[unlikely]] {
          if (is_symbol(a) || is_symbol(b)) throw Inspected();
          throw Unsupported{"a loop is over something unusual"};
        }
        if (it.detail != 0) {
          b > a ? void(at = first + it.target) : void((r[it.to] = b, r[it.b] = b + 1));
        } else {
          const std::span<const Word> items = boxes_.items(a);
          b == std::ssize(items) ? void(at = first + it.target) : void((r[it.to] = items[b], r[it.b] = b + 1));
        }
        continue;

      case Op::call: caller = &it; [[fallthrough]];
      case Op::tail_call:
        if (it.op == Op::call) calls = 0;
        if (++calls == most_calls_between_states) throw Unsupported{"it makes too many calls with no roll"};
        at = enter(code.calls[it.index], r);
        r = callee_.data();
        continue;
      case Op::option: r[it.to] = add_option(it, r); continue;
      case Op::gain: r[it.to] = gain(it, a, b); continue;
      case Op::pause:
        if (stops_[it.index] == 0 || (r == own_.data() && code.points[it.index].kind == Point::Kind::branch)) continue;
        result = code.points[it.index].counters.empty() ? stop_at(it.index, r) : stop_counting(it.index, r);
        if (result == unset) continue;
        break;
      case Op::deal:
        if (deal(code.deals[it.index], r)) r[it.to] = dealt, at = first + it.target;
        continue;
      case Op::roll: roll_ = &it; return at_roll;
      case Op::again: return roll_again;
      case Op::result: break;
      case Op::fall_off: throw Unsupported{"a roll of it has no result"};
      default: __builtin_unreachable();
    }
    if (caller == nullptr) return result;
    r = own_.data();
    r[caller->to] = result;
    at = std::exchange(caller, nullptr) + 1;
  }
}

}  // namespace oddsmith::play
