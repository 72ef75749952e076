#pragma once

// What workers and frontends need in order to be part of Dynamo, and what runs in their containers first.

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// `ETCD_ENDPOINTS` and `NATS_SERVER`.
TextMap discovery_environment(const Job& job);

/// Those, the planes and tracing. `component` is a role or "frontend".
TextMap dynamo_environment(const Job& job, std::string_view component);

void add_setup_script(const Job& job, plan::Step& step);

/// Does nothing unless the job installs Dynamo.
void add_dynamo_install(const Job& job, plan::Step& step);

/// Warns of a Dynamo that would look for a NATS which the job does not start.
void lint_event_plane(Job& job);

}  // namespace srtctl::compile
