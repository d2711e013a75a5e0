#include "exact/traced/sweep.hpp"

#include <bit>

namespace oddsmith::exact {
namespace {

using circuit::Event;

constexpr std::uint64_t longest_row = 1024;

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

}  // namespace

template <class W>
Sweep<W>::Sweep(circuit::Trace& trace, const Arguments<W>& arguments, const circuit::Strategy& strategy)
    : circuit_(trace.circuit),
      arguments_(arguments),
      descending_(strategy.descending),
      keeps_trails_(!trace.gives_numbers || trace.lost),
      schedule_(circuit::schedule(circuit_, trace.root, strategy)),
      take_(circuit_),
      close_(circuit_),
      memory_(circuit_.budget()) {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    std::vector<Dice<W>>& groups = banded_.emplace_back();
    for (const Dice<W>& dice : arguments[i])
      groups.push_back(banded(dice, circuit_.sources()[i].faces, schedule_.bands[i]));
    dealers_.push_back(std::make_unique<Dealer<W>>(groups, false, circuit_.budget()));
  }
  add_stages();
  take_.reset({});
  const Outcome root = schedule_.root;
  entries_.push_back({states_.add(take_({&root, 1})), none, 0, weight_of<W>(1)});
  open_stage();
}

template <class W>
void Sweep<W>::add_stages() {
  std::vector<std::uint64_t> first_strides(arguments_.size());
  for (const circuit::Schedule::Stage& plan : schedule_.stages) {
    std::uint64_t counts = plan.opens != 0;
    for (circuit::Set rest = plan.opens; rest != 0 && plan.take.type == Event::Type::deal; rest &= rest - 1) {
      first_strides[std::countr_zero(rest)] = counts;
      for (const Dice<W>& dice : arguments_[std::countr_zero(rest)]) counts *= dice.count + 1;
    }
    std::uint64_t stride = first_strides[plan.argument];
    for (std::size_t group = 0; group < arguments_[plan.argument].size(); ++group) {
      const std::uint64_t radix = arguments_[plan.argument][group].count + 1;
      stages_.push_back({&plan, group, stride, radix, std::exchange(counts, 0)});
      stride *= radix;
    }
  }
}

template <class W>
void Sweep<W>::open_stage() {
  const Stage& stage = stages_[stage_];
  const circuit::Schedule::Stage& plan = *stage.plan;
  take_.reset(plan.take);
  close_.reset(plan.close);
  if (stage.opens != 0) {
    counts_ = stage.opens;
    for (Entry& entry : entries_) entry.left = counts_ - 1;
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
      shown_[bands[face]] = {descending_ ? face : bands.size() - 1 - face, die.weights[bands[face]]};
    }
    moves_ = 1.0 * entries_.size() * die.size();
    steps_per_move_ = std::max(steps_per_move_, 30.0);
    return;
  }
  ways_.resize(stage.radix);
  for (std::vector<W>& row : ways_) row.clear();
  const std::size_t stride = entries_.size() / 64 + 1;
  for (std::size_t i = 0; i < entries_.size(); i += stride) {
    const bool reads = (circuit_[circuit::plan_of(states_[entries_[i].state])].sources & plan.take.sources) != 0;
    const auto [least, most] =
        dealers_[plan.argument]->options(stage.group, plan.band, entries_[i].left / stage.stride % stage.radix);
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
  if (++stage_ < stages_.size()) open_stage();
}

