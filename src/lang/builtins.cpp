#include "lang/builtins.hpp"

#include <array>

#include "lang/library.hpp"

namespace oddsmith::lang {
namespace {

using Call = Builtin::Call;
using dice::Die;
using dice::Operator;
using dice::Staircase;

Outcome number_argument(const Call& call, std::size_t index) {
  return call.operations.plain_number(call.arguments[index], "this count", call.where);
}

/// What a `:n` parameter would expand over, left whole for a built-in that has a better way than expanding.
Value unexpanded(const Call& call, std::size_t index) {
  const Value& value = call.arguments[index];
  return value.is_sequence() ? call.operations.as_dice(value, call.where) : value;
}

ShapeId common_shape(const Call& call, std::size_t first = 0) {
  ShapeId shape = unknown_shape;
  for (const Value& value : call.arguments.subspan(first)) {
    shape = call.operations.shapes.join(shape, Shapes::of(value), call.where);
  }
  return Shapes::settle(shape);
}

/// The arguments from `first` on, as one pool.
Value pool_from(const Call& call, std::size_t first) {
  if (call.arguments.size() == first + 1) return call.arguments[first];
  std::vector<Die> dice;
  for (const Value& value : call.arguments.subspan(first)) dice.push_back(value.die());
  const Value pool(call.operations.graph.mixed_pool(dice, call.where), common_shape(call, first));
  if (pool.shape() != number_shape) {
    call.operations.shapes.check_reach(pool.shape(), call.operations.shapes.reach(pool), call.where);
  }
  return pool;
}

template <Operator Op>
Value pairwise(const Call& call) {
  const Value other = call.arguments.size() == 2 ? unexpanded(call, 1) : Value(0);
  return call.operations.binary(Op, unexpanded(call, 0), other, call.where);
}

Value count_in(const Call& call, const Value& wanted, const Value& among) {
  if (wanted.shape() != among.shape()) common_shape(call);
  if (among.is_die()) {
    return Value(call.operations.graph.count(among.die(), Staircase::counting(wanted.items()), call.where));
  }
  Outcome count = 0;
  for (const Outcome value : wanted.items()) {
    call.operations.graph.budget().spend(among.items().size());
    count += std::ranges::count(among.items(), value);
  }
  return Value(count);
}

Value count(const Call& call) { return count_in(call, call.arguments[0], call.arguments[1]); }

Value contains(const Call& call) {
  const Value found = count_in(call, call.arguments[1], call.arguments[0]);
  if (found.is_number()) return Value(found.number() != 0);
  return call.operations.binary(Operator::not_equal, found, Value(0), call.where);
}

enum class End : std::uint8_t { highest, middle, lowest };

template <End Kept>
Value keep(const Call& call) {
  const Value pool = pool_from(call, 1);
  const Outcome size = pool.die()->size;
  const Outcome count = std::clamp<Outcome>(number_argument(call, 0), 0, size);
  if (count != 1) call.operations.shapes.check_addable(pool.shape(), call.where);
  const Outcome dropped = size - count;
  const dice::Keep::Run run{Kept == End::highest ? 0 : Kept == End::lowest ? dropped : dropped / 2, count, 1};
  return Value(call.operations.graph.keep(pool.die(), {&run, 1}, call.where), pool.shape());
}

Value maximum(const Call& call) {
  const Value& dice = call.arguments[0];
  if (dice.die()->empty()) return Value(0);
  return Value(call.operations.solver.maximum(call.operations.total(dice, call.where)), dice.shape());
}

template <class Reorder>
Value reordered(const Call& call, Reorder reorder) {
  const Value& whole = call.arguments[0];
  // Expanding dice would sum each reordered roll, which is their total.
  if (whole.is_die()) {
    return Value(call.operations.graph.pool(1, call.operations.total(whole, call.where), call.where), whole.shape());
  }
  ItemList items(whole.items().begin(), whole.items().end());
  call.operations.graph.budget().foresee("this sequence", 0, 8.0 * items.size());
  call.operations.graph.budget().spend(20 * items.size());
  reorder(items);
  return call.operations.sequence(std::move(items), whole.shape());
}

Value reverse(const Call& call) { return reordered(call, std::ranges::reverse); }

Value sort(const Call& call) {
  return reordered(call, [&](ItemList& items) {
    if (!std::ranges::is_sorted(items, std::greater{})) std::ranges::sort(items, std::greater{});
    if (!call.settings.highest_first) std::ranges::reverse(items);
  });
}

Value faces(const Call& call) {
  return reordered(call, [](ItemList& items) {
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
  });
}

/// The pool of the same size with `change` applied to each die.
template <class Change>
Value each_die(const Call& call, Change change) {
  const Value& pool = call.arguments[0];
  if (pool.die()->empty()) return pool;
  const ShapeId shape = common_shape(call);
  std::vector<Die> dice;
  for (const auto& group : dice::groups_of(pool.die())) {
    if (group.dealt) fail(call.where, "cards cannot be rolled again", "draw more from what is left of the deck");
    dice.push_back(call.operations.graph.pool(group.count, change(group.die), call.where));
  }
  return Value(call.operations.graph.mixed_pool(dice, call.where), shape);
}

bool always_in(const Call& call, const Die& die, const Staircase& set) {
  return std::ranges::all_of(call.operations.solver.outcomes(die), [&](Outcome face) { return set(face) != 0; });
}

Die exploded(const Call& call, const Die& die, Staircase again) {
  Operations& operations = call.operations;
  const ShapeId shape = call.arguments[0].shape();
  const bool endless = call.settings.explode_depth == Settings::unlimited;
  if (endless && always_in(call, die, again)) fail(call.where, "this die explodes on every face, so it never stops");
  if (shape != number_shape) {
    operations.shapes.check_addable(shape, call.where);
    if (endless)
      fail(call.where, "dice with tuple faces need a limit on their explosions", "set \"explode depth\" to 10");
    const double reach = operations.shapes.reach(Value(die, shape)) * call.arguments[0].die()->size;
    operations.shapes.check_reach(shape, reach * (call.settings.explode_depth + 1.0), call.where);
  }
  if (!call.settings.explode_depth_chosen) call.explosion_cut = call.where;
  const std::int64_t depth = endless ? dice::Explode::endless : call.settings.explode_depth;
  return operations.graph.explode(die, std::move(again), depth, call.where);
}

Value explode(const Call& call) {
  const Value& dice = call.arguments[0];
  if (dice.die()->empty()) return dice;
  const Outcome top = call.operations.solver.maximum(dice.die());
  return Value(exploded(call, dice.die(), Staircase::between(top, top)), dice.shape());
}

Value explode_on(const Call& call) {
  const Staircase again = Staircase::counting(call.arguments[1].items()).combined(Operator::not_equal, Staircase(0));
  return each_die(call, [&](const Die& die) { return exploded(call, die, again); });
}

Value reroll(const Call& call) {
  const Staircase again = Staircase::counting(call.arguments[1].items());
  return each_die(call, [&](const Die& die) {
    if (always_in(call, die, again)) fail(call.where, "every face is rolled again, so this never stops");
    return call.operations.graph.filter(die, again.combined(Operator::equal, Staircase(0)), call.where);
  });
}

class RerollOnce : public dice::Body {
 public:
  RerollOnce(Die die, Staircase again) : die_(std::move(die)), again_(std::move(again)) {}

