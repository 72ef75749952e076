#include "srtctl/sweep/target.hpp"

#include "srtctl/sweep/advance.hpp"

namespace srtctl::sweep {

Result<Target> find_target(const std::string& name, const Path& output_root) {
  const std::string help = "if it was submitted with -o, give that here too, or give its folder";
  if (name.empty()) {
    const std::vector<Folder> sweeps = list_sweeps(output_root);
    if (!sweeps.empty()) return sweeps.back();
    // `run` makes no sweep, and its jobs' names sort by time.
    const auto runs = filtered(list_folder(output_root),
                               [](const Path& run) { return run.filename().native().starts_with("local-"); });
    if (!runs.empty()) return record::JobDirectory{runs.back()};
    return fail("nothing has been submitted to {}", output_root).help(help);
  }
  for (const Path& place : {absolute_path(name), output_root / name, sweeps_folder(output_root) / name}) {
    std::error_code absent;
    const Path real = std::filesystem::canonical(place, absent);
    if (absent) continue;
    if (path_exists(Folder{real}.state_file())) return Folder{real};
    if (path_exists(record::JobDirectory{real}.plan())) return record::JobDirectory{real};
    if (const std::vector<Folder> sweeps = list_sweeps(real); !sweeps.empty()) return sweeps.back();
  }
  return fail("`{}` is not a job or a sweep, in this folder or in {}", printable(name), output_root).help(help);
}

std::optional<Folder> sweep_of(const record::JobDirectory& job) {
  const Path submitted_from = job::read_origin(job).sweep;
  if (submitted_from.empty()) return std::nullopt;
  const Folder beside{sweeps_folder(job.root.parent_path()) / submitted_from.filename()};
  return path_exists(beside.state_file()) ? beside : Folder{submitted_from};
}

launch::Controller controller_of(const record::JobDirectory& job) { return {job::read_origin(job).home.cluster}; }

Result<JobView> look_at(const record::JobDirectory& job) {
  const std::string id = job.root.filename();
  const job::Origin origin = job::read_origin(job);
  auto queue = parse_integer(id) ? launch::Controller{origin.home.cluster}.read_queue(job.root) : launch::Queue{};
  if (!queue && !(path_exists(job.verdict()) && path_exists(job.bundle()))) return fail(queue.error());
  JobView view = view_job(id, job, origin.script, queue.value_or(launch::Queue{}));
  TRY(check_not_running_elsewhere(view));
  if (!view.queued && !view.verdict) TRY(check_home(origin.home));
  return view;
}

Result<Progress> look_at(const Folder& sweep) {
  // Read the state before the queue. A job that is submitted in between is then simply unknown. In the other order it
  // would seem to be gone.
  State state = TRY(sweep.load());
  const auto queue = state.controller().read_queue(sweep.root);
  Progress progress = view_sweep(sweep, std::move(state), queue.value_or(launch::Queue{}));
  if (std::ranges::any_of(progress.jobs(), [](const JobView* job) { return !job->verdict; })) {
    if (!queue) return fail(queue.error());
    TRY(check_cluster(progress));
  }
  progress.looks_on = !is_ours(sweep.root);
  return progress;
}

Result<record::JobDirectory> running_job(const Target& target) {
  const auto* job = std::get_if<record::JobDirectory>(&target);
  if (!job) return fail("{} is a sweep", folder_of(target)).help("name one of its jobs; `srtctl status` lists them");
  const JobView view = TRY(look_at(*job));
  if (!view.active || view.verdict)
    return fail("job {} has ended", view.id).help("`apply --hold-on-failure TIME` keeps a failed job's nodes");
  if (enum_named<record::Phase>(view.stage()) <= record::Phase::node_checks)
    return fail("job {} has not started its steps yet", view.id);
  return *job;
}

Result<Words> cancel(const Target& target) {
  if (const auto* folder = std::get_if<Folder>(&target)) return cancel(*folder);
  const auto& job = std::get<record::JobDirectory>(target);
  const JobView view = TRY(look_at(job));
  if (!view.active || view.verdict) return Words{};
  if (!view.queued)
    return fail("job {} was started from a terminal, and is not in Slurm's queue", view.id)
        .help("press Ctrl-C where it was started");
  TRY(controller_of(job).cancel({view.id}));
  // Advance the sweep here. A job that never ran cannot do that, and other jobs may be waiting for it.
  const std::optional<Folder> sweep = sweep_of(job);
  if (view.is_pending() && sweep && is_ours(sweep->root)) TRY(advance(*sweep));
  return Words{view.id};
}

}  // namespace srtctl::sweep
