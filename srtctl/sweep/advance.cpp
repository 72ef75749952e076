#include "srtctl/sweep/advance.hpp"

#include <list>
#include <map>

#include "srtctl/job/status_api.hpp"
#include "srtctl/sweep/attempt.hpp"

namespace srtctl::sweep {
namespace {

constexpr Seconds kAnnouncingPatience{5};

bool is_waiting(const ItemProgress& item) { return item.is_under_way() && item.jobs.back().queued->is_pending(); }

/// Cancels the waiting jobs of the chosen items.
Result<> cancel_waiting(Progress& progress, const std::function<bool(std::size_t)>& chosen) {
  Words ids;
  std::vector<JobView*> jobs;
  for (std::size_t index = 0; index < progress.items.size(); ++index) {
    if (!is_waiting(progress.items[index]) || !chosen(index)) continue;
    jobs.push_back(&progress.items[index].jobs.back());
    ids.push_back(jobs.back()->id);
  }
  // The last first, or the end of one would let the next in its lane start.
  std::ranges::reverse(ids);
  TRY(launch::cancel_jobs(ids));
  for (JobView* job : jobs) {
    job->active = false;
    job->queued->state = "CANCELLED";
    TRY(settle(*job));
  }
  return {};
}

void exclude_faulty_nodes(Progress& progress) {
  const Words faulty = faulty_nodes(progress);
  if (faulty == progress.state.excluded_nodes) return;
  progress.state.excluded_nodes = faulty;
  std::map<std::string, Words> by_list;
  for (std::size_t index = 0; index < progress.items.size(); ++index) {
    if (is_waiting(progress.items[index]))
      by_list[exclusions(progress.state.items[index], faulty)].push_back(progress.items[index].jobs.back().id);
  }
  // It fails for a job that has started meanwhile, which is then judged by its own verdict.
  for (const auto& [list, ids] : by_list) std::ignore = launch::update_jobs(ids, "ExcNodeList=" + list);
}

/// A job that can never start would keep the sweep waiting for ever.
Result<> give_up_on_impossible_jobs(Progress& progress) {
  return cancel_waiting(progress, [&](std::size_t index) {
    Item& item = progress.state.items[index];
    const std::string& reason = progress.items[index].jobs.back().queued->reason;
    if (is_one_of(reason, {"BadConstraints", "PartitionConfig", "PartitionNodeLimit"})) {
      item.refusal = fmt::format("Slurm can never start it ({})", reason);
    }
    return item.superseded || !item.refusal.empty();
  });
}

void note_canary(Progress& progress) {
  const auto canary = std::ranges::find(progress.state.items, progress.state.canary, &Item::id);
  if (canary == progress.state.items.end() || canary->attempts.empty() ||
      canary->attempts.back().round != progress.state.round)
    return;
  const record::JobDirectory& job = progress.items[canary - progress.state.items.begin()].jobs.back().directory;
  if (has(list_folder(job.logs()), job.server_ready())) progress.state.canary.clear();
}

Result<> halt_if_called_for(Progress& progress) {
  const std::string reason = progress.state.halted.empty() ? reason_to_halt(progress) : "";
  if (reason.empty()) return {};
  progress.state.halted = reason;
  return cancel_waiting(progress, [](std::size_t) { return true; });
}

/// Tells the status endpoints, once the jobs are on their way.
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

Result<Progress> advance(const Folder& folder, const Observer& observer) {
  Descriptor lock = TRY(folder.lock());
  State state = TRY(folder.load());
  // With no script there can be no job, and a controller that is slow to answer need not be asked.
  launch::Queue queue =
      list_folder(folder.root / "scripts").empty() ? launch::Queue{} : TRY(launch::read_queue(folder.root));
  Progress progress = view_sweep(folder, std::move(state), queue);
  for (ItemProgress& item : progress.items) {
    for (JobView& job : item.jobs) TRY(settle(job));
  }
  note_canary(progress);
  TRY(give_up_on_impossible_jobs(progress));
  exclude_faulty_nodes(progress);
  TRY(halt_if_called_for(progress));

  std::vector<Submitted> to_announce;
  Observer noting = observer;
  noting.on_submitted = [&](const Submitted& submitted) {
    if (!submitted.job.plan.site.status_endpoints.empty()) to_announce.push_back(submitted);
    if (observer.on_submitted) observer.on_submitted(submitted);
  };
  const Result<> submitted = Submitter(folder, progress, std::move(queue), noting).submit_wanted();
  TRY(halt_if_called_for(progress));
  TRY(folder.save(progress.state));
  lock = Descriptor();
  announce(to_announce);
  TRY(Result<>(submitted));
  return progress;
}

Result<Words> cancel(const Folder& folder) {
  const Descriptor lock = TRY(folder.lock());
  State state = TRY(folder.load());
  state.halted = "it was cancelled";
  TRY(folder.save(state));
  // By script, not by recorded id: that takes in the jobs of a command that was killed, and never a stranger's.
  Words waiting;
  Words running;
  for (const auto& [id, job] : TRY(launch::read_queue(folder.root))) {
    if (job.is_active() && folder.owns_script(job.script)) (job.is_pending() ? waiting : running).push_back(id);
  }
  std::ranges::sort(waiting, std::greater{}, [](const std::string& id) { return parse_integer(id); });
  TRY(launch::cancel_jobs(waiting));
  TRY(launch::cancel_jobs(running));
  append(running, waiting);
  return running;
}

}  // namespace srtctl::sweep
