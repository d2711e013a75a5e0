#pragma once

#include <functional>

#include "base/budget.hpp"
#include "oddsmith/distribution.hpp"

namespace oddsmith::exact {

/// The distribution of `group(outcome)`, over the listed outcomes. It is exact if the original is.
Distribution regrouped(const Distribution& distribution, const std::function<std::int64_t(std::int64_t)>& group,
                       Budget& budget);

}  // namespace oddsmith::exact
