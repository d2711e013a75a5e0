#include "play/walk.hpp"

#include <cmath>

#include "oddsmith/random/rng.hpp"

namespace oddsmith::play {
namespace {

constexpr double most_listed_branches = 2048;
constexpr std::size_t trials_abreast = 1024;
constexpr std::size_t fewest_abreast = 8;
constexpr int most_rounds_abreast = 4096;
constexpr std::size_t longest_walk = 2'000'000;
constexpr std::size_t most_followed = 1 << 18;
constexpr int deepest_sums = 20'000;

/// Whether the branches of a die are few, and plain to count. Any other die is really rolled, and never solved.
bool is_listed(const dice::Node& die, Reading reading, int depth = 0) {
  const double faces = static_cast<double>(die.bounds.high) - static_cast<double>(die.bounds.low) + 1;
  if (const auto* listed = die.as<dice::Faces>()) return listed->outcomes.size() <= most_listed_branches;
  if (die.deferred || die.endless || depth > 4 || faces > most_listed_branches || die.size > 20) return false;
  double rolls = 1;
  bool all = true;
  dice::for_each_operand(
      die.recipe, [&](const dice::Die& operand) { all = all && is_listed(*operand, Reading::total, depth + 1); });
  if (const auto* pool = die.as<dice::Pool>(); pool != nullptr && all && reading != Reading::total) {
    for (const auto& group : pool->groups) {
      const auto* listed = group.die->as<dice::Faces>();
      const double sides =
          listed != nullptr ? listed->outcomes.size() : group.die->bounds.high - group.die->bounds.low + 1;
      for (std::int64_t i = 0; i < group.count; ++i) rolls *= (sides + i) / (i + 1);
    }
  }
  return all && rolls <= most_listed_branches;
}

}  // namespace

Walk::Walk(Machine& machine, Backward<double>& chooser)
    : machine_(machine),
      world_(machine.world),
      chooser_(chooser),
      rows_(world_.budget),
      hops_(world_.budget),
      cells_(world_.budget),
      sums_(world_.budget),
      followed_hops_(world_.budget),
      followed_(2, world_.budget) {
  cells_.push_back({0, 0, 0});
  hops_.push_back({the_end, 1, 0});
  rows_.pad(first_state, {0, 1, 0, Kind::listed});
}

auto Walk::row_of(Node node) -> const Row& {
  rows_.pad(node + 1, {});
  if (rows_[node].kind == Kind::unknown) {
    const Row made = make_row(node);
    rows_[node] = made;
  }
  return rows_[node];
}

auto Walk::make_row(Node node) -> Row {
  if (const std::optional<Machine::Roll> roll = machine_.roll_at(node)) {
    Row made = make_roll(*roll);
    made.hops = hops_.size();
    hops_.pad(made.hops + made.count, {unresolved, 1, 0});
    return made;
  }
  const Point* const point = machine_.point(node);
  const std::uint32_t first = sums_.size();
  Edge only{};
  Kind kind = Kind::passing;
  if (point != nullptr && point->kind == Point::Kind::average) {
    only = machine_.pass_over(node);
  } else {
    const Fork fork = machine_.expand(node, sums_);
    if (fork == Fork::sum) return {0, static_cast<std::uint32_t>(sums_.size() - first), first, Kind::sum};
    if (is_choice(fork) && chooser_.solve(node).lost > 1e-12) throw Unsupported{"best play may never end"};
    only = sums_[first + (is_choice(fork) ? chooser_.taken(node) : 0)];
    if (is_choice(fork)) kind = Kind::chosen;
    sums_.shorten(first);
  }
  hops_.push_back({only.to, only.scale, only.offset});
  return {0, 1, static_cast<std::uint32_t>(hops_.size() - 1), kind};
}

auto Walk::make_roll(Machine::Roll roll) -> Row {
  if (const auto found = rolls_.find({roll.dice, roll.reading}); found != rolls_.end()) return found->second;
  Row made{static_cast<std::uint32_t>(dice_.size()), 0, 0, Kind::rolled};
  if (roll.reading == Reading::card) {
    std::vector<Branch> cards;
    world_.list_cards(roll.dice, false, cards);
    made = make_alias_table(cards);
  } else if (const lang::Value die = world_.boxes.open(roll.dice); die.form() != lang::Form::varying &&
                                                                   die.form() != lang::Form::counted &&
                                                                   is_listed(*die.die(), roll.reading)) {
    made = make_alias_table(world_.branches(roll.dice, roll.reading, true));
  } else {
    dice_.push_back({world_.as_one_die(roll.dice, roll.reading), roll.reading});
    if (dice_.back().die.die()->empty()) throw Unsupported{"it rolls the empty die"};
  }
  return rolls_[{roll.dice, roll.reading}] = made;
}

auto Walk::make_alias_table(std::span<const Branch> branches) -> Row {
  const std::uint32_t first = cells_.size();
  const std::uint32_t count = branches.size();
  std::vector<double> shares;
  std::array<std::vector<std::uint32_t>, 2> lesser_and_greater;
  auto& [lesser, greater] = lesser_and_greater;
  for (std::uint32_t i = 0; i < count; ++i) {
    cells_.push_back({0, i, branches[i].value});
    lesser_and_greater[shares.emplace_back(branches[i].chance * count) >= 1].push_back(i);
  }
  while (!lesser.empty() && !greater.empty()) {
    const std::uint32_t small = lesser.back();
    const std::uint32_t large = greater.back();
    lesser.pop_back();
    cells_[first + small].below = static_cast<std::uint64_t>(std::ldexp(shares[small], 64));
    cells_[first + small].other = large;
    shares[large] -= 1 - shares[small];
    if (shares[large] < 1) greater.pop_back(), lesser.push_back(large);
  }
  return {first, count, 0, Kind::listed};
}

auto Walk::joined(Hop first, Hop second) -> Hop {
  using enum dice::Operator;
  Boxes& boxes = world_.boxes;
  const Word added = first.scale == 1 ? second.offset : boxes.apply(multiply, first.scale, second.offset, {});
  return {second.to, boxes.apply(multiply, first.scale, second.scale, {}),
          first.offset == 0 ? added
          : added == 0      ? first.offset
                            : boxes.apply(add, first.offset, added, {})};
}

auto Walk::resolved(const Edge& edge) -> Hop {
  Hop hop{edge.to, edge.scale, edge.offset};
  const auto has_one_way = [](Kind kind) { return kind == Kind::passing || kind == Kind::chosen; };
  for (std::size_t passed = 0; hop.to >= first_state && has_one_way(row_of(hop.to).kind); ++passed) {
    if (passed == longest_walk) throw Unsupported{"a trial goes on and on"};
    hop = joined(hop, hops_[rows_[hop.to].hops]);
  }
  if (hop.to == frontier) throw Unsupported{"a trial goes further than best play was worked out"};
  return hop;
}

auto Walk::follow(Node node, Word value) -> Hop {
  world_.budget.spend(100);
  machine_.roll_at(node);
  return resolved(machine_.follow(node, value));
}

inline std::uint32_t Walk::place_of_hop(const Row& at, const Cell* cells, std::uint64_t random) {
  const std::uint64_t rest = random * at.count;
  const auto first = static_cast<std::uint32_t>(static_cast<__uint128_t>(random) * at.count >> 64);
  const Cell& cell = cells[at.cells + first];
  const std::uint32_t keeps = -static_cast<std::uint32_t>(rest < cell.below);
  return at.hops + ((first & keeps) | (cell.other & ~keeps));
}

bool Walk::is_easy(const Hop& hop) const {
  return hop.scale == 1 && (hop.to == the_end || (std::abs(hop.offset) < first_box / (2 * most_rounds_abreast) &&
                                                  rows_[hop.to].kind == Kind::listed));
}

auto Walk::hop_at(Node node, std::uint32_t place) -> Hop {
  if (hops_[place].to == unresolved) {
    Hop hop = follow(node, cells_[rows_[node].cells + place - rows_[node].hops].value);
    if (!is_easy(hop)) hop.to |= hard;
    hops_[place] = hop;
  }
  return {hops_[place].to & ~hard, hops_[place].scale, hops_[place].offset};
}

bool Walk::forks_at_once(Node root) {
  resolved({1, root, 1, 0, 0});
  while (root != the_end && rows_[root].kind == Kind::passing) root = hops_[rows_[root].hops].to;
  return root != the_end && rows_[root].kind != Kind::sum;
}

/// Trials go abreast, so that the processor waits for the memory of many at once.
void Walk::play(Node root, dice::Dealer& dealer, std::span<Word> results) {
  const Hop start = resolved({1, root, 1, 0, 0});
  if (start.to == the_end || !is_easy(start))
    return void(std::ranges::generate(results, [&] { return finish(start, dealer); }));
  const auto trials = std::make_unique<std::array<Trial, trials_abreast>>();
  for (std::size_t begun = 0; begun < results.size(); begun += trials_abreast) {
    std::span<Trial> going(trials->data(), std::min(trials_abreast, results.size() - begun));
    for (std::size_t i = 0; i < going.size(); ++i)
      going[i] = {start.offset, start.to, 0, static_cast<std::uint32_t>(begun + i)};
    for (int round = 0; going.size() > fewest_abreast && round < most_rounds_abreast; ++round) {
      // Trials that have ended go round at the end, until it pays to take them out.
      if (3 * step_all(going, dealer) < 2 * going.size()) going = retire(going, results);
    }
    for (const Trial& trial : retire(going, results)) results[trial.place] = finish({trial.at, 1, trial.sum}, dealer);
  }
}

std::size_t Walk::step_all(std::span<Trial> trials, dice::Dealer& dealer) {
  std::array<std::uint64_t, trials_abreast> randoms;
  dealer.rng().fill(std::span(randoms).first(trials.size()));
  world_.budget.spend(4 * trials.size());
  std::size_t going = 0;
  for (std::size_t i = 0; i < trials.size();) {
    // Nothing in this loop makes a call, so all that it needs stays in registers.
    const Row* const rows = rows_.data();
    const Cell* const cells = cells_.data();
    const Hop* const hops = hops_.data();
    std::uint32_t place = 0;
    for (; i < trials.size(); ++i) {
      Trial& trial = trials[i];
      const Hop& hop = hops[place = place_of_hop(rows[trial.at], cells, randoms[i])];
      if ((hop.to & hard) != 0) break;
      const Word goes_on = -static_cast<Word>(hop.to != the_end);
      trial.at = hop.to;
      trial.sum += hop.offset & goes_on;
      trial.last |= hop.offset & ~goes_on;
      going -= goes_on;
    }
    if (i == trials.size()) break;
    Trial& trial = trials[i];
    const Hop hop = hop_at(trial.at, place);
    if (is_easy(hop)) continue;
    trial = {0, the_end, finish(joined({trial.at, 1, trial.sum}, hop), dealer), trial.place};
    ++i;
  }
  return going;
}

auto Walk::retire(std::span<Trial> trials, std::span<Word> results) -> std::span<Trial> {
  std::size_t going = 0;
  for (const Trial trial : trials) {
    // Any result may have 0 added to it, and only numbers anything else.
    const Word added = trial.last & -static_cast<Word>(trial.sum != 0);
    results[trial.place] = std::abs(added) < first_box / 2
                               ? trial.sum + trial.last
                               : world_.boxes.apply(dice::Operator::add, trial.sum, added, {});
    trials[going] = trial;
    going += trial.at != the_end;
  }
  return trials.first(going);
}

Word Walk::finish(Hop way, dice::Dealer& dealer) {
  for (std::size_t steps = 0; way.to != the_end; ++steps) {
    if (steps == longest_walk) throw Unsupported{"a trial goes on and on"};
    world_.budget.spend(10);
    const Row at = rows_[way.to];
    if (at.kind == Kind::listed) {
      way = joined(way, hop_at(way.to, place_of_hop(at, cells_.data(), dealer.rng()())));
    } else if (at.kind == Kind::sum) {
      way = joined(way, {the_end, 1, add_up(way.to, dealer)});
    } else {
      const Rolled& rolled = dice_[at.cells];
      const std::array key{static_cast<Word>(way.to),
                           world_.word_of(dealer.roll(*rolled.die.die()), rolled.die.encoding(), rolled.reading)};
      Word place = followed_.find(key);
      if (place == KeyTable::vacant) {
        const Hop hop = follow(way.to, key[1]);
        if (followed_.size() == most_followed) followed_.clear(), followed_hops_.shorten(0);
        followed_.add(key.data(), place = static_cast<Word>(followed_hops_.size()));
        followed_hops_.push_back(hop);
      }
      way = joined(way, followed_hops_[place]);
    }
  }
  return way.offset;
}

Word Walk::add_up(Node sum, dice::Dealer& dealer) {
  if (world_.budget.needs_stack()) return world_.budget.with_stack([&] { return add_up(sum, dealer); });
  const Swap deeper(depth_, depth_ + 1);
  if (depth_ == deepest_sums) throw Unsupported{"a trial goes on and on"};
  const Row at = rows_[sum];
  Hop total{the_end, 1, 0};
  for (std::uint32_t i = 0; i < at.count; ++i) {
    const Edge edge = sums_[at.hops + i];
    const Hop each = resolved(edge);
    for (auto copies = static_cast<std::int64_t>(edge.weight); copies > 0; --copies)
      total = joined(total, {the_end, 1, finish(each, dealer)});
  }
  return total.offset;
}

}  // namespace oddsmith::play
