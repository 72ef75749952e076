#pragma once

#include "srtctl/record/job_directory.hpp"

namespace srtctl::power {

/// Gives a final manifest to the package of a job whose collector was killed outright. Does nothing if there is no
/// package, if it is final, or if its collector still runs.
Result<> close_abandoned_package(const record::JobDirectory& job);

}  // namespace srtctl::power
