#include "srtctl/sweep/begin.hpp"

#include <cmath>

#include "srtctl/base/random.hpp"
#include "srtctl/job/diagnosis.hpp"
#include "srtctl/sweep/advance.hpp"
#include "srtctl/sweep/estimate.hpp"
#include "srtctl/sweep/items.hpp"
#include "srtctl/sweep/party.hpp"
#include "srtctl/sweep/relocation.hpp"
#include "srtctl/sweep/target.hpp"

namespace srtctl::sweep {
namespace {

constexpr int kDefaultRetries = 2;

/// A sweep must stay on one cluster, because dependencies, holds and job ids do not reach across clusters.
Result<> check_one_cluster(const std::vector<PackedJob>& jobs) {
  const PackedJob* odd = find_where(jobs, [&](const PackedJob& job) { return job.clusters != jobs[0].clusters; });
  if (!odd) return {};
  return fail("{} and {} differ in `sbatch_directives.clusters`, and a sweep runs on one cluster",
              printable(jobs[0].item.name), printable(odd->item.name))
      .help("submit them separately, to different output folders");
}

std::optional<Folder> latest_sweep_of(const std::vector<PackedJob>& jobs, const std::string& source) {
  const std::vector<Folder> sweeps = list_sweeps(jobs.at(0).output_root);
  for (auto folder = sweeps.rbegin(); folder != sweeps.rend(); ++folder) {
    const auto state = folder->load();
    if (state && state->simulated == jobs[0].simulated && has_source(*folder, *state, source)) return *folder;
  }
  return std::nullopt;
}

void apply_choice(Policy& policy, const PolicyChoice& choice) {
  policy.max_in_flight = choice.max_in_flight.value_or(policy.max_in_flight);
  policy.retries = choice.retries.value_or(policy.retries);
  policy.stop_after = choice.stop_after.value_or(policy.stop_after);
  policy.sharing = choice.sharing.value_or(policy.sharing);
  policy.canary = policy.canary || choice.canary;
}

/// The cheapest item that is to run.
std::string choose_canary(const Progress& progress) {
  const Item* cheapest = nullptr;
  for (const Item& item : progress.items) {
    if (progress.policy.canary && progress.wants_job(item) && (!cheapest || item.gpus < cheapest->gpus))
      cheapest = &item;
  }
  return cheapest ? cheapest->id : "";
}

/// Whether a log has shown a known fault of the recipe. If the cause is unknown, the user may have mended it outside
/// the recipe, so the job may run again.
bool is_known_to_fail_again(const record::Cause* cause) {
  return cause && cause->retry == record::Retry::never && cause->phase == record::Phase::startup &&
         job::has_signature(*cause);
}

}  // namespace

std::string describe_cost(const std::vector<PackedJob>& jobs, job::Sharing sharing) {
  int most_nodes = 0;
  double gpu_hours = 0;
  for (const PackedJob& packed : jobs) {
    most_nodes = std::max(most_nodes, packed.item.nodes);
    gpu_hours += packed.most_gpu_hours.value_or(HUGE_VAL);
  }
  const std::string size =
      jobs.size() == 1 ? count_of(most_nodes, "node") : fmt::format("up to {} each", count_of(most_nodes, "node"));
  const std::string cost =
      std::isinf(gpu_hours) ? "no limit on GPU-hours" : fmt::format("at most {:.1f} GPU-hours", gpu_hours);
  const std::string saving =
      jobs.size() > 1 && sharing != job::Sharing::none ? job::describe_saving(servers_of(jobs), sharing) : "";
  const std::string noun =
      fmt::format("{}{}", jobs.at(0).simulated ? "simulated " : "", saving.empty() ? "job" : "recipe");
  const std::string estimate = describe_estimate(jobs, sharing);
  return fmt::format("{} on {}{}{}{}", count_of(std::ssize(jobs), noun), size,
                     jobs[0].simulated ? ", asking for no GPU" : ": " + cost, saving.empty() ? "" : "\n" + saving,
                     estimate.empty() ? "" : "\n" + estimate);
}

Result<Folder> create(const std::vector<PackedJob>& jobs, const std::string& source, const PolicyChoice& choice) {
  TRY(check_one_cluster(jobs));
  // The name sorts by time, to the millisecond.
  const double time = unix_now();
  Folder folder{sweeps_folder(jobs.at(0).output_root) /
                fmt::format("sweep-{}-{:03.0f}{}", format_utc(time, "%Y%m%d-%H%M%S"),
                            std::floor(std::fmod(time, 1) * 1000), random_hex(3))};
  for (const char* part : {"items", "scripts", "jobs"}) TRY(make_directories(folder.root / part));
  // A single job is not retried by default. Its user follows the job's id, and would not notice a second job.
  State state{
      .source = source, .simulated = jobs[0].simulated, .policy = {.retries = jobs.size() > 1 ? kDefaultRetries : 0}};
  apply_choice(state.policy, choice);
  TRY(set_items(folder, state, jobs));
  TRY(folder.keep_environment());
  state.canary = choose_canary(view_sweep(folder, state, {}));
  TRY(folder.save(state));
  return folder;
}

Result<> resume(const Folder& folder, const PolicyChoice& choice, const std::vector<PackedJob>& jobs,
                const std::string& source) {
  const Descriptor lock = TRY(lock_as_owner(folder));
  State state = TRY(folder.load());
  const launch::Controller controller = state.controller();
  const launch::Queue queue = TRY(controller.read_queue(folder.root));
  TRY(check_cluster(view_sweep(folder, state, queue)));
  if (!jobs.empty()) {
    TRY(check_one_cluster(jobs));
    state.source = source;
    TRY(set_items(folder, state, jobs));
    TRY(folder.keep_environment());
  }
  apply_choice(state.policy, choice);
  ++state.round;
  state.halted.clear();
  state.refusals_told.clear();
  std::ignore = remove_tree(folder.disk_full_mark());
  Progress progress = view_sweep(folder, std::move(state), queue);
  Words held;
  for (Item& item : progress.items) {
    item.skipped = is_known_to_fail_again(last_cause(item)) && !choice.retry_failed;
    item.refusal.clear();
    if (!is_under_way(item)) continue;
    // A job that is still under way joins the new round, so that its failure is judged like that of any other job.
    Attempt& attempt = item.attempts.back();
    attempt.round = progress.round;
    if (attempt.released && !item.superseded && attempt.job.queued->reason == "JobHeldUser")
      held.push_back(attempt.job_id);
  }
  const Item* canary = progress.canary_item();
  const bool canary_runs = canary && !canary->superseded && is_under_way(*canary);
  if (!canary_runs && (!progress.canary.empty() || !progress.any_active())) progress.canary = choose_canary(progress);
  TRY(folder.save(progress));
  return controller.release(held);
}

Result<Folder> resume_or_create(const std::vector<PackedJob>& jobs, const std::string& source,
                                const PolicyChoice& choice) {
  const Path root = jobs.at(0).output_root;
  TRY(make_directories(sweeps_folder(root)));
  const Descriptor lock = TRY(lock_file(sweeps_folder(root) / "lock"));
  const std::optional<Folder> folder = latest_sweep_of(jobs, source);
  if (!folder) return create(jobs, source, choice);
  TRY(resume(*folder, choice, jobs, source));
  return *folder;
}

Result<Words> narrow_as_a_resume_would(std::vector<PackedJob>& jobs, const std::string& source) {
  const std::optional<Folder> folder = jobs.empty() ? std::nullopt : latest_sweep_of(jobs, source);
  if (!folder) return Words{};
  const Progress progress = TRY(look_at(*folder));
  const auto matches = find_items(*folder, progress, jobs);
  std::vector<PackedJob> to_run;
  Words left_out;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    std::string_view why;
    if (matches[i]) {
      const Item& item = progress.items[*matches[i]];
      if (is_known_to_fail_again(last_cause(item))) why = "failed by its recipe's fault";
      if (is_under_way(item)) why = "has a job already";
      if (is_done(item)) why = "is done";
      job::Frozen frozen = jobs[i].unpack();
      prepare_attempt(frozen.plan, item, {});
      jobs[i] = pack_job(frozen);
    }
    if (why.empty()) {
      to_run.push_back(std::move(jobs[i]));
    } else {
      left_out.push_back(fmt::format("{} {}", printable(jobs[i].item.name), why));
    }
  }
  jobs = std::move(to_run);
  return left_out;
}

}  // namespace srtctl::sweep
