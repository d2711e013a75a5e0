#include "oddsmith/archive.hpp"

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstring>

#include "api/algebra/operation.hpp"
#include "exact/tables/distribution_data.hpp"
#include "lang/shape.hpp"
#include "oddsmith/simulation.hpp"

namespace oddsmith {
namespace {

using algebra::Operation;
using exact::Natural;
namespace rule = algebra::rule;

constexpr std::string_view release = ODDSMITH_VERSION;

// Each of these lists the members of a type once, for both writing and reading.
void members(auto& io, Fraction& it) { io(it.numerator, it.denominator); }
void members(auto& io, Location& it) { io(it.source, it.line, it.column, it.length, it.text); }
void members(auto& io, Note& it) { io(it.text, it.location); }
void members(auto& io, lang::Vocabulary& it) { io(it.labels, it.forms, it.has_cards); }
void members(auto& io, lang::Shape& it) { io(it.vocabulary, it.words, it.starts); }
template <class W>
void members(auto& io, exact::Table<W>& it) {
  io(it.outcomes, it.weights, it.total);
}
void members(auto& io, Distribution::Data::Tail& it) { io(it.endless, it.chance, it.count); }
void members(auto& io, Means& it) { io(it.mean, it.sd, it.exact_mean, it.exact_variance); }
void members(auto& io, Distribution::Data& it) { io(it.chances, it.counts, it.below, it.above, it.whole); }
void members(auto& io, Sample::Comparison& it) { io(it.exact, it.chances, it.fit); }
void members(auto& io, Sample& it) { io(it.counts, it.reach, it.mean_interval, it.comparison); }
void members(auto& io, Trials& it) { io(it.seed, it.ranges, it.ending); }
void members(auto& io, Assignment& it) { io(it.name, it.value); }
void members(auto& io, Output& it) {
  io(it.name, it.reading, it.distribution, it.denominator, it.fractions, it.shape, it.marginals, it.sample, it.settings,
     it.series, it.means);
}
void members(auto& io, Strategy::Option& it) { io(it.name, it.mean); }
void members(auto& io, Strategy::Position& it) { io(it.values, it.options, it.best); }
void members(auto& io, Strategy& it) {
  io(it.name, it.output, it.location, it.minimises, it.variables, it.positions, it.is_whole);
}
void members(auto& io, Report& it) { io(it.outputs, it.notes, it.exact, it.trials, it.means_only, it.strategies); }
void members(auto& io, Setting& it) { io(it.name, it.values, it.fractions); }
void members(auto& io, Sweep::Point& it) { io(it.value, it.exact); }
void members(auto& io, Sweep::Series& it) { io(it.name, it.is_share, it.points); }
void members(auto& io, std::pair<std::size_t, std::size_t>& it) { io(it.first, it.second); }
void members(auto& io, Sweep::Solution& it) {
  io(it.condition, it.series, it.target, it.holds, it.ranges, it.crossings, it.neighbours);
}
void members(auto& io, Sweep& it) {
  io(it.figure, it.variables, it.series, it.solutions, it.notes, it.game, it.exact, it.trials);
}
void members(auto& io, OutcomeSet& it) { io(it.ranges); }
void members(auto& io, rule::Faces& it) { io(it.outcomes, it.copies); }
void members(auto& io, rule::Solved& it) { io(it.table); }
void members(auto& io, rule::Notation& it) { io(it.text, it.dialect); }
void members(auto& io, rule::Count& it) { io(it.outcomes); }
void members(auto& io, rule::Explode& it) { io(it.on, it.depth); }
void members(auto& io, rule::Reroll& it) { io(it.on, it.once); }
void members(auto& io, rule::Map& it) { io(it.arguments, it.reading, it.answers); }
void members(auto& io, Operation& it) { io(it.rule, it.pool_size); }

template <class T>
concept Plain = std::is_trivially_copyable_v<T>;
template <class T>
concept Sequence = !Plain<T> && std::ranges::sized_range<T>;
template <class T>
concept Nullable = !Plain<T> && requires(T it) { *it; };

class Packer {
 public:
  Packer() { (*this)(std::string(release)); }
  void operator()(const auto&... values) { (put(values), ...); }

  std::string bytes;

 private:
  void put(const algebra::Rule& rule) {
    put<std::uint64_t>(rule.index());
    std::visit([this](const auto& kind) { put(kind); }, rule);
  }

