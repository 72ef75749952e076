#include "srtctl/job/diagnosis.hpp"

#include <span>

#include "srtctl/job/signatures.hpp"
#include "srtctl/launch/containers.hpp"
#include "srtctl/launch/launcher.hpp"
#include "srtctl/launch/step_script.hpp"

namespace srtctl::job {
namespace {

/// Engines print harmless errors as they load, so only the end of a log is searched.
constexpr std::size_t kLinesSearched = 300;
constexpr std::size_t kLinesQuoted = 15;
constexpr std::size_t kLongestQuote = 500;

struct LogEnd {
  std::string name;
  std::string node;
  Words lines;
};

LogEnd read_log_end(const record::JobDirectory& job, const std::string& name, const std::string& node) {
  LogEnd log{name, node};
  // Progress bars redraw their line with carriage returns.
  const std::string text = replace_all(read_tail(job.logs() / name, kMebibyte / 4), "\r", "\n");
  for (const std::string_view line : split_lines(text)) {
    if (!trim(line).empty()) log.lines.push_back(printable(line.substr(0, 8 * kLongestQuote)));
  }
  log.lines.erase(log.lines.begin(),
                  log.lines.end() - static_cast<std::ptrdiff_t>(std::min(log.lines.size(), kLinesSearched)));
  return log;
}

std::string shortened(const std::string& line) {
  return line.size() <= kLongestQuote ? line : printable(line.substr(0, kLongestQuote)) + "...";
}

/// An exception's own line, else one that speaks of an error, else the last words of the program, else Slurm's.
std::string most_telling_line(const Words& lines) {
  const auto rank = [](const std::string& line) {
    const std::string lower = to_lower(line);
    const auto says = [&](std::string_view word) { return contains(lower, word); };
    if (launch::is_launchers_line(line))
      return contains(line, "error") && !contains(line, ": task") && !contains(line, "***") ? 2 : 0;
    if (contains(line, "Error: ") || contains(line, "Exception: ") || says("fatal") || says("panic")) return 4;
    return says("error") || says("fail") || says("cannot") || says("invalid") || says("no such") ? 3 : 1;
  };
  const auto best =
      std::max_element(lines.rbegin(), lines.rend(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
  return best == lines.rend() ? "" : *best;
}

/// Explains `cause` by the earliest line of `log` that has a signature. The site's own are tried first.
bool explain_by(const LogEnd& log, std::span<const plan::Signature> of_site, std::span<const KnownSignature> known,
                record::Cause& cause) {
  for (const std::string& line : log.lines) {
    const auto is_in_line = [&](const auto& signature) { return contains(line, signature.text); };
    if (const auto own = std::ranges::find_if(of_site, is_in_line); own != of_site.end()) {
      cause.kind = record::FaultKind::from_text(own->kind);
      cause.retry = enum_named<record::Retry>(own->retry).value_or(record::Retry::never);
      cause.help = own->help;
    } else if (const auto match = std::ranges::find_if(known, is_in_line); match != known.end()) {
      cause.kind = match->kind;
      cause.retry = match->retry;
      cause.help = match->help;
    } else {
      continue;
    }
    cause.evidence = line;
    return true;
  }
  return false;
}

/// The logs of the workers, frontends and services, the one that stopped growing first at the front.
std::vector<LogEnd> server_logs(const plan::Plan& plan, const record::JobDirectory& job) {
  std::vector<std::pair<std::filesystem::file_time_type, LogEnd>> timed;
  for (const plan::Step& step : plan.steps) {
    if (step.stage != plan::Stage::serve || step.on_failure == plan::OnFailure::warn || step.log.empty()) continue;
    const std::string name = launch::log_name(step, step.nodes.front());
    std::error_code absent;
    const auto time = std::filesystem::last_write_time(job.logs() / name, absent);
    if (!absent) timed.emplace_back(time, read_log_end(job, name, step.nodes.front()));
  }
  std::ranges::stable_sort(timed, {}, [](const auto& entry) { return entry.first; });
  std::vector<LogEnd> logs;
  for (auto& [time, log] : timed) logs.push_back(std::move(log));
  return logs;
}

void quote_end_of(const LogEnd& log, record::Cause& cause) {
  cause.log = log.name;
  cause.log_tail.clear();
  for (std::size_t i = log.lines.size() - std::min(log.lines.size(), kLinesQuoted); i < log.lines.size(); ++i) {
    cause.log_tail.push_back(shortened(log.lines[i]));
  }
}

bool shows_a_consequence(const LogEnd& log) {
  const std::string line = most_telling_line(log.lines);
  return std::ranges::any_of(signatures::kConsequences, [&](std::string_view text) { return contains(line, text); });
}

void name_unknown_fault(record::Cause& cause, const plan::Step* step) {
  if (step && step->stage == plan::Stage::measure) {
    cause.kind = record::Fault::benchmark_failed;
    return;
  }
  cause.kind = cause.evidence.empty() ? record::Fault::step_exited : record::Fault::fatal_log_line;
  // What has served requests can do so again, and what was ended from outside did not fail by itself.
  const bool was_ended = contains(cause.summary, "by SIGKILL") || contains(cause.summary, "by SIGTERM");
  if (step && (was_ended || cause.phase > record::Phase::startup)) cause.retry = record::Retry::as_is;
}

void explain_container_failure(const LogEnd& log, const plan::Plan& plan, record::Cause& cause) {
  if (explain_by(log, plan.site.signatures, signatures::kContainerFailures, cause) ||
      explain_by(log, {}, signatures::kCauses, cause)) {
    return;
  }
  cause.help = "check the image, the mounts and `srun_options`";
  explain_by(log, {}, signatures::kImportFailures, cause);
  cause.evidence = launch::container_failure_reason(log.lines);
  if (cause.evidence.empty()) cause.evidence = most_telling_line(log.lines);
}

}  // namespace

bool has_signature(const record::Cause& cause) {
  return std::ranges::any_of(signatures::kCauses,
                             [&](const KnownSignature& known) { return cause.kind == known.kind; });
}

record::Cause diagnose(record::Cause cause, const plan::Plan& plan, const record::JobDirectory& job) {
  const plan::Step* step = plan.find_step(cause.step);
  if (step && cause.log.empty() && cause.phase != record::Phase::node_checks) {
    cause.log = launch::log_name(*step, cause.node.empty() ? step->nodes.front() : cause.node);
  }
  if (cause.log.empty() && cause.phase != record::Phase::startup) return cause;

  const bool has_ended = cause.kind.empty();
  const LogEnd own = cause.log.empty() ? LogEnd{} : read_log_end(job, cause.log, cause.node);
  quote_end_of(own, cause);
  if (has_ended) name_unknown_fault(cause, step);
  if (cause.kind == record::Fault::container_start) {
    explain_container_failure(own, plan, cause);
  } else if (!explain_by(own, plan.site.signatures, signatures::kCauses, cause)) {
    if (cause.evidence.empty()) cause.evidence = most_telling_line(own.lines);
    const bool is_a_wait =
        has(std::vector<record::FaultKind>{record::Fault::health_timeout, record::Fault::no_progress,
                                           record::Fault::no_generation, record::Fault::benchmark_failed},
            cause.kind);
    for (const LogEnd& other :
         is_a_wait || (has_ended && shows_a_consequence(own)) ? server_logs(plan, job) : std::vector<LogEnd>{}) {
      if (!explain_by(other, plan.site.signatures, signatures::kCauses, cause)) continue;
      cause.node = other.node;
      quote_end_of(other, cause);
      break;
    }
  }
  cause.evidence = shortened(cause.evidence);
  return cause;
}

}  // namespace srtctl::job
