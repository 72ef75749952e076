#pragma once

#include "srtctl/plan/plan.hpp"
#include "srtctl/power/package/manifest.hpp"

namespace srtctl::power {

/// The GPUs of the plan's workers, and a window for each concurrency.
Expectations expectations_of(const plan::Plan& plan);

/// The manifest of a package that has no samples yet. The plan has a GPU leg.
Json first_manifest(const plan::Plan& plan);

}  // namespace srtctl::power
