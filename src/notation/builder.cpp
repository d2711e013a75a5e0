#include "notation/builder.hpp"

namespace oddsmith::notation {
namespace {

class Continuation final : public dice::Body {
 public:
  explicit Continuation(Builder::Then then) : then_(std::move(then)) {}

  dice::Branch run(std::span<const dice::Drawn> arguments, std::size_t) override { return then_(arguments); }
  std::shared_ptr<Body> capture() override { return std::make_shared<Continuation>(then_); }

 private:
  Builder::Then then_;
};

bool is(const Die& die, Outcome value) { return die->constant() && die->bounds.low == value; }

}  // namespace

Die Builder::binary(Operator op, const Die& left, const Die& right) const {
  if ((op == Operator::add || op == Operator::subtract) && is(right, 0)) return left;
  if ((op == Operator::multiply || op == Operator::divide) && is(right, 1)) return left;
  if ((op == Operator::add && is(left, 0)) || (op == Operator::multiply && is(left, 1))) return right;
  return graph.binary(op, left, right, where);
}

bool Builder::can_show(const Die& die, const Staircase& set) const {
  const dice::Bounds image = set.image(die->bounds);
  if (image.high == 0 || image.low != 0 || die->as<dice::Range>() != nullptr) return image.high != 0;
  return solver.outcomes(graph.lookup(die, set, where)).back() != 0;
}

Die Builder::expand(std::span<const dice::Argument> arguments, Then then) const {
  Continuation body(std::move(then));
  return solver.expand(arguments, body, true, where);
}

Die Builder::given(const Die& die, std::function<Die(Outcome)> then) const {
  if (die->constant()) return then(die->bounds.low);
  const dice::Argument argument{die, dice::Argument::Reading::total};
  return expand({&argument, 1}, [then = std::move(then)](std::span<const dice::Drawn> drawn) {
    return dice::Branch{.die = then(drawn[0].total)};
  });
}

}  // namespace oddsmith::notation
