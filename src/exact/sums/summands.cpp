#include "exact/sums/summands.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace oddsmith::exact {
namespace {

using dice::Die;
using dice::Node;
using dice::Operator;

constexpr int shortest_chain = 8;

/// Terms this small cannot overflow, in whatever order they are added.
bool is_modest(const Die& die) {
  constexpr dice::Outcome limit = dice::Outcome{1} << 30;
  return die->bounds.low > -limit && die->bounds.high < limit;
}

const dice::Binary* as_sum(const Node& node) {
  const auto* binary = node.as<dice::Binary>();
  const bool sum = binary != nullptr && (binary->op == Operator::add || binary->op == Operator::subtract);
  return sum && !node.open && is_modest(binary->left) && is_modest(binary->right) ? binary : nullptr;
}

const dice::Binary* as_inner_sum(const Die& die) {
  return die->handles == 1 && !die->attachment ? as_sum(*die) : nullptr;
}

bool starts_chain(const dice::Binary* sum) {
  for (int length = 1; sum != nullptr && length < shortest_chain; ++length) {
    sum = as_inner_sum(sum->left->depth >= sum->right->depth ? sum->left : sum->right);
  }
  return sum != nullptr;
}

}  // namespace

std::vector<Summand> summands(const Node& node) {
  if (node.depth < shortest_chain || !starts_chain(as_sum(node))) return {};
  std::vector<Summand> terms;
  boost::unordered_flat_map<std::pair<const Node*, bool>, std::size_t> places;
  std::vector<Summand> waiting;
  const auto take_apart = [&](const dice::Binary& sum, std::int64_t sign) {
    waiting.push_back({&sum.right, sum.op == Operator::add ? sign : -sign});
    waiting.push_back({&sum.left, sign});
  };
  for (take_apart(*as_sum(node), 1); !waiting.empty();) {
    const Summand term = waiting.back();
    waiting.pop_back();
    if (const auto* sum = as_inner_sum(*term.die)) {
      take_apart(*sum, term.count);
      continue;
    }
    const auto [place, fresh] = places.try_emplace({term.die->get(), term.count < 0}, terms.size());
    if (fresh) terms.push_back({term.die, 0});
    terms[place->second].count += term.count;
  }
  return terms;
}

}  // namespace oddsmith::exact
