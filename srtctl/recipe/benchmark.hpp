#pragma once

#include "srtctl/plan/slo.hpp"
#include "srtctl/recipe/frontend.hpp"

namespace srtctl::recipe {

/// Written as a list of whole numbers, a single number, or text like `4x8x16`.
struct Concurrencies {
  std::vector<int> values;

  bool read(const yaml::Node& node, yaml::Reader& reader);
  static Json schema();
};

/// Written as requests per second, or `inf`.
struct RequestRate {
  Json value = "inf";

  bool read(const yaml::Node& node, yaml::Reader& reader);
  static Json schema();
};

/// Written as a list of numbers, or as text with spaces between the numbers.
struct Ratios {
  std::vector<double> values;

  bool read(const yaml::Node& node, yaml::Reader& reader);
  static Json schema();
};

/// Latency limits. They are written as a block, or as words like `ttft:500` in a list or in one text.
struct Goodput {
  plan::Slo limits;

  bool read(const yaml::Node& node, yaml::Reader& reader);
  static Json schema();
};

/// Written as `LOW-HIGH`, or as a list of the two bounds.
struct SearchRange {
  plan::Search search;

  bool read(const yaml::Node& node, yaml::Reader& reader);
  static Json schema();
};

struct Benchmark {
  std::string name;
  std::optional<int> timeout_seconds;
  std::string type = "manual";
  Concurrencies concurrencies;
  Placement placement;
  bool colocate_with_frontend = true;
  bool stream_output = false;
  std::optional<int> grace_period_seconds;
  std::string aiperf_package;
  yaml::Node aiperf_args;

  std::string command;
  std::string container_image;
  TextMap env;

  std::optional<int> isl;
  std::optional<int> osl;
  RequestRate req_rate;
  std::optional<Goodput> goodput;
  std::optional<SearchRange> search;
  double attainment_percent = 99;
  int repeats = 1;
  std::optional<int> seed;
  std::optional<double> random_range_ratio;
  std::optional<int> num_prompts_mult;
  std::optional<int> num_warmup_mult;
  std::string dataset_name;
  std::string dataset_path;
  std::string custom_tokenizer;
  std::string tokenizer_mode;
  std::string prompt_mode = "text";
  std::optional<int> vocab_size;
  int stall_timeout_seconds = 600;
  bool use_chat_template = true;
  bool reuse_http_connections = false;
  std::optional<double> slow_down_sleep_time;
  std::optional<double> slow_down_wait_time;

  std::optional<int> num_examples;
  std::optional<int> max_tokens;
  std::optional<int> num_threads;
  std::optional<int> repeat;
  std::optional<int> num_shots;
  std::optional<double> temperature;
  std::optional<double> top_p;
  std::optional<int> top_k;
  std::optional<int> max_context_length;
  Words categories;

  std::optional<int> concurrency;
  std::optional<int> num_requests;
  Ratios prefix_ratios;
  std::optional<int> ttft_threshold_ms;
  std::optional<int> itl_threshold_ms;
  std::string mooncake_workload;
  std::string trace_file;
  std::string agentperf_client_dir;
  std::string agentperf_config;

  std::string block = "benchmark";  // The block's path in the recipe: `benchmark` or `benchmarks.<position>`.

  void fields(yaml::Fields& table);

  std::string path(std::string_view key) const { return fmt::format("{}.{}", block, key); }
  bool is_listed() const { return block != "benchmark"; }
  /// Whether it is a built-in type that runs AIPerf.
  bool uses_aiperf() const { return type == "mooncake-router" || type == "trace-replay"; }
};

/// Whether `key` is one that only other types of benchmark read.
bool belongs_to_other_benchmarks(std::string_view key, std::string_view type);

struct PostEval {
  Words command;
  Words passthrough_env;

  void fields(yaml::Fields& table);
};

}  // namespace srtctl::recipe
