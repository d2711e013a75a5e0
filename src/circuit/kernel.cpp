#include "circuit/kernel.hpp"

#include <bit>
#include <limits>

namespace oddsmith::circuit {
namespace {

/// A fixed count and no aliasing let the compiler vectorise this.
template <std::size_t Count, class Lane, class Value>
[[gnu::noinline]] void fill(Lane* __restrict out, const Lane* a, const Lane* b, const Lane* c, Value value) {
  for (std::size_t i = 0; i < Count; ++i) out[i] = value(a[i], b[i], c[i]);
}

}  // namespace

Kernel::Kernel(Circuit& circuit, Id root) : circuit_(circuit) {
  for (const Source& argument : circuit.sources().first(circuit.arguments())) {
    starts_.push_back(std::exchange(width_, width_ + argument.size));
  }
  Marks slots;
  for (const Id id : terms_under(circuit, root)) {
    const Term term = circuit[id];
    reach_ = std::max({reach_, term.high, -(term.low + 1)});
    if (!term.reads_dice()) continue;
    auto reading = std::ranges::find(readings_, term.source, &Reading::source);
    if (reading == readings_.end()) reading = readings_.insert(reading, {term.source, {}});
    reading->inputs.emplace_back(inputs_, id);
    slots.set(id, inputs_++);
  }
  Compiler compiler(circuit);
  compiler.start(inputs_ = std::max<std::size_t>(inputs_, 1), std::move(slots));
  result_ = compiler.compile(root);
  slots_ = compiler.slots();
  code_ = std::move(compiler.code);
}

double Kernel::steps(const Circuit& circuit, Id root) {
  double steps = 0;
  for (const Source& argument : circuit.sources().first(circuit.arguments())) steps += 2.0 * argument.size;
  for (const Id id : terms_under(circuit, root)) {
    const Term& term = circuit[id];
    steps += term.kind == Kind::binary  ? 5
             : term.kind == Kind::tally ? 0.7 * circuit.sources()[term.source].size
             : term.kind == Kind::place ? 1
                                        : 0.2 * term.count;
  }
  return steps;
}

void Kernel::run(std::span<const Outcome> dice, std::span<Outcome> results) const {
  if (reach_ <= std::numeric_limits<std::int16_t>::max()) return run_in<std::int16_t>(dice, results);
  if (reach_ <= std::numeric_limits<std::int32_t>::max()) return run_in<std::int32_t>(dice, results);
  run_in<Outcome>(dice, results);
}

/// For each branch in turn, the place among the source's faces of each of its dice.
void Kernel::find_faces(std::size_t source, std::span<const Outcome> dice, std::vector<std::uint32_t>& faces) const {
  const Source& whole = circuit_.sources()[source];
  const Outcome top = whole.faces.front();
  const bool gapless = static_cast<std::uint64_t>(top) - whole.faces.back() == whole.faces.size() - 1;
  faces.resize(whole.size * lanes);
  std::uint32_t* next = faces.data();
  for (std::size_t branch = 0; branch < dice.size(); branch += width_) {
    for (Set rest = whole.arguments; rest != 0; rest &= rest - 1) {
      const std::size_t argument = std::countr_zero(rest);
      for (const Outcome face : dice.subspan(branch + starts_[argument], circuit_.sources()[argument].size)) {
        *next++ =
            gapless ? top - face : std::ranges::lower_bound(whole.faces, face, std::greater{}) - whole.faces.begin();
      }
    }
    if (source >= circuit_.arguments()) std::sort(next - whole.size, next);
  }
}

template <class Lane>
void Kernel::run_in(std::span<const Outcome> dice, std::span<Outcome> results) const {
  std::vector<Lane> slots(slots_ * lanes);
  const auto column = [&](std::size_t slot) { return slots.data() + slot * lanes; };
  std::vector<std::uint32_t> faces;
  for (std::size_t first = 0; first < results.size(); first += lanes) {
    const std::size_t count = std::min(lanes, results.size() - first);
    for (const Reading& reading : readings_) {
      find_faces(reading.source, dice.subspan(first * width_, count * width_), faces);
      const std::size_t size = circuit_.sources()[reading.source].size;
      for (const auto& [slot, id] : reading.inputs) {
        const Term& input = circuit_[id];
        const Outcome* table = circuit_.values(input.table).data();
        const std::size_t places = input.kind == Kind::place ? 1 : size;
        Lane* out = column(slot);
        for (std::size_t lane = 0; lane < count; ++lane) {
          std::uint64_t sum = 0;
          for (std::size_t i = 0; i < places; ++i) sum += table[faces[lane * size + input.number + i]];
          out[lane] = static_cast<Lane>(sum);
        }
      }
    }
    Lane* written = column(inputs_);
    for (const Instruction& step : code_) {
      with_action<Lane>(circuit_, step, [&](auto value) {
        fill<lanes>(written, column(step.a), column(step.b), column(step.c), value);
      });
      written += lanes;
    }
    std::copy_n(column(result_), count, results.begin() + first);
  }
}

}  // namespace oddsmith::circuit
