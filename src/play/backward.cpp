#include "play/backward.hpp"

namespace oddsmith::play {
namespace {

template <class All>
All no_figures(Budget& budget) {
  if constexpr (std::is_constructible_v<All, Budget&>) {
    return All(budget);
  } else {
    return {};
  }
}

}  // namespace

template <class Number>
Backward<Number>::Backward(Machine& machine, Aims aims)
    : machine_(machine),
      world_(machine.world),
      aims_(aims),
      gauge_(world_, machine.code.criterion.value_or(lang::Criterion())),
      memory_(world_.budget),
      figures_(no_figures<decltype(figures_)>(world_.budget)),
      path_(world_.budget),
      members_(world_.budget),
      edges_(world_.budget),
      equations_(world_.budget) {
  make_room();
  for (Node node = 0; node < first_state; ++node) figures_[node].mark = settled;
  figures_[frontier].lost = 1;
}

template <class Number>
void Backward<Number>::make_room() {
  if (machine_.size() <= figures_.size()) return;
  if constexpr (is_fraction<Number>) {
    memory_.grow(4 * sizeof(Figures) * (machine_.size() - figures_.size()));
    figures_.resize(machine_.size());
  } else {
    figures_.pad(machine_.size() + 32, {});
  }
}

template <class Number>
auto Backward<Number>::solve(Node root) -> const Figures& {
  make_room();
  if (figures_[root].mark == unseen) visit(root);
  while (!path_.empty()) {
    Visit& last = path_.back();
    std::uint32_t next = last.next;
    std::uint32_t earliest = last.earliest;
    for (std::uint32_t mark = 0; next != last.member.end && (mark = figures_[edges_[next].to].mark) != unseen; ++next) {
      earliest = std::min(earliest, mark);
    }
    last.next = next;
    last.earliest = earliest;
    next != last.member.end ? visit(edges_[next].to) : finish();
  }
  return figures_[root];
}

template <class Number>
void Backward<Number>::visit(Node node) {
  figures_[node].mark = ++marks_;
  path_.push_back({{node, {}, 0, 0}, 0, settled, static_cast<std::uint32_t>(members_.size()), nullptr});
  expand(path_.back(), machine_.settings.subgames);
}

/// The edges of a subgame are those of its exits, each with an edge before them that says how many they are.
template <class Number>
void Backward<Number>::expand(Visit& visit, bool by_subgame) {
  Member& member = visit.member;
  visit.next = member.begin = edges_.size();
  visit.subgame = by_subgame && !is_fraction<Number> ? subgame_at(member.node) : nullptr;
  if (visit.subgame == nullptr) {
    member.fork = machine_.expand(member.node, edges_);
  } else {
    const std::vector<Word> values(machine_.key(member.node).begin(), machine_.key(member.node).end());
    for (const Node exit : visit.subgame->exits()) {
      const std::size_t header = edges_.size();
      edges_.push_back({});
      const Fork fork = machine_.expand(exit, values, edges_);
      edges_[header] = {0, the_end, static_cast<Word>(fork), 0, static_cast<std::uint32_t>(edges_.size() - header - 1)};
    }
  }
  if (edges_.size() > UINT32_MAX / 2) refuse({}, "this game has too many ways to come back to where it was");
  member.end = edges_.size();
  make_room();
}

template <class Number>
void Backward<Number>::finish() {
  Visit& last = path_.back();
  if (last.subgame != nullptr && last.earliest != settled) return expand(last, false);
  Visit done = last;
  path_.shorten(path_.size() - 1);
  Member& member = done.member;
  if (done.earliest == settled) {
    figures_[member.node] = done.subgame != nullptr
                                ? weigh(*done.subgame, edges_of(member))
                                : weigh(member.fork, edges_of(member), figures_.data(), member.taken);
    if (done.subgame == nullptr) record({&member, 1}, false);
    edges_.shorten(member.begin);
    return;
  }
  members_.push_back(member);
  if (done.earliest < figures_[member.node].mark) {
    path_.back().earliest = std::min(path_.back().earliest, done.earliest);
    return;
  }
  cycle_ = members_.from(done.first_member);
  settle_cycle();
  record(cycle_, true);
  edges_.shorten(member.begin);
  members_.shorten(done.first_member);
}

template <class Number>
inline auto Backward<Number>::weigh(Fork fork, std::span<const Edge> edges, const Figures* figures,
                                    std::uint32_t& taken) -> Figures {
  Figures whole{.mark = settled};
  if (is_choice(fork)) {
    // Which option is best follows no pattern, so the best mean is found without branches. The first option that ties
    // with it is taken.
    const int sign = fork == Fork::best ? 1 : -1;
    Number best = sign * mean_of(edges[0], figures[edges[0].to]);
    std::uint32_t place = 0;
    for (std::uint32_t i = 1; i < edges.size(); ++i) {
      const Number mean = sign * mean_of(edges[i], figures[edges[i].to]);
      place += (i - place) & -static_cast<std::uint32_t>(mean > best);
      best = std::max(best, mean);
    }
    whole.mean = sign * best;
    whole.size = static_cast<float>(size_of(edges[place], figures[edges[place].to]));
    for (taken = 0; taken < place; ++taken) {
      const Figures& next = figures[edges[taken].to];
      if (!beats(fork, whole.mean, mean_of(edges[taken], next), whole.size + size_of(edges[taken], next))) break;
    }
    const Number scale = gauge_.scale(edges[taken]);
    whole.variance = scale * scale * figures[edges[taken].to].variance;
    whole.lost = figures[edges[taken].to].lost;
    return whole;
  }
  if (machine_.least_past_bound != 0 || has_traps_) {
    for (const Edge& edge : edges) {
      const float lost = figures[edge.to].lost;
      whole.lost += chance_lost<Number>(edge.weight * lost, lost != 0);
    }
  }
  if (!aims_.means) return whole;
  double size = 0;
  for (const Edge& edge : edges) {
    whole.mean += weight_of<Number>(world_, fork, edge) * mean_of(edge, figures[edge.to]);
    size += edge.weight * size_of(edge, figures[edge.to]);
  }
  whole.size = static_cast<float>(size);
  if constexpr (is_fraction<Number>) {
    world_.budget.spend(4 * edges.size() * cost_of(whole.mean));
    memory_.grow(32 * mpz_size(whole.mean.get_den_mpz_t()));
  }
  if (!aims_.variances) return whole;
  for (const Edge& edge : edges) {
    const Number scale = gauge_.scale(edge);
    const Number away = fork == Fork::sum ? Number() : Number(mean_of(edge, figures[edge.to]) - whole.mean);
    whole.variance += weight_of<Number>(world_, fork, edge) * (scale * scale * figures[edge.to].variance + away * away);
  }
  return whole;
}

template <class Number>
void Backward<Number>::record(std::span<const Member> members, bool is_cycle) {
  for (const Member& member : members) {
    // A game that averages has no table.
    if (PolicyGraph* const policy = machine_.has_averaged ? nullptr : aims_.policy) {
      policy->edges.append(edges_taken(member));
      if (is_choice(member.fork)) policy->edges.back().tag = 0;
      policy->places.pad(member.node + 1, 0);
      policy->places[member.node] = policy->vertices.size();
      const Point* const point = machine_.point(member.node);
      policy->vertices.push_back(
          {member.node, static_cast<std::uint32_t>(policy->edges.size()),
           is_cycle && &member == &members.back() ? static_cast<std::uint32_t>(members.size()) : 0,
           member.fork == Fork::sum ? Fork::sum : Fork::chance, point != nullptr && point->is_step});
    }
    if (!is_choice(member.fork)) continue;
    if (aims_.choices) taken_[member.node] = member.taken, memory_.grow(24);
    if (aims_.strategies == nullptr || !aims_.strategies->wants(machine_, machine_.position_of(member.node))) continue;
    // Close to the frontier, the means are those of a game that is cut short.
    constexpr float most_lost = 1e-12F;
    std::vector<StrategyLog::Option> options;
    for (const Edge& edge : edges_of(member)) {
      if (figures_[edge.to].lost <= most_lost || machine_.least_past_bound == 0)
        options.push_back({edge.tag, rounded(mean_of(edge, figures_[edge.to]))});
    }
    if (options.size() == edges_of(member).size())
      aims_.strategies->add(machine_, member.node, member.fork, std::move(options), member.taken);
  }
}

template <class Number>
Subgame* Backward<Number>::subgame_at(Node node) {
  const Point* const point = machine_.point(node);
  if (point == nullptr || point->kind != Point::Kind::subgame) return nullptr;
  if (aims_.strategies != nullptr && aims_.strategies->may_want_from(machine_, node)) return nullptr;
  std::vector<Word> symbols(machine_.key(node).begin(), machine_.key(node).end());
  for (std::size_t i = 0; i < symbols.size(); ++i) symbols[i] = machine_.symbol_for(i, symbols[i]);
  const std::uint32_t index = point - machine_.code.points.data();
  const Node root = machine_.state(index, symbols);
  const auto [place, is_new] = subgames_.try_emplace(root);
  if (is_new) place->second = Subgame::explore(machine_, root);
  if (!place->second) machine_.pass_over_subgame(index);
  return place->second.get();
}

template <class Number>
auto Backward<Number>::weigh(Subgame& subgame, std::span<const Edge> edges) -> Figures {
  exits_.clear();
  shares_.clear();
  double cancelled = 0;
  for (std::uint32_t taken = 0; !edges.empty(); edges = edges.subspan(1 + edges[0].tag)) {
    const Figures& exit = exits_.emplace_back(
        weigh(static_cast<Fork>(edges[0].scale), edges.subspan(1, edges[0].tag), figures_.data(), taken));
    shares_.push_back(rounded(exit.mean));
    if (exit.size > 1.001 * std::abs(shares_.back())) cancelled = std::max<double>(cancelled, exit.size);
  }
  subgame.play(shares_, cancelled);
  Figures whole{.mark = settled};
  for (std::size_t i = 0; i < exits_.size(); ++i) {
    whole.mean += shares_[i] * exits_[i].mean;
    whole.lost += static_cast<float>(shares_[i]) * exits_[i].lost;
    whole.size += static_cast<float>(shares_[i]) * exits_[i].size;
  }
  for (std::size_t i = 0; i < exits_.size(); ++i) {
    whole.variance += shares_[i] * (exits_[i].variance + (exits_[i].mean - whole.mean) * (exits_[i].mean - whole.mean));
  }
  return whole;
}

#define INSTANTIATE(Number)                            \
  template Backward<Number>::Backward(Machine&, Aims); \
  template auto Backward<Number>::solve(Node)->const Figures&;
INSTANTIATE(double)
INSTANTIATE(mpq_class)
#undef INSTANTIATE

}  // namespace oddsmith::play
