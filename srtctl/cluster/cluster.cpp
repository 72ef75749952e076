#include "srtctl/cluster/cluster.hpp"

#include "srtctl/base/expansion.hpp"
#include "srtctl/yaml/parse.hpp"

namespace srtctl::cluster {

void LogSignature::fields(yaml::Fields& table) {
  table.add("text", text, "A part of a log line.", {.required = true});
  table.add("kind", kind, "A short name for the fault.", {.required = true});
  table.add("retry", retry, "Whether running the job again can help.", {.choices = "never elsewhere as_is"});
  table.add("help", help, "What to do about it.");
}

void ImageCache::fields(yaml::Fields& table) {
  table.add("dir", dir, "The folder of imported images.", {.required = true});
  table.add("import", import,
            "Where a missing image is imported. With `pre-staged` and `unchecked`, srtctl imports nothing.",
            {.choices = "submit-host compute pre-staged unchecked"});
  table.add("key_style", key_style, "How an image's name is turned into a file name.",
            {.choices = "underscore plus plus-strip-nvcr"});
  table.add("lock_timeout_seconds", lock_timeout_seconds, "How long to wait for another import.", {.min = 1});
}

void KernelCache::fields(yaml::Fields& table) {
  table.add("dir", dir, "A folder that all nodes see. Each user gets a subfolder.", {.required = true});
  table.add("max_gigabytes", max_gigabytes, "The most that one user's kernels may take.", {.min = 0});
  table.add("keep_tuning", keep_tuning,
            "Keep the results of autotuning too. That makes one lucky or unlucky outcome permanent.");
}

void Cluster::fields(yaml::Fields& table) {
  table.add("cluster", name, "The cluster's name in reports.");
  table.add("default_account", default_account, "The default of `slurm.account`.");
  table.add("default_partition", default_partition, "The default of `slurm.partition`.");
  table.add("default_time_limit", default_time_limit, "The default of `slurm.time_limit`.");
  table.add("gpus_per_node", gpus_per_node, "The default of `resources.gpus_per_node` in schema 2.",
            {.min = 1, .max = kMaxGpusPerNode});
  table.add("default_gpu_type", default_gpu_type, "The default of `resources.gpu_type`.");
  table.add("network_interface", network_interface, "The interface whose addresses the nodes use.");
  table.add("visible_devices_env", visible_devices_env,
            "The variable that masks GPUs; on AMD, `ROCR_VISIBLE_DEVICES`.");
  table.add("use_gpus_per_node_directive", use_gpus_per_node_directive, "Ask for GPUs with `--gpus-per-node`.");
  table.add("use_segment_sbatch_directive", use_segment_sbatch_directive, "Keep a job's nodes in one `--segment`.");
  table.add("use_exclusive_sbatch_directive", use_exclusive_sbatch_directive, "Ask for `--exclusive` nodes.");
  table.add("use_het_jobs", use_het_jobs, "The default of `resources.het_jobs`.");
  table.add("default_sbatch_directives", default_sbatch_directives,
            "Directives for sbatch. A recipe's `sbatch_directives` override them.");

  table.add("srtctl_root", srtctl_root,
            "The root folder. Jobs run in it and mount its `configs`. Default: this file's folder.");
  table.add("output_dir", output_dir, "Where job directories go. Default: `outputs` in the root folder.");
  table.add("model_paths", model_paths, "Aliases for `model.path`.");
  table.add("containers", containers, "Aliases for images.");
  table.add("default_mounts", default_mounts, "Maps host paths to container paths, for every job.");
  table.add("default_bash_preamble", default_bash_preamble, "Shell text that runs before each container's command.");
  table.add("nginx_raise_ulimit", nginx_raise_ulimit, "The default of `frontend.nginx_raise_ulimit`.");
  table.add("git_http_version", git_http_version, "git's `http.version` for the clones that jobs make.");
  table.add("dynamo_index_url", dynamo_index_url,
            "The pip index that has Dynamo's pre-releases, in place of NVIDIA's. An empty value means no extra index.");

  table.add("default_health_check", default_health_check, "For recipes without `health_check`.");
  table.add("default_host_setup", default_host_setup, "For recipes without `host_setup`.");
  table.add("reporting", reporting, "For recipes without `reporting`.");
  table.add("default_gpu_exporter", default_gpu_exporter, "For `telemetry` that names no exporter.");
  table.add("gpu_profiles", gpu_profiles, "Named GPU settings.");

  table.add("preflight", preflight, "Check the model, images and mounts before submitting.");
  table.add("compute_only_paths", compute_only_paths, "Folders that only compute nodes see; they are checked there.");
  table.add("compute_arch", compute_arch, "The compute nodes' architecture, as `uname -m` prints it.");
  table.add("compute_binaries", compute_binaries, "Maps each architecture to the path of its srtctl binary.");
  table.add("log_signatures", log_signatures, "Log lines that explain this cluster's failures.");
  table.add("no_progress_timeout_seconds", no_progress_timeout_seconds,
            "The default of `health_check.no_progress_timeout_seconds`.", {.min = 0});
  table.add("container_runtime", container_runtime, "What starts containers. With `none`, steps run on the bare nodes.",
            {.choices = "pyxis apptainer none"});
  table.add("container_start_timeout_seconds", container_start_timeout_seconds,
            "How long the runtime may take to pull and unpack a step's image.", {.min = 1});
  table.add("image_cache", image_cache, "Where registry images are kept as files.");
  table.add("kernel_cache", kernel_cache, "Where compiled kernels are kept between jobs.");
  table.add("read_weights_ahead", read_weights_ahead,
            "When nodes read the weights into memory while containers start. With `shared`, only weights on a network "
            "file system are read.",
            {.choices = "shared always never"});
  table.unused("cloud", "Cloud storage settings.");
  table.unused("telemetry", "Telemetry settings; they belong in the recipe.");
  table.unused("default_container", "A default image; each recipe names its own.");
}

plan::ContainerRuntime Cluster::runtime() const {
  return enum_named<plan::ContainerRuntime>(container_runtime).value_or(plan::ContainerRuntime::pyxis);
}

Cluster read_cluster(const yaml::Node& tree, Diagnostics& diagnostics) {
  if (tree.is_null()) return {};
  yaml::Reader reader(diagnostics, "the cluster file");
  return yaml::read<Cluster>(tree, reader);
}

Cluster read_cluster_file(const Path& file, Diagnostics& diagnostics) {
  const auto document = yaml::parse_file(file, diagnostics);
  Cluster cluster = document ? read_cluster(document->root, diagnostics) : Cluster{};
  cluster.file = absolute_path(file);
  return cluster;
}

std::optional<Path> find_cluster_file(const TextMap& environment, const Path& folder) {
  if (std::string named = environment.get("SRTSLURM_CONFIG"); !named.empty()) return Path(std::move(named));
  for (const Path& candidate : {folder, folder.parent_path(), folder.parent_path().parent_path()}) {
    if (path_exists(candidate / "srtslurm.yaml")) return candidate / "srtslurm.yaml";
  }
  return std::nullopt;
}

Path root_of(const Cluster& cluster, const TextMap& environment, const Path& working_directory) {
  const Path folder = cluster.file.empty() ? working_directory : cluster.file.parent_path();
  return path_from(folder.native(), expand_path(cluster.srtctl_root, environment));
}

Path output_root_of(const Cluster& cluster, const TextMap& environment, const Path& working_directory) {
  const std::string given = expand_path(cluster.output_dir, environment);
  return path_from(root_of(cluster, environment, working_directory).native(), given.empty() ? "outputs" : given);
}

bool is_compute_only(const Cluster& cluster, const TextMap& environment, std::string_view path) {
  return std::ranges::any_of(cluster.compute_only_paths, [&](const std::string& folder) {
    return is_within(path, expand_path(folder, environment));
  });
}

}  // namespace srtctl::cluster
