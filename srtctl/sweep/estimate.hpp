#pragma once

#include "srtctl/sweep/packed_job.hpp"

namespace srtctl::sweep {

/// What `jobs` are likely to cost, going by the completed jobs of the same servers in their output folder. Empty
/// if there are none.
std::string describe_estimate(const std::vector<PackedJob>& jobs, job::Sharing sharing);

}  // namespace srtctl::sweep
