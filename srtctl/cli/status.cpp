#include <sys/ioctl.h>
#include <unistd.h>

#include "srtctl/base/json_record.hpp"
#include "srtctl/cli/following.hpp"
#include "srtctl/job/standing.hpp"
#include "srtctl/sweep/summary.hpp"

namespace srtctl::cli {
namespace {

constexpr Seconds kStatusRefresh{2};

struct StatusPage {
  std::string text;
  Json json;
  bool is_final = false;
};

/// Describes what the running jobs are waiting for, but only for a few jobs. With more, the table would scroll out of
/// sight.
std::string standings_in(const sweep::Progress& progress) {
  constexpr std::size_t kMostJobs = 3;
  std::map<std::string, record::JobDirectory> running;
  for (const sweep::JobView* job : progress.jobs()) {
    if (job->is_running() && !job->verdict) running.emplace(job->id, job->directory);
  }
  std::string text;
  if (running.size() > kMostJobs) return text;
  for (const auto& [id, directory] : running) {
    const std::string lines = describe(job::standing_of_job(directory));
    if (!lines.empty()) text += fmt::format("job {}:\n{}", id, lines);
  }
  return text;
}

Result<StatusPage> status_page(const sweep::Target& target, bool as_json, std::size_t most_rows) {
  if (const auto* folder = std::get_if<sweep::Folder>(&target)) {
    const sweep::Progress progress = TRY(sweep::look_at(*folder));
    if (as_json) return StatusPage{.json = to_json(*folder, progress)};
    const bool is_final = !progress.any_active();
    return StatusPage{status_table(progress, is_final ? SIZE_MAX : most_rows) + status_line(*folder, progress) +
                          standings_in(progress),
                      {},
                      is_final};
  }
  const sweep::JobView job = TRY(sweep::look_at(std::get<record::JobDirectory>(target)));
  const std::string where =
      job.is_running() && job.queued ? fmt::format(", for {} on {}", job.queued->elapsed, job.queued->nodes) : "";
  StatusPage page{job.verdict ? describe(*job.verdict) : fmt::format("job {}: {}{}\n", job.id, job.stage(), where),
                  to_json(job), !job.active};
  if (const Words steps = job.awaited_containers(); !steps.empty()) {
    page.text += fmt::format("  containers: still starting for {}\n", printable(join(steps, ", ")));
    page.json.set("awaited_containers", steps);
  }
  if (job.verdict || !job.active) return page;
  const job::Standing standing = job::standing_of_job(job.directory);
  page.text += describe(standing);
  page.json.edit_members().update(record_to_json(standing).members());
  return page;
}

/// Redraws the page in place until its state is final.
Result<int> show_live_status(const sweep::Target& target) {
  constexpr int kRowsBesideTheTable = 6;
  Interrupts interrupts;
  for (std::ptrdiff_t drawn = 0;;) {
    winsize window{};
    ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
    const StatusPage page =
        TRY(status_page(target, false, window.ws_row > kRowsBesideTheTable ? window.ws_row - kRowsBesideTheTable : 18));
    if (drawn > 0) print(fmt::format("\r\x1b[{}A\x1b[J", drawn));
    // Turn line wrapping off, so that each line of the page takes exactly one line of the screen.
    print(page.is_final ? page.text : "\x1b[?7l" + page.text + "\x1b[?7h");
    drawn = std::ranges::count(page.text, '\n');
    if (page.is_final || interrupts.wait(kStatusRefresh)) return kSuccess;
  }
}

Result<int> run_status(const Arguments& arguments) {
  const sweep::Target target = TRY(read_target(arguments));
  const bool as_json = arguments.has("--json");
  if (is_terminal(stdout) && !as_json && !arguments.has("--once")) return show_live_status(target);
  const StatusPage page = TRY(status_page(target, as_json, SIZE_MAX));
  print_outcome(arguments, page.json, page.text);
  return kSuccess;
}

const Registration kStatusCommand{
    {.name = "status",
     .group = Group::jobs,
     .summary = "Show the progress of a job or a sweep",
     .details = "On a terminal the table is kept up to date until the jobs end or you press Ctrl-C.",
     .examples = {"srtctl status", "srtctl status 1234 --json"},
     .options = target_options({{.names = "--once", .help = "Print the table once, on a terminal too"}, kJsonOption}),
     .run = run_status}};

}  // namespace
}  // namespace srtctl::cli
