#include "srtctl/record/result.hpp"

#include <cmath>

#include "srtctl/base/json_record.hpp"

namespace srtctl::record {
namespace {

/// The arrays stand together between two known keys. A key with its colon cannot occur inside a JSON string.
std::optional<Json> parse_around_arrays(std::string_view head, std::string_view tail) {
  const std::size_t first = head.find("\"input_lens\":");
  const std::size_t after = tail.rfind("\"mean_ttft_ms\":");
  if (first == std::string_view::npos || after == std::string_view::npos) return std::nullopt;
  auto summary = parse_json(std::string(without_bom(head.substr(0, first))) += tail.substr(after));
  if (!summary || !summary->contains("completed")) return std::nullopt;
  return *std::move(summary);
}

}  // namespace

Json to_json(const Measurement& measurement) { return record_to_json(measurement); }

std::optional<Measurement> measurement_of(const Json& result) {
  if (!result.contains(kMeasurementKey)) return std::nullopt;
  return record_from_json<Measurement>(result[kMeasurementKey]).value_or(Measurement{.reasons = {"result_unreadable"}});
}

Result<Json> parse_result_summary(std::string_view text) {
  if (auto summary = parse_around_arrays(text, text)) return *std::move(summary);
  Json whole = TRY(parse_json(without_bom(text)));
  if (!whole.is_object()) return fail("a result must be a JSON object");
  return whole;
}

Result<Json> read_result_summary(const Path& file) {
  constexpr std::size_t kEnd = 65536;
  if (const std::size_t size = size_of_file(file); size > 2 * kEnd) {
    auto summary = parse_around_arrays(read_part(file, 0, kEnd), read_part(file, size - kEnd, kEnd));
    if (summary) return *std::move(summary);
  }
  auto summary = parse_result_summary(TRY(read_file(file)));
  if (!summary) return fail("{}: {}", file, summary.error().message);
  return summary;
}

Point point_of(const Json& result) {
  const double concurrency = std::fmax(result["max_concurrency"].number().value_or(0), 0);
  Point point{.concurrency = static_cast<int>(std::fmin(concurrency, 1e9))};
  const auto completed = result["completed"].number();
  if (const auto measurement = measurement_of(result)) {
    point.reasons = measurement->reasons;
    point.notes = measurement->notes;
  } else if (completed == 0) {
    point.reasons = {"failed_requests"};
  }
  point.valid = point.reasons.empty();
  if (completed == 0) return point;  // Its figures are zeros that stand for "unknown".
  point.output_tokens_per_second = result["output_throughput"].number();
  point.total_tokens_per_second = result["total_token_throughput"].number();
  point.median_ttft_ms = result["median_ttft_ms"].number();
  point.median_tpot_ms = result["median_tpot_ms"].number();
  return point;
}

}  // namespace srtctl::record