template <class W>
void Sweep<W>::advance(double steps) {
  const double until = spent_ + steps;
  while (!done() && spent_ < until) {
    const std::uint64_t start = circuit_.work();
    const bool is_show = stages_[stage_].plan->take.type == Event::Type::show;
    const auto last = start + static_cast<std::uint64_t>(until - spent_);
    for (; entry_ < entries_.size() && circuit_.work() <= last; ++entry_) {
      is_show ? show(entries_[entry_]) : deal(entries_[entry_]);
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
                 sizeof(Footstep) * trails_.capacity());
}

template <class W>
const std::vector<W>& Sweep<W>::ways(std::int64_t left) {
  std::vector<W>& row = ways_[left];
  if (!row.empty()) return row;
  const Stage& stage = stages_[stage_];
  Dealer<W>& dealer = *dealers_[stage.plan->argument];
  const auto [least, most] = dealer.options(stage.group, stage.plan->band, left);
  row.reserve(most - least + 1);
  for (std::int64_t taken = least; taken <= most; ++taken)
    row.push_back(dealer.ways(stage.group, stage.plan->band, left, taken));
  circuit_.spend((5 + 4 * words(row.back())) * row.size());
  return row;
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
  const std::uint32_t number = states_.add(take_(states_[state]));
  if (number == links_.size()) links_.emplace_back();
  circuit_.spend(15);
  return links_[state].dealt = number;
}

template <class W>
std::uint32_t Sweep<W>::find_closed(std::uint32_t state) {
  const Stage& stage = stages_[stage_];
  const circuit::State before = states_[state];
  const bool closes = stage.group + 1 == arguments_[stage.plan->argument].size() &&
                      (circuit_[circuit::plan_of(before)].sources & stage.plan->close.sources) != 0;
  return links_[state].closed = add_next(closes ? close_(before) : before);
}

template <class W>
std::uint32_t& Sweep<W>::find_entry(std::uint32_t state, std::uint64_t left) {
  Home& home = homes_[state];
  if (home.first == none || next_entries_[home.first].left == left) return home.first;
  if (counts_ > longest_row || rows_.size() > none / 2) return strays_.try_emplace({state, left}, none).first->second;
  home.row = rows_.size();
  rows_.resize(rows_.size() + counts_, none);
  rows_[home.row + next_entries_[home.first].left] = home.first;
  return rows_[home.row + left];
}

template <class W>
[[gnu::always_inline]] inline void Sweep<W>::deposit(const Entry& from, std::uint32_t state, std::uint64_t left,
                                                     std::uint32_t taken, const W& factor) {
  const std::uint32_t row = homes_[state].row;
  std::uint32_t& place = row != none ? rows_[row + left] : find_entry(state, left);
  if (place != none) return add_product(next_entries_[place].weight, from.weight, factor);
  place = next_entries_.size();
  std::uint32_t trail = from.trail;
  if (keeps_trails_ && taken != none) {
    trail = trails_.size();
    trails_.push_back({from.trail, static_cast<std::uint32_t>(stage_), taken});
  }
  next_entries_.push_back({state, trail, left, from.weight * factor});
}

template <class W>
void Sweep<W>::deal(const Entry& entry) {
  const Stage& stage = stages_[stage_];
  const circuit::Schedule::Stage& plan = *stage.plan;
  Dealer<W>& dealer = *dealers_[plan.argument];
  const auto closed = [&](std::uint32_t state) {
    return links_[state].closed != none ? links_[state].closed : find_closed(state);
  };
  const auto dice = static_cast<std::int64_t>(entry.left / stage.stride % stage.radix);
  std::uint32_t state = entry.state;
  if (dice == 0 || (circuit_[circuit::plan_of(states_[state])].sources & plan.take.sources) == 0) {
    // Nothing depends on these dice any more, so they fall where they may.
    circuit_.spend(15);
    return deposit(entry, closed(state), entry.left - dice * stage.stride, none,
                   dice == 0 ? weight_of<W>(1) : dealer.rest(stage.group, plan.band, dice));
  }
  const auto [least, most] = dealer.options(stage.group, plan.band, dice);
  const std::vector<W>& row = ways(dice);
  circuit_.spend(15 + most + (2 + product_steps(entry.weight, row.back()) * (is_exact<W> ? 4 : 1)) * row.size());
  for (std::int64_t taken = 0;; ++taken) {
    if (taken >= least)
      deposit(entry, closed(state), entry.left - taken * stage.stride, taken == 0 ? none : taken, row[taken - least]);
    if (taken == most) return;
    state = links_[state].dealt != none ? links_[state].dealt : find_dealt(state);
  }
}

template <class W>
void Sweep<W>::show(const Entry& entry) {
  const circuit::Schedule::Stage& plan = *stages_[stage_].plan;
  const circuit::State state = states_[entry.state];
  if ((circuit_[circuit::plan_of(state)].sources & plan.take.sources) == 0) {
    return deposit(entry, add_next(state), 0, none, arguments_[plan.argument][0].die->total);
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
  for (std::size_t argument = 0; argument < rolls.size(); ++argument) {
    std::vector<Outcome>& roll = rolls[argument];
    const std::vector<Outcome>& faces = circuit_.sources()[argument].faces;
    const std::vector<std::uint32_t>& bands = schedule_.bands[argument];
    roll.clear();
    for (std::size_t group = 0; group < arguments_[argument].size(); ++group) {
      const Dice<W>& dice = arguments_[argument][group];
      const std::vector<Outcome>& outcomes = dice.die->outcomes;
      const std::size_t end = roll.size() + dice.count;
      const auto take = [&](std::int64_t count, std::ptrdiff_t from, std::ptrdiff_t step) {
        for (; count > 0; from += step) {
          const std::int64_t here = dice.dealt() ? std::min(count, dice.cards[from]) : count;
          roll.insert(roll.end(), here, outcomes[from]);
          count -= here;
        }
      };
      for (std::uint32_t at = entries_[which].trail; at != none; at = trails_[at].previous) {
        const Stage& stage = stages_[trails_[at].stage];
        if (stage.plan->argument != argument || stage.group != group) continue;
        const bool is_show = stage.plan->take.type == Event::Type::show;
        const std::uint32_t band = is_show ? trails_[at].taken : stage.plan->band;
        const auto past = std::ranges::partition_point(
            bands, [&](std::uint32_t other) { return descending_ ? other <= band : other >= band; });
        const Outcome lowest = faces[past - bands.begin() - 1];
        take(is_show ? 1 : trails_[at].taken, std::ranges::lower_bound(outcomes, lowest) - outcomes.begin(), 1);
      }
      // Dice that no longer mattered take the faces that come last, where there is sure to be room for them.
      take(end - roll.size(), descending_ ? 0 : std::ssize(outcomes) - 1, descending_ ? 1 : -1);
    }
    std::ranges::sort(roll, std::greater{});
  }
}

template class Sweep<Real>;
template class Sweep<Natural>;

}  // namespace oddsmith::exact
