#pragma once

// The result file of one point. Its top-level keys are sa-bench's; what srtctl's client adds is nested under one more.

#include <map>
#include <optional>
#include <string>

#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/plan/benchmark.hpp"

namespace srtctl::results {

constexpr std::string_view kMeasurementKey = "srtctl";

/// Says how srtctl's client measured a point, and how the client judged it.
struct Measurement {
  int format = 1;
  std::string client;  // Name and version.
  bool simulated = false;
  std::string prompt_mode;  // "text", "ids" or "dataset".
  bool chat_template = false;
  int working_gpus = 0;  // What per-GPU figures divide by; 0 if unknown.

  bool valid = false;
  bool withheld = false;  // A valid probe of a search, in which too many requests failed for it to be published.
  Words reasons;
  Words notes;
  OrderedMap<int> failures;  // Requests, by cause.

  std::optional<plan::Slo> goodput_limits_ms;
  std::optional<double> attainment;

  // These are set only with a request rate. A request's timer starts only when the request gets a slot.
  std::optional<double> offered_request_rate;
  std::optional<double> achieved_request_rate;
  std::optional<double> mean_slot_wait_seconds;
  std::optional<double> max_slot_wait_seconds;

  std::optional<std::int64_t> seed;  // Gives the same prompts again.
  std::int64_t server_prompt_tokens = 0;
  std::optional<std::int64_t> cached_prompt_tokens;
  std::optional<double> steady_output_throughput;  // Without the opening burst and the thinning tail.
  double client_cpu_seconds = 0;
  double client_mean_lag_seconds = 0;  // How long an arriving chunk waited for the client.
  double client_max_lag_seconds = 0;
};
BOOST_DESCRIBE_STRUCT(Measurement, (),
                      (format, client, simulated, prompt_mode, chat_template, working_gpus, valid, withheld, reasons,
                       notes, failures, goodput_limits_ms, attainment, offered_request_rate, achieved_request_rate,
                       mean_slot_wait_seconds, max_slot_wait_seconds, seed, server_prompt_tokens, cached_prompt_tokens,
                       steady_output_throughput, client_cpu_seconds, client_mean_lag_seconds, client_max_lag_seconds))

Json to_json(const Measurement& measurement);
/// Returns nothing for the result of another client.
std::optional<Measurement> measurement_of(const Json& result);

/// Reads a result without its per-request arrays, which can take hundreds of megabytes.
Result<Json> parse_result_summary(std::string_view text);
Result<Json> read_result_summary(const Path& file);

/// Reads each result file once, however often it is asked for.
class ResultFiles {
 public:
  const Result<Json>& summary_of(const Path& file);

 private:
  std::map<Path, Result<Json>> read_;
};

}  // namespace srtctl::results
