#pragma once

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/rows/setting.hpp"

namespace srtctl::rows {

/// Gives a bound recipe the fixed acceptance length that its row must run at, or takes out one that it must not have.
/// `variables` are the job's. Fails if a length is due and cannot be worked out.
Result<> settle_acceptance(yaml::Node& tree, const Setting& setting, const cluster::Cluster& cluster,
                           const TextMap& variables);

}  // namespace srtctl::rows
