#include "srtctl/recipe/recipe.hpp"

#include "srtctl/recipe/defaults.hpp"
#include "srtctl/recipe/upgrade.hpp"

namespace srtctl::recipe {
namespace {

struct ModelIdentity {
  std::string repo;
  std::string revision;

  void fields(yaml::Fields& table) {
    table.add("repo", repo, "The model's repository.");
    table.add("revision", revision, "Its commit.");
  }
};

struct ContainerIdentity {
  std::string image;

  void fields(yaml::Fields& table) { table.add("image", image, "The image's registry name."); }
};

}  // namespace

void Model::fields(yaml::Fields& table) {
  table.add("path", path, "A folder or a file, `hf:ID`, or an alias from the cluster file.", {.required = true});
  table.add("container", container, "An image file, a registry name, or an alias. Not needed without containers.",
            {.required = true});
  table.add("precision", precision, "A label, such as `fp8`.", {.required = true});
  table.add("stage_dir", stage_dir, "Copy the weights into this folder on each worker node first.");
}

void Resources::fields(yaml::Fields& table) {
  table.add("gpu_type", gpu_type,
            "A label, such as `gb200`. Required with GPUs, unless the cluster file has a default.");
  table.add("gpus_per_node", gpus_per_node, "Default: the cluster's, else 4. With 0 the job uses no GPU.",
            {.min = 0, .max = cluster::kMaxGpusPerNode});
  table.add("spread_workers", spread_workers,
            "Give each worker its own node, even if it needs only a part of the node.");
  table.add("het_jobs", het_jobs, "Allocate prefill and decode as two Slurm components.");
  table.also_known(
      "prefill_nodes decode_nodes agg_nodes prefill_workers decode_workers agg_workers gpus_per_prefill "
      "gpus_per_decode gpus_per_agg");
}

void Slurm::fields(yaml::Fields& table) {
  table.add("account", account, "Default: the cluster's, else `$SLURM_ACCOUNT`, else Slurm's.");
  table.add("partition", partition, "Default: the cluster's, else `$SLURM_PARTITION`, else Slurm's.");
  table.add("time_limit", time_limit, "As sbatch takes it. Default: the cluster's, else an hour.");
}

void Infra::fields(yaml::Fields& table) {
  table.add("etcd_nats_dedicated_node", etcd_nats_dedicated_node, "Reserve an infra node.");
  table.unused("nats_max_payload_mb", "Without Dynamo there is no NATS.");
}

void Identity::fields(yaml::Fields& table) {
  ModelIdentity model;
  ContainerIdentity container;
  TextMap frameworks;
  table.add("model", model, "The weights.");
  table.add("container", container, "The image.");
  table.add("frameworks", frameworks, "Maps Python packages to their versions.");
}

void Recipe::fields(yaml::Fields& table) {
  table.add("schema", schema, "The layout's version.", {.min = 1, .max = 2});
  table.add("name", name, "The job's name.", {.required = true});
  table.add("model", model, "What to serve, and in which image.", {.required = true});
  table.add("resources", resources, "The nodes' hardware.", {.required = true});
  table.add("slurm", slurm, "The allocation.");
  table.add("engine", engine, "The engine's name, or a block with its settings.", {.shorthand = "type"});
  table.add("roles", roles, "The workers: `prefill` and `decode`, or `agg`.");
  table.add("frontend", frontend, "What stands between the client and the workers.");
  table.add("dynamo", dynamo, "How Dynamo is installed and connected.");
  Benchmark sole;
  table.add("benchmark", sole,
            "What to measure. If a key's description starts with benchmark types, only those types read the key.");
  table.add("benchmarks", benchmarks,
            "Replaces `benchmark`. The listed benchmarks run in order on one server, and each needs a `name`.");
  for (std::size_t position = 0; position < benchmarks.size(); ++position) {
    benchmarks[position].block = fmt::format("benchmarks.{}", position);
  }
  if (benchmarks.empty()) benchmarks.push_back(std::move(sole));
  table.add("services", services, "Further programs that run beside the workers.");
  table.add("health_check", health_check, "How long to wait until the model answers. Default: the cluster's block.");
  table.add("host_setup", host_setup, "Commands outside the containers. Default: the cluster's block.");
  table.add("post_eval", post_eval, "The accuracy run that `RUN_EVAL` or `EVAL_ONLY` asks for.");
  table.add("telemetry", telemetry, "Power measurement.");
  table.add("observability", observability, "Traces and general metrics.");
  table.add("profiling", profiling, "Profiles of the workers.");
  table.add("identity", identity, "What should be running. It is recorded, and changes nothing.");
  table.add("reporting", reporting, "Status reports. Default: the cluster's block.");
  table.add("infra", infra, "From schema 1. Under Dynamo it becomes the `etcd` and `nats` services.");
  table.add("environment", environment, "Variables for every step. They override a role's `env`.");
  table.add("container_mounts", container_mounts,
            "Maps host paths to container paths. `$VAR` and placeholders are filled in.");
  table.add("extra_mount", extra_mount, "Mounts in the form `host:container[:flags]`. `$VAR` is filled in.");
  table.add("srun_options", srun_options, "Options for srun. An empty value gives a flag without a value.");
  table.add("sbatch_directives", sbatch_directives,
            "Directives for sbatch. An empty value gives a flag without a value.");
  table.add("setup_script", setup_script, "A script in `/configs` that runs in each container before the engine.");
  table.unused("output", "Where logs go; use `-o`.");
  table.unused("enable_config_dump", "A dump of each engine's settings.");
  table.also_known("backend sweep base");
}

Span Recipe::at(std::string_view dotted_path) const {
  const yaml::Node& found = tree.nearest(dotted_path);
  if (&found == &tree) return {tree.span.source, tree.span.offset, 1};
  // If `--set` has replaced the value of a key in the file, point at the value on the command line.
  return found.span && found.span.source != found.place().source ? found.span : found.place();
}

bool Recipe::is_intact(Literals keys) const {
  return std::ranges::none_of(keys, [&](std::string_view key) { return has(damaged, key); });
}

const yaml::Node& Recipe::node_of(const Benchmark& benchmark) const {
  return benchmark.is_listed() ? tree.nearest(benchmark.block) : tree["benchmark"];
}

const Benchmark* Recipe::dedicated_client() const {
  return find_where(benchmarks, [](const Benchmark& given) { return given.placement.is_dedicated(); });
}

const Engine& Recipe::main_engine() const {
  for (const Role* role : {&roles.decode, &roles.agg, &roles.prefill}) {
    if (role->engine) return *role->engine;
  }
  return engine;
}

bool Recipe::uses_sidecar() const {
  return dynamo.sidecar || std::ranges::any_of(roles.all(), [](const Role* role) { return role->sidecar == true; });
}

const Service* Recipe::find_service(std::string_view type) const {
  return find_where(services, [&](const Service& service) { return service.enabled && service.type == type; });
}

std::string Recipe::path_of(const Service& service, std::string_view key) const {
  return fmt::format("services.{}.{}", &service - services.data(), key);
}

Recipe read_recipe(yaml::Node tree, const cluster::Cluster& cluster, Diagnostics& diagnostics) {
  const Conventions conventions = upgrade(tree, diagnostics);
  yaml::Reader reader(diagnostics, "the recipe");
  if (cluster.runtime() == plan::ContainerRuntime::none) reader.excused_keys = {"container", "container_image"};
  Recipe recipe = yaml::read<Recipe>(tree, reader);
  recipe.conventions = conventions;
  if (recipe.benchmarks.empty()) recipe.benchmarks.emplace_back();
  recipe.tree = std::move(tree);
  recipe.damaged = reader.damaged();
  // If schema 1's `backend` could not be read, the engine is unknown too.
  if (has(recipe.damaged, "backend")) recipe.damaged.emplace_back("engine");
  apply_cluster_defaults(recipe, cluster);
  apply_implied_values(recipe);
  return recipe;
}

}  // namespace srtctl::recipe
