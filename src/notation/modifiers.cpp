#include "notation/modifiers.hpp"

#include <algorithm>
#include <array>

#include "base/format.hpp"
#include "notation/avrae.hpp"
#include "notation/doubts.hpp"
#include "notation/facts.hpp"
#include "notation/order.hpp"
#include "notation/rules.hpp"

namespace oddsmith::notation {
namespace {

constexpr Test top_face{.against = Test::Against::top_face};
constexpr Test bottom_face{.against = Test::Against::bottom_face};

// A name comes before any that it starts with.
constexpr auto modifier_names = std::to_array<std::string_view>(
    {"min", "max", "mi", "ma", "ms", "mt", "kh", "kl", "km", "k", "dh", "dl", "df", "d",    "cs",  "cf", "f",
     "ro",  "rr",  "ra", "r",  "xo", "x",  "sa", "sd", "sf", "s", "ph", "pl", "p",  "even", "odd", "uo", "u"});

class ModifierReader {
 public:
  ModifierReader(Scanner& scanner, Expression& term, const std::function<Expression()>& read_inline_roll)
      : scanner_(scanner),
        read_inline_roll_(read_inline_roll),
        dialect_(scanner.dialect()),
        term_(term),
        bare_(scanner.since(term.where.begin)),
        dice_(std::get_if<Dice>(&term.form)),
        modifiers_(dice_ != nullptr ? dice_->modifiers : std::get<Group>(term.form).modifiers) {}

  std::optional<Test> read() {
    for (Scanner before = scanner_;; before = scanner_) {
      if (dialect_ == Dialect::standard) require_no_test_in_label(scanner_, term_);
      const bool spaced = scanner_.skip_blanks();
      start_ = scanner_.position();
      if ((spaced && at_plain_word()) || !read_one(spaced)) {
        scanner_ = before;
        break;
      }
      require_few_modifiers(modifiers_.size(), here());
    }
    if (dialect_ == Dialect::standard) require_no_highlight(scanner_, term_);
    put_in_order(modifiers_, dice_, bare_, scanner_);
    if (dice_ != nullptr) dice_->rerolls_extras = dialect_ != Dialect::foundry;
    return margin_;
  }

 private:
  [[nodiscard]] Span here() const { return scanner_.since(start_); }
  [[nodiscard]] std::string_view typed_before(std::uint32_t end) const { return scanner_.text({bare_.begin, end}); }
  [[nodiscard]] bool counting() const { return std::ranges::any_of(modifiers_, &Modifier::is<Count>); }

  /// Whether a word comes next that only starts like a modifier, as "radiant" does.
  [[nodiscard]] bool at_plain_word() const {
    if (!scanner_.at_letter()) return false;
    Scanner after = scanner_;
    const auto take_name = [&] {
      return std::ranges::any_of(modifier_names, [&](std::string_view name) { return after.take(name); });
    };
    if (dialect_ == Dialect::roll20) {  // Words may follow a roll there, so only one name is taken for a modifier.
      const bool needs_number = after.at("m") || after.at("p") || after.at("ra");
      return !take_name() || after.at_letter() || (needs_number && !after.at_digit());
    }
    while (take_name()) {
    }
    return after.at_letter();
  }

  template <class Rule>
  bool add(Rule rule) {
    if (dice_ == nullptr && !std::is_same_v<Rule, Selection> && !std::is_same_v<Rule, Filter> &&
        !std::is_same_v<Rule, Count>) {
      fail(here(), "only keeps, drops and counts can follow braces", "put this on the dice inside them");
    }
    modifiers_.push_back({std::move(rule), here()});
    return true;
  }

  bool ignore() {
    if (dice_ != nullptr) dice_->ignored += scanner_.text(here());
    return true;
  }

