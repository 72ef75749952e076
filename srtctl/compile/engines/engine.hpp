#pragma once

// What srtctl knows about an inference engine. Each engine has one file in this folder that defines its Engine, and one
// line in list.cpp. Code that depends on the engine asks a member of Engine, and never compares names.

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
  /// A finding about the role is reported only for this process, and so only once.
  bool is_first_of_role() const { return worker.index == 0 && is_leader(); }
  const std::string& leader_address() const { return job.address_of(worker.leader().node); }
  void add(const Words& words) const { append(step.argv, words); }
  template <class Value>
  void flag(std::string_view name, Value value) const {
    append_flag(step.argv, name, std::move(value));
  }
  /// `--disaggregation-mode` with its value. Empty if the worker is aggregated.
  Words mode_flag() const;
  /// Adds `--kv-events-config` if the role publishes events. The role's own settings override `settings`.
  void flag_kv_events(const Json::Object& settings = {}) const;
  /// Adds the role's `args`. They come last, so that they override srtctl's flags. Only srtctl may set the flags in
  /// `managed`, so a role that gives one gets a warning.
  void add_args(const std::vector<std::string_view>& managed, FlagStyle style = kEngineFlags) const;
  /// Reports an error for each of `flags` that the role gives.
  void refuse_args(Literals flags) const;
};

/// One of the sizes whose product is the GPUs that an engine uses.
struct ParallelSize {
  const yaml::Node* given;
  int size;
};

/// Where a worker's own server, outside Dynamo, has its Prometheus metrics.
constexpr std::string_view kUsualMetricsPath = "/metrics";

/// Gives the worker one process on each node. The leader has the HTTP port. All processes of a prefill worker share one
/// bootstrap port.
void lay_out_by_node(Job& job, Worker& worker, Ports& ports);

struct Engine {
  /// The engine's name, its keys, and the rules that a recipe must follow for it.
  recipe::EngineKind kind;

  /// Fills `worker.processes`.
  void (*lay_out)(Job& job, Worker& worker, Ports& ports) = lay_out_by_node;
  /// Gives the step its command, and whatever else differs from other engines.
  void (*launch)(const Launch& launch) = nullptr;
  /// One MPI step covers all of a worker's nodes, with a task for each GPU. All tasks get the same variables.
  bool one_mpi_step = false;
  bool one_node = false;
  /// Whether the worker's last node may also hold a part of the next worker. If null, it never may.
  bool (*shares_last_node)(const recipe::Recipe& recipe) = nullptr;
  /// Whether a flag gives the worker its GPUs, so that the worker needs no GPU mask.
  bool (*chooses_gpus_by_flag)(const recipe::Engine& knobs) = [](const auto&) { return false; };

  /// The member of `args` that names the served model.
  std::string_view (*served_name_arg)(const recipe::Recipe&) = [](const auto&) -> std::string_view {
    return "served-model-name";
  };
  bool serves_model_under_its_path = false;  // Applies unless the recipe names the served model.
  bool lists_models = true;                  // The engine's own server is ready only once `/v1/models` has an entry.
  /// The path that answers once the engine's own server is up.
  std::string (*health_path)(const recipe::Engine& knobs) = [](const auto&) { return std::string("/health"); };
  /// How many instances a worker registers with Dynamo.
  int (*dynamo_instances)(const recipe::Recipe&, const Worker&) = [](const auto&, const auto&) { return 1; };
  /// How many entries a worker has in the list of a `dp-aware` router.
  int (*ranks_listed_by_router)(const recipe::Role& role) = [](const auto&) { return 1; };
  bool router_needs_bootstrap_port = false;
  bool reads_mooncake_store_file = false;

  std::string_view server_metrics_path = kUsualMetricsPath;
  /// Whether a worker of this role has metrics for a benchmark to read. If null, it always has.
  bool (*publishes_metrics)(const recipe::Recipe& recipe, const recipe::Role& role) = nullptr;
  /// Whether a worker's other nodes have their own metrics. If null, they never have.
  bool (*followers_publish_metrics)(const recipe::Recipe& recipe, const recipe::Role& role) = nullptr;
  /// The engine's gauges of running and waiting requests, separated by blanks. Empty if none is known.
  std::string_view request_gauges;
  std::string_view waiting_gauges;  // The gauges of requests that wait for room in the batch or the KV cache.
  std::string_view kv_gauges;       // The gauges of the share of the KV cache that is in use.
  /// How many requests one worker runs at a time, if the role says so. If null, that is unknown.
  std::optional<std::int64_t> (*batch_limit)(const recipe::Role& role) = nullptr;
  bool profiles_itself = false;  // The engine counts its own steps, and needs no request to start a profile.
  bool uses_own_gsm8k = false;   // The engine's images lack SGLang's gsm8k script, so srtctl supplies its own.

  // The members from here on are for the lints.
  std::vector<ParallelSize> (*parallel_sizes)(const recipe::Role& role) = nullptr;
  int spare_context_tokens = 0;  // A request may use the context length less this many tokens.
  std::string_view shared_args;  // The flags on which prefill and decode must agree.
};

/// Makes an engine known to recipes and to the compiler. `engine` must outlive them both.
void add_engine(const Engine& engine);
const Engine& engine_of(const recipe::Engine& knobs);
inline const Engine& engine_of(const recipe::Recipe& recipe, const recipe::Role& role) {
  return engine_of(recipe.engine_of(role));
}

/// Adds the next process to `worker`, and gives the process its rank, number and system port.
Process& add_process(Worker& worker, Slot slot, Ports& ports);

/// Reports an error if the worker spans several nodes.
void require_one_node(Job& job, const Worker& worker);

/// For a `flag` that limits each of `ranks` ranks, returns the limit of all ranks together. Returns nothing unless the
/// flag's value is above 0.
inline std::optional<std::int64_t> limit_over_ranks(const recipe::Role& role, std::string_view flag,
                                                    std::optional<int> ranks) {
  const std::int64_t limit = role.integer_arg({flag}).value_or(0);
  return limit > 0 ? std::optional(limit * std::max(ranks.value_or(1), 1)) : std::nullopt;
}

/// The sizes that `role` gives, one for each list of synonyms.
std::vector<ParallelSize> given_sizes(const recipe::Role& role, std::initializer_list<Literals> flags);

/// Reads SGLang's flags for speculative decoding, which other engines have adopted.
recipe::Draft sglang_draft(const recipe::Role& role);

/// Turns the step's command into one that runs it beside Dynamo's sidecar, which is given `flags`.
void add_sidecar(const Launch& launch, const Words& flags = {});
int sidecar_port(const Launch& launch);

}  // namespace srtctl::compile
