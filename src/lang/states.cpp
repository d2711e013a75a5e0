// Endless play. With no depth limit, a recursive call that rolls is not run: it becomes a State node, one for each
// distinct call. The exact engine unfolds the states that can be reached into a Markov chain, and the sampler those
// that its trials reach.

#include <boost/unordered/unordered_flat_set.hpp>

#include "lang/frame.hpp"

namespace oddsmith::lang {

class Interpreter::StateCall : public dice::State::Call {
 public:
  StateCall(Interpreter& interpreter, const Interpreter::Call& call, StateShape& shape)
      : closure_(std::in_place, interpreter, call, Position{1, false}), where_(call.where), shape_(shape) {}

  const dice::Die& unfold() override {
    if (die_) return die_;
    if (unfolding_) {
      fail(where_, "this call needs its own outcomes before it can have any",
           "in endless play, give a recursive call back as the result, or add to it; carry the rest in parameters");
    }
    const Swap unfolding(unfolding_, true);
    die_ = closure_->within([&] { return run(closure_->interpreter, closure_->call); });
    closure_.reset();
    return die_;
  }

 private:
  dice::Die run(Interpreter& interpreter, const Interpreter::Call& call) {
    const std::size_t first_made = interpreter.unprobed_states_.size();
    const Value value = interpreter.expand(call);
    if (value.die()->empty()) {
      fail(call.where, "no roll of this call gives a result", "in endless play every call needs one");
    }
    const Shapes& shapes = interpreter.operations_.shapes;
    shape_.shared().shape = shapes.join(shape_.shared().shape, Shapes::of(value), where_);
    if (value.shape() == unknown_shape) share_shape(value.die(), interpreter, first_made);
    if (shape_.shared().taken_for_numbers && !shapes[shape_.shared().shape].is_number()) fail_late_shape(where_);
    return value.die();
  }

  /// This state only leads to others, so it gives whatever they turn out to. A simulation keeps the branches of its
  /// calls to itself, and then they are taken to be the states that were made on the way and still have no shape.
  void share_shape(const dice::Die& die, Interpreter& interpreter, std::size_t first_made) {
    const auto share_with = [&](const dice::Node& state, bool only_if_unknown) {
      StateShape& mine = shape_.shared();
      StateShape& theirs = static_cast<StateCall&>(*state.as<dice::State>()->call).shape_.shared();
      if (&mine == &theirs || (only_if_unknown && theirs.shape != unknown_shape)) return;
      mine.shape = interpreter.operations_.shapes.join(mine.shape, theirs.shape, where_);
      mine.taken_for_numbers |= theirs.taken_for_numbers;
      theirs.same_as = &mine;
    };
    const std::deque<dice::Die>& made = interpreter.unprobed_states_;
    boost::unordered_flat_set<const dice::Node*> seen;
    for (std::vector<const dice::Node*> waiting{die.get()}; !waiting.empty();) {
      const dice::Node& node = *waiting.back();
      waiting.pop_back();
      if (node.as<dice::State>() != nullptr) {
        share_with(node, false);
      } else if (node.as<dice::Expansion>() != nullptr) {
        for (; first_made < made.size(); ++first_made) share_with(*made[first_made], true);
      } else {
        dice::for_each_operand(node.recipe, [&](const dice::Die& operand) {
          if (operand->open && seen.insert(operand.get()).second) waiting.push_back(operand.get());
        });
      }
    }
  }

  std::optional<Closure> closure_;
  Span where_;
  StateShape& shape_;
  dice::Die die_;
  bool unfolding_ = false;
};

Value Interpreter::state(const Call& call) {
  Context& context = *context_;
  Context::Facts& facts = context.facts(call.function);
  if (facts.states == nullptr) facts.states = &state_shapes_.emplace_back();
  const Memo::Key key = memo_key(call, *facts.effects);
  const bool has_shapes = tree_.labels.size() != 0 || !tree_.tuples.empty();
  const auto shape = [&] { return facts.states->shared().shape; };
  const auto shape_is_open = [&] { return shape() == unknown_shape || shape() == zero_shape; };

  dice::Die die;
  if (const Memo::Entry* known = context.states.find(key)) {
    die = known->result.die();
  } else {
    die = operations_.graph.unique(dice::State{std::make_shared<StateCall>(*this, call, *facts.states)},
                                   dice::Bounds::unknown(), call.where);
    context.states.store(key, 0, {Value(die)});
    if (has_shapes && (probing_ || shape_is_open())) unprobed_states_.push_back(die);
  }
  if (!has_shapes) return Value(std::move(die));

  // Whether this is a number, a label or a tuple shows only when some state gives a result, so look for one.
  if (!probing_) {
    const Swap probing(probing_, true);
    for (; shape_is_open() && !unprobed_states_.empty(); unprobed_states_.pop_front()) {
      unprobed_states_.front()->as<dice::State>()->call->unfold();
    }
    unprobed_states_.clear();
    facts.states->shared().taken_for_numbers |= shape_is_open();
  }
  return Value(std::move(die), shape_is_open() ? unknown_shape : shape());
}

}  // namespace oddsmith::lang
