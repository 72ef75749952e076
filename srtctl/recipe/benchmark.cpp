#include "srtctl/recipe/benchmark.hpp"

namespace srtctl::recipe {
namespace {

/// The keys that each type of benchmark reads, besides the keys that all types read.
constexpr std::pair<std::string_view, std::string_view> kKeysOfBenchmarks[] = {
    {"custom", "command container_image env"},
    {"sa-bench",
     "isl osl req_rate random_range_ratio num_prompts_mult num_warmup_mult dataset_name dataset_path custom_tokenizer "
     "tokenizer_mode use_chat_template reuse_http_connections slow_down_sleep_time slow_down_wait_time "
     "prompt_mode vocab_size goodput search attainment_percent repeats seed"},
    {"sglang-bench", "isl osl req_rate"},
    {"mmlu", "num_examples max_tokens num_threads repeat"},
    {"gpqa", "num_examples max_tokens num_threads repeat"},
    {"gsm8k", "num_examples max_tokens num_threads repeat num_shots temperature top_p top_k"},
    {"longbenchv2", "num_examples max_tokens num_threads max_context_length categories"},
    {"router", "isl osl concurrency num_requests prefix_ratios"},
    {"mooncake-router", "ttft_threshold_ms itl_threshold_ms mooncake_workload"},
    {"trace-replay", "ttft_threshold_ms itl_threshold_ms trace_file"},
    {"agentperf", "agentperf_client_dir agentperf_config concurrency isl container_image env"},
};

/// Returns a list unchanged, and splits a scalar into a list at `separator`.
yaml::Node as_list(const yaml::Node& node, std::string_view separator) {
  if (!node.is_scalar()) return node;
  yaml::Node list = yaml::make_list();
  const std::string spaced = replace_all(replace_all(node.text, separator, " "), ",", " ");
  for (const std::string_view piece : split_blanks(spaced)) {
    list.children.push_back(yaml::make_text(std::string(piece), node.span));
  }
  return list;
}

}  // namespace

bool Concurrencies::read(const yaml::Node& node, yaml::Reader& reader) {
  return yaml::read_value(as_list(node, "x"), values, reader, {.min = 1});
}

Json Concurrencies::schema() { return yaml::any_of({yaml::schema_of<Words>(), yaml::scalar_schema("string")}); }

bool RequestRate::read(const yaml::Node& node, yaml::Reader& reader) {
  if (is_one_of(to_lower(node.text), {"inf", ".inf"})) return true;
  double rate = 0;
  if (!reader.read(node, rate, {.min = 0})) return false;
  if (rate > 0) value = rate;
  return true;
}

Json RequestRate::schema() {
  return yaml::any_of({yaml::scalar_schema("number"), yaml::scalar_schema("string", {.choices = "inf"})});
}

bool Goodput::read(const yaml::Node& node, yaml::Reader& reader) {
  Words words{node.text};
  for (const yaml::Node& child : node.children)
    words.push_back(node.is_map() ? child.key + ":" + child.text : child.text);
  const auto parsed = plan::parse_slo(join(words, " "));
  if (!parsed) return reader.refuse(node, "limits in milliseconds for `ttft`, `tpot` or `e2el`, such as `{ttft: 500}`");
  limits = *parsed;
  return true;
}

Json Goodput::schema() {
  return yaml::any_of({yaml::schema_of<OrderedMap<double>>(), yaml::schema_of<Words>(), yaml::scalar_schema("string")});
}

bool SearchRange::read(const yaml::Node& node, yaml::Reader& reader) {
  const Words bounds = mapped(node.children, &yaml::Node::text);
  const auto parsed = plan::parse_search(node.is_list() ? join(bounds, "-") : node.text);
  if (!parsed) return reader.refuse(node, "a range of concurrencies from low to high, such as `1-1000`");
  search = *parsed;
  return true;
}

Json SearchRange::schema() {
  return yaml::any_of({yaml::scalar_schema("string"), yaml::schema_of<std::vector<int>>()});
}

bool Ratios::read(const yaml::Node& node, yaml::Reader& reader) {
  return yaml::read_value(as_list(node, " "), values, reader, {.min = 0, .max = 1});
}

Json Ratios::schema() { return yaml::any_of({yaml::schema_of<std::vector<double>>(), yaml::scalar_schema("string")}); }

void Benchmark::fields(yaml::Fields& table) {
  constexpr yaml::Rules kCount{.min = 0};
  table.add("type", type, "What to measure. `manual` serves until it is stopped.",
            {.choices = "manual custom sa-bench sglang-bench gpqa mmlu gsm8k longbenchv2 router mooncake-router "
                        "trace-replay lm-eval agentperf"});
  table.add("name", name, "In `benchmarks`, the name of the benchmark's folder and points.");
  table.add("concurrencies", concurrencies,
            "The points to measure: `[4, 8]` or `4x8`. A concurrency that is given twice is measured twice.");
  table.add("timeout_seconds", timeout_seconds, "Stop the client, and fail it, if it runs longer.", {.min = 1});
  table.add("placement", placement, "Where the client runs.");
  table.add("colocate_with_frontend", colocate_with_frontend,
            "If true, the frontend, the client and etcd share one node when they ask for a dedicated node.");
  table.add("stream_output", stream_output, "Copy the client's output into the job's log.");
  table.add("grace_period_seconds", grace_period_seconds,
            "How long AIPerf waits for open requests after its duration. With telemetry, the default is 1800.", kCount);
  table.add("aiperf_package", aiperf_package, "The AIPerf to install, as pip takes it.");
  table.add("aiperf_args", aiperf_args, "More flags for AIPerf.");

  table.add("command", command, "custom: run as `bash -lc COMMAND`.");
  table.add("container_image", container_image, "custom, agentperf: the client's image.");
  table.add("env", env, "custom, agentperf: the client's variables.");

  table.add("isl", isl, "Tokens in a prompt.", kCount);
  table.add("osl", osl, "Tokens to generate.", kCount);
  table.add("req_rate", req_rate, "Requests a second. Default: `inf`.");
  table.add("goodput", goodput,
            "sa-bench: the limits of a good request in milliseconds, for `ttft`, `tpot` or `e2el`.");
  table.add("search", search,
            "sa-bench: in place of `concurrencies`, find the highest concurrency in `LOW-HIGH` that meets the limits "
            "of `goodput`.");
  table.add("attainment_percent", attainment_percent, "sa-bench: the share of good requests that `search` asks for.",
            {.min = 1, .max = 100});
  table.add("repeats", repeats, "sa-bench: measure each point so many times, with fresh prompts.",
            {.min = 1, .max = plan::kMostRepeats});
  table.add("seed", seed, "sa-bench: makes all prompts the same in every run.", kCount);
  table.add("random_range_ratio", random_range_ratio,
            "sa-bench: the shortest length as a share of the longest. Default: 0.8.", {.min = 0, .max = 1});
  table.add("num_prompts_mult", num_prompts_mult,
            "sa-bench: a point measures this many requests times its concurrency. Default: 10.", {.min = 1});
  table.add("num_warmup_mult", num_warmup_mult,
            "sa-bench: a warm-up sends this many requests times the concurrency. Default: 2.", kCount);
  table.add("dataset_name", dataset_name, "sa-bench: where prompts come from. Default: `random`.",
            {.choices = "random custom"});
  table.add("dataset_path", dataset_path, "sa-bench: the file of a `custom` data set.");
  table.add("custom_tokenizer", custom_tokenizer, "sa-bench: a tokenizer class to use.");
  table.add("tokenizer_mode", tokenizer_mode, "sa-bench: the tokenizer's mode.");
  table.add("prompt_mode", prompt_mode, "sa-bench: send text, as published results do, or token ids.",
            {.choices = "text ids"});
  table.add("vocab_size", vocab_size, "sa-bench: the size of the vocabulary, for `ids`.", {.min = 1, .max = 1e7});
  table.add("stall_timeout_seconds", stall_timeout_seconds,
            "Give up on sa-bench, or on any of `benchmarks`, when the server has given no token for this long.",
            {.min = 1});
  table.add("use_chat_template", use_chat_template, "sa-bench: wrap prompts in the chat template.");
  table.add("reuse_http_connections", reuse_http_connections, "sa-bench: keep connections open.");
  table.add("slow_down_sleep_time", slow_down_sleep_time,
            "sa-bench: the seconds that SGLang's decode workers pause in each step, at the start of a point.");
  table.add("slow_down_wait_time", slow_down_wait_time,
            "sa-bench: the seconds for which `slow_down_sleep_time` applies.");

  table.add("num_examples", num_examples, "Accuracy types: questions to ask.", kCount);
  table.add("max_tokens", max_tokens, "Accuracy types: the longest answer.", kCount);
  table.add("num_threads", num_threads, "Accuracy types: questions at a time.", kCount);
  table.add("repeat", repeat, "gpqa, mmlu, gsm8k: how many times the eval runs.", kCount);
  table.add("num_shots", num_shots, "gsm8k: examples in a prompt.", kCount);
  table.add("temperature", temperature, "gsm8k: for sampling.");
  table.add("top_p", top_p, "gsm8k: for sampling.");
  table.add("top_k", top_k, "gsm8k: for sampling.");
  table.add("max_context_length", max_context_length, "longbenchv2: the longest prompt.", kCount);
  table.add("categories", categories, "longbenchv2: which to run.");

  table.add("concurrency", concurrency, "router, agentperf: requests at a time.", kCount);
  table.add("num_requests", num_requests, "router: requests in all.", kCount);
  table.add("prefix_ratios", prefix_ratios, "router: the shared parts of prompts to try.");
  table.add("ttft_threshold_ms", ttft_threshold_ms, "AIPerf types: the first-token limit for goodput.", kCount);
  table.add("itl_threshold_ms", itl_threshold_ms, "AIPerf types: the inter-token limit for goodput.", kCount);
  table.add("mooncake_workload", mooncake_workload, "mooncake-router: the trace to replay. Default: `conversation`.",
            {.choices = "mooncake conversation synthetic toolagent"});
  table.add("trace_file", trace_file, "trace-replay: the trace.");
  table.add("agentperf_client_dir", agentperf_client_dir, "agentperf: the client's checkout.");
  table.add("agentperf_config", agentperf_config, "agentperf: its workload file.");

  table.unused("sweep", "An old way to list points.");
  table.unused("export_node_metrics", "Export of per-node batch metrics.");
  table.unused("aiperf_server_metrics", "Custom benchmarks always get `AIPERF_SERVER_METRICS_URLS`.");
  table.unused("warmup_req_rate", "The warm-up's rate.");
  table.also_known("client_placement client_dedicated_node");
}

bool belongs_to_other_benchmarks(std::string_view key, std::string_view type) {
  bool others_read_it = false;
  for (const auto& [reader, keys] : kKeysOfBenchmarks) {
    if (!has_word(keys, key)) continue;
    if (reader == type) return false;
    others_read_it = true;
  }
  return others_read_it;
}

void PostEval::fields(yaml::Fields& table) {
  table.add("command", command, "Replaces lm-eval. `{endpoint}` and `{infmax_workspace}` are filled in.");
  table.add("passthrough_env", passthrough_env, "More variables to hand on.");
}

}  // namespace srtctl::recipe
