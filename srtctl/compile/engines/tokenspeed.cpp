#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

/// TokenSpeed opens a block of ports above each port that it is given. So the workers on one node get ports that are
/// far apart.
void launch_tokenspeed(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  const int port = 10000 + 1024 * worker.leader().gpus.front();
  const int rendezvous = kRendezvousPort + 8 * worker.leader().gpus.front();
  launch.add({"python3", "-m", "dynamo.tokenspeed", "--model", job.model.for_workers(), "--served-model-name",
              job.served_model, "--host", job.address_of(process.node)});
  launch.flag("--port", port);
  launch.flag("--dist-init-addr", job.endpoint(worker.leader().node, rendezvous));
  launch.flag("--nnodes", static_cast<int>(worker.slots.size()));
  launch.flag("--node-rank", process.rank);
  launch.add(launch.mode_flag());
  if (worker.is("prefill")) launch.flag("--disaggregation-bootstrap-port", process.bootstrap);
  launch.add_args({"model", "served-model-name"});
  if (!launch.is_leader()) return;
  step.ports["rendezvous"] = rendezvous;
  if (worker.is("prefill")) step.ports["bootstrap"] = process.bootstrap;
}

std::vector<ParallelSize> tokenspeed_sizes(const recipe::Role& role) {
  return given_sizes(role, {{"tensor-parallel-size"}});
}

constexpr const char* kTokenspeedLength = "synthetic-acceptance-length";

recipe::RoleChanges fix_tokenspeed_length(const recipe::Role& /*role*/, double length) {
  return {.args = {{kTokenspeedLength, yaml::make_plain(fmt::format("{:g}", length))},
                   {"sampling-backend", yaml::make_text("greedy")},
                   // The greedy sampler refuses to start with this switch.
                   {"enable-speculative-sampling", {}}}};
}

}  // namespace

extern constexpr Engine kTokenspeed{.kind = {.type = "tokenspeed",
                                             .frontends = "dynamo",
                                             .context_args = "max-model-len",
                                             .speculation = {sglang_draft, fix_tokenspeed_length, kTokenspeedLength}},
                                    .launch = launch_tokenspeed,
                                    .parallel_sizes = tokenspeed_sizes};

}  // namespace srtctl::compile
