#pragma once

// A plan is plain data that names every process, node, GPU, port, file and readiness check of a job. It is the border
// between the two halves of srtctl. compile/ makes a plan from a recipe, and job/ executes any plan without knowing an
// engine by name. Because a plan is data, `dry-run` can print it, ci/ can compare two plans, and sim/ can rewrite it.
// Each job stores its plan as plan.json.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "srtctl/plan/benchmark.hpp"
#include "srtctl/plan/step.hpp"
#include "srtctl/plan/telemetry.hpp"

namespace srtctl::plan {

constexpr int kPlanFormat = 2;

/// Where containers see the job's `runtime/` folder. It holds the files of `launchers/container/` and
/// `recipes/counters/` under their own names, and the program itself.
constexpr std::string_view kRuntimeMount = "/srtctl";
constexpr std::string_view kProgramInContainer = "/srtctl/bin/srtctl";

struct Host {
  std::string name;
  std::string address;
  std::optional<int> het_group;
};
BOOST_DESCRIBE_STRUCT(Host, (), (name, address, het_group))

/// The health gate: the checks that the server must pass before any benchmark starts.
struct Health {
  // Where the server's API is, and which workers must be ready behind it.
  std::string node;
  std::string address;
  int port = 0;
  std::string frontend;
  int prefill = 0;
  int decode = 0;

  Seconds interval_s{10};  // The interval that the recipe states. The job polls more often.
  Seconds timeout_s{1800};
  std::optional<Seconds> no_progress_timeout_s;  // If absent, the supervisor's default applies.
  std::vector<Probe> probes;                     // These must pass in order. The last is a real generation request.
};
BOOST_DESCRIBE_STRUCT(Health, (),
                      (node, address, port, frontend, prefill, decode, interval_s, timeout_s, no_progress_timeout_s,
                       probes))

/// The metrics in which the server reports how many requests it holds. They show when the server has drained, and what
/// limits it.
struct Activity {
  std::vector<MetricsPage> pages;
  Words request_gauges;          // Gauges of the requests that run or wait.
  Words waiting_gauges;          // Gauges of the requests that wait for room in the batch or the KV cache.
  Words kv_gauges;               // The share of the KV cache that is in use, from 0 to 1.
  OrderedMap<int> batch_limits;  // For each role whose recipe says so, the requests that one worker runs at a time.
};
BOOST_DESCRIBE_STRUCT(Activity, (), (pages, request_gauges, waiting_gauges, kv_gauges, batch_limits))

/// A host path that must exist: checked before submitting, and on the nodes in the job's first seconds.
struct RequiredPath {
  std::string path;
  std::string purpose;        // "the model", "the image of the workers".
  std::string help;           // What to do if it is missing.
  bool compute_only = false;  // The login node cannot see it.
};
BOOST_DESCRIBE_STRUCT(RequiredPath, (), (path, purpose, help, compute_only))

/// Text in a log that explains a failure.
struct Signature {
  std::string text;   // A substring.
  std::string kind;   // Names the fault: "out-of-memory".
  std::string retry;  // "never", "elsewhere" or "as_is".
  std::string help;
};
BOOST_DESCRIBE_STRUCT(Signature, (), (text, kind, retry, help))

/// With the runtime `none`, no step has an image.
BOOST_DEFINE_ENUM_CLASS(ContainerRuntime, pyxis, apptainer, none)

/// Whether nodes read the weights into memory as the job starts. With `shared`, they do so only if the weights are on a
/// network file system.
BOOST_DEFINE_ENUM_CLASS(ReadAhead, shared, always, never)

/// Where compiled kernels are kept between jobs.
struct KernelStore {
  std::string folder;
  double most_bytes = 0;
  bool keep_tuning = false;
};
BOOST_DESCRIBE_STRUCT(KernelStore, (), (folder, most_bytes, keep_tuning))

/// Facts of the cluster that the runtime needs.
struct Site {
  std::string name;
  std::string root;  // The root folder, which is the job's working directory. `configs/` lies below it.
  /// Further folders that supply files for `/configs`, unless `configs/` has a file of the same name. If any of them
  /// exists, the job makes its own merged copy, which all its steps share.
  Words underlying_configs;
  std::string network_interface;
  std::string compute_arch;  // As `uname -m` prints it. Empty: that of the login node.
  TextMap compute_binaries;  // srtctl for each architecture.
  bool preflight = true;
  std::vector<Signature> signatures;  // Tried before the built-in ones.
  Words status_endpoints;
  std::string status_token_env;
  ContainerRuntime container_runtime = ContainerRuntime::pyxis;
  Seconds container_timeout_s{3600};  // For pulling and unpacking a step's image.
  ReadAhead read_ahead = ReadAhead::shared;
  std::optional<KernelStore> kernel_cache;
};
BOOST_DESCRIBE_STRUCT(Site, (),
                      (name, root, underlying_configs, network_interface, compute_arch, compute_binaries, preflight,
                       signatures, status_endpoints, status_token_env, container_runtime, container_timeout_s,
                       read_ahead, kernel_cache))

struct Plan {
  int format = kPlanFormat;
  std::string variant;
  Json swept;  // The values that distinguish this variant from the others of its grid or zip group.
  std::string name;
  bool simulated = false;
  std::string job_id;
  std::string job_directory;  // The output folder, a slash and the job id.
  Site site;

