#include "dice/builder.hpp"

namespace oddsmith::dice {
namespace {

class Continuation final : public Body {
 public:
  Continuation(Builder::Then then, std::function<Die()> counted)
      : then_(std::move(then)), counted_(std::move(counted)) {}

  Branch run(std::span<const Drawn> arguments, std::size_t) override { return then_(arguments); }
  std::shared_ptr<Body> capture() override { return std::make_shared<Continuation>(then_, counted_); }
  Die counted() override { return counted_ ? counted_() : Die(); }
  [[nodiscard]] bool is_quick() const override { return counted_ != nullptr; }

 private:
  Builder::Then then_;
  std::function<Die()> counted_;
};

bool is_the_number(const Die& die, Outcome value) { return die->constant() && die->bounds.low == value; }

}  // namespace

Staircase complement(const Staircase& set) { return set.combined(Operator::equal, Staircase(0)); }

Die Builder::binary(Operator op, const Die& left, const Die& right) const {
  if ((op == Operator::add || op == Operator::subtract) && is_the_number(right, 0)) return left;
  if ((op == Operator::multiply || op == Operator::divide) && is_the_number(right, 1)) return left;
  if ((op == Operator::add && is_the_number(left, 0)) || (op == Operator::multiply && is_the_number(left, 1)))
    return right;
  return graph.binary(op, left, right, where);
}

bool Builder::can_show(const Die& die, const Staircase& set) const {
  const Bounds image = set.image(die->bounds);
  if (image.high == 0 || image.low != 0 || die->is<Range>()) return image.high != 0;
  return solver.outcomes(graph.lookup(die, set, where)).back() != 0;
}

Die Builder::only(const Die& die, const Staircase& set) const {
  if (!can_show(die, complement(set))) return die;
  const Die filtered = graph.filter(die, set, where);
  return filtered->bounds.low == filtered->bounds.high ? graph.constant(filtered->bounds.low) : filtered;
}

Die Builder::where_shown(const Die& die, const Staircase& set, const std::function<Die(const Die&)>& instead) const {
  if (!can_show(die, set)) return die;
  if (!can_show(die, complement(set))) return instead(die);
  const Die changed = instead(only(die, set));
  const Die unchanged = only(die, complement(set));
  return given(graph.lookup(die, set, where), [=](Outcome shown) { return shown != 0 ? changed : unchanged; });
}

Die Builder::expand(std::span<const Argument> arguments, Then then, std::function<Die()> counted) const {
  Continuation body(std::move(then), std::move(counted));
  return solver.expand(arguments, body, true, where);
}

Die Builder::given(const Die& die, std::function<Die(Outcome)> then) const {
  if (die->constant()) return then(die->bounds.low);
  const Argument argument{die, Argument::Reading::total};
  return expand({&argument, 1},
                [then = std::move(then)](std::span<const Drawn> drawn) { return Branch{.die = then(drawn[0].total)}; });
}

Die Builder::given_roll(const Die& pool, std::function<Die(std::span<const Outcome>)> then, bool only_sets) const {
  const Argument argument{pool, Argument::Reading::roll, only_sets};
  return expand({&argument, 1},
                [then = std::move(then)](std::span<const Drawn> drawn) { return Branch{.die = then(drawn[0].roll)}; });
}

}  // namespace oddsmith::dice