  bool read_one(bool spaced) {
    if (scanner_.take("min")) return add(Clamp{Operator::maximum, required_number()});
    if (scanner_.take("max")) return add(Clamp{Operator::minimum, required_number()});
    if (dialect_ == Dialect::standard && read_from_bots()) return true;
    if (dialect_ != Dialect::roll20 && read_from_foundry()) return true;
    if (dialect_ != Dialect::foundry && read_matches()) return true;
    if (scanner_.take("kl")) return select(true, false);
    if (scanner_.take("kh") || scanner_.take("k")) return select(true, true);
    if (scanner_.take("dh")) return select(false, true);
    if (scanner_.take("dl")) return select(false, false);
    if (scanner_.take("cs")) return count(Count::Kind::successes);
    if (scanner_.take("cf")) return count(Count::Kind::failures);
    if (!spaced || counting()) {  // Otherwise "dF" and "floor" start the next term.
      if (scanner_.take("df")) return deduct(Count::Kind::minus_one);
      if (scanner_.take("f")) return take_away_failures();
    }
    if (scanner_.take("ro")) return reroll(true);
    if (scanner_.take("rr")) return reroll(false);
    if (scanner_.take("r")) return reroll(dialect_ == Dialect::foundry);
    if (scanner_.take("x")) return explode_by_letter();
    if (scanner_.at("!=")) return !spaced && not_equal_or_explode();
    if (scanner_.take("!")) return (!spaced || scanner_.at("p") || scanner_.at("o") || !at_plain_word()) && explode();
    if (spaced) return false;
    if (scanner_.take("d")) return select(false, false);
    if (scanner_.take("sa") || scanner_.take("sd") || scanner_.take("s")) return true;  // Sorting changes no result.
    return bare_test();
  }

  /// The spellings of Avrae and other bots that mean nothing else anywhere.
  bool read_from_bots() {
    if (scanner_.take("mi")) return add(Clamp{Operator::maximum, required_number()});
    if (scanner_.take("ma")) return add(Clamp{Operator::minimum, required_number()});
    if (scanner_.take("ra")) return add(Explosion{.tests = {face_selector()}, .once = true, .cap = 1});
    if (!scanner_.at("kmi") && !scanner_.at("kma") && scanner_.take("km")) return keep_middle();
    if (scanner_.take("u")) return unique();
    if (Scanner after = scanner_; after.take("e") && !after.at_letter()) ask_about_e(scanner_, typed_before(start_));
    if (!scanner_.take("p")) return false;
    const Test selector = read_selector(scanner_);
    if (!selector.by_rank()) return add(Filter{{selector}, false});
    return add(Selection{false, selector.against == Test::Against::highest, selector.bound});
  }

  bool read_from_foundry() {
    const auto parity = [](Outcome rest) { return Test{.bound = rest, .against = Test::Against::parity}; };
    if (scanner_.take("even")) return add(Count{Count::Kind::successes, {parity(0)}});
    if (scanner_.take("odd")) return add(Count{Count::Kind::successes, {parity(1)}});
    if (scanner_.take("sf")) return deduct(Count::Kind::negated);
    if (scanner_.take("ms")) {
      const Operator op = scanner_.take_comparison().value_or(Operator::equal);
      margin_ = Test{op, required_number()};
      return true;
    }
    const bool coin = dice_ != nullptr && dice_->sides.is_coin();
    if (!coin || scanner_.at("cs") || scanner_.at("cf") || !scanner_.take("c")) return false;
    const Outcome side = required_number();
    if (side != 0 && side != 1) fail(here(), "a coin has no such side", "call heads with c1, or tails with c0");
    return add(Count{Count::Kind::successes, {{Operator::equal, side}}});
  }

  bool read_matches() {
    const bool counted = scanner_.take("mt");
    if (!counted && (dialect_ != Dialect::roll20 || !scanner_.take("m"))) return false;
    Matches matches{take_count().value_or(2), {}};
    if (const auto test = take_test(true)) matches.tests.push_back(*test);
    return counted ? add(std::move(matches)) : ignore();
  }

  /// An inline roll with no dice in it stands for its number.
  std::optional<Outcome> take_inline_number() {
    if (!scanner_.at_inline_number()) return std::nullopt;
    const Expression roll = read_inline_roll_();
    const auto number = constant_of(roll);
    if (!number || !number->whole()) fail(roll.where, "a modifier takes a whole number");
    return number->numerator;
  }

  std::optional<Outcome> take_count() {
    if (!scanner_.at("[[")) return scanner_.take_whole();
    const Outcome number = required_number();
    return quantity({number}, "dice", here());
  }

