#include "exact/traced/sweep.hpp"

#include <bit>
#include <numeric>

namespace oddsmith::exact {
namespace {

using circuit::Event;

/// The dice with their bands for faces. `faces` descend, and `bands` has the band of each.
template <class W>
Dice<W> banded(const Dice<W>& dice, std::span<const Outcome> faces, std::span<const std::uint32_t> bands) {
  const std::size_t count = std::max(bands.front(), bands.back()) + 1;
  std::vector<LongSum<W>> weights(count);
  std::vector<std::int64_t> cards(count);
  for (std::size_t i = dice.die->size(), face = 0; i-- > 0;) {
    while (faces[face] != dice.die->outcomes[i]) ++face;
    weights[bands[face]] += dice.die->weights[i];
    if (dice.dealt()) cards[bands[face]] += dice.cards[i];
  }
  Table<W> table;
  for (std::size_t band = 0; band < count; ++band) table.append(static_cast<Outcome>(band), weights[band].value());
  table.total = dice.die->total;
  std::erase(cards, 0);
  return {dice.count, std::make_shared<Table<W>>(std::move(table)), std::move(cards)};
}

template <class W>
std::size_t bytes_of(const std::vector<W>& row) {
  return row.empty() ? 0 : row.size() * (sizeof(W) + heap_bytes(row[row.size() / 2]));
}

/// The first band from which two dice have the same weights, if they end alike.
template <class W>
std::optional<std::uint32_t> alike_from(const Table<W>& a, const Table<W>& b) {
  std::size_t i = a.size();
  std::size_t j = b.size();
  while (i > 0 && j > 0 && a.outcomes[i - 1] == b.outcomes[j - 1] && a.weights[i - 1] == b.weights[j - 1]) --i, --j;
  if (j == b.size()) return std::nullopt;
  return std::max(i > 0 ? a.outcomes[i - 1] + 1 : 0, j > 0 ? b.outcomes[j - 1] + 1 : 0);
}

constexpr auto add_doubles = [](Real& sum, const Real& a, const Real& b) {
  sum = Real::from_parts(sum.significand() + a.significand() * b.significand(), 0);
};

bool fit_doubles(const Arguments<Real>& arguments) {
  double range = 0;
  for (const auto& pool : arguments) {
    for (const Dice<Real>& dice : pool) {
      // Dice that are still to be dealt count as 1 each.
      const double most = (dice.die->total + Real(1.0)).log();
      range += static_cast<double>(dice.count) * std::max(most, -std::ranges::min(dice.die->weights).log());
      if (dice.dealt())
        range += static_cast<double>(dice.count) * std::log(std::reduce(dice.cards.begin(), dice.cards.end(), 1.0));
    }
  }
  return range < 650;
}

}  // namespace

template <class W>
Sweep<W>::Sweep(circuit::Trace& trace, const Arguments<W>& arguments, const circuit::Strategy& strategy)
    : circuit_(trace.circuit),
      arguments_(arguments),
      hands_(trace.hands),
      descending_(strategy.descending),
      keeps_trails_(!trace.gives_numbers || trace.lost),
      schedule_(circuit::schedule(circuit_, trace.root, trace.hands, strategy)),
      take_(circuit_),
      close_(circuit_),
      memory_(circuit_.budget()) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::vector<Dice<W>>& groups = banded_.emplace_back();
    for (const Dice<W>& dice : arguments[i])
      groups.push_back(banded(dice, circuit_.sources()[i].faces, schedule_.bands[i]));
    dealers_.push_back(std::make_unique<Dealer<W>>(groups, false, circuit_.budget()));
    add_groups(i);
  }
  if constexpr (!is_exact<W>) in_doubles_ = fit_doubles(arguments);
  add_stages();
  take_.reset({});
  const Outcome root = schedule_.root;
  entries_.push_back({states_.add(take_({&root, 1})), none, 0, weight_of<W>(1)});
  open_stage();
}

