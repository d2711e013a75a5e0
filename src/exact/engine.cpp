// Solves nodes: the order of work, what is kept, and the kernel for each kind.

#include <algorithm>
#include <numeric>

#include "exact/chain/chain.hpp"
#include "exact/endless/endless.hpp"
#include "exact/engine_over.hpp"
#include "exact/keeps/keep.hpp"
#include "exact/sums/fair_dice.hpp"
#include "exact/sums/sum.hpp"
#include "exact/sums/summands.hpp"
#include "exact/tables/distribution_data.hpp"
#include "exact/tables/mixer.hpp"
#include "exact/tables/moments.hpp"
#include "exact/tables/operate.hpp"

namespace oddsmith::exact {
namespace {

using dice::Die;
using dice::Node;

/// Calls `visit(const Die&)` for each die whose table is needed to solve this node.
template <class W, class Visit>
void for_each_need(const Node& node, Visit visit) {
  if (solves_from_sides<W>(node)) return;
  const auto visit_dice = [&](const Die& pool) { dice::for_each_operand(pool->recipe, visit); };
  if (const auto* keep = node.as<dice::Keep>()) {
    visit_dice(keep->pool);
  } else if (const auto* pool = node.as<dice::Pool>()) {
    for (const auto& group : pool->groups) {
      if (group.dealt || !group.die->is<dice::Range>()) visit(group.die);
    }
  } else if (const auto* call = node.as<dice::Expansion>()) {
    for (const auto& [die, reading, only_sets] : call->arguments) {
      reading == dice::Argument::Reading::roll && die->size > 1 ? visit_dice(die) : visit(die);
    }
  } else if (const std::vector<Summand> terms = summands(node); !terms.empty()) {
    for (const Summand& term : terms) visit(*term.die);
  } else {
    dice::for_each_operand(node.recipe, visit);
  }
}

/// Lets go of the tables that only solved nodes still refer to, where a chain of such tables would add up to much.
/// They can be worked out again.
template <class W>
void release_operands(const Node& node) {
  constexpr std::size_t bytes_worth_keeping = 1 << 20;
  // A pool's dice serve each keep and each call on it.
  if (node.is<dice::Pool, dice::Keep, dice::Expansion>()) return;
  for_each_need<W>(node, [](const Die& operand) {
    Solution<W>* const solution = Solution<W>::of(*operand);
    if (solution == nullptr || operand->open || operand->is<dice::Mixture, dice::Expansion>()) return;
    if (++solution->uses >= operand->handles && solution->memory.bytes() * (operand->depth + 1) > bytes_worth_keeping) {
      operand->attachment.reset();
    }
  });
}

template <class W>
Table<W> listed(const dice::Faces& faces) {
  Table<W> table;
  table.reserve(faces.outcomes.size());
  for (std::size_t i = 0; i < faces.outcomes.size(); ++i)
    table.append(faces.outcomes[i], weight_of<W>(faces.copies[i]));
  table.recount();
  return table;
}

}  // namespace

template <class W>
void EngineOver<W>::solve(const Node& root) {
  if (root.endless) return attach(root, Endless<W>(*this).table(Die(&root)));
  // Loops build chains far deeper than the call stack, so the nodes that wait for operands are in a list.
  std::vector<const Node*> waiting;
  for (const Node* node = &root;;) {
    const std::size_t waited = waiting.size();
    if (!solved(*node)) {
      for_each_need<W>(*node, [&](const Die& need) {
        if (solved(*need)) return;
        if (waiting.size() == waited) waiting.reserve(16), waiting.push_back(node);
        waiting.push_back(need.get());
      });
      if (waiting.size() == waited) {
        blaming(node->where.known() ? node->where : root.where, [&] { attach(*node, work_out(*node)); });
        release_operands<W>(*node);
      } else {
        std::reverse(waiting.begin() + waited + 1, waiting.end());
      }
    }
    if (waiting.empty()) return;
    node = waiting.back();
    waiting.pop_back();
  }
}

template <class W>
SharedTable<W> EngineOver<W>::share(Table<W> table) {
  table.reduce(budget_);
  return std::make_shared<const Table<W>>(std::move(table));
}

template <class W>
void EngineOver<W>::attach(const Node& node, SharedTable<W> table) {
  budget_.spend(200 + table->size());
  Reservation memory(budget_, sizeof(Solution<W>) + table->bytes());
  if (!node.attachment) node.attachment = std::make_unique<Solution<W>>();
  Solution<W>::of(node)->memory = std::move(memory);
  Solution<W>::of(node)->table = std::move(table);
}

template <class W>
SharedTable<W> EngineOver<W>::work_out(const Node& node) {
  using Shared = SharedTable<W>;
  const Span where = node.where;
  if (solves_from_sides<W>(node)) return share(solve_from_sides<W>(node, budget_));
  if (const std::vector<Summand> terms = summands(node); !terms.empty()) return share(total_of(terms, where));

  // Only a kept call can turn out to be empty this late.
  bool hollow = false;
  for_each_need<W>(node, [&](const Die& need) { hollow |= Solution<W>::of(*need)->table->empty(); });
  if (hollow && !node.is<dice::Binary, dice::Mixture, dice::Choose>()) return share({});

  return match<Shared>(
      node.recipe, [&](const dice::Empty&) { return share({}); },
      [&](const dice::Range& range) { return share(Table<W>::uniform(range.low, range.high, budget_)); },
      [&](const dice::Faces& faces) { return share(listed<W>(faces)); },
      [&](const dice::Pool& all) {
        if (all.groups.size() == 1 && all.groups[0].count == 1) return table(all.groups[0].die);
        Table<W> sum = total_of(all.groups[0], where);
        for (const auto& group : std::span(all.groups).subspan(1)) {
          const Reservation held(budget_, sum.bytes());
          sum = add(sum, total_of(group, where), budget_, where);
        }
        return share(std::move(sum));
      },
      [&](const dice::Keep& kept) {
        return share(keep<W>(pool(kept.pool), Places(kept.runs, kept.pool->size, where), budget_));
      },
      [&](const dice::Repeat& rolls) { return share(repeat(*table(rolls.count), *table(rolls.die), budget_, where)); },
      [&](const dice::Binary& it) {
        if (!hollow) return share(operate(it.op, *table(it.left), *table(it.right), budget_, where));
        return table(graph_.binary(it.op, die_of(table(it.left), where), die_of(table(it.right), where), where));
      },
      [&](const dice::Lookup& lookup) { return share(look_up(*table(lookup.die), lookup.table, budget_)); },
      [&](const dice::Map& map) { return share(mapped(*map.mapping, *table(map.left), *table(map.right), budget_)); },
      [&](const dice::Filter& reroll) {
        Table<W> accepted = filter(*table(reroll.die), reroll.accepted, true, budget_);
        if (accepted.empty()) fail_all_rerolled(where);
        return share(std::move(accepted));
      },
      [&](const dice::Explode& it) { return share(explode(*table(it.die), it.again, it.depth, budget_, where)); },
      [&](const dice::Choose&) { return table(chosen(Die(&node))); },
      [&](const dice::Expansion& call) { return table(run(call, where)); },
      [&](const dice::Mixture& mixed) {
        Mixer<W> mixer(budget_);
        for (std::size_t i = 0; i < mixed.parts.size(); ++i) {
          mixer.add(*table(mixed.parts[i]), Solution<W>::of(node)->shares[i]);
        }
        return share(mixer.take());
      },
      [](AnyOf<dice::State, dice::Steps>) -> Shared { throw std::logic_error("an endless die was taken for finite"); });
}

template <class W>
Table<W> EngineOver<W>::total_of(const dice::Pool::Group& group, Span where) {
  if (group.dealt) {
    const Dice<W> hand = dice_of(group);
    const dice::Keep::Run all{0, group.count, 1};
    return keep_dealing<W>({&hand, 1}, Places({&all, 1}, group.count, where), budget_);
  }
  if (const auto* fair = group.die->as<dice::Range>()) {
    return sum_of_fair<W>(group.count, fair->low, fair->high, budget_, where);
  }
  return sum_of(group.count, *table(group.die), budget_, where);
}

template <class W>
Table<W> EngineOver<W>::total_of(std::span<const Summand> terms, Span where) {
  Table<W> sum;
  Reservation held(budget_);
  for (const auto& [die, count] : terms) {
    const SharedTable<W> each = table(*die);
    if (each->empty()) continue;
    Table<W> term = sum_of(std::abs(count), *each, budget_, where);
    if (count < 0) term = negated(term, budget_, where);
    sum = sum.empty() ? std::move(term) : add(sum, term, budget_, where);
    held.resize(sum.bytes());
  }
  return sum;
}

template <class W>
Dice<W> EngineOver<W>::dice_of(const dice::Pool::Group& group) {
  Dice<W> dice{group.count, table(group.die), {}};
  if (group.dealt) {
    const auto* faces = group.die->as<dice::Faces>();
    dice.cards = faces != nullptr ? faces->copies : std::vector<std::int64_t>(dice.die->size(), 1);
  }
  return dice;
}

template <class W>
std::vector<Dice<W>> EngineOver<W>::pool(const Die& die) {
  const auto* all = die->as<dice::Pool>();
  if (all == nullptr) return {dice_of({1, die})};
  std::vector<Dice<W>> groups;
  groups.reserve(all->groups.size());
  for (const auto& group : all->groups) groups.push_back(dice_of(group));
  return groups;
}

template <class W>
Die EngineOver<W>::die_of(SharedTable<W> table, Span where) {
  if (table->empty()) return graph_.empty();
  Die die = graph_.unique(dice::Mixture{}, {table->low(), table->high(), true}, where);
  attach(*die, std::move(table));
  return die;
}

template <class W>
Die EngineOver<W>::die_of(Table<W> table, Span where) {
  return die_of(share(std::move(table)), where);
}

template <class W>
Die EngineOver<W>::mixture(std::vector<Die> parts, std::vector<W> shares, Span where) {
  dice::Bounds bounds{dice::highest_outcome, dice::lowest_outcome, true};
  for (const Die& part : parts) {
    bounds = {std::min(bounds.low, part->bounds.low), std::max(bounds.high, part->bounds.high),
              bounds.tight && part->bounds.tight};
  }
  auto solution = std::make_unique<Solution<W>>();
  solution->memory = Reservation(budget_, sizeof(Solution<W>) + shares.size() * sizeof(W));
  solution->shares = std::move(shares);
  Die die = graph_.unique(dice::Mixture{std::move(parts)}, bounds, where);
  die->attachment = std::move(solution);
  return die;
}

template <class W>
std::vector<Outcome> EngineOver<W>::outcomes(const Die& die) {
  if (const auto* faces = die->as<dice::Faces>()) return faces->outcomes;
  return table(die)->outcomes;
}

template <class W>
bool EngineOver<W>::is_finite(const Die& die) {
  return !die->endless || Endless<W>(*this).is_finite(die);
}

template <class W>
Die EngineOver<W>::settle(const Die& die) {
  // A sum is left to grow for longer, since gathering its terms at the end is far cheaper than solving it in stages.
  constexpr std::uint32_t deepest_open_sum = 1 << 18;
  const auto* binary = die->as<dice::Binary>();
  const bool sum = binary != nullptr && (binary->op == Operator::add || binary->op == Operator::subtract);
  if (sum && die->depth < deepest_open_sum && !solved(*die)) return die;
  return die->depth == 0 || die->open || die->endless || die->size != 1 ? die : die_of(table(die), die->where);
}

template <class W>
Distribution EngineOver<W>::distribution(const Die& die) {
  return die->endless ? Endless<W>(*this).distribution(die) : distribution_of(table(die));
}

template <class W>
std::optional<Means> EngineOver<W>::means(const Die& die) {
  if (die->empty() || (die->deferred && !die->endless && table(die)->empty())) return std::nullopt;
  Moments moments = Endless<W>(*this).moments(die);
  moments.exact &= is_exact<W>;
  return means_of(moments);
}

template <class W>
Distribution EngineOver<W>::unordered_distribution(const Die& die) {
  Real error;
  const Distribution all = distribution_of(table(Endless<W>(*this).finite(die, 1, error)));
  if (error.is_zero()) return all;
  auto data = std::make_shared<Distribution::Data>();
  data->chances = all.data().chances;
  data->above = {true, error, {}};
  return Distribution(std::move(data));
}

template <class W>
Die EngineOver<W>::chosen(const Die& choice) {
  const dice::Choose& options = *choice->as<dice::Choose>();
  if (choice->open) {
    if (!choice->attachment) choice->attachment = std::make_unique<Solution<W>>();
    Die& taken = Solution<W>::of(*choice)->choice;
    if (!taken && options.is_plain()) Endless<W>(*this).chain(choice);
    if (!taken) taken = prefers_second(options, choice->endless) ? options.second : options.first;
    return taken;
  }
  return prefers_second(options, choice->endless) ? options.second : options.first;
}

template <class W>
bool EngineOver<W>::prefers_second(const dice::Choose& choice, bool endless) {
  if (!endless && (table(choice.first)->empty() || table(choice.second)->empty())) return table(choice.first)->empty();
  const Die& higher = choice.minimises ? choice.first : choice.second;
  const Die& lower = choice.minimises ? choice.second : choice.first;
  if (!choice.worth) {
    return endless ? Endless<W>(*this).has_higher_mean(higher, lower) : has_higher_mean(*table(higher), *table(lower));
  }
  const auto mean_worth = [&](const Die& option) {
    Real error;
    const SharedTable<W> all = table(Endless<W>(*this).finite(option, 1, error));
    budget_.spend(500 * all->size());
    mpq_class sum;
    for (std::size_t i = 0; i < all->size(); ++i) {
      const auto [numerator, denominator] = choice.worth->of(all->outcomes[i]);
      sum += to_fraction(all->weights[i]) * to_gmp(numerator) / to_gmp(denominator);
    }
    return mpq_class(sum / to_fraction(all->total));
  };
  return is_higher(mean_worth(higher), mean_worth(lower), is_exact<W>);
}

template <class W>
std::optional<double> EngineOver<W>::mean_steps(const Die& die) {
  const Chain<W>* play = die->is<dice::Steps>() ? nullptr : Endless<W>(*this).chain(die);
  return play != nullptr ? std::optional(play->mean_steps()) : std::nullopt;
}

template class EngineOver<Real>;
template class EngineOver<Natural>;

std::unique_ptr<Engine> make_engine(dice::Graph& graph, Arithmetic arithmetic, Probability cut) {
  if (arithmetic == Arithmetic::integer) return std::make_unique<EngineOver<Natural>>(graph, cut);
  return std::make_unique<EngineOver<Real>>(graph, cut);
}

}  // namespace oddsmith::exact
