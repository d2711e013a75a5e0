#include "play/chain.hpp"

#include "exact/engine_over.hpp"

namespace oddsmith::play {

class Chain::State final : public dice::State::Call {
 public:
  State(Chain& chain, Node node, Word scale) : chain_(chain), node_(node), scale_(scale) {}

  const dice::Die& unfold() override { return die_ ? die_ : die_ = chain_.unfold(node_, scale_); }

 private:
  Chain& chain_;
  Node node_;
  Word scale_;
  dice::Die die_;
};

dice::Die Chain::die_of(Node node, Word scale) {
  dice::Die& known = states_[{node, scale}];
  if (known) return known;
  memory_.grow(2 * sizeof(State) + 64);
  const dice::State state{std::make_shared<State>(*this, node, scale), dice::Unending::no_function};
  return known = world_.operations.graph.unique(state, dice::Bounds::unknown(), where_);
}

dice::Die Chain::coded(const lang::Value& result) {
  const dice::Branch branch = world_.operations.branch_of(result, encoding_, where_);
  return branch.die ? branch.die : world_.operations.graph.constant(branch.number);
}

dice::Die Chain::unfold(Node node, Word scale) {
  using enum dice::Operator;
  lang::Operations& operations = world_.operations;
  const auto scaled = [&](Word word) { return scale == 1 ? word : world_.boxes.apply(multiply, scale, word, where_); };
  const std::size_t place = policy_->places[node];
  const std::span<const Edge> edges = policy_->edges_of(place);
  std::vector<dice::Die> parts;
  for (const Edge& edge : edges) {
    const lang::Value offset = world_.boxes.open(scaled(edge.offset));
    const lang::Value rest =
        edge.to == the_end ? lang::Value() : lang::Value(die_of(edge.to, scaled(edge.scale)), encoding_);
    parts.push_back(coded(!rest.is_set()     ? offset
                          : edge.offset == 0 ? rest
                                             : operations.binary(add, offset, rest, where_)));
  }
  if (policy_->vertices[place].fork == Fork::sum) {
    const lang::Value copies(operations.graph.pool(static_cast<std::int64_t>(edges[0].weight), parts[0], where_),
                             encoding_);
    return operations.graph.pool(
        1, coded(edges.size() == 1 ? copies : operations.binary(add, copies, lang::Value(parts[1], encoding_), where_)),
        where_);
  }
  if (parts.size() == 1) return parts[0];
  if (world_.engine.has_counts()) {
    std::vector<mpq_class> chances;
    for (const Edge& edge : edges) chances.push_back(world_.fractions[edge.tag]);
    return static_cast<exact::EngineOver<exact::Natural>&>(world_.engine)
        .mixture(std::move(parts), in_proportion(chances), where_);
  }
  std::vector<exact::Real> chances;
  for (const Edge& edge : edges) chances.emplace_back(edge.weight);
  return static_cast<exact::EngineOver<exact::Real>&>(world_.engine)
      .mixture(std::move(parts), std::move(chances), where_);
}

std::vector<exact::Natural> in_proportion(std::span<const mpq_class> fractions) {
  mpz_class common = 1;
  for (const mpq_class& fraction : fractions) common = lcm(common, fraction.get_den());
  std::vector<exact::Natural> numbers;
  numbers.reserve(fractions.size());
  for (const mpq_class& fraction : fractions)
    numbers.push_back(exact::from_gmp(common / fraction.get_den() * fraction.get_num()));
  return numbers;
}

}  // namespace oddsmith::play