template <class W>
void Sweep<W>::add_groups(std::size_t argument) {
  const std::vector<Dice<W>>& pool = banded_[argument];
  std::vector<Group>& groups = groups_.emplace_back(pool.size());
  for (std::size_t later = pool.size(); later-- > 0;) {
    Group& group = groups[later];
    group.digit.radix += pool[later].count;
    for (std::size_t earlier = 0; earlier < later && !pool[later].dealt(); ++earlier) {
      const std::uint32_t band =
          pool[earlier].dealt() ? none : alike_from(*pool[earlier].die, *pool[later].die).value_or(none);
      if (band < group.joins_at) group.joins = earlier, group.joins_at = band;
    }
    if (group.joins_at != none) groups[group.joins].digit.radix += group.digit.radix - 1;
  }
}

template <class W>
void Sweep<W>::add_stages() {
  for (const circuit::Schedule::Stage& plan : schedule_.stages) {
    const std::size_t first = stages_.size();
    for (std::size_t i = 0; i < groups_[plan.argument].size(); ++i) {
      const bool has_band = std::ranges::binary_search(banded_[plan.argument][i].die->outcomes, plan.band);
      if (has_band && plan.band < groups_[plan.argument][i].joins_at)
        stages_.push_back({&plan, i, stages_.size() == first, false});
    }
    stages_.back().closes = true;
  }
}

/// Brings the counts of dice left up to date, at the first stage of a plan.
template <class W>
void Sweep<W>::count_dice_left() {
  const circuit::Schedule::Stage& plan = *stages_[stage_].plan;
  if (plan.opens != 0) {
    std::uint64_t all = 0;
    counts_ = 1;
    for (circuit::Set rest = plan.opens; rest != 0; rest &= rest - 1) {
      const std::size_t argument = std::countr_zero(rest);
      for (std::size_t i = 0; i < groups_[argument].size(); ++i) {
        Digit& digit = groups_[argument][i].digit;
        digit.stride = std::exchange(counts_, counts_ * digit.radix);
        all += digit.stride * arguments_[argument][i].count;
      }
    }
    if ((plan.opens & hands_) != 0) {
      for (circuit::Set rest = hands_; rest != 0; rest &= rest - 1)
        used_.radix += arguments_[std::countr_zero(rest)][0].count;
      used_.stride = std::exchange(counts_, counts_ * used_.radix);
    }
    for (Entry& entry : entries_) entry.left = all;
  }
  const std::vector<Group>& groups = groups_[plan.argument];
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    if (group->joins_at != plan.band) continue;
    const std::uint64_t shift = group->digit.stride - groups[group->joins].digit.stride;
    for (Entry& entry : entries_) entry.left -= group->digit.of(entry.left) * shift;
  }
}

template <class W>
void Sweep<W>::open_stage() {
  const Stage& stage = stages_[stage_];
  const circuit::Schedule::Stage& plan = *stage.plan;
  if (stage.opens) {
    take_.reset(plan.take);
    counts_dice_ = plan.most_counted && stage.closes;
    Event close = plan.close;
    if (counts_dice_) close.type = Event::Type::count;
    close_.reset(std::move(close));
    count_dice_left();
  }
  links_.assign(states_.size(), {});
  spent_before_stage_ = spent_;
  entry_ = 0;
  moves_ = 0;

  if (plan.take.type == Event::Type::show) {
    const std::vector<std::uint32_t>& bands = schedule_.bands[plan.argument];
    const Table<W>& die = *banded_[plan.argument][0].die;
    shown_.resize(die.size());
    for (std::size_t face = 0; face < bands.size(); ++face) {
      shown_[bands[face]] = {descending_ ? face : bands.size() - 1 - face, stored(die.weights[bands[face]])};
    }
    moves_ = 1.0 * entries_.size() * die.size();
    steps_per_move_ = std::max(steps_per_move_, 30.0);
    return;
  }
  prepare_ways();
  const std::size_t stride = entries_.size() / 64 + 1;
  for (std::size_t i = 0; i < entries_.size(); i += stride) {
    const bool reads = (circuit_[circuit::plan_of(states_[entries_[i].state])].sources & plan.take.sources) != 0;
    const auto [least, most] =
        dealers_[plan.argument]->options(stage.group, plan.band, group().digit.of(entries_[i].left));
    moves_ += stride * (reads ? most - least + 1.0 : 1.0);
  }
}

