#include "srtctl/net/http_client.hpp"
#include "srtctl/record/window.hpp"
#include "srtctl/results/aiperf.hpp"
#include "srtctl/results/layout.hpp"
#include "srtctl/results/scores.hpp"
#include "srtctl/sim/actor.hpp"

namespace srtctl::sim {
namespace {

constexpr int kFewestReplayedRequests = 4;
constexpr int kReplayedTokens = 16;

/// A short run of real requests to the job's API, from which a simulated client's files are made.
struct Replay {
  int concurrency = 0;
  double start = 0;  // Unix time.
  double end = 0;
  std::int64_t requests = 0;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  double ttft_s = 0;  // These three are means.
  double tpot_s = 0;
  double e2el_s = 0;

  double duration() const { return end - start; }
  double rate_of(std::int64_t count) const { return static_cast<double>(count) / duration(); }
};

/// Sends one request, counts it in `run`, and returns the seconds that its answer took.
Result<double> add_request(const plan::Plan& plan, int tokens, Replay& run) {
  const Json message = Json::Object{{"role", "user"}, {"content", "What is a rehearsal for?"}};
  const net::HttpRequest request{
      .url = net::http_url(plan.health.address, plan.health.port, "/v1/chat/completions"),
      .method = "POST",
      .body = dump_json(
          Json::Object{{"model", plan.served_model}, {"messages", Json::Array{message}}, {"max_tokens", tokens}}),
      .timeout = Seconds(60)};
  const Instant sent = now();
  const net::HttpResponse response = net::fetch(request);
  if (!response.ok()) return fail("{}: {}", request.url, response.describe());
  const Json answer = parse_json(response.body).value_or(Json());
  ++run.requests;
  run.input_tokens += answer["usage"]["prompt_tokens"].integer().value_or(0);
  run.output_tokens += answer["usage"]["completion_tokens"].integer().value_or(0);
  return since(sent).count();
}

/// Sends requests for at least `shortest`. Fails unless every request succeeds.
Result<Replay> replay(const plan::Plan& plan, int concurrency, Seconds shortest) {
  Replay run{.concurrency = concurrency, .start = unix_now()};
  while (run.requests < kFewestReplayedRequests || run.duration() < shortest.count()) {
    // An answer of one token takes exactly the time to the first token.
    run.ttft_s += TRY(add_request(plan, 1, run));
    run.e2el_s += TRY(add_request(plan, kReplayedTokens, run));
    run.end = unix_now();
  }
  const double pairs = static_cast<double>(run.requests) / 2;
  run.ttft_s /= pairs;
  run.e2el_s /= pairs;
  run.tpot_s = std::max(0.0, run.e2el_s - run.ttft_s) / (kReplayedTokens - 1);
  return run;
}

Json distribution(double value, std::string_view mean) {
  return Json::Object{
      {std::string(mean), value}, {"p50", value}, {"p75", value}, {"p90", value}, {"p95", value}, {"std", 0}};
}

Json aiperf_summary(const Replay& run) {
  const auto metric = [](Json value, const char* unit) {
    return Json::Object{{"unit", unit}, {"avg", std::move(value)}};
  };
  return Json::Object{{"request_count", metric(run.requests, "requests")},
                      {"request_throughput", metric(run.rate_of(run.requests), "requests/sec")},
                      {"output_token_throughput", metric(run.rate_of(run.output_tokens), "tokens/sec")},
                      {"total_isl", metric(run.input_tokens, "tokens")},
                      {"total_osl", metric(run.output_tokens, "tokens")},
                      {"time_to_first_token", distribution(1000 * run.ttft_s, "avg")},
                      {"inter_token_latency", distribution(1000 * run.tpot_s, "avg")},
                      {"request_latency", distribution(1000 * run.e2el_s, "avg")},
                      {"was_cancelled", false}};
}

Json agentx_aggregate(const Replay& run, const plan::Plan& plan) {
  const auto rate = [&](std::int64_t tokens) { return Json::Object{{"tokens_per_second", run.rate_of(tokens)}}; };
  const Json throughput = Json::Object{{"input", rate(run.input_tokens)},
                                       {"output", rate(run.output_tokens)},
                                       {"total", rate(run.input_tokens + run.output_tokens)},
                                       {"duration_seconds", run.duration()}};
  const Json latency = Json::Object{{"ttft", distribution(run.ttft_s, "mean")},
                                    {"tpot", distribution(run.tpot_s, "mean")},
                                    {"e2el", distribution(run.e2el_s, "mean")}};
  return Json::Object{{"conc", run.concurrency},
                      {"model", plan.served_model},
                      {"scenario_type", "agentic-coding"},
                      {"num_requests_total", run.requests},
                      {"num_requests_successful", run.requests},
                      {"request_accounting", Json::Object{{"records_warmup_dropped", 0}}},
                      {"request_metrics", Json::Object{{"latency", latency}, {"throughput", throughput}}}};
}

/// Builds the part of a result that the power audit reads.
Json timed_result(const Replay& run) {
  return Json::Object{{"max_concurrency", run.concurrency},
                      {"benchmark_start_time_unix", run.start},
                      {"benchmark_end_time_unix", run.end},
                      {"duration", run.duration()},
                      {"completed", run.requests},
                      {"total_input_tokens", run.input_tokens},
                      {"total_output_tokens", run.output_tokens}};
}

/// Writes the files that one benchmark's real client would write.
struct ClientStandIn {
  const plan::Plan& plan;
  const plan::Benchmark& benchmark;
  record::JobDirectory job{plan.job_directory};

