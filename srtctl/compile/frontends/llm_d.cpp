// Envoy asks llm-d's endpoint picker where to send each request. If the job has prefill workers, the request goes to
// the sidecar of a decode worker.

#include "srtctl/base/embedded.hpp"
#include "srtctl/base/expansion.hpp"
#include "srtctl/compile/frontends/frontend.hpp"
#include "srtctl/compile/workers.hpp"

namespace srtctl::compile {
namespace {

constexpr int kPickerPort = 9002;
constexpr int kPickerHealthPort = 9003;
constexpr int kPickerMetricsPort = 9090;
constexpr int kEnvoyAdminPort = 9901;

int llmd_target_port(const Worker& worker) {
  return worker.leader().http + (worker.is("decode") ? kLlmdSidecarOffset : 0);
}

std::string add_endpoint_list(Job& job) {
  Json::Array endpoints;
  for (const Worker& worker : job.layout.workers) {
    endpoints.emplace_back(Json::Object{
        {"name", fmt::format("{}-{}", worker.role->name, worker.index)},
        {"address", job.address_of(worker.leader().node)},
        {"port", std::to_string(llmd_target_port(worker))},
        {"labels", Json::Object{{"llm-d.ai/role", worker.is("agg") ? "prefill-decode" : worker.role->name}}}});
  }
  return job.add_file("llm-d-endpoints.yaml", yaml::from_json(Json::Object{{"endpoints", endpoints}}));
}

std::string add_picker_config(Job& job) {
  const yaml::Node& given = job.recipe.frontend.epp_config;
  if (given.is_null() && job.recipe.roles.disaggregated()) {
    job.error("frontend.type", "missing-field", "`llm-d` needs an `epp_config` with profiles for prefill and decode");
  }
  Json config = Json::Object{{"apiVersion", "llm-d.ai/v1alpha1"}, {"kind", "EndpointPickerConfig"}};
  config.edit_members().update(to_json(given).members());
  config.edit_members()["plugins"].push_back(
      Json::Object{{"name", "file-discovery"},
                   {"type", "file-discovery"},
                   {"parameters", Json::Object{{"path", add_endpoint_list(job)}}}});
  config.edit_members()["dataLayer"].edit_members().set_default("discovery",
                                                                Json::Object{{"pluginRef", "file-discovery"}});
  return job.add_file("llm-d-epp-config.yaml", yaml::from_json(config));
}

plan::Step llmd_helper(const Job& job, const plan::Step& frontend, std::string name, std::string role, int node) {
  plan::Step step = job.container_step(std::move(name), plan::StepKind::service, std::move(role), node);
  step.image = frontend.image;
  step.env = frontend.env;
  step.log = fmt::format("service_{}.out", step.name);
  return step;
}

void add_decode_sidecars(Job& job, const plan::Step& frontend) {
  for (const Worker& worker : job.layout.workers) {
    if (!worker.is("decode")) continue;
    plan::Step step = llmd_helper(job, frontend, fmt::format("llm-d-sidecar-{}", worker.index), "llm-d-sidecar",
                                  worker.leader().node);
    step.index = worker.index;
    step.argv = {"pd-sidecar", "--kv-connector", "nixlv2", "--secure-proxy=false"};
    append_flag(step.argv, "--port", step.ports["proxy"] = llmd_target_port(worker));
    append_flag(step.argv, "--model-server-port", worker.leader().http);
    job.add(std::move(step));
  }
}

void launch_llmd(Job& job, plan::Step& step, int node) {
  if (step.ports["http"] != kPublicPort) {
    if (step.index > 0) return;
    job.error("frontend.enable_multiple_frontends", "conflicting-keys", "there can be only one `llm-d` frontend")
        .help("set `enable_multiple_frontends: false`");
    return;
  }
  step.after = await_workers(job);
  add_decode_sidecars(job, step);

  plan::Step picker = llmd_helper(job, step, "llm-d-epp", "llm-d-epp", node);
  picker.after = step.after;
  picker.argv = {
      "epp",           "--pool-name",         "srtctl", "--secure-serving=false", "--metrics-endpoint-auth=false",
      "--config-file", add_picker_config(job)};
  append_flag(picker.argv, "--grpc-port", picker.ports["grpc"] = kPickerPort);
  append_flag(picker.argv, "--grpc-health-port", picker.ports["health"] = kPickerHealthPort);
  append_flag(picker.argv, "--metrics-port", picker.ports["metrics"] = kPickerMetricsPort);
  append_flags(picker.argv, job.recipe.frontend.args, kRouterFlags);
  job.add(std::move(picker));

  job.plan.file_texts["llm-d-envoy.yaml"] = fill_placeholders(
      embedded_file("srtctl/compile/frontends/llm-d-envoy.yaml"), {{"port", std::to_string(kPublicPort)},
                                                                   {"admin_port", std::to_string(kEnvoyAdminPort)},
                                                                   {"picker_port", std::to_string(kPickerPort)}});
  step.ports["admin"] = kEnvoyAdminPort;
  append(step.argv, {"envoy", "--config-path", job.path("/logs/llm-d-envoy.yaml"), "--disable-hot-restart"});
}

void await_llmd(Job& job) {
  std::vector<plan::Probe>& probes = job.plan.health.probes;
  probes.push_back(job.http_probe(job.api_node, kEnvoyAdminPort, "/ready"));
  probes.emplace_back(job.http_probe(job.api_node, kPickerMetricsPort, "/metrics")).pattern =
      fmt::format(R"(llm_d_epp_ready_endpoints(\{{[^}}]*\}})? {}\b)", job.layout.workers.size());
}

}  // namespace

constexpr Frontend kLlmd{"llm-d", "router", launch_llmd, await_llmd};

}  // namespace srtctl::compile