template <class W>
void Sweep<W>::close_stage() {
  steps_per_move_ = std::clamp((spent_ - spent_before_stage_) / (moves_ + 2000), 3.0, 1e4);
  most_states_ = std::max(most_states_, next_entries_.size());
  std::swap(states_, next_states_);
  std::swap(entries_, next_entries_);
  next_states_.clear();
  next_entries_.clear();
  homes_.clear();
  rows_.clear();
  strays_.clear();
  if (++stage_ < stages_.size()) return open_stage();
  if constexpr (!is_exact<W>) {
    for (Entry& entry : entries_) entry.weight = Real(entry.weight.significand(), entry.weight.exponent());
  }
}

template <class W>
void Sweep<W>::advance(double steps) {
  const double until = spent_ + steps;
  while (!done() && spent_ < until) {
    const std::uint64_t start = circuit_.work();
    const bool is_show = stages_[stage_].plan->take.type == Event::Type::show;
    const auto last = start + static_cast<std::uint64_t>(until - spent_);
    const bool is_shared = (hands_ >> stages_[stage_].plan->argument & 1) != 0;
    for (; entry_ < entries_.size() && circuit_.work() <= last; ++entry_) {
      is_show ? show(entries_[entry_]) : is_shared ? deal_shared(entries_[entry_]) : deal(entries_[entry_]);
    }
    spent_ += static_cast<double>(circuit_.work() - start);
    charge_memory();
    if (entry_ == entries_.size()) close_stage();
  }
}

template <class W>
double Sweep<W>::rest_of_stage() const {
  const double so_far = spent_ - spent_before_stage_;
  // The first entries make the plans and states that later ones share, so they are no fair sample.
  const double share = static_cast<double>(entry_) / static_cast<double>(entries_.size());
  return std::max(moves_ * steps_per_move_, so_far / std::max(share, 0.5)) * (1 - share);
}

template <class W>
double Sweep<W>::remaining() const {
  const double stage = spent_ - spent_before_stage_ + rest_of_stage();
  return rest_of_stage() + stage * static_cast<double>(stages_.size() - stage_ - 1);
}

template <class W>
void Sweep<W>::charge_memory() {
  const std::size_t weights = entries_.empty() ? 0 : heap_bytes(entries_[entries_.size() / 2].weight);
  memory_.resize(states_.bytes() + next_states_.bytes() + sizeof(Links) * links_.capacity() +
                 (sizeof(Entry) + weights) * (entries_.capacity() + next_entries_.capacity()) +
                 sizeof(Home) * homes_.capacity() + sizeof(none) * rows_.capacity() + 32 * strays_.bucket_count() +
                 sizeof(BackPointer) * trails_.capacity() + ways_bytes_ + take_.bytes() + close_.bytes());
}

template <class W>
W Sweep<W>::stored(W weight) const {
  if constexpr (!is_exact<W>) {
    if (in_doubles_) return Real::from_parts(weight.value(), 0);
  }
  return weight;
}

template <class W>
void Sweep<W>::prepare_ways() {
  const Stage& stage = stages_[stage_];
  Dealer<W>& dealer = *dealers_[stage.plan->argument];
  Ways& ways = group().ways;
  rests_.assign(group().digit.radix, W());
  const auto [least, most] = dealer.options(stage.group, stage.plan->band, 1);
  const W of_one = most == 0 ? W() : dealer.ways(stage.group, stage.plan->band, 1, 1);
  const bool is_dealt = arguments_[stage.plan->argument][stage.group].dealt();
  if (!is_dealt && !ways.rows.empty() && ways.of_one == of_one && ways.forced == (least != 0)) return;
  for (const std::vector<W>& row : ways.rows) ways_bytes_ -= bytes_of(row);
  ways = {of_one, least != 0, std::vector<std::vector<W>>(group().digit.radix)};
}

