#include "srtctl/compile/benchmarks/commands.hpp"
#include "srtctl/compile/engines/engine.hpp"
#include "srtctl/compile/profiling.hpp"
#include "srtctl/compile/services.hpp"
#include "srtctl/compile/workers.hpp"

namespace srtctl::compile {
namespace {

void add_to_list(std::string& list, const std::string& item) { list += (list.empty() ? "" : ",") + item; }

TextMap profiling_variables(const Job& job) {
  const recipe::Profiling& profiling = job.recipe.profiling;
  TextMap env{{"PROFILE_TYPE", profiling.type}};
  for (const recipe::Role* role : job.recipe.roles.all()) env.update(profiled_steps(job, *role));
  if (profiling.type == "torch") env["SGLANG_TORCH_PROFILER_DIR"] = job.path("/logs/profiles");
  if (engine_of(job.recipe.engine).profiles_itself) env["PROFILING_BACKEND"] = job.recipe.engine.type;
  return env;
}

void add_service_variables(const Job& job, TextMap& env) {
  for (const recipe::Service& service : job.recipe.services) {
    if (!service.is_launched()) continue;
    const std::string prefix = "SRT_SERVICE_" + replace_all(replace_all(to_upper(service.name), "-", "_"), ".", "_");
    const std::vector<int> nodes = nodes_of(job, service);
    for (const int node : nodes) {
      add_to_list(env[prefix + "_NODES"], job.name_of(node));
      add_to_list(env[prefix + "_IPS"], job.address_of(node));
    }
    env[prefix + "_NODE_COUNT"] = std::to_string(nodes.size());
  }
}

/// The path of a worker's metrics; empty if it has none.
std::string_view metrics_path(const Job& job, const recipe::Role& role) {
  const Engine& engine = engine_of(job.recipe, role);
  if (!job.recipe.conventions.metrics_urls_follow_engine) return kUsualMetricsPath;
  if (engine.publishes_metrics && !engine.publishes_metrics(job.recipe, role)) return "";
  return job.recipe.uses_dynamo() ? kUsualMetricsPath : engine.server_metrics_path;
}

}  // namespace

TextMap client_environment(const Job& job, const recipe::Benchmark& given) {
  const bool profiled = job.recipe.profiling.enabled();
  TextMap env = profiled ? profiling_variables(job) : TextMap{};
  for (const Worker& worker : job.layout.workers) {
    for (const std::string& prefix : profiled ? Words{"SRT_", "PROFILE_"} : Words{"SRT_"}) {
      add_to_list(env[prefix + to_upper(worker.role->name) + "_IPS"], job.address_of(worker.leader().node));
      add_to_list(env[prefix + to_upper(worker.role->name) + "_ENDPOINTS"], worker_endpoint(job, worker.leader()));
    }
  }
  env.update({{"SRTCTL_FRONTEND_TYPE", job.recipe.frontend_label()},
              {"SRT_FRONTEND_HOST", job.address_of(job.api_node)},
              {"SRT_FRONTEND_PORT", std::to_string(kPublicPort)},
              {"SRT_GPUS_PER_NODE", std::to_string(job.recipe.gpus_per_node())},
              {"SRT_BENCHMARK_TYPE", given.type},
              {"SRT_LOG_DIR", job.path("/logs")},
              {"SRTCTL_BIN", job.path(std::string(plan::kProgramInContainer))}});
  for (const int node : job.layout.worker_nodes) add_to_list(env["SRT_WORKER_NODES"], job.name_of(node));
  add_service_variables(job, env);
  return env;
}

Words worker_metrics_urls(const Job& job) {
  const recipe::Recipe& recipe = job.recipe;
  Words urls;
  for (const Worker& worker : job.layout.workers) {
    const std::string_view path = metrics_path(job, *worker.role);
    const auto followers_publish = engine_of(recipe, *worker.role).followers_publish_metrics;
    const bool with_followers =
        recipe.conventions.metrics_urls_follow_engine && followers_publish && followers_publish(recipe, *worker.role);
    for (const Process& process : worker.processes) {
      if (path.empty() || (process.rank > 0 && !with_followers)) break;
      urls.push_back(fmt::format("http://{}{}", worker_endpoint(job, process), path));
    }
  }
  append(urls, kvbm_metrics_urls(job));
  if (const auto& telemetry = job.plan.telemetry; telemetry && telemetry->cpu) {
    for (const int node : job.layout.occupied_nodes()) {
      urls.push_back(fmt::format("http://{}/metrics", job.endpoint(node, telemetry->cpu->port)));
    }
  }
  return urls;
}

Words kvbm_metrics_urls(const Job& job) {
  constexpr std::string_view kVariable = "DYN_KVBM_METRICS_PORT";
  const std::string port = job.recipe.roles.prefill.env.get(kVariable, job.recipe.roles.agg.env.get(kVariable));
  Words urls;
  for (const Worker& worker : job.layout.workers) {
    if (port.empty() || worker.is("decode")) continue;
    add_once(urls, fmt::format("http://{}:{}/metrics", job.address_of(worker.leader().node), port));
  }
  return urls;
}

}  // namespace srtctl::compile
