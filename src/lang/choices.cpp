// `[best of A and B]`, `[worst of A and B]`, and `[best gold of A and B]`, which goes by a field.

#include "base/format.hpp"
#include "lang/interpreter.hpp"

namespace oddsmith::lang {
namespace {

using Measure = Criterion::Measure;

// The interpreter runs these itself, as it must give them their criterion.
constexpr Builtin choice_by_value{"best of _ and _", "d+", nullptr,
                                  Builtin::addition | Builtin::numeric | Builtin::keeps_fractions};
constexpr Builtin choice_by_field{"best of _ and _", "d+", nullptr, Builtin::addition};

}  // namespace

const Builtin move_of{"move of _", "?", nullptr, Builtin::addition};

const Function* add_choice(Tree& tree, std::string_view name) {
  const auto add = [&](const Builtin& builtin, std::size_t operands) {
    Function& function = tree.add_function();
    function.name = tree.calls.add(name);
    function.builtin = &builtin;
    function.is_addition = true;
    function.parameters.assign(operands, {0, Parameter::Type::die});
    return &function;
  };
  if (name == move_of.name) return add(move_of, 1);
  std::string_view rest = name;
  const auto accept = [&](std::string_view words) {
    return rest.starts_with(words) && (rest.remove_prefix(words.size()), true);
  };
  Criterion criterion{.minimises = accept("worst ")};
  if (!criterion.minimises && !accept("best ")) return nullptr;
  if (!accept("of _")) {
    criterion.measure = Measure::field;
    criterion.field = tree.fields.find(rest.substr(0, rest.find(' ')));
    if (criterion.field == Names::absent || !accept(tree.fields[criterion.field] + " of _")) return nullptr;
  }
  std::size_t options = 1;
  while (accept(" and _")) ++options;
  if (!rest.empty()) return nullptr;

  Function* const function = add(criterion.measure == Measure::field ? choice_by_field : choice_by_value, options);
  function->criterion = criterion;
  return function;
}

Settlement Interpreter::settlement(const Value& result) const {
  return Ledger::settlement(ledger_.entry(result.number()), tree_.pay_lines, operations_.codec.vocabulary());
}

Ratio Interpreter::worth(const Criterion& criterion, const Value& result, Span where) {
  if (criterion.measure == Measure::pay) {
    const Settlement settled = settlement(result);
    return options_.net_gain(settled, tree_.pay_lines[settled.line].pay);
  }
  // Beside tuples, 0 stands for all zeros.
  const bool picks = criterion.measure == Measure::field && result != Value(0);
  const Value number =
      picks ? operations_.field(result, criterion.field, tree_.fields[criterion.field], where) : result;
  const std::optional<Ratio> ratio = operations_.codec.ratio_of(number);
  if (!ratio) fail(where, "only numbers have a mean to choose by");
  return *ratio;
}

Value Interpreter::choose(const Criterion& criterion, std::span<const Value> given, Span where) {
  dice::Graph& graph = operations_.graph;
  Values options;
  for (const Value& option : given) {
    const Value total = operations_.total(option, where);
    options.emplace_back(graph.pool(1, total.die(), where), total.encoding());
  }
  EncodingId encoding = as_interned;
  if (criterion.measure == Measure::field) {
    for (Value& option : options) option = operations_.recoded(option, as_interned, where);
  } else {
    encoding = operations_.align({options.data(), options.size()}, where);
  }
  dice::Choose choice{graph.empty(), {}, criterion.minimises};
  if (criterion.measure != Measure::value) {
    const auto of = [=, this](Outcome code) {
      return worth(criterion, operations_.codec.decode(code, encoding), where);
    };
    choice.worth = std::make_shared<dice::Worth>(
        dice::Worth{criterion.measure == Measure::pay ? -1 : std::int64_t{criterion.field}, of});
  }
  for (const Value& option : options) {
    choice.second = option.die();
    choice.first = graph.choose(choice, where);
  }
  return Value(choice.first, encoding);
}

}  // namespace oddsmith::lang
