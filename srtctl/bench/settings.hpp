#pragma once

#include <string>
#include <vector>

#include "srtctl/plan/plan.hpp"

namespace srtctl::bench {

/// The benchmark type, and the role of the step, that the native client runs.
constexpr std::string_view kNativeType = "sa-bench";

BOOST_DEFINE_ENUM_CLASS(PromptMode, text, ids)

struct Profiler {
  /// What `/start_profile` and `/stop_profile` follow. The next is tried where one answers 404.
  Words base_urls;
  Json start_body;
};
BOOST_DESCRIBE_STRUCT(Profiler, (), (base_urls, start_body))

/// What the native client measures. The members are the keys of its step's `params`.
struct Settings {
  std::string model;
  std::vector<int> concurrencies;
  int num_prompts_mult = 10;
  int num_warmup_mult = 2;
  Json req_rate = "inf";  // Or requests per second.
  bool reuse_http_connections = false;
  Seconds stall_timeout_seconds{600};

  int isl = 0;
  int osl = 0;
  double random_range_ratio = 0.8;
  PromptMode prompt_mode = PromptMode::text;
  int vocab_size = 0;  // For ids.
  std::string tokenizer;
  std::string custom_tokenizer;
  bool use_chat_template = true;
  Path prompt_folder;  // Where the prompt script has put the texts.

  std::string dataset_name = "random";
  Path dataset_path;  // As the recipe has it; names the results.
  Path dataset_file;  // Where the client finds it. If set, no prompts are drawn.

  bool disaggregated = false;
  int total_gpus = 0;
  int prefill_gpus = 0;
  int decode_gpus = 0;

  std::vector<Profiler> profilers;
  Words slow_down_urls;
  double slow_down_sleep_time = 0;
  Seconds slow_down_wait_time{0};

  /// Requests per second; 0 releases them all at once.
  double request_rate() const { return req_rate.number().value_or(0); }
  bool draws_text() const { return dataset_file.empty() && prompt_mode == PromptMode::text; }
};
BOOST_DESCRIBE_STRUCT(Settings, (),
                      (model, concurrencies, num_prompts_mult, num_warmup_mult, req_rate, reuse_http_connections,
                       stall_timeout_seconds, isl, osl, random_range_ratio, prompt_mode, vocab_size, tokenizer,
                       custom_tokenizer, use_chat_template, prompt_folder, dataset_name, dataset_path, dataset_file,
                       disaggregated, total_gpus, prefill_gpus, decode_gpus, profilers, slow_down_urls,
                       slow_down_sleep_time, slow_down_wait_time))

Result<Settings> settings_from_params(const Json& params);

/// The step of the native client, if the plan has one.
const plan::Step* native_step(const plan::Plan& plan);

/// Fails on values that no run can have, or that are past the client's limits.
Result<> check_settings(const Settings& settings);

/// Where the result of one point goes, below the logs. InferenceX reads the GPU counts from this name.
Path result_path(const Settings& settings, int concurrency);

}  // namespace srtctl::bench
