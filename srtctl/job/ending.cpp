#include "srtctl/job/ending.hpp"

#include <csignal>

#include "srtctl/job/diagnosis.hpp"
#include "srtctl/job/finish.hpp"
#include "srtctl/job/interruption.hpp"
#include "srtctl/job/signatures.hpp"
#include "srtctl/launch/slurm_commands.hpp"
#include "srtctl/launch/step_script.hpp"
#include "srtctl/results/time_use.hpp"

namespace srtctl::job {
namespace {

/// Slurm's SIGKILL follows its SIGTERM. So this long after SIGTERM the records are written, even if steps still run.
constexpr Seconds kHurriedShutdown{2.5};
/// A cancel reaches the steps and the supervisor together, and the supervisor may see a step end first. So a cancel
/// that comes within this time of a step's exit replaces that exit as the cause.
constexpr Seconds kSameMoment{1};
/// Slurm's warning of the time limit may come this much sooner than it was asked for.
constexpr Seconds kEarliestWarning{90};
constexpr std::string_view kClosingMark = "= ";

}  // namespace

Ending::Ending(const Context& context, Callbacks callbacks)
    : context_(context),
      callbacks_(std::move(callbacks)),
      signals_(context.loop, {SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2}, [this](int signal) { on_signal(signal); }),
      decision_(context.loop),
      hurry_(context.loop),
      time_limit_(context.loop) {}

void Ending::check(const Result<>& written) {
  if (!written) fail(cause_of_failed_write(written.error()));
}

void Ending::fail(record::Cause cause) {
  const auto is_of_a_benchmark = [this](const record::Cause& of) {
    const plan::Step* step = context_.plan.find_step(of.step);
    // A failure of the client's container while the servers still load is not a failure of the benchmark.
    return step && step->stage == plan::Stage::measure && context_.journal.phase() > record::Phase::startup;
  };
  const bool is_an_exit = cause.kind.empty() || cause.kind == record::Fault::container_start;
  // Ignore a second exit of the same step. Its last task only repeats what its first task has reported.
  if (decided_ || (is_an_exit && verdict_.cause && verdict_.cause->step == cause.step)) return;
  if (is_an_exit && !slurm_state_in_log(context_.directory, context_.plan.job_id).empty()) {
    return decision_.after({}, [this] { on_signal(SIGTERM); });
  }
  cause.phase = context_.journal.phase();
  context_.journal.tell(
      {.type = record::EventType::failure, .step = cause.step, .node = cause.node, .message = cause.summary},
      log::Level::error);
  if (verdict_.cause && !is_of_a_benchmark(*verdict_.cause)) return;
  if (is_of_a_benchmark(cause)) {
    inquest_.emplace(context_, [this] { decide(record::Status::failed); });
  } else {
    inquest_.reset();
    decision_.after({}, [this] { decide(record::Status::failed); });
  }
  verdict_.cause = std::move(cause);
  cause_is_an_exit_ = is_an_exit;
  failed_at_ = now();
}

void Ending::on_signal(int signal) {
  if (signal == SIGUSR1) return on_time_warning();
  const bool is_local = context_.launcher.is_local();
  if (std::exchange(signalled_, true) && is_local) return callbacks_.on_insisted();
  if (concluded_) return;
  const std::string state = slurm_state_in_log(context_.directory, context_.plan.job_id);
  if (!is_near() || (cause_is_an_exit_ && since(failed_at_) < kSameMoment))
    interrupt(state.empty() ? "CANCELLED" : state);
  if (inquest_) decide(record::Status::failed);
  callbacks_.on_told_to_end();
  // Hurry, because Slurm follows its own signal with SIGKILL. SIGUSR2 is no such signal: it comes from the user's
  // terminal, under `apply --here`.
  if (!is_local && signal != SIGUSR2) hurry_.after(kHurriedShutdown, callbacks_.on_out_of_time);
}

void Ending::on_time_warning() {
  // If Slurm's warning came early, wait until it was due. That time may be enough to finish a point.
  const Seconds early = context_.plan.time_limit_s - launch::warning_lead(context_.plan) - since(started_);
  time_limit_.after(early < kEarliestWarning ? early : Seconds(0), [this] {
    if (!is_near()) interrupt("TIMEOUT");
    callbacks_.on_told_to_end();
  });
}

void Ending::interrupt(std::string_view slurm_state) {
  Interruption interruption = interruption_for(slurm_state);
  interruption.cause.phase = verdict_.cause ? verdict_.cause->phase : context_.journal.phase();
  const bool is_clean_end = context_.plan.only_serves() && interruption.cause.phase == record::Phase::serving &&
                            interruption.cause.kind == record::Fault::cancelled;
  context_.journal.tell({.type = record::EventType::interrupted, .message = interruption.cause.summary + "; stopping"});
  verdict_.cause = std::move(interruption.cause);
  if (is_clean_end) {
    verdict_.cause.reset();
    interruption.status = record::Status::completed;
  }
  verdict_.status = interruption.status;
  cause_is_an_exit_ = false;
  inquest_.reset();
  decide(interruption.status);
}

void Ending::decide(record::Status status) {
  if (std::exchange(decided_, true)) return;
  verdict_.status = status;
  if (inquest_ && inquest_->finding()) verdict_.cause = inquest_->finding();
  inquest_.reset();
  // Diagnose now, because the lines that other steps log as they are stopped would bury the cause.
  if (status == record::Status::failed) verdict_.cause = diagnose(*verdict_.cause, context_.plan, context_.directory);
  callbacks_.on_decided();
}

void Ending::fail_afterwards(record::Cause cause) {
  if (verdict_.status != record::Status::completed) return;
  verdict_.status = record::Status::failed;
  verdict_.cause = std::move(cause);
}

void Ending::conclude_verdict(const power::Outcome* power) {
  const power::JobAudit* audit = power && power->audit ? &*power->audit : nullptr;
  results_ = results::read_results(context_.plan, context_.directory, context_.result_files, audit);
  verdict_ = conclude(std::move(verdict_), context_.plan, context_.directory, results_);
  for (const std::string& warning : std::exchange(verdict_.warnings, {})) context_.journal.warn(warning);
  if (power && !power->faults.empty()) {
    fail_afterwards({.phase = record::Phase::benchmark,
                     .kind = record::Fault::power_invalid,
                     .summary = "the power package cannot be published: " + join(power->faults, "; ")});
  }
  verdict_.warnings = context_.journal.warnings();
  const std::vector<record::Event> events = record::read_events(context_.directory);
  verdict_.ended_at = unix_now();
  verdict_.containers = record::container_time(events);
  verdict_.gpu_hours = results::gpu_hours_of(context_.plan, verdict_, events, results_.points);
  if (const auto* cache = find_by(events, record::EventType::kernel_cache, &record::Event::type))
    verdict_.kernel_cache = cache->data.text();
  context_.journal.enter(record::Phase::finished);
  context_.journal.record({.type = record::EventType::job_ended, .message = std::string(name_of(verdict_.status))});
  const std::string account = describe(verdict_);
  for (const std::string_view line : split_lines(account)) log::keep(fmt::format("{}{}", kClosingMark, line));
}

/// A custom benchmark may go on after `srtctl window` has failed in an old image. It then exits with status 0, but has
/// no points.
void Ending::warn_of_old_image() {
  if (verdict_.cause && verdict_.cause->kind == record::Fault::old_glibc) return;
  for (const plan::Step& step : context_.plan.steps) {
    if (step.stage != plan::Stage::measure || step.image.empty()) continue;
    const Path log = context_.directory.logs() / launch::log_name(step, step.nodes.front());
    if (contains(read_part(log, 0, kMebibyte) + read_tail(log, kMebibyte), kProgramNeedsNewerGlibc))
      context_.journal.warn(std::string(kOldGlibcHelp), step.name);
  }
}

void Ending::write_records(const Provenance& provenance, const NodeWatch::Nodes& nodes, const power::Outcome* power) {
  const record::JobDirectory& job = context_.directory;
  hurry_.cancel();
  if (!std::exchange(concluded_, true)) {
    for (const std::string& mismatch : provenance.mismatches()) context_.journal.warn(mismatch);
    warn_of_old_image();
    if (verdict_.status == record::Status::failed && verdict_.cause)
      add_slurms_last_words(*verdict_.cause, context_.plan, job);
    conclude_verdict(power);
  }
  std::ignore = provenance.write_lockfile(nodes, &verdict_);
  const Result<> results = write_results(verdict_, context_.plan, job, results_);
  const auto bundled = write_bundle(context_.plan, job, job.bundle());
  if (results && bundled) return;
  const Error& error = results ? bundled.error() : results.error();
  log::error("{}", error.message);
  fail_afterwards({.phase = record::Phase::teardown,
                   .kind = record::Fault::file_system,
                   .summary = error.message,
                   .help = "`srtctl bundle create` gathers what there is"});
  std::ignore = write_json_file(job.verdict(), to_json(verdict_));
}

bool is_closing_line(std::string_view line) { return line.substr(line.find(' ') + 1).starts_with(kClosingMark); }

}  // namespace srtctl::job
