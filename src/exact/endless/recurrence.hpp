#pragma once

#include <optional>
#include <span>

#include "base/budget.hpp"
#include "exact/weights/big.hpp"

namespace oddsmith::exact {

/// Of a series t(0), t(1), ...: the sums of t(k), of k t(k), and of k^2 t(k).
struct SeriesSums {
  mpq_class plain;
  mpq_class first;
  mpq_class second;
};

/// Sums a converging series that obeys a linear recurrence whose order is at most half the number of `terms` given,
/// which therefore determine it. None if the order turns out too high to be worth the work.
std::optional<SeriesSums> sum_series(std::span<const mpz_class> terms, Budget& budget);

}  // namespace oddsmith::exact
