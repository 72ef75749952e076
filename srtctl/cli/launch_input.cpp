#include "srtctl/cli/launch_input.hpp"

#include <set>

#include "srtctl/base/environment.hpp"
#include "srtctl/base/parallel.hpp"
#include "srtctl/job/preflight.hpp"
#include "srtctl/job/secret_mask.hpp"
#include "srtctl/sim/faults.hpp"
#include "srtctl/site/image_store.hpp"
#include "srtctl/site/slurm_plugins.hpp"

namespace srtctl::cli {

Option simulate_option() {
  return {.names = "--mock,--simulate",
          .help = "Rehearse with simulated engines and sensors: no GPU, image or weights"};
}

Option no_preflight_option() {
  return {.names = "--no-preflight",
          .help = "Do not check the model, images, mounts and srun's plugins from here; the nodes still do"};
}

Result<std::vector<job::Frozen>> freeze_jobs(const Arguments& arguments, const CompiledRecipes& recipes) {
  const auto variants = recipes.jobs();
  if (arguments.has("--serve-only") && variants.size() > 1) {
    return fail("--serve-only takes one job, and this is {}", variants.size())
        .help("choose a variant with FILE:SELECTOR");
  }
  Words tags;
  const std::string tag_list = arguments.text("--tags");
  for (const std::string_view tag : split(tag_list, ',')) {
    if (!trim(tag).empty()) tags.emplace_back(trim(tag));
  }
  Words edits = arguments.list("--set");
  for (const std::string& key : arguments.list("--unset")) edits.push_back("unset " + key);

  std::vector<job::Frozen> jobs(variants.size());
  parallel_for(jobs.size(), [&](std::size_t i) {
    jobs[i] = job::freeze(variants[i].file, variants[i].variant, arguments.has("--simulate"));
    jobs[i].tags = tags;
    if (edits.empty()) return;
    job::SecretMask mask(jobs[i].plan);
    mask.learn_from(join(edits, "\n"));
    for (const std::string& edit : edits) jobs[i].overrides.push_back(mask.apply(edit));
  });
  // Each job checks the targets against its own steps.
  if (jobs.size() == 1 && jobs[0].plan.simulated)
    TRY(sim::parse_faults(environment_variable(sim::kFaultVariable), jobs[0].plan));
  return jobs;
}

Result<> use_cached_images(const compile::Settings& settings, std::vector<job::Frozen>& jobs) {
  if (!settings.cluster.image_cache) return {};
  site::ImageStore store(*settings.cluster.image_cache, settings.cluster.runtime(), settings.environment);
  for (job::Frozen& frozen : jobs) TRY(store.provide_for(frozen.plan));
  return {};
}

Result<> check_paths(const Arguments& arguments, const std::vector<job::Frozen>& jobs) {
  std::set<std::string> told;
  for (const job::Frozen& frozen : jobs) {
    if (arguments.has("--no-preflight") || !frozen.plan.site.preflight) continue;
    for (const Error& error : job::missing_paths(frozen.plan)) {
      if (told.insert(error.message).second) print_error(error);
    }
  }
  if (told.empty()) return {};
  return fail("{} missing or unusable, so nothing was started", count_of(std::ssize(told), "path"));
}

Result<> check_plugins(const Arguments& arguments, const std::vector<job::Frozen>& jobs) {
  std::vector<const plan::Plan*> plans;
  for (const job::Frozen& frozen : jobs) {
    if (!arguments.has("--no-preflight") && frozen.plan.site.preflight) plans.push_back(&frozen.plan);
  }
  return site::check_slurm_plugins(plans);
}

}  // namespace srtctl::cli
