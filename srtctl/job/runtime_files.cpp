#include "srtctl/job/runtime_files.hpp"

#include <unistd.h>

#include "srtctl/base/embedded.hpp"
#include "srtctl/job/secret_mask.hpp"
#include "srtctl/plan/host_paths.hpp"

namespace srtctl::job {
namespace {

constexpr std::string_view kConfigsMount = "/configs";

Result<> link_to(const Path& target, const Path& link) {
  TRY(make_directories(link.parent_path()));
  if (::symlink(target.c_str(), link.c_str()) != 0) return fail_errno("create", link.native());
  return {};
}

/// Mounting only the counter file would leave an empty mount point in the user's folder, which the next job would take
/// for the user's file. So the exporter gets `runtime/` in place of the whole `/configs`, from which it needs nothing
/// else.
void supply_counter_file(plan::Step& exporter, const std::string& name, const record::JobDirectory& job) {
  const std::string wanted = fmt::format("{}/{}", kConfigsMount, name);
  const auto names_it = [&](const std::string& word) { return word.ends_with(wanted); };
  const bool in_environment =
      std::ranges::any_of(exporter.env, [&](const auto& entry) { return names_it(entry.second); });
  if (!in_environment && std::ranges::none_of(exporter.argv, names_it)) return;
  if (find_by(exporter.mounts, wanted, &plan::Mount::target)) return;
  for (plan::Mount& mount : exporter.mounts) {
    if (mount.target == kConfigsMount && !path_exists(Path(mount.source) / name)) mount.source = job.runtime();
  }
}

/// Jobs write into `/configs`, so a job that needs several folders there gets a copy of its own. Returns the folder
/// that the job uses.
Result<Path> merge_configs(plan::Plan& plan, const record::JobDirectory& job) {
  Path configs = Path(plan.site.root) / "configs";
  Words layers = plan.site.underlying_configs;
  if (layers.empty()) return configs;
  Path merged = job.runtime() / plan::kOwnConfigs;
  std::erase_if(layers, [&](const std::string& folder) { return !is_folder(folder) || folder == configs; });
  if (layers.empty()) return link_to(configs, merged).map([&] { return configs; });
  std::ranges::reverse(layers);
  if (is_folder(configs)) layers.push_back(configs);
  for (const std::string& layer : layers) TRY(copy_tree(layer, merged));
  for (plan::Step& step : plan.steps) step.mounts = plan::mounts_on_host(plan, step.mounts);
  return merged;
}

}  // namespace

Result<> provide_runtime_files(plan::Plan& plan, const record::JobDirectory& job) {
  const Path own_configs = TRY(merge_configs(plan, job));
  for (const EmbeddedFile& file : embedded_files()) {
    const bool is_counter_file = file.path.starts_with("recipes/counters/");
    if (!is_counter_file && !file.path.starts_with("launchers/container/") && !file.path.ends_with(".so")) continue;
    const std::string name = Path(file.path).filename();
    TRY(write_file(job.runtime() / name, file.content, file.content.starts_with("#!") ? 0777 : 0666));
    if (!is_counter_file) continue;
    const Path chosen = (path_exists(own_configs / name) ? own_configs : job.runtime()) / name;
    TRY(link_to(chosen, job.runtime() / plan::kChosenCounters / name));
    for (plan::Step& step : plan.steps) {
      if (!step.image.empty() && step.kind == plan::StepKind::exporter) supply_counter_file(step, name, job);
    }
  }
  const Path configs = Path(plan.site.root) / "configs";
  const auto mounts_configs = [&](const plan::Step& step) {
    return find_by(step.mounts, configs.native(), &plan::Mount::source) != nullptr;
  };
  return make_directories(std::ranges::any_of(plan.steps, mounts_configs) ? configs : Path(plan.site.root));
}

Result<> store_plan(const plan::Plan& plan, const record::JobDirectory& job) {
  TRY(write_file(job.frozen_plan(), dump_json(to_json(plan)), 0600));
  return write_json_file(job.plan(), to_json(SecretMask(plan).apply(plan)));
}

Result<> write_generated_files(const plan::Plan& plan, const record::JobDirectory& job) {
  for (const auto& [name, text] : plan.file_texts) {
    const Path file = job.logs() / name;
    TRY(make_directories(file.parent_path()));
    if (file.has_filename()) TRY(write_file(file, text));
  }
  for (const plan::Step& step : plan.steps) TRY(make_directories((job.logs() / step.log).parent_path()));
  return {};
}

}  // namespace srtctl::job
