#pragma once

// What a job measures. A plan lists its benchmarks in the order in which they run on its one loaded server. The client
// reads its settings from here, and so does everything that later makes sense of the results.

#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/clock.hpp"
#include "srtctl/plan/labels.hpp"
#include "srtctl/record/job_directory.hpp"
#include "srtctl/record/point.hpp"

namespace srtctl::plan {

/// The kind of program that measures, which decides how its results are read.
///  - `native`: srtctl's own load generator.
///  - `command`: the user's command, or the user by hand. Its points are the windows that it marks.
///  - `agentx` and `fixed_sequence`: InferenceX's scripts, started as a command.
///  - `aiperf`: AIPerf, started by a built-in type.
///  - `eval`: a program that scores the model's answers.
///  - `tool`: another program, whose output is kept but not read.
BOOST_DEFINE_ENUM_CLASS(Client, native, command, agentx, fixed_sequence, aiperf, eval, tool)

/// The benchmark type that the native client runs.
constexpr std::string_view kNativeType = "sa-bench";

/// The client of a recipe's benchmark type.
Client client_of(std::string_view type);
inline bool marks_windows(Client client) {
  return client != Client::aiperf && client != Client::eval && client != Client::tool;
}

/// The name of the eval that InferenceX's workflows can ask for after a recipe's own benchmarks.
constexpr std::string_view kPostEval = "post_eval";

BOOST_DEFINE_ENUM_CLASS(PromptMode, text, ids)

struct Profiler {
  /// The URLs to which `/start_profile` and `/stop_profile` are appended. If one answers 404, the next is tried.
  Words base_urls;
  Json start_body;
};
BOOST_DESCRIBE_STRUCT(Profiler, (), (base_urls, start_body))

/// The latency limits that a good request meets, in milliseconds. An absent limit is not checked.
struct Slo {
  std::optional<double> ttft;
  std::optional<double> tpot;
  std::optional<double> e2el;
};
BOOST_DESCRIBE_STRUCT(Slo, (), (ttft, tpot, e2el))

/// What one point of a search showed.
struct SearchProbe {
  int concurrency = 0;
  double attainment = 0;
  std::int64_t requests = 0;
  std::string job_id;  // The earlier job that measured the point. Empty if this job did.
};
BOOST_DESCRIBE_STRUCT(SearchProbe, (), (concurrency, attainment, requests, job_id))

/// Looks for the highest concurrency at which the share of good requests reaches `target`.
struct Search {
  int low = 1;
  int high = 1;
  double target = 0.99;
  std::vector<SearchProbe> probes;  // The points measured so far. A retry starts with those of the earlier jobs.
};
BOOST_DESCRIBE_STRUCT(Search, (), (low, high, target, probes))

/// Describes a benchmark's requests. For any client but the native one, only the model and the lengths are known.
struct Workload {
  std::string model;
  int isl = 0;  // 0: not known.
  int osl = 0;
  double random_range_ratio = 0.8;
  int num_prompts_mult = 10;
  int num_warmup_mult = 2;
  double request_rate = 0;  // Requests per second. 0 releases all requests at once.
  bool reuse_http_connections = false;
  std::optional<Slo> goodput;
  std::optional<int> seed;  // Makes the prompts the same in every run.

  PromptMode prompt_mode = PromptMode::text;
  int vocab_size = 0;  // Needed if prompts are sent as token ids.
  std::string tokenizer;
  std::string custom_tokenizer;
  bool use_chat_template = true;
  Path prompt_folder;  // Where the prompt script has put the texts.

  Path dataset_path;  // The path as the recipe gives it. If set, the results are named after it.
  Path dataset_file;  // The path as the client sees it. If set, no random prompts are made.

  std::vector<Profiler> profilers;
  Words slow_down_urls;
  double slow_down_sleep_time = 0;
  Seconds slow_down_wait_time{0};
  Seconds stall_timeout_seconds{600};

  bool draws_text() const { return dataset_file.empty() && prompt_mode == PromptMode::text; }
};
BOOST_DESCRIBE_STRUCT(Workload, (),
                      (model, isl, osl, random_range_ratio, num_prompts_mult, num_warmup_mult, request_rate,
                       reuse_http_connections, goodput, seed, prompt_mode, vocab_size, tokenizer, custom_tokenizer,
                       use_chat_template, prompt_folder, dataset_path, dataset_file, profilers, slow_down_urls,
                       slow_down_sleep_time, slow_down_wait_time, stall_timeout_seconds))

/// What an InferenceX eval must achieve to pass.
struct Scoring {
  OrderedMap<double> thresholds;   // The lowest score that passes, by task.
  double usual_threshold = 0;      // For any other task.
  std::vector<int> concurrencies;  // The concurrencies at which the eval must have run. If empty, any will do.
};
BOOST_DESCRIBE_STRUCT(Scoring, (), (thresholds, usual_threshold, concurrencies))

struct Benchmark {
  std::string name = std::string(record::kSoleBenchmark);
  std::string type;  // As the recipe has it.
  Client client = Client::command;
  std::string step;        // The client's step. Empty for a `manual` benchmark, which serves until it is stopped.
  std::string setup_step;  // Prepares prompts or software while the weights load. May be empty.
  /// Whether this is an element of a recipe's list `benchmarks`. A listed benchmark has its own folder, which its
  /// client sees as `/logs`.
  bool is_listed = false;
  /// Whether the job succeeds even if this benchmark fails, as for the eval that follows a benchmark.
  bool is_optional = false;
  /// A listed benchmark is stopped once its client and the server have both been idle for this long.
  Seconds idle_limit_s{600};
  std::vector<int> concurrencies;  // A concurrency that is listed twice is measured twice.
  std::optional<Search> search;    // In place of `concurrencies`.
  Workload load;
  std::optional<Labels> labels;
  /// True if the user's command runs a client whose result files srtctl knows. The benchmark then fails if it leaves no
  /// result in the logs.
  bool owes_results = false;
  Path replay_folder;               // Where AgentX keeps AIPerf's files, below `folder()`.
  double most_failed_share = 0.10;  // The largest share of AIPerf's requests that may fail.
  std::optional<Scoring> scoring;

  /// Where its files go, below the job's logs.
  Path folder() const { return is_listed ? Path(record::kBenchmarksFolder) / name : Path(); }
  bool marks_windows() const { return plan::marks_windows(client); }
  int highest_concurrency() const;
  /// The benchmark's points, in the order in which they are measured. A search has no points in advance.
  std::vector<record::PointId> points() const;
};
BOOST_DESCRIBE_STRUCT(Benchmark, (),
                      (name, type, client, step, setup_step, is_listed, is_optional, idle_limit_s, concurrencies,
                       search, load, labels, owes_results, replay_folder, most_failed_share, scoring))

constexpr int kMostRepeats = 1000;

/// Repeats the whole list `times` times. Measuring in passes spreads a slow drift evenly over all points.
std::vector<int> repeated(const std::vector<int>& concurrencies, int times);

/// The GPUs of a job. Figures per GPU divide by those that work, not by those that are allocated.
struct GpuCounts {
  int prefill = 0;
  int decode = 0;
  int working = 0;  // The GPUs that workers use.
  int on_worker_nodes = 0;
  int on_decode_nodes = 0;
  int allocated = 0;

  bool disaggregated() const { return prefill > 0 || decode > 0; }
};

}  // namespace srtctl::plan
