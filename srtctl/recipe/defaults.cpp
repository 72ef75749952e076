#include "srtctl/recipe/defaults.hpp"

namespace srtctl::recipe {
namespace {

/// In a zip group, the value is a list of aliases.
void replace_alias(yaml::Node& value, const TextMap& aliases) {
  if (const std::string* target = value.is_scalar() ? aliases.find(value.text) : nullptr) {
    value.assign(yaml::make_text(*target, value.span));
  }
  for (yaml::Node& item : value.children) replace_alias(item, aliases);
}

bool holds_no_images(std::string_view key) {
  return key.ends_with("environment") || key.ends_with("_config") ||
         is_one_of(key, {"identity", "env", "args", "extra_args", "container_mounts", "sbatch_directives",
                         "srun_options", "mooncake_kv_store", "sweep", "lock"});
}

void fill(std::string& value, const std::string& fallback) {
  if (value.empty()) value = fallback;
}

void imply_tracing(Recipe& recipe) {
  Roles& roles = recipe.roles;
  for (TextMap* env : {&roles.prefill.env, &roles.decode.env, &roles.agg.env, &recipe.frontend.env}) {
    env->set_default("DYN_LOGGING_SPAN_EVENTS", "true");
    env->set_default("DYN_LOGGING_JSONL", "true");
    env->set_default("DYN_LOG", "debug");
  }
  recipe.frontend.env.set_default("DYN_REQUEST_TRACE", "1");
}

}  // namespace

void apply_aliases(yaml::Node& root, const cluster::Cluster& cluster) {
  for (yaml::Node& member : root.children) {
    if (is_one_of(member.key, {"container", "container_image", "image", "nginx_container"})) {
      replace_alias(member, cluster.containers);
    } else if (member.key == "path" && root.key == "model") {
      replace_alias(member, cluster.model_paths);
    } else if (!member.children.empty() && !holds_no_images(member.key)) {
      apply_aliases(member, cluster);
    }
  }
}

void apply_cluster_defaults(Recipe& recipe, const cluster::Cluster& cluster) {
  fill(recipe.slurm.account, cluster.default_account);
  fill(recipe.slurm.partition, cluster.default_partition);
  fill(recipe.slurm.time_limit, cluster.default_time_limit);
  if (!recipe.resources.gpus_per_node) recipe.resources.gpus_per_node = cluster.gpus_per_node;
  if (recipe.uses_gpus()) fill(recipe.resources.gpu_type, cluster.default_gpu_type);
  if (!recipe.resources.het_jobs) recipe.resources.het_jobs = cluster.use_het_jobs;
  if (!recipe.frontend.nginx_raise_ulimit) recipe.frontend.nginx_raise_ulimit = cluster.nginx_raise_ulimit;
  for (const auto& [name, value] : cluster.default_sbatch_directives) recipe.sbatch_directives.set_default(name, value);

  if (!recipe.health_check) recipe.health_check = cluster.default_health_check.value_or(cluster::HealthCheck{});
  if (!recipe.host_setup) recipe.host_setup = cluster.default_host_setup.value_or(cluster::HostSetup{});
  if (!recipe.reporting) recipe.reporting = cluster.reporting.value_or(cluster::Reporting{});
  auto& no_progress = recipe.health_check->no_progress_timeout_seconds;
  if (!no_progress) no_progress = cluster.no_progress_timeout_seconds;
}

void imply_service(Recipe& recipe, const std::string& type) {
  const auto replaces_it = [&](const Service& service) { return service.name == type || service.type == type; };
  if (std::ranges::none_of(recipe.services, replaces_it)) recipe.services.push_back({.name = type, .type = type});
}

void apply_implied_values(Recipe& recipe) {
  if (recipe.tree["frontend"]["type"].is_null()) recipe.frontend.type = recipe.main_engine().kind().default_frontend;
  if (recipe.uses_dynamo()) {
    imply_service(recipe, "etcd");
    if (recipe.dynamo.request_plane == "nats" || recipe.dynamo.event_plane == "nats") imply_service(recipe, "nats");
  }
  if (recipe.observability.enabled) imply_tracing(recipe);
  for (Role* role : {&recipe.roles.prefill, &recipe.roles.decode, &recipe.roles.agg}) {
    const auto imply = recipe.engine_of(*role).kind().imply;
    if (imply && role->workers > 0) imply(recipe, *role);
  }
}

std::string connector_of(const Recipe& recipe, const Role& role) {
  const Engine& engine = recipe.engine_of(role);
  if (!engine.kind().reads_connector) return "";
  const yaml::Node& own = role.args["connector"];
  const std::string given = own.is_null() ? engine.connector : own.is_map() ? dump_json(to_json(own)) : own.text;
  const std::string name = to_lower(given);
  return name == "null" || name == "none" ? "" : contains(given, "{") ? given : name;
}

}  // namespace srtctl::recipe
