#include "srtctl/compile/bare_nodes.hpp"

#include "srtctl/base/shell.hpp"
#include "srtctl/plan/host_paths.hpp"

namespace srtctl::compile {
namespace {

void lint_installs(Job& job) {
  if (!job.recipe.uses_dynamo() || !job.recipe.dynamo.install || job.settings.purpose == Purpose::inspect) return;
  job.lints
      .error(job.recipe.at(job.recipe.tree.find("dynamo") ? "dynamo" : "frontend.type"), "bare-install",
             "without containers, each step would install Dynamo into your own Python at the same time")
      .help("install it there once, and set `dynamo.install: false`");
}

}  // namespace

void settle_on_bare_nodes(Job& job) {
  if (job.has_containers()) return;
  lint_installs(job);
  for (plan::Step& step : job.plan.steps) {
    const std::vector<plan::Mount> own = step.mounts;
    const auto workdir =
        plan::host_path_of(step.srun_options.get("container-workdir"), plan::mounts_on_host(job.plan, own));
    plan::move_to_bare_host(job.plan, step);
    if (workdir && step.shell) step.preamble.insert(0, fmt::format("cd {} || exit\n", shell_quote(*workdir)));
    // The mounts are kept, because they list the paths that the step's nodes must have.
    step.mounts = own;
  }
  const std::vector<plan::Mount> mounts = plan::mounts_on_host(job.plan, job.mounts);
  job.plan = plan::with_texts_changed(job.plan, [&](std::string& text) {
    if (contains(text, plan::kMountReference)) text = plan::resolve_mount_references(text, mounts);
  });
}

void use_host_paths(const Job& job, yaml::Node& content) {
  if (job.has_containers()) return;
  if (content.is_text())
    content.text = plan::value_with_host_paths(content.text, plan::mounts_on_host(job.plan, job.mounts));
  for (yaml::Node& child : content.children) use_host_paths(job, child);
}

}  // namespace srtctl::compile
