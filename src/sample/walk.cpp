// Endless play. Trials soon scatter over the states, so each is played to its end alone, with a list of what is still
// to be done in place of a deep stack. The dice that lead to no state are still rolled by columns, ahead of need.

#include <boost/container/small_vector.hpp>

#include "base/format.hpp"
#include "sample/memo_table.hpp"
#include "sample/roller.hpp"

namespace oddsmith::sampling {
namespace {

constexpr std::int64_t longest_trial = 10'000'000;
constexpr std::size_t largest_stock = 1024;

}  // namespace

inline Roller::Stock& Roller::stock_of(const dice::Node& die, std::size_t length) {
  return stocks_[reinterpret_cast<std::uintptr_t>(&die) + (length > 1) + 2 * counting_steps_];
}

inline const Outcome* Roller::from_stock(const dice::Node& die, std::size_t length) {
  Stock* stock = &stock_of(die, length);
  if (stock->next == stock->numbers.size()) [[unlikely]]
    stock = &restock(die, length, stock->next);
  return &stock->numbers[std::exchange(stock->next, stock->next + length)];
}

class Roller::Walk {
 public:
  explicit Walk(Roller& roller) : roller_(roller), memory_(roller.budget_) {}

  Outcome play(const dice::Node& die) {
    states_ = 0;
    rejections_ = 0;
    for (const dice::Node* next = &die;;) {
      while (next != nullptr) next = enter(*next);
      while (next == nullptr) {
        if (waiting_.empty()) return value_;
        next = resume(waiting_.back());
      }
    }
  }

 private:
  /// A node that waits for the value of an operand.
  struct Waiting {
    const dice::Node* die;
    Outcome held;  ///< The left side of a Binary, or else the steps before the operand.
    bool has_left;
  };

  // These return the node to enter next, or null once `value_` is set.

  [[gnu::always_inline]] const dice::Node* enter(const dice::Node& die) {
    if (!die.may_hold_states()) return give(die.constant() ? die.bounds.low : *roller_.from_stock(die, 1));
    const auto roll_whole = [&] { return give(roller_.lend_by_kind(die, 1)[0]); };
    return match<const dice::Node*>(
        die.recipe, [&](const dice::State& state) { return enter_state(die, state); },
        [&](const dice::Expansion& call) { return take_branch(call, die.where); },
        [&](const dice::Binary& binary) { return wait(die, binary.left); },
        [&](const dice::Map& map) { return wait(die, map.left); },
        [&](const dice::Lookup& lookup) { return wait(die, lookup.die); },
        [&](const dice::Filter& filter) { return wait(die, filter.die); },
        [&](const dice::Pool& pool) { return die.size == 1 ? pool.groups[0].die.get() : roll_whole(); },
        [&](const dice::Choose&) { return &roller_.sampler_.chosen(die); },
        [&](const dice::Steps& steps) {
          const Swap counting(roller_.counting_steps_, true);
          const std::int64_t before = roller_.steps_;
          roller_.lend(*steps.die, 1);
          return give(roller_.steps_ - before);
        },
        [&](AnyOf<dice::Empty, dice::Range, dice::Faces, dice::Keep, dice::Repeat, dice::Explode, dice::Mixture>) {
          return roll_whole();
        });
  }

  const dice::Node* enter_state(const dice::Node& die, const dice::State& state) {
    if (state.shortcut && state.shortcut->rolls()) return give(*roller_.from_stock(die, 1));
    if (++states_ > longest_trial) {
      dice::Unending fault(
          dice::Unending::Cause::never_ends, state.function, die.where,
          fmt::format("a trial has made {} calls here, and may never end", format_count(longest_trial)),
          "check that the recursion has a case that ends it, and that every roll can lead there");
      fault.kind = Error::Kind::limit;
      throw dice::Unending(fault);
    }
    ++roller_.steps_;
    roller_.budget_.spend(20);
    return state.call->unfold().get();
  }

  const dice::Node* resume(Waiting& last) {
    const dice::Node& die = *last.die;
    if (const auto* binary = die.as<dice::Binary>()) {
      if (last.has_left) {
        value_ = dice::apply(binary->op, last.held, value_, die.where);
      } else if (value_ != 0 || !is_absorbed_by_zero(binary->op) || !binary->right->may_hold_states()) {
        return last.has_left = true, last.held = value_, binary->right.get();
      }
    } else if (const auto* map = die.as<dice::Map>()) {
      if (!std::exchange(last.has_left, true)) return last.held = value_, map->right.get();
      value_ = blaming(die.where, [&] { return map->mapping->apply(last.held, value_); });
    } else if (const auto* lookup = die.as<dice::Lookup>()) {
      value_ = lookup->table(value_);
    } else if (const auto* filter = die.as<dice::Filter>(); filter->accepted(value_) == 0) {
      reject(last.held, die.where);
      return filter->die.get();
    }
    waiting_.pop_back();
    return nullptr;
  }

