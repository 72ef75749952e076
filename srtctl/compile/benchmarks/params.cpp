#include <set>

#include "srtctl/compile/benchmarks/benchmark.hpp"
#include "srtctl/compile/flags.hpp"
#include "srtctl/compile/workers.hpp"

namespace srtctl::compile {
namespace {

/// For most counts 0 means the default too.
int count_or(std::optional<int> given, int fallback) { return given > 0 ? *given : fallback; }

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

int gpus_held_by(const Job& job, const recipe::Role& role) { return role.workers * gpus_per_worker(job.recipe, role); }

Json::Object sa_bench_params(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  const recipe::Roles& roles = job.recipe.roles;
  require_benchmark_key(job, !given.concurrencies.values.empty(), "concurrencies");
  if (const std::vector<int>& points = given.concurrencies.values;
      std::set(points.begin(), points.end()).size() < points.size()) {
    job.lints.warning(job.recipe.at("benchmark.concurrencies"), "repeated-point",
                      "a concurrency is given twice, and only its last result is kept");
  }
  if (given.dataset_name == "custom") {
    require_benchmark_key(job, !given.dataset_path.empty(), "dataset_path");
  } else {
    require_benchmark_key(job, given.isl > 0, "isl");
    require_benchmark_key(job, given.osl > 0, "osl");
  }
  Words slowed;
  if (given.slow_down_sleep_time > 0 && given.slow_down_wait_time > 0 && job.recipe.frontend.type == "sglang-router") {
    for (const Worker& worker : job.layout.workers) {
      if (worker.is("decode")) slowed.push_back("http://" + worker_endpoint(job, worker.leader()));
    }
  }
  const int prefill = gpus_held_by(job, roles.prefill);
  const int decode = gpus_held_by(job, roles.decode);
  return {{"isl", given.isl.value_or(0)},
          {"osl", given.osl.value_or(0)},
          {"concurrencies", given.concurrencies.values},
          {"req_rate", given.req_rate.value},
          {"tokenizer", job.model.path},
          {"model", job.served_model},
          {"disaggregated", roles.disaggregated()},
          {"total_gpus", prefill + decode + gpus_held_by(job, roles.agg)},
          {"prefill_gpus", prefill},
          {"decode_gpus", decode},
          {"random_range_ratio", given.random_range_ratio.value_or(0.8)},
          {"num_prompts_mult", given.num_prompts_mult.value_or(10)},
          {"num_warmup_mult", given.num_warmup_mult.value_or(2)},
          {"custom_tokenizer", text_or_null(given.custom_tokenizer)},
          {"tokenizer_mode", text_or_null(given.tokenizer_mode)},
          {"use_chat_template", given.use_chat_template},
          {"prompt_mode", given.prompt_mode},
          {"vocab_size", given.vocab_size},
          {"stall_timeout_seconds", given.stall_timeout_seconds},
          {"dataset_name", given.dataset_name.empty() ? "random" : given.dataset_name},
          {"dataset_path", text_or_null(given.dataset_path)},
          {"reuse_http_connections", given.reuse_http_connections},
          {"slow_down_urls", slowed},
          {"slow_down_sleep_time", given.slow_down_sleep_time},
          {"slow_down_wait_time", given.slow_down_wait_time}};
}

Json::Object sglang_bench_params(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  require_benchmark_key(job, given.isl > 0, "isl");
  require_benchmark_key(job, given.osl > 0, "osl");
  require_benchmark_key(job, !given.concurrencies.values.empty(), "concurrencies");
  return {{"isl", given.isl},
          {"osl", given.osl},
          {"concurrencies", given.concurrencies.values},
          {"req_rate", given.req_rate.value}};
}

Json::Object accuracy_params(const Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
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
  } else if (job.recipe.main_engine().type == "vllm") {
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

Json::Object router_params(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  if (job.recipe.frontend.type != "sglang-router") {
    job.diagnostics
        .error(job.recipe.at("benchmark.type"), "conflicting-keys", "the `router` benchmark needs SGLang's router")
        .also(job.recipe.at("frontend.type"), "the frontend is set here");
  }
  const std::vector<double>& ratios = given.prefix_ratios.values;
  return {{"isl", count_or(given.isl, 14000)},
          {"osl", count_or(given.osl, 200)},
          {"num_requests", count_or(given.num_requests, 200)},
          {"concurrency", count_or(given.concurrency, 20)},
          {"prefix_ratios", ratios.empty() ? std::vector{0.1, 0.3, 0.5, 0.7, 0.9} : ratios}};
}

Words process_metrics_urls(const Job& job) {
  Words urls = kvbm_metrics_urls(job);
  const bool own_server = job.recipe.frontend.type == "vllm";
  for (const Worker& worker : job.layout.workers) {
    if (own_server) return {fmt::format("http://{}/metrics", worker_endpoint(job, worker.leader()))};
    for (const Process& process : worker.processes)
      urls.push_back(fmt::format("http://{}/metrics", job.endpoint(process.node, process.sys)));
  }
  return urls;
}

Json::Object aiperf_params(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  Words args;
  append_flags(args, given.aiperf_args, kFlagsAsWritten);
  const auto grace = added_grace_period(job, given.aiperf_args["benchmark-grace-period"]);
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
  require_benchmark_key(job, !given.trace_file.empty(), "trace_file");
  require_benchmark_key(job, !given.concurrencies.values.empty(), "concurrencies");
  params.update({{"trace_file", given.trace_file}, {"concurrencies", given.concurrencies.values}});
  return params;
}

}  // namespace

Json benchmark_params(Job& job) {
  const recipe::Benchmark& given = job.recipe.benchmark;
  const Json::Object all = given.type == "sa-bench"       ? sa_bench_params(job)
                           : given.type == "sglang-bench" ? sglang_bench_params(job)
                           : given.type == "router"       ? router_params(job)

                           : given.uses_aiperf() ? aiperf_params(job)
                                                 : accuracy_params(job);
  Json::Object with_values;
  for (const auto& [name, value] : all) {
    if (!value.is_null() && value != Json(Json::Array{})) with_values.append(name, value);
  }
  return with_values;
}

}  // namespace srtctl::compile
