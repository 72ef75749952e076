#pragma once

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// Gives each worker its processes and ports, and the job its served model name.
void lay_out_processes(Job& job);

void add_workers(Job& job);

/// Makes each worker step that has an API ready only once it answers. Gives their names, for others to wait on.
Words await_workers(Job& job);

/// Whether the role's workers speak gRPC on their HTTP port.
bool speaks_grpc(const recipe::Role& role);

/// Where a worker is asked for its health, metrics and profiles: `address:port`.
std::string worker_endpoint(const Job& job, const Process& process);

}  // namespace srtctl::compile
