#include "srtctl/compile/allocation.hpp"

#include "srtctl/base/expansion.hpp"
#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

std::string first_given(std::initializer_list<std::string> choices) {
  const std::string* found = find_where(choices, std::not_fn(&std::string::empty));
  return found ? *found : "";
}

TextMap component_directives(const Job& job, int nodes, bool is_first) {
  TextMap directives;
  if (is_first) {
    directives["job-name"] = first_given({job.settings.environment.get("RUNNER_NAME"), job.recipe.name, "srtctl"});
    directives["output"] = path_from(job.plan.job_directory, "../%j/logs/sweep_%j.log");
  }
  directives.update(resource_directives(job.recipe, job.settings.cluster, job.settings.environment, nodes));
  return directives;
}

}  // namespace

TextMap resource_directives(const recipe::Recipe& recipe, const cluster::Cluster& cluster, const TextMap& environment,
                            int nodes) {
  const bool task_per_gpu = std::ranges::any_of(
      recipe.roles.active(), [&](const recipe::Role* role) { return engine_of(recipe, *role).one_mpi_step; });
  const int tasks_per_node = task_per_gpu ? recipe.gpus_per_node() : 1;

  TextMap directives;
  directives["nodes"] = std::to_string(nodes);
  directives["ntasks"] = std::to_string(nodes * tasks_per_node);
  directives["ntasks-per-node"] = std::to_string(tasks_per_node);
  if (cluster.use_gpus_per_node_directive && recipe.uses_gpus())
    directives["gpus-per-node"] = std::to_string(recipe.gpus_per_node());
  if (cluster.use_segment_sbatch_directive) directives["segment"] = std::to_string(nodes);
  if (cluster.use_exclusive_sbatch_directive) directives["exclusive"] = "";
  // If neither the recipe nor the cluster file gives a value, Slurm's default applies.
  const std::string account = first_given({recipe.slurm.account, environment.get("SLURM_ACCOUNT")});
  const std::string partition = first_given({recipe.slurm.partition, environment.get("SLURM_PARTITION")});
  if (!account.empty()) directives["account"] = account;
  if (!partition.empty()) directives["partition"] = partition;
  directives["time"] = first_given({recipe.slurm.time_limit, "01:00:00"});
  directives.update(recipe.sbatch_directives);
  return directives;
}

void describe_allocation(Job& job) {
  const Layout& layout = job.layout;
  plan::Plan& plan = job.plan;
  plan.nodes = layout.node_count;
  plan.gpus_per_node = job.recipe.gpus_per_node();
  const int first = layout.first_group_size > 0 ? layout.first_group_size : layout.node_count;
  plan.sbatch.push_back(component_directives(job, first, true));
  if (first < layout.node_count) plan.sbatch.push_back(component_directives(job, layout.node_count - first, false));

  const std::string time = plan.sbatch.front().get("time");
  const auto limit = parse_time_limit(replace_all(replace_all(time, "\"", ""), "'", ""));
  plan.time_limit_s = limit.value_or(Seconds(0));
  if (limit) return;
  job.error(job.recipe.sbatch_directives.contains("time") ? "sbatch_directives.time" : "slurm.time_limit", "bad-value",
            "`{}` is not a time limit", time)
      .help("write minutes, `HH:MM:SS` or `DAYS-HH:MM:SS`");
}

std::optional<Seconds> parse_time_limit(std::string_view text) {
  if (is_one_of(to_lower(text), {"infinite", "unlimited", "-1"})) return Seconds(0);
  const std::size_t dash = text.find('-');
  const bool has_days = dash != std::string_view::npos;
  std::vector<std::string_view> parts = split(text.substr(dash + 1), ':');
  if (parts.size() > 3) return std::nullopt;
  constexpr std::array kUnits{86400.0, 3600.0, 60.0, 1.0};
  std::size_t unit = has_days ? 0 : parts.size() == 3 ? 1 : 2;
  if (has_days) parts.insert(parts.begin(), text.substr(0, dash));
  Seconds total{0};
  for (const std::string_view part : parts) {
    const auto value = parse_integer(part);
    if (!value || *value < 0) return std::nullopt;
    total += Seconds(static_cast<double>(*value) * kUnits[unit++]);
  }
  return total;
}

}  // namespace srtctl::compile
