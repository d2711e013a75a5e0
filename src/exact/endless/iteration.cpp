#include "exact/endless/iteration.hpp"

#include "base/format.hpp"
#include "base/swap.hpp"
#include "exact/tables/mixer.hpp"

namespace oddsmith::exact {
namespace {

constexpr double unknown_per_cut = 1e6;  // Rounds stop here: a listed outcome is still far likelier.
constexpr double pruned_per_cut =
    1e-4;  // Outcomes rarer than this count as unknown, or tables would double each round.
constexpr double least_progress = 1e-13;
constexpr double least_chance_of_no_end = 1e-20;  // Less may be only what was pruned.

}  // namespace

/// Mixes estimates, each with its chance.
class Iteration::Blend {
 public:
  explicit Blend(EngineOver<Real>& engine) : engine_(engine), mixer_(engine.budget()) {}

  void add(const Real& chance, const Estimate& part) {
    if (part.die && !chance.is_zero()) mixer_.add(*engine_.table(part.die), chance * part.known);
    known_ += chance * part.known;
    unknown_ += chance * part.unknown;
  }

  Estimate take(Span where) {
    if (known_.is_zero()) return {};
    const Real whole = known_ + unknown_;
    return {engine_.die_of(mixer_.take(), where), known_ / whole, unknown_ / whole};
  }

