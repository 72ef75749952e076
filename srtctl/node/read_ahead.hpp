#pragma once

// An engine maps its weights and touches them piece by piece, which is slow on a network file system. Reading them in
// order while the containers start puts them in the page cache.

#include <thread>

#include "srtctl/record/job_directory.hpp"

namespace srtctl::node {

/// Reads the weights in `folder`, if they fit into free memory. Reading stops when the job serves, or when the thread
/// is asked to stop. Weights on the node's own disk are read only with `even_if_local`. The outcome is logged in
/// `logs/read_ahead_NODE.out`.
std::jthread read_ahead(const Path& folder, bool even_if_local, const record::JobDirectory& job,
                        const std::string& node);

}  // namespace srtctl::node
