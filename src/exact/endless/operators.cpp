// What each operator asks of its operands, to be known within a window.

#include "exact/endless/endless.hpp"
#include "exact/endless/kernels.hpp"
#include "exact/tables/operate.hpp"

namespace oddsmith::exact {
namespace {

Window around_zero(Edge magnitude) { return {-magnitude, magnitude}; }

/// The least distance from 0 of an outcome that is not 0.
Edge least_factor(const Window& reach) { return std::max<Edge>({reach.low, -reach.high, 1}); }

}  // namespace

template <class W>
std::pair<Part<W>, Part<W>> Endless<W>::terms_of(const dice::Binary& binary, bool subtracted, const Window& window) {
  const auto as_added = [&](const Window& right) { return subtracted ? -right : right; };
  const Window for_left = window.less(as_added(reach(binary.right)));
  const Window for_right = as_added(window.less(reach(binary.left)));
  const Part<W> left = part(binary.left, for_left);
  const Part<W> right = part(binary.right, for_right);
  if (for_left.within(reach(binary.left)).closed() && for_right.within(reach(binary.right)).closed())
    return {left, right};

  // The terms pull against each other without end. Each is followed far enough to carry the other across the window.
  const auto further = [&](const Die& die, const Window& wanted, const Window& enough) {
    const Window open = wanted.within(reach(die));
    const Window closed = enough.within(open);
    Spread wide{part(die, closed)};
    wide.below = open.open_below() && wide.part.table->low() <= closed.low;
    wide.above = open.open_above() && wide.part.table->high() >= closed.high;
    return cut_off(wide, die->where);
  };
  const Window a = Window::of(*left.table);
  const Window b = as_added(Window::of(*right.table));
  return {further(binary.left, for_left, window.less(b).hull(a) + Window{-1, 1}),
          further(binary.right, for_right, as_added(window.less(a).hull(b) + Window{-1, 1}))};
}

template <class W>
std::pair<Window, Window> Endless<W>::operand_windows(const dice::Binary& binary, const Window& window) {
  const Window a = reach(binary.left);
  const Window b = reach(binary.right);
  const Edge most = window.magnitude() + 1;
  switch (binary.op) {
    case Operator::multiply:
      return {around_zero(extended::ceil(most / least_factor(b))), around_zero(extended::ceil(most / least_factor(a)))};
    case Operator::divide:
      if (b.low > 0 && b.closed()) return {(window + Window{-1, 1}) * b, {}};
      return {around_zero(most * std::max<Edge>(b.magnitude(), 1)), around_zero(a.magnitude() + 1)};
    case Operator::remainder: return {{}, around_zero(a.magnitude() + 1)};
    case Operator::power:
      return {around_zero(extended::ceil(extended::pow(most, 1 / std::max<Edge>(b.low, 1))) + 1),
              a.low >= 0 ? Window{-1, 64} : Window{}};
    case Operator::minimum:
    case Operator::maximum: return {window, window};
    default: return {{-1, 1}, {-1, 1}};
  }
}

template <class W>
Part<W> Endless<W>::part_of(const dice::Binary& binary, const Window& window, Span where) {
  const Operator op = binary.op;
  if (dice::is_comparison(op)) {
    if (auto summed = series_comparison(binary)) return finished(std::move(*summed), window, {});
  }
  const auto [left, right] = [&]() -> std::pair<Part<W>, Part<W>> {
    if (op == Operator::add || op == Operator::subtract) return terms_of(binary, op == Operator::subtract, window);
    if (op == Operator::distance) return terms_of(binary, true, around_zero(window.high));
    if (dice::is_comparison(op)) return terms_of(binary, true, {-1, 1});
    const auto [for_left, for_right] = operand_windows(binary, window);
    return {part(binary.left, for_left), part(binary.right, for_right)};
  }();
  const Table<W>& a = *left.table;
  const Table<W>& b = *right.table;
  const Real error = left.error + right.error;
  if (op == Operator::power) return finished(saturated_power(a, b, budget_, where), window, error);
  if (op == Operator::multiply && a.low() >= 0 && b.low() >= 0) {
    return finished(clamped_product(a, b, outcome_at(window.high), budget_), window, error);
  }
  Part<W> result = finished(operate(op, a, b, budget_, where), window, error);
  if (op == Operator::add && left.error.is_zero()) result.unsure = (Window::of(a) + right.unsure).clamped(window);
  if (op == Operator::add && right.error.is_zero()) result.unsure = (left.unsure + Window::of(b)).clamped(window);
  return result;
}

#define INSTANTIATE(W) template Part<W> Endless<W>::part_of(const dice::Binary&, const Window&, Span);
INSTANTIATE(Real)
INSTANTIATE(Natural)
#undef INSTANTIATE

}  // namespace oddsmith::exact
