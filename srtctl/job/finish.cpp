#include "srtctl/job/finish.hpp"

#include "srtctl/bundle/create.hpp"
#include "srtctl/inferencex/job_end.hpp"
#include "srtctl/job/freeze.hpp"
#include "srtctl/job/interruption.hpp"
#include "srtctl/job/surroundings.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/node/agent_protocol.hpp"
#include "srtctl/node/head_watch.hpp"
#include "srtctl/plan/members.hpp"
#include "srtctl/power/closing.hpp"
#include "srtctl/report/formats.hpp"
#include "srtctl/results/rollup.hpp"

namespace srtctl::job {
namespace {

/// The files that each node must have written: its report, and the log of each step that started there.
std::vector<bundle::HostFile> expected_files(const plan::Plan& plan, const record::JobDirectory& job) {
  std::vector<bundle::HostFile> files;
  for (const record::Event& event : record::read_events(job)) {
    if (event.type == record::EventType::job_started) {
      for (const plan::Host& host : plan.hosts)
        files.push_back({host.name, "logs/" + node::node_report_name(host.name)});
    }
    const plan::Step* step = event.type == record::EventType::step_started ? plan.find_step(event.step) : nullptr;
    if (!step || step->log.empty()) continue;
    for (const std::string& node : step->nodes) files.push_back({node, "logs/" + launch::log_name(*step, node)});
  }
  return files;
}

/// Nothing if all points are valid.
std::optional<record::Cause> invalid_points_cause(const std::vector<results::Point>& points) {
  Words named;
  std::string first_reasons;
  bool by_power_alone = true;
  for (const results::Point& point : points) {
    if (point.valid) continue;
    if (named.empty()) first_reasons = fmt::format("{}: {}", point.id().describe(), join(point.reasons, ", "));
    named.push_back(point.id().cell());
    by_power_alone = by_power_alone && point.lacks_only_power;
  }
  if (named.empty()) return std::nullopt;
  return record::Cause{.phase = record::Phase::benchmark,
                       .kind = record::Fault::invalid_points,
                       .summary = fmt::format("{} cannot be published: concurrency {}",
                                              count_of(std::ssize(named), "point"), join(named, ", ")),
                       .evidence = first_reasons,
                       .retry = by_power_alone ? record::Retry::as_is : record::Retry::never};
}

std::string describe_power_faults(const results::Results& results) {
  return "the power package cannot be published: " + join(results.power_faults, "; ");
}

/// Finds why a job has failed although all its steps have run. Of several causes, it prefers one that a retry may mend.
std::optional<record::Cause> cause_in_results(const plan::Plan& plan, const results::Results& results) {
  std::vector<record::Cause> causes;
  for (const record::BenchmarkOutcome& outcome : results.benchmarks) {
    const plan::Benchmark& benchmark = *plan.find_benchmark(outcome.name);
    if (benchmark.is_optional) continue;
    if (auto cause = outcome.cause ? outcome.cause : invalid_points_cause(results.points_of(benchmark)))
      causes.push_back(*std::move(cause));
  }
  if (causes.empty()) return invalid_points_cause(results.points);
  return std::ranges::max(causes, {}, [](const record::Cause& cause) { return cause.retry != record::Retry::never; });
}

/// Gives each failed benchmark a cause of its own, because a recipe that shares a job is judged only by its own
/// benchmarks.
void explain_failed_benchmarks(const plan::Plan& plan, const std::vector<record::Event>& events,
                               results::Results& results) {
  for (record::BenchmarkOutcome& outcome : results.benchmarks) {
    const plan::Benchmark& benchmark = *plan.find_benchmark(outcome.name);
    const bool has_ended = std::ranges::any_of(events, [&](const record::Event& event) {
      return event.type == record::EventType::benchmark_ended && event.step == benchmark.step;
    });
    if (!has_ended || outcome.cause || outcome.status != record::BenchmarkStatus::failed) continue;
    outcome.cause = invalid_points_cause(results.points_of(benchmark))
                        .value_or(record::Cause{.phase = record::Phase::benchmark,
                                                .kind = record::Fault::power_invalid,
                                                .summary = describe_power_faults(results),
                                                .retry = record::Retry::as_is});
  }
}

void judge_results(record::Verdict& verdict, const plan::Plan& plan, const results::Results& results) {
  verdict.cause = cause_in_results(plan, results);
  if (!verdict.cause && !results.power_faults.empty()) {
    const std::string summary = describe_power_faults(results);
    if (plan.telemetry->required) {
      verdict.cause = {.phase = record::Phase::benchmark, .kind = record::Fault::power_invalid, .summary = summary};
    } else {
      verdict.warnings.push_back(summary);
    }
  }
  if (verdict.cause) verdict.status = record::Status::failed;
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    if (!benchmark.marks_windows() || benchmark.owes_results || benchmark.concurrencies.empty() ||
        !results.points_of(benchmark).empty())
      continue;
    verdict.warnings.push_back(fmt::format(
        "nothing was measured: {} names concurrencies, but marked no window and left no result that srtctl knows",
        benchmark.step));
  }
}

Result<> write_report(const record::Verdict& verdict, const plan::Plan& plan, const record::JobDirectory& job,
                      const results::Results& results) {
  const plan::Plan masked = SecretMask(plan).apply(plan);
  return write_file(job.report(),
                    report::to_html({report::report_on(masked, job, &verdict, results, report::kMostPowerSamples)}));
}

void add_facts_of_job(record::Verdict& verdict, const plan::Plan& plan, const record::JobDirectory& job) {
  verdict.simulated = plan.simulated;
  verdict.job_id = plan.job_id;
  verdict.attempt = attempt_of(read_origin(job).script);
  verdict.name = plan.name;
  verdict.gpus = plan.gpus().allocated;
  verdict.nodes = verdict.started_at == 0 ? Words() : mapped(plan.hosts, &plan::Host::name);
}

}  // namespace

