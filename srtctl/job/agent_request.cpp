#include "srtctl/job/agent_request.hpp"

#include "srtctl/base/random.hpp"
#include "srtctl/job/socket_guard.hpp"
#include "srtctl/plan/endpoints.hpp"

namespace srtctl::job {
namespace {

bool uses_path(const plan::Step& step, const std::string& path) {
  return step.image == path || std::ranges::any_of(step.mounts, [&](const plan::Mount& m) { return m.source == path; });
}

bool may_share_nodes(const plan::Plan& plan) {
  return !std::ranges::all_of(plan.sbatch, [](const TextMap& directives) {
    return is_one_of(directives.get("exclusive", "no"), {"", "topo"});
  });
}

/// The first shift is 0, so that a job that is alone gets the ports that `dry-run` shows. Each job tries the other
/// shifts in its own order. All shifts keep the usual ports below the range that the kernel hands out.
std::vector<int> port_shifts(const std::vector<int>& movable) {
  constexpr int kTries = 64;
  constexpr int kLeast = 100;
  constexpr int kRange = 3000;
  constexpr int kStride = 97;
  const int start = std::stoi(random_hex(4), nullptr, 16);
  std::vector<int> shifts{0};
  for (int attempt = 0; attempt < kTries && !movable.empty(); ++attempt) {
    const int shift = kLeast + (start + attempt * kStride) % kRange;
    if (std::in_range<std::uint16_t>(movable.back() + shift)) shifts.push_back(shift);
  }
  return shifts;
}

void request_ports(node::AgentRequest& request, const plan::Plan& plan) {
  // An engine takes a port for each of its ranks, counting from the one that it is given.
  constexpr int kPortsOfAnEngine = 8;
  request.port_span = plan.simulated ? 1 : kPortsOfAnEngine;
  // Ports move only on nodes that may be shared. On a node of the job's own, a process that holds a port is a leftover,
  // and may hold more than that port.
  if (request.may_share_nodes || (request.is_local && !plan.simulated))
    request.movable_ports = plan::movable_ports(plan);
  request.port_shifts = port_shifts(request.movable_ports);
  const auto has_foreign_client = [&](const plan::Step& step) { return is_foreign_client(plan, step); };
  if (has(request.movable_ports, plan.health.port) && std::ranges::any_of(plan.steps, has_foreign_client)) {
    request.api_port = plan.health.port;
    request.api_node = plan.health.node;
  }
}

void add_needs(node::NodeNeeds& needs, const node::AgentRequest& request, const plan::Plan& plan,
               const plan::Step& step) {
  if (step.kind == plan::StepKind::worker && !plan.simulated && plan.site.read_ahead != plan::ReadAhead::never)
    needs.weights = plan.model;
  for (const auto& [purpose, port] : step.ports) {
    if (port > 0) add_once(needs.ports, port);
  }
  for (const int port : step.other_ports) {
    if (has(request.movable_ports, port)) add_once(needs.ports, port);
  }
  for (const plan::RequiredPath& required : plan.required_paths) {
    if (request.is_local || uses_path(step, required.path)) add_once(needs.paths, required.path);
  }
}

}  // namespace

bool checks_clocks(const plan::Plan& plan, bool is_local) {
  return !is_local && plan.measures_power() && plan.telemetry->clock_sync_check;
}

bool follows_gpus(const plan::Plan& plan) {
  return std::ranges::any_of(plan.steps, [](const plan::Step& step) { return step.is(plan::Role::probe); });
}

node::AgentRequest agent_request(const plan::Plan& plan, bool is_local) {
  node::AgentRequest request{.password = random_hex(32),
                             .is_local = is_local,
                             .network_interface = plan.site.network_interface,
                             .check_clock = checks_clocks(plan, is_local),
                             .list_gpus = !plan.simulated,
                             .follow_gpus = follows_gpus(plan),
                             .may_share_nodes = !is_local && may_share_nodes(plan),
                             .reads_local_weights = plan.site.read_ahead == plan::ReadAhead::always};
  request_ports(request, plan);
  if (!is_local) request.names = plan::names_connected_to(plan);
  for (const plan::Host& host : plan.hosts) request.nodes[host.name];
  if (!is_local && plan.hosts.size() > 1) {
    request.head = plan.hosts[0].name;
    request.head_watcher = plan.hosts[1].name;
  }
  for (const plan::Step& step : plan.steps) {
    for (const std::string& name : step.nodes) add_needs(request.nodes[name], request, plan, step);
  }
  return request;
}

}  // namespace srtctl::job
