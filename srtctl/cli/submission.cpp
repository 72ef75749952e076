#include "srtctl/cli/submission.hpp"

#include <iostream>

#include "srtctl/cli/following.hpp"
#include "srtctl/cli/launch_input.hpp"
#include "srtctl/sweep/begin.hpp"
#include "srtctl/sweep/summary.hpp"

namespace srtctl::cli {
namespace {

Result<sweep::PolicyChoice> read_policy(const Arguments& arguments) {
  sweep::PolicyChoice choice{.canary = arguments.has("--canary"),
                             .retry_failed = arguments.has("--retry-failed"),
                             .sharing = read_sharing(arguments)};
  for (const auto& [name, value] : {std::pair{"--max-in-flight", &choice.max_in_flight},
                                    {"--retries", &choice.retries},
                                    {"--stop-after", &choice.stop_after}}) {
    const auto given = arguments.integer(name);
    if (given && (*given < 0 || !std::in_range<int>(*given))) return fail("{} cannot be {}", name, *given).as_usage();
    if (given) *value = static_cast<int>(*given);
  }
  if (!arguments.has("--wait")) TRY(arguments.refuse({"--cancel-on-exit", "--export"}, "{} needs --wait"));
  return choice;
}

Json submission_line(const sweep::Submitted& submitted, const sweep::Folder& folder) {
  const job::Frozen& frozen = submitted.job;
  Json line = Json::Object{{"status", "submitted"},
                           {"slurm_job_id", submitted.id},
                           {"job_name", job::slurm_name(frozen.plan)},
                           {"output_dir", submitted.directory.root.native()},
                           {"metadata_path", submitted.directory.metadata(submitted.id).native()},
                           {"config_path", frozen.recipe_path},
                           {"tags", frozen.tags.empty() ? Json() : Json(frozen.tags)},
                           {"simulated", frozen.plan.simulated},
                           {"sweep_dir", folder.root.native()}};
  if (!submitted.member.empty()) line.set("member", submitted.member);
  if (!frozen.overrides.empty()) line.set("applied_overrides", frozen.overrides);
  return line;
}

bool user_agrees(const Arguments& arguments, std::size_t jobs) {
  if (jobs == 1 || arguments.has("--yes") || !is_terminal(stdin) || !is_terminal(stderr)) return true;
  print("Submit them? [y/N] ", stderr);
  std::string answer;
  std::getline(std::cin, answer);
  return is_one_of(to_lower(trim(answer)), {"y", "yes"});
}

/// Submits what the sweep wants, then waits if that was asked for.
Result<int> drive_sweep(const Arguments& arguments, const sweep::Folder& folder) {
  const bool as_json = arguments.has("--json");
  const bool waits = arguments.has("--wait");
  std::FILE* prose = as_json ? stderr : stdout;
  Interrupts interrupts;
  int count = 0;
  std::optional<Error> refusal;
  const sweep::Observer observer{
      .on_submitted =
          [&](const sweep::Submitted& job) {
            ++count;
            // Scripts that were written for srt-slurm look for these words.
            print(fmt::format("✅ Job {} submitted! {}{}: {}\n", job.id, printable(job.job.plan.name),
                              job.job.plan.simulated ? " (simulated)" : "", job.directory.root),
                  prose);
            if (as_json && !waits) print_json(submission_line(job, folder));
          },
      .on_refusal =
          [&](const Error& error) {
            print_error(error);
            if (!refusal) refusal = error;
          },
      .interrupts = &interrupts};
  const auto advanced = sweep::advance(folder, observer);
  if (!advanced && waits && launch::is_controller_trouble(advanced.error().message))
    return wait_and_report(folder, arguments, interrupts);
  const sweep::Progress progress = TRY(Result<sweep::Progress>(advanced));

  bool all_submitted = !refusal && progress.halted.empty() && progress.held.empty();
  for (const sweep::Item& item : progress.items) {
    if (!item.skipped || item.superseded) continue;
    print(fmt::format("{} is not run again, since its recipe was at fault; --retry-failed runs it\n",
                      printable(item.name)),
          stderr);
    all_submitted = false;
  }
  if (count > 1 || (progress.items.size() > 1 && !all_submitted) || (count == 0 && !refusal))
    print(status_line(folder, progress), prose);
  if (as_json && refusal) print_json(Json::Object{{"status", "error"}, {"error", refusal->message}});
  if (waits && !(refusal && count == 0 && progress.is_over())) return wait_and_report(folder, arguments, interrupts);
  if (as_json && count == 0 && !refusal) print_json(Json::Object{{"status", "no-submissions"}});
  if (interrupts.wait()) return interrupts.exit_status();
  return all_submitted ? kSuccess : kFailure;
}

}  // namespace

std::vector<Option> submission_options() {
  return {
      {.names = "--wait", .help = "Wait for the end, print the results, and exit 0 only if all succeeded"},
      kCancelOnExitOption,
      kExportOption,
      kMaxTtftOption,
      {.names = "--resume", .help = "Continue the sweep: run only the points that are missing or invalid"},
      {.names = "--retry-failed", .help = "With --resume, also run recipes that failed through their own fault"},
      integer_option("--max-in-flight", "Let at most N jobs run at a time"),
      {.names = "--canary", .help = "Run the smallest job first, and hold the others until it has served a request"},
      integer_option("--retries",
                     "Retry a failed job up to N times, if its verdict says that a retry can help [default: 2; 0 for a "
                     "single job]"),
      integer_option("--stop-after", "Stop when N jobs in a row fail in the same way; 0 means never [default: 3]"),
      kShareOption,
      {.names = "--tags", .value = "A,B", .help = "Labels for the jobs' metadata"},
      kSimulateOption,
      kNoPreflightOption,
      kJsonOption};
}

Result<> prepare_to_submit(const Arguments& arguments, const compile::Settings& settings,
                           std::vector<sweep::PackedJob>& jobs) {
  if (jobs.empty()) return fail("there is no job to submit");
  const Result<> paths = check_paths(jobs);
  TRY(launch::require_sbatch());
  TRY(Result<>(paths));
  TRY(sweep::check_submittable(jobs, !arguments.has("--no-preflight")));
  TRY(make_directories(arguments.text("--export")));
  print(sweep::describe_cost(jobs, sharing_of(arguments)) + "\n", stderr);
  if (!user_agrees(arguments, jobs.size())) return fail("nothing was submitted");
  return sweep::use_cached_images(settings, jobs);
}

Result<int> submit_jobs(const Arguments& arguments, const compile::Settings& settings,
                        std::vector<sweep::PackedJob> jobs, const std::string& source) {
  const sweep::PolicyChoice choice = TRY(read_policy(arguments));
  TRY(read_max_ttft(arguments));
  TRY(prepare_to_submit(arguments, settings, jobs));
  const sweep::Folder folder = TRY(arguments.has("--resume") ? sweep::resume_or_create(jobs, source, choice)
                                                             : sweep::create(jobs, source, choice));
  jobs.clear();
  return drive_sweep(arguments, folder);
}

Result<int> resume_sweep(const Arguments& arguments) {
  const sweep::PolicyChoice choice = TRY(read_policy(arguments));
  TRY(launch::require_sbatch());
  const sweep::Target target = TRY(read_target(arguments));
  const auto* job = std::get_if<record::JobDirectory>(&target);
  const sweep::Folder folder = job ? sweep::sweep_of(*job).value_or(sweep::Folder{}) : std::get<sweep::Folder>(target);
  if (folder.root.empty()) return fail("{} was not submitted by `apply`, and cannot be resumed", job->root);
  TRY(sweep::resume(folder, choice));
  return drive_sweep(arguments, folder);
}

Result<int> with_json_error(const Arguments& arguments, Result<int> status) {
  if (!status && arguments.has("--json"))
    print_json(Json::Object{{"status", "error"}, {"error", status.error().message}});
  return status;
}

}  // namespace srtctl::cli
