#include "lang/memo.hpp"

#include <boost/unordered/unordered_flat_set.hpp>

#include "base/hash.hpp"

namespace oddsmith::lang {
namespace {

struct Probe {
  explicit Probe(const Memo::Key& key) : key(key), hash(reinterpret_cast<std::uintptr_t>(key.function)) {
    hash = mix_hash(hash, key.circumstances);
    for (const Value& value : key.values) hash = mix_hash(hash, value.hash());
  }

  const Memo::Key& key;
  std::size_t hash;
};

struct Row {
  std::size_t hash;
  const Function* function;
  std::int64_t circumstances;
  std::vector<Value> values;
  Memo::Entry entry;
};

struct RowHash {
  using is_transparent = void;
  std::size_t operator()(const auto& row_or_probe) const { return row_or_probe.hash; }
};

struct RowEqual {
  using is_transparent = void;
  bool operator()(const Row& a, const Row& b) const {
    return a.function == b.function && a.circumstances == b.circumstances && a.values == b.values;
  }
  bool operator()(const Probe& probe, const Row& row) const {
    return probe.hash == row.hash && probe.key.function == row.function &&
           probe.key.circumstances == row.circumstances && std::ranges::equal(probe.key.values, row.values);
  }
};

/// Long sequences and dice count their own memory.
std::size_t footprint(const Value& value) {
  return sizeof(Value) + (value.is_sequence() ? 96 + 8 * std::min<std::size_t>(value.items().size(), 64) : 0);
}

}  // namespace

struct Memo::Table {
  boost::unordered_flat_set<Row, RowHash, RowEqual> rows;
  Reservation memory;
};

Memo::Memo(Budget& budget, Retention retention) : budget_(budget), retention_(retention) {}

Memo::~Memo() = default;

const Memo::Entry* Memo::find(const Key& key) const {
  if (!table_) return nullptr;
  const auto row = table_->rows.find(Probe(key));
  return row == table_->rows.end() ? nullptr : &row->entry;
}

void Memo::store(const Key& key, Entry entry) {
  // The second test sees the dice that only this memo keeps alive.
  const std::size_t limit = budget_.limits().bytes;
  const bool crowded = table_ && (table_->memory.bytes() > limit / 4 || budget_.free_bytes() < limit / 4);
  if (!table_ || (crowded && retention_ == Retention::while_room)) {
    table_ = std::make_unique<Table>();
    table_->memory = Reservation(budget_);
  }
  std::size_t bytes = 2 * sizeof(Row) + footprint(entry.result);
  for (const Value& value : key.values) bytes += footprint(value);
  table_->memory.grow(bytes);
  table_->rows.insert(
      {Probe(key).hash, key.function, key.circumstances, {key.values.begin(), key.values.end()}, std::move(entry)});
}

}  // namespace oddsmith::lang
