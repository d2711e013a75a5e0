#include "base/format.hpp"
#include "base/stack.hpp"
#include "base/swap.hpp"
#include "lang/builtins.hpp"
#include "lang/interpreter.hpp"
#include "lang/syntax/parser.hpp"

namespace oddsmith::lang {
namespace {

using Kind = Statement::Kind;

std::string describe_dice(const dice::Die& die) {
  const auto groups = dice::groups_of(die);
  const auto* fair = groups[0].die->as<dice::Range>();
  if (groups.size() != 1 || groups[0].dealt || fair == nullptr || fair->low != 1) return "d{?}";
  return groups[0].count == 1 ? fmt::format("d{}", fair->high) : fmt::format("{}d{}", groups[0].count, fair->high);
}

Shape with_labels(Shape shape, const Names& labels) {
  for (std::uint32_t i = 0; shape.has_label() && i < labels.size(); ++i) shape.labels.push_back(labels[i]);
  return shape;
}

}  // namespace

Interpreter::Interpreter(std::string_view text, dice::Graph& graph, dice::Solver& solver, Options options)
    : options_(std::move(options)), budget_(graph.budget()), operations_(graph, solver), outputs_memory_(budget_) {
  tree_.top = Parser(tokenize(text), tree_, add_builtin).program();
  Definitions definitions;
  while (definitions.size() < tree_.calls.size()) {  // A built-in may call others, which adds names.
    definitions.push_back(add_builtin(tree_, std::string(tree_.calls[definitions.size()])));
  }
  change_context(std::move(definitions), {});
  variables_.resize(tree_.variables.size());
  constants_.resize(tree_.constants);
}

std::vector<Output> Interpreter::run() {
  const Swap floor(stack_floor_, stack_floor());
  for (const auto& [name, value] : options_.overrides) {
    const Slot slot = tree_.variables.find(name);
    if (slot == Names::absent) throw Error(Error::Kind::usage, fmt::format("the program has no variable {}", name));
    variables_[slot] = Value(value);
    const auto first = std::ranges::find_if(tree_.top, [&](const Statement* statement) {
      return statement->kind == Kind::assign && statement->slot == slot;
    });
    if (first != tree_.top.end()) *first = &add_statement(tree_, Kind::assign, {}, make_number(value, {}), slot);
  }

  Value none;
  execute(tree_.top, none);
  if (std::ranges::none_of(tree_.statements,
                           [](const Statement& statement) { return statement.kind == Kind::output; })) {
    const Span last = tree_.top.empty() ? Span{0, 0} : tree_.top.back()->span;
    fail(last, "the program has no `output` statement, so it shows nothing",
         tree_.variables.find("OUTPUT") != Names::absent ? "`OUTPUT: 2d6` assigns to a variable; write: output 2d6"
                                                         : "add one, such as: output 2d6");
  }
  return std::move(outputs_);
}

void Interpreter::execute_top_level(const Statement& statement) {
  blaming(statement.value.span.known() ? statement.value.span : statement.span, [&] {
    Value none;
    if (statement.kind == Kind::output) {
      output(statement);
    } else if (statement.kind == Kind::set) {
      change_setting(statement);
    } else if (statement.kind == Kind::define) {
      if (context_->definitions[statement.function->name] == statement.function) return;
      Definitions definitions = context_->definitions;
      definitions[statement.function->name] = statement.function;
      change_context(std::move(definitions), settings());
    } else if (statement.has_top_level || (script_.empty() && !statement.has_roll) || !hold(statement)) {
      execute(statement, none);
    }
  });
}

void Interpreter::change_context(Definitions definitions, const Settings& settings) {
  context_ = std::make_shared<Context>(tree_, budget_, std::move(definitions), settings);
}

void Interpreter::change_setting(const Statement& statement) {
  Settings changed = settings();
  if (statement.setting == Setting::position_order) {
    changed.highest_first = statement.text == "highest first";
  } else {
    const Span where = statement.value.span;
    const Outcome depth = statement.text.empty() ? operations_.plain_number(evaluate(statement.value), "a depth", where)
                                                 : Settings::unlimited;
    if (depth < 1) fail(where, fmt::format("a depth must be at least 1, but this is {}", depth));
    (statement.setting == Setting::explode_depth ? changed.explode_depth : changed.function_depth) = depth;
    changed.explode_depth_chosen |= statement.setting == Setting::explode_depth;
  }
  if (changed != settings()) change_context(context_->definitions, changed);
}

void Interpreter::output(const Statement& statement) {
  if (statement.function != nullptr || wanted_bets_ != nullptr) return place_bet(statement);
  const Span where = statement.value.span;
  Value value = evaluate_with_rolls(statement);
  value = value.is_sequence() ? operations_.die(value, where) : operations_.as_dice(value, where);
  std::string name = statement.named ? interpolate(statement) : fmt::format("output {}", outputs_.size() + 1);
  outputs_memory_.grow(4 * sizeof(Output) + name.size());
  outputs_.push_back({std::move(name), operations_.total(value, where),
                      with_labels(operations_.shapes[value.shape()], tree_.labels), where});
}

std::string Interpreter::interpolate(const Statement& output) {
  std::string name;
  std::string_view rest = output.text;
  for (std::size_t open = rest.find('['); open != std::string_view::npos; open = rest.find('[')) {
    const std::size_t close = rest.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", open + 1);
    const bool is_variable = close != std::string_view::npos && close != open + 1 && rest[close] == ']';
    if (!is_variable) {
      name += rest.substr(0, open + 1);
      rest.remove_prefix(open + 1);
      continue;
    }
    const std::string_view variable = rest.substr(open + 1, close - open - 1);
    const Slot slot = tree_.variables.find(variable);
    if (slot == Names::absent || !variables_[slot].is_set()) {
      fail(output.span, fmt::format("[{0}] in a name shows the variable {0}, which has no single value here", variable),
           "give it a value first, or use round brackets for plain text");
    }
    name += rest.substr(0, open);
    name += text_of(variables_[slot]);
    rest.remove_prefix(close + 1);
  }
  return name += rest;
}

std::string Interpreter::text_of(const Value& value) {
  return value.is_die()        ? describe_dice(value.die())
         : value.is_sequence() ? "{?}"
                               : with_labels(operations_.shapes[value.shape()], tree_.labels).text(value.number());
}

std::vector<Note> Interpreter::notes() const {
  std::vector<Note> notes;
  if (recursion_cut_.known()) {
    notes.push_back({fmt::format("calls deeper than {} were cut short, and their rolls left out; to go deeper, set "
                                 R"("maximum function depth" to {} or to "unlimited")",
                                 recursion_cut_depth_, 2 * recursion_cut_depth_),
                     recursion_cut_});
  }
  if (explosion_cut_.known()) {
    notes.push_back(
        {fmt::format(R"(dice explode at most {} times; for more, set "explode depth" to 10 or to "unlimited")",
                     Settings{}.explode_depth),
         explosion_cut_});
  }
  explanation_.append_to(notes);
  return notes;
}

}  // namespace oddsmith::lang
