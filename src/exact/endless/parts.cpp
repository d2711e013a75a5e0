// What each kind of node asks of its operands, to be known within a window.

#include "exact/chain/chain.hpp"
#include "exact/endless/endless.hpp"
#include "exact/endless/kernels.hpp"
#include "exact/keeps/keep.hpp"
#include "exact/sums/sum.hpp"
#include "exact/tables/mixer.hpp"
#include "exact/tables/operate.hpp"

namespace oddsmith::exact {
namespace {

/// The window outside which a staircase is level.
Window span_of(const dice::Staircase& staircase) {
  const auto steps = staircase.steps();
  return steps.size() == 1 ? Window{0, 0} : Window{steps[1].from - Edge{1}, static_cast<Edge>(steps.back().from)};
}

Real times(const Real& error, Edge count) { return error * Real(static_cast<double>(count)); }

}  // namespace

template <class W>
Part<W> Endless<W>::finished(Table<W> table, const Window& window, const Real& error) {
  budget_.spend(10 * table.size());
  if (!window.holds(Window::of(table))) table = clamped(table, window);
  table.reduce(budget_);
  return {std::make_shared<const Table<W>>(std::move(table)), error};
}

template <class W>
Part<W> Endless<W>::part(const Die& die, Window window) {
  const auto narrowed = [&](const Part<W>& wide) {
    if (window.holds(Window::of(*wide.table))) return wide;
    return Part<W>{finished(clamped(*wide.table, window), window, {}).table, wide.error, wide.unsure.clamped(window)};
  };
  const Window all = reach(die);
  if (window.high <= all.low) return finished(Table<W>::constant(outcome_at(all.low)), {}, {});
  if (window.low >= all.high) return finished(Table<W>::constant(outcome_at(all.high)), {}, {});
  if (!die->endless) return narrowed({engine_.table(die)});
  window = window.within(all);
  if (!window.closed() && is_exact<W>) refuse_inexact(die->where);
  if (budget_.needs_stack()) return budget_.with_stack([&] { return part(die, window); });
  const Level level(*this, die->where);
  if (!window.closed()) return cut_off(spread(die, window, tolerance_), die->where);
  if (window.low < dice::lowest_outcome || window.high > dice::highest_outcome) fail_to_fit(die->where);

  Notes& known = notes(die);
  if (!known.part.table || !known.window.holds(window) ||
      (!known.part.error.is_zero() && known.tolerance > tolerance_)) {
    known.part = blaming(die->where, [&] { return work_out(die, window); });
    known.window = window;
    known.tolerance = tolerance_;
    known.memory = Reservation(budget_, known.part.table->bytes());
  }
  return narrowed(known.part);
}

template <class W>
Part<W> Endless<W>::work_out(const Die& die, const Window& window) {
  if (Chain<W>* play = chain(die)) return play->part(window, tolerance_, *this);
  if (const Die other = stand_in(die)) return part(other, window);
  return match<Part<W>>(
      die->recipe, [&](const dice::Pool& it) { return part_of(it, window, die->where); },
      [&](const dice::Keep& it) { return part_of(it, window, die->where); },
      [&](const dice::Repeat& it) { return part_of(it, window, die->where); },
      [&](const dice::Binary& it) { return part_of(it, window, die->where); },
      [&](const dice::Filter& it) { return part_of(it, window, die->where); },
      [&](const dice::Explode& it) { return part_of(it, window, die->where); },
      [&](const dice::Lookup& lookup) {
        const Part<W> rolled = part(lookup.die, span_of(lookup.table));
        return finished(look_up(*rolled.table, lookup.table, budget_), window, rolled.error);
      },
      [&](const dice::Mixture&) { return mixture_part(die, window); },
      [](SolvedElsewhere) -> Part<W> { throw std::logic_error("a die with no reach was listed"); });
}

template <class W>
auto Endless<W>::die_of(const dice::Pool::Group& group, Span where) -> Die {
  dice::Graph& graph = engine_.graph();
  return group.dealt ? graph.hand(group.count, group.die, where) : graph.pool(group.count, group.die, where);
}

template <class W>
Part<W> Endless<W>::part_of(const dice::Pool& pool, const Window& window, Span where) {
  std::vector<Window> later(pool.groups.size() + 1, {0, 0});
  for (std::size_t i = pool.groups.size(); i-- > 0;)
    later[i] = later[i + 1] + reach(pool.groups[i].die) * pool.groups[i].count;
  Part<W> sum = finished(Table<W>::constant(0), {}, {});
  for (std::size_t i = 0; i < pool.groups.size(); ++i) {
    const dice::Pool::Group& group = pool.groups[i];
    const Window rest = Window::of(*sum.table) + later[i + 1];
    Part<W> total;
    if (group.die->endless) {
      const Part<W> one = part(group.die, window.less(rest + reach(group.die) * (group.count - 1)));
      total = finished(clamped_sum(group.count, *one.table, rest, window, budget_, where), {},
                       times(one.error, group.count));
    } else {
      total = part(die_of(group, where), window.less(rest));
    }
    sum = finished(add(*sum.table, *total.table, budget_, where), window.less(later[i + 1]), sum.error + total.error);
  }
  return sum;
}

template <class W>
Part<W> Endless<W>::part_of(const dice::Keep& kept, const Window& window, Span where) {
  const auto& groups = kept.groups();
  Window each = Window::none();
  for (const auto& group : groups) each = each.hull(reach(group.die));
  Window others{0, 0};
  for (const auto& run : kept.runs) others = others + each * (run.count * run.times - (&run == &kept.runs[0] ? 1 : 0));

  // Clamping keeps the dice in order, and a kept die at an edge takes the total to that edge.
  std::vector<Dice<W>> pool;
  Real error;
  for (const auto& group : groups) {
    if (group.dealt) {
      pool.push_back(engine_.pool(die_of(group, where))[0]);
      continue;
    }
    const Part<W> one = part(group.die, window.less(others));
    pool.push_back({group.count, one.table, {}});
    error += times(one.error, group.count);
  }
  const dice::Keep::Run& top = kept.runs[0];
  if (pool.size() == 1 && kept.runs.size() == 1 && top.first == 0 && top.times == 1 && top.count > 1) {
    return finished(clamped_highest(top.count, pool[0].count, *pool[0].die, outcome_at(window.high), budget_, where),
                    window, error);
  }
  return finished(keep<W>(pool, Places(kept.runs, kept.pool->size, where), budget_), window, error);
}

template <class W>
Part<W> Endless<W>::part_of(const dice::Repeat& rolls, const Window& window, Span where) {
  const Edge least = reach(rolls.die).low;
  const bool rises = reach(rolls.count).low >= 0 && least >= 0;
  const Part<W> count =
      part(rolls.count, rises && least > 0 ? Window{0, extended::ceil(window.high / least)} : Window{});
  const Part<W> one = part(rolls.die, rises ? Window{0, window.high} : Window{});
  return finished(rises ? clamped_repeat(*count.table, *one.table, outcome_at(window.high), budget_, where)
                        : repeat(*count.table, *one.table, budget_, where),
                  window, count.error + times(one.error, Window::of(*count.table).magnitude()));
}

template <class W>
Part<W> Endless<W>::part_of(const dice::Explode& rolls, const Window& window, Span where) {
  if (rolls.depth != dice::Explode::endless) {
    const bool rises = reach(rolls.die).low >= 0;
    const Part<W> one = part(rolls.die, rises ? Window{0, std::max(window.high, span_of(rolls.again).high)} : Window{});
    return finished(explode(*one.table, rolls.again, rolls.depth, budget_, where), window,
                    times(one.error, rolls.depth + Edge{1}));
  }
  const auto [going, stopping, error] = burst_of(rolls, where);
  if (going.empty()) return finished(stopping, window, error);
  if (going.low() > 0) {
    return finished(clamped_explosion(going, stopping, outcome_at(window.high), budget_, where), window, error);
  }
  if (going.high() < 0) {
    const Table<W> mirrored = clamped_explosion(negated(going, budget_, where), negated(stopping, budget_, where),
                                                outcome_at(-window.low), budget_, where);
    return finished(negated(mirrored, budget_, where), window, error);
  }
  // Rolls that go both ways can come back from any distance.
  if (is_exact<W>) refuse_inexact(where);
  const Part<W> one = part(rolls.die, {});
  const double log_stop = std::log1p(-ratio(stopping.total, one.table->total).value());
  const auto depth = static_cast<std::int64_t>(std::min(std::ceil(tolerance_.log() / log_stop), 1e15));
  return finished(explode(*one.table, rolls.again, depth, budget_, where), window, error + tolerance_);
}

template <class W>
Part<W> Endless<W>::part_of(const dice::Filter& reroll, const Window& window, Span where) {
  const Part<W> one = part(reroll.die, window.hull(span_of(reroll.accepted)));
  Table<W> accepted = filter(*one.table, reroll.accepted, true, budget_);
  if (accepted.empty()) fail_all_rerolled(where);
  const Real error = one.error / ratio(accepted.total, one.table->total);
  return finished(std::move(accepted), window, error);
}

template <class W>
Part<W> Endless<W>::mixture_part(const Die& die, const Window& window) {
  const std::vector<Die>& parts = die->as<dice::Mixture>()->parts;
  Mixer<W> mixer(budget_);
  const std::vector<W>& shares = Solution<W>::of(*die)->shares;
  W whole;
  for (const W& share : shares) whole += share;
  // Nothing is unsure in a window that ends where the doubt begins.
  const Window doubted = notes(die).unsure;
  const bool is_sure = is_exact<W> && (doubted.low >= window.high || doubted.high <= window.low);
  Real error = is_sure ? Real() : notes(die).error;
  Window unsure = error.is_zero() ? Window::none() : doubted.clamped(window);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const Part<W> one = part(parts[i], window);
    mixer.add(*one.table, shares[i]);
    if (one.error.is_zero()) continue;
    error += one.error * ratio(shares[i], whole);
    unsure = unsure.hull(one.unsure);
  }
  return {finished(mixer.take(), window, {}).table, error, unsure};
}

#define INSTANTIATE(W)                                                         \
  template Part<W> Endless<W>::finished(Table<W>, const Window&, const Real&); \
  template Part<W> Endless<W>::part(const Die&, Window);                       \
  template dice::Die Endless<W>::die_of(const dice::Pool::Group&, Span);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
