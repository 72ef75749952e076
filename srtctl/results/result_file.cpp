#include "srtctl/results/result_file.hpp"

#include "srtctl/base/json_record.hpp"

namespace srtctl::results {
namespace {

/// Parses a result without its large arrays, which stand together between two known keys. A search for those keys is
/// safe, since a key with its colon cannot occur inside a JSON string.
std::optional<Json> parse_around_arrays(std::string_view head, std::string_view tail) {
  const std::size_t first = head.find("\"input_lens\":");
  const std::size_t after = tail.rfind("\"mean_ttft_ms\":");
  if (first == std::string_view::npos || after == std::string_view::npos) return std::nullopt;
  auto summary = parse_json(std::string(without_bom(head.substr(0, first))) += tail.substr(after));
  // If a result has its keys in another order, some needed keys may have been skipped with the arrays.
  for (const char* key : {"max_concurrency", "duration", "completed", "total_input_tokens", "total_output_tokens"}) {
    if (!summary || !summary->contains(key)) return std::nullopt;
  }
  if (!summary->contains("benchmark_start_time_unix") || !summary->contains("benchmark_end_time_unix"))
    return std::nullopt;
  return *std::move(summary);
}

constexpr std::size_t kLargestSummary = 8 * kMebibyte;

/// Reads the text of a JSON object, and leaves out the items of its top-level arrays.
Result<std::string> read_without_arrays(const Path& file) {
  std::string kept;
  int depth = 0;
  bool is_skipping = false;
  bool in_string = false;
  bool is_escaped = false;
  TRY(read_in_pieces(file, [&](std::string_view piece) -> Result<> {
    for (const char letter : piece) {
      const bool is_syntax = !in_string;
      if (!std::exchange(is_escaped, in_string && !is_escaped && letter == '\\') && letter == '"')
        in_string = !in_string;
      if (is_syntax && (letter == ']' || letter == '}') && --depth == 1) is_skipping = false;
      if (!is_skipping) kept += letter;
      if (is_syntax && (letter == '[' || letter == '{') && ++depth == 2) is_skipping = letter == '[';
    }
    if (kept.size() <= kLargestSummary) return {};
    return fail("{}: apart from its arrays, a result may have at most {} MiB", file, kLargestSummary / kMebibyte);
  }));
  return kept;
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
  auto summary = parse_result_summary(
      TRY(size_of_file(file) > kLargestSummary ? read_without_arrays(file) : read_file(file, kLargestSummary)));
  if (!summary) return fail("{}: {}", file, summary.error().message);
  return summary;
}

const Result<Json>& ResultFiles::summary_of(const Path& file) {
  const auto [entry, is_new] = read_.try_emplace(file.lexically_normal());
  if (is_new) entry->second = read_result_summary(file);
  return entry->second;
}

}  // namespace srtctl::results