  int nodes = 0;
  int gpus_per_node = 0;
  std::vector<Host> hosts;  // In the order of the allocation.
  /// The directives of each heterogeneous component. An empty value is a flag without a value.
  std::vector<TextMap> sbatch;
  Seconds time_limit_s{0};       // 0 means no limit.
  Seconds hold_on_failure_s{0};  // How long a job that has failed keeps its nodes and its other steps.
  Seconds idle_timeout_s{0};     // A `--serve-only` job ends after it has been idle for this long. 0 means never.
  TextMap environment;           // Variables for every step. A step's own variables override them.
  std::vector<RequiredPath> required_paths;

  std::vector<Step> steps;
  TextMap file_texts;      // Written below `logs/` before any step starts. A name that ends in `/` is a folder.
  OrderedMap<Json> files;  // The content of those files, as data.
  Health health;
  std::string model;  // The model's folder on the host, or its Hugging Face id.
  std::string served_model;
  /// The tokens that the engine is made to accept in each step of speculative decoding, whatever it has drafted.
  std::optional<double> acceptance_length;
  std::vector<Benchmark> benchmarks;  // In the order in which they run.
  Activity activity;
  std::optional<Telemetry> telemetry;

  Json metadata;  // The recipe's part of `<job id>.json`: model, resources, backend_type and so on.
  Json identity;  // What the recipe says should be running.

  GpuCounts gpus() const;
  /// The GPU-hours that the job takes if it runs to its time limit. Returns nothing if there is no time limit.
  std::optional<double> most_gpu_hours() const;
  /// Whether it was submitted with `--serve-only`.
  bool only_serves() const { return metadata.contains("serve_only"); }
  bool measures_power() const { return telemetry && telemetry->measures_power(); }

  const Step* find_step(std::string_view step_name) const { return find_by(steps, step_name, &Step::name); }
  const Host* find_host(std::string_view host_name) const { return find_by(hosts, host_name, &Host::name); }
  const Benchmark* find_benchmark(std::string_view wanted) const {
    return find_by(benchmarks, wanted, &Benchmark::name);
  }
  /// Finds the step that a user has named. The error lists the plan's steps.
  Result<const Step*> step_named(std::string_view given) const;
  /// The benchmark whose client is this step.
  const Benchmark* benchmark_of_step(std::string_view step_name) const;
};
BOOST_DESCRIBE_STRUCT(Plan, (),
                      (format, variant, swept, name, simulated, job_id, job_directory, site, nodes, gpus_per_node,
                       hosts, sbatch, time_limit_s, hold_on_failure_s, idle_timeout_s, environment, required_paths,
                       steps, file_texts, files, health, model, served_model, acceptance_length, benchmarks, activity,
                       telemetry, metadata, identity))

Json to_json(const Plan& plan);
Result<Plan> plan_from_json(Json json);
Result<Plan> read_plan(const Path& file);

/// A copy in which `change` has been applied to every text that is not a key.
Plan with_texts_changed(const Plan& plan, const std::function<void(std::string&)>& change);

}  // namespace srtctl::plan
