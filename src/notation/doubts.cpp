#include "notation/doubts.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "notation/facts.hpp"
#include "notation/rules.hpp"

namespace oddsmith::notation {
namespace {

bool is_strict(Operator op) { return inclusive(op) != op; }

/// Whether a die or subtotal of the term can be `bound`. If none can, nobody means to count them by it.
bool can_be_a_face(const Expression& term, Outcome bound) {
  const auto shows = [&](const Dice& dice) {
    return dice.rolled_sides || can_show(dice.sides, Staircase::between(bound, bound));
  };
  if (const auto* dice = term.as<Dice>()) {
    const auto compounds = [](const Modifier& each) { return each.is<Explosion>() && !adds_dice(each); };
    return shows(*dice) || std::ranges::any_of(dice->modifiers, compounds);
  }
  const auto& members = term.as<Group>()->members;
  return std::ranges::any_of(members, [&](const Expression& member) {
    const auto* dice = member.as<Dice>();
    if (dice == nullptr) return true;
    if (members.size() == 1) return can_be_a_face(member, bound);
    return dice->count != 1 || dice->rolled_count || !dice->modifiers.empty() || shows(*dice);
  });
}

}  // namespace

Operator inclusive(Operator op) {
  return op == Operator::less ? Operator::less_equal : op == Operator::greater ? Operator::greater_equal : op;
}

std::vector<Remedy> foundry_remedy(bool helps, std::string purpose) {
  if (!helps) return {};
  return {Remedy::set("dialect", "foundry", std::move(purpose))};
}

void require_inclusive(const Test& test, Span where, const Scanner& scanner, std::string_view typed) {
  if (!is_strict(test.op)) return;
  fail(where, fmt::format("{} includes {} in Roll20, and leaves it out in Foundry", scanner.text(where), test.bound),
       fmt::format("write {0}{1}{2} to include it, or {0}{1}{3} to leave it out", typed, symbol_of(inclusive(test.op)),
                   test.bound, dice::apply(Operator::add, test.bound, test.op == Operator::less ? -1 : 1, where)));
}

void require_plain_comparison(const Expression& term, std::string_view typed, Operator op, std::optional<Outcome> bound,
                              Span where) {
  const bool braces = term.is<Group>();
  const bool several = most_kept(term) > 1;
  // Braces before a comparison are Roll20's way, and there it includes the bound.
  if (!several && !(braces && is_strict(op))) return;
  const auto* dice = term.as<Dice>();
  const Staircase only = Staircase::between(bound.value_or(0), bound.value_or(0));
  if (bound && !(braces ? can_be_a_face(term, *bound) : dice->rolled_sides || can_show(dice->sides, only))) return;
  const std::string number = bound ? std::to_string(*bound) : "[[...]]";
  if (several) {
    fail(where, "this can count the dice that pass, or compare their total",
         fmt::format("write {0}cs{1}{3} to count, or ({0}){2}{3} to compare", typed, symbol_of(inclusive(op)),
                     symbol_of(op), number));
  }
  fail(where,
       fmt::format("after braces, {0}{1} includes {1} in Roll20, and leaves it out elsewhere", symbol_of(op), number),
       fmt::format("write {0}{1}{3} to include it, or ({0}){2}{3} to leave it out", typed, symbol_of(inclusive(op)),
                   symbol_of(op), number));
}

void require_one_die_to_compare(const Expression& left, const Chain::Link& link, const Expression& right,
                                const Scanner& scanner) {
  const std::string_view typed = scanner.text(left.where);
  const auto* chain = left.as<Chain>();
  const bool bracketed =
      chain != nullptr && typed.starts_with('(') && chain->operands[0].where.begin > left.where.begin;
  if (!is_strict(link.op) || bracketed || left.is<Call>() || loose_dice(left) < 2) return;
  fail(link.where, "this can count the dice that pass, or compare their total",
       fmt::format("write {{{0}}}{1}{2} to count, or ({0}){1}{2} to compare", typed, symbol_of(link.op),
                   scanner.text(right.where)));
}

void require_no_highlight(Scanner scanner, const Expression& term) {
  const auto* dice = term.as<Dice>();
  if (dice == nullptr) return;
  const auto count = std::ranges::find_if(dice->modifiers, &Modifier::is<Count>);
  if (count == dice->modifiers.end() || most_kept(term) != 1) return;
  // Roll20 spells a highlight with cs or cf and at most one sign, and takes no failures from it.
  const bool highlights = std::all_of(count, dice->modifiers.end(), [&](const Modifier& modifier) {
    Scanner spelling(scanner.text(modifier.where), scanner.dialect());
    if (!modifier.is<Count>()) return true;
    if (!spelling.take("cs") && !spelling.take("cf")) return false;
    std::ignore = spelling.take("<") || spelling.take(">") || spelling.take("=");
    return spelling.at_digit() || spelling.at("[[") || spelling.finished();
  });
  const std::string_view before = scanner.text({term.where.begin, count->where.begin});
  scanner.skip_blanks();
  const bool has_bonus = scanner.at("+") || scanner.take_minus();
  if (!highlights || (!has_bonus && dice->sides.high != 20)) return;
  Test test = count->as<Count>()->tests[0];
  test.bound = bound_of(test, dice->sides);
  if (is_strict(test.op))
    test.bound = dice::apply(Operator::add, test.bound, test.op == Operator::less ? -1 : 1, count->where);
  fail(count->where,
       fmt::format("{} only highlights the die in Roll20, and makes it count 1 or 0 in Foundry",
                   scanner.text(count->where)),
       fmt::format("write {0} for the die, or {0}cs{1}{2} to count", before,
                   test.op == Operator::equal ? "==" : symbol_of(inclusive(test.op)), test.bound));
}

void require_no_test_in_label(const Scanner& scanner, const Expression& term) {
  if (!scanner.at("[") || scanner.at("[[")) return;
  Scanner after = scanner;
  bool has_number = false;
  bool has_sign = false;
  for (; !after.at("]"); after.skip(1)) {
    if (after.finished() || after.at_letter()) return;
    has_number |= after.at_digit();
    has_sign |= Scanner(after).take_comparison().has_value();
  }
  const std::string_view typed = scanner.text(scanner.since(term.where.begin));
  const bool lacks_number = has_modifiers(term) && (typed.back() < '0' || typed.back() > '9') && typed.back() != '}';
  if (!has_number || !(has_sign || lacks_number)) return;
  fail({scanner.position(), after.position() + 1},
       "square brackets hold a label here, and a test in some other programs",
       "write the test straight after its modifier, as in 3d6r<=2, or put a word in the label");
}

void require_no_test_after_keep(Scanner scanner, std::string_view typed, bool keep) {
  const std::uint32_t begin = scanner.position();
  const auto op = scanner.at("!") ? std::nullopt : scanner.take_comparison();
  const auto bound = op ? scanner.take_integer() : std::nullopt;
  if (!bound) return;
  const std::string_view test = scanner.text(scanner.since(begin));
  // The dice that this would drop by face, in the spelling of `p`, which has no <= or >=.
  const auto drops = [&](Outcome face) { return (dice::apply(*op, face, *bound, {}) != 0) != keep; };
  const Outcome below = dice::apply(Operator::subtract, *bound, 1, scanner.since(begin));
  const Outcome above = dice::apply(Operator::add, *bound, 1, scanner.since(begin));
  std::string by_face;
  if (drops(below)) by_face += fmt::format("p<{}", drops(*bound) ? above : *bound);
  if (drops(above)) by_face += fmt::format("p>{}", drops(*bound) ? below : *bound);
  if (by_face.empty()) by_face = fmt::format("p{}", *bound);
  fail(
      {begin - 1, scanner.position()},
      fmt::format("this can {} the dice that are {}, or {} die and then compare", keep ? "keep" : "drop", test,
                  keep ? "keep the highest" : "drop the lowest"),
      fmt::format("write {0}{1} to go by face, or ({0}{2}){3} to compare", typed, by_face, keep ? "kh1" : "dl1", test));
}

void require_no_cap(Scanner scanner, std::string_view typed) {
  const std::uint32_t begin = scanner.position();
  const auto face = scanner.take_whole();
  const std::uint32_t test_begin = scanner.position();
  // Low faces are rerolled, and high totals are hoped for, so 1d20r1>=15 is plain.
  if (!face || !(scanner.at("=") || scanner.at("<")) || !scanner.take_comparison() || !scanner.take_whole()) return;
  fail(scanner.since(begin), fmt::format("{} can be the face to reroll, or as in Foundry the most rerolls", *face),
       fmt::format("write ({}{}){} to compare the total", typed, *face, scanner.text(scanner.since(test_begin))),
       foundry_remedy(true, "for a cap"));
}

void require_no_not_equal(Scanner scanner, std::string_view typed) {
  const std::uint32_t begin = scanner.position();
  const auto face = scanner.take("!=") ? scanner.take_integer() : std::nullopt;
  if (!face || scanner.at("d")) return;
  fail(scanner.since(begin), fmt::format("!={0} can be the test 'anything but {0}', or compare the total", *face),
       fmt::format("write {0}<>{1} for the test, or ({0}) != {1} to compare", typed, *face));
}

void require_no_equals_after_bang(Scanner scanner, std::string_view typed) {
  const std::uint32_t begin = scanner.position();
  const auto face = scanner.take("=") ? scanner.take_integer() : std::nullopt;
  if (!face) return;
  fail({begin - 1, begin + 1}, fmt::format("!={0} can mean 'explode on {0}' or 'is not {0}'", *face),
       fmt::format("write {0}!{1}{2} to explode, or {0} != {2} to compare", typed, *face < 0 ? "<=" : "", *face));
}

void require_no_number_after_x(Scanner scanner, std::string_view typed) {
  const std::uint32_t begin = scanner.position() - 1;
  scanner.skip_blanks();
  const auto number = scanner.take_whole();
  if (!number) return;
  fail(scanner.since(begin), fmt::format("x{0} can mean 'times {0}' or 'explode on {0}'", *number),
       fmt::format("write {0}*{1} to multiply, or {0}x={1} to explode", typed, *number));
}

void ask_about_e(Scanner scanner, std::string_view typed) {
  const std::uint32_t begin = scanner.position();
  scanner.take("e");
  const auto face = scanner.take_whole();
  fail(scanner.since(begin), "e explodes without limit in Avrae, and once in some other bots",
       face ? fmt::format("write {0}!{1} for no limit, or {0}!o>={1} for once", typed, *face)
            : fmt::format("write {0}! for no limit, or {0}!o for once", typed),
       {Remedy::set("dialect", "avrae")});
}

}  // namespace oddsmith::notation
