#include "srtctl/sweep/job_view.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "srtctl/job/finish.hpp"
#include "srtctl/node/head_watch.hpp"

namespace srtctl::sweep {
namespace {

/// If Slurm's job ids have started again, the directory with this id may belong to another job.
bool is_anothers(const JobView& job, const std::string& attempt) {
  if (job.verdict && !job.verdict->attempt.empty()) return job.verdict->attempt != attempt;
  return is_folder(job.directory.runtime()) && job::attempt_of(job::read_origin(job.directory).script) != attempt;
}

Result<> store_verdict(JobView& job, const std::string& slurm_state) {
  job.verdict = TRY(job::recover(job.directory, slurm_state));
  job.narrow_verdict();
  if (job.verdict->started_at > 0 && !has(list_folder(job.directory.root), job.directory.bundle())) {
    TRY(job::write_bundle(TRY(job::read_job_plan(job.directory)), job.directory, job.directory.bundle()));
  }
  return {};
}

}  // namespace

void JobView::narrow_verdict() {
  if (!member || !verdict) return;
  was_passed_over = plan::was_passed_over(*verdict, member->id);
  verdict = plan::verdict_for(*std::move(verdict), *member, required);
}

std::string JobView::stage() const {
  if (verdict) return std::string(name_of(verdict->status));
  if (!active) return queued ? to_lower(queued->state) : "ended";
  if (is_pending()) return queued->reason == "None" ? "pending" : fmt::format("pending ({})", queued->reason);
  std::string phase = "starting";
  for (const record::Event& event : record::read_events(directory)) {
    if (event.type == record::EventType::phase) phase = event.message;
  }
  return phase;
}

Words JobView::awaited_containers() const {
  if (verdict || !active) return {};
  Words steps;
  for (const record::Event& event : record::read_events(directory)) record::note_container(event, steps);
  return steps;
}

JobView view_job(const std::string& id, const record::JobDirectory& directory, const Path& script,
                 const launch::Queue& queue) {
  JobView job{id, directory};
  const auto entry = queue.find(id);
  const std::string attempt = job::attempt_of(script);
  if (entry != queue.end() && (script.empty() || job::attempt_of(entry->second.script) == attempt)) {
    job.queued = entry->second;
  }
  job.active = job.queued ? job.queued->is_active() : !parse_integer(id) && is_locked(directory.supervisor_lock());
  // If the supervisor's node was lost, Slurm shows the job as completing until it gives up on that node. The job is
  // over already.
  if (job.queued && job.queued->state == "COMPLETING" && node::head_was_lost(directory)) job.active = false;
  if (job.is_pending()) return job;
  if (auto verdict = record::read_verdict(directory.verdict())) job.verdict = std::move(*verdict);
  if (!job.active && !script.empty() && is_anothers(job, attempt)) {
    job.verdict.reset();
    job.directory.root += ".gone";
  }
  return job;
}

Result<> check_home(const job::Home& home) {
  if (home.controller.empty() || !home.cluster.empty()) return {};
  const std::string here = TRY(launch::Controller{}.identity());
  if (here == home.controller) return {};
  return fail("this was submitted to the cluster {}, and this machine belongs to {}", home.controller, here)
      .help("run the command there");
}

Result<> check_not_running_elsewhere(const JobView& job) {
  if (job.queued || job.verdict || job.active || !is_locked(job.directory.supervisor_lock())) return {};
  return fail("job {} is running, but not on this cluster", job.id).help("run the command where it was submitted");
}

bool is_ours(const Path& folder) {
  struct stat status{};
  return ::stat(folder.c_str(), &status) == 0 && status.st_uid == ::geteuid() && ::access(folder.c_str(), W_OK) == 0;
}

Result<> settle(JobView& job, const launch::Controller& controller) {
  if (job.active || (job.verdict && (job.verdict->started_at == 0 || path_exists(job.directory.bundle())))) return {};
  if (!is_folder(job.directory.root)) {
    job.verdict = record::Verdict{.job_id = job.id,
                                  .cause = record::Cause{.kind = record::Fault::directory_gone,
                                                         .summary = "the job's directory is gone",
                                                         .retry = record::Retry::as_is}};
    return {};
  }
  const bool must_ask = !job.verdict && !job.queued && parse_integer(job.id);
  const std::string state = job.queued ? job.queued->state : (must_ask ? controller.accounted_state(job.id) : "");
  if (is_ours(job.directory.root)) {
    const Result<> stored = store_verdict(job, state);
    if (stored || !is_out_of_space(stored.error())) return stored;
  }
  if (job.verdict) return {};
  job.verdict = job::presumed_verdict(TRY(job::read_job_plan(job.directory)), job.directory, state);
  job.narrow_verdict();
  return {};
}

}  // namespace srtctl::sweep