template <class W>
const std::vector<W>& Sweep<W>::ways(std::int64_t left) {
  const Stage& stage = stages_[stage_];
  std::vector<W>& row = group().ways.rows[left];
  if (!row.empty()) return row;
  Dealer<W>& dealer = *dealers_[stage.plan->argument];
  const auto [least, most] = dealer.options(stage.group, stage.plan->band, left);
  row.reserve(most - least + 1);
  for (std::int64_t taken = least; taken <= most; ++taken) {
    row.push_back(stored(dealer.ways(stage.group, stage.plan->band, left, taken)));
  }
  ways_bytes_ += bytes_of(row);
  circuit_.spend((5 + 4 * words(row.back())) * row.size());
  return row;
}

template <class W>
const W& Sweep<W>::rest(std::int64_t left) {
  const Stage& stage = stages_[stage_];
  if (rests_[left].is_zero())
    rests_[left] = stored(dealers_[stage.plan->argument]->rest(stage.group, stage.plan->band, left));
  return rests_[left];
}

template <class W>
std::uint32_t Sweep<W>::add_next(circuit::State state) {
  const std::uint32_t number = next_states_.add(state);
  if (number == homes_.size()) homes_.emplace_back();
  circuit_.spend(15);
  return number;
}

template <class W>
std::uint32_t Sweep<W>::find_dealt(std::uint32_t state) {
  if (counts_dice_) {
    const Links before = links_[state];
    if (before.dice == *stages_[stage_].plan->most_counted) return links_[state].dealt = state;
    links_.push_back({.origin = before.dice == 0 ? state : before.origin, .dice = before.dice + 1});
    return links_[state].dealt = links_.size() - 1;
  }
  const std::uint32_t number = states_.add(take_(states_[state]));
  if (number == links_.size()) links_.emplace_back();
  circuit_.spend(15);
  return links_[state].dealt = number;
}

template <class W>
std::uint32_t Sweep<W>::find_closed(std::uint32_t state) {
  const Stage& stage = stages_[stage_];
  const std::uint32_t dice = links_[state].dice;
  const circuit::State before = states_[dice == 0 ? state : links_[state].origin];
  const bool closes = stage.closes && (circuit_[circuit::plan_of(before)].sources & stage.plan->close.sources) != 0;
  return links_[state].closed = add_next(closes ? close_(before, dice) : before);
}

template <class W>
std::uint32_t& Sweep<W>::find_entry(std::uint32_t state, std::uint64_t left) {
  Home& home = homes_[state];
  if (home.first == none || next_entries_[home.first].left == left) return home.first;
  // Rows stop where they would be mostly empty.
  const std::size_t most_cells = std::min<std::size_t>(none / 2, 64 * (entries_.size() + 512));
  if (counts_ > most_cells - rows_.size()) return strays_.try_emplace({state, left}, none).first->second;
  home.row = rows_.size();
  rows_.resize(rows_.size() + counts_, none);
  rows_[home.row + next_entries_[home.first].left] = home.first;
  return rows_[home.row + left];
}

template <class W>
std::uint32_t Sweep<W>::add_entry(const Entry& from, std::uint32_t state, std::uint64_t left, std::uint32_t taken) {
  std::uint32_t trail = from.trail;
  if (keeps_trails_ && taken != none) {
    trail = trails_.size();
    trails_.push_back({from.trail, static_cast<std::uint32_t>(stage_), taken});
  }
  next_entries_.push_back({state, trail, left, W()});
  circuit_.spend(10);
  return next_entries_.size() - 1;
}

