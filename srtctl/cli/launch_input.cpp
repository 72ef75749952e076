#include "srtctl/cli/launch_input.hpp"

namespace srtctl::cli {

std::optional<job::Sharing> read_sharing(const Arguments& arguments) {
  return enum_named<job::Sharing>(arguments.text("--share"));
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

Result<PackedRecipes> pack_recipes(const Arguments& arguments, RecipeUse use, const Packing& packing) {
  const sweep::LaunchChoice choice = read_launch_choice(arguments);
  const bool may_spare = packing.spares_a_lone_job && !is_folder(split_selector(arguments.text("--file")).file);
  PackedRecipes recipes;
  VariantProducts<sweep::PackedJob> packed;
  use.simulated = choice.simulate;
  use.take_plan = [&](const compile::Compilation& file, compile::Variant& variant) {
    job::Frozen frozen = sweep::freeze_job(file, variant, *std::move(variant.plan), choice);
    if (packing.adjust) packing.adjust(frozen.plan);
    if (may_spare && file.variants.size() == 1) {
      recipes.lone_job = std::move(frozen);
    } else {
      packed.put(file, variant, sweep::pack_job(frozen, packing.paths));
    }
  };
  CompiledRecipes compiled = TRY(compile_recipes(arguments, use));
  for (const compile::Compilation& file : compiled.files) {
    for (const compile::Variant& variant : file.variants) {
      if (auto job = packed.take(file, variant)) recipes.jobs.push_back(*std::move(job));
    }
  }
  recipes.settings = std::move(compiled.settings);
  recipes.has_errors = compiled.has_errors;
  if (!use.launching) return recipes;
  if (arguments.has("--serve-only") && !recipes.jobs.empty()) TRY(require_one_job("--serve-only", recipes.jobs));
  TRY(sweep::check_simulated_faults(recipes.jobs));
  return recipes;
}

Result<> require_one_job(std::string_view what, const std::vector<sweep::PackedJob>& jobs) {
  if (jobs.size() == 1) return {};
  return fail("{} takes one job, but the recipes describe {}", what, jobs.size())
      .help("choose a variant with FILE:SELECTOR");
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
