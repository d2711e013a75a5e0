#pragma once

#include <functional>

#include "base/budget.hpp"
#include "oddsmith/distribution.hpp"

namespace oddsmith::exact {

/// The distribution of `group(outcome)`, over the listed outcomes. It is exact if the original is.
Distribution regrouped(const Distribution& distribution, const std::function<std::int64_t(std::int64_t)>& group,
                       Budget& budget);

/// Of a distribution whose unlisted chance may belong to any outcome: those that are sure to 1e-9, less the rarest,
/// up to 1e-12 in all.
Distribution worth_listing(const Distribution& distribution);

}  // namespace oddsmith::exact
