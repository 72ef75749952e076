#include "srtctl/sweep/submitter.hpp"

#include <set>
#include <thread>

#include "srtctl/base/parallel.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/sweep/exclusions.hpp"
#include "srtctl/sweep/feasibility.hpp"
#include "srtctl/sweep/relocation.hpp"

namespace srtctl::sweep {
namespace {

/// Jobs are recorded and released in batches, because each batch costs a write and a call to Slurm.
constexpr Seconds kBatchTime{0.25};
/// A batch holds the plan of each of its items in memory.
constexpr std::size_t kMostItemsInABatch = 100;
constexpr int kControllerTries = 5;
constexpr const char* kGoOnLater = "when Slurm answers again, `srtctl wait` goes on without submitting anything twice";

void pause_before_try(int tries) { std::this_thread::sleep_for(Seconds(0.25) * (1 << tries)); }

Result<> with_patience(const std::function<Result<>()>& call) {
  Result<> done = call();
  for (int tries = 1; !done && launch::is_controller_trouble(done.error().message) && tries < kControllerTries;
       ++tries) {
    pause_before_try(tries);
    done = call();
  }
  return done ? done : fail(done.error()).help(kGoOnLater);
}

launch::Refusal own_refusal(std::string message) { return {.said = message, .error = {std::move(message)}}; }

std::string own_cluster_of(const job::Home& home) { return home.controller.substr(0, home.controller.find(' ')); }

}  // namespace

Submitter::Submitter(const Folder& folder, Progress& progress, launch::Queue queue, Partitions& partitions,
                     const Observer& observer)
    : folder_(folder),
      progress_(progress),
      queue_(std::move(queue)),
      partitions_(partitions),
      observer_(observer),
      environment_(folder.environment()),
      lanes_(progress) {}

Result<> Submitter::submit_wanted() {
  Item* canary = find_by(progress_.items, progress_.canary, &Item::id);
  Result<bool> go_on = true;
  if (canary && is_under_way(*canary)) canary_job_ = canary->latest().id;
  if (canary && wants_job(*canary)) go_on = submit(*canary);
  TRY(place_held_jobs());
  for (Item& item : progress_.items) {
    if (!go_on || !*go_on) break;
    if (&item == canary) continue;
    if (observer_.interrupts && observer_.interrupts->wait() && wants_job(item))
      progress_.halted = "submitting was interrupted";
    if (wants_job(item)) go_on = submit(item);
    if (batch_is_due()) TRY(commit_batch());
  }
  for (const Lanes::Move& move : lanes_.rebalance()) {
    Item& item = *move.item;
    if (!progress_.controller().update({item.attempts.back().job_id}, "Dependency=" + dependency_of(item, move.place)))
      continue;
    item.attempts.back().lane = move.place.lane;
    item.attempts.back().position = move.place.position;
  }
  TRY(commit_batch());
  if (go_on.value_or(false)) cancel_strays();
  return go_on.map([](bool) {});
}

bool Submitter::batch_is_due() const {
  std::size_t items = 0;
  for (const Pending& pending : batch_) items += pending.party.items.size();
  return items >= kMostItemsInABatch || (items > 0 && since(batch_started_) > std::max(kBatchTime, 10 * saving_took_));
}

bool Submitter::awaits_canary(const Item& item) const {
  return !progress_.canary.empty() && item.id != progress_.canary;
}

/// A job that is held for the canary depends on it too, so that Slurm cancels it if the canary is cancelled.
std::string Submitter::dependency_of(const Item& item, const std::optional<Lanes::Place>& place) const {
  Words parts;
  if (awaits_canary(item) && !canary_job_.empty()) parts.push_back("afterok:" + canary_job_);
  if (place && !place->after.empty()) parts.push_back("afterany:" + join(place->after, ":"));
  if (!item.own_dependency.empty()) parts.push_back(item.own_dependency);
  return join(parts, ",");
}

/// Gives the jobs that are still held their places, as far as the canary and the lanes allow.
Result<> Submitter::place_held_jobs() {
  std::map<std::string, Words> by_dependency;
  for (Item& item : progress_.items) {
    if (!is_under_way(item) || item.attempts.back().released) continue;
    Attempt& attempt = item.attempts.back();
    // The release may have taken effect even though its answer was lost.
    attempt.released = !attempt.job.is_pending();
    if (attempt.released || !attempt.host_script.empty()) continue;
    const auto place = awaits_canary(item) ? std::nullopt : lanes_.next_place();
    const bool has_new_canary = awaits_canary(item) && !batch_.empty();
    if (has_new_canary || (place && (progress_.policy.canary || progress_.policy.max_in_flight > 0)))
      by_dependency[dependency_of(item, place)].push_back(attempt.job_id);
    if (!place) continue;
    lanes_.occupy(*place, attempt.job_id);
    attempt.lane = place->lane;
    attempt.position = place->position;
    placed_.push_back(attempt.job_id);
  }
  for (const auto& entry : by_dependency)
    TRY(with_patience([&] { return progress_.controller().update(entry.second, "Dependency=" + entry.first); }));
  return {};
}

/// The first job decides on which cluster the sweep runs. If there are several to choose from, sbatch's answer decides.
Result<> Submitter::choose_cluster(const TextMap& directives) {
  job::Home& home = progress_.home;
  const std::string named =
      directives.get("clusters", environment_.get("SBATCH_CLUSTERS", environment_.get("SLURM_CLUSTERS")));
  const bool is_first = batch_.empty() && progress_.jobs().empty();
  if (is_first) {
    if (home.controller.empty()) home.controller = launch::Controller{}.identity().value_or("");
    const bool is_one_other =
        !named.empty() && !contains(named, ",") && named != "all" && named != own_cluster_of(home);
    home.cluster = is_one_other ? named : "";
    // If this command is killed, the next command must know where to look for the job.
    return is_one_other ? folder_.save(progress_) : Result<>();
  }
  const std::string chosen = home.cluster.empty() ? own_cluster_of(home) : home.cluster;
  if (named.empty() || named == "all" || has(split(named, ','), chosen)) return {};
  return fail("this sweep runs on the cluster {}, and cannot send a job to {}", chosen, named)
      .help("submit without --resume");
}

std::optional<launch::Refusal> Submitter::foreseen_refusal(const Item& item, const TextMap& directives) {
  for (const auto& [refusal, refused] : refusals_) {
    if (launch::would_be_refused_alike(refusal, refused, directives)) return refusal;
  }
  // If the environment chooses the partition, or there are several clusters, only Slurm can tell whether the job fits.
  const bool is_unknown = (item.partition.empty() && environment_.contains("SBATCH_PARTITION")) ||
                          contains(directives.get("clusters", environment_.get("SBATCH_CLUSTERS")), ",");
  const std::string too_large = is_unknown ? "" : misfit(item, partitions_.all());
  return too_large.empty() ? std::nullopt : std::optional(own_refusal(too_large));
}

Result<bool> Submitter::submit(Item& item) {
  const Words excluded =
      progress_.excluded_nodes.empty() ? Words{} : nodes_to_exclude(item, suspect_nodes(progress_), partitions_.all());
  const auto is_free = [&](const Item& other) { return wants_job(other); };
  Party party = TRY(gather_party(folder_, company_of(progress_, item, is_free, partitions_), excluded));
  job::Frozen& frozen = party.job();
  if (item.program_format != plan::kPlanFormat) TRY(programs_.provide(folder_, item, frozen.plan.site));
  std::vector<TextMap> stated = frozen.plan.sbatch;
  for (TextMap& component : stated) {
    if (!excluded.empty() && component.erase("exclude") && !item.own_exclusions.empty())
      component["exclude"] = item.own_exclusions;
  }
  TRY(choose_cluster(stated.front()));
  if (const auto refusal = foreseen_refusal(item, stated.front())) return on_refusal(item, *refusal, stated.front());

  const auto place = awaits_canary(item) ? std::nullopt : lanes_.next_place();
  const std::string dependency = dependency_of(item, place);
  Words options;
  if (dependency != item.own_dependency) options.push_back("--dependency=" + dependency);
  if (awaits_canary(item)) options.emplace_back("--kill-on-invalid-dep=yes");
  const bool has_a_choice = contains(stated.front().get("clusters", environment_.get("SBATCH_CLUSTERS")), ",");
  if (has_a_choice && progress_.home.cluster.empty() && !queued_items().empty())
    options.push_back("--clusters=" + own_cluster_of(progress_.home));

  const Path script = folder_.script(item, item.attempts.size());
  const std::optional<std::string> left_behind = held_job_of(script);
  if (left_behind && (progress_.policy.max_in_flight > 0 || progress_.policy.canary))
    TRY(with_patience([&] { return progress_.controller().update({*left_behind}, "Dependency=" + dependency); }));
  launch::Answer answer = left_behind ? launch::Accepted{*left_behind} : TRY(queue_job(script, frozen.plan, options));
  if (!answer && !excluded.empty() && has(answer.error().blamed, "exclude")) {
    // Try again without the exclusions. The remaining nodes may lack what the job needs, or an excluded node may have
    // left the cluster.
    frozen.plan.sbatch = stated;
    answer = TRY(queue_job(script, frozen.plan, options));
  }
  if (!answer && party.shared && !room_will_come(answer.error(), item, queued_items())) {
    // A QOS may have a time limit that each member meets, but that their sum exceeds.
    progress_.policy.sharing = job::Sharing::none;
    return submit(item);
  }
  if (!answer) return on_refusal(item, answer.error(), stated.front());

  if (!answer->cluster.empty() && answer->cluster != own_cluster_of(progress_.home))
    progress_.home.cluster = answer->cluster;
  if (item.id == progress_.canary) canary_job_ = answer->id;
  if (place) lanes_.occupy(*place, answer->id);
  if (batch_.empty()) batch_started_ = now();
  taken_.insert(party.items.begin(), party.items.end());
  batch_.push_back({std::move(party),
                    {answer->id, progress_.round, place ? place->lane : 0, place ? place->position : 0},
                    left_behind.has_value(),
                    place.has_value()});
  return true;
}

std::optional<std::string> Submitter::held_job_of(const Path& script) const {
  for (const auto& [id, job] : queue_) {
    if (job.is_pending() && job.script.ends_with(script.filename().native()) && folder_.owns_script(job.script))
      return id;
  }
  return std::nullopt;
}

/// Fails if the controller does not answer.
Result<launch::Answer> Submitter::queue_job(const Path& script, const plan::Plan& plan, const Words& options) {
  TRY(write_file(script, launch::batch_script(plan), 0600));
  const Path directory = is_folder(plan.site.root) ? Path(plan.site.root) : folder_.root;
  launch::Answer answer = progress_.controller().submit_held(plan, script, options, directory, environment_);
  const auto is_open = [&] { return !answer && answer.error().kind == launch::Refusal::Kind::no_answer; };
  for (int tries = 1; !answer && tries < kControllerTries; ++tries) {
    if (is_open()) pause_before_try(tries);
    // The job may have been queued despite the error, for example by a wrapper that failed afterwards. Only the queue
    // can tell.
    auto queue = progress_.controller().read_queue(folder_.root);
    if (queue) queue_ = std::move(*queue);
    if (const auto found = held_job_of(script)) return launch::Answer(launch::Accepted{*found});
    if (!is_open()) break;
    if (queue) answer = progress_.controller().submit_held(plan, script, options, directory, environment_);
  }
  if (is_open()) return fail("sbatch got no answer: {}", answer.error().said).help(kGoOnLater);
  return answer;
}

std::vector<const Item*> Submitter::queued_items() const {
  std::vector<const Item*> queued;
  for (const Item& item : progress_.items) {
    if (std::ranges::any_of(item.attempts, &JobView::active, &Attempt::job)) queued.push_back(&item);
  }
  for (const Pending& pending : batch_) queued.push_back(pending.party.items.front());
  return queued;
}

bool Submitter::on_refusal(Item& item, const launch::Refusal& refusal, const TextMap& directives) {
  const bool will_be_taken = room_will_come(refusal, item, queued_items());
  Error told = refusal.error;
  if (will_be_taken) {
    told = {"sbatch refused the job: " + refusal.said, "the rest are submitted as this sweep's jobs end"};
  } else {
    item.refusal = refusal.error.message;
  }
  if (!has(progress_.refusals_told, refusal.said) && observer_.on_refusal) observer_.on_refusal(told);
  add_once(progress_.refusals_told, refusal.said);
  const auto is_known = [&](const auto& known) {
    return launch::would_be_refused_alike(known.first, known.second, directives);
  };
  if (std::ranges::none_of(refusals_, is_known)) refusals_.emplace_back(refusal, directives);
  return !will_be_taken;
}

Result<> Submitter::give_directory(const Pending& pending) const {
  const Item& item = *pending.party.items.front();
  const std::string& id = pending.attempt.job_id;
  const job::Origin origin{folder_.script(item, item.attempts.size()), folder_.root,
                           progress_.items.size() > 1 || progress_.policy.retries > 0, item.id == progress_.canary,
                           progress_.home};
  if (!pending.taken_over ||
      job::attempt_of(job::read_origin(folder_.job(id)).script) != job::attempt_of(origin.script)) {
    TRY(job::create_job_directory(pending.party.job(), id, folder_.program(item), origin));
  }
  std::error_code there_already;
  std::filesystem::create_directory_symlink(Path("../../..") / id, folder_.job_link(id), there_already);
  return {};
}

void Submitter::record_attempts(const Pending& pending) {
  const Item& host = *pending.party.items.front();
  const std::string host_script = folder_.script(host, host.attempts.size()).filename();
  const std::string& id = pending.attempt.job_id;
  for (std::size_t at = 0; at < pending.party.items.size(); ++at) {
    Item& item = *pending.party.items[at];
    Attempt& attempt = item.attempts.emplace_back(pending.attempt);
    attempt.member = pending.party.members[at];
    if (at > 0) attempt.host_script = host_script;
    set_job(item, attempt, {id, folder_.job(id), launch::QueuedJob{id, "PENDING", "None"}, std::nullopt, true});
  }
}

Result<> Submitter::commit_batch() {
  std::vector<Pending> batch = std::exchange(batch_, {});
  std::vector<Result<>> made(batch.size());
  parallel_for(batch.size(), [&](std::size_t i) { made[i] = give_directory(batch[i]); });

  Words homeless;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const Pending& pending = batch[i];
    if (made[i]) {
      record_attempts(pending);
      if (pending.has_its_place) placed_.push_back(pending.attempt.job_id);
      continue;
    }
    if (homeless.empty() && observer_.on_refusal) observer_.on_refusal(made[i].error());
    homeless.push_back(pending.attempt.job_id);
    progress_.halted = made[i].error().message;
  }
  TRY(progress_.controller().cancel(homeless));
  const Instant before_saving = now();
  if (!batch.empty() || !placed_.empty()) TRY(folder_.save(progress_));
  saving_took_ = since(before_saving);
  const Result<> released = release_placed();
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const std::string& id = batch[i].attempt.job_id;
    Party& party = batch[i].party;
    for (std::size_t at = 0; made[i] && observer_.on_submitted && at < party.items.size(); ++at) {
      observer_.on_submitted({std::move(party.own[at]), id, folder_.job(id), party.members[at]});
    }
  }
  return released;
}

Result<> Submitter::release_placed() {
  const Words ids = std::exchange(placed_, {});
  TRY(with_patience([&] { return progress_.controller().release(ids); }));
  const std::set<std::string> released(ids.begin(), ids.end());
  for (Item& item : progress_.items) {
    if (is_under_way(item) && released.contains(item.latest().id)) item.attempts.back().released = true;
  }
  return {};
}

/// Cancels the held jobs that an sbatch created without our seeing its answer, unless they were taken over.
void Submitter::cancel_strays() {
  std::set<std::string_view> recorded;
  for (const JobView* job : progress_.jobs()) recorded.insert(job->id);
  Words strays;
  for (const auto& [id, job] : queue_) {
    if (job.is_pending() && folder_.owns_script(job.script) && !recorded.contains(id)) strays.push_back(id);
  }
  std::ignore = progress_.controller().cancel(strays);
}

}  // namespace srtctl::sweep
