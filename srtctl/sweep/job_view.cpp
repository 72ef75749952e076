#include "srtctl/sweep/job_view.hpp"

#include "srtctl/job/finish.hpp"
#include "srtctl/node/head_watch.hpp"

namespace srtctl::sweep {

std::string JobView::stage() const {
  if (verdict) return std::string(name_of(verdict->status));
  if (!active) return queued ? to_lower(queued->state) : "ended";
  if (queued && queued->is_pending())
    return queued->reason == "None" ? "pending" : fmt::format("pending ({})", queued->reason);
  std::string phase = "starting";
  for (const record::Event& event : record::read_events(directory)) {
    if (event.type == record::EventType::phase) phase = event.message;
  }
  return phase;
}

Words JobView::awaited_containers() const {
  if (verdict || !active) return {};
  Words steps;
  for (const record::Event& event : record::read_events(directory)) {
    if (event.type == record::EventType::step_started && event.data.contains("image")) add_once(steps, event.step);
    if (event.type == record::EventType::container_started || event.type == record::EventType::step_ended)
      std::erase(steps, event.step);
  }
  return steps;
}

JobView view_job(const std::string& id, const record::JobDirectory& directory, const Path& script,
                 const launch::Queue& queue) {
  JobView job{id, directory};
  const auto entry = queue.find(id);
  // The names alone are compared, since hosts may reach one folder by different paths.
  if (entry != queue.end() && (script.empty() || Path(entry->second.script).filename() == script.filename())) {
    job.queued = entry->second;
  }
  job.active = job.queued ? job.queued->is_active() : !parse_integer(id) && is_locked(directory.supervisor_lock());
  // Slurm goes on completing such a job until it has given up on the node.
  if (job.queued && job.queued->state == "COMPLETING" && node::head_was_lost(directory)) job.active = false;
  if (job.queued && job.queued->is_pending()) return job;
  if (auto verdict = record::read_verdict(directory.verdict())) job.verdict = std::move(*verdict);
  return job;
}

Result<> settle(JobView& job) {
  if (job.active || (job.verdict && (job.verdict->started_at == 0 || path_exists(job.directory.bundle())))) return {};
  if (!is_folder(job.directory.root)) {
    job.verdict = record::Verdict{.job_id = job.id,
                                  .cause = record::Cause{.kind = record::Fault::directory_gone,
                                                         .summary = "the job's directory is gone",
                                                         .retry = record::Retry::as_is}};
    return {};
  }
  const bool must_ask = !job.verdict && !job.queued && parse_integer(job.id);
  const std::string state = job.queued ? job.queued->state : (must_ask ? launch::accounted_state(job.id) : "");
  job.verdict = TRY(job::recover(job.directory, state));
  if (job.verdict->started_at > 0 && !has(list_folder(job.directory.root), job.directory.bundle())) {
    TRY(job::write_bundle(TRY(job::read_job_plan(job.directory)), job.directory, job.directory.bundle()));
  }
  return {};
}

}  // namespace srtctl::sweep
