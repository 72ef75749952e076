#include "srtctl/compile/benchmarks/commands.hpp"
#include "srtctl/compile/engines/engine.hpp"

namespace srtctl::compile {
namespace {

constexpr std::string_view kGsm8kData =
    "https://raw.githubusercontent.com/openai/grade-school-math/master/grade_school_math/data";
constexpr std::string_view kMooncakeData = "https://raw.githubusercontent.com/kvcache-ai/Mooncake/main/FAST25-release";
constexpr const char* kRouterBenchmarkSource = "https://github.com/ai-dynamo/dynamo.git";
constexpr const char* kAccuracyFolder = "/logs/accuracy";

Words param_words(const Json& list) { return mapped(list.items(), text_or_json); }

Words joined(std::initializer_list<Words> parts) {
  Words words;
  for (const Words& part : parts) append(words, part);
  return words;
}

class Tools {
 public:
  Tools(const Job& job, const recipe::Benchmark& given, const Json& params)
      : job_(job), given_(given), params_(params), url_("http://" + job.endpoint(job.api_node, kPublicPort)) {}

  BenchmarkCommands sglang_eval(const std::string& name) const {
    Words command = joined({{"bash", job_.script("keep-eval-results.sh"), name, job_.path(kAccuracyFolder)},
                            {"python3", "-m", "sglang.test.run_eval", "--eval-name", name},
                            {"--base-url", url_, "--model", job_.served_model},
                            flags_for({"num_examples", "max_tokens", "num_threads", "repeat", "num_shots",
                                       "temperature", "top_p", "top_k", "max_context_length"})});
    if (params_.contains("categories"))
      append(command, {"--categories", join(param_words(params_["categories"]), ",")});
    const Words flags = filtered(command, [](const std::string& word) { return word.starts_with("--"); });
    return {.setup = {joined({{"bash", job_.script("check-eval.sh")}, flags})}, .measure = {command}};
  }

  BenchmarkCommands own_gsm8k() const {
    BenchmarkCommands commands;
    for (const std::string file : {"train.jsonl", "test.jsonl"}) {
      commands.setup.push_back(download(fmt::format("{}/{}", kGsm8kData, file), scratch_file(job_, "gsm8k/" + file)));
    }
    commands.measure = {
        joined({{"python3", job_.script("gsm8k.py"), "--url", url_},
                {"--data", scratch_file(job_, "gsm8k"), "--output", job_.path(kAccuracyFolder)},
                flags_for({"model", "num_examples", "max_tokens", "num_shots", "temperature", "repeat"})})};
    return commands;
  }

  BenchmarkCommands sglang_bench() const {
    BenchmarkCommands commands;
    const std::vector<plan::Profiler> profilers = profilers_of(job_);
    for (const plan::Profiler& profiler : profilers) {
      commands.measure.push_back(tell_profiler(profiler, "/start_profile", dump_json(profiler.start_body)));
    }
    for (const std::string& concurrency : param_words(params_["concurrencies"])) {
      commands.measure.push_back(
          joined({{"python3", "-m", "sglang.bench_serving", "--backend", "sglang-oai", "--dataset-name", "random"},
                  {"--host", job_.address_of(job_.api_node), "--port", std::to_string(kPublicPort)},
                  model_flags(),
                  {"--num-prompts", "128", "--random-range-ratio", "1", "--warmup-requests", "0"},
                  {"--max-concurrency", concurrency, "--request-rate", param("req_rate")},
                  {"--random-input-len", param("isl"), "--random-output-len", param("osl")}}));
    }
    for (const plan::Profiler& profiler : profilers)
      commands.measure.push_back(tell_profiler(profiler, "/stop_profile", "{}"));
    return commands;
  }

  BenchmarkCommands router() const {
    BenchmarkCommands commands{.setup = install_commands({aiperf_package(), "matplotlib"})};
    commands.setup.push_back({"git", "clone", "--depth=1", kRouterBenchmarkSource, scratch_file(job_, "dynamo")});
    commands.measure = {in_private_environment(joined(
        {{"python3", scratch_file(job_, "dynamo/benchmarks/router/prefix_ratio_benchmark.py"), "--url", url_},
         model_flags(),
         flags_for({"isl", "osl", "concurrency"}),
         {"--requests", param("num_requests"), "--output-dir", job_.path("/logs/router-bench"), "--prefix-ratios"},
         param_words(params_["prefix_ratios"])}))};
    return commands;
  }

  BenchmarkCommands mooncake_router() const {
    const std::string workload = param("workload");
    const std::string trace = scratch_file(job_, workload + "_trace.jsonl");
    const char* folder = workload == "mooncake" ? "arxiv-trace" : "traces";
    BenchmarkCommands commands = aiperf_with_warmup(10, 20);
    commands.setup.push_back(download(fmt::format("{}/{}/{}_trace.jsonl", kMooncakeData, folder, workload), trace));
    commands.measure.push_back(aiperf_replay(trace, workload, {"--fixed-schedule"}));
    return commands;
  }

