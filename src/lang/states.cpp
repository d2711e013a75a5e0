// Endless play. With no depth limit, a recursive call that rolls is not run: it becomes a State node, one for each
// distinct call. The exact engine unfolds the states that can be reached into a Markov chain, and the sampler those
// that its trials reach.

#include "lang/frame.hpp"

namespace oddsmith::lang {

class Interpreter::StateCall : public dice::State::Call {
 public:
  StateCall(Interpreter& interpreter, const Interpreter::Call& call)
      : closure_(std::in_place, interpreter, call, Position{1, false}), where_(call.where) {}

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
  static dice::Die run(Interpreter& interpreter, const Interpreter::Call& call) {
    const Value value = interpreter.expand(call);
    if (value.die()->empty()) {
      fail(call.where, "no roll of this call gives a result", "in endless play every call needs one");
    }
    ShapeId& shape = interpreter.context_->facts(call.function).state_shape;
    shape = interpreter.operations_.shapes.join(shape, Shapes::of(value), call.where);
    return value.die();
  }

  std::optional<Closure> closure_;
  Span where_;
  dice::Die die_;
  bool unfolding_ = false;
};

Value Interpreter::state(const Call& call) {
  Context& context = *context_;
  const Context::Facts& facts = context.facts(call.function);
  const Memo::Key key = memo_key(call, *facts.effects);
  const bool has_shapes = tree_.labels.size() != 0 || !tree_.tuples.empty();
  const auto shape_is_open = [&] { return facts.state_shape == unknown_shape || facts.state_shape == zero_shape; };

  dice::Die die;
  if (const Memo::Entry* known = context.states.find(key)) {
    die = known->result.die();
  } else {
    die = operations_.graph.unique(dice::State{std::make_shared<StateCall>(*this, call)}, dice::Bounds::unknown(),
                                   call.where);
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
  }
  return Value(std::move(die), shape_is_open() ? unknown_shape : facts.state_shape);
}

}  // namespace oddsmith::lang
