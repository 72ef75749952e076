#pragma once

#include "srtctl/record/job_directory.hpp"

namespace srtctl::node {

/// One agent runs on each node of a job, until SIGTERM. It checks the node, prints a report, and then a heartbeat each
/// second, which the launcher carries to the supervisor. It starts no process for anybody.
Result<> run_agent(const record::JobDirectory& job);

}  // namespace srtctl::node
