#include "srtctl/results/aiperf.hpp"

#include <cmath>

#include "srtctl/base/figures.hpp"
#include "srtctl/results/result_file.hpp"

namespace srtctl::results {
namespace {

bool is_aiperf_summary(const Json& result) {
  return result["request_count"].is_object() || result["error_request_count"].is_object();
}

std::optional<std::int64_t> whole_count(const Json& value) {
  const auto number = value.number();
  return number >= 0 && number < 1e18 ? std::optional(static_cast<std::int64_t>(*number)) : std::nullopt;
}

/// `mean` is the key of a distribution's mean, and `to_ms` converts its unit.
void add_latency(Json::Object& keys, std::string_view name, const Json& distribution, std::string_view mean,
                 double to_ms) {
  for (const auto& [ours, theirs] : {std::pair<std::string_view, std::string_view>{"mean", mean},
                                     {"median", "p50"},
                                     {"p90", "p90"},
                                     {"p99", "p99"}}) {
    if (const auto value = distribution[theirs].number()) keys[fmt::format("{}_{}_ms", ours, name)] = *value * to_ms;
  }
}

Json agentx_in_common_keys(const Json& aggregate) {
  const Json& throughput = aggregate["request_metrics"]["throughput"];
  const std::int64_t completed = whole_count(aggregate["num_requests_successful"]).value_or(0);
  Json::Object keys{
      {"model_id", aggregate["model"]},
      {"max_concurrency", aggregate["conc"]},
      {"completed", completed},
      {"duration", throughput["duration_seconds"]},
      {"request_throughput", quotient(static_cast<double>(completed), throughput["duration_seconds"].number())},
      {"output_throughput", throughput["output"]["tokens_per_second"]},
      {"total_token_throughput", throughput["total"]["tokens_per_second"]}};
  // AgentX's total includes the warm-up requests.
  const auto total = whole_count(aggregate["num_requests_total"]);
  const auto warm_up = whole_count(aggregate["request_accounting"]["records_warmup_dropped"]);
  if (total && warm_up) keys["num_prompts"] = *total - *warm_up;
  for (const std::string_view name : {"ttft", "tpot", "e2el"})
    add_latency(keys, name, aggregate["request_metrics"]["latency"][name], "mean", 1000);
  return keys;
}

Json aiperf_in_common_keys(const Json& summary) {
  const auto mean = [&](std::string_view metric) { return summary[metric]["avg"].number(); };
  const std::int64_t completed = whole_count(summary["request_count"]["avg"]).value_or(0);
  const auto output = mean("output_token_throughput");
  auto total = mean("total_token_throughput");
  // Older versions of AIPerf state no total throughput. All their rates divide by the same duration, so the token
  // counts give the total.
  if (const auto inputs_per_output = quotient(mean("total_isl"), mean("total_osl"));
      !total && output && inputs_per_output)
    total = *output * (1 + *inputs_per_output);
  Json::Object keys{{"completed", completed},
                    {"num_prompts", completed + whole_count(summary["error_request_count"]["avg"]).value_or(0)},
                    {"request_throughput", mean("request_throughput")},
                    {"request_goodput", mean("goodput")},
                    {"output_throughput", output},
                    {"total_token_throughput", total},
                    {"total_input_tokens", whole_count(summary["total_isl"]["avg"])},
                    {"total_output_tokens", whole_count(summary["total_osl"]["avg"])}};
  for (const auto& [name, metric] :
       {std::pair{"ttft", "time_to_first_token"}, {"tpot", "inter_token_latency"}, {"e2el", "request_latency"}})
    add_latency(keys, name, summary[metric], "avg", 1);
  return keys;
}

bool has_sound_figures(const Point& point) {
  const auto is_sound = [](std::optional<double> figure) {
    return !figure || (*figure >= 0 && std::isfinite(*figure));
  };
  return point.output_tokens_per_second > 0 && is_sound(point.output_tokens_per_second) &&
         is_sound(point.total_tokens_per_second) && is_sound(point.median_ttft_ms) && is_sound(point.median_tpot_ms);
}

/// A latency that is not a number must not be taken for one that is unknown.
Result<> check_medians(const Json& distributions) {
  for (const auto& [name, distribution] : distributions.members()) {
    if (!distribution["p50"].is_null() && !distribution["p50"].is_number())
      return fail("`{}.p50` must be a number", printable(name));
  }
  return {};
}

/// An unreadable count of requests must not be taken for "no errors".
Result<> check_summary(const Result<Json>& summary) {
  if (!summary) return fail("{}", summary.error().message);
  if (!summary->is_null() && !is_aiperf_summary(*summary)) return fail("{} counts no requests", kAiperfSummary);
  for (const std::string_view count : {"request_count", "error_request_count", "completed_request_count"}) {
    if (!(*summary)[count].is_null() && !whole_count((*summary)[count]["avg"]))
      return fail("{}: `{}.avg` must be a number from 0 up", kAiperfSummary, count);
  }
  const Result<> medians = check_medians(*summary);
  return medians ? medians : fail("{}: {}", kAiperfSummary, medians.error().message);
}

}  // namespace

bool is_agentx_aggregate(const Json& result) {
  return result.contains("num_requests_successful") || result.contains("request_metrics");
}

Result<int> concurrency_of_aggregate(const Json& aggregate) {
  const double concurrency = aggregate["conc"].number().value_or(0);
  if (!(concurrency >= 1 && concurrency <= 1e9) || concurrency != std::floor(concurrency))
    return fail("`conc` must be a whole number above 0");
  if (!whole_count(aggregate["num_requests_successful"]))
    return fail("`num_requests_successful` must be a number from 0 up");
  TRY(check_medians(aggregate["request_metrics"]["latency"]));
  return static_cast<int>(concurrency);
}

std::optional<double> miscounted_gpus(const Json& aggregate, int working) {
  const Json& throughput = aggregate["request_metrics"]["throughput"];
  const auto claimed =
      quotient(throughput["total"]["tokens_per_second"].number(), throughput["per_gpu"]["total_tput_tps"].number());
  return claimed && working > 0 && std::abs(*claimed - working) >= 0.5 ? claimed : std::nullopt;
}

Json in_common_keys(const Json& result) {
  if (is_agentx_aggregate(result)) return agentx_in_common_keys(result);
  return is_aiperf_summary(result) ? aiperf_in_common_keys(result) : result;
}

void judge_replay(Point& point, const Result<Json>& read_summary, double most_failed_share) {
  if (point.summary.is_null()) return;
  if (const Result<> checked = check_summary(read_summary); !checked) {
    point.reject("result_unreadable");
    return point.notes.push_back(checked.error().message);
  }
  const Json& summary = *read_summary;
  const bool has_summary = summary.is_object();
  if (!has_summary) point.notes.push_back(fmt::format("it has no {}, so its own counts decide", kAiperfSummary));
  const double good = (has_summary ? summary["request_count"]["avg"] : point.summary["completed"]).number().value_or(0);
  const double failed = has_summary ? summary["error_request_count"]["avg"].number().value_or(0)
                                    : static_cast<double>(point.failed_requests.value_or(0));
  const double ended = summary["completed_request_count"]["avg"].number().value_or(good + failed);
  if (!(good > 0 && ended > 0) || failed / ended > most_failed_share) {
    point.reject("failed_requests");
    point.notes.push_back(fmt::format("{} of {} requests failed; at most {:g} % may, and one must succeed", failed,
                                      ended, 100 * most_failed_share));
  } else if (!has_sound_figures(point)) {
    point.reject("result_unreadable");
    point.notes.emplace_back("its result states no throughput, or a figure that is negative or not finite");
  }
  if (summary["was_cancelled"] == Json(true)) point.reject("interrupted");
  if (summary["metadata"]["submission_valid"] == Json(false))
    point.notes.emplace_back("AIPerf says that the run does not meet the rules of its scenario");
}

Path replay_folder_of(const Path& folder, int concurrency) {
  const Path own = folder / fmt::format("conc_{}", concurrency);
  return is_folder(own) ? own : folder;
}

Result<Json> read_replay_summary(const Path& folder) {
  std::vector<Path> places = list_folder(folder / "aiperf_artifacts");
  places.insert(places.begin(), folder / "aiperf_artifacts");
  for (const Path& place : places) {
    if (path_exists(place / kAiperfSummary)) return read_result_summary(place / kAiperfSummary);
  }
  return Json();
}

}  // namespace srtctl::results
