#include "srtctl/sweep/submitter.hpp"

#include <numeric>
#include <set>
#include <thread>

#include "srtctl/base/parallel.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/sweep/attempt.hpp"
#include "srtctl/sweep/environment.hpp"

namespace srtctl::sweep {
namespace {

/// Jobs are recorded and released together, since each such round costs a write and a call.
constexpr Seconds kBatchTime{0.25};
constexpr int kSbatchTries = 5;

bool is_queue_full(const Error& error) {
  return contains(error.message, "accounting/QOS policy") || contains(error.message, "MaxSubmit");
}

}  // namespace

Submitter::Submitter(const Folder& folder, Progress& progress, launch::Queue queue, const Observer& observer)
    : folder_(folder),
      progress_(progress),
      queue_(std::move(queue)),
      observer_(observer),
      environment_(submission_environment(folder)),
      lanes_(progress) {}

Result<> Submitter::submit_wanted() {
  State& state = progress_.state;
  std::vector<std::size_t> order(state.items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_partition(order, [&](std::size_t index) { return state.items[index].id == state.canary; });

  Result<bool> go_on = true;
  for (const std::size_t index : order) {
    if (observer_.interrupts && observer_.interrupts->wait() && progress_.wants_job(index))
      state.halted = "submitting was interrupted";
    if (progress_.wants_job(index)) go_on = submit(index);
    if (!go_on || !*go_on) break;
    if (!batch_.empty() && since(batch_started_) > kBatchTime) TRY(commit_batch());
  }
  if (state.canary.empty()) lanes_.rebalance();
  TRY(commit_batch());
  if (go_on.value_or(false)) cancel_strays();
  return go_on.map([](bool) {});
}

Result<job::Frozen> Submitter::load(std::size_t index) const {
  if (observer_.frozen) return observer_.frozen->at(index);
  return read_json_file(folder_.frozen(progress_.state.items[index])).and_then(job::frozen_from_json);
}

Result<bool> Submitter::submit(std::size_t index) {
  const State& state = progress_.state;
  const Item& item = state.items[index];
  job::Frozen frozen = TRY(load(index));
  if (item.program_format != plan::kPlanFormat)
    TRY(programs_.provide(folder_, progress_.state.items[index], frozen.plan.site));
  prepare_attempt(frozen.plan, item, progress_.items[index].missing(item), state.excluded_nodes);
  const TextMap directives = frozen.plan.sbatch.front();
  for (const auto& [message, refused] : refusals_) {
    if (would_be_refused_alike(message, refused, directives)) return on_refusal(index, {message}, directives);
  }

  if (const Result<> fits = check_fits(item, directives.get("partition")); !fits)
    return on_refusal(index, fits.error(), directives);

  const bool is_canary = item.id == state.canary;
  const Lanes::Place place = is_canary ? lanes_.first_place() : lanes_.next_place();
  const Path script = folder_.script(item, item.attempts.size());
  const std::optional<std::string> left_behind = held_job_of(script);
  if (left_behind && state.policy.max_in_flight > 0) {
    std::ignore = launch::make_wait_for(*left_behind, place.after);
  }
  const Result<std::string> id = left_behind ? *left_behind : queue_job(script, frozen.plan, place.after);
  if (!id) return on_refusal(index, id.error(), directives);

  is_canary ? lanes_.put_first(*id) : lanes_.occupy(place, *id);
  if (batch_.empty()) batch_started_ = now();
  batch_.push_back({index,
                    {*id, state.round, place.lane, place.position},
                    {std::move(frozen), *id, folder_.job(*id)},
                    left_behind.has_value()});
  return true;
}

std::optional<std::string> Submitter::held_job_of(const Path& script) const {
  const std::string ending = "/" + (Path(folder_.id()) / script.lexically_relative(folder_.root)).native();
  for (const auto& [id, job] : queue_) {
    if (job.is_pending() && job.script.ends_with(ending)) return id;
  }
  return std::nullopt;
}

/// sbatch takes a job that is larger than its partition, which then waits for ever.
Result<> Submitter::check_fits(const Item& item, const std::string& partition) {
  if (!partition_sizes_.contains(partition)) partition_sizes_[partition] = launch::size_of_partition(partition);
  const int size = partition_sizes_.at(partition);
  const auto excluded = std::ssize(progress_.state.excluded_nodes);
  if (size == 0 || item.nodes <= size - excluded) return {};
  return fail("a job needs {}, but the {} has {}{}", count_of(item.nodes, "node"),
              partition.empty() ? "default partition" : "partition " + partition, size,
              excluded == 0 ? "" : fmt::format(", and {} excluded as faulty", excluded));
}

Result<std::string> Submitter::queue_job(const Path& script, const plan::Plan& plan, const std::string& after) {
  TRY(write_file(script, launch::batch_script(plan), 0600));
  const Path directory = is_folder(plan.site.root) ? Path(plan.site.root) : folder_.root;
  Result<std::string> id = launch::submit_held(script, after, directory, environment_);
  for (int tries = 1; !id && launch::is_controller_trouble(id.error()) && tries < kSbatchTries; ++tries) {
    std::this_thread::sleep_for(Seconds(0.25) * (1 << tries));
    // The job may have been queued all the same, and only the queue can tell.
    auto queue = launch::read_queue(folder_.root);
    if (!queue) continue;
    queue_ = std::move(*queue);
    if (const auto found = held_job_of(script)) return *found;
    id = launch::submit_held(script, after, directory, environment_);
  }
  return id;
}

bool Submitter::on_refusal(std::size_t index, const Error& error, const TextMap& directives) {
  const bool is_new =
      std::ranges::none_of(refusals_, [&](const auto& refusal) { return refusal.first == error.message; });
  refusals_.emplace_back(error.message, directives);
  const bool room_will_come = is_queue_full(error) && (progress_.any_active() || !batch_.empty());
  Error told = error;
  if (room_will_come) told.help = "the rest are submitted as this sweep's jobs end";
  if (launch::is_controller_trouble(error)) {
    progress_.state.halted = error.message;
    told.help = "when Slurm answers again, `srtctl apply --resume` goes on without submitting anything twice";
  } else if (!room_will_come) {
    progress_.state.items[index].refusal = error.message;
  }
  if (is_new && observer_.on_refusal) observer_.on_refusal(told);
  return !room_will_come && progress_.state.halted.empty();
}

Result<> Submitter::give_directory(const Pending& pending) const {
  const State& state = progress_.state;
  const Item& item = state.items[pending.index];
  const Submitted& submitted = pending.submitted;
  const job::Origin origin{folder_.script(item, item.attempts.size()), folder_.root,
                           state.items.size() > 1 || state.policy.retries > 0, item.id == state.canary};
  if (!pending.taken_over || job::read_origin(submitted.directory).script != origin.script) {
    TRY(job::create_job_directory(submitted.job, submitted.id, folder_.program(item), origin));
  }
  std::error_code there_already;
  std::filesystem::create_directory_symlink(Path("../../..") / submitted.id, folder_.job_link(submitted.id),
                                            there_already);
  return {};
}

Result<> Submitter::commit_batch() {
  const std::vector<Pending> batch = std::exchange(batch_, {});
  std::vector<Result<>> made(batch.size());
  parallel_for(batch.size(), [&](std::size_t i) { made[i] = give_directory(batch[i]); });

  Words homeless;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Pending& pending = batch[i];
    if (made[i]) {
      progress_.state.items[pending.index].attempts.push_back(pending.attempt);
      progress_.items[pending.index].jobs.push_back({pending.submitted.id, pending.submitted.directory,
                                                     launch::QueuedJob{pending.submitted.id, "PENDING", "None"},
                                                     std::nullopt, true});
      continue;
    }
    if (homeless.empty() && observer_.on_refusal) observer_.on_refusal(made[i].error());
    homeless.push_back(pending.submitted.id);
    progress_.state.halted = made[i].error().message;
  }
  TRY(launch::cancel_jobs(homeless));
  if (!batch.empty()) TRY(folder_.save(progress_.state));
  const Result<> released = release_held();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    if (made[i] && observer_.on_submitted) observer_.on_submitted(batch[i].submitted);
  }
  return released;
}