record::Verdict conclude(record::Verdict verdict, const plan::Plan& plan, const record::JobDirectory& job,
                         results::Results& results) {
  add_facts_of_job(verdict, plan, job);
  const std::vector<record::Event> events = record::read_events(job);
  append(verdict.warnings, unfinished_teardowns(plan, events, job));
  note_other_jobs(plan, events, results.points);
  const std::optional<record::Cause> foreign = reject_foreign_figures(events, results);
  if (foreign && verdict.status == record::Status::completed) {
    verdict.status = record::Status::failed;
    verdict.cause = foreign;
  }
  const SecretMask mask(plan, job);
  for (results::Point& point : results.points) {
    for (std::string& note : point.notes) note = mask.apply(note);
    for (std::string& reason : point.reasons) reason = mask.apply(reason);
  }

  if (!foreign && !plan::members_of(plan).empty()) explain_failed_benchmarks(plan, events, results);
  verdict.benchmarks = results.benchmarks;
  verdict.points.assign(results.points.begin(), results.points.end());
  if (verdict.status == record::Status::completed) judge_results(verdict, plan, results);
  if (!verdict.cause) return verdict;

  record::Cause& cause = *verdict.cause;
  // A retry can help, because it needs to measure only the missing points.
  if (verdict.status == record::Status::timeout && std::ranges::any_of(verdict.points, &record::Point::valid)) {
    cause.retry = record::Retry::as_is;
  }
  cause.summary = mask.apply(cause.summary);
  cause.evidence = mask.apply(cause.evidence);
  for (std::string& line : cause.log_tail) line = mask.apply(line);
  return verdict;
}

Result<> write_results(const record::Verdict& verdict, const plan::Plan& plan, const record::JobDirectory& job,
                       const results::Results& results) {
  std::ignore = remove_tree(job.scratch());
  Result<> outcome = write_json_file(job.verdict(), to_json(verdict));
  const auto also = [&](const Result<>& next) { outcome = outcome ? next : outcome; };
  also(results::write_rollups(plan, job, results));
  also(write_report(verdict, plan, job, results));
  also(inferencex::add_power_files(plan, job, results, verdict.status == record::Status::completed));
  // Some scripts collect only `logs/`, and expect these files there.
  const SecretMask mask(plan, job);
  for (const Path& file : list_folder(job.root)) {
    if (!job.is_recipe_copy(file) && file != job.batch_script() && file != job.metadata(plan.job_id)) continue;
    also(write_file(job.logs() / file.filename(), mask.apply(read_file(file).value_or(""))));
  }
  return outcome;
}

