#include "srtctl/site/doctor.hpp"

#include <unistd.h>

#include "srtctl/base/expansion.hpp"
#include "srtctl/cluster/image_name.hpp"
#include "srtctl/compile/allocation.hpp"
#include "srtctl/launch/compute_program.hpp"
#include "srtctl/launch/slurm_queue.hpp"
#include "srtctl/process/run.hpp"
#include "srtctl/recipe/defaults.hpp"
#include "srtctl/site/image_store.hpp"
#include "srtctl/site/slurm_plugins.hpp"
#include "srtctl/site/survey.hpp"

namespace srtctl::site {
namespace {

TextMap directives_of_smallest_job(const cluster::Cluster& cluster, const TextMap& environment) {
  recipe::Recipe recipe;
  apply_cluster_defaults(recipe, cluster);
  return compile::resource_directives(recipe, cluster, environment, 1);
}

class Doctor {
 public:
  Doctor(const cluster::Cluster& cluster, const TextMap& environment, const Path& working_directory)
      : cluster_(cluster),
        environment_(environment),
        output_root_(output_root_of(cluster, environment, working_directory)),
        site_{.root = root_of(cluster, environment, working_directory), .compute_arch = cluster.compute_arch} {
    for (const auto& [architecture, path] : cluster.compute_binaries)
      site_.compute_binaries[architecture] = expanded(path);
  }

  std::vector<CheckResult> examine() {
    advise("cluster file", !cluster_.file.empty(), cluster_.file, {"none was found", "`srtctl init` writes one"});
    if (check_slurm()) {
      check_partition();
      check_directives();
      check_container_runtime();
      check_pmix();
    }
    const auto program = launch::compute_program(site_);
    require("compute-side srtctl", program.has_value(), program.value_or(""), program ? Error{} : program.error());
    check_output_folder();
    check_paths();
    check_service_program("etcd", "the Dynamo frontend", "https://github.com/etcd-io/etcd/releases");
    check_service_program("nats-server", "Dynamo's NATS planes", "https://github.com/nats-io/nats-server/releases");
    check_image_cache();
    return std::move(findings_);
  }

 private:
  std::string expanded(std::string_view path) const { return expand_path(path, environment_); }

  /// Records the check with the text `if_so` if it passes, and otherwise with the health `if_not`. Returns `passes`.
  bool judge(const std::string& check, bool passes, const std::string& if_so, Health if_not, const Error& fault) {
    findings_.push_back(passes ? CheckResult{check, Health::ok, if_so}
                               : CheckResult{check, if_not, fault.message, fault.help});
    return passes;
  }
  bool require(const std::string& check, bool passes, const std::string& if_so, const Error& fault) {
    return judge(check, passes, if_so, Health::failed, fault);
  }
  void advise(const std::string& check, bool passes, const std::string& if_so, const Error& fault) {
    judge(check, passes, if_so, Health::warning, fault);
  }

  bool check_slurm() {
    for (const std::string program : {"sbatch", "srun", "squeue", "scancel", "scontrol", "sinfo"}) {
      if (process::find_program(program)) continue;
      return require(
          "Slurm", false, "",
          {program + " is not in PATH", "run this on a login node, and load the site's Slurm module if it has one"});
    }
    const std::string ping = all_output_of({"scontrol", "ping"});
    return require("Slurm", contains(ping, "UP"), std::string(trim(all_output_of({"sbatch", "--version"}))),
                   {"the controller does not answer: " + printable(trim(ping)), "ask the cluster's administrators"});
  }

  void check_partition() {
    const auto partitions = launch::Controller{}.partitions().value_or(std::vector<launch::Partition>{});
    const std::string name = directives_.get("partition");
    const auto* partition = find_where(partitions, [&](const launch::Partition& other) {
      return name.empty() ? other.is_default : other.name == name;
    });
    if (!require("partition", partition != nullptr, name.empty() ? "Slurm's default" : name,
                 {name.empty() ? "Slurm has no default" : fmt::format("there is none named `{}`", name),
                  "set `default_partition` to one of " + join(mapped(partitions, &launch::Partition::name), ", ")})) {
      return;
    }
    const std::string found = architecture_of(*partition);
    const std::string assumed = launch::compute_architecture(site_);
    require("architecture", found.empty() || found == assumed, assumed,
            {fmt::format("the nodes are {}, and jobs would be given a program for {}", found, assumed),
             fmt::format("set `compute_arch: {}`", found)});
  }

  void check_directives() {
    const Result<> accepted = launch::test_submission({.sbatch = {directives_}}, environment_);
    require("sbatch", accepted.has_value(), "accepts a one-node job with the cluster file's defaults",
            accepted ? Error{} : accepted.error());
  }