template <class W>
void Sweep<W>::deposit(const Entry& from, std::uint32_t state, std::uint64_t left, std::uint32_t taken,
                       const W& factor) {
  const std::uint32_t row = homes_[state].row;
  std::uint32_t& place = row != none ? rows_[row + left] : find_entry(state, left);
  if (place == none) place = add_entry(from, state, left, taken);
  W& sum = next_entries_[place].weight;
  if constexpr (!is_exact<W>) {
    if (in_doubles_) return add_doubles(sum, from.weight, factor);
  }
  add_product(sum, from.weight, factor);
}

template <class W>
void Sweep<W>::deal(const Entry& entry) {
  const Stage& stage = stages_[stage_];
  const circuit::Schedule::Stage& plan = *stage.plan;
  Dealer<W>& dealer = *dealers_[plan.argument];
  const Digit digit = group().digit;
  const std::int64_t dice = digit.of(entry.left);
  const std::uint32_t state = entry.state;
  if (dice == 0 || (circuit_[circuit::plan_of(states_[state])].sources & plan.take.sources) == 0) {
    // Nothing depends on these dice any more, so they fall where they may.
    circuit_.spend(15);
    return deposit(entry, closed(state), entry.left - dice * digit.stride, dice == 0 ? none : anywhere + dice,
                   rest(dice));
  }
  const auto [least, most] = dealer.options(stage.group, plan.band, dice);
  const std::vector<W>& row = ways(dice);
  circuit_.spend(15 + most + (2 + product_steps(entry.weight, row.back()) * (is_exact<W> ? 4 : 1)) * row.size());
  if constexpr (!is_exact<W>) {
    if (in_doubles_) return spread(entry, row, least, add_doubles);
  }
  spread(entry, row, least, [](W& sum, const W& a, const W& b) { add_product(sum, a, b); });
}

/// A hand that nothing depends on any more is dealt after all the others, from whatever they leave.
template <class W>
void Sweep<W>::deal_shared(const Entry& entry) {
  const circuit::Schedule::Stage& plan = *stages_[stage_].plan;
  const std::vector<std::int64_t>& cards = banded_[plan.argument][0].cards;
  const std::int64_t used = used_.of(entry.left);
  const std::int64_t here = cards[plan.band] - used;
  const std::int64_t later = std::reduce(cards.begin() + plan.band + 1, cards.end());
  const Digit digit = group().digit;
  const std::int64_t dice = digit.of(entry.left);
  std::int64_t others = -dice;
  std::int64_t waiting = 0;  // Of those, the cards that may yet come from this band.
  bool is_last = true;
  for (std::size_t next = stage_ + 1; next < stages_.size() && stages_[next].plan->opens == 0; ++next) {
    const circuit::Schedule::Stage& after = *stages_[next].plan;
    if ((hands_ >> after.argument & 1) == 0) continue;
    if (after.band != plan.band) break;
    waiting += groups_[after.argument][0].digit.of(entry.left);
    is_last = false;
  }
  for (circuit::Set rest = hands_; rest != 0; rest &= rest - 1)
    others += groups_[std::countr_zero(rest)][0].digit.of(entry.left);

  const std::uint64_t left = is_last ? entry.left - used * used_.stride : entry.left;
  const std::uint64_t stride = is_last ? digit.stride : digit.stride - used_.stride;
  circuit_.spend(40 + cards.size() / 4);
  std::uint32_t state = entry.state;
  if (dice == 0 || (circuit_[circuit::plan_of(states_[state])].sources & plan.take.sources) == 0) {
    return deposit(entry, closed(state), left - dice * digit.stride, none,
                   stored(binomial_(here + later - others, dice)));
  }
  for (std::int64_t taken = 0, most = std::min(dice, here); taken <= most; ++taken) {
    if (taken > 0) state = links_[state].dealt != none ? links_[state].dealt : find_dealt(state);
    if (dice - taken + others - waiting > later) continue;
    circuit_.spend(10);
    deposit(entry, closed(state), left - taken * stride, none, stored(binomial_(here, taken)));
  }
}

