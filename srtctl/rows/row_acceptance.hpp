#pragma once

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/rows/setting.hpp"

namespace srtctl::rows {

/// Gives a bound recipe the fixed acceptance length that its row must run at, or removes a length that the row must not
/// have. `variables` are the job's. Fails if the row needs a length that cannot be worked out.
Result<> settle_acceptance(yaml::Node& tree, const Setting& setting, const cluster::Cluster& cluster,
                           const TextMap& variables);

}  // namespace srtctl::rows
