#include "srtctl/bench/rollup.hpp"

#include <fstream>
#include <set>

#include "srtctl/base/csv.hpp"
#include "srtctl/base/figures.hpp"
#include "srtctl/bench/settings.hpp"
#include "srtctl/record/result.hpp"
#include "srtctl/record/verdict.hpp"

namespace srtctl::bench {
namespace {

Result<> write_json_rollup(const plan::Plan& plan, const record::JobDirectory& job, const Json::Object& content) {
  Json::Object rollup = {{"benchmark_type", plan.workload.type}, {"timestamp", format_utc(unix_now())}};
  rollup.update(content);
  if (plan.simulated) rollup.append("simulated", true);
  return write_json_file(job.logs() / "benchmark-rollup.json", rollup);
}

/// The job's verdict, once it is written, also covers power.
bool is_valid_in(const record::Verdict& verdict, const Json& result) {
  const record::Point own = record::point_of(result);
  const auto judged = std::ranges::find(verdict.points, own.concurrency, &record::Point::concurrency);
  return judged == verdict.points.end() ? own.valid : judged->valid;
}

Json rollup_run(const Json& result) {
  Json::Object run = {{"concurrency", result["max_concurrency"]},
                      {"throughput_toks", result["output_throughput"]},
                      {"request_throughput", result["request_throughput"]}};
  for (const std::string name :
       {"ttft_mean", "ttft_p99", "tpot_mean", "tpot_p99", "itl_mean", "itl_p99", "e2el_mean"}) {
    const auto parts = split(name, '_');
    run.append(name + "_ms", result[fmt::format("{}_{}_ms", parts[1], parts[0])]);
  }
  run.update({{"completed_requests", result["completed"]},
              {"total_input_tokens", result["total_input_tokens"]},
              {"total_output_tokens", result["total_output_tokens"]},
              {"valid", result["valid"]}});
  return run;
}

std::string rollup_cell(std::optional<double> value) {
  if (!value) return "";
  std::string text = fmt::format("{:.3f}", *value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

/// All GPUs of the nodes that hold workers of `role`, or of any role.
int gpus_on_nodes_of(const plan::Plan& plan, std::string_view role = "") {
  std::set<std::string> nodes;
  for (const plan::Step& step : plan.steps) {
    if (step.kind != plan::StepKind::worker || (!role.empty() && step.role != role)) continue;
    nodes.insert(step.nodes.begin(), step.nodes.end());
  }
  return static_cast<int>(nodes.size()) * plan.gpus_per_node;
}

/// The nearest-rank P90 of the batch sizes that SGLang's decode workers log.
std::optional<double> p90_running_requests(const plan::Plan& plan, const record::JobDirectory& job) {
  constexpr std::string_view kMarker = "#running-req:";
  std::vector<double> sizes;
  for (const plan::Step& step : plan.steps) {
    if (step.kind != plan::StepKind::worker || step.role != "decode") continue;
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

std::string csv_rollup(const plan::Plan& plan, const record::JobDirectory& job, const Settings& settings,
                       std::vector<Json> results) {
  std::ranges::sort(results, {}, [](const Json& result) { return result["max_concurrency"].integer(); });
  const int decode_working = settings.disaggregated ? settings.decode_gpus : settings.total_gpus;
  const int decode_held = settings.disaggregated ? gpus_on_nodes_of(plan, "decode") : settings.total_gpus;
  const auto running = p90_running_requests(plan, job);
  std::string text =
      "Config,Total GPU Count,Decode GPU Count,Total Working GPU Count,Decode Working GPU Count,"
      "Prefill Working GPU Count,Concurrency,Total Token Throughput,Output Token Throughput,Median TTFT,Median TPOT,"
      "Median ITL,P90 Decode Running Requests,Output Token Throughput per User,Total Token Throughput per GPU\r\n";
  for (const Json& result : results) {
    // The columns are fixed, so the name carries the warnings.
    const std::string name = (plan.name.empty() ? settings.model : plan.name) + (plan.simulated ? " (simulated)" : "") +
                             (result["valid"] == Json(true) ? "" : " (invalid)");
    text += fmt::format("{},{},{},{},{},{}", spreadsheet_cell(name), gpus_on_nodes_of(plan), decode_held,
                        settings.total_gpus, decode_working, settings.prefill_gpus);
    for (const char* key : {"max_concurrency", "total_token_throughput", "output_throughput", "median_ttft_ms",
                            "median_tpot_ms", "median_itl_ms"}) {
      text += "," + rollup_cell(result[key].number());
    }
    text += fmt::format(",{},{},{}\r\n", rollup_cell(running),
                        rollup_cell(quotient(1000, result["median_tpot_ms"].number())),
                        rollup_cell(quotient(result["total_token_throughput"].number(), settings.total_gpus)));
  }
  return text;
}

Result<> write_native_rollups(const plan::Plan& plan, const record::JobDirectory& job, const Settings& settings) {
  std::set<std::string> files;
  for (const int concurrency : settings.concurrencies) files.insert(job.logs() / result_path(settings, concurrency));
  const record::Verdict verdict = record::read_verdict(job.verdict()).value_or(record::Verdict{});
  std::vector<Json> results;
  Json::Array runs;
  for (const std::string& file : files) {
    auto result = record::read_result_summary(file);
    if (!result) continue;
    result->set("valid", is_valid_in(verdict, *result));
    runs.push_back(rollup_run(results.emplace_back(*std::move(result))));
  }
  if (results.empty()) return {};
  const auto length = [&](int tokens) { return settings.dataset_name == "custom" ? Json() : Json(tokens); };
  const Json::Object config = {{"model", settings.model}, {"isl", length(settings.isl)}, {"osl", length(settings.osl)}};
  TRY(write_json_rollup(plan, job, {{"config", config}, {"runs", runs}}));
  return write_file(job.logs() / "benchmark-rollup.csv", csv_rollup(plan, job, settings, std::move(results)));
}

Result<> write_aiperf_rollup(const plan::Plan& plan, const record::JobDirectory& job) {
  Path summary;
  for (const Path& folder : list_folder(job.logs() / "artifacts")) {
    if (path_exists(folder / "profile_export_aiperf.json")) summary = folder / "profile_export_aiperf.json";
  }
  if (summary.empty()) return {};
  return write_json_rollup(plan, job, {{"data", TRY(read_json_file(summary))}});
}

}  // namespace

Result<> write_rollups(const plan::Plan& plan, const record::JobDirectory& job) {
  if (const plan::Step* step = native_step(plan)) {
    return write_native_rollups(plan, job, TRY(settings_from_params(step->params)));
  }
  return plan.workload.type == "mooncake-router" ? write_aiperf_rollup(plan, job) : Result<>();
}

}  // namespace srtctl::bench