  Outcome required_number() {
    const auto number = scanner_.at("[[") ? take_inline_number() : scanner_.take_integer();
    if (number) return *number;
    if (scanner_.at("[[")) fail(scanner_.ahead(), "the number of a modifier cannot be rolled", "write a fixed one");
    scanner_.expected("a number");
  }

  Test face_selector() {
    const Test selector = read_selector(scanner_);
    if (selector.by_rank())
      fail(here(), "only Avrae chooses these dice by rank", "", {Remedy::set("dialect", "avrae")});
    return selector;
  }

  bool select(bool keep, bool highest) {
    if (dialect_ == Dialect::standard && here().end == start_ + 1) {
      require_no_test_after_keep(scanner_, typed_before(start_), keep);
    }
    const Outcome count = take_count().value_or(1);
    return add(Selection{keep, highest, count == 0 && dialect_ == Dialect::foundry ? 1 : count});
  }

  bool keep_middle() {
    const Outcome count = take_count().value_or(1);
    const auto* group = term_.as<Group>();
    const std::int64_t size = most_kept(term_);
    const bool known = group != nullptr ? group->members.size() > 1
                                        : !dice_->rolled_count && std::ranges::none_of(modifiers_, adds_dice);
    if (!known || std::ranges::any_of(modifiers_, &Modifier::is<Filter>)) {
      fail(here(), "the middle needs a fixed number of dice or subtotals", "drop from each end, as in dh1dl1");
    }
    const std::int64_t spare = std::max<std::int64_t>(size - count, 0);
    if (spare % 2 != 0) {
      fail(here(), fmt::format("the middle {} of {} can lie higher or lower", count, size),
           fmt::format("write {0}dh{1}dl{2} or {0}dh{2}dl{1}", typed_before(start_), spare / 2, spare / 2 + 1));
    }
    return add(Selection{false, true, spare / 2}) && add(Selection{false, false, spare / 2});
  }

  bool unique() {
    Unique unique{{}, scanner_.take("o")};
    if (const auto test = take_test(false)) unique.tests.push_back(*test);
    if (dice_ != nullptr && dice_->rolled_count) fail(here(), "unique faces need a fixed number of dice");
    return add(std::move(unique));
  }

  /// A comparison and its bound. `disputed` is for the modifiers in which < and > mean different things in Roll20 and
  /// Foundry.
  std::optional<Test> take_test(bool disputed) {
    const std::uint32_t begin = scanner_.position();
    const auto op = scanner_.at("!") ? std::nullopt : scanner_.take_comparison();
    if (!op) return std::nullopt;
    scanner_.skip_blanks();
    const Test test{*op, required_number()};
    if (dialect_ == Dialect::standard && disputed) {
      require_inclusive(test, scanner_.since(begin), scanner_, typed_before(begin));
    }
    return Test{dialect_ == Dialect::roll20 ? inclusive(test.op) : test.op, test.bound};
  }

  /// A face, or else a comparison.
  std::optional<Test> take_face_or_test(bool disputed) {
    if (scanner_.at_digit() || scanner_.at("[[")) return Test{Operator::equal, required_number()};
    if (dialect_ == Dialect::standard) require_no_not_equal(scanner_, typed_before(scanner_.position()));
    return take_test(disputed);
  }

  /// In Foundry, a number before a comparison is the most that the whole term rolls again.
  std::optional<std::int64_t> take_cap() {
    Scanner after = scanner_;
    const auto cap = dialect_ == Dialect::foundry ? after.take_whole() : std::nullopt;
    if (!cap || after.at("!") || !Scanner(after).take_comparison()) return std::nullopt;
    scanner_ = after;
    return cap;
  }

  bool reroll(bool once) {
    if (dialect_ == Dialect::standard && !once) require_no_cap(scanner_, typed_before(scanner_.position()));
    const auto cap = take_cap();
    return add(Reroll{{take_face_or_test(true).value_or(bottom_face)}, once, cap});
  }

