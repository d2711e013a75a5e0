#include "notation/reading.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "notation/rules.hpp"

namespace oddsmith::notation {
namespace {

std::string reading_of(const Expression& expression);

/// "a, b and c".
template <class Items, class Say>
std::string listed(const Items& items, std::string_view last_joint, Say say) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (i > 0) text += i + 1 < items.size() ? ", " : last_joint;
    text += say(items[i]);
  }
  return text;
}

std::string in_words(std::int64_t count) {
  constexpr std::array names{"no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"};
  return count < std::ssize(names) ? names[count] : std::to_string(count);
}

std::string say_end(bool highest, std::int64_t count) {
  return fmt::format("the {}{}", highest ? "highest" : "lowest", count == 1 ? "" : fmt::format(" {}", count));
}

std::string say_limit(bool once, std::optional<std::int64_t> cap, std::string_view endless) {
  if (!cap) return std::string(once ? "once" : endless);
  return *cap == 1 ? "once in all"
                   : fmt::format("at most {} times in all{}", *cap, once ? ", and once for each die" : "");
}

std::string say_test(const Test& test) {
  if (test.against == Test::Against::top_face) return "the top face";
  if (test.against == Test::Against::bottom_face) return "the bottom face";
  if (test.against == Test::Against::parity) return test.bound == 0 ? "an even face" : "an odd face";
  if (test.by_rank()) return say_end(test.against == Test::Against::highest, test.bound);
  switch (test.op) {
    case Operator::less: return fmt::format("less than {}", test.bound);
    case Operator::less_equal: return fmt::format("{} or less", test.bound);
    case Operator::greater: return fmt::format("more than {}", test.bound);
    case Operator::greater_equal: return fmt::format("{} or more", test.bound);
    case Operator::not_equal: return fmt::format("anything but {}", test.bound);
    default: return std::to_string(test.bound);
  }
}

std::string say(const Tests& tests) { return listed(tests, " or ", say_test); }

std::string say(const Reroll& reroll) {
  return fmt::format("reroll on {}, {}", say(reroll.tests), say_limit(reroll.once, reroll.cap, "as often as it comes"));
}

std::string say(const Explosion& explosion) {
  return fmt::format(
      "on {} {}{}, {}", say(explosion.tests), explosion.compound ? "add another roll to that die" : "roll an extra die",
      explosion.penetrating ? " that counts 1 less" : "", say_limit(explosion.once, explosion.cap, "without limit"));
}

std::string say(const Clamp& clamp) {
  return fmt::format("each counts at {} {}{}", clamp.op == Operator::maximum ? "least" : "most", clamp.bound,
                     clamp.keeps_face ? ", but keeps its face" : "");
}

std::string say(const Unique& unique) {
  return fmt::format("reroll a repeat{}{}", unique.tests.empty() ? "" : " of " + say(unique.tests),
                     unique.once ? ", once" : "");
}

std::string say(const Selection& selection) {
  return (selection.keep ? "keep " : "drop ") + say_end(selection.highest, selection.count);
}

std::string say(const Filter& filter) {
  return fmt::format("{} each that is {}", filter.keep ? "keep" : "drop", say(filter.tests));
}

std::string say(const Count& count) {
  const std::string faces = count.tests.empty() ? "each failure" : say(count.tests);
  switch (count.kind) {
    case Count::Kind::successes: return faces + " is a success";
    case Count::Kind::failures: return faces + " is a failure, which counts 1";
    case Count::Kind::take_one: return faces + " takes one away";
    case Count::Kind::minus_one: return faces + " counts -1";
    default: return faces + " counts minus its face";
  }
}

std::string say(const Matches& matches) {
  return fmt::format("a match is {} or more alike{}", in_words(matches.size),
                     matches.tests.empty() ? "" : ", showing " + say(matches.tests));
}

/// `things` with what is done to them.
std::string with_rules(const std::string& things, bool several, std::span<const Modifier> modifiers,
                       bool rerolls_extras, std::string_view ignored) {
  std::string rules;
  bool rerolled = false;
  for (const Modifier& modifier : modifiers) {
    rules += "; " + std::visit([](const auto& rule) { return say(rule); }, modifier.rule);
    if (rerolled && modifier.is<Explosion>()) {
      rules += rerolls_extras ? ", with the same rerolls" : ", with no rerolls";
    }
    rerolled |= modifier.is<Reroll>();
  }
  if (!ignored.empty()) rules += fmt::format("; {} is ignored", ignored);
  const bool matches = std::ranges::any_of(modifiers, &Modifier::is<Matches>);
  const bool selects = std::ranges::any_of(modifiers, &Modifier::is<Selection>);
  const std::string_view lead = matches                 ? "the matches among "
                                : is_a_tally(modifiers) ? "the successes among "
                                : several && !selects   ? "the sum of "
                                                        : "";
  return fmt::format("{}{}{}", lead, things, rules.empty() ? "" : fmt::format(" ({})", rules.substr(2)));
}

