#include "srtctl/sweep/progress.hpp"

#include <map>
#include <set>

#include "srtctl/base/parallel.hpp"

namespace srtctl::sweep {
namespace {

std::string repeated_failure(const Progress& progress) {
  const State& state = progress.state;
  std::vector<std::pair<const record::Verdict*, std::size_t>> ended;
  for (std::size_t index = 0; index < state.items.size(); ++index) {
    const std::vector<JobView>& jobs = progress.items[index].jobs;
    for (std::size_t n = 0; n < jobs.size(); ++n) {
      const bool counts =
          jobs[n].verdict && jobs[n].verdict->status != record::Status::cancelled && !jobs[n].was_passed_over;
      if (counts && state.items[index].attempts[n].round == state.round) ended.emplace_back(&*jobs[n].verdict, index);
    }
  }
  std::ranges::sort(ended, std::greater{}, [](const auto& entry) { return entry.first->ended_at; });

  std::set<std::size_t> items;
  std::set<std::string> blamed_nodes;
  std::set<std::string> job_ids;
  const record::Cause* latest = nullptr;
  for (const auto& [verdict, index] : ended) {
    // A job that measured something was not wasted.
    if (!verdict->cause || std::ranges::any_of(verdict->points, &record::Point::valid)) break;
    const record::Cause& cause = *verdict->cause;
    if (latest && latest->kind != cause.kind) break;
    latest = latest ? latest : &cause;
    // The failures of an excluded node count only once, since they say nothing about the recipes.
    if (cause.retry == record::Retry::elsewhere && has(state.excluded_nodes, cause.node) &&
        !blamed_nodes.insert(cause.node).second)
      continue;
    // The members of a shared job count as one failure.
    if (job_ids.insert(verdict->job_id).second || verdict->job_id.empty()) items.insert(index);
  }
  if (state.policy.stop_after == 0 || std::ssize(items) < state.policy.stop_after) return "";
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

std::vector<Wanted> ItemProgress::missing(const Item& item) const {
  std::vector<Wanted> lacking;
  for (Wanted wanted : item.wanted) {
    const bool has_points = !wanted.concurrencies.empty();
    bool is_complete = false;
    for (const JobView& job : jobs) {
      if (!job.verdict) continue;
      // If the benchmark reports points, the points decide, because the recipe's list may have grown since the job ran.
      const bool reports_points =
          has_points && std::ranges::count(job.verdict->points, wanted.benchmark, &record::Point::benchmark) > 0;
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

const record::Cause* ItemProgress::last_cause() const {
  return !jobs.empty() && jobs.back().verdict && jobs.back().verdict->cause ? &*jobs.back().verdict->cause : nullptr;
}

bool ItemProgress::is_done(const Item& item) const {
  if (jobs.empty() || !jobs.back().verdict) return false;
  if (!missing(item).empty()) return false;
  if (jobs.back().verdict->status == record::Status::completed) return true;
  // The job was ended from outside, but only after its last point.
  return last_cause() &&
         (last_cause()->retry != record::Retry::never || last_cause()->kind == record::Fault::cancelled);
}

bool Progress::any_active() const {
  const auto counts = [this](const JobView& job) { return job.active && (held.empty() || !job.queued->is_pending()); };
  return std::ranges::any_of(items, [&](const ItemProgress& item) { return std::ranges::any_of(item.jobs, counts); });
}

bool Progress::wants_job(std::size_t index) const {
  const Item& item = state.items[index];
  const ItemProgress& progress = items[index];
  if (!state.halted.empty() || !held.empty() || item.superseded || item.skipped || !item.refusal.empty()) return false;
  if (progress.is_under_way() || progress.is_done(item)) return false;
  int tries = 0;
  for (std::size_t n = 0; n < item.attempts.size(); ++n)
    tries += item.attempts[n].round == state.round && !progress.jobs[n].was_passed_over ? 1 : 0;
  if (tries == 0) return true;
  const record::Cause* cause = progress.last_cause();
  return tries <= state.policy.retries && (!cause || cause->retry != record::Retry::never);
}

bool Progress::is_over() const {
  for (std::size_t index = 0; index < items.size() && !looks_on; ++index) {
    if (wants_job(index)) return false;
  }
  return !any_active();
}

bool Progress::succeeded() const {
  for (std::size_t index = 0; index < items.size(); ++index) {
    if (!state.items[index].superseded && !items[index].is_done(state.items[index])) return false;
  }
  return true;
}

JobView as_seen_by(const Item& item, const Attempt& attempt, JobView job) {
  if (attempt.member.empty()) return job;
  job.member = plan::Member{attempt.member, item.name};
  for (const Wanted& wanted : item.wanted) job.required.push_back(wanted.benchmark);
  job.narrow_verdict();
  return job;
}

Progress view_sweep(const Folder& folder, State state, const launch::Queue& queue) {
  Progress progress{std::move(state)};
  if (path_exists(folder.disk_full_mark())) progress.held = why_held_for_space(folder);
  for (const Item& item : progress.state.items) {
    std::vector<JobView>& jobs = progress.items.emplace_back().jobs;
    for (const Attempt& attempt : item.attempts) {
      JobView job = view_job(attempt.job_id, folder.job(attempt.job_id), folder.script(item, jobs.size()), queue);
      jobs.push_back(as_seen_by(item, attempt, std::move(job)));
    }
  }
  return progress;
}

Result<> check_cluster(const Progress& progress) {
  bool needs_the_queue = false;
  for (std::size_t index = 0; index < progress.items.size(); ++index) {
    needs_the_queue = needs_the_queue || progress.wants_job(index);
    for (const JobView& job : progress.items[index].jobs) {
      if (job.queued) return {};
      TRY(check_not_running_elsewhere(job));
      needs_the_queue = needs_the_queue || !job.verdict;
    }
  }
  return needs_the_queue ? check_home(progress.state.home) : Result<>();
}

bool has_met_a_full_disk(const Progress& progress) {
  for (std::size_t index = 0; index < progress.items.size(); ++index) {
    const record::Cause* cause = progress.items[index].last_cause();
    // Only the job's own files count. A step may have filled a local disk of its node.
    if (cause && cause->kind == record::Fault::disk_full && cause->step.empty() &&
        progress.state.items[index].attempts.back().round == progress.state.round)
      return true;
  }
  return false;
}

std::string why_held_for_space(const Folder& folder) {
  return fmt::format("the disk of {} is full, or its quota is spent [disk-full]", folder.output_root());
}

std::string reason_to_halt(const Progress& progress) {
  const auto canary = std::ranges::find(progress.state.items, progress.state.canary, &Item::id);
  if (canary == progress.state.items.end()) return repeated_failure(progress);
  const std::size_t index = canary - progress.state.items.begin();
  if (progress.items[index].is_under_way() || progress.wants_job(index)) return "";
  const record::Cause* cause = progress.items[index].last_cause();
  return fmt::format("the canary, {}, served no request: {}", canary->name, cause ? cause->summary : canary->refusal);
}

Result<> settle_all(Progress& progress) {
  // The members of a shared job have one directory, so one thread settles them all.
  std::map<std::string, std::vector<JobView*>> by_id;
  for (ItemProgress& item : progress.items) {
    for (JobView& job : item.jobs) {
      if (!job.active) by_id[job.id].push_back(&job);
    }
  }
  const std::vector<std::pair<std::string, std::vector<JobView*>>> jobs(by_id.begin(), by_id.end());
  std::vector<Result<>> settled(jobs.size());
  parallel_for(jobs.size(), [&](std::size_t i) {
    for (JobView* view : jobs[i].second) {
      if (settled[i]) settled[i] = settle(*view, {progress.state.home.cluster});
    }
  });
  for (Result<>& result : settled) TRY(std::move(result));
  return {};
}

}  // namespace srtctl::sweep
