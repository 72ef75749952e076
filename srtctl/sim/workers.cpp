#include "srtctl/sim/workers.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::sim {

net::Endpoint endpoint_of(const plan::Plan& plan, const plan::Step& step) {
  const plan::Host* host = step.nodes.empty() ? nullptr : plan.find_host(step.nodes.front());
  const int any_port = step.ports.empty() ? 0 : step.ports.begin()->second;
  return {host ? host->address : "", step.ports.get("http", step.ports.get("sys", any_port))};
}

std::vector<Worker> workers_of(const plan::Plan& plan) {
  std::vector<Worker> workers;
  for (const plan::Step& leader : plan.steps) {
    if (!leader.leads_a_worker()) continue;
    Worker& worker = workers.emplace_back(Worker{.leader = &leader, .endpoint = endpoint_of(plan, leader)});
    for (const plan::Step& step : plan.steps) {
      if (step.kind == leader.kind && step.role == leader.role && step.index == leader.index)
        worker.steps.push_back(&step);
    }
  }
  return workers;
}

void Roster::refresh(Seconds patience, const Callback& on_done) {
  if (workers_.empty()) return on_done();
  const auto open = std::make_shared<std::size_t>(workers_.size());
  for (Worker& worker : workers_) {
    const std::string url = net::http_url(worker.endpoint.address, worker.endpoint.port, kStatePath);
    client_.send({.url = url, .timeout = patience}, [&worker, open, on_done](const net::HttpResponse& response) {
      if (response.outcome != net::HttpResponse::Outcome::timed_out) {
        worker.state = parse_json(response.body).and_then(record_from_json<WorkerState>).value_or(WorkerState{});
      }
      if (--*open == 0) on_done();
    });
  }
}

}  // namespace srtctl::sim
