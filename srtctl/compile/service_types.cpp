#include "srtctl/cluster/image_name.hpp"
#include "srtctl/compile/flags.hpp"
#include "srtctl/compile/services.hpp"
#include "srtctl/compile/telemetry.hpp"
#include "srtctl/plan/host_paths.hpp"

namespace srtctl::compile {
namespace {

using recipe::Service;

constexpr Seconds kDiscoveryTimeout{300};

void listen_on(const Job& job, plan::Step& step, int node, std::string_view purpose, int port) {
  step.ports[purpose] = port;
  step.ready.push_back(job.tcp_probe(node, port));
}

/// Builds a command that runs `program`, from `/configs` if it is there. The program gets a fresh data folder as the
/// value of its first flag.
Words with_fresh_data(const Job& job, const std::string& program, Words words) {
  words.insert(words.begin(), {"bash", job.script("start-with-fresh-data.sh"), job.path("/configs"), program});
  return words;
}

void describe_etcd(Job& job, const Service& /*service*/, plan::Step& step, int node) {
  step.role = "etcd";
  step.argv = with_fresh_data(job, "etcd",
                              {"--data-dir", "--listen-client-urls", fmt::format("http://0.0.0.0:{}", kEtcdPort),
                               "--advertise-client-urls", "http://" + job.endpoint(node, kEtcdPort),
                               "--listen-peer-urls", fmt::format("http://127.0.0.1:{}", kEtcdPort + 1)});
  listen_on(job, step, node, "client", kEtcdPort);
  step.ports["peer"] = kEtcdPort + 1;
  step.timeout_s = kDiscoveryTimeout;
  step.params.set("port", kEtcdPort);
}

void describe_nats(Job& job, const Service& service, plan::Step& step, int node) {
  step.role = "nats";
  step.params.set("port", kNatsPort);
  Words words{"--store_dir", "--jetstream", "--port", std::to_string(kNatsPort)};
  if (const auto mebibytes = service.options.max_payload_mb) {
    step.params.set("max_payload_mb", *mebibytes);
    // NATS refuses to start if its payload limit exceeds its limit on pending bytes, which is 64 MiB by default.
    job.plan.file_texts["nats.conf"] =
        fmt::format("max_payload: {}\nmax_pending: {}\n", *mebibytes * kMebibyte, std::max(*mebibytes, 64) * kMebibyte);
    append(words, {"--config", job.path("/logs/nats.conf")});
  }
  step.argv = with_fresh_data(job, "nats-server", words);
  listen_on(job, step, node, "client", kNatsPort);
  step.timeout_s = kDiscoveryTimeout;
}

void describe_mooncake_master(Job& job, const Service& /*service*/, plan::Step& step, int node) {
  step.role = "mooncake";
  step.argv = {"mooncake_master",
               fmt::format("--port={}", kMooncakePort),
               "--enable_http_metadata_server=true",
               fmt::format("--http_metadata_server_port={}", kMooncakeMetadataPort),
               "--eviction_high_watermark_ratio=0.9",
               "--default_kv_lease_ttl=10000",
               "--rpc_thread_num=16",
               "--enable_metric_reporting=true",
               fmt::format("--metrics_port={}", kMooncakeMetricsPort)};
  listen_on(job, step, node, "rpc", kMooncakePort);
  listen_on(job, step, node, "metadata", kMooncakeMetadataPort);
  listen_on(job, step, node, "metrics", kMooncakeMetricsPort);
}

void describe_mooncake_store(Job& job, const Service& /*service*/, plan::Step& step, int node) {
  step.argv = {"python", "-m", "mooncake.mooncake_store_service"};
  step.env.update(mooncake_environment(job, *job.recipe.find_service("mooncake-master")));
  step.env["MOONCAKE_LOCAL_HOSTNAME"] = job.address_of(node);
}

void describe_lmcache(Job& job, const Service& /*service*/, plan::Step& step, int node) {
  step.argv = {"lmcache", "server"};
  append_flag(step.argv, "--port", step.ports["rpc"] = kLmcachePort);
  append_flag(step.argv, "--http-port", step.ports["health"] = kLmcacheHttpPort);
  step.ready = {job.http_probe(node, kLmcacheHttpPort, "/healthcheck")};
}

void describe_exporter(Job& job, const Service& service, plan::Step& step, int /*node*/) {
  const bool is_dcgm = service.type == "dcgm-exporter";
  const bool is_node = service.type == "node-exporter";
  const int port = step.ports["metrics"] = service.options.port.value_or(is_dcgm ? 9401 : is_node ? 9101 : 9256);
  step.argv = is_dcgm   ? dcgm_exporter_command(job, port, service.options.collect_interval_ms.value_or(1000))
              : is_node ? node_exporter_command(port)
                        : Words{"process-exporter", fmt::format("--web.listen-address=:{}", port)};
  step.shell = !service.preamble.empty();
  if (!step.shell) step.preamble.clear();
  if (!service.container.empty()) return;
  if (!is_dcgm && !is_node) return plan::move_to_bare_host(job.plan, step);
  step.image = job.use_image(job.settings.cluster.containers.get(
                                 service.type, is_dcgm ? cluster::kDcgmExporterImage : cluster::kNodeExporterImage),
                             {});
}

void describe_ray(Job& job, const Service& service, plan::Step& step, int node) {
  const int port = service.options.port.value_or(6379);
  step.argv = {"ray", "start", "--block", "--node-ip-address", job.address_of(node)};
  append_flag(step.argv, "--num-gpus", service.options.num_gpus.value_or(job.recipe.gpus_per_node()));
  if (step.index == 0) {
    append(step.argv, {"--head", "--port", std::to_string(port), "--dashboard-host", "0.0.0.0"});
    append_flag(step.argv, "--dashboard-port", step.ports["dashboard"] = service.options.dashboard_port);
    step.ports["gcs"] = port;
  } else {
    append_flag(step.argv, "--address", job.endpoint(nodes_of(job, service).front(), port));
    step.after.push_back(service.name + "-0");
  }
  step.ready = {{.kind = plan::ProbeKind::log, .pattern = "Ray runtime started"}};
}

void describe_gms(Job& /*job*/, const Service& /*service*/, plan::Step& step, int /*node*/) {
  step.ready = {{.kind = plan::ProbeKind::log, .pattern = "GMS ready:"}};
}

constexpr ServiceType kServiceTypes[] = {
    {"generic", "head", "after_frontend"},
    {"etcd", "infra", "infra", true, describe_etcd},
    {"nats", "infra", "infra", true, describe_nats},
    {"mooncake-master", "infra", "before_workers", true, describe_mooncake_master},
    {"mooncake-store", "workers", "before_workers", true, describe_mooncake_store},
    {"lmcache-server", "workers", "before_workers", true, describe_lmcache},
    {"dcgm-exporter", "workers", "after_frontend", false, describe_exporter},
    {"node-exporter", "workers", "after_frontend", false, describe_exporter},
    {"process-exporter", "all", "after_frontend", false, describe_exporter},
    {"ray", "workers", "before_workers", true, describe_ray},
    {"gms", "workers", "before_workers", true, describe_gms},
};

}  // namespace

const ServiceType& type_of(const recipe::Service& service) {
  return *std::ranges::find(kServiceTypes, service.type, &ServiceType::name);
}

TextMap mooncake_environment(const Job& job, const recipe::Service& master) {
  const std::string host = master.external.empty() ? job.address_of(nodes_of(job, master).front())
                                                   : master.external.substr(0, master.external.rfind(':'));
  return {
      {"MOONCAKE_MASTER", contains(master.external, ":") ? master.external : fmt::format("{}:{}", host, kMooncakePort)},
      {"MOONCAKE_TE_META_DATA_SERVER", fmt::format("http://{}:{}/metadata", host, kMooncakeMetadataPort)}};
}

}  // namespace srtctl::compile
