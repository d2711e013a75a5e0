#include "games/paytable.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/format.hpp"
#include "exact/tables/distribution_data.hpp"

namespace oddsmith::games {
namespace {

using exact::to_gmp;

using lang::Settlement;
using Kind = lang::PayLine::Term::Kind;

std::string text_of(const Settlement::Term& term) {
  std::string text =
      term.kind == Kind::pushes  ? "pushes"
      : term.kind == Kind::loses ? "loses"
      : term.kind == Kind::loses_half
          ? "loses half"
          : "pays " + term.left.decimal() + (term.kind == Kind::pays_to ? " to " : " for ") + term.right.decimal();
  return term.amount ? fmt::format("{} on {}", text, *term.amount) : text;
}

/// What comes back for each unit of a term that does not lose all.
mpq_class returned_by(const Settlement::Term& term, Span where) {
  if (term.kind == Kind::loses_half) return {1, 2};
  if (term.kind == Kind::pushes) return 1;
  if (term.left < 0 || term.right <= 0) {
    fail(where, fmt::format("`{}` makes no sense", text_of(term)),
         "the first number must be at least 0, and the second above 0");
  }
  mpq_class odds(to_gmp(term.left.numerator), to_gmp(term.right.numerator));
  odds.get_num() *= to_gmp(term.right.denominator);
  odds.get_den() *= to_gmp(term.left.denominator);
  if (term.kind == Kind::pays_to) odds.get_num() += odds.get_den();
  odds.canonicalize();
  return odds;
}

/// Money that no term covers is lost.
mpq_class net_of(const Settlement& settlement, const mpz_class& staked, Span where) {
  mpz_class rest = staked;
  for (const Settlement::Term& term : settlement.terms) {
    if (term.amount.value_or(0) < 0) fail(where, fmt::format("`{}` covers less than nothing", text_of(term)));
    rest -= to_gmp(term.amount.value_or(0));
  }
  if (rest < 0) {
    fail(where,
         fmt::format("this line settles {}, but only {} is at stake", mpz_class(staked - rest).get_str(),
                     staked.get_str()),
         "put the rest up first, with `raise`");
  }
  mpq_class net = -staked;
  for (const Settlement::Term& term : settlement.terms) {
    if (term.kind != Kind::loses) net += returned_by(term, where) * (term.amount ? to_gmp(*term.amount) : rest);
  }
  return net;
}

/// The number of equally likely ways to roll a die, or 0 where it has no such number or that is too large to read.
mpz_class ways_to_roll(const dice::Die& die) {
  constexpr std::int64_t most_dice = 100;
  constexpr std::uint32_t most_depth = 6;
  if (die->depth > most_depth || die->size > most_dice) return 0;
  mpz_class ways = 1;
  if (const auto* range = die->as<dice::Range>()) return to_gmp(range->high) - to_gmp(range->low) + 1;
  if (const auto* faces = die->as<dice::Faces>())
    return to_gmp(std::reduce(faces->copies.begin(), faces->copies.end()));
  if (const auto* pool = die->as<dice::Pool>()) {
    for (const dice::Pool::Group& group : pool->groups) {
      mpz_class each = ways_to_roll(group.die);
      (group.dealt ? mpz_bin_ui : mpz_pow_ui)(each.get_mpz_t(), each.get_mpz_t(), group.count);
      ways *= each;
    }
    return ways;
  }
  if (!die->is<dice::Keep, dice::Binary, dice::Lookup>()) {
    return 0;
  }
  dice::for_each_operand(die->recipe, [&](const dice::Die& operand) { ways *= ways_to_roll(operand); });
  return ways;
}

std::vector<Paytable::Entry> entries_of(const lang::Program& program, const lang::Bet& bet,
                                        const Distribution& settlements) {
  if (settlements.empty()) fail(bet.name_span, "no roll meets the requirements of this bet");
  if (!settlements.unlisted().is_zero()) {
    fail(bet.name_span, "this bet has no exact edge, because a round of it can go on without end",
         "make sure that every round can end, and that it has a limited number of results");
  }
  std::vector<Paytable::Entry> entries;
  entries.reserve(settlements.size());
  for (const dice::Outcome outcome : settlements.outcomes()) {
    entries.push_back({program.settlement(outcome), 0, outcome});
  }
  if (!settlements.is_exact()) {
    // Every double is a whole number of its least possible value.
    constexpr int finest = 1074;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      entries[i].ways = std::max(mpz_class(1), mpz_class(mpq_class(settlements.probabilities()[i].value()) << finest));
    }
    return entries;
  }

  // The engine cancels common factors, but red is 18 ways of 38 to a player, not 9 of 19.
  const auto& counts = *settlements.data().counts;
  const mpz_class total = to_gmp(counts.total);
  mpz_class rolls = 1;
  for (const dice::Die& die : bet.first_roll) rolls *= ways_to_roll(die);
  const mpz_class factor = rolls > 0 && rolls % total == 0 ? mpz_class(rolls / total) : 1;
  for (std::size_t i = 0; i < entries.size(); ++i) entries[i].ways = to_gmp(counts.weights[i]) * factor;
  return entries;
}

}  // namespace

void fail_on_rolled_stake(Span bet) {
  fail(bet, "the stake of this bet depends on a roll",
       "put `stake` first, and use `raise` for what is added during play");
}

Ratio net_gain(const Settlement& settlement, Span where) {
  const mpq_class net = net_of(settlement, to_gmp(settlement.stake) + to_gmp(settlement.raised), where);
  if (mpz_sizeinbase(net.get_num_mpz_t(), 2) > 63 || mpz_sizeinbase(net.get_den_mpz_t(), 2) > 63) {
    fail(where, "this pay does not fit in 64 bits, so no choice can go by it");
  }
  return {exact::to_int64(net.get_num()), exact::to_int64(net.get_den())};
}

mpq_class quotient(const mpz_class& part, const mpz_class& whole) {
  mpq_class number(part, whole);
  number.canonicalize();
  return number;
}

Probability magnitude_of(const mpq_class& number) {
  return exact::ratio(exact::from_gmp(number.get_num()), exact::from_gmp(number.get_den()));
}

Paytable::Paytable(const lang::Program& program, const lang::Bet& bet, const Distribution& settlements)
    : Paytable(entries_of(program, bet, settlements), settlements.is_exact() ? Basis::exact : Basis::rounded,
               program.pay_lines(), bet.name_span) {}

Paytable::Paytable(std::vector<Entry> entries, Basis basis, std::span<const lang::PayLine> lines, Span bet)
    : stake(entries.front().settlement.stake), basis(basis) {
  rows.reserve(entries.size());
  for (auto& [settlement, ways, outcome] : entries) {
    if (settlement.stake != stake) fail_on_rolled_stake(bet);
    total += ways;
    const mpz_class staked = to_gmp(stake) + to_gmp(settlement.raised);
    std::string pay;
    for (const Settlement::Term& term : settlement.terms) pay += (pay.empty() ? "" : " and ") + text_of(term);
    rows.push_back({settlement.line, std::move(settlement.name), std::move(pay),
                    net_of(settlement, staked, lines[settlement.line].pay), staked, std::move(ways), outcome});
  }
  std::ranges::sort(rows, [](const Row& a, const Row& b) {
    if (a.line != b.line) return a.line < b.line;
    if (a.net != b.net) return a.net > b.net;
    // By length first, so that "point 9" comes before "point 10".
    return std::forward_as_tuple(a.name.size(), a.name, a.pay, a.outcome) <
           std::forward_as_tuple(b.name.size(), b.name, b.pay, b.outcome);
  });
}

}  // namespace oddsmith::games
