#pragma once

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/matrix/project.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// Translates a record under `clusters` in the runner file into the cluster file that applies to `row`.
cluster::Cluster cluster_from_record(const yaml::Node& record, const Project& project, const Row& row,
                                     Diagnostics& diagnostics);

/// Whether the cluster lets other jobs run on the node of a single-node row.
bool shares_single_nodes(const yaml::Node& record);

/// Returns the host path at which the record has staged the row's model, or an empty text. A copy on the nodes' own
/// disks is preferred. If `chosen_entry` is not empty, only that key of `models.entries` counts.
std::string checkpoint_in_record(const yaml::Node& record, const Row& row, const std::string& chosen_entry);

}  // namespace srtctl::matrix
