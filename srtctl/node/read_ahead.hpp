#pragma once

// An engine maps its weights and touches them piece by piece, which is slow on a network file system. Reading them in
// order while the containers start puts them in the page cache.

#include <thread>

#include "srtctl/record/job_directory.hpp"

namespace srtctl::node {

/// Reads the weights in `folder` if they fit in free memory, until the job serves or the thread is asked to stop. Those
/// on the node's own disk are read only with `even_if_local`. What came of it goes to `logs/read_ahead_NODE.out`.
std::jthread read_ahead(const Path& folder, bool even_if_local, const record::JobDirectory& job,
                        const std::string& node);

}  // namespace srtctl::node
