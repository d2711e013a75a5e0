// How far the outcomes of a die can go.

#include "base/format.hpp"
#include "base/swap.hpp"
#include "exact/chain/chain.hpp"
#include "exact/endless/endless.hpp"
#include "exact/endless/iteration.hpp"
#include "exact/tables/operate.hpp"

namespace oddsmith::exact {
namespace {

constexpr int deepest_chain = 2000;
constexpr int most_nested_chains = 600;

Window reach_of_quotient(const Window& a, const Window& b) {
  if (b.low > 0 && b.low == b.high) return {extended::trunc(a.low / b.low), extended::trunc(a.high / b.low)};
  return a * Window{b.low < 0 ? -1.0 : 0, b.high > 0 ? 1.0 : 0};
}

Window reach_of_power(const Window& a, const Window& b) {
  const Edge most = extended::ceil(extended::pow(std::max<Edge>(a.magnitude(), 1), std::max<Edge>(b.high, 0)));
  return {a.low < 0 ? -most : 0, most};
}

}  // namespace

template <class W>
Endless<W>::Level::Level(Endless& endless, Span where) : depth_(endless.depth_) {
  if (depth_ >= deepest_chain) {
    if (endless.engine_.endeavour.chains > 0) throw dice::Circular(where);
    refuse(where, fmt::format("endless dice can be built on at most {} times in a row", format_count(deepest_chain)),
           "roll many of them at once, as in 100d6!, or limit the explosions");
  }
  ++depth_;
}

template <class W>
auto Endless<W>::notes(const Die& die) -> Notes& {
  if (!die->attachment) die->attachment = std::make_unique<Solution<W>>();
  auto& slot = Solution<W>::of(*die)->endless;
  if (!slot) slot = std::make_unique<Notes>();
  return static_cast<Notes&>(*slot);
}

template <class W>
Window Endless<W>::reach(const Die& die) {
  if (!die->endless) {
    if (die->bounds.tight) return {static_cast<Edge>(die->bounds.low), static_cast<Edge>(die->bounds.high)};
    const SharedTable<W> all = engine_.table(die);
    if (all->empty()) fail(die->where, "the empty die cannot be combined with endless dice here");
    return Window::of(*all);
  }
  if (!notes(die).reach) {
    if (budget_.needs_stack()) return budget_.with_stack([&] { return reach(die); });
    const Level level(*this, die->where);
    // Past 64 bits there is no telling how far a die goes.
    const Window found = find_reach(die);
    notes(die).reach = {found.low < dice::lowest_outcome ? -infinity : found.low,
                        found.high > dice::highest_outcome ? infinity : found.high};
  }
  return *notes(die).reach;
}

template <class W>
Window Endless<W>::find_reach(const Die& die) {
  if (const Chain<W>* play = chain(die)) return play->reach();
  if (const Die other = stand_in(die)) return reach(other);
  return match<Window>(
      die->recipe, [&](const dice::Binary& binary) { return reach_of(binary); },
      [&](const dice::Repeat& rolls) { return reach(rolls.count) * reach(rolls.die); },
      [&](const dice::Pool& pool) {
        Window sum{0, 0};
        for (const auto& group : pool.groups) sum = sum + reach(group.die) * group.count;
        return sum;
      },
      [&](const dice::Keep& keep) {
        Window each = Window::none();
        for (const auto& group : keep.groups()) each = each.hull(reach(group.die));
        Window sum{0, 0};
        for (const auto& run : keep.runs) sum = sum + each * run.count * run.times;
        return sum;
      },
      [&](const dice::Lookup& lookup) {
        const Window domain = reach(lookup.die);
        const dice::Bounds image = lookup.table.image({outcome_at(domain.low), outcome_at(domain.high)});
        return Window{static_cast<Edge>(image.low), static_cast<Edge>(image.high)};
      },
      [&](const dice::Filter& filter) {
        const auto steps = filter.accepted.steps();
        const Window accepted =
            reach(filter.die)
                .within({steps.size() > 1 && steps.front().value == 0 ? steps[1].from : -infinity,
                         steps.size() > 1 && steps.back().value == 0 ? steps.back().from - 1 : infinity});
        if (accepted.low > accepted.high) fail_all_rerolled(die->where);
        return accepted;
      },
      [&](const dice::Explode& explode) {
        const Window one = reach(explode.die);
        if (explode.depth != dice::Explode::endless) return one + one * Window{0, static_cast<Edge>(explode.depth)};
        const Burst<W> burst = burst_of(explode, die->where);
        const Window last = one.closed() ? Window::of(burst.stopping) : one;
        return burst.going.empty() ? last : last + Window::of(burst.going) * Window{0, infinity};
      },
      [&](const dice::Mixture& mixture) {
        Window all = Window::none();
        for (const Die& each : mixture.parts) all = all.hull(reach(each));
        return all;
      },
      [&](SolvedElsewhere) -> Window { fail(die->where, "this cannot be solved with endless dice"); });
}

template <class W>
Window Endless<W>::reach_of(const dice::Binary& binary) {
  const Window a = reach(binary.left);
  const Window b = reach(binary.right);
  switch (binary.op) {
    case Operator::add: return a + b;
    case Operator::subtract: return a + -b;
    case Operator::multiply: return a * b;
    case Operator::divide: return reach_of_quotient(a, b);
    case Operator::remainder:
      return a.hull({0, 0}).within(b.holds({0, 0}) ? Window{} : Window{1 - b.magnitude(), b.magnitude() - 1});
    case Operator::power: return reach_of_power(a, b);
    case Operator::distance: return {0, (a + -b).magnitude()};
    case Operator::minimum: return {std::min(a.low, b.low), std::min(a.high, b.high)};
    case Operator::maximum: return {std::max(a.low, b.low), std::max(a.high, b.high)};
    default: return {0, 1};
  }
}

template <class W>
Chain<W>* Endless<W>::chain(const Die& die) {
  if (!starts_chain(*die)) return nullptr;
  Notes& known = notes(die);
  if (known.making_chain || engine_.endeavour.chains >= most_nested_chains) throw dice::Circular(die->where);
  if (!known.chain && !known.stand_in) blaming(die->where, [&] { solve_recursion(die); });
  return known.chain.get();
}

/// What is no chain shows only by trying, and the outermost try then starts again by iteration.
template <class W>
void Endless<W>::solve_recursion(const Die& die) {
  Notes& known = notes(die);
  Endeavour& endeavour = engine_.endeavour;
  try {
    const Swap making(known.making_chain, true);
    const Swap nested(endeavour.chains, endeavour.chains + 1);
    const auto play = std::make_shared<Chain<W>>(die, engine_, *this);
    if (!play->sums_values()) return void(known.chain = play);
    Real error;
    const Die result = engine_.die_of(play->table_of_values(*this, error), die->where);
    known.stand_in = error.is_zero() ? result : cut_short(result, error, die->where);
  } catch (const dice::Circular& circular) {
    if (endeavour.chains > 0) throw;
    if constexpr (is_exact<W>) {
      refuse_inexact(circular.span);
    } else {
      const auto [result, error] = Iteration(*this).solve(die);
      known.stand_in = cut_short(result, error, die->where);
    }
  }
}

template <class W>
auto Endless<W>::stand_in(const Die& die) -> Die {
  if (!die->endless && !die->is<dice::Expansion>()) return {};
  Die& known = notes(die).stand_in;
  if (known) return known;
  if (const auto* call = die->as<dice::Expansion>()) known = engine_.run(*call, die->where);
  if (const auto* map = die->as<dice::Map>()) known = blaming(die->where, [&] { return mapped(*map, die->where); });
  if (die->is<dice::Choose>() && !starts_chain(*die)) known = engine_.chosen(die);
  return known;
}

template <class W>
Burst<W> Endless<W>::burst_of(const dice::Explode& explode, Span where) {
  const Part<W> one = part(explode.die, {});
  const dice::Staircase moving = explode.again.combined(Operator::both, [] {
    dice::Staircase not_zero(1);
    not_zero.set_from(0, 0);
    not_zero.set_from(1, 1);
    return not_zero;
  }());
  Burst<W> burst{filter(*one.table, moving, true, budget_), filter(*one.table, explode.again, false, budget_), {}};
  if (burst.stopping.empty()) fail(where, "this roll can never end, because every outcome explodes");
  burst.error = one.error / ratio(burst.stopping.total, one.table->total);
  return burst;
}

#define INSTANTIATE(W)                                       \
  template Endless<W>::Level::Level(Endless&, Span);         \
  template Endless<W>::Notes& Endless<W>::notes(const Die&); \
  template Window Endless<W>::reach(const Die&);             \
  template Chain<W>* Endless<W>::chain(const Die&);          \
  template dice::Die Endless<W>::stand_in(const Die&);       \
  template Burst<W> Endless<W>::burst_of(const dice::Explode&, Span);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
