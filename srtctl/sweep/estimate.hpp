#pragma once

#include "srtctl/sweep/packed_job.hpp"

namespace srtctl::sweep {

/// Estimates what `jobs` will cost, from the completed jobs with the same servers in their output folder. Empty if
/// there are no such jobs.
std::string describe_estimate(const std::vector<PackedJob>& jobs, job::Sharing sharing);

}  // namespace srtctl::sweep