  BenchmarkCommands trace_replay() const {
    BenchmarkCommands commands = aiperf_with_warmup(1, 5);
    commands.setup.insert(commands.setup.begin(), {"stat", "--format=%n: %s bytes", "--", param("trace_file")});
    for (const std::string& concurrency : param_words(params_["concurrencies"])) {
      commands.measure.push_back(aiperf_replay(param("trace_file"), "trace_c" + concurrency,
                                               {"--concurrency", concurrency, "--extra-inputs", "ignore_eos:true",
                                                "--server-metrics-formats", "json", "jsonl"}));
    }
    return commands;
  }

 private:
  Words download(std::string url, std::string file) const {
    return {"python3", job_.script("http_call.py"), "download", std::move(url), std::move(file)};
  }

  Words tell_profiler(const plan::Profiler& profiler, std::string path, std::string body) const {
    return joined(
        {{"python3", job_.script("http_call.py"), "post", std::move(path), std::move(body)}, profiler.base_urls});
  }

  /// Makes a Python environment on top of the image's packages. It uses the image's pip, because many images lack
  /// `ensurepip`.
  std::vector<Words> install_commands(const Words& packages) const {
    return {{"python3", "-m", "venv", "--without-pip", "--system-site-packages", scratch_file(job_, "venv")},
            joined({{scratch_file(job_, "venv/bin/python"), "-m", "pip", "install", "--quiet"}, packages})};
  }

  Words in_private_environment(const Words& command) const {
    return joined({{"bash", "-c", R"(PATH=$0:$PATH exec "$@")", scratch_file(job_, "venv/bin")}, command});
  }

  std::string param(std::string_view name) const { return text_or_json(params_[name]); }
  Words model_flags() const { return {"--model", job_.served_model, "--tokenizer", job_.model.path}; }

  /// Turns each named parameter that has a value into a flag of the same name.
  Words flags_for(Literals names) const {
    Words flags;
    for (const std::string_view name : names) {
      if (params_.contains(name)) append(flags, {"--" + replace_all(name, "_", "-"), param(name)});
    }
    return flags;
  }

  std::string aiperf_package() const { return given_.aiperf_package.empty() ? "aiperf" : given_.aiperf_package; }

  Words aiperf(const std::string& artifacts, const Words& flags) const {
    return in_private_environment(joined({{"aiperf", "profile", "--url", url_, "--streaming", "--ui", "simple"},
                                          model_flags(),
                                          {"--tokenizer-trust-remote-code", "--artifact-dir", artifacts},
                                          flags}));
  }

  BenchmarkCommands aiperf_with_warmup(int concurrency, int requests) const {
    return {.setup = install_commands({aiperf_package(), "tiktoken"}),
            .measure = {aiperf(scratch_file(job_, "warm-up"), {"--concurrency", std::to_string(concurrency),
                                                               "--request-count", std::to_string(requests)})}};
  }

  Words aiperf_replay(const std::string& trace, const std::string& label, const Words& flags) const {
    const std::string goodput = fmt::format("time_to_first_token:{} inter_token_latency:{}", param("ttft_threshold_ms"),
                                            param("itl_threshold_ms"));
    const Words metrics = param_words(params_["metrics_urls"]);
    return aiperf(
        job_.path(fmt::format("/logs/artifacts/{}_{}_{}", Path(job_.served_model).filename(), label, job_.plan.job_id)),
        joined({{"--input-file", trace, "--custom-dataset-type", "mooncake_trace", "--random-seed", "42"},
                {"--goodput", goodput},
                metrics.empty() ? Words{} : joined({{"--server-metrics"}, metrics}),
                flags,
                param_words(params_["aiperf_args"])}));
  }

  const Job& job_;
  const recipe::Benchmark& given_;
  const Json& params_;
  std::string url_;
};

}  // namespace

BenchmarkCommands tool_commands(const Job& job, const recipe::Benchmark& given, const Json& params) {
  const Tools tools(job, given, params);
  const std::string& type = given.type;
  if (type == "sglang-bench") return tools.sglang_bench();
  if (type == "router") return tools.router();
  if (type == "mooncake-router") return tools.mooncake_router();
  if (type == "trace-replay") return tools.trace_replay();
  if (type == "gsm8k" && engine_of(job.recipe.main_engine()).uses_own_gsm8k) return tools.own_gsm8k();
  return tools.sglang_eval(type == "longbenchv2" ? "longbench_v2" : type);
}

}  // namespace srtctl::compile
