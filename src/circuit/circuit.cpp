// How a circuit stores its terms, tables and sources.

#include "circuit/circuit.hpp"

#include <bit>

namespace oddsmith::circuit {

namespace {

/// Beyond these, looking a term up misses the processor's caches.
constexpr std::size_t most_cached_terms = 20'000;

}  // namespace

Circuit::Circuit(std::vector<Source> arguments, Budget& budget)
    : budget_(budget), sources_(std::move(arguments)), arguments_(sources_.size()), memory_(budget) {
  for (std::size_t i = 0; i < arguments_; ++i) sources_[i].arguments = Set{1} << i;
  terms_.reserve(256);
  operands_.reserve(512);
  constant(0);
  constant(1);
}

std::optional<std::size_t> Circuit::source_of(Set arguments) {
  const auto known = std::ranges::find(sources_, arguments, &Source::arguments);
  if (known != sources_.end()) return known - sources_.begin();
  if (sources_.size() == most_sources) return std::nullopt;
  Source all{{}, 0, arguments};
  for (Set rest = arguments; rest != 0; rest &= rest - 1) {
    const Source& part = sources_[std::countr_zero(rest)];
    std::vector<Outcome> faces;
    std::ranges::set_union(all.faces, part.faces, std::back_inserter(faces), std::greater{});
    all.faces = std::move(faces);
    all.size += part.size;
  }
  sources_.push_back(std::move(all));
  return sources_.size() - 1;
}

std::optional<std::size_t> Circuit::add_source(Source source) {
  if (sources_.size() == most_sources) return std::nullopt;
  source.arguments = Set{1} << sources_.size();
  sources_.push_back(std::move(source));
  return sources_.size() - 1;
}

void Circuit::charge_memory() {
  // Terms count twice, for the marks that others keep on them.
  memory_.resize(2 * terms_.capacity() * sizeof(Term) + operands_.capacity() * sizeof(Operand) +
                 values_.capacity() * sizeof(Outcome) + tables_.capacity() * sizeof(Slice) + term_ids_.bytes());
}

TableId Circuit::table(std::span<const Outcome> all) {
  spend(20 + 4 * all.size());
  std::uint64_t hash = all.size();
  for (const Outcome value : all) hash = Interner::mix(hash, value);
  const TableId id =
      table_ids_.find_or_add(hash, [&](TableId known) { return std::ranges::equal(values(known), all); });
  if (id == tables_.size()) {
    const auto [low, high] = std::ranges::minmax(all);
    tables_.push_back({values_.size(), all.size(), low, high});
    values_.insert(values_.end(), all.begin(), all.end());
    charge_memory();
  }
  return id;
}

Id Circuit::leaf(Kind kind, Outcome number) {
  if (kind == Kind::constant && number == 0 && !terms_.empty()) return zero;
  std::array<Id, 64>& small = small_leaves_[static_cast<std::size_t>(kind)];
  const bool is_small = static_cast<std::uint64_t>(number) < small.size();
  if (is_small && small[number] != zero) return spend(3), small[number];
  Term term{.kind = kind, .number = number};
  if (kind != Kind::slot) term.low = term.high = number;
  const Id id = intern(term, {});
  if (is_small) small[number] = id;
  return id;
}

Id Circuit::intern(Term term, std::span<const Operand> operands) {
  if (term.kind > Kind::datum) {
    if (term.fixed()) return constant(term.low);
    if (!term.bounded()) term.low = dice::lowest_outcome, term.high = dice::highest_outcome;
  }
  spend((terms_.size() < most_cached_terms ? 25 : 150) + 8 * operands.size());
  const std::uint64_t head = static_cast<std::uint64_t>(term.kind) | static_cast<std::uint64_t>(term.op) << 8 |
                             std::uint64_t{term.source} << 16 | std::uint64_t{term.table} << 32;
  std::uint64_t hash = Interner::mix(Interner::mix(0, head), term.number);
  for (const Operand& operand : operands)
    hash = std::rotl(hash, 23) * 5 + operand.id + (std::uint64_t(operand.times) << 32);
  hash = Interner::mix(hash, 0);
  const Id id = term_ids_.find_or_add(hash, [&](Id known) {
    const Term& other = terms_[known];
    return other.kind == term.kind && other.op == term.op && other.source == term.source && other.table == term.table &&
           other.number == term.number && std::ranges::equal(this->operands(known), operands);
  });
  if (id != terms_.size()) return id;

  std::uint64_t order = head;
  for (const Operand& operand : operands) {
    const Term& part = terms_[operand.id];
    term.pending |= part.pending;
    term.sources |= part.sources;
    term.depth = std::max(term.depth, part.depth + 1);
    if (part.pending) order = Interner::mix(order + part.table, part.order + operand.times);
  }
  if (term.pending && !term.reads_dice()) term.order = order | std::uint64_t{1} << 63;
  term.first = operands_.size();
  term.count = operands.size();
  const bool grows = terms_.size() == terms_.capacity() || operands_.size() + operands.size() > operands_.capacity();
  operands_.insert(operands_.end(), operands.begin(), operands.end());
  terms_.push_back(term);
  if (grows) charge_memory();
  return id;
}

bool Circuit::follows(Id id, Id& die) const {
  if (terms_[id].kind == Kind::constant) return true;
  if (terms_[id].kind == Kind::sum && terms_[id].count == 1) id = operand(id, 0);
  if (terms_[id].kind != Kind::place) return false;
  if (die == zero) die = id;
  return terms_[die].order == terms_[id].order;
}

Outcome Circuit::value_at(Id id, std::size_t face) const {
  const Term& term = terms_[id];
  if (term.kind == Kind::constant) return term.number;
  if (term.kind == Kind::place) return values(term.table)[face];
  const Operand& only = operands(id)[0];
  return wrapped(term.number, only.times, values(terms_[only.id].table)[face]);
}

void Marks::grow() {
  shift_ -= mask_ < 4096 ? 2 : 1;
  mask_ = ~std::uint64_t{0} >> shift_;
  for (const Mark& mark : std::exchange(marks_, std::vector<Mark>(mask_ + 1))) {
    if (mark.era == era_) marks_[place_of(mark.id)] = mark;
  }
}

std::vector<Id> terms_under(const Circuit& circuit, Id root) {
  std::vector<bool> needed(root + 1);
  needed[root] = true;
  std::vector<Id> ids;
  for (Id id = root + 1; id-- > 0;) {
    if (!needed[id]) continue;
    ids.push_back(id);
    for (const Operand& operand : circuit.operands(id)) needed[operand.id] = true;
  }
  std::ranges::reverse(ids);
  return ids;
}

}  // namespace oddsmith::circuit
