#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "exact/engine_over.hpp"
#include "exact/tables/mixer.hpp"

namespace oddsmith::exact {

/// Mixes the results of a call's branches, as they come, into one die.
template <class W>
class Branches {
 public:
  Branches(EngineOver<W>& engine, bool partial, Span where)
      : engine_(engine), partial_(partial), where_(where), numbers_(engine.budget()), mixed_(engine.budget()) {}

  /// The branch has the weight `weight * factor`.
  void add(dice::Branch&& branch, const W& weight, const W& factor) {
    if (branch.die) {
      add_die(std::move(branch.die), weight * factor);
    } else if (!branch.dropped) {
      numbers_.add(branch.number, weight, factor);
    } else {
      (branch.rejected ? rejected_ : dropped_) += weight * factor;
      loses_ = true;
    }
  }

  /// A solved Mixture, or the empty die. If a result is open or endless, a Mixture of the results, none of which it
  /// solves.
  Expanded finish();

 private:
  struct Part {
    dice::Die die;
    LongSum<W> share;
  };

  void add_die(dice::Die die, const W& weight);
  void mix_parts();
  Table<W> take_solved();
  dice::Die unsolved_mixture(W& kept);

  EngineOver<W>& engine_;
  bool partial_;
  Span where_;
  Accumulator<W> numbers_;
  boost::container::small_vector<Part, 12> parts_;                    ///< Distinct dice that are not in `mixed_` yet.
  boost::unordered_flat_map<const dice::Node*, std::size_t> places_;  ///< In `parts_`, once they are many.
  Mixer<W> mixed_;
  std::size_t waiting_bytes_ = 0;
  bool open_ = false;

  bool loses_ = false;  ///< Whether any branch is dropped or rejected, or a part of one.
  LongSum<W> dropped_;
  LongSum<W> rejected_;
  LongSum<W> to_dice_;  ///< The weight of the branches that gave dice.
};

extern template class Branches<Real>;
extern template class Branches<Natural>;

}  // namespace oddsmith::exact
