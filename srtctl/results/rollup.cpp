#include "srtctl/results/rollup.hpp"

#include <fstream>

#include "srtctl/base/csv.hpp"
#include "srtctl/results/metrics.hpp"

namespace srtctl::results {
namespace {

Result<> write_json_rollup(const plan::Plan& plan, const plan::Benchmark& benchmark, const Path& folder,
                           const Json::Object& content) {
  Json::Object rollup = {{"benchmark_type", benchmark.type}, {"timestamp", format_utc(unix_now())}};
  rollup.update(content);
  if (plan.simulated) rollup.append("simulated", true);
  return write_json_file(folder / "benchmark-rollup.json", rollup);
}

Json rollup_run(const Point& point) {
  Json::Object run = {{"concurrency", point.concurrency}, {"repeat", point.repeat}};
  for (const MetricEntry& entry : metric_table()) {
    if (!entry.rollup_key.empty()) run[entry.rollup_key] = figure_of(point, entry.metric);
  }
  run.update({{"completed_requests", point.summary["completed"]},
              {"failed_requests", point.failed_requests},
              {"total_input_tokens", point.summary["total_input_tokens"]},
              {"total_output_tokens", point.summary["total_output_tokens"]},
              {"valid", point.valid}});
  return run;
}

std::string rollup_cell(std::optional<double> value) {
  if (!value) return "";
  std::string text = fmt::format("{:.3f}", *value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// The nearest-rank P90 of the batch sizes that SGLang's decode workers log.
std::optional<double> p90_running_requests(const plan::Plan& plan, const record::JobDirectory& job) {
  constexpr std::string_view kMarker = "#running-req:";
  std::vector<double> sizes;
  for (const plan::Step& step : plan.steps) {
    if (!step.is(plan::Role::decode)) continue;
    std::ifstream log(job.logs() / step.log);
    for (std::string line; std::getline(log, line);) {
      const std::size_t at = line.find(kMarker);
      if (at != std::string::npos) sizes.push_back(std::atoi(line.c_str() + at + kMarker.size()));
    }
  }
  if (sizes.empty()) return std::nullopt;
  const auto p90 = sizes.begin() + (std::ssize(sizes) * 9 + 9) / 10 - 1;
  std::ranges::nth_element(sizes, p90);
  return *p90;
}

std::string csv_rollup(const plan::Plan& plan, const record::JobDirectory& job, std::vector<Point> points) {
  std::ranges::sort(points, {}, &Point::id);
  const plan::GpuCounts gpus = plan.gpus();
  const int decode_working = gpus.disaggregated() ? gpus.decode : gpus.working;
  const int decode_held = gpus.disaggregated() ? gpus.on_decode_nodes : gpus.working;
  // The workers' logs do not say which benchmark a batch belonged to.
  const auto running =
      plan.find_benchmark(points.front().benchmark)->is_listed ? std::nullopt : p90_running_requests(plan, job);
  std::string text =
      "Config,Total GPU Count,Decode GPU Count,Total Working GPU Count,Decode Working GPU Count,"
      "Prefill Working GPU Count,Concurrency,Total Token Throughput,Output Token Throughput,Median TTFT,Median TPOT,"
      "Median ITL,P90 Decode Running Requests,Output Token Throughput per User,Total Token Throughput per GPU,"
      "Failed Requests\r\n";
  for (const Point& point : points) {
    // This file's format has no column for validity, so the name carries the warnings.
    const std::string name = (plan.name.empty() ? plan.served_model : plan.name) +
                             (plan.simulated ? " (simulated)" : "") + (point.valid ? "" : " (invalid)");
    const auto cell = [&](Metric metric) { return rollup_cell(figure_of(point, metric)); };
    text += fmt::format("{},{},{},{},{},{},{},", spreadsheet_cell(name), gpus.on_worker_nodes, decode_held,
                        gpus.working, decode_working, gpus.prefill, point.concurrency);
    text += join({cell(Metric::total_tokens_per_second), cell(Metric::output_tokens_per_second),
                  cell(Metric::median_ttft_ms), cell(Metric::median_tpot_ms), cell(Metric::median_itl_ms),
                  rollup_cell(running), cell(Metric::tokens_per_second_per_user),
                  cell(Metric::total_tokens_per_second_per_gpu),
                  point.failed_requests ? std::to_string(*point.failed_requests) : ""},
                 ",") +
            "\r\n";
  }
  return text;
}

Result<> write_native_rollups(const plan::Plan& plan, const plan::Benchmark& benchmark, const record::JobDirectory& job,
                              std::vector<Point> points) {
  std::erase_if(points, [](const Point& point) { return point.summary.is_null(); });
  if (points.empty()) return {};
  // srt-slurm lists the runs by the names of their files.
  std::ranges::sort(points, {}, &Point::result);
  const Json::Object config = {{"model", benchmark.load.model}, {"isl", points[0].isl}, {"osl", points[0].osl}};
  const Path folder = job.logs() / benchmark.folder();
  TRY(write_json_rollup(plan, benchmark, folder, {{"config", config}, {"runs", mapped(points, rollup_run)}}));
  return write_file(folder / "benchmark-rollup.csv", csv_rollup(plan, job, std::move(points)));
}

}  // namespace

Result<> write_rollups(const plan::Plan& plan, const record::JobDirectory& job, const Results& results) {
  for (const plan::Benchmark& benchmark : plan.benchmarks) {
    const std::vector<Point> points = results.points_of(benchmark);
    if (benchmark.client == plan::Client::native) TRY(write_native_rollups(plan, benchmark, job, points));
    if (benchmark.type != "mooncake-router" || points.empty() || points[0].result.empty()) continue;
    const Json summary = TRY(read_json_file(job.logs() / points[0].result));
    TRY(write_json_rollup(plan, benchmark, job.logs() / benchmark.folder(), {{"data", summary}}));
  }
  return {};
}

}  // namespace srtctl::results
