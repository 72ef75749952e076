#include "srtctl/site/survey.hpp"

#include "srtctl/base/environment.hpp"
#include "srtctl/base/regex.hpp"
#include "srtctl/site/slurm_plugins.hpp"
#include "srtctl/yaml/write.hpp"

namespace srtctl::site {
namespace {

/// Turns `gpu:h100:8(S:0,2),nic:4` into `gpu:h100:8,nic:4`.
std::string without_brackets(std::string_view text) {
  std::string out;
  int depth = 0;
  for (const char c : text) {
    if (c == '(') ++depth;
    if (depth == 0) out += c;
    if (c == ')') depth = std::max(depth - 1, 0);
  }
  return out;
}

/// NVIDIA names a slice like `a100_3g.20gb`, and AMD's modes that divide a GPU end in `px`.
bool is_part_of_a_gpu(const std::string& type) {
  static const Regex kSlice = Regex::compile(R"([0-9]g[._-]?[0-9]+gb|(^|[_-])(mig|[cdqt]px)($|[_.-]))").value();
  return kSlice.found_in(type);
}

/// What is true of every node of the partition that has GPUs.
GpuInventory gpus_of(const launch::Partition& partition) {
  GpuInventory common;
  for (const auto& [resources, node] : partition.node_by_resources) {
    const GpuInventory gpus = read_gpu_inventory(resources);
    if (!gpus.has_gpus) continue;
    if (!common.has_gpus) common = gpus;
    if (common.per_node != gpus.per_node) common.per_node.reset();
    if (common.type != gpus.type) common.type.clear();
  }
  return common;
}

/// How well the partition suits GPU jobs. A greater value is better.
auto suitability_of(const launch::Partition& partition) {
  const GpuInventory gpus = gpus_of(partition);
  return std::tuple(gpus.has_gpus, partition.is_default, std::ssize(partition.nodes) * gpus.per_node.value_or(1));
}

std::string default_account() {
  const Words question{"sacctmgr",
                       "--noheader",
                       "--parsable2",
                       "show",
                       "user",
                       "name=" + environment_variable("USER"),
                       "format=DefaultAccount"};
  const std::string account(trim(launch::Controller{}.ask(question).value_or("")));
  return account.empty() || contains(account, "\n") ? environment_variable("SLURM_ACCOUNT") : account;
}

/// A key as a line of YAML, under its comment.
std::string setting(std::string_view key, yaml::Node value, std::string_view comment = "") {
  return (comment.empty() ? "" : fmt::format("# {}\n", comment)) +
         yaml::write(yaml::make_map({{key, std::move(value)}}));
}

std::string describe_partition(const launch::Partition& partition) {
  const auto truth = [](bool value) { return yaml::make_plain(value ? "true" : "false"); };
  const TextMap slurm = launch::Controller{}.settings().value_or(TextMap{});
  const std::string account = default_account();
  std::string text = setting("cluster", yaml::make_text(slurm.get("ClusterName")));
  text += account.empty() ? "# default_account: YOUR-ACCOUNT\n" : setting("default_account", yaml::make_text(account));
  text += setting("default_partition", yaml::make_text(partition.name),
                  fmt::format("{}; time limit: {}.", count_of(partition.nodes.size(), "node"), partition.time_limit));
  // sinfo writes a limit as minutes:seconds only if it is under an hour. Such a partition would refuse srtctl's default
  // time limit of one hour.
  if (std::ranges::count(partition.time_limit, ':') == 1)
    text += setting("default_time_limit", yaml::make_text("00:" + partition.time_limit));
  const GpuInventory gpus = gpus_of(partition);
  if (gpus.per_node) {
    text += setting("gpus_per_node", yaml::make_plain(std::to_string(*gpus.per_node)));
  } else if (gpus.has_gpus) {
    text += "# The GPUs here are of several kinds, or partitioned. Each recipe must say how many a node has.\n";
  } else {
    text += setting("use_gpus_per_node_directive", truth(false),
                    "Slurm lists no GPUs here. If the nodes have some, set gpus_per_node.");
  }
  if (!gpus.type.empty()) text += setting("default_gpu_type", yaml::make_text(gpus.type));
  text += setting("use_exclusive_sbatch_directive", truth(true),
                  "Whole nodes, so that no other job disturbs a measurement.");
  const bool has_blocks = slurm.get("TopologyPlugin") == "topology/block";
  text += setting("use_segment_sbatch_directive", truth(has_blocks), "--segment needs a block topology.");
  if (const std::string architecture = architecture_of(partition); !architecture.empty()) {
    text += setting("compute_arch", yaml::make_text(architecture));
  }
  return text;
}

std::string describe_container_runtime() {
  if (has_pyxis()) return setting("container_runtime", yaml::make_text("pyxis"));
  if (process::find_program("apptainer")) return setting("container_runtime", yaml::make_text("apptainer"));
  return setting(
      "container_runtime", yaml::make_text("none"),
      "Neither pyxis nor Apptainer was found. If Apptainer is a module here, load it and change this to apptainer.");
}

}  // namespace

GpuInventory read_gpu_inventory(std::string_view resources) {
  OrderedMap<int> counts;
  const std::string plain = to_lower(without_brackets(resources));
  for (const std::string_view resource : split(plain, ',')) {
    auto parts = split(trim(resource), ':');
    if (parts.front() != "gpu") continue;
    std::erase(parts, "no_consume");
    const auto count = parse_integer(parts.back());
    if (count) parts.pop_back();
    if (count != 0)
      counts[parts.size() > 1 ? replace_all(parts[1], "nvidia_", "") : ""] += static_cast<int>(count.value_or(1));
  }
  // If a node has several types of GPU, or slices of GPUs, a job that asks for a count could get any mixture. So no
  // count is proposed.
  if (counts.size() != 1 || is_part_of_a_gpu(counts.begin()->first)) return {.has_gpus = !counts.empty()};
  return {true, counts.begin()->second, counts.begin()->first};
}

std::string architecture_of(const launch::Partition& partition) {
  if (partition.nodes.empty()) return "";
  // Jobs run on the nodes that have GPUs, and the other nodes of the partition may have another architecture.
  const auto with_gpus = std::ranges::find_if(
      partition.node_by_resources, [](const auto& entry) { return read_gpu_inventory(entry.first).has_gpus; });
  const std::string node = with_gpus == partition.node_by_resources.end() ? partition.nodes.front() : with_gpus->second;
  const std::string shown = launch::Controller{}.ask({"scontrol", "show", "node", node}).value_or("");
  return Regex::compile(R"(\bArch=(\S+))")->first_group_in(shown).value_or("");
}

Result<std::string> propose_cluster_file(const std::string& wanted) {
  const auto listed =
      launch::Controller{}.partitions(wanted.empty() ? launch::Hidden::left_out : launch::Hidden::included);
  if (!listed) return fail(listed.error()).help("run this on a login node of a Slurm cluster");
  const std::vector<launch::Partition>& partitions = *listed;
  if (partitions.empty()) return fail("sinfo shows no partition");
  const auto chosen = wanted.empty() ? std::ranges::max_element(partitions, {}, suitability_of)
                                     : std::ranges::find(partitions, wanted, &launch::Partition::name);
  Words others;
  for (const launch::Partition& partition : partitions) {
    if (chosen == partitions.end() || partition.name != chosen->name) others.push_back(partition.name);
  }
  if (chosen == partitions.end())
    return fail("there is no partition `{}`", printable(wanted)).help("sinfo shows " + join(others, ", "));
  return "# Made from what sinfo shows. `srtctl doctor` checks it, and `srtctl schema --cluster` lists every key.\n" +
         (others.empty() ? "" : fmt::format("# Other partitions: {}.\n", join(others, ", "))) +
         describe_partition(*chosen) + describe_container_runtime() +
         "# Keep the kernels that engines compile, so that the next job starts sooner. A relative path starts from the "
         "root folder.\n"
         "kernel_cache: {dir: kernel-cache}\n"
         "\n# Aliases: the names that recipes use for models and images, and their paths on this cluster.\n"
         "# model_paths: {my-model: /shared/models/my-model}\n"
         "# containers: {my-image: /shared/images/my-image.sqsh}\n"
         "# Import each registry image once, so that no step has to pull it.\n"
         "# image_cache: {dir: /shared/images}\n";
}

}  // namespace srtctl::site
