#include "reels/reader.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/source.hpp"
#include "oddsmith/random/uniform.hpp"

namespace oddsmith::reels {

Digit add_digit(Key& keys, __int128_t least, __int128_t most) {
  if (most - least >= INT64_MAX / keys) {
    refuse({}, "what is asked of this spin can fall in too many ways",
           "ask less of one spin, or count in larger coins");
  }
  const Digit digit{static_cast<std::int64_t>(least), keys, static_cast<Key>(most - least + 1)};
  keys *= digit.size;
  return digit;
}

class Reader::Tokeniser {
 public:
  explicit Tokeniser(Reader& reader)
      : reader_(reader), tokens_(reader.layers_.size()), splits_(reader.layers_.size()) {}

  Edge first_of(const Path& path, const Window& window, Key place) {
    judge_ = path.judge.get();
    place_ = place;
    values_.assign(window.size(), {});
    known_.assign(window.size(), {});
    for (std::size_t reel = 0; reel < window.size(); ++reel) {
      for (const Column& column : window[reel]) values_[reel].push_back(path.read(reel, column).value);
      known_[reel].resize(judge_->nodes(reel));
    }
    return edge_to(0, judge_->root());
  }

 private:
  Edge edge_to(std::size_t reel, Judge::Node node) {
    if (node < 0) return {spent, static_cast<Key>(judge_->prize(node).pay - judge_->least()) * place_};
    std::optional<Edge>& known = known_[reel][node];
    if (known) return *known;
    std::vector<Edge> edges;
    edges.reserve(values_[reel].size());
    for (const int value : values_[reel]) edges.push_back(edge_to(reel + 1, judge_->next(reel, node, value)));
    reader_.budget_.spend(20 * edges.size());
    const Key sure = std::ranges::min(edges, {}, &Edge::gain).gain;
    for (Edge& edge : edges) edge.gain -= sure;
    const bool is_spent = std::ranges::count(edges, Edge{spent, 0}) == std::ssize(edges);
    return *(known = Edge{is_spent ? spent : token_for(reel, edges), sure});
  }

  std::uint32_t token_for(std::size_t reel, const std::vector<Edge>& edges) {
    Layer& layer = reader_.layers_[reel];
    const auto [token, is_new] = tokens_[reel].try_emplace(edges, layer.splits.size());
    if (!is_new) return token->second;
    reader_.token_memory_.grow(4 * sizeof(Edge) * edges.size());
    layer.edges.insert(layer.edges.end(), edges.begin(), edges.end());
    boost::unordered_flat_map<Edge, std::uint32_t> seen;
    Tokens groups;
    groups.reserve(edges.size());
    for (const Edge& edge : edges) groups.push_back(seen.try_emplace(edge, seen.size()).first->second);
    const auto [split, is_new_split] = splits_[reel].try_emplace(groups, layer.distinct_splits.size());
    if (is_new_split) layer.distinct_splits.push_back({groups, static_cast<std::uint32_t>(seen.size())});
    layer.splits.push_back(split->second);
    return token->second;
  }

  Reader& reader_;
  std::vector<boost::unordered_flat_map<std::vector<Edge>, std::uint32_t>> tokens_;
  std::vector<boost::unordered_flat_map<Tokens, std::uint32_t>> splits_;

