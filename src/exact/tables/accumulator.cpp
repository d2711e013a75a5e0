#include "exact/tables/accumulator.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace oddsmith::exact {
namespace {

// An array beats the hash map if one slot in this many is used.
constexpr std::uint64_t slots_per_outcome = 8;
constexpr std::size_t strays_between_charges = 64;

/// Sorts by outcome, a byte at a time from the highest that differs, so that the budget is heard between passes.
template <class Entry>
void sort_by_outcome(std::span<Entry> entries, std::span<Entry> spare, Budget& budget) {
  budget.spend(10 * entries.size());
  if (entries.size() < 64) return void(std::ranges::sort(entries, {}, &Entry::first));
  const auto [least, most] = std::ranges::minmax_element(entries, {}, &Entry::first);
  const Outcome low = least->first;
  if (low == most->first) return;
  const int shift = std::max(0, static_cast<int>(std::bit_width(distance(low, most->first))) - 8);
  std::array<std::size_t, 257> starts{};
  for (const Entry& entry : entries) ++starts[(distance(low, entry.first) >> shift) + 1];
  for (std::size_t i = 1; i < starts.size(); ++i) starts[i] += starts[i - 1];
  for (const Entry& entry : entries) spare[starts[distance(low, entry.first) >> shift]++] = entry;
  std::copy_n(spare.begin(), entries.size(), entries.begin());
  for (std::size_t bucket = 0, begin = 0; begin < entries.size(); begin = starts[bucket++]) {
    if (starts[bucket] - begin > 1) sort_by_outcome(entries.subspan(begin, starts[bucket] - begin), spare, budget);
  }
}

}  // namespace

template <class W>
void Accumulator<W>::charge(std::size_t more_heap_bytes) {
  heap_bytes_ += more_heap_bytes;
  // Whole pages only, so that small accumulators never touch the shared counter. The hash map is counted twice over,
  // since it holds its old and new slots at once as it grows, and it is charged for growing before it does.
  const bool about_to_grow = strays_.size() + strays_between_charges >= strays_.max_load();
  const std::size_t slots = strays_.bucket_count() * (about_to_grow ? 4 : 2);
  const std::size_t bytes = near_.size() * sizeof(W) + slots * (sizeof(W) + 9) + heap_bytes_;
  memory_.resize(bytes / 4096 * 4096);
}

/// Widens the array to hold these outcomes, unless it would be longer than `longest`.
template <class W>
bool Accumulator<W>::cover(Outcome low, Outcome high, std::uint64_t longest) {
  const bool first = near_.empty();
  const Outcome top = first ? high : advanced(base_, near_.size() - 1);
  const bool downward = first || low < base_;
  const bool upward = first || high > top;
  if (!downward && !upward) return true;
  if (!downward) low = base_;
  if (!upward) high = top;
  if (distance(low, high) >= longest) return false;

  const std::uint64_t slack = first && low != high ? 0 : near_.size() / 2 + 12;
  if (downward) low = advanced(low, -std::min(slack, distance(dice::lowest_outcome, low)));
  if (upward) high = advanced(high, std::min(slack, distance(high, dice::highest_outcome)));
  const std::size_t length = distance(low, high) + 1;
  if (length > 4096) budget_->foresee("this table", 1.0 * length, 1.0 * length * sizeof(W));
  std::vector<W> wider(length);
  if (!first) std::ranges::move(near_, wider.begin() + distance(low, base_));
  near_ = std::move(wider);
  base_ = low;
  charge(0);
  return true;
}

template <class W>
void Accumulator<W>::expect(Outcome low, Outcome high, double additions) {
  const double room = static_cast<double>(budget_->free_bytes()) / (4 * sizeof(W));
  cover(low, high, static_cast<std::uint64_t>(std::min(2 * additions + 64, room)));
}

template <class W>
W& Accumulator<W>::outside(Outcome outcome) {
  if (cover(outcome, outcome, longest_)) return near_[distance(base_, outcome)];
  budget_->spend(20);
  const auto [place, fresh] = strays_.try_emplace(outcome);
  if (!fresh || strays_.size() % strays_between_charges != 0) return place->second;
  charge(0);
  if (!std::has_single_bit(strays_.size())) return place->second;
  gather_strays();
  return strays_.empty() ? near_[distance(base_, outcome)] : strays_[outcome];
}

/// Moves the strays into the array if they have become dense enough.
template <class W>
void Accumulator<W>::gather_strays() {
  const auto used = std::ranges::count_if(near_, [](const W& sum) { return !sum.is_zero(); });
  longest_ = std::max(longest_, slots_per_outcome * (used + strays_.size()));
  Outcome low = dice::highest_outcome;
  Outcome high = dice::lowest_outcome;
  for (const auto& [outcome, sum] : strays_) {
    low = std::min(low, outcome);
    high = std::max(high, outcome);
  }
  if (!cover(low, high, longest_)) return;
  for (const auto& [outcome, sum] : strays_) near_[distance(base_, outcome)] += sum;
  strays_ = decltype(strays_)();
}