/// An operand, in square brackets if its words could run into those around it.
std::string enclosed(const Expression& expression) {
  const auto* chain = expression.as<Chain>();
  if (chain != nullptr && chain->links.empty()) return enclosed(chain->operands[0]);
  const bool compound = expression.is<Chain, Call, Group>();
  return compound ? fmt::format("[{}]", reading_of(expression)) : reading_of(expression);
}

std::string say_dice(const Dice& dice, bool summed) {
  const bool one = !dice.rolled_count && dice.count == 1;
  const std::string_view noun = one ? "die" : "dice";
  std::string kind;
  if (dice.rolled_sides) {
    kind = fmt::format("{} with as many sides as [{}]", noun, reading_of(*dice.rolled_sides));
  } else if (!dice.sides.listed.empty()) {
    const auto say_face = [](Outcome face) { return std::to_string(face); };
    kind = dice.sides.listed.size() <= 20 ? fmt::format("{} marked {}", noun, listed(dice.sides.listed, ", ", say_face))
                                          : fmt::format("{} with the {} listed faces", noun, dice.sides.listed.size());
  } else if (dice.sides.is_coin()) {
    kind = one ? "coin, 1 for heads" : "coins, 1 for heads";
  } else {
    kind = dice.sides.low < 0 ? fmt::format("Fate {}", noun) : fmt::format("{}-sided {}", dice.sides.high, noun);
  }
  const std::string things = dice.rolled_count ? fmt::format("as many {} as [{}]", kind, reading_of(*dice.rolled_count))
                                               : fmt::format("{} {}", in_words(dice.count), kind);
  return with_rules(things, summed && !one, dice.modifiers, dice.rerolls_extras, dice.ignored);
}

std::string say(const Dice& dice) { return say_dice(dice, true); }

std::string say(const Ratio& number) { return number.to_string(); }

std::string say(const Group& group) {
  const std::string members = listed(group.members, " and ", [&](const Expression& member) {
    return group.pooled ? say_dice(*member.as<Dice>(), false) : enclosed(member);
  });
  return with_rules(members + (group.pooled ? ", as one pool" : ", as subtotals"), true, group.modifiers, false, "");
}

std::string_view say(const Chain::Link& link) {
  switch (link.op) {
    case Operator::add: return "plus";
    case Operator::subtract: return "minus";
    case Operator::multiply: return "times";
    case Operator::divide: return link.floored ? "divided, rounding down, by" : "divided by";
    case Operator::remainder: return "modulo";
    case Operator::power: return "to the power of";
    case Operator::equal: return "is";
    case Operator::not_equal: return "is not";
    case Operator::less: return "is less than";
    case Operator::less_equal: return "is at most";
    case Operator::greater: return "is more than";
    default: return "is at least";
  }
}

std::string say(const Chain& chain) {
  if (!chain.links.empty() && dice::is_comparison(chain.links[0].op)) {
    const Expression& left = chain.operands[0];
    const bool nested =
        left.is<Chain>() && !left.as<Chain>()->links.empty() && dice::is_comparison(left.as<Chain>()->links[0].op);
    // In a run of comparisons, each compares the 1 or 0 of the one before.
    std::string text = fmt::format("1 if {} {} {}, otherwise 0", nested ? enclosed(left) : reading_of(left),
                                   say(chain.links[0]), enclosed(chain.operands[1]));
    for (std::size_t i = 1; i < chain.links.size(); ++i) {
      text += fmt::format("; then 1 if that {} {}, otherwise 0", say(chain.links[i]), enclosed(chain.operands[i + 1]));
    }
    return text;
  }
  if (chain.links.empty()) return reading_of(chain.operands[0]);
  std::string text = enclosed(chain.operands[0]);
  for (std::size_t i = 0; i < chain.links.size(); ++i) {
    text += fmt::format(" {} {}", say(chain.links[i]), enclosed(chain.operands[i + 1]));
  }
  return text;
}

std::string say(const Call& call) {
  const Expression& first = call.arguments[0];
  const bool two = call.arguments.size() == 2;
  switch (call.function) {
    case Function::negate: return "minus " + enclosed(first);
    case Function::floor: return reading_of(first) + ", rounded down";
    case Function::ceil: return reading_of(first) + ", rounded up";
    case Function::round: return reading_of(first) + ", rounded to the nearest (halves go up)";
    case Function::truncate: return reading_of(first) + ", rounded toward 0";
    case Function::sign: return "the sign of " + enclosed(first);
    case Function::abs: return reading_of(first) + ", without its sign";
    case Function::min: return (two ? "the lower of " : "the lowest of ") + listed(call.arguments, " and ", enclosed);
    default: return (two ? "the higher of " : "the highest of ") + listed(call.arguments, " and ", enclosed);
  }
}

std::string reading_of(const Expression& expression) {
  return std::visit([](const auto& form) { return say(form); }, expression.form);
}

}  // namespace

std::string reading_of(const Line& line) {
  return fmt::format("{}{}{}", line.times == 1 ? "" : fmt::format("each of {} rolls: ", in_words(line.times)),
                     reading_of(line.roll), line.has_words ? "; the words are a comment" : "");
}

}  // namespace oddsmith::notation