  bool explode() {
    const bool compound = scanner_.take("!");
    const bool penetrating = scanner_.take("p");
    const bool once = scanner_.take("o");
    if (dialect_ == Dialect::standard && here().end == start_ + 1) {
      require_no_equals_after_bang(scanner_, typed_before(start_));
    }
    return add(Explosion{{take_face_or_test(true).value_or(top_face)}, once, compound, penetrating});
  }

  bool not_equal_or_explode() {
    Scanner after = scanner_;
    after.take("!=");
    if (dice_ == nullptr || !after.take_integer() || after.at("d")) return false;
    scanner_.take("!");
    return explode();
  }

  bool explode_by_letter() {
    const bool once = !scanner_.at("odd") && scanner_.take("o");
    if (!once && dialect_ != Dialect::foundry) require_no_number_after_x(scanner_, typed_before(start_));
    const auto cap = take_cap();
    return add(Explosion{.tests = {take_face_or_test(true).value_or(top_face)}, .once = once, .cap = cap});
  }

  bool count(Count::Kind kind) {
    const Test test = take_face_or_test(false).value_or(kind == Count::Kind::successes ? top_face : bottom_face);
    if (dialect_ == Dialect::roll20) return ignore();
    if (dialect_ == Dialect::foundry) return add(Count{kind, {test}});
    if (counting() && kind == Count::Kind::failures) {
      fail(here(), "cf counts failures in place of successes, so it cannot follow cs", "write df to take failures away",
           {Remedy::set("dialect", "roll20", "for Roll20's highlights")});
    }
    return add(Count{Count::Kind::successes, {test}});
  }

  bool take_away_failures() {
    if (!counting()) fail(here(), "failures are taken from a count of successes, and there is none", "write cs>=8f1");
    const auto kind = dialect_ == Dialect::foundry ? Count::Kind::minus_one : Count::Kind::take_one;
    return add(Count{kind, {take_face_or_test(true).value_or(bottom_face)}});
  }

  /// Foundry's `df` and `sf`. With no test they act on the dice that an earlier count found to fail.
  bool deduct(Count::Kind kind) {
    const auto test = take_face_or_test(false);
    if (!test && (dialect_ != Dialect::foundry || !counting())) {
      fail(here(), "this can mean the bottom face, or every die that an earlier count calls a failure",
           fmt::format("give it a test, as in {}=1", typed_before(scanner_.position())),
           foundry_remedy(counting(), "for the failures of the count"));
    }
    if (kind == Count::Kind::minus_one && dialect_ != Dialect::foundry && counting()) kind = Count::Kind::take_one;
    return add(Count{kind, test ? Tests{*test} : Tests{}});
  }

  /// A comparison that touches the term: a count in Roll20, nothing in Foundry, and for us usually of the total.
  bool bare_test() {
    Scanner after = scanner_;
    const auto op = after.take_comparison();
    if (!op || op == Operator::not_equal) return false;
    after.skip_blanks();
    const Scanner at_bound = after;
    const auto bound = after.take_integer();
    if ((!bound && !after.at_inline_number()) || after.at(".")) return false;
    if (Scanner next = after; next.take("d") && !next.at("l") && !next.at("h")) return false;
    if (dialect_ == Dialect::standard) {
      if (!counting()) require_plain_comparison(term_, typed_before(start_), *op, bound, after.since(start_));
      return false;
    }
    if (dialect_ == Dialect::foundry && (counting() || dice_ == nullptr)) return false;
    scanner_ = at_bound;
    const Test test{inclusive(*op), required_number()};
    return dialect_ == Dialect::foundry ? ignore() : add(Count{Count::Kind::successes, {test}});
  }

  Scanner& scanner_;
  const std::function<Expression()>& read_inline_roll_;
  Dialect dialect_;
  const Expression& term_;
  Span bare_;                ///< The term without its modifiers.
  std::uint32_t start_ = 0;  ///< Of the modifier being read.
  Dice* dice_;               ///< Null for braces.
  std::vector<Modifier>& modifiers_;
  std::optional<Test> margin_;
};

}  // namespace

std::optional<Test> read_modifiers(Scanner& scanner, Expression& term,
                                   const std::function<Expression()>& read_inline_roll) {
  return ModifierReader(scanner, term, read_inline_roll).read();
}

}  // namespace oddsmith::notation