 private:
  EngineOver<Real>& engine_;
  Mixer<Real> mixer_;
  Real known_;
  Real unknown_;
};

Iteration::Iteration(Endless<Real>& endless) : endless_(endless), engine_(endless.engine_), graph_(engine_.graph()) {}

std::pair<dice::Die, Real> Iteration::solve(const dice::Die& root) {
  const Swap approximating(engine_.endeavour.approximating, true);
  const Real enough = engine_.endeavour.cut * Real(unknown_per_cut);
  Estimate whole = estimate(root);
  std::size_t first_states = states_.size();
  Estimate last;
  for (std::size_t idle = 0; whole.unknown >= enough;) {
    const std::size_t met = states_.size();
    Estimate now{{}, {}, {}};
    for (std::size_t i = met; i-- > 0;) {
      const dice::Die state = states_[i];
      Estimate better = of_state(state);
      if (i < first_states) now.known += better.known, now.unknown += better.unknown;
      lasting_[state.get()] = std::move(better);
    }
    const Real more(1 + least_progress);
    const bool advanced = states_.size() > met || now.known > last.known * more || now.unknown * more < last.unknown;
    idle = advanced ? 0 : idle + 1;
    last = now;
    // The root may lie far above the states, so it waits until they look ready.
    if (now.unknown >= enough && idle == 0) continue;
    passing_.clear();
    const std::size_t before = states_.size();
    whole = estimate(root);
    if (states_.size() > before) first_states = states_.size(), idle = 0, last = {};
    if (idle <= states_.size()) continue;
    if (whole.unknown < Real(least_chance_of_no_end)) break;
    throw dice::Unending(
        dice::Unending::Cause::never_ends, states_.back()->as<dice::State>()->function, states_.back()->where,
        fmt::format("play may never end: it goes on for ever with chance {:.9g}", whole.unknown.value()),
        "give the recursion a case that ends it, and see that it shrinks on average");
  }
  return {whole.die, whole.unknown};
}

auto Iteration::of_state(const dice::Die& state) -> Estimate {
  passing_.clear();
  const dice::Die body = [&] {
    const Swap unfolding(engine_.endeavour.unfolding, true);
    return state->as<dice::State>()->call->unfold();
  }();
  return pruned(estimate(body), state->where);
}

auto Iteration::pruned(const Estimate& whole, Span where) -> Estimate {
  if (!whole.die) return whole;
  const SharedTable<Real> table = engine_.table(whole.die);
  const Real least = engine_.endeavour.cut * Real(pruned_per_cut) * table->total;
  Table<Real> kept;
  Real rare;
  for (std::size_t i = 0; i < table->size(); ++i) {
    table->weights[i] < least ? void(rare += table->weights[i]) : kept.append(table->outcomes[i], table->weights[i]);
  }
  kept.recount();
  const Real known = whole.known * kept.total / table->total;
  return {engine_.die_of(std::move(kept), where), known, whole.unknown + whole.known * rare / table->total};
}

auto Iteration::estimate(const dice::Die& die) -> Estimate {
  engine_.budget().spend(100);
  if (!die->endless) return {die, Real(1), {}};
  if (const auto found = lasting_.find(die.get()); found != lasting_.end()) return found->second;
  if (die->is<dice::State>()) {
    states_.push_back(die);
    return lasting_[die.get()];
  }
  if (!die->open && die->size == 1) {
    Real error;
    const dice::Die finite = endless_.finite(held_.emplace_back(die), 1, error);
    return lasting_[die.get()] = {finite, Real(1), error};
  }
  if (const auto found = passing_.find(die.get()); found != passing_.end()) return found->second.second;
  if (engine_.budget().needs_stack()) return engine_.budget().with_stack([&] { return estimate(die); });
  const Endless<Real>::Level level(endless_, die->where);
  const Estimate found = blaming(die->where, [&] { return work_out(die); });
  passing_[die.get()] = {die, found};
  return found;
}

auto Iteration::work_out(const dice::Die& die) -> Estimate {
  const Span where = die->where;
  return match<Estimate>(
      die->recipe,
      [&](const dice::Mixture& mixture) {
        Blend blend(engine_);
        for (std::size_t i = 0; i < mixture.parts.size(); ++i) {
          blend.add(Solution<Real>::of(*die)->shares[i], estimate(mixture.parts[i]));
        }
        return pruned(blend.take(where), where);
      },
      [&](const dice::Repeat& repeat) { return of_repeat(repeat, where); },
      [&](const dice::Expansion& call) { return of_call(call, where); },
      [&](const dice::Binary& it) { return is_absorbed_by_zero(it.op) ? of_product(it, where) : of_operands(die); },
      [&](AnyOf<dice::Empty, dice::Range, dice::Faces, dice::Pool, dice::Keep, dice::Lookup, dice::Map, dice::State>) {
        return of_operands(die);
      },
      [&](AnyOf<dice::Filter, dice::Explode, dice::Choose, dice::Steps>) -> Estimate {
        refuse(where, "this cannot be solved within a recursion that is more than a chain",
               "give each recursive call back as the result, or add to it");
      });
}

/// Makes `all` known only if `times` rolls of `one` are known too.
void Iteration::require_also(Estimate& all, const Estimate& one, std::int64_t times) {
  for (Estimate power = one; times != 0; times /= 2) {
    if (times % 2 == 1) all = {all.die, all.known * power.known, all.unknown + all.known * power.unknown};
    power = {{}, power.known * power.known, power.unknown + power.known * power.unknown};
  }
}

auto Iteration::of_operands(const dice::Die& die) -> Estimate {
  Estimate all{{}, Real(1), {}};
  if (const auto* pool = die->as<dice::Pool>()) {
    for (const auto& group : pool->groups) require_also(all, estimate(group.die), group.count);
  } else {
    dice::for_each_operand(die->recipe, [&](const dice::Die& operand) { require_also(all, estimate(operand)); });
  }
  if (all.known.is_zero()) return {};
  all.die = graph_.rebuilt(die, [&](const dice::Die& operand) { return estimate(operand).die; });
  return die->is<dice::Pool>() ? all : pruned(all, die->where);
}

/// A 0 on the left needs nothing of the right.
auto Iteration::of_product(const dice::Binary& product, Span where) -> Estimate {
  const Estimate left = estimate(product.left);
  if (!left.die) return {};
  Table<Real> others = *engine_.table(left.die);
  Blend blend(engine_);
  blend.add(left.unknown, {});
  const Real whole = others.total;
  if (const auto zero = std::ranges::find(others.outcomes, 0); zero != others.outcomes.end()) {
    const auto weight = others.weights.begin() + (zero - others.outcomes.begin());
    blend.add(left.known * *weight / whole, {graph_.constant(0), Real(1), {}});
    others.weights.erase(weight);
    others.outcomes.erase(zero);
    others.recount();
  }
  if (!others.empty()) {
    const Real chance = left.known * others.total / whole;
    Estimate right = estimate(product.right);
    if (right.die) right.die = graph_.binary(product.op, engine_.die_of(std::move(others), where), right.die, where);
    blend.add(chance, right);
  }
  return blend.take(where);
}

auto Iteration::of_repeat(const dice::Repeat& repeat, Span where) -> Estimate {
  const Estimate count = estimate(repeat.count);
  if (!count.die) return {};
  const SharedTable<Real> counts = engine_.table(count.die);
  const Estimate each = counts->low() == 0 && counts->high() == 0 ? Estimate() : estimate(repeat.die);
  // Given that all the dice are known, the larger counts are less likely.
  Table<Real> given;
  Real unknown = count.unknown;
  for (std::size_t i = 0; i < counts->size(); ++i) {
    Estimate sum{{}, count.known * counts->weights[i] / counts->total, {}};
    require_also(sum, each, std::abs(counts->outcomes[i]));
    given.append(counts->outcomes[i], sum.known);
    unknown += sum.unknown;
  }
  if (given.empty()) return {};
  given.recount();
  const Real known = given.total;
  const dice::Die times = engine_.die_of(std::move(given), where);
  return {each.die ? graph_.repeat(times, each.die, where) : times, known, unknown};
}

auto Iteration::of_call(const dice::Expansion& call, Span where) -> Estimate {
  Estimate all{{}, Real(1), {}};
  dice::Expansion finite = call;
  for (dice::Argument& argument : finite.arguments) {
    const Estimate one = estimate(argument.die);
    if (!one.die) return {};
    require_also(all, one);
    argument.die = one.die;
  }
  const dice::Die result = [&] {
    const Swap unfolding(engine_.endeavour.unfolding, true);
    return engine_.run(finite, where);
  }();
  if (result->empty()) return {};
  const Estimate then = estimate(result);
  require_also(all, then);
  all.die = then.die;
  return all;
}

}  // namespace oddsmith::exact
