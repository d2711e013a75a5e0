#include "play/dealing.hpp"

#include "play/backward.hpp"

namespace oddsmith::play {
namespace {

// The whole deck may have far more ways than any remnant.
constexpr Node most_dealt_states = 50'000;

/// The registers that a deck gets into, if it is only drawn from and passed on.
std::optional<std::vector<bool>> follow_deck(const Code& code, const Call::Argument& deck) {
  std::vector<bool> holds(code.registers.size());
  holds[deck.to] = true;
  for (std::size_t pass = 0; pass < code.calls.size(); ++pass) {
    for (const Call& call : std::span(code.calls).subspan(1)) {
      for (const Call::Argument& argument : call.arguments)
        holds[argument.to] = holds[argument.to] || holds[argument.from];
    }
  }
  for (const Call& call : code.calls) {
    for (const Call::Argument& argument : call.arguments) {
      const bool is_whole =
          argument.type == lang::Parameter::Type::sequence || argument.type == lang::Parameter::Type::any;
      if (holds[argument.to] && !(is_whole && (holds[argument.from] || &argument == &deck) &&
                                  (&call != code.calls.data() || &argument == &deck)))
        return std::nullopt;
    }
  }
  for (std::size_t i = 1; i < code.instructions.size(); ++i) {
    const Instruction& it = code.instructions[i];
    const Instruction& before = code.instructions[i - 1];
    const auto draws = [&](const Instruction& roll) {
      return roll.op == Op::roll && roll.detail == static_cast<std::uint8_t>(Reading::card) && !holds[roll.to];
    };
    const bool removes =
        it.op == Op::without && it.to == it.a && draws(before) && before.a == it.a && before.to == it.b;
    // A sequence is no die, so it is never rolled as one.
    const bool is_prologue = it.op == Op::test_die || (it.op == Op::roll && it.to == it.a);
    if (draws(it) || removes || is_prologue) continue;
    const auto is_deck = [&](Register each) -> bool { return holds[each]; };
    if (holds[it.to] || holds[it.a] || holds[it.b] || it.op == Op::again || it.op == Op::deal) return std::nullopt;
    if (it.op == Op::evaluate && std::ranges::any_of(code.sites[it.index].key, is_deck)) return std::nullopt;
  }
  return holds;
}

}  // namespace

std::shared_ptr<Dealing> Dealing::of(World& world, std::shared_ptr<Code> code) {
  if (code->traits.chooses || code->traits.averages || code->traits.draws == 0) return nullptr;
  const std::vector<Call::Argument>& arguments = code->calls[0].arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::optional<std::vector<bool>> holds = follow_deck(*code, arguments[i]);
    const auto draws = [&](const Instruction& it) { return it.op == Op::roll && it.to != it.a && (*holds)[it.a]; };
    if (holds && std::ranges::any_of(code->instructions, draws))
      return std::make_shared<Dealing>(world, std::move(code), i, std::move(*holds));
  }
  return nullptr;
}

Dealing::Dealing(World& world, std::shared_ptr<Code> code, std::size_t deck, std::vector<bool> holds_deck)
    : world_(world),
      code_(std::move(code)),
      deck_(deck),
      holds_deck_(std::move(holds_deck)),
      memory_(world.budget),
      planned_(code_->calls[0].arguments.size(), world.budget),
      weighed_(2, world.budget),
      branches_(world.budget) {}

std::span<const Branch> Dealing::branches(std::span<Word> arguments) {
  const Word deck = arguments[deck_];
  if (!world_.boxes.is_sequence(deck) || world_.boxes.gone(deck) == 0) return {};
  arguments[deck_] = world_.boxes.deck(deck).whole;
  Word planned = planned_.find([&](std::size_t i) { return arguments[i]; });
  if (planned == KeyTable::vacant) {
    plans_.push_back(make_plan(arguments));
    planned_.add(arguments.data(), planned = static_cast<Word>(plans_.size() - 1));
  }
  std::optional<Plan>& plan = plans_[planned];
  if (!plan || static_cast<Word>(plan->most_drawn) >= world_.boxes.length(deck)) return {};
  const std::array key{deck, planned};
  Word place = weighed_.find(key);
  if (place == KeyTable::vacant) {
    place = static_cast<Word>(branches_.size());
    weigh(*plan, deck);
    weighed_.add(key.data(), place);
  }
  return branches_.between(place + 1, place + 1 + branches_[place].value);
}

