#pragma once

// A frontend stands between the client and the workers. Each kind of frontend has one file in this folder, except that
// the routers in static_routers.cpp share theirs.

#include "srtctl/compile/flags.hpp"
#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

struct Frontend {
  std::string_view type;
  std::string_view log_name = "router";
  /// Completes a step that must serve on `step.ports["http"]`. It may add further steps.
  void (*launch)(Job& job, plan::Step& step, int node) = nullptr;
  /// Adds the checks that show that the workers are up to `job.plan.health`. It may also correct the awaited counts.
  void (*await)(Job& job) = nullptr;
};

extern const Frontend kDynamoFrontend;
extern const Frontend kTrtllmServe;
extern const Frontend kSglangRouter;
extern const Frontend kVllmRouter;
extern const Frontend kAtomesh;
extern const Frontend kSmg;
extern const Frontend kTilertRouter;
extern const Frontend kLlmd;

/// Adds the frontends, nginx and the health gate, and sets `job.api_node`. Gives the steps' names.
Words add_frontend(Job& job);

/// The step of nginx on the head node, balancing over `frontend_nodes`.
plan::Step nginx_step(Job& job, const std::vector<int>& frontend_nodes);

/// Adds `--host` and `--port`.
void flag_address(plan::Step& step);

plan::Probe api_probe(const Job& job, std::string path);
/// Awaits `/health` of every process that has an API.
void await_each_worker(Job& job);
/// Each process of `role` that has an API.
std::vector<const Process*> serving_processes(const Job& job, std::string_view role);

}  // namespace srtctl::compile
