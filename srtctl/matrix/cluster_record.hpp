#pragma once

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/matrix/project.hpp"
#include "srtctl/matrix/row.hpp"

namespace srtctl::matrix {

/// The cluster file that a record under `clusters` in the runner file stands for, as it applies to `row`.
cluster::Cluster cluster_from_record(const yaml::Node& record, const Project& project, const Row& row,
                                     Diagnostics& diagnostics);

/// The host path at which the record has staged the row's model, by preference on the nodes' own disks. May be empty.
std::string checkpoint_in_record(const yaml::Node& record, const Row& row);

}  // namespace srtctl::matrix
