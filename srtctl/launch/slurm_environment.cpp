#include "srtctl/launch/slurm_environment.hpp"

namespace srtctl::launch {
namespace {

/// Whether the variable tells Slurm's commands how to reach the controller.
bool is_connection_variable(std::string_view name) {
  return starts_with_any(name, {"SLURM_CONF", "SLURM_JWT", "SLURM_SACK_", "SLURM_CLUSTERS"});
}

/// Options that set the same thing in different ways have the same subject.
std::string_view subject_of(std::string_view option) {
  if (is_one_of(option, {"mem-per-cpu", "mem-per-gpu"})) return "mem";
  if (is_one_of(option, {"threads-per-core", "ntasks-per-core"})) return "hint";
  if (option == "cpus-per-gpu") return "cpus-per-task";
  return option == "oversubscribe" ? "exclusive" : option;
}

/// Whether a variable that sets `option` would override one of the plan's directives, or a directive that every job
/// relies on.
bool would_override(std::string_view option, std::string_view value, const plan::Plan& plan) {
  if (is_one_of(option,
                {"array", "error", "export", "job-name", "open-mode", "output", "requeue", "signal", "time", "wait"}) ||
      option.starts_with("gpus"))
    return true;
  const bool asks_for_gpus = is_one_of(option, {"gres", "tres-per-task"}) && contains(value, "gpu");
  if (asks_for_gpus && (plan.simulated || plan.gpus_per_node == 0)) return true;
  for (const TextMap& directives : plan.sbatch) {
    for (const auto& [name, stated] : directives) {
      if (subject_of(name) == subject_of(option) || (asks_for_gpus && name.starts_with("gpus"))) return true;
    }
  }
  return false;
}

}  // namespace

std::string option_set_by(std::string_view variable) {
  constexpr std::string_view kPrefix = "SBATCH_";
  if (variable == "SLURM_CLUSTERS") return "clusters";
  if (!variable.starts_with(kPrefix)) return "";
  const std::string name = replace_all(to_lower(variable.substr(kPrefix.size())), "_", "-");
  static const TextMap kOtherNames{{"array-inx", "array"},     {"burst-buffer", "bb"},      {"mem-per-node", "mem"},
                                   {"req-switch", "switches"}, {"wait4switch", "switches"}, {"segment-size", "segment"},
                                   {"timelimit", "time"}};
  return kOtherNames.get(name, name);
}

TextMap sbatch_environment(TextMap environment, const plan::Plan& plan) {
  TextMap kept;
  for (auto& [name, value] : environment) {
    const std::string option = option_set_by(name);
    const bool is_of_an_outer_job = name.starts_with("SLURM_") && !is_connection_variable(name);
    if (!is_of_an_outer_job && (option.empty() || !would_override(option, value, plan)))
      kept.append(name, std::move(value));
  }
  return kept;
}

TextMap srun_environment(TextMap environment) {
  environment.erase_keys([](std::string_view name) {
    const bool describes_the_job =
        starts_with_any(name, {"SLURM_JOB", "SLURM_HET_", "SLURM_SUBMIT_", "SLURM_CLUSTER_NAME", "SLURM_NODELIST"});
    return starts_with_any(name, {"SLURM_", "SRUN_", "PYXIS_"}) && !describes_the_job && !is_connection_variable(name);
  });
  return environment;
}

}  // namespace srtctl::launch
