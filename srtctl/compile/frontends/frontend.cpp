#include "srtctl/compile/frontends/frontend.hpp"

#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/workers.hpp"
#include "srtctl/recipe/rules.hpp"

namespace srtctl::compile {
namespace {

const Frontend& frontend_named(std::string_view type) {
  static constexpr std::array kFrontends{&kDynamoFrontend, &kTrtllmServe, &kSglangRouter, &kVllmRouter,
                                         &kAtomesh,        &kSmg,         &kTilertRouter, &kLlmd};
  return **std::ranges::find(kFrontends, type, &Frontend::type);
}

/// The nodes of the frontends behind nginx. Empty if there is only one frontend and no nginx.
std::vector<int> balanced_nodes(const Job& job) {
  const recipe::Frontend& given = job.recipe.frontend;
  std::vector<int> nodes = job.layout.worker_nodes;
  if (nodes.size() == 1 || !given.enable_multiple_frontends) return {};
  std::erase(nodes, job.layout.head);
  nodes.resize(std::min(nodes.size(), std::size_t{1} + given.num_additional_frontends));
  return nodes;
}

std::string add_frontend_step(Job& job, const Frontend& frontend, int index, int node, int port) {
  const recipe::Frontend& given = job.recipe.frontend;
  plan::Step step = job.container_step(fmt::format("frontend-{}", index), plan::StepKind::frontend,
                                       job.recipe.frontend_label(), node);
  step.index = index;
  step.ports["http"] = port;
  step.log = fmt::format("{}_{}_{}.out", job.name_of(node), frontend.log_name, index);
  job.override_image(step, given.container_image, "frontend.container_image");
  if (given.numa_bind) step.argv = {"numactl", "--cpunodebind=0", "--membind=0"};
  step.env.update(given.env);
  if (constexpr std::string_view kTrace = "DYN_REQUEST_TRACE_FILE_PATH";
      job.recipe.observability.enabled && !given.env.contains(kTrace))
    step.env[kTrace] = job.path("/logs/dynamo-request-trace");
  frontend.launch(job, step, node);
  return job.add(std::move(step)).name;
}

Words add_frontend_steps(Job& job, const Frontend& frontend) {
  const std::vector<int> nodes = balanced_nodes(job);
  if (nodes.empty()) {
    job.api_node = job.layout.node_for(job.recipe.frontend.placement, job.layout.head);
    return {add_frontend_step(job, frontend, 0, job.api_node, kPublicPort)};
  }
  if (job.recipe.frontend.placement.node.ends_with("_decode")) {
    recipe::warn_if_written(job.recipe, "frontend.placement", {"node"}, "several frontends run behind nginx",
                            job.diagnostics);
  }
  job.api_node = job.layout.head;
  Words names{job.add(nginx_step(job, nodes)).name};
  for (int index = 0; const int node : nodes) {
    names.push_back(add_frontend_step(job, frontend, index++, node, kBalancedFrontendPort));
  }
  return names;
}

void describe_health(Job& job) {
  const recipe::Roles& roles = job.recipe.roles;
  const cluster::HealthCheck& check = *job.recipe.health_check;
  plan::Health& health = job.plan.health;
  health.frontend = job.recipe.frontend_label();
  health.prefill = roles.prefill.workers;
  health.decode = roles.decode.workers + roles.agg.workers;
  health.interval_s = Seconds(check.interval_seconds);
  health.timeout_s = health.interval_s * check.max_attempts;
  if (check.no_progress_timeout_seconds) health.no_progress_timeout_s = Seconds(*check.no_progress_timeout_seconds);
}

plan::Probe generation_probe(const Job& job) {
  constexpr std::string_view kPrompt = "The capital of France is";
  // With gRPC workers, some releases of SGLang's router and of smg serve only chat requests.
  const bool as_chat =
      std::ranges::any_of(job.recipe.roles.active(), [](const recipe::Role* role) { return speaks_grpc(*role); });
  Json::Object request{{"model", job.served_model}};
  request[as_chat ? "messages" : "prompt"] =
      as_chat ? Json(Json::Array{Json::Object{{"role", "user"}, {"content", kPrompt}}}) : kPrompt;
  request["max_tokens"] = 4;  // More than one, so that a decode worker has to take part.
  plan::Probe probe = api_probe(job, as_chat ? "/v1/chat/completions" : "/v1/completions");
  probe.body = dump_json(request);
  return probe;
}

/// Checks each frontend directly. Each frontend loads its tokenizer and finds its workers by itself, so an answer
/// through nginx proves only one of them.
void prove_each_frontend(Job& job) {
  const std::vector<int> nodes = balanced_nodes(job);
  if (nodes.empty()) return;
  std::vector<plan::Probe> probes = std::exchange(job.plan.health.probes, {});
  probes.push_back(generation_probe(job));
  for (plan::Probe& probe : probes) {
    if (probe.port != kPublicPort || probe.address != job.address_of(job.api_node)) {
      job.plan.health.probes.push_back(std::move(probe));
      continue;
    }
    for (const int node : nodes) {
      plan::Probe& own = job.plan.health.probes.emplace_back(probe);
      own.address = job.address_of(node);
      own.port = kBalancedFrontendPort;
    }
  }
}

void await_own_server(Job& job) {
  const recipe::Engine& knobs = job.recipe.main_engine();
  job.plan.health.probes.push_back(api_probe(job, engine_of(knobs).health_path(knobs)));
  if (!engine_of(knobs).lists_models) return;
  job.plan.health.probes.emplace_back(api_probe(job, "/v1/models")).counts = {{.label = "model", .paths = {"data"}}};
}

}  // namespace

Words add_frontend(Job& job) {
  describe_health(job);
  job.api_node = job.layout.head;
  if (job.recipe.frontend.type == "none") return {};
  Words names;
  if (job.recipe.worker_is_the_frontend()) {
    recipe::warn_if_written(job.recipe, "frontend", {"args", "env", "container_image", "numa_bind"},
                            "the worker is its own frontend", job.diagnostics);
    job.api_node = job.layout.workers.front().leader().node;
    await_own_server(job);
  } else {
    const Frontend& frontend = frontend_named(job.recipe.frontend.type);
    names = add_frontend_steps(job, frontend);
    frontend.await(job);
    prove_each_frontend(job);
  }
  plan::Health& health = job.plan.health;
  health.node = job.name_of(job.api_node);
  health.address = job.address_of(job.api_node);
  health.port = kPublicPort;
  health.probes.push_back(generation_probe(job));
  return names;
}

void flag_address(plan::Step& step) {
  append(step.argv, {"--host", "0.0.0.0", "--port", std::to_string(step.ports["http"])});
}

plan::Probe api_probe(const Job& job, std::string path) {
  return job.http_probe(job.api_node, kPublicPort, std::move(path));
}

void await_each_worker(Job& job) {
  for (const recipe::Role* role : job.recipe.roles.active()) {
    for (const Process* process : serving_processes(job, role->name)) {
      job.plan.health.probes.push_back(job.http_probe(process->node, process->http));
    }
  }
}

std::vector<const Process*> serving_processes(const Job& job, std::string_view role) {
  std::vector<const Process*> found;
  for (const Worker& worker : job.layout.workers) {
    for (const Process& process : worker.processes) {
      if (worker.is(role) && process.http != 0) found.push_back(&process);
    }
  }
  return found;
}

}  // namespace srtctl::compile
