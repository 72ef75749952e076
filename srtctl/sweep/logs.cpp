#include "srtctl/sweep/logs.hpp"

#include <set>

#include "srtctl/base/terminal.hpp"
#include "srtctl/job/finish.hpp"
#include "srtctl/launch/step_script.hpp"

namespace srtctl::sweep {
namespace {

constexpr Seconds kLogsPeriod{0.2};
constexpr Seconds kLogsQueuePeriod{5};

/// Returns the job's own log, or the logs of one of its steps. A step's log has no name until the job has its nodes.
Result<std::vector<Path>> logs_of(const record::JobDirectory& job, const std::string& step_name) {
  if (step_name.empty()) return std::vector{job.job_log(job.root.filename())};
  const plan::Plan plan = TRY(job::read_job_plan(job));
  const plan::Step* step = TRY(plan.step_named(step_name));
  return mapped(step->nodes, [&](const std::string& node) { return job.logs() / launch::log_name(*step, node); });
}

Result<std::vector<JobView>> jobs_of_target(const Target& target) {
  if (const auto* job = std::get_if<record::JobDirectory>(&target)) return std::vector{TRY(look_at(*job))};
  const Progress progress = TRY(look_at(std::get<Folder>(target)));
  return mapped(progress.jobs(), [](const JobView* job) { return *job; });
}

/// Prints logs of any size, one piece at a time, and stops between two pieces when it is interrupted.
class LogPrinter {
 public:
  LogPrinter(std::string step, Interrupts& interrupts) : step_(std::move(step)), interrupts_(interrupts) {}

  Result<> add(const std::vector<JobView>& jobs) {
    for (const JobView& job : jobs) {
      for (const Path& file : TRY(logs_of(job.directory, step_))) {
        if (known_files_.insert(file).second) logs_.push_back({file, jobs.size() > 1 ? job.id + "| " : ""});
      }
    }
    return {};
  }

  /// Prints what the logs have gained. An unfinished line is held back unless `is_last`. Returns false if a signal
  /// came, or the reader has closed the pipe.
  bool print_news(bool is_last) {
    for (Log& log : logs_) {
      // Stop at the present size, so that a log that grows faster than it is printed cannot starve the other logs.
      const std::size_t size = size_of_file(log.file);
      while (log.printed < size && print_piece(log, is_last)) {
        if (interrupts_.wait() || std::ferror(stdout) != 0) return false;
      }
    }
    return true;
  }

 private:
  struct Log {
    Path file;
    std::string prefix;
    std::size_t printed = 0;
    bool is_within_line = false;  // Part of an overlong line has been printed, and the rest is still to come.
  };

  bool print_piece(Log& log, bool is_last) const {
    std::string piece = read_part(log.file, log.printed, kMebibyte);
    const bool is_end = piece.size() < kMebibyte;
    const std::size_t whole_lines = piece.rfind('\n') + 1;
    if (is_end ? !is_last : whole_lines > 0) piece.resize(whole_lines);
    if (piece.empty()) return false;
    log.printed += piece.size();
    if (is_last && piece.back() != '\n' && log.printed >= size_of_file(log.file)) piece += '\n';
    print(log.prefix.empty() && !is_terminal_ ? piece : dressed(piece, log));
    log.is_within_line = piece.back() != '\n';
    return true;
  }

  std::string dressed(std::string_view piece, const Log& log) const {
    std::string text;
    for (bool continues = log.is_within_line; !piece.empty(); continues = false) {
      const std::string_view line = piece.substr(0, piece.find('\n'));
      if (!continues) text += log.prefix;
      text += is_terminal_ ? printable(line) : std::string(line);
      if (line.size() < piece.size()) text += '\n';
      piece.remove_prefix(std::min(line.size() + 1, piece.size()));
    }
    return text;
  }

  std::string step_;
  Interrupts& interrupts_;
  bool is_terminal_ = is_terminal(stdout);
  std::set<Path> known_files_;
  std::vector<Log> logs_;
};

}  // namespace

Result<> print_logs(const Target& target, const std::string& step, bool follows, Interrupts& interrupts) {
  LogPrinter printer(step, interrupts);
  for (auto jobs = TRY(jobs_of_target(target));; jobs = jobs_of_target(target).value_or(jobs)) {
    TRY(printer.add(jobs));
    const bool is_last = !follows || std::ranges::none_of(jobs, &JobView::active);
    if (!printer.print_news(is_last) || is_last) return {};
    const auto is_ending = [](const JobView& job) { return !job.active || path_exists(job.directory.verdict()); };
    const Instant asked = now();
    do {
      if (interrupts.wait(kLogsPeriod) || !printer.print_news(false)) return {};
    } while (since(asked) < kLogsQueuePeriod && !std::ranges::all_of(jobs, is_ending));
  }
}

}  // namespace srtctl::sweep
