#pragma once

#include <optional>
#include <string>
#include <vector>

#include "srtctl/base/clock.hpp"
#include "srtctl/base/enums.hpp"
#include "srtctl/base/json.hpp"
#include "srtctl/base/text.hpp"

namespace srtctl::plan {

/// A `hook` is a command on the bare hosts, before or after the job. An `agent` is srtctl's own watcher of each node.
BOOST_DEFINE_ENUM_CLASS(StepKind, service, worker, frontend, proxy, exporter, benchmark, hook, agent)

/// The roles that srtctl acts on. Other steps have other names in `Step::role`, which only inform readers of the plan.
enum class Role { prefill, decode, agg, host_setup, probe };

/// The role as plans write it.
std::string role_name(Role role);

/// Stages run one after another. `measure` waits for the health gate; `teardown` runs on every way out.
BOOST_DEFINE_ENUM_CLASS(Stage, prepare, serve, measure, teardown)

/// A `daemon` must not end, with any code. A `task` must end with 0, and is ready then. The job is over once all its
/// `terminal` steps have ended.
BOOST_DEFINE_ENUM_CLASS(Lifetime, daemon, task, terminal)

/// With `warn_once_serving`, a failure ends the job before the health gate is passed, and only gives a warning
/// afterwards.
BOOST_DEFINE_ENUM_CLASS(OnFailure, fail_job, warn_once_serving, warn)

BOOST_DEFINE_ENUM_CLASS(ProbeKind, tcp, http, log)

struct Mount {
  std::string source;
  std::string target;
  std::string flags;

  /// `source:target[:flags]`, as pyxis takes it.
  std::string to_text() const;
  static Mount from_text(std::string_view text);
  bool operator==(const Mount&) const = default;
};

/// A count in a JSON answer that must reach `at_least`. The count is a sum over `paths`. Each path adds the number that
/// it leads to, or the number of elements if it leads to an array.
struct Count {
  std::string label;  // What is counted, in the singular: "prefill worker".
  int at_least = 1;
  Words paths;              // Keys joined by dots.
  OrderedMap<Words> where;  // An element counts only if each of these members has one of the given values.
};
BOOST_DESCRIBE_STRUCT(Count, (), (label, at_least, paths, where))

struct Probe {
  ProbeKind kind = ProbeKind::tcp;
  std::string address;  // Unused by a `log` check, which reads the step's own log.
  int port = 0;
  std::string path;
  std::string body;  // If set, the request is a POST of this JSON.
  int status = 200;
  std::string pattern;  // A regular expression that the answer, or a line of the log, must match.
  std::vector<Count> counts;
};
BOOST_DESCRIBE_STRUCT(Probe, (), (kind, address, port, path, body, status, pattern, counts))

/// All steps of one role and index are restarted together, on the same nodes, GPUs and ports.
struct Restart {
  int max_restarts = 0;
  bool after_success = false;  // Also when the step ended with 0.
  Seconds backoff_s{10};       // Doubles each time.
  Seconds max_backoff_s{300};
};
BOOST_DESCRIBE_STRUCT(Restart, (), (max_restarts, after_success, backoff_s, max_backoff_s))

/// One launch: a program on one or more nodes.
struct Step {
  std::string name;  // Unique in the plan, and safe as a file name: "decode-0", "prefill-1.2", "etcd".
  StepKind kind = StepKind::service;
  std::string role;
  int index = 0;
  std::optional<int> rank;  // A worker step's position within its worker.

  // Where the step runs.
  Words nodes;  // Host names; task 0 runs on the first.
  std::optional<int> het_group;
  std::vector<int> gpus;  // On each of its nodes.
  /// Replaces `gpus` if the nodes have different GPUs. In the order of `nodes`.
  std::vector<std::vector<int>> node_gpus;
  /// The TCP ports that the step listens on, on each of its nodes. The key is the purpose: "http" (an OpenAI-style API
  /// or a router's), "sys", "bootstrap", "metrics" and so on. The ports must be free when the job starts.
  OrderedMap<int> ports;
  /// Further ports that the step is given, but opens only in some modes. They matter only on a node where another job
  /// may want them.
  std::vector<int> other_ports;
  int ntasks = 1;
  Words task_nodes;  // The node of each task, where they are not spread evenly over `nodes`.
  std::string mpi;
  std::string image;  // If empty, the step runs on the bare host.
  std::vector<Mount> mounts;
  TextMap srun_options;

  // What the step does, in this order: it runs the preamble, sets the environment, runs each of `before`, and then runs
  // `argv`.
  bool shell = true;     // False if the image may have no shell. The step then has no preamble and no `before`.
  std::string preamble;  // Shell text.
  TextMap env;
  Words env_unset;
  std::vector<Words> before;  // A failure fails the step.
  Words argv;
  /// The log's path below `logs/`. If it contains `%N`, each node has its own file.
  std::string log;
  bool echo_log = false;  // Copy the log into the job's own as it grows.

  // When the step runs, and for how long.
  Stage stage = Stage::serve;
  Words after;  // Steps of the same stage that must be ready first.
  Lifetime lifetime = Lifetime::daemon;
  std::vector<Probe> ready;  // The readiness checks. A daemon without checks is ready as soon as it has started.
  /// The time from the program's start until it must be ready. A daemon's default is the start-up budget.
  std::optional<Seconds> timeout_s;
  Words fatal_patterns;  // Regular expressions; a log line that matches one fails the step.
  OnFailure on_failure = OnFailure::fail_job;
  Restart restart;
  Seconds stop_grace_s{10};  // Between SIGTERM and SIGKILL.

  // Facts for readers of the plan. The supervisor acts on none of them.
  Json params;
  std::string setup_script;
  Json dynamo;

  /// This checks the step's kind too, so a service that a recipe names `probe` is not taken for the GPU probe.
  bool is(Role wanted) const;
  /// Whether it is the first step of a worker.
  bool leads_a_worker() const { return kind == StepKind::worker && rank.value_or(0) == 0; }
  bool listens_on(std::int64_t port) const { return find_by(ports, port, &OrderedMap<int>::Entry::second) != nullptr; }
  const std::vector<int>& gpus_on(std::size_t node) const { return node_gpus.empty() ? gpus : node_gpus[node]; }
};
BOOST_DESCRIBE_STRUCT(Step, (),
                      (name, kind, role, index, rank, nodes, het_group, gpus, node_gpus, ports, other_ports, ntasks,
                       task_nodes, mpi, image, mounts, srun_options, shell, preamble, env, env_unset, before, argv, log,
                       echo_log, stage, after, lifetime, ready, timeout_s, fatal_patterns, on_failure, restart,
                       stop_grace_s, params, setup_script, dynamo))

/// The step's mounts, followed by those of its `container-mounts` option.
std::vector<Mount> all_mounts(const Step& step);

/// Removes the options that srun has only through pyxis.
void drop_container_options(TextMap& srun_options);

}  // namespace srtctl::plan
