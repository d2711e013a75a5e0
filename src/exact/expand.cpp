// Runs a function on every combination of its arguments.

#include <boost/container/small_vector.hpp>

#include "base/format.hpp"
#include "exact/branches.hpp"
#include "exact/endless/endless.hpp"
#include "exact/rolls.hpp"
#include "exact/traced/traced.hpp"

namespace oddsmith::exact {
namespace {

// No body runs a branch faster.
constexpr double steps_per_branch = 10;
// Fewer branches are run in less time than it takes to trace the body.
constexpr double fewest_traced_branches = 200;
constexpr double fewest_reported_branches = 1000;

/// One argument, turning through its totals or its sorted rolls like a wheel of an odometer.
template <class W>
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
  std::unique_ptr<Rolls<W>> rolls;
  std::size_t index = 0;
  const W* weight = nullptr;
  W slower;  ///< The weight of what the later arguments show.
};

/// Tells the watcher how far the outermost long expansion has come.
class Reporter {
 public:
  Reporter(Budget& budget, bool& taken, double branches)
      : budget_(budget), taken_(taken), branches_(branches), active_(!taken && branches >= fewest_reported_branches) {
    taken_ |= active_;
  }
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter() {
    if (!active_) return;
    taken_ = false;
    budget_.report({}, -1);
  }

  void count_branch() {
    if (!active_ || ++done_ % 64 != 0) return;
    budget_.report("trying every roll", done_ <= branches_ ? done_ / branches_ : -1);
  }

 private:
  Budget& budget_;
  bool& taken_;
  double branches_;
  bool active_;
  std::int64_t done_ = 0;
};

}  // namespace

template <class W>
dice::Die EngineOver<W>::expand(std::span<const dice::Argument> arguments, dice::Body& body, bool highest_first,
                                Span where) {
  if (std::ranges::any_of(arguments, [](const dice::Argument& argument) { return argument.die->endless; })) {
    return Endless<W>(*this).expand(arguments, body, highest_first, where);
  }
  return blaming(where, [&] {
    const std::size_t count = arguments.size();
    boost::container::small_vector<Wheel<W>, 4> wheels(count);
    boost::container::small_vector<dice::Drawn, 4> drawn(count);
    double combinations = 1;
    for (std::size_t i = 0; i < count; ++i) {
      const auto& [die, reading] = arguments[i];
      if (reading == dice::Argument::Reading::roll && die->size > 1) {
        wheels[i].pool = pool(die);
        if (std::ranges::any_of(wheels[i].pool, [](const Dice<W>& group) { return group.die->empty(); })) {
          return graph_.empty();
        }
        combinations *= count_rolls<W>(wheels[i].pool);
      } else {
        wheels[i].table = table(die);
        if (wheels[i].table->empty()) return graph_.empty();
        combinations *= static_cast<double>(wheels[i].table->size());
      }
    }
    Branches<W> branches(*this, where);
    if (combinations >= fewest_traced_branches) {
      Arguments<W> solved;
      for (const Wheel<W>& wheel : wheels)
        solved.push_back(wheel.table ? std::vector{Dice<W>{1, wheel.table, {}}} : wheel.pool);
      if (solve_traced(solved, body, highest_first, combinations, branches, budget_)) return branches.finish();
      body.chosen({dice::Method::Way::enumeration, combinations, 0, combinations});
    }
    if (!budget_.affords(steps_per_branch * combinations, 0)) {
      budget_.foresee(fmt::format("trying {} combinations of rolls", format_count(combinations)),
                      steps_per_branch * combinations, 0);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (!wheels[i].table) wheels[i].rolls = make_rolls<W>(wheels[i].pool, highest_first, budget_);
      wheels[i].restart(drawn[i]);
    }

    Reporter reporter(budget_, reporting_, combinations);
    const W one = weight_of<W>(1);
    if (count == 0) {
      branches.add(body.run({}, 0), one, one);
      return branches.finish();
    }
    wheels.back().slower = one;
    for (std::size_t changed = count;;) {
      for (std::size_t i = changed - 1; i > 0; --i) wheels[i - 1].slower = wheels[i].slower * *wheels[i].weight;
      budget_.spend(steps_per_branch);
      branches.add(body.run({drawn.data(), count}, changed), *wheels[0].weight, wheels[0].slower);
      reporter.count_branch();
      for (changed = 1; !wheels[changed - 1].next(drawn[changed - 1]); ++changed) {
        if (changed == count) return branches.finish();
        wheels[changed - 1].restart(drawn[changed - 1]);
      }
    }
  });
}

template dice::Die EngineOver<Real>::expand(std::span<const dice::Argument>, dice::Body&, bool, Span);
template dice::Die EngineOver<Natural>::expand(std::span<const dice::Argument>, dice::Body&, bool, Span);

}  // namespace oddsmith::exact
