#include <set>

#include "srtctl/base/terminal.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/job/finish.hpp"
#include "srtctl/job/log_follower.hpp"
#include "srtctl/launch/step_script.hpp"

namespace srtctl::cli {
namespace {

constexpr Seconds kLogsPeriod{0.2};
constexpr Seconds kLogsQueuePeriod{5};

/// The job's own log, or those of one of its steps. A step's log has no name until the job has its nodes.
Result<std::vector<Path>> logs_of(const record::JobDirectory& job, const std::string& step_name) {
  if (step_name.empty()) return std::vector{job.job_log(job.root.filename())};
  const plan::Plan plan = TRY(job::read_job_plan(job));
  const plan::Step* step = plan.find_step(step_name);
  if (!step) {
    Words names;
    for (const plan::Step& other : plan.steps) names.push_back(other.name);
    return fail("job {} has no step `{}`", plan.job_id, step_name).help("it has " + join(names, ", "));
  }
  std::vector<Path> files;
  for (const std::string& node : step->nodes) files.push_back(job.logs() / launch::log_name(*step, node));
  return files;
}

Result<std::vector<sweep::JobView>> jobs_of_target(const sweep::Target& target) {
  if (const auto* job = std::get_if<record::JobDirectory>(&target)) return std::vector{TRY(sweep::look_at(*job))};
  std::vector<sweep::JobView> jobs;
  for (const sweep::ItemProgress& item : TRY(sweep::look_at(std::get<sweep::Folder>(target))).items) {
    jobs.insert(jobs.end(), item.jobs.begin(), item.jobs.end());
  }
  return jobs;
}

class LogPrinter {
 public:
  explicit LogPrinter(std::string step) : step_(std::move(step)) {}

  Result<> add(const std::vector<sweep::JobView>& jobs) {
    for (const sweep::JobView& job : jobs) {
      for (const Path& file : TRY(logs_of(job.directory, step_))) {
        if (!known_.insert(file).second) continue;
        followers_.emplace_back(file, [this, prefix = jobs.size() > 1 ? job.id + "| " : ""](std::string_view line) {
          text_.append(prefix).append(is_terminal_ ? printable(line) : line).append("\n");
        });
      }
    }
    return {};
  }

  void print_news() {
    for (job::LogFollower& follower : followers_) {
      while (follower.poll()) print(std::exchange(text_, {}));
    }
  }

 private:
  std::string step_;
  bool is_terminal_ = is_terminal(stdout);
  std::set<Path> known_;
  std::vector<job::LogFollower> followers_;
  std::string text_;
};

Result<int> run_logs(const Arguments& arguments) {
  const sweep::Target target = TRY(read_target(arguments));
  LogPrinter printer(arguments.text("--step"));
  Interrupts interrupts;
  for (auto jobs = TRY(jobs_of_target(target));; jobs = jobs_of_target(target).value_or(jobs)) {
    TRY(printer.add(jobs));
    printer.print_news();
    if (!arguments.has("--follow") || std::ranges::none_of(jobs, &sweep::JobView::active)) return kSuccess;
    const auto is_ending = [](const sweep::JobView& job) {
      return !job.active || path_exists(job.directory.verdict());
    };
    const Instant asked = now();
    do {
      if (interrupts.wait(kLogsPeriod)) return kSuccess;
      printer.print_news();
    } while (since(asked) < kLogsQueuePeriod && !std::ranges::all_of(jobs, is_ending));
  }
}

Command logs_command() {
  return {
      .name = "logs",
      .group = Group::jobs,
      .summary = "Print the log of a job, or of each job of a sweep",
      .examples = {"srtctl logs -f 1234", "srtctl logs 1234 --step decode-0"},
      .options = target_options({{.names = "-f,--follow", .help = "Go on printing until the jobs end"},
                                 {.names = "--step", .value = "NAME", .help = "That step's log, not the job's own"}}),
      .run = run_logs};
}

const Registration kLogsCommand{logs_command};

}  // namespace
}  // namespace srtctl::cli
