#include "exact/traced/kept_places.hpp"

#include "exact/keeps/keep.hpp"

namespace oddsmith::exact {

template <class W>
std::optional<Table<W>> solve_as_keep(const circuit::Trace& trace, const Arguments<W>& arguments, Budget& budget) {
  if (!trace.gives_numbers || trace.lost) return std::nullopt;
  const circuit::Circuit& circuit = trace.circuit;
  const bool is_sum = circuit[trace.root].kind == circuit::Kind::sum;
  if (is_sum && circuit[trace.root].number != 0) return std::nullopt;
  const circuit::Operands terms = is_sum ? circuit.copy_operands(trace.root) : circuit::Operands{{trace.root}};
  const std::size_t sorted = circuit[terms[0].id].source;
  const circuit::Source& source = circuit.sources()[sorted];

  std::vector<Outcome> times_kept(source.size);
  for (const auto& [id, times] : terms) {
    const circuit::Term& term = circuit[id];
    if (!term.reads_dice() || term.source != sorted) return std::nullopt;
    if (!std::ranges::equal(circuit.values(term.table), source.faces)) return std::nullopt;
    const std::span<Outcome> all = times_kept;
    for (Outcome& each : term.kind == circuit::Kind::tally ? all : all.subspan(term.number, 1)) each += times;
  }
  std::vector<dice::Keep::Run> runs;
  for (std::int64_t place = 0; place < source.size; ++place) {
    const Outcome times = times_kept[place];
    if (times < 0) return std::nullopt;
    if (times == 0) continue;
    if (place == 0 || times_kept[place - 1] != times) runs.push_back({place, 0, times});
    ++runs.back().count;
  }
  if (runs.empty()) return std::nullopt;

  std::vector<Dice<W>> pool;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if ((source.arguments >> i & 1) != 0) pool.insert(pool.end(), arguments[i].begin(), arguments[i].end());
  }
  return keep<W>(pool, Places(runs, source.size, {}), budget);
}

template std::optional<Table<Real>> solve_as_keep(const circuit::Trace&, const Arguments<Real>&, Budget&);
template std::optional<Table<Natural>> solve_as_keep(const circuit::Trace&, const Arguments<Natural>&, Budget&);

}  // namespace oddsmith::exact
