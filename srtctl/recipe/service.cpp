#include "srtctl/recipe/service.hpp"

#include "srtctl/recipe/role.hpp"

namespace srtctl::recipe {
namespace {

constexpr yaml::Rules kPort{.min = 1, .max = 65535};
constexpr yaml::Rules kRequiredPort{.required = true, .min = 1, .max = 65535};

}  // namespace

void ServicePlacement::fields(yaml::Fields& table) {
  table.add("node", node,
            "One instance on `head`, `infra` or `dedicated`; else one on each such node. Default: by type.",
            {.choices = "head infra dedicated prefill decode agg workers compute all"});
  table.add("per", per, "With `worker`, one instance runs for each worker on a node, with that worker's GPUs.",
            {.choices = "node worker"});
  table.add("pool", pool, "Run on the nodes of the service of this name.");
}

void TcpReadiness::fields(yaml::Fields& table) {
  table.add("port", port, "The port that must accept a connection.", kRequiredPort);
}

void HttpReadiness::fields(yaml::Fields& table) {
  table.add("port", port, "The port to ask.", kRequiredPort);
  table.add("path", path, "The path to ask for.");
  table.add("status", status, "The status that means ready.", {.min = 100, .max = 599});
}

void LogReadiness::fields(yaml::Fields& table) {
  table.add("pattern", pattern, "A regular expression.", {.required = true});
}

void Readiness::fields(yaml::Fields& table) {
  table.add("port", port, "Short for `tcp.port`.", kPort);
  table.add("tcp", tcp, "Wait for a port.");
  table.add("http", http, "Wait for an answer.");
  table.add("log", log, "Wait for a line in the service's log.");
  table.add("timeout_seconds", timeout_seconds, "How long to wait until the service is ready.", {.positive = true});
  table.unused("interval_seconds", "The pause between tries.");
}

void ServiceSource::fields(yaml::Fields& table) {
  table.add("git", git, "The repository.", {.required = true});
  table.add("rev", rev, "A commit or a tag.", {.required = true});
  table.add("path", path, "The folder in it to build and run in.");
  table.add("sha", sha, "The commit that `rev` stands for. If it is set, this commit is fetched.");
}

void ServiceOptions::fields(yaml::Fields& table) {
  if (table.when(type == "nats")) {
    table.add("max_payload_mb", max_payload_mb, "nats: the largest message, in MiB.", {.min = 1, .max = 2047});
  }
  if (table.when(type == "mooncake-master")) {
    table.add("store_config", store_config, "mooncake-master: the JSON that vLLM's store client reads.");
    table.unused("device_names_by_gpu", "mooncake-master: an adapter for each GPU.");
  }
  if (table.when(type.ends_with("-exporter") || type == "ray")) {
    table.add("port", port, "Exporters, ray: the port. Default: by type.", kPort);
  }
  if (table.when(type.ends_with("-exporter"))) {
    table.add("collect_interval_ms", collect_interval_ms, "dcgm-exporter: the time between readings.", {.min = 1});
  }
  if (table.when(type == "ray")) {
    table.add("dashboard_port", dashboard_port, "ray: the dashboard's port.", kPort);
    table.add("num_gpus", num_gpus, "ray: the GPUs that each node offers. Default: all.", {.min = 0});
  }
}

void Service::fields(yaml::Fields& table) {
  table.add("name", name,
            "A unique name. A service with the name of an implied service, such as `etcd`, replaces that service.",
            {.required = true});
  table.add("type", type, "Gives the defaults of `command`, `placement`, `start`, `readiness` and `critical`.",
            {.choices = "generic etcd nats mooncake-master mooncake-store lmcache-server dcgm-exporter node-exporter "
                        "process-exporter ray gms"});
  options.type = type;
  table.add("enabled", enabled, "If false, the service does not run, even if it is implied.");
  table.add("command", command, "The program and its arguments. No shell reads them.");
  table.add("args", args, "More arguments for the command.");
  table.add("container", container, "Its image. Default: `model.container`.");
  table.add("env", env, "Its environment variables.");
  table.add("preamble", preamble, "Shell text that runs first.");
  table.add("placement", placement, "Where it runs.");
  table.add("nodes", nodes, "Reserve this many more nodes for the service. They are called its pool.",
            {.min = 1, .max = kMaxNodes});
  table.add("start", start, "When it starts.", {.choices = "infra before_workers after_frontend"});
  table.add("readiness", readiness, "One of `port`, `tcp`, `http` and `log`.");
  table.add("critical", critical, "Whether the job fails if the service ends.");
  table.add("terminal", terminal, "The job is over when all such services have ended.");
  table.add("inherit_discovery_env", inherit_discovery_env, "Give it `ETCD_ENDPOINTS` and `NATS_SERVER`.");
  table.add("external", external, "etcd, nats, mooncake-master: use this address and start nothing.");
  table.add("options", options, "Settings of its type.");
  table.add("source", source, "A repository to fetch into `logs/services/<name>/src`.");
  table.add("build_command", build_command,
            "A command that builds `source` in the container, before the service starts.");
  table.add("build_timeout_seconds", build_timeout_seconds, "The time limit of `build_command`.", {.min = 1});
  table.add("cpus_per_task", cpus_per_task, "srun's option of that name.", {.min = 1});
  table.add("cpu_bind", cpu_bind, "srun's option of that name.");
  table.add("srun_options", srun_options, "More options for srun.");
  table.unused("metrics", "Endpoints for a metrics scraper.");
}

}  // namespace srtctl::recipe
