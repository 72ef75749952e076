#include "srtctl/job/preflight.hpp"

#include <unistd.h>

#include "srtctl/cluster/image_file.hpp"
#include "srtctl/plan/host_paths.hpp"

namespace srtctl::job {
namespace {

/// This is checked here because in the container a missing setup script only gives a warning. The job would then
/// measure an engine that is not patched.
std::optional<Error> missing_setup_script(const plan::Plan& plan) {
  const auto* step = find_where(plan.steps, [](const auto& s) { return !s.setup_script.empty() && !s.before.empty(); });
  if (!step) return std::nullopt;
  Words places;
  for (const std::string& path : {"/configs/" + step->setup_script, "/configs/patches/" + step->setup_script})
    places.push_back(plan::host_path_of(path, step->mounts).value_or(path));
  for (const std::string& folder : plan.site.underlying_configs)
    append(places, {folder + "/" + step->setup_script, folder + "/patches/" + step->setup_script});
  if (std::ranges::any_of(places, [](const std::string& path) { return path_exists(path); })) return std::nullopt;
  return Error{fmt::format("{} does not exist; it is the setup script", places[0]),
               "put it there or into patches/ beside it, or correct `setup_script`"};
}

/// If the cluster file lacks a model's alias, the alias is taken for a path, and may happen to name a folder of
/// recipes.
bool holds_only_recipes(const Path& folder) {
  bool has_recipe = false;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    if (is_folder(entry->path()) || entry->path().extension() == ".md") continue;
    if (entry->path().extension() != ".yaml") return false;
    has_recipe = true;
  }
  return has_recipe && !error;
}

std::optional<Error> unusable_image(const plan::Plan& plan, const std::string& path) {
  if (!find_by(plan.steps, path, &plan::Step::image) || is_folder(path)) return std::nullopt;
  const Result<> checked = cluster::check_image_file(path, plan.site.container_runtime);
  return checked ? std::nullopt : std::optional(checked.error());
}

}  // namespace

std::vector<Error> missing_paths(const plan::Plan& plan) {
  std::vector<Error> errors;
  for (const plan::RequiredPath& required : plan.required_paths) {
    if (required.compute_only) continue;
    if (path_exists(required.path)) {
      if (required.purpose == "the model" && holds_only_recipes(required.path))
        errors.push_back({fmt::format("{} holds recipes, and no model", required.path), required.help});
      if (auto error = unusable_image(plan, required.path)) errors.push_back(std::move(*error));
      continue;
    }
    errors.push_back({fmt::format("{} does not exist; it is {}", required.path, required.purpose),
                      fmt::format("{}{}if only the compute nodes can see it, list it under `compute_only_paths` in the "
                                  "cluster file",
                                  required.help, required.help.empty() ? "" : "; ")});
  }
  if (auto error = missing_setup_script(plan)) errors.push_back(std::move(*error));
  return errors;
}

Result<> check_output_folder(const plan::Plan& plan) {
  const Path folder = Path(plan.job_directory).parent_path();
  const std::string help = "choose another with -o, or with `output_dir` in the cluster file";
  // Slurm does not expand %j in a path that contains a backslash.
  if (contains(folder.native(), "\\"))
    return fail("Slurm cannot write logs to {}, which has a backslash in its name", folder).help(help);
  if (printable(folder.native()) != folder.native())
    return fail("Slurm cannot write logs to {}, which has a line break or another control character in its name",
                printable(folder.native()))
        .help(help);
  const Path existing = nearest_existing(folder);
  if (!is_folder(existing)) return fail("{} is no folder", existing).help(help);
  if (::access(existing.c_str(), W_OK) != 0) return fail_errno("write to", existing.native()).help(help);
  return {};
}

}  // namespace srtctl::job
