#include "srtctl/cli/following.hpp"

#include "srtctl/base/log.hpp"
#include "srtctl/base/shell.hpp"
#include "srtctl/cli/recipe_input.hpp"
#include "srtctl/job/ending.hpp"
#include "srtctl/job/log_follower.hpp"
#include "srtctl/report/front.hpp"
#include "srtctl/sweep/export.hpp"
#include "srtctl/sweep/reporting.hpp"
#include "srtctl/sweep/summary.hpp"

namespace srtctl::cli {
namespace {

/// Prints a line whenever a job changes its stage.
class StageTeller {
 public:
  void tell(const sweep::JobView& job, std::string_view name) {
    const auto [known, is_new] = told_.try_emplace(job.id);
    if (known->second.is_final) return;
    const std::string stage = job.stage();
    const bool is_news = std::exchange(known->second.stage, stage) != stage && !(is_new && job.verdict);
    known->second.is_final = job.verdict.has_value();
    if (!is_news ||
        is_one_of(stage, {"pending", "pending (Dependency)", "pending (JobHeldUser)", "pending (Priority)"}))
      return;
    const std::string cause = job.verdict && job.verdict->cause ? ": " + job.verdict->cause->summary : "";
    log::info("job {}{}{}: {}{}", job.id, name.empty() ? "" : " ", name, stage, cause);
  }

 private:
  struct Told {
    std::string stage;
    bool is_final = false;
  };
  std::map<std::string, Told> told_;
};

struct Showing {
  bool as_json = false;
  std::optional<double> max_ttft_ms;

  std::string front_of(const std::vector<sweep::JobView>& jobs) const {
    const std::vector<report::ReportedJob> reported = sweep::report_on(jobs);
    return describe(report::fronts_of(reported, max_ttft_ms), max_ttft_ms);
  }
};

/// Nothing if the wait was interrupted.
Result<std::optional<int>> wait_for_job(const record::JobDirectory& directory, const Showing& showing,
                                        Interrupts& interrupts) {
  StageTeller teller;
  job::LogFollower log(directory.job_log(directory.root.filename()), [](std::string_view line) {
    if (!job::is_closing_line(line)) print(printable(line) + "\n", stderr);
  });
  const auto job = TRY(sweep::wait_for(directory, interrupts, [&, follows = false](const sweep::JobView& view) mutable {
    follows = follows || view.active;
    if (view.is_pending()) teller.tell(view, "");
    while (follows && log.poll()) {
    }
  }));
  if (!job) return std::nullopt;
  if (job->verdict->points.size() > 1) print("\n" + showing.front_of({*job}), showing.as_json ? stderr : stdout);
  print_verdict(*job, showing.as_json);
  return job->verdict->status == record::Status::completed ? kSuccess : kFailure;
}

Result<std::optional<int>> wait_for_sweep(const sweep::Folder& folder, const Showing& showing, Interrupts& interrupts) {
  const sweep::State state = TRY(folder.load());
  const bool is_one_job = state.items.size() == 1 && state.policy.retries == 0 && state.items[0].attempts.size() == 1;
  if (is_one_job && state.items[0].attempts[0].released) {
    const record::JobDirectory job = folder.job(state.items[0].attempts[0].job_id);
    if (const auto sweep = sweep::sweep_of(job); sweep && sweep->id() == folder.id())
      return wait_for_job(job, showing, interrupts);
  }

  const auto progress =
      TRY(sweep::wait_for(folder, {.on_refusal = print_error, .interrupts = &interrupts}, stage_teller()));
  if (!progress) return std::nullopt;
  const std::vector<sweep::JobView> jobs = progress->current_jobs();
  for (const sweep::JobView& job : jobs) {
    if (showing.as_json) print_verdict(job, true);
  }
  print("\n" + showing.front_of(jobs) + final_account(folder, *progress), showing.as_json ? stderr : stdout);
  return progress->succeeded() ? kSuccess : kFailure;
}

}  // namespace

void print_verdict(const sweep::JobView& job, bool as_json) {
  if (as_json) return print_json(to_json(job));
  const record::JobDirectory& directory = job.directory;
  std::string text = "\n" + describe(job.verdict.value());
  if (path_exists(directory.report())) text += fmt::format("report: {}\n", directory.report());
  print(text + (path_exists(directory.bundle()) ? fmt::format("bundle: {}\n", directory.bundle())
                                                : fmt::format("files: {}\n", directory.root)));
}

std::vector<Option> target_options(const std::vector<Option>& own, const Option& target) {
  return joined({{target, kOutputOption, kClusterOption}, own});
}

Result<sweep::Target> read_target(const Arguments& arguments) {
  const std::string name = arguments.text("TARGET");
  if (arguments.has("--output") || contains(name, "/"))
    return sweep::find_target(name, absolute_path(arguments.text("--output")));
  const compile::Settings settings = TRY(read_settings(arguments, TRY(load_cluster(arguments))));
  return sweep::find_target(name, output_root_of(settings.cluster, settings.environment, settings.working_directory));
}

std::string path_of_results(const std::string& name) {
  if (name.empty() || path_exists(name) || contains(name, "/")) return name;
  const auto target = read_target(Arguments({{"TARGET", {name}}}));
  return target ? sweep::folder_of(*target).native() : name;
}

Result<std::optional<double>> read_max_ttft(const Arguments& arguments) {
  const auto limit = arguments.number("--max-ttft");
  if (arguments.has("--max-ttft") && !(limit > 0)) return fail("--max-ttft takes milliseconds above 0").as_usage();
  return limit;
}

std::function<void(const sweep::Progress&)> stage_teller() {
  return [teller = StageTeller()](const sweep::Progress& now) mutable {
    for (const sweep::Item& item : now.items) {
      for (const sweep::Attempt& attempt : item.attempts) teller.tell(attempt.job, item.name);
    }
  };
}

Result<int> wait_and_report(const sweep::Target& target, const Arguments& arguments, Interrupts& interrupts) {
  TRY(make_directories(arguments.text("--export")));
  const Showing showing{arguments.has("--json"), TRY(read_max_ttft(arguments))};
  const auto* folder = std::get_if<sweep::Folder>(&target);
  const std::optional<int> status =
      TRY(folder ? wait_for_sweep(*folder, showing, interrupts)
                 : wait_for_job(std::get<record::JobDirectory>(target), showing, interrupts));
  if (status && arguments.has("--export")) {
    const auto remarks = TRY(sweep::export_for_inferencex(target, absolute_path(arguments.text("--export"))));
    for (const std::string& warning : remarks.warnings) print_warning("{}", warning);
    for (const std::string& problem : remarks.problems) print_error({problem});
    if (!remarks.problems.empty()) return kFailure;
  }
  if (status) return *status;
  if (arguments.has("--cancel-on-exit")) {
    log::info("cancelled {}", count_of(std::ssize(TRY(sweep::cancel(target))), "job"));
  } else {
    log::info("the jobs go on; `srtctl wait {0}` waits again, and `srtctl cancel {0}` ends them",
              shell_quote(sweep::folder_of(target).native()));
  }
  return interrupts.exit_status();
}

}  // namespace srtctl::cli