Result<bundle::Manifest> write_bundle(const plan::Plan& plan, const record::JobDirectory& job, const Path& file) {
  bundle::Contents contents{{.job_id = plan.job_id, .simulated = plan.simulated}, expected_files(plan, job)};
  if (path_exists(job.events())) contents.manifest.hosts = mapped(plan.hosts, &plan::Host::name);
  const SecretMask mask(plan, job);
  contents.secrets = mask;
  // Mask these files again, because an earlier release stored them with their secrets.
  for (const Path& entry : list_folder(job.root)) {
    if (job.is_recipe_copy(entry))
      contents.replacements[entry.filename().native()] = mask.apply_to_recipe(read_file(entry).value_or(""));
  }
  return bundle::create(job, contents, file);
}

Result<plan::Plan> read_job_plan(const record::JobDirectory& job) {
  if (!path_exists(job.plan())) return fail("{} is not a job directory: it has no plan.json", job.root);
  auto plan = plan::read_plan(job.frozen_plan());
  return plan ? plan : plan::read_plan(job.plan());
}

record::Verdict presumed_verdict(const plan::Plan& plan, const record::JobDirectory& job,
                                 std::string_view slurm_state) {
  const std::string logged = node::head_was_lost(job) ? "NODE_FAIL" : slurm_state_in_log(job, plan.job_id);
  Interruption end = interruption_for(logged.empty() ? slurm_state : logged);
  record::Verdict verdict{.status = end.status, .ended_at = unix_now()};
  end.cause.phase = record::Phase::queued;
  for (const record::Event& event : record::read_events(job)) {
    if (event.type == record::EventType::job_started) verdict.started_at = event.time;
    if (event.type == record::EventType::phase)
      end.cause.phase = enum_named<record::Phase>(event.message).value_or(end.cause.phase);
    verdict.ended_at = event.time;
  }
  if (verdict.status == record::Status::failed) {
    const std::string tail = read_tail(job.job_log(plan.job_id), 2048);
    if (!trim(tail).empty()) end.cause.evidence = split_lines(trim(tail)).back();
    // The supervisor reports a lost node itself. So if it left no verdict, its own node was the one that was lost.
    if (end.cause.retry == record::Retry::elsewhere && verdict.started_at > 0) {
      end.cause.node = plan.hosts.at(0).name;
      end.cause.summary = fmt::format("{}, on which the job was supervised, was lost", end.cause.node);
    }
  }
  if (path_exists(job.disk_full_mark())) {
    end.cause = {.phase = end.cause.phase,
                 .kind = record::Fault::disk_full,
                 .summary = fmt::format("the disk of {} was full", job.root),
                 .retry = record::Retry::as_is};
  }
  end.cause.evidence = SecretMask(plan, job).apply(end.cause.evidence);
  verdict.cause = std::move(end.cause);
  add_facts_of_job(verdict, plan, job);
  return verdict;
}

Result<record::Verdict> recover(const record::JobDirectory& job, std::string_view slurm_state) {
  // Listing the folder makes a network file system look again for a file that it remembers as absent.
  if (has(list_folder(job.root), job.verdict())) return record::read_verdict(job.verdict());
  const plan::Plan plan = TRY(read_job_plan(job));
  record::Verdict verdict = presumed_verdict(plan, job, slurm_state);
  TRY(SecretMask(plan, job).mask_and_open_logs(job));
  results::ResultFiles files;
  const auto audit = TRY(power::close_abandoned_package(results::package_of(plan, job, files)));
  results::Results results = results::read_results(plan, job, files, audit ? &*audit : nullptr);
  verdict = conclude(std::move(verdict), plan, job, results);
  TRY(write_results(verdict, plan, job, results));
  return verdict;
}

}  // namespace srtctl::job
