// comparison = sum [("=" | "!=" | "<" | "<=" | ">" | ">=") sum]
// sum        = product {("+" | "-") product}
// product    = signed {("*" | "/" | "%") signed}
// signed     = ("+" | "-") signed | term ["^" signed]
// term       = number | bracketed | function "(" list ")" | dice modifiers | "{" list "}" modifiers
// dice       = [whole | bracketed] "d" (whole | "%" | "F" | "c" | "{" faces "}" | bracketed)
// bracketed  = "(" comparison ")" | "[[" comparison "]]"
//
// Avrae adds "//", chains of comparisons, and sets: "(" list ")" modifiers.

#include "notation/parser.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/format.hpp"
#include "notation/avrae.hpp"
#include "notation/braces.hpp"
#include "notation/doubts.hpp"
#include "notation/facts.hpp"
#include "notation/modifiers.hpp"
#include "notation/rules.hpp"
#include "notation/words.hpp"

namespace oddsmith::notation {
namespace {

constexpr int deepest_nesting = 200;
constexpr Outcome most_listed_faces = 1'000'000;

constexpr auto functions = std::to_array<std::pair<std::string_view, Function>>({{"floor", Function::floor},
                                                                                 {"ceil", Function::ceil},
                                                                                 {"round", Function::round},
                                                                                 {"trunc", Function::truncate},
                                                                                 {"abs", Function::abs},
                                                                                 {"sign", Function::sign},
                                                                                 {"min", Function::min},
                                                                                 {"max", Function::max}});

std::vector<Modifier>& modifiers_on(Expression& term) {
  auto* dice = std::get_if<Dice>(&term.form);
  return dice != nullptr ? dice->modifiers : std::get<Group>(term.form).modifiers;
}

/// The dice or the set that brackets hold, or else a set of one, for Avrae's modifiers after the brackets.
Expression& set_within(Expression& bracketed) {
  auto* chain = std::get_if<Chain>(&bracketed.form);
  if (chain != nullptr && chain->links.empty() && !chain->inline_roll) return chain->operands[0];
  const Span where = bracketed.where;
  Group alone;
  alone.members.push_back(std::exchange(bracketed, {}));
  return bracketed = {std::move(alone), where};
}

class Parser {
 public:
  explicit Parser(Scanner& scanner) : scanner_(scanner), dialect_(scanner.dialect()) {}

  Expression comparison() {
    return chain(&Parser::sum, [&] { return scanner_.take_comparison(); });
  }

  Expression inline_roll() {
    const Span open{scanner_.position(), scanner_.position() + 2};
    scanner_.skip(2);
    scanner_.enter_inline_roll();
    scanner_.skip_blanks();
    take_command(scanner_);
    Chain alone{.operands = {}, .links = {}, .inline_roll = true};
    take_words(scanner_, alone.operands.emplace_back(comparison()));
    scanner_.leave_inline_roll();
    if (scanner_.finished()) fail(open, "this inline roll is never closed", "add ]] where it ends");
    if (!scanner_.take("]]")) scanner_.expected("an operator or ']]'");
    const Span where = scanner_.since(open.begin);
    if (dialect_ == Dialect::foundry && scanner_.at("{")) {
      scanner_.skip(scanner_.rest_of_line().find('}') + 1);  // The text of its button, or nothing if that has no end.
    }
    return {std::move(alone), where};
  }

 private:
  /// Operands joined by any of the operators that `take_operator` reads.
  template <class TakeOperator>
  Expression chain(Expression (Parser::*operand)(), TakeOperator take_operator) {
    Expression left = (this->*operand)();
    for (bool first = true;; first = false) {
      scanner_.skip_blanks();
      const std::uint32_t begin = scanner_.position();
      const std::optional<Operator> op = take_operator();
      if (!op) return left;
      Chain::Link joint{*op, scanner_.since(begin)};
      joint.floored = dialect_ == Dialect::avrae && (op == Operator::remainder || scanner_.text(joint.where) == "//");
      if (!first && dice::is_comparison(*op) && dialect_ != Dialect::avrae) {
        fail(joint.where, "comparisons cannot be chained", "put the first one in brackets to compare its 1 or 0");
      }
      Expression right = (this->*operand)();
      if (dice::is_comparison(*op) && dialect_ == Dialect::roll20) {
        require_one_die_to_compare(left, joint, right, scanner_);
        joint.op = inclusive(*op);
      }
      link(left, first, joint, std::move(right));
    }
  }