  // Of the path in hand.
  const Judge* judge_ = nullptr;
  Key place_ = 1;
  std::vector<std::vector<int>> values_;
  std::vector<std::vector<std::optional<Edge>>> known_;
};

Reader::Reader(const Window& window, std::span<const Measure* const> measures, Budget& budget)
    : budget_(budget), token_memory_(budget), memory_(budget), layers_(window.size() + 1) {
  for (std::size_t reel = 0; reel < window.size(); ++reel) layers_[reel].stops = window[reel].size();
  Tokeniser tokeniser(*this);
  for (const Measure* measure : measures) {
    __int128_t least = 0;
    __int128_t most = 0;
    for (const Path& path : measure->paths) least += path.judge->least(), most += path.judge->most();
    digits_.push_back(add_digit(keys_, least, most));
    for (const Path& path : measure->paths) {
      const Edge first = tokeniser.first_of(path, *measure->window, digits_.back().place);
      if (first.next != spent) first_tokens_.push_back(first.next);
      first_gain_ += first.gain;
    }
  }
  forget_states();
}

void Reader::forget_states() {
  for (Layer& layer : layers_) {
    layer = {layer.stops,
             std::move(layer.edges),
             std::move(layer.splits),
             std::move(layer.distinct_splits),
             {},
             {},
             {},
             {},
             {},
             {}};
  }
  memory_.resize(0);
  state_for(0, first_tokens_);
}

std::uint32_t Reader::state_for(std::size_t reel, const Tokens& tokens) {
  Layer& layer = layers_[reel];
  const auto [state, is_new] = layer.numbers.try_emplace(tokens, layer.states.size());
  if (is_new) {
    // The map moves its keys, but not their items.
    layer.states.emplace_back(state->first);
    memory_.grow(128 + sizeof(std::uint32_t) * tokens.size());
  }
  return state->second;
}

Reader::Edge Reader::step(std::size_t reel, std::uint32_t state, std::uint32_t stop) {
  const Layer& layer = layers_[reel];
  tokens_.clear();
  Key gain = 0;
  for (const std::uint32_t token : layer.states[state]) {
    const Edge& edge = layer.edges[token * layer.stops + stop];
    gain += edge.gain;
    if (edge.next != spent) tokens_.push_back(edge.next);
  }
  budget_.spend(30 + 5 * layer.states[state].size());
  std::ranges::sort(tokens_);
  return {state_for(reel + 1, tokens_), gain};
}

Reader::Place Reader::place_of(std::size_t reel, std::uint32_t state) {
  Layer& layer = layers_[reel];
  if (reel + 1 == layers_.size()) return {0, 0};
  layer.places.resize(layer.states.size(), {unknown, 0});
  Place& place = layer.places[state];
  if (place.grouping != unknown) return place;
  const std::size_t groups = group_stops(layer, layer.states[state]).size();
  tokens_.assign(signatures_.begin(), signatures_.end());
  const auto [grouping, is_new] = layer.grouping_starts.try_emplace(tokens_, layer.groupings.size());
  if (is_new) layer.groupings.insert(layer.groupings.end(), tokens_.begin(), tokens_.end());
  memory_.grow(2 * sizeof(Transition) * groups + (is_new ? 3 * sizeof(std::uint32_t) * layer.stops : 0));
  place = {grouping->second, static_cast<std::uint32_t>(layer.transitions.size())};
  layer.transitions.insert(layer.transitions.end(), groups, {{unknown, 0}, state});
  return place;
}

Key Reader::read(Stops stops) {
  if (memory_.bytes() > most_kept_bytes) forget_states();
  Edge at{0, first_gain_};
  for (std::size_t reel = 0; reel < stops.size(); ++reel) {
    const Edge edge = step(reel, at.next, stops[reel]);
    at = {edge.next, at.gain + edge.gain};
  }
  return at.gain;
}

void Reader::read(std::span<const Word> spins, std::span<Key> keys) {
  if (memory_.bytes() > most_kept_bytes) forget_states();
  const Place first = place_of(0, 0);
  spins_.resize(spins.size());
  for (std::size_t i = 0; i < spins.size(); ++i) spins_[i] = {spins[i], first}, keys[i] = first_gain_;
  for (std::size_t reel = 0; reel + 1 < layers_.size(); ++reel) {
    const Word stops = layers_[reel].stops;
    const std::uint32_t* const groupings = layers_[reel].groupings.data();
    Transition* const transitions = layers_[reel].transitions.data();
    Key* key = keys.data();
    for (auto& [word, place] : spins_) {
      const auto [stop, rest] = detail::multiply(word, stops);
      Transition& taken = transitions[place.transitions + groupings[place.grouping + stop]];
      if (taken.to.grouping == unknown) [[unlikely]] {
        const Edge edge = step(reel, taken.gain, stop);
        taken = {place_of(reel + 1, edge.next), edge.gain};
      }
      word = rest;
      place = taken.to;
      *key++ += taken.gain;
    }
  }
}

void Reader::renumber_signatures() {
  const int bits = std::bit_width(signatures_.size()) + 1;
  slots_.assign(std::size_t{1} << bits, {0, unknown});
  groups_.clear();
  for (std::uint32_t stop = 0; stop < signatures_.size(); ++stop) {
    const std::uint64_t signature = signatures_[stop];
    std::size_t slot = signature * 0x9E3779B97F4A7C15 >> (64 - bits);
    while (slots_[slot].second != unknown && slots_[slot].first != signature) slot = (slot + 1) & (slots_.size() - 1);
    if (slots_[slot].second == unknown) {
      slots_[slot] = {signature, groups_.size()};
      groups_.push_back({stop, 0});
    }
    ++groups_[signatures_[stop] = slots_[slot].second].size;
  }
}

auto Reader::group_stops(const Layer& layer, std::span<const std::uint32_t> tokens) -> std::span<const Group> {
  splits_.clear();
  for (const std::uint32_t token : tokens) splits_.push_back(layer.splits[token]);
  std::ranges::sort(splits_);
  splits_.erase(std::unique(splits_.begin(), splits_.end()), splits_.end());
  signatures_.assign(layer.stops, 0);
  std::uint64_t size = 1;
  for (const std::uint32_t number : splits_) {
    const auto& [groups, count] = layer.distinct_splits[number];
    if (size >= UINT32_MAX) renumber_signatures(), size = groups_.size();
    for (std::size_t stop = 0; stop < groups.size(); ++stop) signatures_[stop] += size * groups[stop];
    size *= count;
  }
  renumber_signatures();
  budget_.spend((4 + splits_.size()) * layer.stops);
  return groups_;
}

std::vector<std::vector<std::uint32_t>> Reader::alike_stops(std::size_t reel) {
  Tokens all(layers_[reel].splits.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<std::vector<std::uint32_t>> alike(group_stops(layers_[reel], all).size());
  for (std::uint32_t stop = 0; stop < signatures_.size(); ++stop) alike[signatures_[stop]].push_back(stop);
  return alike;
}

std::vector<Count> Reader::count() {
  struct Arrival {
    std::uint32_t from;
    std::uint32_t stops;
    Key gain;
  };
  constexpr std::size_t small_map = 256;

  forget_states();
  // The counts of all the states of a reel lie one after another.
  std::vector<Count> counts{{first_gain_, 1}};
  std::vector<std::size_t> starts{0, 1};
  Reservation held(budget_);
  for (std::size_t reel = 0; reel + 1 < layers_.size(); ++reel) {
    const Layer& layer = layers_[reel];
    Reservation memory(budget_);
    std::vector<std::vector<Arrival>> arrivals;
    for (std::uint32_t state = 0; state < layer.states.size(); ++state) {
      for (const auto [stop, size] : group_stops(layer, layer.states[state])) {
        const Edge edge = step(reel, state, stop);
        if (edge.next == arrivals.size()) arrivals.emplace_back();
        arrivals[edge.next].push_back({state, size, edge.gain});
      }
      memory.grow(2 * sizeof(Arrival) * groups_.size());
    }

    Reservation next_held(budget_);
    std::vector<Count> next_counts;
    std::vector<std::size_t> next_starts{0};
    boost::unordered_flat_map<Key, std::uint64_t> sums;
    for (const std::vector<Arrival>& into : arrivals) {
      for (const auto& [from, stops, gain] : into) {
        for (std::size_t i = starts[from]; i < starts[from + 1]; ++i)
          sums[counts[i].key + gain] += counts[i].ways * stops;
        budget_.spend(5 * (starts[from + 1] - starts[from]));
        if (sums.size() > small_map) next_held.resize(2 * sizeof(Count) * (next_counts.size() + 2 * sums.size()));
      }
      for (const auto& [key, ways] : sums) next_counts.push_back({key, ways});
      next_held.resize(2 * sizeof(Count) * next_counts.size());
      next_starts.push_back(next_counts.size());
      sums.bucket_count() > small_map ? void(sums = decltype(sums)()) : sums.clear();
    }
    counts = std::move(next_counts);
    starts = std::move(next_starts);
    held = std::move(next_held);
  }
  forget_states();
  std::ranges::sort(counts, {}, &Count::key);
  return counts;
}

}  // namespace oddsmith::reels
