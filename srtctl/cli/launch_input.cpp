#include "srtctl/cli/launch_input.hpp"

#include "srtctl/base/parallel.hpp"

namespace srtctl::cli {

Option simulate_option() {
  return {.names = "--mock,--simulate",
          .help = "Rehearse with simulated engines and sensors: no GPU, image or weights"};
}

Option share_option() {
  return {.names = "--share",
          .value = "WHICH",
          .help =
              "Which recipes with the same server run in one job: `usual` (fixed lengths and evals; the default), "
              "`all` (agentic and custom ones too) or `none`",
          .choices = {"usual", "all", "none"}};
}

std::optional<job::Sharing> read_sharing(const Arguments& arguments) {
  return enum_named<job::Sharing>(arguments.text("--share"));
}

Option no_preflight_option() {
  return {.names = "--no-preflight",
          .help = "Do not check the model, images, mounts and srun's plugins from here; the nodes still do"};
}

sweep::LaunchChoice read_launch_choice(const Arguments& arguments) {
  sweep::LaunchChoice choice{.simulate = arguments.has("--simulate"), .edits = arguments.list("--set")};
  const std::string tags = arguments.text("--tags");
  for (const std::string_view tag : split(tags, ',')) {
    if (!trim(tag).empty()) choice.tags.emplace_back(trim(tag));
  }
  for (const std::string& key : arguments.list("--unset")) choice.edits.push_back("unset " + key);
  return choice;
}

Result<std::vector<job::Frozen>> freeze_jobs(const Arguments& arguments, const CompiledRecipes& recipes) {
  const auto variants = recipes.jobs();
  if (arguments.has("--serve-only") && variants.size() > 1) {
    return fail("--serve-only takes one job, and this is {}", variants.size())
        .help("choose a variant with FILE:SELECTOR");
  }
  const sweep::LaunchChoice choice = read_launch_choice(arguments);
  std::vector<job::Frozen> jobs(variants.size());
  parallel_for(jobs.size(),
               [&](std::size_t i) { jobs[i] = sweep::freeze_job(variants[i].file, variants[i].variant, choice); });
  TRY(sweep::check_simulated_faults(jobs));
  return jobs;
}

sweep::PathCheck path_check_of(const Arguments& arguments) {
  return arguments.has("--no-preflight") ? sweep::PathCheck::skip : sweep::PathCheck::look;
}

Result<> check_paths(const std::vector<sweep::PackedJob>& jobs) {
  const std::vector<Error> errors = sweep::missing_paths(jobs);
  if (errors.empty()) return {};
  std::ranges::for_each(errors, print_error);
  return fail("{} missing or unusable, so nothing was started", count_of(std::ssize(errors), "path"));
}

std::string source_of_recipes(const Arguments& arguments) {
  const std::string file = arguments.text("--file");
  return file == "-" ? file : absolute_path(file).native();
}

}  // namespace srtctl::cli
