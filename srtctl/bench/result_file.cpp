#include "srtctl/bench/result_file.hpp"

#include <fmt/chrono.h>
#include <fmt/compile.h>

namespace srtctl::bench {
namespace {

std::string local_date() {
  const std::time_t time = std::time(nullptr);
  std::tm local{};
  ::localtime_r(&time, &local);
  return fmt::format("{:%Y%m%d-%H%M%S}", local);
}

Json::Object keys_before_arrays(const plan::Workload& workload, int concurrency, const Run& run,
                                const Statistics& statistics) {
  const auto per_second = [&](std::int64_t count) { return static_cast<double>(count) / run.duration; };
  return {{"date", local_date()},
          {"backend", "dynamo"},
          {"model_id", workload.model},
          {"tokenizer_id", workload.tokenizer},
          {"best_of", 1},
          {"num_prompts", run.requests.size()},
          {"request_rate", workload.request_rate > 0 ? Json(workload.request_rate) : Json("inf")},
          {"burstiness", 1.0},
          {"max_concurrency", concurrency},
          {"duration", run.duration},
          {"completed", statistics.completed},
          {"total_input_tokens", statistics.input_tokens},
          {"total_output_tokens", statistics.output_tokens},
          {"request_throughput", per_second(statistics.completed)},
          {"request_goodput", workload.goodput ? Json(per_second(statistics.good)) : Json()},
          {"output_throughput", per_second(statistics.output_tokens)},
          {"peak_output_tokens_per_s", statistics.peak_output_throughput},
          {"total_token_throughput", per_second(statistics.input_tokens + statistics.output_tokens)}};
}

Json::Object keys_after_arrays(const plan::Workload& workload, const Run& run, const Statistics& statistics,
                               const results::Measurement& measurement) {
  Json::Object keys;
  for (const auto& [name, known] : {std::pair{"ttft", statistics.ttft},
                                    {"tpot", statistics.tpot},
                                    {"itl", statistics.itl},
                                    {"e2el", statistics.e2el}}) {
    // InferenceX divides by the value of such a key, so the key is left out when the figure is unknown.
    if (!known) continue;
    const Distribution& of = *known;
    for (const auto& [figure, seconds] : {std::pair{"mean", of.mean},
                                          {"median", of.median},
                                          {"std", of.deviation},
                                          {"p90", of.p90},
                                          {"p99", of.p99},
                                          {"p99.9", of.p999}}) {
      keys.append(fmt::format("{}_{}_ms", figure, name), 1000 * seconds);
    }
  }
  keys.update({{"reuse_http_connections", workload.reuse_http_connections},
               {"benchmark_start_time_unix", run.started_unix},
               {"benchmark_end_time_unix", run.started_unix + run.duration}});
  if (measurement.simulated) keys.append("simulated", true);
  keys[results::kMeasurementKey] = results::to_json(measurement);
  return keys;
}

/// Writes a result with one member on each line. The arrays can hold tens of millions of numbers, so they are formatted
/// directly and never become Json values.
class ResultText {
 public:
  ResultText(const Descriptor& file, const Path& name) : file_(file), name_(name) {}

  void add(const Json::Object& members) {
    for (const auto& [key, value] : members) text_ += fmt::format("  \"{}\": {},\n", key, dump_json(value));
  }

  template <class Items, class Write>
  void add_array(std::string_view key, const Items& items, Write write) {
    text_ += fmt::format("  \"{}\": ", key);
    write_list(items, [&](const auto& item) {
      if (text_.size() > kMebibyte) flush();
      write(item);
    });
    text_ += ",\n";
  }

  template <class Items, class Write>
  void write_list(const Items& items, Write write) {
    text_ += '[';
    for (const auto& item : items) {
      write(item);
      text_ += ',';
    }
    if (!items.empty()) text_.pop_back();
    text_ += ']';
  }

  void write(const Json& value) { text_ += dump_json(value); }
  void write_gap(float seconds) {
    char digits[32];
    text_.append(digits, fmt::format_to(digits, FMT_COMPILE("{}"), seconds));
  }

  Result<> finish() {
    text_.replace(text_.size() - 2, 2, "\n}\n");
    flush();
    return written_;
  }

 private:
  void flush() {
    if (written_) written_ = write_all(file_, text_, name_.native());
    text_.clear();
  }

  const Descriptor& file_;
  const Path& name_;
  Result<> written_;
  std::string text_ = "{\n";
};

void add_request_arrays(const Run& run, ResultText& out) {
  out.add_array("input_lens", run.requests, [&](const Request& request) { out.write(request.prompt_tokens); });
  out.add_array("output_lens", run.replies,
                [&](const Reply& reply) { out.write(reply.fault ? 0 : reply.output_tokens); });
  out.add_array("ttfts", run.replies, [&](const Reply& reply) { out.write(reply.first_chunk); });
  out.add_array("itls", run.replies,
                [&](const Reply& reply) { out.write_list(reply.gaps, [&](float gap) { out.write_gap(gap); }); });
  out.add_array("generated_texts", run.replies, [&](const Reply& reply) { out.write(reply.text); });
  out.add_array("errors", run.replies, [&](const Reply& reply) { out.write(reply.error_text()); });
}

}  // namespace

Result<Json> write_result(const Path& file, const Campaign& campaign, int concurrency, const Run& run) {
  const plan::Workload& workload = campaign.benchmark.load;
  const Statistics statistics = statistics_of(run, workload.goodput.value_or(plan::Slo()));
  const results::Measurement measurement = judge_run(campaign, run, statistics);
  Json::Object summary = keys_before_arrays(workload, concurrency, run, statistics);
  const Json::Object rest = keys_after_arrays(workload, run, statistics, measurement);

  TRY(write_file_with(file, [&](const Descriptor& draft) {
    ResultText out(draft, file);
    out.add(summary);
    add_request_arrays(run, out);
    out.add(rest);
    return out.finish();
  }));
  summary.update(rest);
  return Json(std::move(summary));
}

}  // namespace srtctl::bench
