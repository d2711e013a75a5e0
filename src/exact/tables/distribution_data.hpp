#pragma once

#include <mutex>
#include <optional>

#include "exact/tables/table.hpp"
#include "oddsmith/distribution.hpp"
#include "oddsmith/means.hpp"

namespace oddsmith {

/// What a Distribution shares among its copies. One of the two tables is set.
struct Distribution::Data {
  /// The outcomes that are left out on one side.
  struct Tail {
    bool endless = false;
    Probability chance;
    exact::Natural count;  ///< Beside `counts`, whose total includes it.
  };

  exact::SharedTable<exact::Real> chances;  ///< Its total is 1, tails included.
  exact::SharedTable<exact::Natural> counts;
  Tail below;
  Tail above;
  std::optional<Means> whole;  ///< Where the tables list only a part. Fractions are in base 10.

  // Worked out on first use.
  template <class Value>
  struct Lazy {
    template <class Make>
    const Value& get(Make make) const {
      std::call_once(once, [&] { value = make(); });
      return value;
    }
    mutable std::once_flag once;
    mutable Value value;
  };
  struct Moments {
    double mean;
    double sd;
  };
  /// The total of the counts, with its small primes taken out. There is seldom any rest.
  struct Factors {
    std::vector<std::pair<unsigned long, unsigned long>> powers;  ///< Each prime with its exponent.
    exact::Natural rest;
  };
  Lazy<Factors> factors;
  Lazy<std::vector<Probability>> rounded_counts;
  Lazy<std::vector<double>> values;
  Lazy<Moments> moments;
};

namespace exact {

/// The distribution of a whole table, which it shares where it can.
Distribution distribution_of(SharedTable<Real> table);
Distribution distribution_of(SharedTable<Natural> table);

}  // namespace exact
}  // namespace oddsmith