/// Lets one die after another take the band.
template <class W>
template <class AddProduct>
void Sweep<W>::spread(const Entry& entry, std::span<const W> ways, std::int64_t least, AddProduct add) {
  const auto dealt = [&](std::uint32_t state) {
    return links_[state].dealt != none ? links_[state].dealt : find_dealt(state);
  };
  const std::uint64_t stride = group().digit.stride;
  const W weight = entry.weight;
  std::uint32_t state = entry.state;
  for (std::int64_t taken = 0; taken < least; ++taken) state = dealt(state);
  std::uint64_t left = entry.left - least * stride;
  for (const W* way = ways.data();; ++way, left -= stride, state = dealt(state)) {
    const std::uint32_t row = links_[state].row;
    if (const std::uint32_t place = row != none ? rows_[row + left] : none; place != none) [[likely]] {
      add(next_entries_[place].weight, weight, *way);
    } else {
      const std::uint32_t taken = least + (way - ways.data());
      deposit(entry, closed(state), left, taken == 0 ? none : taken, *way);
      links_[state].row = homes_[links_[state].closed].row;
    }
    if (way == &ways.back()) return;
  }
}

template <class W>
void Sweep<W>::show(const Entry& entry) {
  const circuit::Schedule::Stage& plan = *stages_[stage_].plan;
  const circuit::State state = states_[entry.state];
  if ((circuit_[circuit::plan_of(state)].sources & plan.take.sources) == 0) {
    return deposit(entry, add_next(state), 0, anywhere + 1, stored(arguments_[plan.argument][0].die->total));
  }
  for (std::uint32_t band = 0; band < shown_.size(); ++band) {
    deposit(entry, add_next(take_(state, shown_[band].first)), 0, band, shown_[band].second);
  }
}

template <class W>
std::optional<Outcome> Sweep<W>::number(std::size_t which) const {
  const circuit::State state = states_[entries_[which].state];
  return circuit_[circuit::plan_of(state)].kind == circuit::Kind::slot ? std::optional(state[1]) : std::nullopt;
}

template <class W>
void Sweep<W>::witness(std::size_t which, std::vector<std::vector<Outcome>>& rolls) const {
  rolls.resize(arguments_.size());
  for (std::vector<Outcome>& roll : rolls) roll.clear();
  for (std::uint32_t at = entries_[which].trail; at != none; at = trails_[at].previous) {
    const circuit::Schedule::Stage& plan = *stages_[trails_[at].stage].plan;
    const Dice<W>& dice = arguments_[plan.argument][stages_[trails_[at].stage].group];
    const std::vector<Outcome>& outcomes = dice.die->outcomes;
    const auto take = [&](std::int64_t count, std::ptrdiff_t from, std::ptrdiff_t step) {
      for (; count > 0; from += step) {
        const std::int64_t here = dice.dealt() ? std::min(count, dice.cards[from]) : count;
        rolls[plan.argument].insert(rolls[plan.argument].end(), here, outcomes[from]);
        count -= here;
      }
    };
    const std::uint32_t taken = trails_[at].taken;
    if (taken >= anywhere) {
      // There is sure to be room among the faces that come last.
      take(taken - anywhere, descending_ ? 0 : std::ssize(outcomes) - 1, descending_ ? 1 : -1);
      continue;
    }
    const bool is_show = plan.take.type == Event::Type::show;
    const std::uint32_t band = is_show ? taken : plan.band;
    const std::vector<std::uint32_t>& bands = schedule_.bands[plan.argument];
    const auto past = std::ranges::partition_point(
        bands, [&](std::uint32_t other) { return descending_ ? other <= band : other >= band; });
    const Outcome lowest = circuit_.sources()[plan.argument].faces[past - bands.begin() - 1];
    take(is_show ? 1 : taken, std::ranges::lower_bound(outcomes, lowest) - outcomes.begin(), 1);
  }
  for (std::vector<Outcome>& roll : rolls) std::ranges::sort(roll, std::greater{});
}

template class Sweep<Real>;
template class Sweep<Natural>;

}  // namespace oddsmith::exact