  /// Follows a call through the partial ones that it leads to, and starts it over if one of them is rejected.
  [[gnu::always_inline]] const dice::Node* take_branch(const dice::Expansion& whole, Span where) {
    const dice::Expansion* call = &whole;
    for (const std::int64_t before = roller_.steps_;;) {
      MemoTable& table = MemoTable::of(*call);
      const MemoTable::Id id = table.id_of(roll_row(*call, table.lengths()));
      if (id <= MemoTable::rejected) [[unlikely]] {
        reject(before, where);
        if (id == MemoTable::rejected) call = &whole;
        continue;
      }
      roller_.steps_ = before;  // A die that is rolled counts as a whole, whatever calls it was made of.
      const dice::Branch& result = table.results()[id];
      value_ = result.number;
      call = result.die ? as_partial(*result.die) : nullptr;
      if (call == nullptr) return result.die.get();
    }
  }

  std::span<const Outcome> roll_row(const dice::Expansion& call, std::span<const std::size_t> lengths) {
    if (lengths.size() == 1) return {roller_.from_stock(*call.arguments[0].die, lengths[0]), lengths[0]};
    row_.clear();
    for (std::size_t i = 0; i < lengths.size(); ++i) {
      const Outcome* const numbers = roller_.from_stock(*call.arguments[i].die, lengths[i]);
      for (std::size_t j = 0; j < lengths[i]; ++j) row_.push_back(numbers[j]);
    }
    return {row_.data(), row_.size()};
  }

  const dice::Node* give(Outcome value) {
    value_ = value;
    return nullptr;
  }

  const dice::Node* wait(const dice::Node& die, const dice::Die& operand) {
    if (waiting_.size() == waiting_.capacity()) memory_.resize(3 * waiting_.size() * sizeof(Waiting));
    waiting_.push_back({&die, roller_.steps_, false});
    return operand.get();
  }

  /// A roll that is turned down takes its steps with it.
  void reject(std::int64_t steps_before, Span where) {
    roller_.steps_ = steps_before;
    roller_.budget_.spend(20);
    if (++rejections_ == most_rejections) refuse_rejections(where);
  }

  Roller& roller_;
  Reservation memory_;
  boost::container::small_vector<Waiting, 16> waiting_;
  boost::container::small_vector<Outcome, 16> row_;
  Outcome value_ = 0;
  std::int64_t states_ = 0;
  std::uint64_t rejections_ = 0;
};

Outcome Roller::roll(const dice::Node& die) { return *from_stock(die, 1); }

Column Roller::roll_shortcut(dice::Shortcut& shortcut, std::size_t trials) {
  std::vector<Outcome> outcomes(trials);
  shortcut.roll(*this, outcomes);
  return Column::generate(shelf_, trials, [&](std::size_t trial) { return outcomes[trial]; });
}

Column Roller::roll_one_by_one(const dice::Node& die, std::size_t trials) {
  Walk walk(*this);
  return Column::generate(shelf_, trials, [&](std::size_t) { return walk.play(die); });
}

Roller::Stock& Roller::restock(const dice::Node& die, std::size_t length, std::size_t used) {
  // A die that is seldom wanted is seldom rolled in vain. Spare rolls must not lead to more, or they might never end.
  const bool no_spares = die.may_hold_states() && (counting_steps_ || stocking_states_);
  const Swap stocking(stocking_states_, stocking_states_ || die.may_hold_states());
  const std::size_t most = no_spares ? 1 : std::max<std::size_t>(largest_stock / length, 1);
  const std::size_t trials = std::clamp<std::size_t>(2 * used / length, 1, most);
  std::vector<Column> columns;
  if (length > 1) {
    columns = roll_sorted(die, trials);
  } else {
    columns.push_back(lend(die, trials));
  }
  Stock& stock = stock_of(die, length);  // Rolling may have moved it.
  stock.next = 0;
  stock.numbers.resize(trials * length);
  for (std::size_t i = 0; i < length; ++i) {
    with_lane(columns[i].width(), [&, extent = columns[i].extent(), out = &stock.numbers[i]]<class Lane>(Lane) {
      const Lane* const lanes = columns[i].lanes<Lane>();
      for (std::size_t trial = 0; trial < trials; ++trial) out[trial * length] = extent.at(lanes[trial]);
    });
  }
  return stock;
}

}  // namespace oddsmith::sampling
