#include "srtctl/job/diagnosis.hpp"

#include <map>
#include <ranges>
#include <set>

#include "srtctl/job/root_cause.hpp"
#include "srtctl/launch/containers.hpp"
#include "srtctl/launch/step_script.hpp"

namespace srtctl::job {
namespace {

constexpr std::size_t kShortLogEnd = kMebibyte / 4;
/// The limit is large because a server whose engine has failed prints a traceback for each request that it held.
constexpr std::size_t kLongLogEnd = 16 * kMebibyte;
constexpr std::size_t kLinesQuoted = 15;
constexpr std::size_t kLongestQuote = 500;

struct LogEnd {
  std::string name;
  std::string node;
  std::vector<LogLine> lines;
};

/// Reads the end of a log, far enough back to include the step's last normal work.
LogEnd read_log_end(const record::JobDirectory& job, const std::string& name, const std::string& node) {
  const Path file = job.logs() / name;
  for (std::size_t length = kShortLogEnd;; length *= 8) {
    LogEnd log{name, node, read_log_lines(read_tail(file, length))};
    const bool is_enough = length >= std::min<std::size_t>(size_of_file(file), kLongLogEnd) ||
                           std::ranges::any_of(log.lines, [](const LogLine& line) {
                             return line.voice == Voice::progress && line.was_survived;
                           });
    if (is_enough) return log;
  }
}

std::string shortened(const std::string& line) {
  return line.size() <= kLongestQuote ? line : printable(line.substr(0, kLongestQuote)) + "...";
}

/// Lists the logs of the workers, frontends and services, with their nodes. The log that stopped growing first comes
/// first.
std::vector<std::pair<std::string, std::string>> server_logs(const plan::Plan& plan, const record::JobDirectory& job) {
  std::multimap<std::filesystem::file_time_type, std::pair<std::string, std::string>> timed;
  std::set<std::string> names;
  for (const plan::Step& step : plan.steps) {
    if (step.stage != plan::Stage::serve || step.on_failure == plan::OnFailure::warn || step.log.empty()) continue;
    for (const std::string& node : step.nodes) {
      const std::string name = launch::log_name(step, node);
      std::error_code absent;
      const auto time = std::filesystem::last_write_time(job.logs() / name, absent);
      if (!absent && names.insert(name).second) timed.emplace(time, std::pair(name, node));
    }
  }
  const auto logs = std::views::values(timed);
  return {logs.begin(), logs.end()};
}

void quote_end_of(const LogEnd& log, record::Cause& cause) {
  cause.log = log.name;
  cause.node = log.node;
  cause.log_tail.clear();
  for (std::size_t i = log.lines.size() - std::min(log.lines.size(), kLinesQuoted); i < log.lines.size(); ++i) {
    cause.log_tail.push_back(shortened(log.lines[i].text));
  }
}

void explain_by(const plan::Signature& signature, const std::string& line, record::Cause& cause) {
  cause.kind = record::FaultKind::from_text(signature.kind);
  cause.retry = enum_named<record::Retry>(signature.retry).value_or(record::Retry::never);
  cause.help = signature.help;
  cause.evidence = shortened(line);
}

void explain_container_failure(const LogEnd& log, const plan::Plan& plan, record::Cause& cause) {
  for (const auto signature_of : {container_signature, program_signature}) {
    for (const LogLine& line : log.lines) {
      if (const auto* own = site_signature(line.text, plan.site.signatures)) return explain_by(*own, line.text, cause);
      if (const auto* known = signature_of(line.text)) return explain_by(as_signature(*known), line.text, cause);
    }
  }
  cause.help = "check the image, the mounts and `srun_options`";
  Words texts;
  for (const LogLine& line : log.lines) {
    if (const auto* known = import_signature(line.text)) explain_by(as_signature(*known), line.text, cause);
    texts.push_back(line.text);
  }
  const std::string reason = launch::container_failure_reason(texts);
  cause.evidence = shortened(reason.empty() ? find_root_cause(log.lines, {}).evidence : reason);
}

/// Whether the fault only says that requests or health checks got no good answer. Any server may then be the cause.
bool is_seen_from_outside(const record::FaultKind& kind) {
  using enum record::Fault;
  return has(
      std::array<record::FaultKind, 5>{health_timeout, no_progress, no_generation, benchmark_failed, server_stuck},
      kind);
}

struct Suspect {
  LogEnd log;
  Finding finding;
};

/// Finds a server whose log explains the failure better than `own` does.
std::optional<Suspect> search_other_logs(const record::Cause& cause, const Finding& own, const plan::Plan& plan,
                                         const record::JobDirectory& job) {
  const bool requests_failed =
      cause.kind == record::Fault::benchmark_failed || cause.kind == record::Fault::no_generation;
  const auto rank = [](const Finding& finding) { return std::pair(!finding.may_be_an_echo, finding.strength); };
  std::optional<Suspect> best;
  for (const auto& [name, node] : server_logs(plan, job)) {
    if (name == cause.log) continue;
    LogEnd log = read_log_end(job, name, node);
    Finding finding = find_root_cause(log.lines, plan.site.signatures);
    // An exception that matches no signature may be one that a healthy server has caught.
    const bool is_suspect = finding.signature || (finding.strength == Strength::raised &&
                                                  (own.strength == Strength::consequence || shows_a_crash(log.lines)));
    if (!is_suspect) {
      if (!requests_failed || !own.may_be_an_echo) continue;
      finding = find_request_failure(log.lines, plan.site.signatures);
      if (!finding.signature) continue;
    }
    const bool is_better = best ? rank(finding) > rank(best->finding) : !own.signature || !finding.may_be_an_echo;
    if (is_better) best = Suspect{std::move(log), std::move(finding)};
  }
  return best;
}

/// Whether another attempt can help a step that has ended for no known reason.
record::Retry retry_after_exit(const record::Cause& cause, const Finding& finding) {
  // A retry can help if the server has already served requests, or if a peer merely failed to answer.
  if (cause.phase > record::Phase::startup || finding.strength == Strength::consequence) return record::Retry::as_is;
  // A step that was killed from outside did not fail by itself. But SGLang kills itself after an exception.
  const bool was_killed = contains_any(cause.summary, {"by SIGKILL", "by SIGTERM"});
  return was_killed && finding.strength < Strength::raised ? record::Retry::as_is : cause.retry;
}

}  // namespace

bool has_signature(const record::Cause& cause) {
  return std::ranges::any_of(program_signatures(), [&](const auto& known) { return cause.kind == known.kind; });
}

bool has_logged_a_crash(const plan::Step& step, const record::JobDirectory& job) {
  return !step.log.empty() && shows_a_crash(read_log_end(job, launch::log_name(step, step.nodes.front()), "").lines);
}

record::Cause diagnose(record::Cause cause, const plan::Plan& plan, const record::JobDirectory& job) {
  const plan::Step* step = plan.find_step(cause.step);
  if (step && cause.log.empty() && cause.phase != record::Phase::node_checks) {
    cause.log = launch::log_name(*step, cause.node.empty() ? step->nodes.front() : cause.node);
  }
  if (cause.log.empty() && cause.phase != record::Phase::startup) return cause;

