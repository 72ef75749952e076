#pragma once

// The cluster file, srtslurm.yaml, holds the facts about a site that do not belong in recipes: the account, where
// models and images are, and which options its Slurm accepts. This folder reads that file into a typed record. recipe/
// takes its defaults and aliases from the record, compile/ builds the plan with it, and site/ checks it against the
// real cluster.

#include <optional>
#include <string>

#include "srtctl/base/files.hpp"
#include "srtctl/cluster/gpu.hpp"
#include "srtctl/cluster/job_defaults.hpp"
#include "srtctl/plan/plan.hpp"

namespace srtctl::cluster {

constexpr int kMaxGpusPerNode = 128;

struct LogSignature {
  std::string text;
  std::string kind;
  std::string retry = "never";
  std::string help;

  void fields(yaml::Fields& table);
};

struct ImageCache {
  std::string dir;
  std::string import = "submit-host";
  std::string key_style = "underscore";
  int lock_timeout_seconds = 1800;

  void fields(yaml::Fields& table);
};

struct KernelCache {
  std::string dir;
  double max_gigabytes = 50;
  bool keep_tuning = false;

  void fields(yaml::Fields& table);
};

/// The settings of `srtslurm.yaml`. A default-constructed Cluster stands for a site without a cluster file.
struct Cluster {
  Path file;  // Absolute. Empty if the settings did not come from a file.

  std::string name;
  std::string default_account;
  std::string default_partition;
  std::string default_time_limit;
  std::optional<int> gpus_per_node;
  std::string default_gpu_type;
  std::string network_interface;
  std::string visible_devices_env = "CUDA_VISIBLE_DEVICES";
  bool use_gpus_per_node_directive = true;
  bool use_segment_sbatch_directive = true;
  bool use_exclusive_sbatch_directive = false;
  bool use_het_jobs = false;
  TextMap default_sbatch_directives;

  std::string srtctl_root;
  std::string output_dir;
  TextMap model_paths;
  TextMap containers;
  TextMap default_mounts;
  std::string default_bash_preamble;
  std::optional<bool> nginx_raise_ulimit;
  std::string git_http_version;
  std::optional<std::string> dynamo_index_url;

  std::optional<HealthCheck> default_health_check;
  std::optional<HostSetup> default_host_setup;
  std::optional<Reporting> reporting;
  std::optional<Exporter> default_gpu_exporter;
  OrderedMap<GpuProfile> gpu_profiles;

  bool preflight = true;
  Words compute_only_paths;
  std::string compute_arch;
  TextMap compute_binaries;
  std::vector<LogSignature> log_signatures;
  std::optional<double> no_progress_timeout_seconds;
  std::string container_runtime = "pyxis";
  int container_start_timeout_seconds = 3600;
  std::optional<ImageCache> image_cache;
  std::optional<KernelCache> kernel_cache;
  std::string read_weights_ahead = "shared";

  plan::ContainerRuntime runtime() const;
  void fields(yaml::Fields& table);
};

/// Returns the settings that could be read, and reports the others in `diagnostics`.
Cluster read_cluster(const yaml::Node& tree, Diagnostics& diagnostics);
Cluster read_cluster_file(const Path& file, Diagnostics& diagnostics);

/// `$SRTSLURM_CONFIG`, else `srtslurm.yaml` in `folder` or in one of the two above it.
std::optional<Path> find_cluster_file(const TextMap& environment, const Path& folder);

/// The root folder, in which jobs run: `srtctl_root`, else the cluster file's folder, else `working_directory`.
Path root_of(const Cluster& cluster, const TextMap& environment, const Path& working_directory);
/// Where job directories go if the command line does not say: `output_dir`, else `outputs` in the root folder.
Path output_root_of(const Cluster& cluster, const TextMap& environment, const Path& working_directory);

/// Whether `path` is one that the login node cannot see.
bool is_compute_only(const Cluster& cluster, const TextMap& environment, std::string_view path);

}  // namespace srtctl::cluster
