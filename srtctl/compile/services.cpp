#include "srtctl/compile/services.hpp"

#include "srtctl/base/expansion.hpp"
#include "srtctl/base/shell.hpp"
#include "srtctl/compile/dynamo.hpp"
#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/plan/host_paths.hpp"

namespace srtctl::compile {
namespace {

struct Instance {
  int node = 0;
  const Worker* worker = nullptr;  // Set for a service that runs beside each worker.
  const Slot* slot = nullptr;
};

std::string placement_of(const recipe::Service& service) {
  return service.placement.node.empty() ? std::string(type_of(service).placement) : service.placement.node;
}

std::vector<Instance> instances_of(const Job& job, const recipe::Service& service) {
  std::vector<Instance> instances;
  if (service.placement.per == "node" && service.type != "gms") {
    for (const int node : nodes_of(job, service)) instances.push_back({node});
    return instances;
  }
  const std::string placement = placement_of(service);
  for (const Worker& worker : job.layout.workers) {
    if (placement != "workers" && !worker.is(placement)) continue;
    for (const Slot& slot : worker.slots) instances.push_back({slot.node, &worker, &slot});
  }
  return instances;
}

TextMap service_placeholders(const Job& job, const recipe::Service& service) {
  const std::vector<int> nodes = nodes_of(job, service);
  const Words names = mapped(nodes, [&](int node) { return job.name_of(node); });
  const Words addresses = mapped(nodes, [&](int node) { return job.address_of(node); });
  return {{"role", placement_of(service)},
          {"head_node", job.name_of(job.layout.head)},
          {"head_ip", job.address_of(job.layout.head)},
          {"infra_node", job.name_of(job.layout.infra)},
          {"infra_ip", job.address_of(job.layout.infra)},
          {"master_port", std::to_string(kMooncakePort)},
          {"metadata_port", std::to_string(kMooncakeMetadataPort)},
          {"gpus_per_node", std::to_string(job.recipe.gpus_per_node())},
          {"pool_node", names.front()},
          {"pool_ip", addresses.front()},
          {"pool_nodes", join(names, ",")},
          {"pool_ips", join(addresses, ",")},
          {"pool_node_count", std::to_string(nodes.size())}};
}

void add_instance_placeholders(const Job& job, const Instance& instance, int index, TextMap& values) {
  const std::vector<int>& workers = job.layout.worker_nodes;
  const auto among_workers = std::ranges::find(workers, instance.node);
  values.update({{"node", job.name_of(instance.node)},
                 {"node_ip", job.address_of(instance.node)},
                 {"node_id", std::to_string(among_workers == workers.end() ? index : among_workers - workers.begin())},
                 {"index", std::to_string(index)}});
  if (!instance.worker) return;
  values.update({{"worker_role", instance.worker->role->name},
                 {"worker_index", std::to_string(instance.worker->index)},
                 {"worker_node_rank", std::to_string(instance.slot - instance.worker->slots.data())},
                 {"worker_gpus", join_numbers(instance.slot->gpus)},
                 {"worker_gpu_count", std::to_string(instance.slot->gpus.size())}});
}

void set_readiness(const Job& job, const recipe::Readiness& given, plan::Step& step, int node) {
  step.timeout_s = Seconds(given.timeout_seconds);
  if (given.log) {
    step.ready = {{.kind = plan::ProbeKind::log, .pattern = given.log->pattern}};
    return;
  }
  step.ready = {given.http ? job.http_probe(node, given.http->port, given.http->path)
                           : job.tcp_probe(node, given.tcp ? given.tcp->port : *given.port)};
  plan::Probe& probe = step.ready.front();
  if (given.http) probe.status = given.http->status;
  if (!step.listens_on(probe.port)) step.ports["ready"] = probe.port;
}

void add_to_preamble(plan::Step& step, const std::string& text) {
  step.preamble += (step.preamble.empty() ? "" : "\n") + text;
}

/// A task that prepares `step`, in the same place.
plan::Step preparing_task(plan::Step step, const recipe::Service& service, std::string_view verb, Words argv) {
  step.name = step.role = fmt::format("{}.{}", service.name, verb);
  step.log = fmt::format("service_{}.out", step.name);
  step.argv = std::move(argv);
  step.stage = plan::Stage::prepare;
  step.lifetime = plan::Lifetime::task;
  step.on_failure = plan::OnFailure::fail_job;
  step.timeout_s = Seconds(service.build_timeout_seconds);
  step.ports = {};
  step.ready.clear();
  step.after.clear();
  return step;
}

/// Fetches the source on the bare host, which has git, and builds it in the container.
void add_source_steps(Job& job, const recipe::Service& service, plan::Step& step) {
  const recipe::ServiceSource& source = *service.source;
  const std::string folder = fmt::format("/logs/services/{}/src", service.name);
  add_to_preamble(step, "cd " + shell_quote(job.path(path_from(folder, source.path))));
  if (step.index > 0) return;
  plan::Step fetch = preparing_task(step, service, "fetch",
                                    {"bash", job.script("fetch-source.sh"), source.git,
                                     source.sha.empty() ? source.rev : source.sha, job.path(folder)});
  fetch.preamble.clear();
  plan::move_to_bare_host(job.plan, fetch);
  const std::string fetched = job.add(std::move(fetch)).name;
  if (!service.build_command.empty())
    job.add(preparing_task(step, service, "build", service.build_command)).after = {fetched};
}

void set_program(Job& job, const recipe::Service& service, const TextMap& values, plan::Step& step) {
  const auto filled = [&](Words words) {
    for (std::string& word : words) word = fill_placeholders(word, values);
    return words;
  };
  if (!service.command.empty()) step.argv = filled(service.command);
  append(step.argv, filled(service.args));
  if (service.inherit_discovery_env && job.recipe.find_service("etcd") && !service.is_infrastructure()) {
    step.env.update(discovery_environment(job));
  }
  for (const auto& [name, value] : service.env) step.env[name] = fill_placeholders(value, values);
  if (!service.preamble.empty()) add_to_preamble(step, fill_placeholders(service.preamble, values));
  step.srun_options.update(service.srun_options);
  if (service.cpus_per_task) step.srun_options["cpus-per-task"] = std::to_string(*service.cpus_per_task);
  if (!service.cpu_bind.empty()) step.srun_options["cpu-bind"] = service.cpu_bind;
}

void set_lifetime(const recipe::Service& service, plan::Step& step) {
  step.stop_grace_s = Seconds(30);
  if (!step.ready.empty() && !step.timeout_s) step.timeout_s = Seconds(recipe::Readiness{}.timeout_seconds);
  if (service.terminal) {
    step.lifetime = plan::Lifetime::terminal;
  } else if (!service.critical.value_or(type_of(service).critical)) {
    step.on_failure = step.ready.empty() ? plan::OnFailure::warn : plan::OnFailure::warn_once_serving;
  }
}

void add_service(Job& job, const recipe::Service& service, const Words& after, Words& names) {
  const std::vector<Instance> instances = instances_of(job, service);
  if (instances.empty()) {
    job.error(job.recipe.path_of(service, "placement.node"), "bad-service", "the service `{}` has no node to run on",
              service.name);
    return;
  }
  TextMap values = service_placeholders(job, service);
  for (int index = 0; const Instance& instance : instances) {
    const bool alone = instances.size() == 1;
    plan::Step step = job.container_step(alone ? service.name : fmt::format("{}-{}", service.name, index),
                                         plan::StepKind::service, service.name, instance.node);
    step.index = index++;
    step.after = after;
    step.log = fmt::format("service_{}{}.out", instance.worker ? step.name : service.name,
                           alone ? "" : "_" + job.name_of(instance.node));
    job.override_image(step, service.container, job.recipe.path_of(service, "container"));
    if (instance.slot) step.env[job.settings.cluster.visible_devices_env] = join_numbers(instance.slot->gpus);
    if (const auto describe = type_of(service).describe) describe(job, service, step, instance.node);
    add_instance_placeholders(job, instance, step.index, values);
    set_program(job, service, values, step);
    if (service.readiness) set_readiness(job, *service.readiness, step, instance.node);
    set_lifetime(service, step);
    if (service.source) add_source_steps(job, service, step);
    names.push_back(job.add(std::move(step)).name);
  }
}

void add_mooncake_store_file(Job& job, const recipe::Service& master) {
  if (!engine_of(job.recipe.main_engine()).reads_mooncake_store_file) return;
  yaml::Node config = master.options.store_config;
  config.set("master_server_address", yaml::make_text(mooncake_environment(job, master).get("MOONCAKE_MASTER")));
  job.add_file(std::string(kMooncakeStoreFile), config);
}

}  // namespace

std::vector<int> nodes_of(const Job& job, const recipe::Service& service) {
  const Layout& layout = job.layout;
  if (const auto* pool = layout.pools.find(service.nodes ? service.name : service.placement.pool)) return *pool;
  const std::string placement = placement_of(service);
  if (placement == "head") return {layout.head};
  if (placement == "infra" || placement == "dedicated") return {layout.infra};
  if (placement == "all") return layout.all_nodes();
  if (placement != "compute") return layout.occupied_nodes(placement == "workers" ? "" : placement);
  std::vector<int> nodes = layout.occupied_nodes();
  for (const auto& [name, pool] : layout.pools) append(nodes, pool);
  return nodes;
}

Words add_services(Job& job, std::string_view phase, const Words& after) {
  Words names;
  Words awaited = after;
  // Infrastructure starts first, because a Mooncake store needs its master wherever the master stands in the list.
  for (const bool infrastructure : {true, false}) {
    for (const recipe::Service& service : job.recipe.services) {
      const std::string_view start = service.start.empty() ? type_of(service).start : service.start;
      if (!service.enabled || start != phase || service.is_infrastructure() != infrastructure) continue;
      if (service.type == "mooncake-master") add_mooncake_store_file(job, service);
      if (!service.is_launched()) continue;
      const std::size_t earlier = names.size();
      add_service(job, service, awaited, names);
      // If a service has a readiness check, the services after it in the list wait for it.
      if (!infrastructure && service.readiness)
        awaited.insert(awaited.end(), names.begin() + static_cast<std::ptrdiff_t>(earlier), names.end());
    }
    if (infrastructure) append(awaited, names);
  }
  return names;
}

}  // namespace srtctl::compile