template <class W>
void Accumulator<W>::add_row(Outcome low, std::span<const W> row, Outcome shift, const W& factor, Span where) {
  while (!row.empty() && row.back().is_zero()) row = row.first(row.size() - 1);
  if (row.empty()) return;
  for (; row.front().is_zero(); ++low) row = row.subspan(1);
  const Outcome high = dice::apply(Operator::add, advanced(low, row.size() - 1), shift, where);
  low = dice::apply(Operator::add, low, shift, where);
  if (!is_exact<W> && cover(low, high, std::max<std::uint64_t>(longest_, 2 * row.size()))) {
    W* const sums = &near_[distance(base_, low)];
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): a copy can stay in registers while sums change.
    const W times = factor;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!row[i].is_zero()) add_product(sums[i], row[i], times);
    }
    budget_->spend(2 * row.size());
    if (--additions_to_carry_ < 0) carry();
    return;
  }
  cover(low, high, std::max<std::uint64_t>(longest_, 2 * row.size()));
  for (std::size_t i = 0; i < row.size(); ++i) {
    if (!row[i].is_zero()) add(advanced(low, i), row[i], factor);
  }
}

template <class W>
void Accumulator<W>::add_shifted(const Table<W>& source, Outcome shift, const W& factor, Span where) {
  if (source.empty()) return;
  if (source.gapless()) return add_row(source.low(), source.weights, shift, factor, where);
  cover(dice::apply(Operator::add, source.low(), shift, where), dice::apply(Operator::add, source.high(), shift, where),
        std::max(longest_, slots_per_outcome * source.size()));
  for (std::size_t i = 0; i < source.size(); ++i) add(source.outcomes[i] + shift, source.weights[i], factor);
}

template <class W>
void Accumulator<W>::add_own_slots(const Accumulator& source, Outcome shift, const W& factor, Span where) {
  add_row(source.base_, source.near_, shift, factor, where);
  if (source.strays_.empty()) return;
  for (const auto& [outcome, sum] : source.strays_) {
    if (!sum.is_zero()) add(dice::apply(Operator::add, outcome, shift, where), sum, factor);
  }
}

template <class W>
void Accumulator<W>::add_shifted(const Accumulator& source, Outcome shift, const W& factor, Span where) {
  for (const Accumulator* level = &source; level != nullptr; level = level->carried_.get()) {
    add_own_slots(*level, shift, factor, where);
  }
}

template <class W>
void Accumulator<W>::carry() {
  additions_to_carry_ = additions_between_carries;
  // Where the additions are spread over very many slots, each has had few, and a second copy would be costly.
  if (const std::int64_t slots = near_.size() + strays_.size(); slots > additions_between_carries / 16) {
    if (++postponed_carries_ * (additions_between_carries / 16) < slots) return;
  }
  postponed_carries_ = 0;
  if (!carried_) carried_ = std::make_unique<Accumulator>(*budget_);
  carried_->add_own_slots(*this, 0, weight_of<W>(1), {});
  std::ranges::fill(near_, W());
  for (auto& [outcome, sum] : strays_) sum = W();
}

template <class W>
void Accumulator<W>::scale(const W& factor) {
  const auto multiply = [&](W& sum) {
    if (sum.is_zero()) return;
    budget_->spend(product_steps(sum, factor));
    const std::size_t before = heap_bytes(sum);
    sum *= factor;
    charge(heap_bytes(sum) - before);
  };
  for (W& sum : near_) multiply(sum);
  for (auto& [outcome, sum] : strays_) multiply(sum);
  if (carried_) carried_->scale(factor);
}

template <class W>
Table<W> Accumulator<W>::take() {
  if (const auto carried = std::move(carried_)) {
    additions_to_carry_ = std::numeric_limits<std::int64_t>::max();
    add_shifted(*carried, 0, weight_of<W>(1), {});
  }
  additions_to_carry_ = additions_between_carries;
  const std::size_t size = strays_.size() + std::ranges::count_if(near_, [](const W& sum) { return !sum.is_zero(); });
  if (size > 4096) budget_->foresee("this table", 0, table_bytes<W>(size, 1) + 32.0 * strays_.size());

  std::vector<std::pair<Outcome, W*>> sorted;
  if (!strays_.empty()) {
    sorted.reserve(strays_.size());
    for (auto& [outcome, sum] : strays_) {
      if (distance(base_, outcome) < near_.size()) {
        near_[distance(base_, outcome)] += sum;
      } else {
        sorted.emplace_back(outcome, &sum);
      }
    }
    auto spare = sorted;
    sort_by_outcome(std::span(sorted), std::span(spare), *budget_);
  }

  Table<W> table;
  table.reserve(size);
  auto stray = sorted.begin();
  for (; stray != sorted.end() && stray->first < base_; ++stray) table.append(stray->first, std::move(*stray->second));
  for (std::size_t i = 0; i < near_.size(); ++i) table.append(advanced(base_, i), std::move(near_[i]));
  for (; stray != sorted.end(); ++stray) table.append(stray->first, std::move(*stray->second));
  table.recount();

  near_ = std::vector<W>();
  if (!strays_.empty()) strays_ = decltype(strays_)();
  charge(-heap_bytes_);
  return table;
}

template class Accumulator<Real>;
template class Accumulator<Natural>;

}  // namespace oddsmith::exact