  void check_container_runtime() {
    if (cluster_.runtime() == plan::ContainerRuntime::apptainer) return check_apptainer();
    if (cluster_.runtime() == plan::ContainerRuntime::none)
      return findings_.push_back(
          {"containers", Health::ok, "none are used, so the recipes' programs must be installed on the nodes"});
    require("pyxis", has_pyxis(), "srun takes container options",
            {"srun has no --container-image, so only --simulate can work", remedy_for_missing_pyxis()});
  }

  void check_apptainer() {
    const auto version = process::output_of({{"apptainer", "--version"}}, Seconds(30));
    if (!require("Apptainer", version.has_value(), std::string(trim(version.value_or(""))),
                 {process::find_program("apptainer") ? "`apptainer --version` fails" : "it is not in PATH",
                  "load the site's Apptainer module; jobs take their PATH from this shell"})) {
      return;
    }
    const auto namespaces = process::output_of({{"unshare", "--user", "true"}}, Seconds(30));
    advise("user namespaces", namespaces.has_value(), "Apptainer can make a container's file system writable",
           {"this host does not allow them; if the nodes do not either, no container's file system is writable",
            "ask the administrators to allow them, or put `container-readonly` among a recipe's `srun_options`"});
  }

  void check_pmix() {
    advise("PMIx", has(mpi_types(), "pmix"), "srun has --mpi=pmix",
           {"srun lacks --mpi=pmix, which TensorRT-LLM and the Dynamo frontend are started with",
            "ask the administrators for Slurm's PMIx plugin"});
  }

  void check_output_folder() {
    const Path probe = nearest_existing(output_root_) / fmt::format(".srtctl-doctor-{}", ::getpid());
    const auto lock = lock_file(probe);
    ::unlink(probe.c_str());
    require("output folder", lock.has_value(), output_root_,
            {lock ? "" : lock.error().message,
             "set `output_dir` to a folder that the nodes share, that you may write to and that has flock"});
  }

  void check_paths() {
    const auto check_all = [this](const std::string& key, const TextMap& paths, Health if_missing) {
      Words missing;
      for (const auto& [name, value] : paths) {
        const std::string written = expanded(key == "default_mounts" ? name : value);
        const std::string path = path_from(site_.root, written);
        const bool is_remote = written == "tmpfs" || written.starts_with("hf:") ||
                               (key == "containers" && cluster::is_registry_image(written));
        const bool is_unseen = is_compute_only(cluster_, environment_, path);
        if (!is_remote && !is_unseen && !path_exists(path)) missing.push_back(path);
      }
      if (paths.empty()) return;
      judge(key, missing.empty(), "none is missing", if_missing,
            {"missing: " + join(missing, ", "),
             "correct the paths, or list those that only the compute nodes see under `compute_only_paths`"});
    };
    check_all("default_mounts", cluster_.default_mounts, Health::failed);
    check_all("model_paths", cluster_.model_paths, Health::warning);
    if (cluster_.runtime() != plan::ContainerRuntime::none)
      check_all("containers", cluster_.containers, Health::warning);
  }

  void check_service_program(const std::string& name, std::string_view user, std::string_view releases) {
    const Path program = Path(site_.root) / "configs" / name;
    const std::string wanted = launch::compute_architecture(site_);
    const std::string found = launch::architecture_of(program);
    const std::string remedy = fmt::format("put the Linux {} build from {} at {}", wanted, releases, program);
    if (!path_exists(program)) {
      return advise(name, false, "", {fmt::format("not in configs/, so for {} the image must have it", user), remedy});
    }
    const bool runs = ::access(program.c_str(), X_OK) == 0 && (found.empty() || found == wanted);
    require(name, runs, program,
            {fmt::format("{} cannot run on {} nodes", program, wanted), remedy + ", and make it executable"});
  }

  void check_image_cache() {
    if (!cluster_.image_cache || cluster_.image_cache->import == "unchecked") return;
    if (cluster_.runtime() == plan::ContainerRuntime::none) return;
    const std::string importer = importer_of(cluster_.runtime());
    require("image cache", cluster_.image_cache->import != "submit-host" || process::find_program(importer),
            cluster_.image_cache->dir, {importer + " is not in PATH", "set `image_cache.import: compute`"});
  }

  const cluster::Cluster& cluster_;
  const TextMap& environment_;
  Path output_root_;
  plan::Site site_;
  TextMap directives_ = directives_of_smallest_job(cluster_, environment_);
  std::vector<CheckResult> findings_;
};

}  // namespace

std::vector<CheckResult> examine(const cluster::Cluster& cluster, const TextMap& environment,
                                 const Path& working_directory) {
  return Doctor(cluster, environment, working_directory).examine();
}

}  // namespace srtctl::site
