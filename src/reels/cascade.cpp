#include "reels/cascade.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/source.hpp"

namespace oddsmith::reels {

Cascade::Cascade(Measure measure, std::vector<std::int64_t> multipliers, Budget& budget)
    : measure_(std::move(measure)),
      multipliers_(std::move(multipliers)),
      budget_(budget),
      memory_(budget),
      reels_(measure_.window->size()) {
  std::size_t prizes = 0;
  for (const Path& path : measure_.paths) {
    judges_.push_back(path.judge.get());
    first_prize_.push_back(std::exchange(prizes, prizes + path.judge->prizes().size()));
  }
  multipliers_.resize(std::min<std::size_t>(multipliers_.size(), most_steps + 1));
  memory_.grow(multipliers_.size() * prizes * sizeof(std::uint64_t));
  hits_.assign(multipliers_.size(), std::vector<std::uint64_t>(prizes));
  for (std::size_t reel = 0; reel < reels_.size(); ++reel) {
    for (std::size_t stop = 0; const Column& column : (*measure_.window)[reel]) stand_for(reel, stop++, column);
  }
}

__int128_t Cascade::most() const {
  __int128_t pay = 0;
  for (const Judge* judge : judges_) pay += judge->most();
  return pay * std::ranges::max(multipliers_) * most_steps;
}

std::uint32_t Cascade::stand_for(std::size_t reel, std::size_t top, const Column& column) {
  Reel& own = reels_[reel];
  const auto [stand, is_new] = own.numbers.try_emplace({top, column}, own.stands.size());
  if (is_new) {
    memory_.grow(512 + 2 * sizeof(Reading) * judges_.size());
    own.stands.push_back(stand->first);
    own.falls.emplace_back();
    for (const Path& path : measure_.paths) own.readings.push_back(path.read(reel, column));
  }
  return stand->second;
}

std::uint32_t Cascade::fall(std::size_t reel, std::uint32_t stand, Places removed) {
  if (removed == 0) return stand;
  for (const auto& [cells, next] : reels_[reel].falls[stand]) {
    if (cells == removed) return next;
  }
  const std::vector<Column>& strip = (*measure_.window)[reel];
  auto [top, column] = reels_[reel].stands[stand];
  std::size_t gaps = column.size();
  for (std::size_t row = column.size(); row-- > 0;) {
    if ((removed >> row & 1) == 0) column[--gaps] = column[row];
  }
  while (gaps > 0) {
    top = (top + strip.size() - 1) % strip.size();
    column[--gaps] = strip[top][0];
  }
  const std::uint32_t next = stand_for(reel, top, column);
  reels_[reel].falls[stand].emplace_back(removed, next);
  return next;
}

Cascade::Level& Cascade::level_at(std::size_t index) {
  if (index == levels_.size()) {
    Level& level = levels_.emplace_back();
    for (std::uint32_t path = 0; path < judges_.size(); ++path) {
      if (const Judge::Node root = judges_[path]->root(); root >= 0) level.open[0].push_back({path, root});
    }
  }
  return levels_[index];
}

void Cascade::start(Level& level) {
  level.won.clear();
  for (std::uint32_t path = 0; path < judges_.size(); ++path) {
    const Judge::Node root = judges_[path]->root();
    if (root < 0 && judges_[path]->prize(root) != Prize()) level.won.push_back({path, root});
  }
  split(level, 0);
}

void Cascade::split(Level& level, std::size_t reel) {
  const std::vector<Open>& open = level.open[reel];
  if (open.empty()) {
    for (; reel < reels_.size(); ++reel) level.chosen[reel] = level.stands[reel];
    return settle(level);
  }
  const auto next = [&](const Open& path, std::uint32_t stand) {
    return judges_[path.path]->next(reel, path.node, reels_[reel].readings[stand * judges_.size() + path.path].value);
  };
  std::vector<std::uint32_t>& stands = level.stands[reel];
  std::vector<Open>& after = level.open[reel + 1];
  const std::size_t won_before = level.won.size();
  for (auto first = stands.begin(); first != stands.end();) {
    budget_.spend(20 + 2 * (open.size() + (stands.end() - first)));
    after.clear();
    auto last = stands.end();
    for (const Open& path : open) {
      const Judge::Node node = next(path, *first);
      if (last - first > 1)
        last = std::partition(first + 1, last, [&](std::uint32_t it) { return next(path, it) == node; });
      if (node >= 0) {
        after.push_back({path.path, node});
      } else if (const Prize& prize = judges_[path.path]->prize(node); prize.reels != 0 || prize.marks != 0) {
        level.won.push_back({path.path, node});
      }
    }
    level.chosen[reel] = {first, last};
    split(level, reel + 1);
    level.won.resize(won_before);
    first = last;
  }
}

void Cascade::settle(Level& level) {
  std::uint64_t ways = 1;
  for (std::size_t reel = 0; reel < reels_.size(); ++reel) ways *= level.chosen[reel].size();
  if (std::ranges::none_of(level.won, [&](const Open& it) { return judges_[it.path]->prize(it.node).reels != 0; })) {
    Result result = level.before;
    for (const auto& [path, node] : level.won) result.left += judges_[path]->prize(node).marks;
    return (*visit_)(result, ways);
  }
  if (level.before.steps == most_steps) {
    fail({}, fmt::format("a cascade goes on for more than {} steps", most_steps),
         "check that every reel has symbols that break a run");
  }

  const std::size_t rung = std::min<std::size_t>(level.before.steps, multipliers_.size() - 1);
  Level& next = level_at(level.before.steps + 1);
  next.before = {level.before.pay, level.before.steps + 1, level.before.triggers};
  for (const auto& [path, node] : level.won) {
    const Prize& prize = judges_[path]->prize(node);
    next.before.pay += prize.pay * multipliers_[rung];
    next.before.triggers += prize.reels != 0 ? prize.marks : 0;
    hits_[rung][first_prize_[path] + ~node] += ways;
  }
  for (std::size_t reel = 0; reel < reels_.size(); ++reel) {
    std::vector<std::uint32_t>& stands = next.stands[reel];
    stands.assign(level.chosen[reel].begin(), level.chosen[reel].end());
    const auto takes_part = [&](const Open& it) { return (judges_[it.path]->prize(it.node).reels >> reel & 1) != 0; };
    if (std::ranges::none_of(level.won, takes_part)) continue;
    for (std::uint32_t& stand : stands) {
      Places removed = 0;
      for (const Open& won : level.won) {
        if (takes_part(won)) removed |= reels_[reel].readings[stand * judges_.size() + won.path].cells;
      }
      stand = fall(reel, stand, removed);
    }
  }
  budget_.needs_stack() ? void(budget_.with_stack([&] { return start(next), true; })) : start(next);
}

void Cascade::follow(std::span<const Stops> stops, const Visit& visit) {
  visit_ = &visit;
  Level& first = level_at(0);
  for (std::size_t reel = 0; reel < reels_.size(); ++reel)
    first.stands[reel].assign(stops[reel].begin(), stops[reel].end());
  budget_.needs_stack() ? void(budget_.with_stack([&] { return start(first), true; })) : start(first);
}

Cascade::Result Cascade::at(Stops stops) {
  std::array<Stops, most_reels> each;
  for (std::size_t reel = 0; reel < stops.size(); ++reel) each[reel] = stops.subspan(reel, 1);
  Result only;
  follow(each, [&](const Result& result, std::uint64_t) { only = result; });
  return only;
}

std::vector<Row> Cascade::take_rows() {
  std::vector<Row> rows;
  for (std::size_t rung = 0; rung < hits_.size(); ++rung) {
    auto hits = hits_[rung].begin();
    for (const Judge* judge : judges_) {
      for (const Prize& prize : judge->prizes())
        add_to_rows(rows, prize, std::exchange(*hits++, 0), multipliers_[rung]);
    }
  }
  return rows;
}

}  // namespace oddsmith::reels
