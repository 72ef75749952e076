#include "srtctl/sweep/advance.hpp"

#include <unistd.h>

#include <list>
#include <map>
#include <set>

#include "srtctl/job/status_api.hpp"
#include "srtctl/sweep/exclusions.hpp"
#include "srtctl/sweep/feasibility.hpp"

namespace srtctl::sweep {
namespace {

constexpr Seconds kAnnouncingPatience{5};

/// Cancels the waiting jobs of the chosen items.
Result<> cancel_waiting(Progress& progress, const std::function<bool(Item&)>& chosen) {
  Words ids;
  std::vector<Attempt*> cancelled;
  std::vector<Attempt*> bystanders;
  for (Item& item : progress.items) {
    if (!is_waiting(item)) continue;
    Attempt& attempt = item.attempts.back();
    if (chosen(item)) {
      cancelled.push_back(&attempt);
      if (attempt.member.empty() || !has(ids, attempt.job_id)) ids.push_back(attempt.job_id);
    } else if (!attempt.member.empty()) {
      bystanders.push_back(&attempt);
    }
  }
  // If a shared job is cancelled because of one member, that does not count as a try for the other members.
  for (Attempt* attempt : bystanders) {
    if (has(ids, attempt->job_id)) cancelled.emplace_back(attempt)->round = -1;
  }
  // Cancel the last job first. Otherwise cancelling a job would let the next one in its lane start.
  std::ranges::reverse(ids);
  TRY(progress.controller().cancel(ids));
  for (Attempt* attempt : cancelled) {
    attempt->job.active = false;
    attempt->job.queued->state = "CANCELLED";
  }
  return cancelled.empty() ? Result<>() : settle_all(progress);
}

void exclude_suspect_nodes(Progress& progress, Partitions& partitions) {
  const Words suspects = suspect_nodes(progress);
  std::set<std::string> excluded;
  std::map<std::string, Words> by_list;
  for (const Item& item : progress.items) {
    const Words nodes =
        suspects.empty() || item.superseded ? Words{} : nodes_to_exclude(item, suspects, partitions.all());
    excluded.insert(nodes.begin(), nodes.end());
    if (is_waiting(item)) by_list[exclusion_list(item, nodes)].push_back(item.latest().id);
  }
  if (std::ranges::equal(excluded, progress.excluded_nodes)) return;
  progress.excluded_nodes = {excluded.begin(), excluded.end()};
  // An error is ignored. If a job starts on an excluded node anyway, its own verdict judges it.
  for (const auto& [list, ids] : by_list) std::ignore = progress.controller().update(ids, "ExcNodeList=" + list);
}

/// A job that can never start would keep the sweep waiting for ever.
Result<> give_up_on_impossible_jobs(Progress& progress, Partitions& partitions) {
  std::vector<Item*> hopeless;
  TRY(cancel_waiting(progress, [&](Item& item) {
    const std::string& reason = item.latest().queued->reason;
    // The members of a shared job may each fit a limit on time that their sum does not.
    if (item.latest().member && (contains(reason, "Wall") || reason == "PartitionTimeLimit")) {
      progress.policy.sharing = job::Sharing::none;
      item.attempts.back().round = -1;
      return true;
    }
    if (may_never_pass(reason)) item.refusal = why_it_never_starts(item, reason, partitions.all());
    if (!item.refusal.empty()) hopeless.push_back(&item);
    return item.superseded || !item.refusal.empty();
  }));
  for (Item* item : hopeless) {
    JobView& job = item->attempts.back().job;
    job.verdict->status = record::Status::failed;
    job.verdict->cause = {
        .phase = record::Phase::queued, .kind = record::Fault::never_starts, .summary = item->refusal};
    TRY(write_json_file(job.directory.verdict(), to_json(*job.verdict)));
  }
  return {};
}

/// Slurm cancels the jobs that wait for a canary if the canary fails. If the sweep goes on, that does not count as a
/// try for those jobs.
void forget_jobs_that_fell_with_the_canary(Progress& progress) {
  if (progress.canary.empty()) return;
  for (Item& item : progress.items) {
    if (item.attempts.empty() || item.attempts.back().released || item.id == progress.canary) continue;
    const JobView& job = item.latest();
    if (!job.active && (!job.queued || job.queued->reason.starts_with("Dependency"))) item.attempts.back().round = -1;
  }
}

bool is_disk_full(const Folder& folder, const Progress& progress) {
  const auto is_ending_for_it = [](const Item& item) {
    return is_under_way(item) && !is_waiting(item) && path_exists(item.latest().directory.disk_full_mark());
  };
  if (has_met_a_full_disk(progress) || std::ranges::any_of(progress.items, is_ending_for_it)) return true;
  const Path file = folder.root / "room";
  const Result<> written = write_file(file, std::string(kMebibyte / 16, 'x'));
  std::ignore = remove_tree(file);
  return !written && is_out_of_space(written.error());
}

/// Holds the waiting jobs, because on a full disk each would fail in turn. This function writes nothing that needs disk
/// space.
Result<> hold_for_space(const Folder& folder, Progress& progress) {
  progress.held = why_held_for_space(folder);
  std::ignore = open_for_append(folder.disk_full_mark());
  Words ids;
  for (const Item& item : progress.items) {
    if (is_waiting(item) && !item.latest().queued->reason.starts_with("JobHeld")) ids.push_back(item.latest().id);
  }
  return progress.controller().hold(ids);
}

/// Settles the jobs that have ended. It also removes the sweep's link to a job whose id now belongs to another sweep,
/// because that link would put the other job into this sweep's reports.
Result<> settle_jobs(const Folder& folder, Progress& progress) {
  TRY(settle_all(progress));
  std::set<std::string> gone;
  std::set<std::string> present;
  for (const JobView* job : progress.jobs())
    (job->directory.root == folder.job(job->id).root ? present : gone).insert(job->id);
  for (const std::string& id : gone) {
    if (!present.contains(id)) ::unlink(folder.job_link(id).c_str());
  }
  return {};
}

void note_canary(Progress& progress) {
  const Item* canary = progress.canary_item();
  if (!canary || canary->attempts.empty() || canary->attempts.back().round != progress.round) return;
  const record::JobDirectory& job = canary->latest().directory;
  if (has(list_folder(job.logs()), job.server_ready())) progress.canary.clear();
}

Result<> halt_if_called_for(Progress& progress) {
  const std::string reason = progress.halted.empty() ? reason_to_halt(progress) : "";
  if (reason.empty()) return {};
  progress.halted = reason;
  return cancel_waiting(progress, [](Item&) { return true; });
}

/// Reports the submitted jobs to the status endpoints.
void announce(const std::vector<Submitted>& jobs) {
  if (jobs.empty()) return;
  EventLoop loop;
  net::HttpClient http(loop);
  std::list<job::StatusApi> senders;
  std::size_t open = jobs.size();
  for (const Submitted& entry : jobs) {
    job::StatusApi& sender = senders.emplace_back(http, entry.job.plan.site);
    sender.submitted(entry.id, job::slurm_name(entry.job.plan), entry.job.recipe_path,
                     job::job_metadata(entry.job, entry.id));
    sender.when_sent([&] {
      if (--open == 0) loop.stop();
    });
  }
  Timer patience(loop);
  patience.after(kAnnouncingPatience, [&] { loop.stop(); });
  loop.run();
}

}  // namespace

Result<Descriptor> lock_as_owner(const Folder& folder) {
  if (is_ours(folder.root)) return folder.lock();
  return fail("{} is another user's, or cannot be written", folder.root)
      .help("`status`, `logs` and `wait` only read it");
}

Result<Progress> advance(const Folder& folder, const Observer& observer) {
  Descriptor lock = TRY(lock_as_owner(folder));
  State state = TRY(folder.load());
  // Without a script there can be no job, so there is no need to wait for a slow controller.
  launch::Queue queue =
      list_folder(folder.root / "scripts").empty() ? launch::Queue{} : TRY(state.controller().read_queue(folder.root));
  Progress progress = view_sweep(folder, std::move(state), queue);
  TRY(check_cluster(progress));
  TRY(settle_jobs(folder, progress));
  if (!progress.held.empty() || (!progress.succeeded() && is_disk_full(folder, progress))) {
    TRY(hold_for_space(folder, progress));
    return progress;
  }

  Partitions partitions(progress.home);
  forget_jobs_that_fell_with_the_canary(progress);
  note_canary(progress);
  TRY(give_up_on_impossible_jobs(progress, partitions));
  exclude_suspect_nodes(progress, partitions);
  TRY(halt_if_called_for(progress));

  std::vector<Submitted> to_announce;
  Observer noting = observer;
  noting.on_submitted = [&](const Submitted& submitted) {
    if (!submitted.job.plan.site.status_endpoints.empty() &&
        (to_announce.empty() || to_announce.back().id != submitted.id))
      to_announce.push_back(submitted);
    if (observer.on_submitted) observer.on_submitted(submitted);
  };
  const Result<> submitted = Submitter(folder, progress, std::move(queue), partitions, noting).submit_wanted();
  TRY(halt_if_called_for(progress));
  TRY(folder.save(progress));
  lock = Descriptor();
  announce(to_announce);
  TRY(Result<>(submitted));
  return progress;
}

Result<Words> cancel(const Folder& folder) {
  const Descriptor lock = TRY(lock_as_owner(folder));
  State state = TRY(folder.load());
  const launch::Controller controller = state.controller();
  const auto queue = controller.read_queue(folder.root);
  if (queue) TRY(check_cluster(view_sweep(folder, state, *queue)));
  state.halted = "it was cancelled";
  // A full disk is no error here, because the sweep is then held and submits nothing.
  if (const Result<> saved = folder.save(state); !saved && !is_out_of_space(saved.error())) return fail(saved.error());
  if (!queue) return fail(queue.error());
  // Match jobs by script and not by recorded id. That finds the jobs of a killed command, and never another sweep's.
  Words waiting;
  Words running;
  for (const auto& [id, job] : *queue) {
    if (job.is_active() && folder.owns_script(job.script)) (job.is_pending() ? waiting : running).push_back(id);
  }
  std::ranges::sort(waiting, std::greater{}, [](const std::string& id) { return parse_integer(id); });
  TRY(controller.cancel(waiting));
  TRY(controller.cancel(running));
  append(running, waiting);
  return running;
}

}  // namespace srtctl::sweep