  const LogEnd own = cause.log.empty() ? LogEnd{.node = cause.node} : read_log_end(job, cause.log, cause.node);
  quote_end_of(own, cause);
  if (cause.kind == record::Fault::container_start) {
    explain_container_failure(own, plan, cause);
    return cause;
  }
  if (cause.kind.empty() && step && step->stage == plan::Stage::measure) cause.kind = record::Fault::benchmark_failed;
  const bool has_ended = cause.kind.empty();
  if (has_ended) cause.kind = cause.evidence.empty() ? record::Fault::step_exited : record::Fault::fatal_log_line;

  Finding finding = find_root_cause(own.lines, plan.site.signatures);
  const bool points_elsewhere = has_ended && finding.may_be_an_echo && finding.strength >= Strength::vague;
  if (points_elsewhere || (is_seen_from_outside(cause.kind) && (finding.may_be_an_echo || !finding.signature))) {
    if (auto suspect = search_other_logs(cause, finding, plan, job)) {
      quote_end_of(suspect->log, cause);
      finding = std::move(suspect->finding);
    }
  }
  if (finding.signature) {
    explain_by(*finding.signature, finding.evidence, cause);
    return cause;
  }
  if (has_ended && step) cause.retry = retry_after_exit(cause, finding);
  if (cause.evidence.empty() || finding.strength >= Strength::raised) cause.evidence = finding.evidence;
  cause.evidence = shortened(cause.evidence);
  return cause;
}

record::Cause cause_of_failed_write(const Error& error) {
  return {.kind = is_out_of_space(error) ? record::Fault::disk_full : record::Fault::file_system,
          .summary = error.message,
          .retry = record::Retry::as_is,
          .help = "once it can be written, `srtctl bundle create` recovers the points that were finished"};
}

void add_slurms_last_words(record::Cause& cause, const plan::Plan& plan, const record::JobDirectory& job) {
  constexpr std::size_t kLengthRead = 4096;
  const bool is_explained =
      has_signature(cause) && cause.kind != record::Fault::kv_transfer && cause.kind != record::Fault::network_fault;
  if (cause.log.empty() || is_explained) return;
  auto logs = server_logs(plan, job);
  logs.emplace(logs.begin(), cause.log, cause.node);
  for (const auto& [name, node] : logs) {
    const LogEnd log{name, node, read_log_lines(read_tail(job.logs() / name, kLengthRead))};
    for (const LogLine& line : log.lines) {
      const KnownSignature* known = contains(line.text, "StepId=") ? program_signature(line.text) : nullptr;
      if (!known || known->kind != record::Fault::host_out_of_memory) continue;
      quote_end_of(log, cause);
      return explain_by(as_signature(*known), line.text, cause);
    }
  }
}

}  // namespace srtctl::job
