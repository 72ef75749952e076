#include "srtctl/base/expansion.hpp"
#include "srtctl/compile/passes.hpp"
#include "srtctl/inferencex/acceptance.hpp"

namespace srtctl::compile {
namespace {

void describe_site(Job& job) {
  const cluster::Cluster& cluster = job.settings.cluster;
  plan::Site& site = job.plan.site;
  site.name = cluster.name;
  site.underlying_configs = job.settings.underlying_configs;
  site.network_interface = cluster.network_interface;
  site.compute_arch = cluster.compute_arch;
  site.preflight = cluster.preflight;
  site.container_runtime = cluster.runtime();
  site.container_timeout_s = Seconds(cluster.container_start_timeout_seconds);
  // A staged model needs no read-ahead, because staging reads the weights anyway.
  const bool has_weights_to_read = !job.model.is_remote && job.model.staged.empty();
  site.read_ahead =
      enum_named<plan::ReadAhead>(has_weights_to_read ? cluster.read_weights_ahead : "never").value_or(site.read_ahead);
  if (const auto& cache = cluster.kernel_cache) {
    site.kernel_cache = {path_from(site.root, expand_path(cache->dir, job.variables)), cache->max_gigabytes * 1e9,
                         cache->keep_tuning};
  }
  for (const auto& [arch, path] : cluster.compute_binaries) {
    site.compute_binaries[arch] = path_from(site.root, expand_path(path, job.variables));
  }
  for (const cluster::LogSignature& given : cluster.log_signatures) {
    site.signatures.push_back({given.text, given.kind, given.retry, given.help});
  }
  const cluster::StatusReporting& status = job.recipe.reporting->status;
  site.status_token_env = status.token_env;
  Words endpoints{status.endpoint};
  append(endpoints, status.endpoints);
  for (std::string& endpoint : endpoints) {
    endpoint.erase(endpoint.find_last_not_of('/') + 1);
    if (!endpoint.empty()) add_once(site.status_endpoints, endpoint);
  }
}

/// The facts have schema 1's names, because scripts read those.
Json resource_facts(const recipe::Recipe& recipe) {
  Json::Object facts{{"gpu_type", recipe.resources.gpu_type}, {"gpus_per_node", recipe.gpus_per_node()}};
  for (const recipe::Role* role : recipe.roles.all()) {
    const bool present = role->workers > 0;
    facts[role->name + "_nodes"] = role->nodes ? Json(role->nodes->count) : Json();
    facts[role->name + "_workers"] = present ? Json(role->workers) : Json();
    facts["gpus_per_" + role->name] = present ? Json(gpus_per_worker(recipe, *role)) : Json();
  }
  return facts;
}

}  // namespace

void describe_job(Job& job) {
  const recipe::Recipe& recipe = job.recipe;
  const recipe::Benchmark& benchmark = recipe.benchmarks.front();
  describe_site(job);
  job.plan.name = recipe.name;
  job.plan.model = job.model.source;
  job.plan.acceptance_length = inferencex::fixed_acceptance_length(recipe);
  job.plan.identity = to_json(recipe.tree["identity"]);
  Json& metadata = job.plan.metadata = Json::Object{
      {"model",
       Json::Object{
           {"path", recipe.model.path}, {"container", recipe.model.container}, {"precision", recipe.model.precision}}},
      {"resources", resource_facts(recipe)},
      {"backend_type", recipe.main_engine().type},
      {"frontend_type", recipe.frontend_label()},
      {"benchmark", Json::Object{{"type", benchmark.type}, {"isl", benchmark.isl}, {"osl", benchmark.osl}}}};
  if (job.settings.serve_only) metadata.set("serve_only", true);
  if (!job.setup_script().empty()) metadata.set("setup_script", job.setup_script());
}

}  // namespace srtctl::compile
