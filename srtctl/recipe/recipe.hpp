#pragma once

// A recipe is the YAML file in which a user says what to serve and what to measure. This folder turns such a file into
// one typed Recipe for each variant. It applies `--set`, expands the variants, upgrades schema 1, fills in the
// cluster's defaults and checks the rules between keys. compile/ then works on the Recipe alone. Each key is defined
// once, in a field table, from which the JSON Schema and the reference page are made too.

#include "srtctl/cluster/cluster.hpp"
#include "srtctl/recipe/benchmark.hpp"
#include "srtctl/recipe/conventions.hpp"
#include "srtctl/recipe/frontend.hpp"
#include "srtctl/recipe/profiling.hpp"
#include "srtctl/recipe/role.hpp"
#include "srtctl/recipe/service.hpp"
#include "srtctl/recipe/telemetry.hpp"

namespace srtctl::recipe {

struct Model {
  std::string path;
  std::string container;
  std::string precision;
  std::string stage_dir;

  void fields(yaml::Fields& table);
};

struct Resources {
  std::string gpu_type;
  std::optional<int> gpus_per_node;
  bool spread_workers = false;
  std::optional<bool> het_jobs;

  void fields(yaml::Fields& table);
};

struct Slurm {
  std::string account;
  std::string partition;
  std::string time_limit;

  void fields(yaml::Fields& table);
};

/// Keeps the setting of schema 1's `infra` if the job has no etcd or NATS service to which it could move.
struct Infra {
  bool etcd_nats_dedicated_node = false;

  void fields(yaml::Fields& table);
};

/// This block is only checked here. The plan gets the block as it was written.
struct Identity {
  void fields(yaml::Fields& table);
};

/// One variant of a recipe, in the layout of schema 2.
struct Recipe {
  int schema = 1;  // The schema of the file. Its effects are in `conventions`.
  std::string name;
  Model model;
  Resources resources;
  Slurm slurm;
  Engine engine;
  Roles roles;
  Frontend frontend;
  Dynamo dynamo;
  /// Never empty after reading. A recipe's `benchmark` block becomes the only element.
  std::vector<Benchmark> benchmarks;
  std::vector<Service> services;
  Infra infra;
  std::optional<cluster::HealthCheck> health_check;
  std::optional<cluster::HostSetup> host_setup;
  std::optional<cluster::Reporting> reporting;
  PostEval post_eval;
  Telemetry telemetry;
  Observability observability;
  Profiling profiling;
  Identity identity;
  TextMap environment;
  TextMap container_mounts;
  Words extra_mount;
  TextMap srun_options;
  TextMap sbatch_directives;
  std::string setup_script;

  Conventions conventions;
  yaml::Node tree;  // The tree that the recipe was read from.
  Words damaged;    // Top-level keys below which a value could not be read. Such a value keeps its default.

  void fields(yaml::Fields& table);

  /// The position of the value at `dotted_path`. If the user did not write that value, the position of the nearest key
  /// above it.
  Span at(std::string_view dotted_path) const;
  bool is_intact(Literals keys) const;
  bool has_intact_benchmarks() const { return is_intact({"benchmark", "benchmarks"}); }
  /// The benchmark's block as it was written.
  const yaml::Node& node_of(const Benchmark& benchmark) const;
  /// The first benchmark whose client wants a dedicated node, or null. All such clients share one node.
  const Benchmark* dedicated_client() const;

  int gpus_per_node() const { return resources.gpus_per_node.value_or(4); }
  bool uses_gpus() const { return gpus_per_node() > 0; }
  const Engine& engine_of(const Role& role) const { return role.engine ? *role.engine : engine; }
  /// The engine that the job is reported under: decode's, else agg's, else prefill's.
  const Engine& main_engine() const;
  bool uses_dynamo() const { return frontend.type == "dynamo"; }
  /// The frontend's type as the file's schema spells it.
  std::string frontend_label() const {
    return frontend.type == "sglang-router" ? std::string(conventions.sglang_router_label) : frontend.type;
  }
  /// Whether the only worker serves the API's port itself.
  bool worker_is_the_frontend() const {
    return frontend.is_always_the_worker() || (frontend.type == "trtllm_serve" && !roles.disaggregated());
  }
  bool uses_sidecar() const;
  /// The enabled service of this type, declared or implied.
  const Service* find_service(std::string_view type) const;
  /// Returns the path `services.<position>.<key>`.
  std::string path_of(const Service& service, std::string_view key) const;
};

/// Reads one variant in either schema. Fills in the cluster's defaults, and the values that other keys imply.
Recipe read_recipe(yaml::Node tree, const cluster::Cluster& cluster, Diagnostics& diagnostics);

}  // namespace srtctl::recipe