auto Dealing::make_plan(std::span<const Word> arguments) -> std::optional<Plan> {
  Machine machine(world_, *code_, {.most_states = most_dealt_states});
  PolicyGraph policy(world_.budget);
  try {
    const Node root = machine.start(arguments);
    if (root == the_end || Backward<double>(machine, {.policy = &policy}).solve(root).lost != 0) return std::nullopt;
  } catch (const Unsupported&) {
    return std::nullopt;
  } catch (const Fault& fault) {
    if (fault.kind != Error::Kind::input) throw;
    return std::nullopt;  // It may be an error only with cards that no remnant has.
  }
  Boxes& boxes = world_.boxes;
  const Deck& deck = boxes.deck(arguments[deck_]);
  const auto deck_at = [&](Node node) {
    const Point* const point = machine.point(node);
    if (point == nullptr || point->kind != Point::Kind::roll) return unset;
    const auto roll = std::ranges::find(code_->instructions.begin() + point->resume, code_->instructions.end(),
                                        Op::roll, &Instruction::op);
    return holds_deck_[roll->a] ? machine.key(node)[std::ranges::find(point->live, roll->a) - point->live.begin()]
                                : unset;
  };

  const std::uint32_t states = policy.vertices.size();
  Plan plan;
  for (std::uint32_t place = states; place-- > 0;) {
    const Word left = deck_at(policy.vertices[place].node);
    plan.slots.push_back({0, left == unset ? -1 : boxes.length(deck.whole) - boxes.length(left)});
    plan.most_drawn = std::max<std::int32_t>(plan.most_drawn, plan.slots.back().drawn);
  }
  plan.factors.resize(deck.kinds.size() * (plan.most_drawn + 1));
  std::vector<std::vector<Plan::Inflow>> inflows(states);
  for (std::uint32_t place = states; place-- > 0;) {
    if (policy.vertices[place].cycle != 0 || policy.vertices[place].fork == Fork::sum) return std::nullopt;
    const Word left = deck_at(policy.vertices[place].node);
    std::size_t kind = 0;
    for (const Edge& edge : policy.edges_of(place)) {
      if (edge.to != the_end && !edge.is_plain()) return std::nullopt;
      std::uint32_t factor = plan.factors.size();
      if (left == unset) {
        plan.factors.push_back(edge.weight);
      } else {
        while (deck.kinds[kind].left(boxes.gone(left)) == 0) ++kind;
        factor = kind * (plan.most_drawn + 1) + deck.kinds[kind].copies - deck.kinds[kind].left(boxes.gone(left));
        ++kind;
      }
      const std::size_t result = std::ranges::find(plan.results, edge.offset) - plan.results.begin();
      if (edge.to == the_end && result == plan.results.size())
        plan.results.push_back(edge.offset), inflows.emplace_back();
      inflows[edge.to == the_end ? states + result : states - 1 - policy.places[edge.to]].push_back(
          {states - 1 - place, factor});
    }
  }
  plan.slots.resize(inflows.size(), {0, -1});
  for (std::size_t slot = 0; slot < inflows.size(); ++slot) {
    plan.inflows.insert(plan.inflows.end(), inflows[slot].begin(), inflows[slot].end());
    plan.slots[slot].end = plan.inflows.size();
  }
  memory_.grow(16 * (plan.inflows.size() + plan.slots.size() + plan.factors.size()));
  return plan;
}

void Dealing::weigh(Plan& plan, Word deck) {
  const std::uint64_t gone = world_.boxes.gone(deck);
  auto factor = plan.factors.begin();
  for (const Deck::Kind& kind : world_.boxes.deck(deck).kinds) {
    for (std::int64_t drawn = 0; drawn <= plan.most_drawn; ++drawn)
      *factor++ = static_cast<double>(std::max<std::int64_t>(kind.left(gone) - drawn, 0));
  }
  shares_.assign(1, 1);
  for (std::uint32_t drawn = 0; drawn <= plan.most_drawn; ++drawn)
    shares_.push_back(1.0 / (world_.boxes.length(deck) - static_cast<Word>(drawn)));

  chances_.resize(plan.slots.size());
  world_.budget.spend(plan.inflows.size());
  const Plan::Inflow* inflow = plan.inflows.data();
  const auto flow = [&](int i) { return chances_[inflow[i].from] * plan.factors[inflow[i].factor]; };
  for (std::size_t slot = 0; slot < plan.slots.size(); ++slot) {
    const Plan::Inflow* const end = plan.inflows.data() + plan.slots[slot].end;
    double sum = slot == 0 ? 1 : 0;
    for (; end - inflow >= 4; inflow += 4) sum += (flow(0) + flow(1)) + (flow(2) + flow(3));
    for (; inflow != end; ++inflow) sum += flow(0);
    chances_[slot] = sum * shares_[plan.slots[slot].drawn + 1];
  }
  const std::size_t head = branches_.size();
  branches_.push_back({});
  for (std::size_t i = 0; i < plan.results.size(); ++i) {
    const double chance = chances_[plan.slots.size() - plan.results.size() + i];
    if (chance != 0) branches_.push_back({chance, plan.results[i], 0});
  }
  branches_[head].value = static_cast<Word>(branches_.size() - head - 1);
}

}  // namespace oddsmith::play
