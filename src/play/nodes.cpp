// The edges of a node.

#include "play/machine.hpp"

namespace oddsmith::play {

Node Machine::add_node(Place place) {
  if (nodes_.size() >= settings.most_states || keys_.size() > UINT32_MAX / 2)
    throw Unsupported{"it has too many states"};
  nodes_.push_back(place);
  return nodes_.size() - 1;
}

Node Machine::start(std::span<const Word> words) {
  for (std::size_t i = 0; i < words.size(); ++i) own_[code.calls[0].arguments[i].from] = words[i];
  terms_.shorten(0);
  options_.shorten(0);
  const Word result = run(code.instructions.data());
  if (!is_pending(result)) return the_end;
  const Edge first = edge_to(result, 1, 0);
  return first.is_plain() ? first.to : add_loose({Fork::chance, the_end}, {&first, 1});
}

Word Machine::resume(Node node) {
  const Point& at = *point(node);
  const Word* const words = keys_.from(nodes_[node].key).data();
  for (std::size_t i = 0; i < at.live.size(); ++i) own_[at.live[i]] = words[i];
  current_ = node;
  terms_.shorten(0);
  options_.shorten(0);
  return run(&code.instructions[at.resume]);
}

Fork Machine::expand(Node node, Array<Edge>& edges) {
  if (point(node) != nullptr) return expand_loaded(node, resume(node), edges);
  const Loose loose = forks_[nodes_[node].key];
  if (loose.die == unset) return edges.append(loose_edges_.between(loose.begin, loose.end)), loose.fork;
  for (const Branch& branch : world.branches(loose.die, Reading::total, settings.needed)) {
    const Term term = applied(loose.op, loose.term, branch.value);
    edges.push_back({branch.chance, term.node, term.scale, term.offset, branch.fraction});
  }
  return Fork::chance;
}

Fork Machine::expand_loaded(Node node, Word result, Array<Edge>& edges) {
  budget_.spend(100);
  has_averaged |= point(node)->kind == Point::Kind::average;
  if (result == at_roll) return expand_roll(node, edges), Fork::chance;
  if (result == unset) throw Unsupported{"a choice has no options", point(node)->where};
  if (!is_option(result)) return edges.push_back(edge_to(result, 1, 0)), Fork::chance;
  list_options(result, edges);
  return options_[result - first_option].minimises ? Fork::worst : Fork::best;
}

void Machine::expand_roll(Node node, Array<Edge>& edges) {
  const Instruction& roll = *roll_;
  const Point& at = *point(node);
  const Word dice = own_[roll.a];
  const auto reading = static_cast<Reading>(roll.detail);
  if (is_symbol(dice)) throw Inspected();
  const bool is_listed = reading != Reading::card && boxes_.is_die(dice);
  has_forked |= is_listed || reading == Reading::card || dice == dealt;
  if (reading == Reading::card) {
    world.list_cards(dice, settings.exact, cards_);
    if (!at.carried) boxes_.expect_draws(dice);
  } else if (!is_listed && dice != dealt) {
    if (has_repeated_) throw Unsupported{"it rolls a plain number, and has a call after `d`", at.where};
    has_rolled_a_number_ = true;
    const Word value = coerced(
        dice, reading == Reading::total ? lang::Parameter::Type::number : lang::Parameter::Type::sequence, true);
    cards_.assign(1, {1, reading == Reading::total ? value : boxes_.held(value), 0});
  }
  auto& [latest_die, latest_branches] = latest_[nodes_[node].point];
  if (is_listed && latest_die != dice) {
    latest_branches = blaming(at.where, [&] { return &world.branches(dice, reading, settings.needed); });
    latest_die = dice;
  }
  const std::vector<Branch>& branches = is_listed ? *latest_branches : cards_;
  budget_.spend(20 * branches.size());

  kept_.clear();
  for (const Register each : at.kept) kept_.push_back(own_[each]);
  const std::size_t first = edges.size();
  const Word context = at.carried ? context_at(nodes_[node].point) : 0;
  RollMemo* const memo = roll_memos_[nodes_[node].point].get();
  for (const Branch& branch : branches) {
    const std::array key{context, branch.value};
    Word result = memo != nullptr ? memo->results.find(key) : KeyTable::vacant;
    if (result == KeyTable::vacant) {
      for (std::size_t i = 0; i < at.kept.size(); ++i) own_[at.kept[i]] = kept_[i];
      own_[roll.to] = branch.value;
      terms_.shorten(0);
      options_.shorten(0);
      result = run(&roll + 1);
      if (memo != nullptr && !is_term(result) && !is_option(result)) memo->results.add(key.data(), result);
    }
    if (result != roll_again) edges.push_back(edge_to(result, branch.chance, branch.fraction));
  }
  if (edges.size() - first < branches.size()) condition_on(edges.from(first));
}

Word Machine::context_at(std::uint32_t point) {
  constexpr std::size_t most_contexts = 1 << 14;
  const std::vector<Register>& carried = *code.points[point].carried;
  std::unique_ptr<RollMemo>& memo = roll_memos_[point];
  if (!memo || memo->contexts.size() == most_contexts)
    memo = std::make_unique<RollMemo>(RollMemo{{carried.size(), budget_}, {2, budget_}});
  for (std::size_t i = 0; i < carried.size(); ++i) scratch_[i] = own_[carried[i]];
  Word context = memo->contexts.find([&](std::size_t i) { return scratch_[i]; });
  if (context == KeyTable::vacant)
    memo->contexts.add(scratch_.data(), context = static_cast<Word>(memo->contexts.size()));
  return context;
}

/// These are the branches that pass an `until`.
void Machine::condition_on(std::span<Edge> edges) {
  if (edges.empty()) throw Unsupported{"a roll can never pass its test"};
  double share = 0;
  for (const Edge& edge : edges) share += edge.weight;
  for (Edge& edge : edges) edge.weight /= share;
  if (!settings.exact) return;
  mpq_class fraction;
  for (const Edge& edge : edges) fraction += world.fractions[edge.tag];
  for (Edge& edge : edges) edge.tag = world.place_of(world.fractions[edge.tag] / fraction);
}

auto Machine::roll_at(Node node) -> std::optional<Roll> {
  if (point(node) == nullptr) {
    const Word die = forks_[nodes_[node].key].die;
    return die != unset ? std::optional(Roll{die, Reading::total}) : std::nullopt;
  }
  if (point(node)->kind != Point::Kind::roll) return std::nullopt;
  const Swap following(is_following_, true);
  resume(node);
  const Roll roll{own_[roll_->a], static_cast<Reading>(roll_->detail)};
  return roll.reading == Reading::card || boxes_.is_die(roll.dice) ? std::optional(roll) : std::nullopt;
}

Edge Machine::follow(Node node, Word value) {
  if (point(node) == nullptr) {
    const Loose& loose = forks_[nodes_[node].key];
    const Term term = applied(loose.op, loose.term, value);
    return {1, term.node, term.scale, term.offset, 0};
  }
  own_[roll_->to] = value;
  const Word result = run(roll_ + 1);
  return result == roll_again ? Edge{1, node, 1, 0, 0} : edge_to(result, 1, 0);
}

Edge Machine::pass_over(Node node) {
  const Point& at = *point(node);
  for (std::size_t i = 0; i < at.live.size(); ++i) own_[at.live[i]] = key(node)[i];
  current_ = node;
  return edge_to(run(&code.instructions[at.skip]), 1, 0);
}

}  // namespace oddsmith::play