  Expression sum() {
    return chain(&Parser::product, [&]() -> std::optional<Operator> {
      if (scanner_.take("+")) return Operator::add;
      if (scanner_.take_minus()) return Operator::subtract;
      return std::nullopt;
    });
  }

  Expression product() {
    return chain(&Parser::signed_term, [&]() -> std::optional<Operator> {
      if (at_emphasis()) return std::nullopt;
      if (scanner_.take("*") || scanner_.take("×")) return Operator::multiply;
      if (scanner_.at("//") && dialect_ != Dialect::avrae) {
        fail({scanner_.position(), scanner_.position() + 2}, "// can divide and round down, or start a comment",
             "write floor(a/b) to divide, or # for a comment");
      }
      if (scanner_.take("//") || scanner_.take("/") || scanner_.take("÷")) return Operator::divide;
      if (scanner_.take("%")) return Operator::remainder;
      return std::nullopt;
    });
  }

  /// Avrae's comments are Markdown, and may start as "*sneaky*" does.
  [[nodiscard]] bool at_emphasis() const {
    Scanner after = scanner_;
    if (dialect_ != Dialect::avrae || !after.after_blank() || !after.take("*")) return false;
    after.take("*");
    return after.at_letter() && !at_dice_or_call(after);
  }

  Expression signed_term() {
    scanner_.skip_blanks();
    if (depth_++ > deepest_nesting) {
      refuse(scanner_.ahead(), fmt::format("this is nested more than {} deep", deepest_nesting));
    }
    Expression result = scanner_.take("+") ? signed_term() : negation_or_power();
    --depth_;
    return result;
  }

  Expression negation_or_power() {
    const std::uint32_t begin = scanner_.position();
    if (scanner_.take_minus()) {
      Expression operand = signed_term();
      const Span where{begin, operand.where.end};
      if (const auto* number = operand.as<Ratio>()) return {apply(Function::negate, *number, where), where};
      return {applied(Function::negate, std::move(operand)).form, where};
    }
    Expression base = term();
    scanner_.skip_blanks();
    const std::uint32_t caret = scanner_.position();
    if (scanner_.take("^") || (!at_emphasis() && scanner_.take("**"))) {
      const Span where = scanner_.since(caret);
      link(base, true, {Operator::power, where}, signed_term());
    }
    return base;
  }

  Expression term() {
    const std::uint32_t begin = scanner_.position();
    if (scanner_.at("{")) return group();
    if (scanner_.take("d")) return dice(begin, {});
    if (scanner_.at_letter()) return call();
    if (scanner_.at("@") || scanner_.at("?{") || scanner_.at("%{")) {
      fail(scanner_.ahead(), "this stands for a value that only your game knows", "write the number in its place");
    }
    Expression first = at_bracket() ? bracketed() : number();
    if (scanner_.at("t["))
      fail(scanner_.ahead(), "only your game knows this table", "list its values, as in d{1,1,2,5}");
    if (!take_d_after_count()) return first;
    Dice several;
    if (const auto* count = first.as<Ratio>(); count != nullptr && (count->whole() || dialect_ != Dialect::roll20)) {
      several.count = quantity(*count, "dice", first.where);
    } else {
      several.rolled_count = computed_quantity(std::move(first));
    }
    return dice(begin, std::move(several));
  }

  [[nodiscard]] bool at_bracket() const { return scanner_.at("(") || scanner_.at("[["); }

  /// The "d" of "2d6" or "2 d6", but not of "2 damage" or "2 dc 15".
  bool take_d_after_count() {
    Scanner after = scanner_;
    const bool spaced = after.skip_blanks();
    if (spaced && dialect_ == Dialect::avrae) return false;  // There a space starts a comment.
    if (!after.take("d") || (after.at_letter() && !after.at("f") && (spaced || !after.at("c")))) return false;
    scanner_ = after;
    return true;
  }

  /// A number of dice or sides, which Roll20 rounds.
  [[nodiscard]] std::unique_ptr<Expression> computed_quantity(Expression number) const {
    const bool rounds = dialect_ == Dialect::roll20 && can_be_fraction(number);
    return std::make_unique<Expression>(rounds ? applied(Function::round, std::move(number)) : std::move(number));
  }

