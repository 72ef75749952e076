#include <cmath>

#include "srtctl/results/aiperf.hpp"
#include "srtctl/results/result_file.hpp"
#include "srtctl/results/scores.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace srtctl::fuzz {
namespace {

/// An input is a client's result and, after a form feed, the AIPerf summary that it is judged by.
Words result_seeds(const Path&) {
  const std::string summary = R"({"request_count": {"avg": 19}, "error_request_count": {"avg": 1},
"total_isl": {"avg": 900}, "total_osl": {"avg": 100}, "output_token_throughput": {"avg": 50.5},
"time_to_first_token": {"unit": "ms", "avg": 30, "p50": 25}, "was_cancelled": false})";
  const std::string aggregate = R"({"conc": 4, "num_requests_total": 22, "num_requests_successful": 19,
"request_accounting": {"records_warmup_dropped": 2},
"request_metrics": {"latency": {"ttft": {"mean": 0.3, "p50": 0.25}, "tpot": {"p50": 0.0125}},
"throughput": {"duration_seconds": 10, "output": {"tokens_per_second": 200}, "total": {"tokens_per_second": 3200}}}})";
  const std::string sa_bench = R"({"max_concurrency": 2, "num_prompts": 20, "completed": 20, "duration": 2.5,
"output_throughput": 9, "input_lens": [8, 8], "mean_ttft_ms": 4, "median_tpot_ms": 1.5})";
  return {aggregate + "\f" + summary, summary + "\f" + summary, aggregate, sa_bench};
}

void check_result(std::string_view input) {
  const std::vector<std::string_view> texts = split(input, '\f');
  results::Point point = results::point_of({"", 4}, "result.json", results::parse_result_summary(texts[0]));
  const Result<Json> summary = texts.size() > 1 ? results::parse_result_summary(texts[1]) : Json();
  results::judge_replay(point, summary, 0.1);
  require(point.valid == point.reasons.empty(), "a point is invalid exactly if it has a reason");
  require(point.failed_requests.value_or(0) >= 0, "no count is negative");
  if (!point.valid) return;
  require(summary.has_value(), "a damaged summary makes its point invalid");
  require(point.output_tokens_per_second > 0, "a valid replay has a throughput");
  for (const auto figure :
       {point.output_tokens_per_second, point.total_tokens_per_second, point.median_ttft_ms, point.median_tpot_ms})
    require(!figure || (std::isfinite(*figure) && *figure >= 0),
            "a valid replay's figures are finite and not negative");
}

/// An input is an eval's result file and, after a form feed, its meta_env.json.
Words score_seeds(const Path&) {
  return {R"({"results": {"gsm8k": {"exact_match,strict": 0.9, "exact_match_stderr,strict": 0.01}}})"
          "\f{\"conc\": 4}",
          R"({"results": {"tools": {"acc,none": 1}}, "configs": {"tools": {"metric_list": [{"metric": "acc"}]}},
"n-samples": {"tools": {"effective": 8}}})"
          "\f"
          R"({"eval_concs": [4], "completed_eval_concs": [4], "failed_eval_concs": []})"};
}

void check_scores(std::string_view input) {
  std::vector<std::string_view> texts = split(input, '\f');
  texts.resize(2);
  const TemporaryFolder folder = TemporaryFolder::create().value();
  require(create_file(folder.path() / "results_conc4.json", texts[0]) &&
              create_file(folder.path() / "meta_env.json", texts[1]),
          "the input can be saved");
  plan::Scoring scoring{.usual_threshold = 0.85};
  scoring.concurrencies = {4};
  record::BenchmarkOutcome outcome;
  results::judge_scores(outcome, scoring, folder.path());
  require(outcome.cause || (!outcome.finding.empty() && parse_json(texts[0]) && parse_json(texts[1])),
          "an eval passes only with a score and with whole files");
}

const Registration kResults("results", {result_seeds, check_result});
const Registration kScores("scores", {score_seeds, check_scores, 500});

}  // namespace
}  // namespace srtctl::fuzz
