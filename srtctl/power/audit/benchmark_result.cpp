#include "srtctl/power/audit/benchmark_result.hpp"

#include "srtctl/power/audit/windows.hpp"

namespace srtctl::power {

BenchmarkResult check_benchmark_result(const Result<Json>& document) {
  if (!document || !document->is_object()) {
    return {.findings = {
                {"invalid_benchmark_result", document ? "the result is not a JSON object" : document.error().message}}};
  }
  const Json& json = *document;
  BenchmarkResult result{.is_object = true, .concurrency = json["max_concurrency"].number()};
  const auto start = finite_number(json["benchmark_start_time_unix"]);
  const auto end = finite_number(json["benchmark_end_time_unix"]);
  const auto duration = finite_number(json["duration"]);
  if (!start || end <= start || duration <= 0.0) {
    result.findings.push_back({"invalid_benchmark_window", "the result lacks a start, a later end or a duration"});
    return result;
  }
  result.span = {*start, *end};
  result.duration = *duration;
  if (durations_disagree(result.span->length(), *duration)) {
    result.findings.push_back({"benchmark_duration_mismatch",
                               fmt::format("the result lasted {:.3f} s, but its start and end are {:.3f} s apart",
                                           *duration, result.span->length())});
  }
  const auto count = [&](const char* key, const char* code) -> std::int64_t {
    if (json[key].integer() > 0) return *json[key].integer();
    result.findings.push_back({code, fmt::format("the result's {} is not a whole number above 0", key)});
    return 0;
  };
  result.completed = count("completed", "invalid_successful_query_count");
  result.input_tokens = count("total_input_tokens", "invalid_input_token_count");
  result.output_tokens = count("total_output_tokens", "invalid_output_token_count");
  return result;
}

}  // namespace srtctl::power
