#pragma once

// What workers and frontends need in order to be part of Dynamo, and what runs in their containers first.

#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// `ETCD_ENDPOINTS` and `NATS_SERVER`.
TextMap discovery_environment(const Job& job);

/// The discovery variables, and those for Dynamo's planes and for tracing. `component` is a role or "frontend".
TextMap dynamo_environment(const Job& job, std::string_view component);

void add_setup_script(const Job& job, plan::Step& step);

/// Does nothing unless the job installs Dynamo.
void add_dynamo_install(const Job& job, plan::Step& step);

/// Warns if Dynamo would look for NATS in a job that does not start NATS.
void lint_event_plane(Job& job);

}  // namespace srtctl::compile