  dice::Branch run(std::span<const dice::Drawn> first, std::size_t /*changed*/) override {
    return {first[0].total, again_(first[0].total) != 0 ? die_ : Die()};
  }
  std::shared_ptr<Body> capture() override { return std::make_shared<RerollOnce>(*this); }

 private:
  Die die_;
  Staircase again_;
};

Value reroll_once(const Call& call) {
  return each_die(call, [&](const Die& die) {
    RerollOnce body(die, Staircase::counting(call.arguments[1].items()));
    const dice::Argument first{die, dice::Argument::Reading::total};
    return call.operations.solver.expand({&first, 1}, body, true, call.where);
  });
}

Value pool(const Call& call) { return pool_from(call, 0); }

Value draw(const Call& call) {
  const Value& cards = call.arguments[1];
  if (!cards.is_sequence()) {
    fail(call.where, "a deck is a sequence of cards", "write the cards between braces: [draw 5 from {1..13:4}]");
  }
  const Value deck = call.operations.die(cards, call.where);
  const Outcome count = number_argument(call, 0);
  if (cards.shape() != number_shape && cards.shape() != label_shape) {
    call.operations.shapes.check_reach(cards.shape(), count * call.operations.shapes.reach(deck), call.where);
  }
  return Value(call.operations.graph.hand(count, deck.die(), call.where), cards.shape());
}

Value without(const Call& call) {
  const Value& given = call.arguments[0];
  const Value& taken = call.arguments[1];
  if (given.shape() != taken.shape()) common_shape(call);
  const Value whole = given.is_number() ? call.operations.sequence({given.number()}, given.shape()) : given;
  return {whole.sequence().without(taken.items(), call.operations.graph, call.where), whole.shape()};
}

Value sum(const Call& call) {
  const Value& whole = call.arguments[0];
  return whole.is_die() ? sort(call) : call.operations.summed(whole, call.where);
}

Value best(const Call& call) {
  const ShapeId shape = common_shape(call);
  if (!call.operations.shapes[shape].is_number()) fail(call.where, "only numbers have a mean to choose by");
  Die chosen = call.operations.graph.empty();
  for (const Value& option : call.arguments) {
    chosen = call.operations.graph.choose(chosen, call.operations.graph.pool(1, option.die(), call.where), call.where);
  }
  return Value(chosen);
}

Value steps(const Call& call) {
  if (call.settings.function_depth != Settings::unlimited) {
    fail(call.where, "steps are counted only in endless play", R"(first set "maximum function depth" to "unlimited")");
  }
  return Value(call.operations.graph.steps(call.arguments[0].die(), call.where));
}

constexpr std::array<Builtin, 22> builtins{{
    {"absolute _", "?", pairwise<Operator::distance>, Operator::distance},
    {"_ contains _", "?n", contains},
    {"count _ in _", "s?", count},
    {"explode _", "d", explode},
    {"highest _ of _", "nd+", keep<End::highest>},
    {"lowest _ of _", "nd+", keep<End::lowest>},
    {"middle _ of _", "nd+", keep<End::middle>},
    {"highest of _ and _", "??", pairwise<Operator::maximum>, Operator::maximum},
    {"lowest of _ and _", "??", pairwise<Operator::minimum>, Operator::minimum},
    {"maximum of _", "d", maximum},
    {"reverse _", "?", reverse},
    {"sort _", "?", sort},
    // Beyond AnyDice:
    {"best of _ and _", "dd+", best},
    {"draw _ from _", "n?", draw},
    {"explode _ on _", "ds", explode_on},
    {"faces in _", "s", faces},
    {"pool _ and _", "dd+", pool},
    {"reroll _ on _", "ds", reroll},
    {"reroll _ once on _", "ds", reroll_once},
    {"steps of _", "d", steps},
    {"sum of _", "?", sum},
    {"_ without _", "ss", without},
}};

Parameter::Type type_of(char letter) {
  using enum Parameter::Type;
  return letter == 'n' ? number : letter == 's' ? sequence : letter == 'd' ? die : any;
}

}  // namespace

const Function* add_builtin(Tree& tree, std::string_view name) {
  constexpr std::string_view one_more = " and _";
  for (const Builtin& builtin : builtins) {
    if (!name.starts_with(builtin.name)) continue;
    std::string types(builtin.types);
    std::string_view rest = name.substr(builtin.name.size());
    if (types.ends_with('+')) {
      types.pop_back();
      for (; rest.starts_with(one_more); rest.remove_prefix(one_more.size())) types += types.back();
    }
    if (!rest.empty()) continue;
    Function& function = tree.add_function();
    function.name = tree.calls.add(name);
    function.builtin = &builtin;
    for (const char letter : types) function.parameters.push_back({0, type_of(letter)});
    return &function;
  }
  return add_library_function(tree, name);
}

std::vector<std::string_view> builtin_names() {
  std::vector<std::string_view> names = library_names();
  for (const Builtin& builtin : builtins) names.push_back(builtin.name);
  return names;
}

}  // namespace oddsmith::lang
