#include "srtctl/compile/workers.hpp"

#include "srtctl/base/expansion.hpp"
#include "srtctl/compile/dynamo.hpp"
#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/profiling.hpp"
#include "srtctl/compile/services.hpp"
#include "srtctl/recipe/rules.hpp"

namespace srtctl::compile {
namespace {

std::string served_model_name(const Job& job) {
  const Engine& main = engine_of(job.recipe.main_engine());
  if (job.recipe.uses_sidecar() && main.kind.sidecar == recipe::Sidecar::loads_model) return job.model.for_workers();
  const recipe::Roles& roles = job.recipe.roles;
  for (const recipe::Role* role : {&roles.prefill, &roles.agg, &roles.decode}) {
    const recipe::Engine& knobs = job.recipe.engine_of(*role);
    if (!knobs.served_model_name.empty()) return knobs.served_model_name;
    const yaml::Node& given = role->arg(engine_of(knobs).served_name_arg(job.recipe));
    if (!given.is_null()) return word_of(given.children.empty() ? given : given.children.front());
  }
  return main.serves_model_under_its_path ? job.model.for_workers() : job.model.basename;
}

/// Fills in `{node}` and `{node_id}`, and turns doubled braces into single braces. JSON is left alone.
std::string fill_node_template(const Launch& launch, const std::string& value) {
  if (value.find_first_of("{}") == std::string::npos || contains(value, "{\"")) return value;
  const auto& nodes = launch.job.layout.worker_nodes;
  const TextMap values{{"node", launch.job.name_of(launch.process.node)},
                       {"node_id", std::to_string(std::ranges::find(nodes, launch.process.node) - nodes.begin())}};
  std::string out;
  std::string_view rest = value;
  for (std::size_t at = 0; (at = rest.find("{{")) != std::string_view::npos; rest.remove_prefix(at + 2)) {
    out += replace_all(fill_placeholders(rest.substr(0, at), values), "}}", "}") + "{";
  }
  return out + replace_all(fill_placeholders(rest, values), "}}", "}");
}

void set_mooncake_variables(const Launch& launch, const recipe::Service& master) {
  const Job& job = launch.job;
  TextMap& env = launch.step.env;
  env.set_default("MOONCAKE_LOCAL_HOSTNAME", job.address_of(launch.process.node));
  env.update(mooncake_environment(job, master));
  if (engine_of(launch.knobs).reads_mooncake_store_file)
    env["MOONCAKE_CONFIG_PATH"] = job.path(fmt::format("/logs/{}", kMooncakeStoreFile));
}

void set_kvbm_variables(const Launch& launch) {
  TextMap& env = launch.step.env;
  const int port = 5600 + 2 * (launch.worker.leader().kv - kFirstKvPort);
  env.set_default("DYN_KVBM_LEADER_ZMQ_PUB_PORT", std::to_string(port));
  env.set_default("DYN_KVBM_LEADER_ZMQ_ACK_PORT", std::to_string(port + 1));
  if (launch.worker.spans_nodes()) env.set_default("DYN_KVBM_LEADER_ZMQ_HOST", launch.leader_address());
}

void set_worker_environment(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  const Engine& engine = engine_of(knobs);
  step.env = dynamo_environment(job, role.name);
  if (engine.one_mpi_step) step.env.erase("DYN_REQUEST_PLANE");
  step.env.append("HEAD_NODE_IP", job.address_of(job.layout.head));
  step.env.append("DYN_SYSTEM_PORT", std::to_string(process.sys));
  step.env.append("DYN_LOG", "info,dynamo_runtime::pipeline::network::ingress::push_handler=warn");
  for (const TextMap* layer : {&role.env, &std::as_const(job.environment)}) {
    // A name occurs once in each layer, so only the names from lower layers need to be searched.
    const auto below = std::ssize(step.env);
    for (const auto& [name, value] : *layer) {
      const auto end = step.env.begin() + below;
      const auto known = std::ranges::find(step.env.begin(), end, name, &TextMap::Entry::first);
      (known == end ? step.env.append(name, "") : known->second) =
          engine.one_mpi_step ? value : fill_node_template(launch, value);
    }
  }
  step.env.update(profiling_environment(job, role));
  if (!engine.chooses_gpus_by_flag(knobs) && std::ssize(process.gpus) < job.recipe.gpus_per_node()) {
    const std::string& mask = job.settings.cluster.visible_devices_env;
    step.env[mask] = join_numbers(process.gpus);
    if (worker.index == 0)
      recipe::warn_if_written(job.recipe, role.path("env"), {mask}, "srtctl gives each worker its GPUs",
                              job.diagnostics);
  }
  if (const recipe::Service* master = job.recipe.find_service("mooncake-master"))
    set_mooncake_variables(launch, *master);
  if (to_lower(step.env.get("DYN_CONNECTOR")) == "kvbm") set_kvbm_variables(launch);
}

void set_supervision(const Launch& launch) {
  const auto& [job, worker, process, step, role, knobs] = launch;
  step.after = job.prerequisites;
  step.fatal_patterns = job.recipe.health_check->extra_fatal_log_patterns;
  if (!role.critical) step.on_failure = plan::OnFailure::warn_once_serving;
  if (role.restart.policy != "never") {
    step.restart = {role.restart.max_restarts, role.restart.policy == "always", Seconds(role.restart.backoff_seconds),
                    Seconds(role.restart.max_backoff_seconds)};
  }
  // nsys writes its report only after the engine has ended.
  if (job.recipe.profiling.enabled()) step.stop_grace_s = Seconds(180);
}

void note_other_ports(plan::Step& step) {
  const auto note = [&](std::string_view text) {
    const auto port = parse_integer(text.substr(0, text.find('"')));
    if (port > 0 && std::in_range<std::uint16_t>(*port) && !step.listens_on(*port))
      add_once(step.other_ports, static_cast<int>(*port));
  };
  for (const char* name : {"DYN_KVBM_LEADER_ZMQ_ACK_PORT", "DYN_KVBM_LEADER_ZMQ_PUB_PORT", "DYN_VLLM_KV_EVENT_PORT",
                           "MASTER_PORT", "VLLM_NIXL_SIDE_CHANNEL_PORT", "VLLM_PORT"})
    note(step.env.get(name));
  constexpr std::string_view kBind = "tcp://*:";
  for (std::size_t i = 1; i < step.argv.size(); ++i) {
    const std::string_view word = step.argv[i];
    if (is_one_of(step.argv[i - 1], {"--port", "--nccl-port", "--master-port", "--disaggregation-bootstrap-port"}))
      note(word);
    if (contains(word, kBind)) note(word.substr(word.find(kBind) + kBind.size()));
  }
}

plan::Step worker_step(Job& job, const Worker& worker, const Process& process) {
  const recipe::Role& role = *worker.role;
  const std::string name = fmt::format("{}-{}", role.name, worker.index);
  plan::Step step = job.container_step(process.rank == 0 ? name : fmt::format("{}.{}", name, process.rank),
                                       plan::StepKind::worker, role.name, process.node);
  step.index = worker.index;
  step.rank = process.rank;
  step.gpus = process.gpus;
  const bool shares_node = process.rank > 0 && worker.processes[process.rank - 1].node == process.node;
  step.log = fmt::format("{}_{}_w{}{}.out", job.name_of(process.node), role.name, worker.index,
                         shares_node ? fmt::format("_dp{}", process.rank) : "");
  if (!role.container.empty()) step.image = job.use_image(role.container, job.recipe.at(role.path("container")));
  step.srun_options = job.recipe.srun_options;
  step.srun_options.update(role.srun_options);
  if (!job.recipe.uses_dynamo() && process.http != 0) step.ports["http"] = process.http;
  add_setup_script(job, step);

  const Launch launch{job, worker, process, step};
  set_worker_environment(launch);
  add_dynamo_install(job, step);
  set_supervision(launch);
  if (job.recipe.uses_dynamo() && step.env["DYN_SYSTEM_PORT"] == std::to_string(process.sys))
    step.ports["sys"] = process.sys;
  step.argv = nsys_prefix(job, worker, process);
  engine_of(job.recipe, role).launch(launch);
  note_other_ports(step);
  return step;
}

void make_awaitable(const Job& job, plan::Step& step) {
  const int port = step.ports.get("http", static_cast<int>(parse_integer(step.env["DYN_SYSTEM_PORT"]).value_or(0)));
  const auto roles = job.recipe.roles.all();
  const recipe::Role* role = *std::ranges::find(roles, step.role, &recipe::Role::name);
  step.ready = {{.kind = speaks_grpc(*role) ? plan::ProbeKind::tcp : plan::ProbeKind::http,
                 .address = job.plan.find_host(step.nodes.front())->address,
                 .port = port,
                 .path = engine_of(job.recipe, *role).health_path(job.recipe.engine_of(*role))}};
}

/// Staggers the workers' starts, because workers that load at once can exhaust their node's memory.
void stagger_starts(Job& job, std::size_t batch) {
  OrderedMap<std::vector<plan::Step*>> by_node;
  for (plan::Step& step : job.plan.steps) {
    if (step.kind == plan::StepKind::worker) by_node[step.nodes.front()].push_back(&step);
  }
  for (const auto& [node, steps] : by_node) {
    for (std::size_t i = batch; i < steps.size(); ++i) {
      for (plan::Step* earlier : std::span(steps).subspan((i / batch - 1) * batch, batch)) {
        make_awaitable(job, *earlier);
        steps[i]->after.push_back(earlier->name);
      }
    }
  }
}

}  // namespace

void lay_out_processes(Job& job) {
  job.served_model = served_model_name(job);
  Ports ports;
  for (Worker& worker : job.layout.workers) {
    const Engine& engine = engine_of(job.recipe, *worker.role);
    engine.lay_out(job, worker, ports);
    if (job.recipe.worker_is_the_frontend()) worker.processes.front().http = kPublicPort;
    if (engine.one_node) require_one_node(job, worker);
  }
}

void add_workers(Job& job) {
  for (const Worker& worker : job.layout.workers) {
    for (const Process& process : worker.processes) {
      job.add(worker_step(job, worker, process));
      if (engine_of(job.recipe, *worker.role).one_mpi_step) break;
    }
    if (job.recipe.profiling.enabled()) job.plan.file_texts[fmt::format("profiles/{}/", worker.role->name)];
  }
  if (const int batch = job.recipe.main_engine().sequential_node_start; batch > 0) stagger_starts(job, batch);
}

Words await_workers(Job& job) {
  Words names;
  for (plan::Step& step : job.plan.steps) {
    if (step.kind != plan::StepKind::worker || !step.ports.contains("http")) continue;
    make_awaitable(job, step);
    names.push_back(step.name);
  }
  return names;
}

bool speaks_grpc(const recipe::Role& role) { return role.has_switch("grpc-mode") || role.has_switch("grpc"); }

std::string worker_endpoint(const Job& job, const Process& process) {
  return job.endpoint(process.node, job.recipe.uses_dynamo() ? process.sys : process.http);
}

}  // namespace srtctl::compile
