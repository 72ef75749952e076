#include "srtctl/site/slurm_plugins.hpp"

#include "srtctl/process/run.hpp"

namespace srtctl::site {
namespace {

/// srun is asked only once, since a command may check thousands of variants.
const std::string& srun_help() {
  static const std::string help = all_output_of({"srun", "--help"});
  return help;
}

/// An srun that cannot even show its help tells nothing about its plugins.
bool surely_lacks_pyxis() { return contains(srun_help(), "--nodelist") && !has_pyxis(); }

}  // namespace

std::string all_output_of(const Words& argv) {
  const auto output = process::run({argv}, Seconds(30));
  return output ? output->out + output->err : "";
}

bool has_pyxis() { return contains(srun_help(), "--container-image"); }

Words mpi_types() {
  // srun prints a heading, and then one MPI type on each line. A last line may list the versions of PMIx, joined by
  // commas.
  static const std::string listing = replace_all(all_output_of({"srun", "--mpi=list"}), "srun: ", "");
  Words types;
  for (const std::string_view line : split_lines(listing)) {
    const auto words = split_blanks(line);
    if (words.size() != 1 && !contains(line, "versions available:")) continue;
    for (const std::string_view type : split(words.back(), ',')) types.emplace_back(type);
  }
  return has(types, "none") ? types : Words{};
}

std::string remedy_for_missing_pyxis() {
  if (process::find_program("apptainer")) return "set `container_runtime: apptainer` in the cluster file";
  return "set `container_runtime` in the cluster file to `apptainer` or `none`, or ask the administrators for enroot "
         "and pyxis: https://github.com/NVIDIA/pyxis";
}

void PluginNeeds::add(const PluginNeeds& more) {
  pyxis = pyxis || more.pyxis;
  for (const auto& [type, step] : more.first_step_by_mpi_type) first_step_by_mpi_type.set_default(type, step);
}

PluginNeeds plugin_needs_of(const plan::Plan& plan) {
  PluginNeeds needs;
  for (const plan::Step& step : plan.steps) {
    if (!step.image.empty() && plan.site.container_runtime == plan::ContainerRuntime::pyxis) needs.pyxis = true;
    const std::string type = step.srun_options.get("mpi", step.mpi);
    if (!type.empty() && type != "none") needs.first_step_by_mpi_type.set_default(type, step.name);
  }
  return needs;
}

Result<> check_slurm_plugins(const PluginNeeds& needs) {
  if (needs.pyxis && surely_lacks_pyxis())
    return fail("this Slurm has no pyxis, so it cannot start the job's containers").help(remedy_for_missing_pyxis());
  const Words known = needs.first_step_by_mpi_type.empty() ? Words{} : mpi_types();
  for (const auto& [type, step] : needs.first_step_by_mpi_type) {
    if (known.empty() || has(known, type)) continue;
    return fail("the step {} is started with --mpi={}, and this Slurm has only {}", step, type, join(known, ", "))
        .help(
            "ask the administrators for Slurm's PMIx plugin, which TensorRT-LLM and the Dynamo frontend are started "
            "with; if only the compute nodes have it, pass --no-preflight");
  }
  return {};
}

}  // namespace srtctl::site
