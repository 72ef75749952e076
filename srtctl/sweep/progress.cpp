#include "srtctl/sweep/progress.hpp"

#include <map>
#include <set>

#include "srtctl/base/parallel.hpp"

namespace srtctl::sweep {
namespace {

std::string repeated_failure(const Progress& progress) {
  std::vector<std::pair<const record::Verdict*, const Item*>> ended;
  for (const Item& item : progress.items) {
    for (const Attempt& attempt : item.attempts) {
      const JobView& job = attempt.job;
      const bool counts = job.verdict && job.verdict->status != record::Status::cancelled && !job.was_passed_over;
      if (counts && attempt.round == progress.round) ended.emplace_back(&*job.verdict, &item);
    }
  }
  std::ranges::sort(ended, std::greater{}, [](const auto& entry) { return entry.first->ended_at; });

  std::set<const Item*> items;
  std::set<std::string> blamed_nodes;
  std::set<std::string> job_ids;
  const record::Cause* latest = nullptr;
  for (const auto& [verdict, item] : ended) {
    // A job that measured something was not wasted.
    if (!verdict->cause || std::ranges::any_of(verdict->points, &record::Point::valid)) break;
    const record::Cause& cause = *verdict->cause;
    if (latest && latest->kind != cause.kind) break;
    latest = latest ? latest : &cause;
    // The failures of an excluded node count only once, since they say nothing about the recipes.
    if (cause.retry == record::Retry::elsewhere && has(progress.excluded_nodes, cause.node) &&
        !blamed_nodes.insert(cause.node).second)
      continue;
    // The members of a shared job count as one failure.
    if (job_ids.insert(verdict->job_id).second || verdict->job_id.empty()) items.insert(item);
  }
  if (progress.policy.stop_after == 0 || std::ssize(items) < progress.policy.stop_after) return "";
  return fmt::format("{} jobs in a row failed the same way [{}]: {}", items.size(), latest->kind.to_text(),
                     latest->summary);
}

/// Whether the job ran the benchmark to its end, and withheld nothing. A custom benchmark need not report points.
bool has_completed(const record::Verdict& verdict, const std::string& benchmark) {
  if (verdict.status == record::Status::completed && verdict.benchmarks.empty()) return true;
  const auto outcome = std::ranges::find(verdict.benchmarks, benchmark, &record::BenchmarkOutcome::name);
  return outcome != verdict.benchmarks.end() && outcome->status == record::BenchmarkStatus::completed;
}

}  // namespace

std::vector<Wanted> missing_of(const Item& item) {
  std::vector<Wanted> lacking;
  for (Wanted wanted : item.wanted) {
    const bool has_points = !wanted.concurrencies.empty();
    bool is_complete = false;
    for (const Attempt& attempt : item.attempts) {
      const JobView& job = attempt.job;
      if (!job.verdict) continue;
      // If the benchmark reports points, the points decide, because the recipe's list may have grown since the job ran.
      const bool reports_points = has_points && job.verdict->has_points_of(wanted.benchmark);
      is_complete = is_complete || (!reports_points && has_completed(*job.verdict, wanted.benchmark));
      for (const record::Point& point : job.verdict->points) {
        if (point.benchmark == wanted.benchmark && !has_points && point.valid && point.attainment)
          wanted.probes.push_back({point.concurrency, *point.attainment, point.requests.value_or(0), job.id});
        const auto delivered = std::ranges::find(wanted.concurrencies, point.concurrency);
        if (point.benchmark == wanted.benchmark && point.can_be_published() && delivered != wanted.concurrencies.end())
          wanted.concurrencies.erase(delivered);
      }
    }
    if (!is_complete && !(has_points && wanted.concurrencies.empty())) lacking.push_back(std::move(wanted));
  }
  return lacking;
}

const record::Cause* last_cause(const Item& item) {
  if (item.attempts.empty() || !item.latest().verdict || !item.latest().verdict->cause) return nullptr;
  return &*item.latest().verdict->cause;
}

bool is_done(const Item& item) {
  if (item.attempts.empty() || !item.latest().verdict || !missing_of(item).empty()) return false;
  if (item.latest().verdict->status == record::Status::completed) return true;
  // The job was ended from outside, but only after its last point.
  const record::Cause* cause = last_cause(item);
  return cause && (cause->retry != record::Retry::never || cause->kind == record::Fault::cancelled);
}

bool is_under_way(const Item& item) { return !item.attempts.empty() && item.latest().active && !item.latest().verdict; }

bool is_waiting(const Item& item) { return is_under_way(item) && item.latest().is_pending(); }

std::vector<const JobView*> Progress::jobs() const {
  std::vector<const JobView*> all;
  for (const Item& item : items) {
    for (const Attempt& attempt : item.attempts) all.push_back(&attempt.job);
  }
  return all;
}

std::vector<JobView> Progress::current_jobs() const {
  std::vector<JobView> current;
  for (const Item& item : items) {
    if (!item.superseded) append(current, mapped(item.attempts, &Attempt::job));
  }
  return current;
}

const Item* Progress::canary_item() const { return find_by(items, canary, &Item::id); }

bool Progress::any_active() const {
  return std::ranges::any_of(jobs(),
                             [&](const JobView* job) { return job->active && (held.empty() || !job->is_pending()); });
}

bool Progress::wants_job(const Item& item) const {
  if (!halted.empty() || !held.empty() || item.superseded || item.skipped || !item.refusal.empty()) return false;
  if (is_under_way(item) || is_done(item)) return false;
  const auto tries = std::ranges::count_if(
      item.attempts, [&](const Attempt& attempt) { return attempt.round == round && !attempt.job.was_passed_over; });
  const record::Cause* cause = last_cause(item);
  return tries == 0 || (tries <= policy.retries && (!cause || cause->retry != record::Retry::never));
}

bool Progress::is_over() const {
  return (looks_on || std::ranges::none_of(items, [&](const Item& item) { return wants_job(item); })) && !any_active();
}

bool Progress::succeeded() const {
  return std::ranges::all_of(items, [](const Item& item) { return item.superseded || is_done(item); });
}

void set_job(const Item& item, Attempt& attempt, JobView job) {
  attempt.job = std::move(job);
  if (attempt.member.empty()) return;
  attempt.job.member = plan::Member{attempt.member, item.name};
  for (const Wanted& wanted : item.wanted) attempt.job.required.push_back(wanted.benchmark);
  attempt.job.narrow_verdict();
}

Progress view_sweep(const Folder& folder, State state, const launch::Queue& queue) {
  Progress progress{std::move(state)};
  if (path_exists(folder.disk_full_mark())) progress.held = why_held_for_space(folder);
  for (Item& item : progress.items) {
    for (std::size_t number = 0; Attempt & attempt : item.attempts)
      set_job(item, attempt,
              view_job(attempt.job_id, folder.job(attempt.job_id), folder.script(item, number++), queue));
  }
  return progress;
}

Result<> check_cluster(const Progress& progress) {
  bool needs_the_queue =
      std::ranges::any_of(progress.items, [&](const Item& item) { return progress.wants_job(item); });
  for (const JobView* job : progress.jobs()) {
    if (job->queued) return {};
    TRY(check_not_running_elsewhere(*job));
    needs_the_queue = needs_the_queue || !job->verdict;
  }
  return needs_the_queue ? check_home(progress.home) : Result<>();
}

bool has_met_a_full_disk(const Progress& progress) {
  return std::ranges::any_of(progress.items, [&](const Item& item) {
    const record::Cause* cause = last_cause(item);
    // Only the job's own files count. A step may have filled a local disk of its node.
    return cause && cause->kind == record::Fault::disk_full && cause->step.empty() &&
           item.attempts.back().round == progress.round;
  });
}

std::string why_held_for_space(const Folder& folder) {
  return fmt::format("the disk of {} is full, or its quota is spent [disk-full]", folder.output_root());
}

std::string reason_to_halt(const Progress& progress) {
  const Item* canary = progress.canary_item();
  if (!canary) return repeated_failure(progress);
  if (is_under_way(*canary) || progress.wants_job(*canary)) return "";
  const record::Cause* cause = last_cause(*canary);
  return fmt::format("the canary, {}, served no request: {}", canary->name, cause ? cause->summary : canary->refusal);
}

Result<> settle_all(Progress& progress) {
  // The members of a shared job have one directory, so one thread settles them all.
  std::map<std::string, std::vector<JobView*>> by_id;
  for (Item& item : progress.items) {
    for (Attempt& attempt : item.attempts) {
      if (!attempt.job.active) by_id[attempt.job_id].push_back(&attempt.job);
    }
  }
  const std::vector<std::pair<std::string, std::vector<JobView*>>> jobs(by_id.begin(), by_id.end());
  std::vector<Result<>> settled(jobs.size());
  parallel_for(jobs.size(), [&](std::size_t i) {
    for (JobView* view : jobs[i].second) {
      if (settled[i]) settled[i] = settle(*view, progress.controller());
    }
  });
  for (Result<>& result : settled) TRY(std::move(result));
  return {};
}

}  // namespace srtctl::sweep