  Result<> write(const Path& name, Json content) const {
    const Path file = job.logs() / benchmark.folder() / name;
    content.set("simulated", true);
    TRY(make_directories(file.parent_path()));
    return write_json_file(file, content);
  }

  Result<> mark_window(const Replay& run, const Path& result) const {
    if (!plan.telemetry) return {};
    return record::write_window(results::windows_of(plan, benchmark, job), {.benchmark_type = benchmark.type,
                                                                            .result_path = result.lexically_normal(),
                                                                            .concurrency = run.concurrency,
                                                                            .benchmark_start_time_unix = run.start,
                                                                            .benchmark_end_time_unix = run.end,
                                                                            .duration = run.duration(),
                                                                            .status = record::WindowStatus::completed});
  }

  std::string result_name() const { return benchmark.labels ? benchmark.labels->result_name : "result"; }
  bool is_on_one_node() const { return benchmark.labels && !benchmark.labels->multinode; }

  Result<> as_agentx(const Replay& run) const {
    const Path folder =
        is_on_one_node() ? benchmark.replay_folder : benchmark.replay_folder / fmt::format("conc_{}", run.concurrency);
    TRY(write(folder / "aiperf_artifacts" / results::kAiperfSummary, aiperf_summary(run)));
    TRY(write(result_name() + (is_on_one_node() ? "" : fmt::format("_conc{}", run.concurrency)) + ".json",
              agentx_aggregate(run, plan)));
    if (!plan.telemetry) return {};
    const Path timed = folder / fmt::format("agentic_power_concurrency_{}.json", run.concurrency);
    TRY(write(timed, timed_result(run)));
    return mark_window(run, timed);
  }

  Result<> as_fixed_sequence(const Replay& run) const {
    Json result = timed_result(run);
    result.edit_members().update({{"model_id", plan.served_model},
                                  {"num_prompts", run.requests},
                                  {"output_throughput", run.rate_of(run.output_tokens)},
                                  {"total_token_throughput", run.rate_of(run.input_tokens + run.output_tokens)},
                                  {"median_ttft_ms", 1000 * run.ttft_s},
                                  {"median_tpot_ms", 1000 * run.tpot_s}});
    const Path name = is_on_one_node()
                          ? Path(result_name() + ".json")
                          : results::result_path(benchmark.load, plan.gpus(), {.concurrency = run.concurrency});
    TRY(write(name, std::move(result)));
    return mark_window(run, name);
  }

  Result<> as_aiperf(const Replay& run) const {
    const std::string folder = fmt::format("simulated_c{}_{}", run.concurrency, plan.job_id);
    return write(Path("artifacts") / folder / results::kAiperfSummary, aiperf_summary(run));
  }

  Result<> as_eval() const {
    const std::vector<int>& all = benchmark.scoring->concurrencies;
    const Json scores = Json::Object{{"results", Json::Object{{"simulated", Json::Object{{"exact_match,none", 1.0}}}}}};
    for (const int concurrency : all.empty() ? std::vector{1} : all)
      TRY(write(Path(results::kEvalFolder) / fmt::format("results_conc{}.json", concurrency), scores));
    return write(Path(results::kEvalFolder) / "meta_env.json",
                 Json::Object{{"eval_concs", all}, {"completed_eval_concs", all}});
  }

  Result<> leave_files(const Replay& run) const {
    if (benchmark.client == plan::Client::agentx) return as_agentx(run);
    if (benchmark.client == plan::Client::fixed_sequence) return as_fixed_sequence(run);
    if (benchmark.client == plan::Client::aiperf) return as_aiperf(run);
    return benchmark.scoring ? as_eval() : Result<>();
  }
};

}  // namespace

Result<> stand_in_for_benchmark(const plan::Plan& plan, const plan::Step& step) {
  const plan::Benchmark* planned = plan.benchmark_of_step(step.name);
  const plan::Benchmark benchmark = planned ? *planned : plan::Benchmark{.client = plan::Client::tool};
  std::vector<int> concurrencies = benchmark.concurrencies;
  if (benchmark.client == plan::Client::eval || benchmark.client == plan::Client::tool) concurrencies.clear();
  if (concurrencies.empty()) concurrencies = {benchmark.marks_windows() ? 1 : 0};
  // The run must be long enough for its window to hold a few power samples.
  const Seconds shortest =
      benchmark.marks_windows() && plan.measures_power() ? 2 * plan.telemetry->interval_s : Seconds(0);
  std::int64_t requests = 0;
  for (const int concurrency : concurrencies) {
    const Replay run = TRY(replay(plan, concurrency, shortest));
    TRY(ClientStandIn{plan, benchmark}.leave_files(run));
    requests += run.requests;
  }
  say(fmt::format("simulated: {} was not run; in its place {} requests were sent and answered", step.role, requests));
  return {};
}

}  // namespace srtctl::sim