  template <class T>
  void put(const T& value) {
    if constexpr (Plain<T>) {
      bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (Sequence<T>) {
      put<std::uint64_t>(value.size());
      for (const typename T::value_type& item : value) put(item);
    } else if constexpr (Nullable<T>) {
      put(static_cast<bool>(value));
      if (value) put(*value);
    } else if constexpr (std::is_same_v<T, Natural>) {
      Natural::Limb spare = 0;
      const auto limbs = value.limbs(spare);
      put(std::vector(limbs.begin(), limbs.end()));
    } else if constexpr (std::is_same_v<T, Distribution>) {
      put(value.data());
    } else {
      members(*this, const_cast<T&>(value));
    }
  }
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {
    if (const auto writer = take<std::string>(); writer != release) {
      throw Error(Error::Kind::input, "this was pickled by Oddsmith " + writer + ", and this is " ODDSMITH_VERSION,
                  "use one release throughout, or keep results with to_json()");
    }
  }
  void operator()(auto&... values) { (get(values), ...); }

  template <class T>
  T take() {
    T value{};
    get(value);
    return value;
  }

 private:
  void require(std::uint64_t bytes) const {
    if (bytes > rest_.size()) throw Error(Error::Kind::input, "this pickle is cut short");
  }

  void get(algebra::Rule& rule) {
    constexpr std::size_t kinds = std::variant_size_v<algebra::Rule>;
    const auto index = take<std::uint64_t>();
    if (index >= kinds) throw Error(Error::Kind::input, "this pickle is damaged");
    boost::mp11::mp_with_index<kinds>(index, [this, &rule](auto kind) { get(rule.emplace<kind>()); });
  }

  template <class T>
  void get(std::shared_ptr<const T>& pointer) {
    if (!take<bool>()) return;
    const auto made = std::make_shared<T>();
    get(*made);
    pointer = made;
  }

  template <class T>
  void get(T& value) {
    if constexpr (Plain<T>) {
      require(sizeof value);
      rest_.copy(reinterpret_cast<char*>(&value), sizeof value);
      rest_.remove_prefix(sizeof value);
    } else if constexpr (Sequence<T>) {
      const auto size = take<std::uint64_t>();
      require(size);
      value.resize(size);
      for (auto&& item : value) item = take<typename T::value_type>();
    } else if constexpr (Nullable<T>) {
      if (take<bool>()) value = take<typename T::value_type>();
    } else if constexpr (std::is_same_v<T, Natural>) {
      value = Natural::from_limbs(take<std::vector<Natural::Limb>>());
    } else if constexpr (std::is_same_v<T, Distribution>) {
      const auto data = std::make_shared<Distribution::Data>();
      get(*data);
      value = Distribution(data);
    } else {
      members(*this, value);
    }
  }

  std::string_view rest_;
};

std::string written(const auto& value) {
  Packer writer;
  writer(value);
  return std::move(writer.bytes);
}

}  // namespace

std::string save(const Output& output) { return written(output); }
std::string save(const Report& report) { return written(report); }
std::string save(const Strategy& strategy) { return written(strategy); }
std::string save(const Sweep& sweep) { return written(sweep); }
Output load_output(std::string_view bytes) { return Unpacker(bytes).take<Output>(); }
Report load_report(std::string_view bytes) { return Unpacker(bytes).take<Report>(); }
Strategy load_strategy(std::string_view bytes) { return Unpacker(bytes).take<Strategy>(); }
Sweep load_sweep(std::string_view bytes) { return Unpacker(bytes).take<Sweep>(); }

/// Each operation comes once, after its operands, which it names by their places. Nothing recurses.
std::string save(const Die& die) {
  Packer writer;
  boost::unordered_flat_map<const Operation*, std::uint64_t> places;
  for (std::vector<const Operation*> waiting{&die.operation()}; !waiting.empty();) {
    const Operation* operation = waiting.back();
    std::vector<std::uint64_t> operands;
    for (const Die& operand : operation->operands) {
      const auto place = places.find(&operand.operation());
      place == places.end() ? waiting.push_back(&operand.operation()) : operands.push_back(place->second);
    }
    if (waiting.back() != operation) continue;
    waiting.pop_back();
    if (places.emplace(operation, places.size()).second) writer(*operation, operands, !waiting.empty());
  }
  return std::move(writer.bytes);
}

Die load_die(std::string_view bytes) {
  Unpacker reader(bytes);
  std::vector<Die> dice;
  do {
    auto operation = std::make_shared<Operation>(algebra::Rule(), std::vector<Die>(), std::nullopt);
    reader(*operation);
    for (const auto place : reader.take<std::vector<std::uint64_t>>()) operation->operands.push_back(dice.at(place));
    dice.emplace_back(std::move(operation));
  } while (reader.take<bool>());
  return dice.back();
}

}  // namespace oddsmith
