#pragma once

#include <boost/container/small_vector.hpp>

#include "exact/engine_over.hpp"
#include "exact/rolls/set_rolls.hpp"

namespace oddsmith::exact {

/// The groups of each argument of a call. One that is read as a total is one die.
template <class W>
using Arguments = std::vector<std::vector<Dice<W>>>;

/// Turns through every combination of a call's arguments, in the order that `Solver::expand` promises.
template <class W>
class Odometer {
 public:
  /// Solves the arguments.
  Odometer(EngineOver<W>& engine, std::span<const dice::Argument> arguments, bool highest_first)
      : budget_(engine.budget()), highest_first_(highest_first), wheels_(arguments.size()), drawn_(arguments.size()) {
    for (std::size_t i = 0; i < arguments.size() && combinations_ != 0; ++i) {
      const auto& [die, reading, only_sets] = arguments[i];
      Wheel& wheel = wheels_[i];
      if (reading == dice::Argument::Reading::roll && die->size > 1) {
        wheel.pool = engine.pool(die);
        const bool is_empty = std::ranges::any_of(wheel.pool, [](const Dice<W>& group) { return group.die->empty(); });
        wheel.by_sets = only_sets && !is_empty && has_like_faces<W>(wheel.pool);
        combinations_ = is_empty        ? 0
                        : wheel.by_sets ? combinations_ * count_set_rolls(wheel.pool[0])
                                        : combinations_ * count_rolls<W>(wheel.pool);
      } else {
        wheel.table = engine.table(die);
        combinations_ = wheel.table->empty() ? 0 : combinations_ * static_cast<double>(wheel.table->size());
      }
    }
  }

  /// Turns through solved arguments, highest first.
  Odometer(const Arguments<W>& arguments, Budget& budget)
      : budget_(budget), highest_first_(true), wheels_(arguments.size()), drawn_(arguments.size()) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const bool is_lone = arguments[i].size() == 1 && arguments[i][0].count == 1;
      is_lone ? void(wheels_[i].table = arguments[i][0].die) : void(wheels_[i].pool = arguments[i]);
      combinations_ *= count_rolls<W>(arguments[i]);
    }
  }

  /// Turns through so many rolls of one argument, which are sorted highest first.
  Odometer(std::unique_ptr<Rolls<W>> rolls, double count, Budget& budget)
      : budget_(budget), highest_first_(true), wheels_(1), drawn_(1), combinations_(count) {
    wheels_[0].rolls = std::move(rolls);
  }

  /// A low estimate for mixed pools, and 0 if an argument has no outcomes.
  [[nodiscard]] double combinations() const { return combinations_; }
  [[nodiscard]] bool has_hand() const {
    return std::ranges::any_of(wheels_, [](const Wheel& it) { return !it.pool.empty() && it.pool[0].dealt(); });
  }
  [[nodiscard]] bool highest_first() const { return highest_first_; }

  [[nodiscard]] Arguments<W> arguments() const {
    Arguments<W> all;
    for (const Wheel& wheel : wheels_)
      all.push_back(wheel.table ? std::vector{Dice<W>{1, wheel.table, {}}} : wheel.pool);
    return all;
  }

  /// Calls `visit(drawn, changed, weight, factor)` for each combination, whose weight is `weight * factor`, for as
  /// long as that gives true. Only the first `changed` arguments differ from the previous combination.
  template <class Visit>
  void turn(Visit visit) {
    const std::size_t count = wheels_.size();
    const std::span<const dice::Drawn> drawn(drawn_.data(), count);
    const W one = weight_of<W>(1);
    if (count == 0) return void(visit(drawn, 0, one, one));
    for (std::size_t i = 0; i < count; ++i) {
      Wheel& wheel = wheels_[i];
      if (!wheel.table && !wheel.rolls) {
        wheel.rolls = wheel.by_sets ? make_set_rolls(wheel.pool[0], highest_first_, budget_)
                                    : make_rolls<W>(wheel.pool, highest_first_, budget_);
      }
      wheel.restart(drawn_[i]);
    }
    wheels_.back().slower = one;
    for (std::size_t changed = count;;) {
      for (std::size_t i = changed - 1; i > 0; --i) wheels_[i - 1].slower = wheels_[i].slower * *wheels_[i].weight;
      if (!visit(drawn, changed, *wheels_[0].weight, wheels_[0].slower)) return;
      for (changed = 1; !wheels_[changed - 1].next(drawn_[changed - 1]); ++changed) {
        if (changed == count) return;
        wheels_[changed - 1].restart(drawn_[changed - 1]);
      }
    }
  }

 private:
  /// One argument, turning through its totals or its sorted rolls.
  struct Wheel {
    void restart(dice::Drawn& drawn) {
      index = 0;
      if (rolls) rolls->restart();
      show(drawn);
    }

    bool next(dice::Drawn& drawn) {
      if (rolls ? !rolls->next() : ++index == table->size()) return false;
      show(drawn);
      return true;
    }

    void show(dice::Drawn& drawn) {
      if (rolls) {
        drawn.roll = rolls->roll();
        weight = &rolls->weight();
      } else {
        drawn = {table->outcomes[index], {&table->outcomes[index], 1}};
        weight = &table->weights[index];
      }
    }

    SharedTable<W> table;
    std::vector<Dice<W>> pool;
    bool by_sets = false;
    std::unique_ptr<Rolls<W>> rolls;
    std::size_t index = 0;
    const W* weight = nullptr;
    W slower;  ///< The weight of what the later arguments show.
  };

  Budget& budget_;
  bool highest_first_;
  boost::container::small_vector<Wheel, 4> wheels_;
  boost::container::small_vector<dice::Drawn, 4> drawn_;
  double combinations_ = 1;
};

}  // namespace oddsmith::exact
