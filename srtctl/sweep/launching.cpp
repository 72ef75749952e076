#include "srtctl/sweep/launching.hpp"

#include <set>

#include "srtctl/base/environment.hpp"
#include "srtctl/job/preflight.hpp"
#include "srtctl/launch/compute_program.hpp"
#include "srtctl/sim/faults.hpp"
#include "srtctl/sim/simulate.hpp"
#include "srtctl/site/image_store.hpp"
#include "srtctl/site/slurm_plugins.hpp"

namespace srtctl::sweep {

job::Frozen freeze_job(const compile::Compilation& file, const compile::Variant& variant, plan::Plan plan,
                       const LaunchChoice& choice) {
  job::Frozen frozen{.plan = choice.simulate ? sim::simulate(plan) : std::move(plan),
                     .recipe_path = path_exists(file.file) ? absolute_path(file.file).native() : file.file,
                     .source_yaml = file.source_yaml,
                     .resolved_yaml = variant.resolved_yaml,
                     .suffix = variant.suffix,
                     .tags = choice.tags};
  if (choice.edits.empty()) return frozen;
  job::SecretMask mask(frozen.plan);
  for (const std::string& edit : choice.edits) {
    // Learn secrets from the edit itself. A later edit may have replaced it, so its secret need not be in the plan.
    const std::string_view key = split(edit, '=').front();
    if (key.size() < edit.size()) mask.learn(split(key, '.').back(), edit.substr(key.size() + 1));
  }
  for (const std::string& edit : choice.edits) frozen.overrides.push_back(mask.apply(edit));
  return frozen;
}

Result<> check_simulated_faults(const std::vector<PackedJob>& jobs) {
  // If there are several jobs, each checks the targets against its own steps when it runs.
  if (jobs.size() == 1 && jobs[0].simulated)
    TRY(sim::parse_faults(environment_variable(sim::kFaultVariable), jobs[0].unpack().plan));
  return {};
}

std::vector<Error> missing_paths(const std::vector<PackedJob>& jobs) {
  std::vector<Error> errors;
  std::set<std::string> known;
  for (const PackedJob& packed : jobs) {
    for (const Error& error : packed.missing_paths) {
      if (known.insert(error.message).second) errors.push_back(error);
    }
  }
  return errors;
}

Result<> check_submittable(const std::vector<PackedJob>& jobs, bool ask_srun) {
  site::PluginNeeds needs;
  for (const PackedJob& packed : jobs) needs.add(packed.plugins);
  if (ask_srun) TRY(site::check_slurm_plugins(needs));
  TRY(launch::compute_program(jobs.at(0).site));
  return job::check_output_folder(jobs.at(0).unpack().plan);
}

Result<> use_cached_images(const compile::Settings& settings, std::vector<PackedJob>& jobs) {
  if (!settings.cluster.image_cache) return {};
  site::ImageStore store(*settings.cluster.image_cache, settings.cluster.runtime(), settings.environment);
  for (PackedJob& packed : jobs) {
    job::Frozen frozen = packed.unpack();
    TRY(store.provide_for(frozen.plan));
    packed = pack_job(frozen);
  }
  return {};
}

Result<> use_cached_images(const compile::Settings& settings, plan::Plan& plan) {
  if (!settings.cluster.image_cache) return {};
  return site::ImageStore(*settings.cluster.image_cache, settings.cluster.runtime(), settings.environment)
      .provide_for(plan);
}

}  // namespace srtctl::sweep