Result<> Submitter::release_held() {
  State& state = progress_.state;
  Words ids;
  std::vector<Attempt*> attempts;
  for (std::size_t index = 0; index < state.items.size(); ++index) {
    Item& item = state.items[index];
    if (!progress_.items[index].is_under_way() || item.attempts.back().released) continue;
    if (!state.canary.empty() && item.id != state.canary) continue;
    attempts.push_back(&item.attempts.back());
    if (progress_.items[index].jobs.back().queued->is_pending()) ids.push_back(attempts.back()->job_id);
  }
  Result<> released = launch::release_jobs(ids);
  for (int tries = 1; !released && launch::is_controller_trouble(released.error()) && tries < kSbatchTries; ++tries) {
    std::this_thread::sleep_for(Seconds(0.25) * (1 << tries));
    released = launch::release_jobs(ids);
  }
  // A job that has been cancelled meanwhile needs no release.
  if (!released && !contains(released.error().message, "already finished") &&
      !contains(released.error().message, "no longer pending")) {
    return fail(released.error()).help("the jobs are held; `srtctl apply --resume` releases them");
  }
  for (Attempt* attempt : attempts) attempt->released = true;
  return {};
}

/// Ends the held jobs that came of an sbatch whose answer was lost, and that were not taken over.
void Submitter::cancel_strays() {
  std::set<std::string_view> recorded;
  for (const Item& item : progress_.state.items) {
    for (const Attempt& attempt : item.attempts) recorded.insert(attempt.job_id);
  }
  Words strays;
  for (const auto& [id, job] : queue_) {
    if (job.is_pending() && folder_.owns_script(job.script) && !recorded.contains(id)) strays.push_back(id);
  }
  std::ignore = launch::cancel_jobs(strays);
}

}  // namespace srtctl::sweep
