#include "srtctl/compile/benchmarks/commands.hpp"
#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

/// For most counts 0 means the default too.
int count_or(std::optional<int> given, int fallback) { return given > 0 ? *given : fallback; }

Json::Object sglang_bench_params(Job& job, const recipe::Benchmark& given) {
  require_benchmark_key(job, given, given.isl > 0, "isl");
  require_benchmark_key(job, given, given.osl > 0, "osl");
  require_benchmark_key(job, given, !given.concurrencies.values.empty(), "concurrencies");
  return {{"isl", given.isl},
          {"osl", given.osl},
          {"concurrencies", given.concurrencies.values},
          {"req_rate", given.req_rate.value}};
}

Json::Object accuracy_params(const Job& job, const recipe::Benchmark& given) {
  const auto sized = [&](int examples, int tokens, int threads) {
    return Json::Object{{"num_examples", count_or(given.num_examples, examples)},
                        {"max_tokens", count_or(given.max_tokens, tokens)},
                        {"num_threads", count_or(given.num_threads, threads)}};
  };
  Json::Object params;
  if (given.type == "gpqa" || given.type == "mmlu") {
    params = given.type == "gpqa" ? sized(198, 32768, 128) : sized(200, 2048, 512);
    params["repeat"] = count_or(given.repeat, 8);
  } else if (given.type == "longbenchv2") {
    params = sized(0, 16384, 16);
    if (given.num_examples <= 0) params.erase("num_examples");
    params.update(
        {{"max_context_length", count_or(given.max_context_length, 128000)}, {"categories", given.categories}});
  } else if (engine_of(job.recipe.main_engine()).uses_own_gsm8k) {
    params = sized(1319, 256, 0);
    params.erase("num_threads");
    params.update({{"model", job.served_model},
                   {"num_shots", given.num_shots.value_or(5)},
                   {"temperature", given.temperature.value_or(0)},
                   {"repeat", count_or(given.repeat, 1)}});
  } else {
    params = sized(1319, 16384, 512);
    params.update({{"num_shots", given.num_shots.value_or(5)},
                   {"temperature", given.temperature},
                   {"top_p", given.top_p},
                   {"top_k", given.top_k}});
  }
  return params;
}

Json::Object router_params(Job& job, const recipe::Benchmark& given) {
  if (job.recipe.frontend.type != "sglang-router") {
    job.error(given.path("type"), "conflicting-keys", "the `router` benchmark needs SGLang's router")
        .also(job.recipe.at("frontend.type"), "the frontend is set here");
  }
  const std::vector<double>& ratios = given.prefix_ratios.values;
  return {{"isl", count_or(given.isl, 14000)},
          {"osl", count_or(given.osl, 200)},
          {"num_requests", count_or(given.num_requests, 200)},
          {"concurrency", count_or(given.concurrency, 20)},
          {"prefix_ratios", ratios.empty() ? std::vector{0.1, 0.3, 0.5, 0.7, 0.9} : ratios}};
}

/// Only Dynamo opens the system ports. Schema 1 lists them behind any other frontend too, except `vllm`.
Words process_metrics_urls(const Job& job) {
  if (!job.recipe.uses_dynamo() && job.recipe.conventions.metrics_urls_follow_engine) return worker_metrics_urls(job);
  if (job.recipe.frontend.type == "vllm")
    return {fmt::format("http://{}/metrics", job.endpoint(job.api_node, kPublicPort))};
  Words urls = kvbm_metrics_urls(job);
  for (const Worker& worker : job.layout.workers) {
    for (const Process& process : worker.processes)
      urls.push_back(fmt::format("http://{}/metrics", job.endpoint(process.node, process.sys)));
  }
  return urls;
}

Json::Object aiperf_params(Job& job, const recipe::Benchmark& given) {
  Words args;
  append_flags(args, given.aiperf_args, kFlagsAsWritten);
  const auto grace = added_grace_period(job, given, given.aiperf_args["benchmark-grace-period"]);
  if (grace && mentions_flag(given.aiperf_args, "benchmark-duration"))
    append_flag(args, "--benchmark-grace-period", *grace);
  Json::Object params{{"model", job.served_model},
                      {"tokenizer", job.model.path},
                      {"ttft_threshold_ms", count_or(given.ttft_threshold_ms, 2000)},
                      {"itl_threshold_ms", count_or(given.itl_threshold_ms, 25)},
                      {"aiperf_args", args},
                      {"aiperf_package", text_or_null(given.aiperf_package)},
                      {"metrics_urls", process_metrics_urls(job)}};
  if (given.type == "mooncake-router") {
    params["workload"] = given.mooncake_workload.empty() ? "conversation" : given.mooncake_workload;
    return params;
  }
  require_benchmark_key(job, given, !given.trace_file.empty(), "trace_file");
  require_benchmark_key(job, given, !given.concurrencies.values.empty(), "concurrencies");
  params.update({{"trace_file", given.trace_file}, {"concurrencies", given.concurrencies.values}});
  return params;
}

}  // namespace

Json tool_params(Job& job, const recipe::Benchmark& given) {
  Json::Object all = given.type == "sglang-bench" ? sglang_bench_params(job, given)
                     : given.type == "router"     ? router_params(job, given)
                     : given.uses_aiperf()        ? aiperf_params(job, given)
                                                  : accuracy_params(job, given);
  all.erase_values([](const Json& value) { return value.is_null() || value == Json(Json::Array{}); });
  return all;
}

}  // namespace srtctl::compile
