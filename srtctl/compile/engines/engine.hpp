#pragma once

// What srtctl knows of an inference engine. Each has a file of its own here, which defines one Engine, and a line in
// list.cpp. Whatever else depends on the engine asks a member of Engine, and never compares names.

#include "srtctl/compile/flags.hpp"
#include "srtctl/compile/job.hpp"

namespace srtctl::compile {

/// One process of a worker, and the step that is being built for it.
struct Launch {
  Job& job;
  const Worker& worker;
  const Process& process;
  plan::Step& step;
  const recipe::Role& role = *worker.role;
  const recipe::Engine& knobs = job.recipe.engine_of(role);

  bool is_leader() const { return process.rank == 0; }
  const std::string& leader_address() const { return job.address_of(worker.leader().node); }
  void add(const Words& words) const { append(step.argv, words); }
  template <class Value>
  void flag(std::string_view name, Value value) const {
    append_flag(step.argv, name, std::move(value));
  }
  /// `--disaggregation-mode`, unless the worker is aggregated.
  void flag_mode() const;
  Words mode_flag() const;
  /// `--kv-events-config`, if the role publishes events. `settings` lie under the role's own.
  void flag_kv_events(const Json::Object& settings = {}) const;
  /// The role's `args`, last so that they win. Those in `managed` are srtctl's to set; giving one is warned of.
  void add_args(const std::vector<std::string_view>& managed, FlagStyle style = kEngineFlags) const;
  /// An error for each of these that the role gives.
  void refuse_args(std::initializer_list<std::string_view> flags) const;
};

/// One of the sizes whose product is the GPUs that an engine uses.
struct ParallelSize {
  const yaml::Node* given;
  int size;
};

/// Where a worker's own server, outside Dynamo, has its Prometheus metrics.
constexpr std::string_view kUsualMetricsPath = "/metrics";

struct Engine {
  /// Its name, its keys, and the rules that a recipe must keep for it.
  recipe::EngineKind kind;

  /// Fills `worker.processes`. Null: one for each node.
  void (*lay_out)(Job& job, Worker& worker, Ports& ports) = nullptr;
  /// Gives the step its command, and whatever else differs from other engines.
  void (*launch)(const Launch& launch) = nullptr;
  /// One MPI step covers all of a worker's nodes, with a task for each GPU. All tasks get the same variables.
  bool one_mpi_step = false;
  bool one_node = false;
  /// Whether the worker's last node may hold a part of the next worker too. Null: never.
  bool (*shares_last_node)(const recipe::Recipe& recipe) = nullptr;
  /// Whether a flag gives the worker its GPUs, so that it needs no mask. Null: never.
  bool (*chooses_gpus_by_flag)(const recipe::Engine& knobs) = nullptr;

  /// The member of `args` that names the served model. Null: `served-model-name`.
  std::string_view (*served_name_arg)(const recipe::Recipe& recipe) = nullptr;
  bool serves_model_under_its_path = false;  // Unless the recipe gives it a name.
  bool lists_models = true;                  // Its own server is ready only once `/v1/models` has an entry.
  /// The path at which its own server says that it is up. Null: `/health`.
  std::string (*health_path)(const recipe::Engine& knobs) = nullptr;
  /// How many instances a worker registers with Dynamo. Null: one.
  int (*dynamo_instances)(const recipe::Recipe& recipe, const Worker& worker) = nullptr;
  /// How many entries a worker has in the list of a `dp-aware` router. Null: one.
  int (*ranks_listed_by_router)(const recipe::Role& role) = nullptr;
  bool router_needs_bootstrap_port = false;
  bool reads_mooncake_store_file = false;

  std::string_view server_metrics_path = kUsualMetricsPath;
  /// Whether a worker of this role has metrics for a benchmark to read. Null: always.
  bool (*publishes_metrics)(const recipe::Recipe& recipe, const recipe::Role& role) = nullptr;
  /// Whether a worker's other nodes have metrics of their own. Null: never.
  bool (*followers_publish_metrics)(const recipe::Recipe& recipe, const recipe::Role& role) = nullptr;
  /// Its gauges of requests that run and that wait, separated by blanks. Empty if none is known.
  std::string_view request_gauges;
  std::string_view waiting_gauges;  // Those that count requests which wait for a place in its batch or its KV cache.
  std::string_view kv_gauges;       // The share of its KV cache that is in use.
  /// How many requests one worker runs at a time, where the role says so. Null: not known.
  std::optional<std::int64_t> (*batch_limit)(const recipe::Role& role) = nullptr;
  bool profiles_itself = false;  // It counts its own steps, and takes no request to start a profile.
  bool uses_own_gsm8k = false;   // Its images lack SGLang's script, so srtctl brings one.

  // For lints.
  std::vector<ParallelSize> (*parallel_sizes)(const recipe::Role& role) = nullptr;
  std::string_view context_length_arg;
  int spare_context_tokens = 0;  // A request may use the context length less this many tokens.
  std::string_view shared_args;  // Prefill and decode must agree on these.
};

const Engine& engine_of(const recipe::Engine& knobs);
inline const Engine& engine_of(const recipe::Recipe& recipe, const recipe::Role& role) {
  return engine_of(recipe.engine_of(role));
}

/// The path that answers once a worker's own server is up.
std::string health_path_of(const recipe::Engine& knobs);

/// The next process of `worker`, with its rank, number and system port.
Process& add_process(Worker& worker, Slot slot, Ports& ports);
/// A process for each node. The leader has the HTTP port, and all share a prefill worker's bootstrap port.
void lay_out_by_node(Worker& worker, Ports& ports);

/// An error if the worker spans nodes.
void require_one_node(Job& job, const Worker& worker);

/// The value of `flag`, which holds for each of so many `ranks`. Nothing unless it is above 0.
inline std::optional<std::int64_t> limit_over_ranks(const recipe::Role& role, std::string_view flag,
                                                    std::optional<int> ranks) {
  const std::int64_t limit = role.integer_arg({flag}).value_or(0);
  return limit > 0 ? std::optional(limit * std::max(ranks.value_or(1), 1)) : std::nullopt;
}

/// The sizes that `role` gives, one for each list of synonyms.
std::vector<ParallelSize> given_sizes(const recipe::Role& role,
                                      std::initializer_list<std::initializer_list<std::string_view>> flags);

/// Turns the step's command into one that runs it beside Dynamo's sidecar, which is given `flags`.
void add_sidecar(const Launch& launch, const Words& flags = {});
int sidecar_port(const Launch& launch);

}  // namespace srtctl::compile