  Expression number() {
    const std::uint32_t begin = scanner_.position();
    if (!scanner_.at_digit() && !scanner_.at(".")) scanner_.expected("dice, a number or a bracket");
    Ratio value{scanner_.take_whole().value_or(0)};
    if (scanner_.take(".")) {
      const std::uint32_t point = scanner_.position();
      const auto decimals = scanner_.take_whole();
      if (!decimals && (dialect_ != Dialect::avrae || point == begin + 1)) scanner_.expected("digits after the point");
      const Span where = scanner_.since(begin);
      const Outcome scale = dice::apply(Operator::power, 10, scanner_.position() - point, where);
      value = apply(Operator::add, value, make_ratio(decimals.value_or(0), scale, where), where);
    }
    return {value, scanner_.since(begin)};
  }

  /// Reads the items between an opening bracket, which comes next, and `close`.
  template <class Item>
  void enclosed(std::string_view close, bool commas, Item item) {
    const Span open = scanner_.ahead();
    scanner_.take(scanner_.text(open));
    do {
      scanner_.skip_blanks();
      item();
      scanner_.skip_blanks();
    } while (commas && scanner_.take(","));
    if (scanner_.take(close)) return;
    if (scanner_.finished()) fail(open, "this bracket is never closed", fmt::format("add {} where it ends", close));
    scanner_.expected(commas ? fmt::format("',' or '{}'", close) : fmt::format("an operator or '{}'", close));
  }

  Expression bracketed() {
    if (scanner_.at("[[")) return inline_roll();
    if (dialect_ == Dialect::avrae) return avrae_set();
    const std::uint32_t begin = scanner_.position();
    Expression inner;
    enclosed(")", false, [&] { inner = comparison(); });
    return in_brackets(std::move(inner), scanner_.since(begin));
  }

  /// Dice keep their own span, at whose end a roll is shown. A chain of one holds the brackets.
  static Expression in_brackets(Expression inner, Span where) {
    if (!inner.is<Dice, Group>()) return {std::move(inner.form), where};
    Chain alone;
    alone.operands.push_back(std::move(inner));
    return {std::move(alone), where};
  }

  /// With a comma it is a set. Without one, modifiers reach the dice or the set within.
  Expression avrae_set() {
    const std::uint32_t begin = scanner_.position();
    Group set;
    std::size_t items = 0;
    enclosed(")", true, [&] {
      ++items;
      if (!scanner_.at(")")) set.members.push_back(comparison());
    });
    if (set.members.empty()) set.members.push_back({Ratio(), scanner_.since(begin)});
    Expression term = items > 1 ? Expression{std::move(set), scanner_.since(begin)}
                                : in_brackets(std::move(set.members[0]), scanner_.since(begin));
    if (scanner_.at("k") || scanner_.at("p")) {
      Expression& target = items > 1 ? term : set_within(term);
      read_avrae_modifiers(scanner_, modifiers_on(target), true);
      term.where = scanner_.since(begin);
    }
    return term;
  }

  Expression call() {
    const Span name = scanner_.ahead();
    const auto arguments = [&](std::size_t fewest, std::size_t most) {
      scanner_.skip_blanks();
      if (!scanner_.at("(")) scanner_.expected(fmt::format("'(' after {}", scanner_.text(name)));
      std::vector<Expression> read;
      enclosed(")", most > 1, [&] { read.push_back(comparison()); });
      if (read.size() >= fewest && read.size() <= most) return read;
      fail(scanner_.since(name.begin),
           fmt::format("{} needs {} values", scanner_.text(name),
                       most > 3   ? "two or more"
                       : most > 2 ? "three"
                                  : "two"),
           most > 3 ? "for the highest or lowest die of a roll, write 2d20kh1 or 2d20kl1" : "");
    };
    if (scanner_.take_word("pow")) {
      std::vector<Expression> sides = arguments(2, 2);
      return {Chain{std::move(sides), {{Operator::power, name}}}, scanner_.since(name.begin)};
    }
    if (scanner_.take_word("clamp")) {
      std::vector<Expression> all = arguments(3, 3);
      Expression highest = std::move(all.back());
      all.pop_back();
      Expression clamped = applied(Function::min, {Call{Function::max, std::move(all)}, scanner_.since(name.begin)});
      std::get<Call>(clamped.form).arguments.push_back(std::move(highest));
      return clamped;
    }
    const auto found =
        std::ranges::find_if(functions, [&](const auto& each) { return scanner_.take_word(each.first); });
    if (found == functions.end()) {
      fail(name, fmt::format("'{}' is not part of dice notation", scanner_.text(name)),
           "the functions are floor, ceil, round, trunc, abs, sign, pow, min, max and clamp",
           {Remedy::use("run", "for a program")});
    }
    Call call{found->second, found->second >= Function::min ? arguments(2, SIZE_MAX) : arguments(1, 1)};
    return {std::move(call), scanner_.since(name.begin)};
  }

