#include "srtctl/bench/standalone.hpp"

#include <thread>

#include "srtctl/base/embedded.hpp"
#include "srtctl/base/json_record.hpp"
#include "srtctl/base/terminal.hpp"
#include "srtctl/bench/limits.hpp"
#include "srtctl/bench/prompts.hpp"
#include "srtctl/process/run.hpp"
#include "srtctl/record/window.hpp"
#include "srtctl/results/search.hpp"

namespace srtctl::bench {
namespace {

Result<> prepare_texts(const plan::Benchmark& benchmark) {
  const plan::Workload& workload = benchmark.load;
  const Path script = workload.prompt_folder / kPromptScript;
  TRY(write_file(script, embedded_file(fmt::format("launchers/container/{}", kPromptScript))));
  process::Command command{.argv = {"python3", script}};
  append(command.argv, prompt_script_arguments(benchmark, workload.prompt_folder));
  const process::Output output = TRY(process::run(command));
  if (output.exit.ok()) return {};
  const auto lines = split_lines(trim(output.err));
  return fail("cannot prepare the prompts: {}", lines.empty() ? output.exit.describe() : printable(lines.back()))
      .help("text prompts need `python3` with transformers; `--prompt-mode ids --vocab-size V` needs no tokenizer");
}

constexpr const char* kLoadFile = "load.json";

/// A job's points at one concurrency count as repeats, and are averaged. So they must have the same workload.
Result<> check_repeats(const Campaign& campaign, const Path& job_logs) {
  const plan::Benchmark& benchmark = campaign.benchmark;
  for (const record::Window& window : record::read_windows(campaign.windows)) {
    const bool is_met_again =
        benchmark.search ? window.concurrency >= benchmark.search->low && window.concurrency <= benchmark.search->high
                         : has(benchmark.concurrencies, window.concurrency);
    const auto earlier = read_file(job_logs / *Path(window.result_path).begin() / kLoadFile);
    if (!is_met_again || (earlier && *earlier == dump_json(record_to_json(benchmark.load)))) continue;
    return fail("the job has a point at concurrency {} with other settings, and this would count as its repeat",
                window.concurrency)
        .help("choose other concurrencies, or measure outside the job with --url and -o");
  }
  return {};
}

}  // namespace

Result<std::vector<record::Point>> run_standalone(Campaign campaign) {
  plan::Benchmark& benchmark = campaign.benchmark;
  TRY(check_runnable(benchmark));
  if (benchmark.search &&
      (!list_folder(campaign.result_folder()).empty() || path_exists(campaign.logs / results::kSearchFile)))
    return fail("{} holds results, which a search might replace", campaign.logs).help("choose another folder with -o");
  for (const record::PointId& point : benchmark.points()) {
    const Path result = campaign.logs / results::result_path(benchmark.load, campaign.gpus, point);
    if (path_exists(result)) return fail("{} exists", result).help("choose another folder with -o");
  }
  if (!benchmark.load.draws_text()) return run_campaign(campaign);
  const TemporaryFolder texts = TRY(TemporaryFolder::create());
  benchmark.load.prompt_folder = texts.path();
  print("preparing the prompts\n", campaign.progress);
  TRY(prepare_texts(benchmark));
  return run_campaign(campaign);
}

Result<std::vector<record::Point>> run_in_served_job(const plan::Plan& plan, plan::Benchmark benchmark,
                                                     std::FILE* progress) {
  const record::JobDirectory job{plan.job_directory};
  if (is_locked(job.bench_lock())) return fail("another `srtctl bench` is measuring job {}", plan.job_id);
  // If the file system has no locks, the benchmark runs without the lock.
  const Result<Descriptor> lock = lock_file(job.bench_lock());
  Path folder = "bench-1";
  for (int count = 2; path_exists(job.logs() / folder); ++count) folder = fmt::format("bench-{}", count);
  benchmark.type = plan.benchmarks.front().type;
  Campaign campaign = TRY(campaign_against(plan, std::move(benchmark), job.logs() / folder));
  campaign.windows = results::windows_of(plan, plan.benchmarks.front(), job);
  campaign.window_prefix = folder;
  campaign.progress = progress;
  TRY(check_repeats(campaign, job.logs()));
  TRY(make_directories(campaign.windows));
  TRY(make_directories(campaign.logs));
  TRY(write_file(campaign.logs / kLoadFile, dump_json(record_to_json(campaign.benchmark.load))));
  auto points = run_standalone(std::move(campaign));
  // Wait for the next power sample. A point needs a sample after its end, and the user's next command may stop the job.
  if (points && plan.measures_power()) std::this_thread::sleep_for(2 * plan.telemetry->interval_s);
  return points;
}

Result<> join_surrounding_job(Campaign& campaign, const TextMap& environment) {
  campaign.simulated = environment.contains("SRTCTL_SIMULATED");
  campaign.windows = environment.get(record::kWindowFolderVariable);
  if (campaign.windows.empty() || !environment.contains("SRT_LOG_DIR")) return {};
  const Path job_logs = absolute_path(environment.get("SRT_LOG_DIR"));
  campaign.benchmark.type = environment.get("SRT_BENCHMARK_TYPE", campaign.benchmark.type);
  campaign.window_prefix = absolute_path(campaign.logs).lexically_relative(job_logs);
  if (!campaign.window_prefix.empty() && *campaign.window_prefix.begin() != "..") return {};
  return fail("results in {} would get no power figures", campaign.logs).help("give -o a folder below $SRT_LOG_DIR");
}

Result<std::vector<int>> parse_concurrencies(std::string_view text) {
  std::vector<int> concurrencies;
  const std::string list = replace_all(text, ",", "x");
  for (const std::string_view word : split(list, 'x')) {
    const auto value = parse_integer(trim(word));
    if (!value || *value < 1 || !std::in_range<int>(*value)) {
      return fail("`{}` is not a list of concurrencies, such as 4x8x16", printable(text)).as_usage();
    }
    concurrencies.push_back(static_cast<int>(*value));
  }
  return concurrencies;
}

}  // namespace srtctl::bench
