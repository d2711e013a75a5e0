// Arithmetic and choices on results that are still pending. A sum with a number stays one edge; whatever else makes a
// node of its own.

#include "play/machine.hpp"

namespace oddsmith::play {

Node Machine::add_loose(Loose loose, std::span<const Edge> edges) {
  loose.begin = loose_edges_.size();
  loose_edges_.append(edges);
  loose.end = loose_edges_.size();
  forks_.push_back(loose);
  has_forked |= loose.die != unset;
  return add_node({fork_point, static_cast<std::uint32_t>(forks_.size() - 1)});
}

auto Machine::term_of(Word word) -> Term {
  if (is_term(word)) return terms_[word - first_term];
  if (is_node(word)) return {node_of(word), 1, 0};
  if (is_symbol(word)) throw Inspected();
  if (is_option(word)) {
    Array<Edge> edges(budget_);
    list_options(word, edges);
    return {add_loose({options_[word - first_option].minimises ? Fork::worst : Fork::best, current_}, edges.from(0)), 1,
            0};
  }
  switch (boxes_.kind(word)) {
    case Boxes::Kind::scalar: return {the_end, 1, word};
    case Boxes::Kind::sequence: return {the_end, 1, coerced(word, lang::Parameter::Type::number, false)};
    case Boxes::Kind::die: {
      if (!dice_.contains(word))
        dice_[word] = add_loose({.fork = Fork::chance, .position = current_, .die = word, .term = {the_end, 1, 0}});
      return {dice_[word], 1, 0};
    }
    default: throw Unsupported{"a variable has no value"};
  }
}

/// Adds a scalar to a term, or multiplies it by one.
auto Machine::applied(dice::Operator op, Term term, Word scalar) -> Term {
  if (op == dice::Operator::add) {
    return {term.node, term.scale, term.offset == 0 ? scalar : boxes_.apply(op, term.offset, scalar, where_)};
  }
  if (scalar == 0) return {the_end, 1, 0};
  if (!is_small(scalar) && !boxes_.ratio(scalar))
    throw Unsupported{"a call is multiplied by what is no number", where_};
  return {term.node, boxes_.apply(op, term.scale, scalar, where_),
          term.offset == 0 && is_small(scalar) ? 0 : boxes_.apply(op, term.offset, scalar, where_)};
}

/// At least one side is pending.
Word Machine::combine(const Instruction& it, Word a, Word b) {
  using enum dice::Operator;
  where_ = code.sites[it.index].expression.span;
  if (it.op == Op::repeat && is_small(a)) {
    if (a == 0) return 0;
    const Term each = applied(multiply, term_of(b), a < 0 ? -1 : 1);
    // After `d`, a call that rolls nothing is a number of sides.
    const bool is_die = is_option(b) || (point(each.node) != nullptr && point(each.node)->kind == Point::Kind::roll);
    if (!is_die || has_rolled_a_number_) throw Unsupported{"a call after `d` does not start with a roll", where_};
    has_repeated_ = true;
    const Edge copies{1.0 * std::abs(a), each.node, each.scale, each.offset, 0};
    return word_of(std::abs(a) == 1 ? each : Term{add_loose({Fork::sum, current_}, {&copies, 1}), 1, 0});
  }
  if (it.op != Op::add && it.op != Op::subtract && it.op != Op::multiply) {
    throw Unsupported{"the result of a call that leads on is used for more than adding up", where_};
  }
  if (is_symbol(a) || is_symbol(b)) throw Inspected();
  if (it.op == Op::subtract)
    b = is_pending(b) ? word_of(applied(multiply, term_of(b), -1)) : boxes_.apply(subtract, 0, b, where_);
  const dice::Operator op = it.op == Op::multiply ? multiply : add;
  if (!is_pending(a)) std::swap(a, b);
  const Term left = term_of(a);
  if (boxes_.is_die(b)) {
    return word_of({add_loose({.fork = Fork::chance, .position = current_, .die = b, .op = op, .term = left}), 1, 0});
  }
  const Term right = term_of(b);
  if (right.node == the_end) return word_of(applied(op, left, right.offset));
  if (op == multiply) throw Unsupported{"two calls that lead on are multiplied", where_};
  const std::array sides{Edge{1, left.node, left.scale, left.offset, 0},
                         Edge{1, right.node, right.scale, right.offset, 0}};
  return word_of({add_loose({Fork::sum, current_}, sides), 1, 0});
}

Word Machine::gain(const Instruction& it, Word word, Word stake) {
  if (it.detail == 0) {
    if (is_symbol(stake)) throw Inspected();
    if (stake == unset) throw Unsupported{"it never comes to a pay line"};
    world.stakes.insert(boxes_.open(stake).number());
    if (is_pending(word)) return word;
  }
  const Term term = term_of(word);
  if (term.node != the_end) return word_of(term);
  if (it.detail == 0) return word_of({nothing, 1, term.offset});
  const Ratio net = world.worth(*code.criterion, term.offset);
  return word_of(
      {nothing, 1, boxes_.box(net.whole() ? lang::Value(net.numerator) : world.operations.codec.fraction(net))});
}

std::uint32_t Machine::name_of(const Instruction& option, const Word* registers) {
  const OptionName& written = code.option_names[option.index];
  std::vector<Word> key{static_cast<Word>(option.index)};
  for (const Register shown : written.values) key.push_back(registers[shown]);
  if (std::ranges::any_of(key, is_symbol)) throw Inspected();
  const auto [place, is_new] = named_.try_emplace(key, names_.size());
  if (is_new) {
    std::string& text = names_.emplace_back(written.texts[0]);
    for (std::size_t i = 1; i < key.size(); ++i) text += boxes_.text(key[i]) + written.texts[i];
  }
  return place->second;
}

void Machine::list_options(Word choice, Array<Edge>& edges) {
  has_forked = true;
  std::size_t place = edges.size() + options_[choice - first_option].count;
  edges.pad(place, {});
  for (; choice != unset; choice = options_[choice - first_option].earlier) {
    const Option& option = options_[choice - first_option];
    edges[--place] = edge_to(option.value, 1, option.name);
  }
}

}  // namespace oddsmith::play
