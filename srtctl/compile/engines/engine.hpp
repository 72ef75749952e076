#pragma once

// What srtctl knows of an inference engine. Each has a file of its own here.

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

struct Engine {
  std::string_view type;
  /// Fills `worker.processes`. Null: one for each node.
  void (*lay_out)(Job& job, Worker& worker, Ports& ports) = nullptr;
  /// Gives the step its command, and whatever else differs from other engines.
  void (*launch)(const Launch& launch) = nullptr;
  bool one_mpi_step = false;  // Over all of a worker's nodes, with a task for each GPU.
  bool one_node = false;

  // For lints.
  std::vector<ParallelSize> (*parallel_sizes)(const recipe::Role& role) = nullptr;
  std::string_view context_length_arg;
  std::string_view shared_args;  // Prefill and decode must agree on these.
};

const Engine& engine_of(const recipe::Recipe& recipe, const recipe::Role& role);

extern const Engine kSglang;
extern const Engine kVllm;
extern const Engine kTrtllm;
extern const Engine kMocker;
extern const Engine kAtom;
extern const Engine kTilert;
extern const Engine kTokenspeed;

/// The next process of `worker`, with its rank, number and system port.
Process& add_process(Worker& worker, Slot slot, Ports& ports);
/// A process for each node. The leader has the HTTP port, and all share a prefill worker's bootstrap port.
void lay_out_by_node(Worker& worker, Ports& ports);

/// The sizes that `role` gives, one for each list of synonyms.
std::vector<ParallelSize> given_sizes(const recipe::Role& role,
                                      std::initializer_list<std::initializer_list<std::string_view>> flags);

/// Turns the step's command into one that runs it beside Dynamo's sidecar, which talks to it on `port`.
void add_sidecar(const Launch& launch, int port);
int sidecar_port(const Launch& launch);

}  // namespace srtctl::compile
