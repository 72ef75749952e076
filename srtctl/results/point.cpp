#include "srtctl/results/point.hpp"

#include "srtctl/results/aiperf.hpp"
#include "srtctl/results/result_file.hpp"

namespace srtctl::results {

Point point_of(const record::PointId& id, const Path& file, const Result<Json>& summary) {
  if (!summary) {
    Point unreadable = point_without_result(id, "result_unreadable");
    unreadable.result = file;
    unreadable.notes = {summary.error().message};
    return unreadable;
  }
  const Json result = in_common_keys(*summary);
  Point point{{.benchmark = id.benchmark, .concurrency = id.concurrency, .repeat = id.repeat, .result = file}, result};
  point.client = is_agentx_aggregate(*summary) ? "AgentX" : "other";
  const auto completed = result["completed"].integer();
  if (const auto measurement = measurement_of(result)) {
    point.reasons = measurement->reasons;
    point.notes = measurement->notes;
    point.withheld = measurement->withheld;
    point.attainment = measurement->attainment;
    point.client = measurement->client;
    point.prompt_mode = measurement->prompt_mode + (measurement->chat_template ? " with chat template" : "");
  } else if (result["completed"].number() == 0) {
    point.reasons = {"failed_requests"};
  }
  point.valid = point.reasons.empty();
  if (const auto sent = result["num_prompts"].integer(); completed >= 0 && sent >= completed) {
    point.requests = sent;
    point.failed_requests = *sent - *completed;
  }
  if (result["completed"].number() == 0) return point;  // Its figures are zeros that stand for "unknown".
  point.output_tokens_per_second = result["output_throughput"].number();
  point.total_tokens_per_second = result["total_token_throughput"].number();
  point.goodput = result["request_goodput"].number();
  point.median_ttft_ms = result["median_ttft_ms"].number();
  // Other clients write 0 where no request had a second chunk to time.
  if (result["median_tpot_ms"].number() > 0) point.median_tpot_ms = result["median_tpot_ms"].number();
  return point;
}

Point point_without_result(const record::PointId& id, std::string reason) {
  return {
      {.benchmark = id.benchmark, .concurrency = id.concurrency, .repeat = id.repeat, .reasons = {std::move(reason)}}};
}

}  // namespace srtctl::results