  Sides listed_sides() {
    Sides sides;
    enclosed("}", true, [&] {
      const std::uint32_t begin = scanner_.position();
      const auto low = scanner_.take_integer();
      const auto high = low && scanner_.take("..") ? scanner_.take_integer() : low;
      if (!high) scanner_.expected("a whole number for a face");
      if (*high < *low) fail(scanner_.since(begin), "this range runs backwards");
      if (__int128_t{*high} - *low + std::ssize(sides.listed) >= most_listed_faces) {
        refuse(scanner_.since(begin), fmt::format("a die can list {} faces", format_count(most_listed_faces)));
      }
      for (Outcome step = 0; step <= *high - *low; ++step) sides.listed.push_back(*low + step);
    });
    sides.low = std::ranges::min(sides.listed);
    sides.high = std::ranges::max(sides.listed);
    return sides;
  }

  /// The rest of a dice term, after its "d".
  Expression dice(std::uint32_t begin, Dice dice) {
    if (const auto count = scanner_.take_whole()) {
      dice.sides = Sides::numbered(*count);
    } else if (scanner_.take("%")) {
      dice.sides =
          dialect_ == Dialect::avrae ? Sides{0, 90, {0, 10, 20, 30, 40, 50, 60, 70, 80, 90}} : Sides::numbered(100);
    } else if (scanner_.take("f.1")) {
      dice.sides = {-1, 1, {-1, 0, 0, 0, 0, 1}};
    } else if (scanner_.take("f.2") || scanner_.take("f")) {
      dice.sides = {-1, 1};
    } else if (scanner_.take("c")) {
      dice.sides = {0, 1};
    } else if (scanner_.at("{")) {
      dice.sides = listed_sides();
    } else if (at_bracket()) {
      dice.rolled_sides = computed_quantity(bracketed());
    } else {
      scanner_.expected("the number of sides after 'd'", "write d6, d%, dF or d{1,1,2,5}");
    }
    Expression term{std::move(dice), scanner_.since(begin)};
    const std::optional<Test> margin = modify(term);
    if (const Dice& read = *term.as<Dice>(); !read.rolled_sides) require_an_end(read, read.sides);
    return with_margin(std::move(term), margin);
  }

  Expression group() {
    const std::uint32_t begin = scanner_.position();
    Group braces;
    enclosed("}", true, [&] { braces.members.push_back(comparison()); });
    Expression term{std::move(braces), scanner_.since(begin)};
    const std::optional<Test> margin = modify(term);
    settle_braces(term, dialect_);
    return with_margin(std::move(term), margin);
  }

  /// Reads the modifiers of a term, and returns the test of its margin of success.
  std::optional<Test> modify(Expression& term) {
    std::optional<Test> margin;
    if (dialect_ == Dialect::avrae) {
      read_avrae_modifiers(scanner_, modifiers_on(term), term.is<Group>());
      if (auto* dice = std::get_if<Dice>(&term.form)) dice->rerolls_extras = false;
    } else {
      margin = read_modifiers(scanner_, term, [&] { return inline_roll(); });
    }
    if (scanner_.at_letter()) {
      fail(scanner_.ahead(), fmt::format("there is no modifier '{}'", scanner_.text(scanner_.ahead())),
           dialect_ == Dialect::avrae ? "keep or drop with k p, explode with e ra, reroll with rr ro, clamp with mi ma"
                                      : "keep or drop with kh kl dh dl, explode with ! !! !p, reroll with r ro, clamp "
                                        "with min max, count with cs");
    }
    term.where = scanner_.since(term.where.begin);
    return margin;
  }

  /// How far the total is over the bound, or for `ms<10` under it.
  static Expression with_margin(Expression term, const std::optional<Test>& margin) {
    if (!margin) return term;
    const Span where = term.where;
    Expression bound{Ratio{margin->bound}, where};
    if (inclusive(margin->op) == Operator::less_equal) std::swap(term, bound);
    link(term, true, {Operator::subtract, where}, std::move(bound));
    return term;
  }

  Scanner& scanner_;
  Dialect dialect_;
  int depth_ = 0;
};

}  // namespace

Expression read_expression(Scanner& scanner) { return Parser(scanner).comparison(); }

Expression read_inline_roll(Scanner& scanner) { return Parser(scanner).inline_roll(); }

bool at_dice_or_call(Scanner scanner) {
  if (scanner.at_dice()) return true;
  if (scanner.at_letter()) scanner.skip_word();
  return scanner.at("(");
}

}  // namespace oddsmith::notation
