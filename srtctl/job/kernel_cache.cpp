#include "srtctl/job/kernel_cache.hpp"

#include <unistd.h>

#include "srtctl/base/sha256.hpp"

namespace srtctl::job {
namespace {

/// The GPUs stay allocated while the job waits for this.
constexpr Seconds kPublishingPatience{120};

/// A recipe that mounts the home folder or its `.cache` has its own cache already.
bool takes_kept_kernels(const plan::Plan& plan, const plan::Step& step) {
  // Apptainer gives each task its own file system, and only one task on each node hands its kernels back.
  if (plan.site.container_runtime == plan::ContainerRuntime::apptainer && step.ntasks > std::ssize(step.nodes))
    return false;
  const auto is_a_cache = [](const plan::Mount& mount) { return mount.target.ends_with("/.cache"); };
  return step.kind == plan::StepKind::worker && !step.image.empty() && step.shell &&
         !step.srun_options.contains("container-readonly") && !step.srun_options.contains("container-mount-home") &&
         !step.env.contains("ENROOT_ROOTFS_WRITABLE") && std::ranges::none_of(plan::all_mounts(step), is_a_cache);
}

std::string kernel_key(const plan::Plan& plan, const plan::Step& step, const node::NodeReport& node) {
  std::error_code is_no_file;
  const auto written = std::filesystem::last_write_time(step.image, is_no_file).time_since_epoch().count();
  // The agent does not list AMD's GPUs. Their driver is part of Linux, so the kernel's version identifies it.
  const std::string hardware = node.gpus.empty() ? plan.metadata["resources"]["gpu_type"].text() + " " + node.kernel
                                                 : node.gpus[0].name + " " + node.gpus[0].driver_version;
  const Words facts{fmt::format("{} {} {}", step.image, size_of_file(step.image), written),
                    hardware,
                    node.architecture,
                    plan.model,
                    step.setup_script,
                    dump_json(step.dynamo),
                    plan.site.kernel_cache->keep_tuning ? "tuning" : ""};
  return sha256(join(facts, "\n")).substr(0, 24);
}

}  // namespace

KernelCache::KernelCache(const Context& context, std::vector<plan::Step>& steps, const NodeWatch::Nodes& nodes)
    : context_(context) {
  const auto& settings = context.plan.site.kernel_cache;
  if (!settings) return;
  // Each user has a separate folder, because kernels are code and nobody should run another user's.
  const Path own_folder = Path(settings->folder) / std::to_string(::geteuid());
  OrderedMap<Entry> wanted;
  for (const plan::Step& step : steps) {
    if (!takes_kept_kernels(context.plan, step) || step.index != 0) continue;
    const std::string key = kernel_key(context.plan, step, *nodes.at(step.nodes[0]).report);
    wanted.set_default(step.role, Entry{own_folder / fmt::format("{}-{}.tar", key, step.role)});
    for (const std::string& node : step.nodes) wanted[step.role].parts.push_back(step.name + "." + node);
  }
  std::size_t warm = 0;
  for (const auto& [role, entry] : wanted) {
    const Result<bool> is_warm = prepare(role, entry);
    if (!is_warm) {
      context.journal.warn(fmt::format("the {} workers start without kept kernels: {}", role, is_warm.error().message));
      continue;
    }
    entries_.append(role, entry);
    if (*is_warm) ++warm;
  }
  if (entries_.empty()) return;
  for (plan::Step& step : steps) {
    if (!takes_kept_kernels(context.plan, step) || !entries_.contains(step.role)) continue;
    step.before.push_back({".", fmt::format("{}/use-kept-kernels.sh", plan::kRuntimeMount), step.role, step.name,
                           settings->keep_tuning ? "tuning" : "code"});
  }
  const char* unless_cold = warm == wanted.size() ? "warm" : "partly warm";
  const std::string state = warm == 0 ? "cold" : unless_cold;
  context.journal.tell(
      {.type = record::EventType::kernel_cache, .message = "the kernel cache is " + state, .data = state});
}

/// The job gets its own link or copy of the archive. Otherwise another job's newer archive might reach only some of
/// this job's nodes.
Result<bool> KernelCache::prepare(const std::string& role, const Entry& entry) const {
  const Path folder = folder_of(role);
  TRY(make_directories(folder));
  TRY(make_directories(entry.archive.parent_path()));
  std::error_code error;
  std::filesystem::permissions(entry.archive.parent_path(), std::filesystem::perms::owner_all, error);
  if (error) return fail("cannot close {} to others: {}", entry.archive.parent_path(), error.message());
  TRY(write_file(folder / "request", ""));
  for (const std::string& part : entry.parts) TRY(write_file(folder / (part + ".done"), ""));
  if (!path_exists(entry.archive)) return false;
  const Path start = folder / "start.tar";
  if (::link(entry.archive.c_str(), start.c_str()) != 0) std::filesystem::copy_file(entry.archive, start, error);
  if (error) return fail("cannot copy {}: {}", entry.archive, error.message());
  // Mark the archive as used, because the archives that were used longest ago are dropped first.
  std::filesystem::last_write_time(entry.archive, std::filesystem::file_time_type::clock::now(), error);
  return true;
}

bool KernelCache::publish(const Callback& on_done) {
  for (const auto& [role, entry] : entries_) {
    process::Command command{{"bash", context_.directory.runtime() / "publish-kernels.sh", folder_of(role),
                              entry.archive, fmt::format("{:.0f}", context_.plan.site.kernel_cache->most_bytes)}};
    append(command.argv, entry.parts);
    const auto on_end = [this, on_done, name = role](const Result<process::Output>& done) {
      if (!done || !done->exit.ok()) {
        const std::string said = done ? std::string(trim(done->err)) : done.error().message;
        context_.journal.warn(fmt::format("the kernels of the {} workers were not kept: {}", name,
                                          done && done->timed_out ? "that took too long" : printable(said)));
      }
      if (--unfinished_ == 0) on_done();
    };
    ++unfinished_;
    publishers_.push_back(std::make_unique<process::Capture>(context_.loop, command, kPublishingPatience, on_end));
  }
  return unfinished_ > 0;
}

}  // namespace srtctl::job
