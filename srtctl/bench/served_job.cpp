#include "srtctl/bench/served_job.hpp"

#include <thread>

#include "srtctl/base/json_record.hpp"
#include "srtctl/bench/standalone.hpp"
#include "srtctl/record/window.hpp"

namespace srtctl::bench {
namespace {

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

}  // namespace srtctl::bench
