#include "lang/memo.hpp"

#include <boost/unordered/unordered_flat_set.hpp>
#include <deque>

#include "base/hash.hpp"

namespace oddsmith::lang {
namespace {

/// Long sequences and dice count their own memory.
std::size_t footprint(const Value& value) {
  return 2 * sizeof(Value) + (value.is_sequence() ? value.sequence().uncounted_bytes() : 0);
}

}  // namespace

Memo::Key::Key(const Function& function, std::span<const Value> arguments, std::span<const Slot> reads,
               const std::vector<Value>& variables)
    : function_(&function), arguments_(arguments), reads_(reads), variables_(variables), hash_(function.number) {
  for_each([&](const Value& value) { hash_ = mix_hash(hash_, value.hash()); });
}

/// Rows never move, and the values of all keys share one array, so that storing allocates next to nothing.
struct Memo::Table {
  struct Row {
    std::size_t hash;
    const Function* function;
    std::int64_t circumstances;
    std::size_t first_value;
    Entry entry;
  };
  struct Probe {
    const Key& key;
    std::int64_t circumstances;
    const std::vector<Value>& values;
    [[nodiscard]] std::size_t hash() const { return key.hash_ + circumstances; }
  };
  struct Hash {
    using is_transparent = void;
    std::size_t operator()(const Row* row) const { return row->hash; }
    std::size_t operator()(const Probe& probe) const { return probe.hash(); }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const Row* a, const Row* b) const { return a == b; }
    bool operator()(const Probe& probe, const Row* row) const {
      if (row->hash != probe.hash() || row->function != probe.key.function_) return false;
      bool same = row->circumstances == probe.circumstances;
      const Value* stored = probe.values.data() + row->first_value;
      probe.key.for_each([&](const Value& value) { same = same && value == *stored++; });
      return same;
    }
  };

  std::vector<Value> values;
  std::deque<Row> rows;
  boost::unordered_flat_set<const Row*, Hash, Equal> index;
  Reservation memory;
};

Memo::Memo(Budget& budget, Retention retention) : budget_(budget), retention_(retention) {}

Memo::~Memo() = default;

const Memo::Entry* Memo::find(const Key& key, std::int64_t circumstances) const {
  if (!table_) return nullptr;
  const auto row = table_->index.find(Table::Probe{key, circumstances, table_->values});
  return row == table_->index.end() ? nullptr : &(*row)->entry;
}

void Memo::store(const Key& key, std::int64_t circumstances, Entry entry) {
  // The second test sees the dice that only this memo keeps alive.
  const std::size_t limit = budget_.limits().bytes;
  const bool crowded = table_ && (table_->memory.bytes() > limit / 4 || budget_.free_bytes() < limit / 4);
  if (!table_ || (crowded && retention_ == Retention::while_room)) {
    table_ = std::make_unique<Table>();
    table_->memory = Reservation(budget_);
  }
  std::size_t bytes = sizeof(Table::Row) + 4 * sizeof(void*) + footprint(entry.result);
  key.for_each([&](const Value& value) { bytes += footprint(value); });
  table_->memory.grow(bytes);
  const std::size_t hash = Table::Probe{key, circumstances, table_->values}.hash();
  table_->rows.push_back({hash, key.function_, circumstances, table_->values.size(), std::move(entry)});
  key.for_each([&](const Value& value) { table_->values.push_back(value); });
  table_->index.insert(&table_->rows.back());
}

}  // namespace oddsmith::lang
