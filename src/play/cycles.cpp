// Components that play can go round in. Best play there is found by policy iteration: solve the equations of one set of
// choices, change each choice that those figures show to be worse, and solve again.

#include <deque>

#include "base/hash.hpp"
#include "play/backward.hpp"

namespace oddsmith::play {
namespace {

// Rounding, or two players who each answer the other, can make choices take turns for ever. From this round on, ties
// are wider and some changes wait, which breaks any such rhythm.
constexpr std::uint64_t first_wary_round = 24;

}  // namespace

template <class Number>
void Backward<Number>::settle_cycle() {
  bool has_choices = false;
  bool grows = false;
  is_factorised_ = false;
  is_unscaled_ = true;
  for (std::uint32_t i = 0; i < cycle_.size(); ++i) {
    figures_[cycle_[i].node].mark = i;
    has_choices |= is_choice(cycle_[i].fork);
    grows |= cycle_[i].fork == Fork::sum;
    for (const Edge& edge : edges_of(cycle_[i])) {
      is_unscaled_ &= edge.scale == 1;
      grows |= edge.scale != 1 && edge.scale != -1;
    }
  }
  const bool may_lose = machine_.least_past_bound != 0 || has_traps_;
  cycle_size_ = machine_.code.criterion && !is_fraction<Number> ? size_of_cycle() : 0;
  const auto keep = [&](auto Figures::* figure) {
    for (std::uint32_t i = 0; i < cycle_.size(); ++i) figures_[cycle_[i].node].*figure = std::move(unknowns_[i]);
  };
  bool ends = true;
  if (has_choices) {
    ends = find_best_play();
  } else if (aims_.means) {
    const Verdict verdict = solve_for<System::means>();
    if (verdict == Verdict::divergent) throw Unsupported{"its mean has no bound"};
    ends = verdict == Verdict::solvable;
    if (ends) keep(&Figures::mean);
  }
  if (ends && aims_.means && grows && solve_for<System::sizes>() != Verdict::solvable)
    throw Unsupported{"its mean has no bound"};
  if (ends && aims_.variances) aims_.variances = solve_for<System::variances>() == Verdict::solvable;
  if (ends && aims_.variances) keep(&Figures::variance);
  if (ends && may_lose) ends = solve_for<System::chances>() == Verdict::solvable;
  if (ends && may_lose) {
    for (std::uint32_t i = 0; i < cycle_.size(); ++i)
      figures_[cycle_[i].node].lost = chance_lost<Number>(rounded(unknowns_[i]), unknowns_[i] != 0);
  }
  // An option that never ends has no mean to be passed over by, even if best play would not come here.
  if (!ends && machine_.code.traits.chooses) throw Unsupported{"play may never end"};
  has_traps_ |= !ends;
  for (const Member& member : cycle_) {
    Figures& figures = figures_[member.node];
    if (!ends) figures = {.lost = 1};
    figures.size = static_cast<float>(std::max(std::abs(rounded(figures.mean)), cycle_size_));
    figures.mark = settled;
  }
}

template <class Number>
double Backward<Number>::size_of_cycle() {
  double size = 0;
  bool cancels = false;
  for (const Member& member : cycle_) {
    for (const Edge& edge : edges_of(member)) {
      const Figures& next = figures_[edge.to];
      size = std::max(size, size_of(edge, next));
      cancels |= gauge_.offset(edge) < 0 || gauge_.scale(edge) < 0 || next.size > 1.001 * rounded(next.mean);
    }
  }
  return cancels ? size : 0;
}

template <class Number>
template <typename Backward<Number>::System Which>
void Backward<Number>::set_up(bool is_factorised) {
  if (!is_factorised) equations_.clear();
  unknowns_.resize(cycle_.size());
  for (std::uint32_t i = 0; i < cycle_.size(); ++i) {
    const Member& member = cycle_[i];
    Number known{};
    Number leak = member.fork == Fork::sum ? 1 : 0;
    bool has_exit = false;
    for (const Edge& edge : edges_taken(member)) {
      const Figures& next = figures_[edge.to];
      const bool stays = next.mark != settled;
      const auto& weight = weight_of<Number>(world_, member.fork, edge);
      Number scale = Which == System::chances ? Number(1) : gauge_.scale(edge);
      if (Which == System::means) {
        known += weight * (stays ? gauge_.offset(edge) : mean_of(edge, next));
      } else if (Which == System::variances) {
        const Number away =
            member.fork == Fork::chance ? Number(mean_of(edge, next) - figures_[member.node].mean) : Number();
        scale *= scale;
        known += weight * (stays ? Number(away * away) : Number(away * away + scale * next.variance));
      } else if (Which == System::chances) {
        if (!stays) known += weight * Number(next.lost);
      } else if (scale < 0) {
        scale = -scale;
      }
      if (is_factorised) continue;
      if (stays) equations_.add(next.mark, weight * scale);
      const Number kept = stays ? scale : Number();
      leak += weight * ((member.fork == Fork::sum ? 0 : 1) - kept);
      has_exit |= !stays;
    }
    if (!is_factorised) equations_.end_row(std::move(leak), has_exit);
    unknowns_[i] = std::move(known);
  }
}

/// Elimination and iteration take turns, with more and more work allowed, since either can be far the quicker.
template <class Number>
template <typename Backward<Number>::System Which>
auto Backward<Number>::solve_for() -> Verdict {
  set_up<Which>(is_factorised_);
  if (is_factorised_) return equations_.solve(unknowns_), Verdict::solvable;
  for (double work = 20.0 * equations_.entries() + 1e5;; work *= 4) {
    const Verdict verdict = equations_.factorise(is_fraction<Number> ? HUGE_VAL : work);
    if (verdict == Verdict::solvable) equations_.solve(unknowns_), is_factorised_ = is_unscaled_;
    if (verdict != Verdict::too_dense) return verdict;
    if constexpr (!is_fraction<Number>) {
      if (equations_.iterate(unknowns_, 16 * work)) return Verdict::solvable;
    }
  }
}

/// Gives false if play can never leave.
template <class Number>
bool Backward<Number>::find_best_play() {
  std::vector<std::uint32_t> before(cycle_.size());
  const auto is_as_before = [&] { return std::ranges::equal(cycle_, before, {}, &Member::taken); };
  const auto remember = [&] { std::ranges::transform(cycle_, before.begin(), &Member::taken); };
  improve(true, 0);
  for (std::uint64_t round = 0;; ++round) {
    Verdict verdict = solve_for<System::means>();
    if (verdict == Verdict::trapped) {
      if (!head_for_exits([&](std::size_t i, std::uint32_t option) { return round == 0 || option == before[i]; }))
        return false;
      if (round != 0 && is_as_before()) {
        const Node choice = std::ranges::find_if(cycle_, is_choice, &Member::fork)->node;
        fail(machine_.point(machine_.position_of(choice))->where,
             "best play never stops here, because going on is always better");
      }
      verdict = solve_for<System::means>();
    }
    if (verdict != Verdict::solvable) throw Unsupported{"its mean has no bound"};
    for (std::uint32_t i = 0; i < cycle_.size(); ++i) {
      if (round >= first_wary_round) cycle_size_ = std::max(cycle_size_, std::abs(rounded(unknowns_[i])) / 1000);
      figures_[cycle_[i].node].mean = std::move(unknowns_[i]);
    }
    remember();
    if (!improve(false, round)) break;
    is_factorised_ = false;
    while (is_as_before()) improve(false, ++round);
  }

  // The first option wins a tie, unless that would keep play going for ever.
  const auto ties = [&](std::size_t i, std::uint32_t option) {
    const std::span<const Edge> options = edges_of(cycle_[i]);
    const Edge& best = options[before[i]];
    return option == before[i] || !beats(cycle_[i].fork, mean_of(best, figures_[best.to]),
                                         mean_of(options[option], figures_[options[option].to]), cycle_size_);
  };
  for (std::size_t i = 0; i < cycle_.size(); ++i) {
    if (!is_choice(cycle_[i].fork)) continue;
    for (cycle_[i].taken = 0; !ties(i, cycle_[i].taken);) ++cycle_[i].taken;
  }
  if (!is_as_before()) head_for_exits(ties), is_factorised_ = false;
  return true;
}

/// Goes through the members once, each with the latest means of the others. Gives whether any choice could be better.
template <class Number>
bool Backward<Number>::improve(bool is_first, std::uint64_t round) {
  bool is_better = false;
  for (Member& member : cycle_) {
    const std::span<const Edge> edges = edges_of(member);
    Number mean{};
    if (is_choice(member.fork)) {
      mean = mean_of(edges[member.taken], figures_[edges[member.taken].to]);
      const bool waits = round >= first_wary_round && mix_hash(round, member.node) % 4 == 0;
      for (std::uint32_t i = 0; i < edges.size(); ++i) {
        Number other = mean_of(edges[i], figures_[edges[i].to]);
        if (!beats(member.fork, other, mean, cycle_size_)) continue;
        is_better = true;
        if (!waits) member.taken = i, mean = std::move(other);
      }
    } else if (is_first || is_better) {
      for (const Edge& edge : edges)
        mean += weight_of<Number>(world_, member.fork, edge) * mean_of(edge, figures_[edge.to]);
    } else {
      continue;
    }
    world_.budget.spend(edges.size() * cost_of(mean));
    figures_[member.node].mean = std::move(mean);
  }
  return is_better;
}

/// Changes as few choices as it must for play to be able to leave from everywhere, and gives whether it can.
template <class Number>
bool Backward<Number>::head_for_exits(const std::function<bool(std::size_t, std::uint32_t)>& may_take) {
  struct Way {
    std::uint32_t member;
    std::uint32_t option;
  };
  std::vector<std::vector<Way>> sources(cycle_.size());
  std::deque<Way> ways;  // Those that lead out as they are, then those that would if a choice changed.
  const auto offer = [&](Way way) {
    if (!is_choice(cycle_[way.member].fork) || cycle_[way.member].taken == way.option) {
      ways.push_front(way);
    } else if (may_take(way.member, way.option)) {
      ways.push_back(way);
    }
  };
  for (std::uint32_t i = 0; i < cycle_.size(); ++i) {
    const std::span<const Edge> edges = edges_of(cycle_[i]);
    for (std::uint32_t option = 0; option < edges.size(); ++option) {
      is_member(edges[option].to) ? sources[place_of(edges[option].to)].push_back({i, option}) : offer({i, option});
    }
  }
  const bool any = !ways.empty();
  for (std::vector<bool> leaves(cycle_.size()); !ways.empty();) {
    const auto [member, option] = ways.front();
    ways.pop_front();
    if (leaves[member]) continue;
    leaves[member] = true;
    if (is_choice(cycle_[member].fork)) cycle_[member].taken = option;
    for (const Way& source : sources[member]) offer(source);
  }
  return any;
}

template void Backward<double>::settle_cycle();
template void Backward<mpq_class>::settle_cycle();

}  // namespace oddsmith::play
